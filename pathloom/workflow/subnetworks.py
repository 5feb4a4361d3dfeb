"""`subnetworks`: whole subnetworks of one sample, and how the sampler fares on it.

`study` is a `Results`, a stored study's name, or None for the graph's only study. The options are
those of `reactions`, and default to the ones that the sample was analysed with. Nothing is stored.
"""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from pathloom.analysis.abundance.genes import Genes
from pathloom.analysis.protocol import random_stream
from pathloom.analysis.reactions import exact, mixing, sampler
from pathloom.analysis.reactions.network import Network
from pathloom.analysis.reactions.probabilities import ReactionAnalysis
from pathloom.analysis.reactions.problem import Problem
from pathloom.analysis.reactions.reduction import reduce
from pathloom.analysis.reactions.subnetworks import Chance, Subnetworks
from pathloom.graph.samples import list_samples, pull_sample
from pathloom.model.arrays import Ints
from pathloom.model.errors import PathloomError, listing
from pathloom.model.options import AnyOptions, ReactionOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.model.samples import Sample
from pathloom.report.results import Results
from pathloom.workflow.connection import connect
from pathloom.workflow.options import File, check_names, pick
from pathloom.workflow.plan import stored_options
from pathloom.workflow.studies import existing_samples, existing_study
from pathloom.workflow.view import View

if TYPE_CHECKING:
    from pathloom.report.sampler_plots import SamplerDiagnostics

log = logging.getLogger(__name__)

MAX_SUBNETWORKS = 100_000
_PICTURES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, eq=False)
class BestSubnetwork:
    """One of the likeliest subnetworks, and its ties.

    Attributes:
        reactions: Those in any of the ties, with their `name`, whether they are in the `chosen`
            one, and the `share_of_ties` that hold them.
        compounds: How many the chosen one has.
        log10_ties: The logarithm of how many subnetworks are as likely, itself included.
    """

    reactions: pd.DataFrame
    compounds: int
    log10_ties: float

    def __str__(self) -> str:
        share, digits = self.reactions["share_of_ties"], self.log10_ties
        count = f"{10**digits:,.0f}" if digits < 9 else f"about 10^{digits:.1f}"
        ties = (
            f"It is one of {count} that tie: {(share == 1).sum():,} reactions are in all of them "
            f"and {(share < 1).sum():,} in some."
        )
        return (
            f"The best subnetwork's reactions: {self.reactions['chosen'].sum():,}; compounds: "
            f"{self.compounds:,}. {ties if digits else 'No other is as good.'}"
        )


class _Subject(NamedTuple):
    network: Network
    problem: Problem
    options: ReactionOptions
    rng: np.random.Generator

    def ids(self, reactions: Ints) -> pd.Index[str]:
        return self.network.reference.ids(Kind.REACTION)[reactions]


def best_subnetwork(
    study: Results | str | None = None, *, sample: str, progress: Progress = silent, **options: Any
) -> BestSubnetwork:
    """The likeliest subnetwork, exactly: under `jiao2013`, one with the fewest compounds."""
    network, problem, _, rng = _subject(study, sample, options, progress)
    subnetworks = Subnetworks(problem)
    chosen, share, log10_ties = subnetworks.best(rng)
    names = network.reference.nodes[Kind.REACTION][["name"]].iloc[subnetworks.possible]
    compounds = np.unique(network.compounds[subnetworks.possible[chosen]].indices)
    table = names.assign(chosen=chosen, share_of_ties=share)[share > 0]
    return BestSubnetwork(table, len(compounds), log10_ties)


def draw_subnetworks(
    study: Results | str | None = None,
    *,
    sample: str,
    count: int = 100,
    progress: Progress = silent,
    **options: Any,
) -> pd.DataFrame:
    """Independent exact draws of whole subnetworks, as reactions by draws."""
    if not 1 <= count <= MAX_SUBNETWORKS:
        raise PathloomError(f"The count must be from 1 to {MAX_SUBNETWORKS:,}, not {count}.")
    subject = _subject(study, sample, options, progress)
    subnetworks = Subnetworks(subject.problem)
    draws, numbers = subnetworks.draw(count, subject.rng), pd.RangeIndex(1, count + 1, name="draw")
    return pd.DataFrame(draws.T, subject.ids(subnetworks.possible), numbers)


