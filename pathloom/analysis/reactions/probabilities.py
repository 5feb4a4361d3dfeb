"""The reaction analysis of a sample."""

from dataclasses import replace

import numpy as np

from pathloom.analysis.abundance.genes import Genes
from pathloom.analysis.protocol import random_stream
from pathloom.analysis.reactions.context import context
from pathloom.analysis.reactions.context_fit import WEIGHTS
from pathloom.analysis.reactions.evidence import Evidence, Witness
from pathloom.analysis.reactions.inference import marginals
from pathloom.analysis.reactions.network import Network
from pathloom.analysis.reactions.problem import Problem, jiao2013
from pathloom.analysis.reactions.reduction import reduce
from pathloom.model.arrays import checksum
from pathloom.model.options import Model, ReactionOptions
from pathloom.model.reference import Kind
from pathloom.model.results import SampleResult, Scores
from pathloom.model.samples import IdKind, Plain, Sample

_METHOD_VERSION = 1


class ReactionAnalysis:
    """Gives each reaction that a sample's enzymes catalyse its probability."""

    name = "reactions"

    def __init__(self, genes: Genes, options: ReactionOptions) -> None:
        self.options, self.method_checksum = options, checksum(_METHOD_VERSION, WEIGHTS, options)
        self.networks = {kind: Network.of(genes.reference, kind) for kind in (IdKind.KO, IdKind.EC)}
        self._witnesses: dict[IdKind, Witness] = {}

    def problem(self, sample: Sample) -> Problem:
        """The sample's distribution over subnetworks."""
        network, beta = self.networks[sample.id_kind], self.options.beta
        if self.options.model is Model.CONTEXT:
            return context(network, self.evidence(sample), WEIGHTS, beta)
        problem = jiao2013(network.catalysis, network.compounds, network.enzymes(sample), beta)
        return replace(problem, fixed=network.fixed(sample))

    def evidence(self, sample: Sample) -> Evidence:
        """What the context model weighs."""
        kind = sample.id_kind
        if kind not in self._witnesses:
            self._witnesses[kind] = Witness(self.networks[kind], self.options.stray_share)
        return self._witnesses[kind](sample)

    def inputs_checksum(self, sample: Sample) -> str:
        return self._checksum(sample, self.problem(sample))

    def _checksum(self, sample: Sample, problem: Problem) -> str:
        """Context counts by the weights that it comes to, so a change elsewhere outdates nothing.

        They are rounded because processors differ in a logarithm's last digits.
        """
        parts: list[object] = [self.networks[sample.id_kind].subgraph_checksum(sample)]
        if self.options.model is Model.CONTEXT:
            log_odds, log_none, members, _ = reduce(problem).graph
            parts += [log_odds.round(6) + 0.0, log_none.round(6) + 0.0, *members]
        return checksum(_METHOD_VERSION, sample.checksum, *parts, self.options)

    def __call__(self, sample: Sample) -> SampleResult:
        options, problem = self.options, self.problem(sample)
        probability, possible, sampled = marginals(
            problem,
            random_stream(options.seed, sample),
            method=options.method,
            chains=options,
        )
        columns = {"probability": probability[possible]}
        summary: dict[str, Plain] = {"reactions": len(possible), "reactions_sampled": 0}
        if sampled:
            for name, values in sampled.diagnostics._asdict().items():
                columns[name] = np.full(len(possible), np.nan)
                columns[name][np.searchsorted(possible, sampled.reactions)] = values
            summary |= {
                "reactions_sampled": len(sampled.reactions),
                "reactions_not_converged": int((~sampled.diagnostics.converged).sum()),
                "acceptance_rate": sampled.acceptance_rate,
                "max_r_hat": float(sampled.diagnostics.r_hat.max()),
                "min_ess_bulk": float(sampled.diagnostics.ess_bulk.min()),
                "max_mcse_mean": float(sampled.diagnostics.mcse_mean.max()),
            }
        scores = {Kind.REACTION: Scores(possible, columns)}
        return SampleResult(self._checksum(sample, problem), scores, summary)
