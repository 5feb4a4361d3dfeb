"""Stored samples out of the graph, through the analyses, and their results back in."""

import json
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from pathloom.graph.commits import outside_commits
from pathloom.graph.database import Database, Transaction
from pathloom.graph.results import delete_idle_runs, push_results, read_result, result_summary
from pathloom.graph.samples import StoredSample, list_samples, push_stamps, read_sample, read_whole
from pathloom.model.options import AnyOptions
from pathloom.model.progress import Progress
from pathloom.model.reference import Kind
from pathloom.model.results import FIGURES, Analysed
from pathloom.model.samples import Sample
from pathloom.model.threads import bounded_map, thread_pool
from pathloom.report.results import Results
from pathloom.report.spool import Spool
from pathloom.workflow.computing import Job, computed, labelled
from pathloom.workflow.freshness import Stamps, still_valid
from pathloom.workflow.parallel import WRITERS
from pathloom.workflow.plan import Plan
from pathloom.workflow.view import View

EVERYTHING = (Kind.ORTHOLOG, *FIGURES)
"""What can be pulled: the annotations, and each kind of scores."""

Loader = Callable[[str], tuple[StoredSample, Sample] | None]
"""Stores the sample of this name if it is new to the graph, and returns it then."""


def analyse_in_graph(
    database: Database,
    view: View,
    plan: Plan,
    progress: Progress,
    names: Sequence[str],
    load: Loader | None = None,
    *,
    wanted: Collection[Kind] = EVERYTHING,
) -> Results:
    """Analyse stored samples. Of results that are up to date, what is `wanted` is pulled.

    `load` is called on each name first, so that loading overlaps with the analysis.
    """
    trip = _RoundTrip(database, view, plan, wanted)
    settled = {} if wanted or load else trip.settled(names)
    with thread_pool(WRITERS) as traffic:
        others = trip.watched(name for name in names if name not in settled)
        jobs = bounded_map(traffic, partial(trip.pull, load), others, WRITERS)
        done = computed(jobs, view.genes, trip.analyses, plan.threads, plan.scheduler)
        with closing(done):
            written = bounded_map(traffic, trip.push, done, WRITERS)
            in_order = (settled.get(name) or next(written) for name in names)
            analysed = Spool(progress(in_order, "Analysing samples", len(names)))
    push_stamps(database, view.study.name, trip.new_stamps)
    delete_idle_runs(database, view.study.name)
    tally = Counter({False: len(trip.written), True: len(names) - len(trip.written)})
    return labelled(view, plan, analysed, tally)


def run_properties(view: View, analysis: str, options: AnyOptions) -> dict[str, Any]:
    """The `Run` node that says where results came from."""
    chosen = asdict(options)
    return {
        "id": str(uuid.uuid4()),
        "study": view.study.name,
        "analysis": analysis,
        "model": str(chosen.get("model", "sharon2011")),
        "method": str(chosen.get("method", "mcmc" if chosen.get("intersection") else "exact")),
        "options": json.dumps(chosen),
        "seed": options.seed,
        "edits": [edit.id for edit in view.edits],
        "version": version("pathloom"),
        "release": view.reference.release,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
    }


class _Pulled(NamedTuple):
    """A sample's node, the outside commits before it was read, and the analyses still to do."""

    stored: StoredSample
    outside_commits: int | None
    stale: list[str]


class _RoundTrip:
    """Pulls and pushes samples, from several threads."""

    def __init__(
        self, database: Database, view: View, plan: Plan, wanted: Collection[Kind]
    ) -> None:
        self._database, self._view, self._wanted = database, view, wanted
        self.analyses = plan.analyses(view.genes)
        self._stamps = {analysis.name: Stamps(view, analysis) for analysis in self.analyses}
        self._runs = {name: run_properties(view, name, own) for name, own in plan.options.items()}
        self._under_way: dict[str, _Pulled] = {}
        self.new_stamps: dict[str, dict[str, str]] = {}
        self.written: list[str] = []
        self._outside = outside_commits(database)

    def watched(self, names: Iterable[str]) -> Iterator[str]:
        """The names, with ever rarer new readings of the outside commits.

        Neo4j itself commits each property name that the first samples bring, which would outdate
        the stamps of all. A reading holds up the writers.
        """
        for number, name in enumerate(names, start=1):
            if number >= 16 and number.bit_count() == 1:
                self._outside = outside_commits(self._database) or self._outside
            yield name

    def settled(self, names: Sequence[str]) -> dict[str, Analysed]:
        """The summaries of the samples whose stamps vouch for all their results."""
        return {
            name: Analysed(
                stored.sample(), np.empty(0), {a: result_summary(stored, a) for a in self._stamps}
            )
            for name, stored in list_samples(self._database, self._view.study.name, names).items()
            if all(stamps.vouch_for(stored, self._outside) for stamps in self._stamps.values())
        }

    def pull(self, load: Loader | None, name: str) -> Job:
        """The sample, and those of its results that are up to date."""
        outside = self._outside
        if load and (loaded := load(name)):
            self._under_way[name] = _Pulled(loaded[0], outside, list(self._runs))
            return self._view.curated(loaded[1]), {}
        return read_whole(self._database, self._view.study.name, name, partial(self._read, outside))

    def _read(self, outside: int | None, tx: Transaction, stored: StoredSample) -> Job:
        view, wanted = self._view, self._wanted
        fresh = [name for name, own in self._stamps.items() if own.vouch_for(stored, outside)]
        doubtful = [analysis for analysis in self.analyses if analysis.name not in fresh]
        sample = stored.sample()
        if doubtful or Kind.ORTHOLOG in wanted:
            sample = view.curated(read_sample(tx, stored, taxa=wanted == EVERYTHING))
        fresh += still_valid(doubtful, sample, {a: stored.inputs_checksum(a) for a in self._runs})
        stale = [name for name in self._runs if name not in fresh]
        self._under_way[sample.name] = _Pulled(stored, outside, stale)
        return sample, {a: read_result(tx, stored, view.reference, a, wanted) for a in fresh}

    def push(self, analysed: Analysed) -> Analysed:
        """Write the results that were computed."""
        name, view = analysed.sample.name, self._view
        stored, outside, stale = self._under_way.pop(name)
        if stale:
            runs = {analysis: self._runs[analysis] for analysis in stale}
            push_results(self._database, view.study.name, view.reference, analysed, runs)
            self.written.append(name)
        if outside is not None:
            stamps = {
                analysis: self._stamps[analysis].of(stored, result.inputs_checksum, outside)
                for analysis, result in analysed.results.items()
            }
            self.new_stamps[name] = dict(stamps.items() - stored.stamps.items())
        return analysed
