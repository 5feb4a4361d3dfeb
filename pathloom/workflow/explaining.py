"""`explain`: why one figure of one sample is what it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pathloom.analysis.abundance.estimates import AbundanceAnalysis
from pathloom.analysis.explanation.abundance import explain_module, explain_pathway
from pathloom.analysis.explanation.reactions import SolvedSample, explain_context
from pathloom.analysis.explanation.wording import named
from pathloom.analysis.protocol import Analysis
from pathloom.analysis.reactions.probabilities import ReactionAnalysis
from pathloom.graph.lookup import label_of
from pathloom.graph.results import pull_result
from pathloom.graph.samples import list_samples
from pathloom.model.errors import PathloomError
from pathloom.model.options import Model
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.model.results import DEFAULT_FIGURE, FIGURES, KINDS, SampleResult
from pathloom.model.samples import Sample
from pathloom.model.units import Unit
from pathloom.report.results import carriers_of
from pathloom.workflow.arguments import chosen_study
from pathloom.workflow.connection import connect
from pathloom.workflow.plan import prepared, stored_options
from pathloom.workflow.studies import existing_study
from pathloom.workflow.view import View

_MEANINGS = {
    Kind.REACTION: "probability {}",
    Kind.PATHWAY: "{} copies per genome",
    Kind.MODULE: "carried by {} of the {counted}",
}


@dataclass(frozen=True)
class Explanation:
    """A figure and its reasons, which print as a few lines.

    Attributes:
        figure: What the sample's run would give now; None where the sample allows no figure.
        stored: What the graph holds.
        stale: Whether anything that the stored figure came from has changed since.
    """

    figure: float | None
    stored: float | None
    stale: bool
    lines: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join(self.lines)


def explain(
    id: str, *, sample: str, study: str | None = None, progress: Progress = silent
) -> Explanation:
    """Explain a reaction, module or pathway in one sample, under the options of its last run.

    Nothing is written: a stale figure is computed afresh, and shown beside the stored one.
    """
    with connect(progress) as database:
        chosen = existing_study(database, chosen_study(database, study, sample))
        kind = Kind(label_of(database, chosen.name, id, list(FIGURES)))
        name = next(name for name, kinds in KINDS.items() if kind in kinds)
        node = list_samples(database, chosen.name, [sample])[sample]
        if name not in node.options:
            raise PathloomError(f"Sample {sample} has no {name} yet. Run `pathloom {name}` first.")
        options = stored_options(name, node.options[name])
        view = View.pull(database, chosen, curation=options.curation)
        own, stored = pull_result(database, chosen.name, sample, view.reference, name)
    own = view.curated(own)
    [position] = view.reference.positions(kind, [id]).tolist()
    if position < 0:
        raise PathloomError(
            f"{id} was not analysed: it is in neither KEGG {view.reference.release} nor the "
            f"modules and edits that study {chosen.name} was run with."
        )
    analysis = prepared(view.genes, options)
    stale = analysis.inputs_checksum(own) != stored.inputs_checksum
    current = analysis(own) if stale else stored
    figure, before = (
        _figures(result, kind, position).get(DEFAULT_FIGURE[kind]) for result in (current, stored)
    )
    lines = [f"{named(view.reference, kind, position)} in {sample}: {_worded(kind, figure, own)}."]
    if stale:
        lines.append(
            f"The stored result ({_worded(kind, before, own)}) is stale: its inputs have changed. "
            f"`pathloom {name}` replaces it."
        )
    lines += _reasons(analysis, own, current, kind, position)
    lines += [
        f"Edit {edit}{f' by {edit.author}' * bool(edit.author)}: {edit.reason or 'no reason given'}"
        for edit in view.edits
        if id in (edit.subject, edit.object) and edit.sample in (None, sample)
    ]
    return Explanation(figure, before, stale, tuple(lines))


def _figures(result: SampleResult, kind: Kind, position: int) -> dict[str, Any]:
    """The figures that the feature has. A reaction that is not listed has probability 0."""
    scores = result.scores.get(kind)
    if scores is None or position not in scores.positions:
        return {"probability": 0.0} if kind is Kind.REACTION else {}
    row = np.searchsorted(scores.positions, position)
    cells = {name: values.tolist()[row] for name, values in scores.columns.items()}
    return {name: cell for name, cell in cells.items() if pd.notna(cell)}


def _worded(kind: Kind, figure: float | None, sample: Sample) -> str:
    if figure is None:
        return "no figure per genome"
    if kind is Kind.MODULE and sample.unit is Unit.GENOME:
        return "carried" if figure else "not carried"
    return _MEANINGS[kind].format(f"{figure:.3g}", counted=carriers_of(sample))


def _reasons(
    analysis: Analysis, sample: Sample, result: SampleResult, kind: Kind, position: int
) -> Iterator[str]:
    figures = _figures(result, kind, position)
    if isinstance(analysis, ReactionAnalysis):
        network, problem = analysis.networks[sample.id_kind], analysis.problem(sample)
        probability = np.zeros(len(problem.fixed))
        if scores := result.scores.get(kind):
            probability[scores.positions] = scores.columns["probability"]
        enzymes = network.enzymes(sample)
        evidence = analysis.evidence(sample) if analysis.options.model is Model.CONTEXT else None
        doubt = evidence.absence if evidence else None
        solved = SolvedSample(
            network.reference, network.enzyme_kind, enzymes, problem, probability, doubt
        )
        yield from solved.explain(position)
        if evidence and 0 < probability[position] < 1:
            yield from explain_context(evidence, position)
        error = f", sampled to within {figures['mcse_mean']:.2g}" if "mcse_mean" in figures else ""
        yield f"Model: {analysis.options.model}{error}."
        return
    assert isinstance(analysis, AbundanceAnalysis)
    id_ = analysis.genes.reference.ids(kind)[position]
    if not result.scores:
        yield "Pathways and modules are estimated from KOs, and this sample has EC numbers."
    elif kind is Kind.MODULE and id_ in analysis.trees:
        yield from explain_module(analysis, sample, id_, figures)
    elif kind is Kind.MODULE:
        yield "Its definition names no KO."
    elif position in analysis.pathways.positions:
        row = int(np.searchsorted(analysis.pathways.positions, position))
        yield from explain_pathway(analysis, sample, row, figures)
    else:
        yield "It has no KO, or is an overview or non-microbial map, which --all-pathways adds."
