"""`demo`: everything, on a simulated study."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pathloom.analysis.reactions.probabilities import ReactionAnalysis
from pathloom.analysis.simulation.habitats import two_habitats
from pathloom.graph.studies import delete_study, pull_study
from pathloom.model.comparison_options import CompareOptions
from pathloom.model.connection import Connection
from pathloom.model.errors import PathloomError
from pathloom.model.options import Method, ReactionOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.model.study import Study
from pathloom.report.findings import Findings
from pathloom.report.folder import OutputFolder
from pathloom.report.page.names import PAGE
from pathloom.report.results import Results
from pathloom.workflow.connection import connect
from pathloom.workflow.folders import home_folder
from pathloom.workflow.inputs import read_inputs
from pathloom.workflow.loading import prepare
from pathloom.workflow.options import File, pick
from pathloom.workflow.outputs import check_folder
from pathloom.workflow.plan import Plan
from pathloom.workflow.running import run_in_graph
from pathloom.workflow.view import View

log = logging.getLogger(__name__)

_SHOWN = 4


@dataclass(frozen=True, eq=False)
class Demo:
    """The demo's results, a few of them picked out, and where to look at the rest.

    Attributes:
        highlights: By kind, the features whose habitats' means differ most; of reactions, the
            first of each habitat's top chain.
        check: One reaction of one sample, by the sampler and exactly.
    """

    results: Findings
    highlights: dict[str, pd.DataFrame]
    check: dict[str, str | float]
    folder: Path
    connection: Connection

    @property
    def report(self) -> Path:
        """The demo's report.html."""
        return self.folder / PAGE


def demo(
    *,
    out: File | None = None,
    study: str = "demo",
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> Demo:
    """Simulate two habitats over the real reference and run everything, replacing the last demo."""
    plan = Plan.of({"seed": seed}, (), threads)
    folder = OutputFolder(Path(out).expanduser().resolve() if out else home_folder() / study)
    asked = CompareOptions(group="habitat", seed=seed)
    check_folder(folder, asked)
    if not folder.record().get("simulated", True):
        raise PathloomError(f"{folder.path} holds a real study's results. Choose another --out.")
    log.info("The demo's samples are simulated; the KEGG reference is real.")
    with connect(progress) as database:
        earlier = pull_study(database, study)
        if earlier and not earlier.simulated:
            raise PathloomError(
                f"A real study is called {study}. Give the demo another with --study."
            )
        plan, simulated = plan.for_study(Study(study, folder=str(folder.path), simulated=True))
        view = View.pull(database, simulated)
        counts, metadata = two_habitats(view.genes, np.random.default_rng(seed))
        inputs = read_inputs(counts, {"metadata": metadata, "unit": "reads", "replace": True})
        load = prepare(view, inputs, {})
        if earlier:
            delete_study(database, study)
        results = run_in_graph(database, load, plan, asked, folder, progress)
    highlights = {kind.value: _highlights(results, kind) for kind in reversed(results.kinds)}
    return Demo(results, highlights, _check(results, view), folder.path, database.connection)


def _highlights(results: Findings, kind: Kind) -> pd.DataFrame:
    means = results.wide(kind).T.groupby(results.samples["habitat"], sort=False).mean().T
    gap = (means.iloc[:, 0] - means.iloc[:, 1]).dropna().sort_values(kind="stable")
    shown = gap.index[[*range(-1, -1 - _SHOWN // 2, -1), *range(_SHOWN // 2)]]
    if kind is Kind.REACTION and results.comparison:  # Hundreds are in one habitat alone.
        steps = results.comparison.chains.steps.query("rank > 0")
        shown = pd.Index(steps.groupby("higher_in").head(_SHOWN // 2)["id"])
    return results.reference.nodes[kind].loc[shown, ["name"]].join(means)


def _check(results: Results, view: View) -> dict[str, str | float]:
    """The first sample's reaction whose exact probability is nearest to 0.4."""
    sample, reference = results.analysed[0].sample, results.reference
    exact = results.reactions[sample.name]
    reaction = str((exact - 0.4).abs().idxmin())
    options = pick(ReactionOptions, {**vars(results.options["reactions"]), "method": Method.MCMC})
    sampled = ReactionAnalysis(view.genes, options)(sample)
    scores = sampled.scores[Kind.REACTION]
    row = np.searchsorted(scores.positions, reference.positions(Kind.REACTION, [reaction])[0])
    figures = {name: float(values[row]) for name, values in scores.columns.items()}
    return {"sample": sample.name, "reaction": reaction, "exact": float(exact[reaction]), **figures}