def chain_probability(
    study: Results | str | None = None,
    *,
    sample: str,
    reactions: Iterable[str],
    progress: Progress = silent,
    **options: Any,
) -> Chance:
    """The probability that the sample has all these reactions together."""
    text = reactions if isinstance(reactions, str) else " ".join(reactions)
    if not (ids := text.replace(",", " ").split()):
        raise PathloomError("The chain is empty. Name its reactions, such as R00200 R00658.")
    network, problem, chosen, rng = _subject(study, sample, options, progress)
    positions = network.reference.positions(Kind.REACTION, ids)
    if (positions < 0).any():
        raise PathloomError(
            f"KEGG {network.reference.release} has no reaction "
            f"{listing(np.array(ids)[positions < 0])}. Give ids such as R00200."
        )
    return Subnetworks(problem).chain(positions, rng, chosen)


def sampler_diagnostics(
    study: Results | str | None = None,
    *,
    sample: str,
    out: File | None = None,
    replace: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> "SamplerDiagnostics":  # noqa: UP037 (inspect.signature would evaluate it)
    """Run the paper's sampler and see how it mixes. `out` is a picture to write the plots to."""
    from pathloom.report.sampler_plots import SamplerDiagnostics  # matplotlib is slow to import.

    path = _picture(out, replace) if out else None
    subject = _subject(study, sample, options, progress)
    _, problem, chains, rng = subject
    _, undecided, graph = reduce(problem)
    if not len(undecided):
        raise PathloomError(
            f"Every reaction of {sample} is certain, so the sampler has nothing to do. "
            "Choose another --sample."
        )
    draws, acceptance_rate = sampler.sample(graph, chains, rng)
    ids, estimates = subject.ids(undecided), draws.mean(axis=(1, 2))
    columns = {"probability": estimates, "exact": exact.solve(graph)}
    found = SamplerDiagnostics(
        sample,
        acceptance_rate,
        pd.DataFrame(columns | sampler.diagnose(graph, draws)._asdict(), ids),
        mixing.autocorrelation_by_thinning(graph, draws, chains, rng).set_axis(ids),
        mixing.running_means(draws).set_axis(ids),
        mixing.time_by_size(problem, rng),
    )
    if path:
        found.figure().savefig(path, dpi=110)
        log.info("Wrote the plots to %s.", path)
    return found


def _picture(out: File, replace: bool) -> Path:
    path = Path(out).expanduser()
    if path.suffix.lower() not in _PICTURES or not path.parent.is_dir():
        raise PathloomError(
            f"Cannot write {path}. Name a file in an existing folder, ending in one of "
            f"{listing(_PICTURES)}."
        )
    if path.exists() and not replace:
        raise PathloomError(f"{path} exists. Choose another --out, or add --replace.")
    return path


def _subject(
    study: Results | str | None, name: str, given: Mapping[str, Any], progress: Progress
) -> _Subject:
    check_names(given, ReactionOptions)
    genes, sample, options = (
        _from_results(study, name, given)
        if isinstance(study, Results)
        else _from_graph(study, name, given, progress)
    )
    log.info("Sample %s: model %s, beta %g.", name, options.model, options.beta)
    analysis, rng = ReactionAnalysis(genes, options), random_stream(options.seed, sample)
    return _Subject(analysis.networks[sample.id_kind], analysis.problem(sample), options, rng)


def _from_results(
    results: Results, name: str, given: Mapping[str, Any]
) -> tuple[Genes, Sample, ReactionOptions]:
    samples = {each.sample.name: each.sample for each in results.analysed}
    if name not in samples:
        raise PathloomError(f"The results have no sample {name}. Choose from: {listing(samples)}.")
    options = _options(results.options.get("reactions"), given)
    if results.edits and not options.curation:
        raise PathloomError("These results have the edits built in. Run with curation=False.")
    return Genes.of(results.reference, results.study.settings), samples[name], options


def _from_graph(
    study: str | None, name: str, given: Mapping[str, Any], progress: Progress
) -> tuple[Genes, Sample, ReactionOptions]:
    with connect(progress) as database:
        chosen = existing_study(database, study)
        names = existing_samples(database, chosen.name, [name])
        stored = list_samples(database, chosen.name, names)[name].options.get("reactions")
        own = pick(ReactionOptions, {"model": chosen.model})
        options = _options(stored_options("reactions", stored) if stored else own, given)
        view = View.pull(database, chosen, curation=options.curation)
        return view.genes, view.curated(pull_sample(database, chosen.name, name)), options


def _options(earlier: AnyOptions | None, given: Mapping[str, Any]) -> ReactionOptions:
    changes = {name: value for name, value in given.items() if value is not None}
    return pick(ReactionOptions, (asdict(earlier) if earlier else {}) | changes)
