"""`reactions` and `abundance`: pull each sample, analyse it, and write the results back."""

import json
import logging
import uuid
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from typing import Any

from pathloom.analysis.abundance.genes import Genes, copies_per_genome
from pathloom.analysis.catalogue import catalogue
from pathloom.analysis.protocol import Analysis
from pathloom.graph.database import Database
from pathloom.graph.results import delete_idle_runs, pull_result, push_results
from pathloom.graph.samples import list_samples, pull_sample
from pathloom.model.errors import PathloomError
from pathloom.model.options import AbundanceOptions, AnyOptions, ReactionOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.results import Analysed, SampleResult
from pathloom.model.samples import Sample
from pathloom.model.threads import bounded_map, thread_pool
from pathloom.report.notes import cautions, notes
from pathloom.report.results import Results
from pathloom.report.spool import Spool
from pathloom.workflow.connection import connect
from pathloom.workflow.options import SettingOptions, check_names, pick
from pathloom.workflow.parallel import WRITERS, spread, thread_count
from pathloom.workflow.plan import OPTIONS, Plan, stored_options
from pathloom.workflow.settings import read_changes, with_changes
from pathloom.workflow.studies import existing_samples, existing_study
from pathloom.workflow.view import View

log = logging.getLogger(__name__)

Job = tuple[Sample, Mapping[str, SampleResult]]
"""A sample, and those of its results that are up to date."""


def reactions(study: str | None = None, **options: Any) -> Results:
    """Infer reaction probabilities in a stored study, or some `samples`, and write them back."""
    return analyse_study(ReactionOptions, study, **options)


def abundance(study: str | None = None, **options: Any) -> Results:
    """Estimate gene, pathway and module abundance in the same way."""
    return analyse_study(AbundanceOptions, study, **options)


def analyse_study(
    analysis: type[AnyOptions],
    study: str | None,
    *,
    samples: Sequence[str] | None = None,
    skip: Iterable[str] = (),
    tables: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Results:
    """Run one analysis. Without `tables`, the results hold only each sample's summary."""
    check_names(options, analysis, *([SettingOptions] if analysis is AbundanceOptions else []))
    others = [name for name, group in OPTIONS.items() if group is not analysis]
    plan = Plan.of(
        options, [*others, *([skip] if isinstance(skip, str) else skip)], threads, scheduler
    )
    changes = read_changes(pick(SettingOptions, options))
    with connect(progress) as database:
        plan, chosen = plan.for_study(with_changes(existing_study(database, study), changes))
        names = existing_samples(database, chosen.name, samples)
        view = View.pull(database, chosen, curation=plan.curation)
        view.store(database)
        return analyse_in_graph(database, view, plan, progress, names, tables=tables)


def results(
    study: str | None = None, *, threads: int | None = None, progress: Progress = silent
) -> Results:
    """A stored study's results, brought up to date with the options that it was analysed with."""
    with connect(progress) as database:
        return stored_results(database, study, threads, progress)


def stored_results(
    database: Database, name: str | None, threads: int | None, progress: Progress
) -> Results:
    """The same, over an open connection. A study that was never analysed gets the defaults."""
    study = existing_study(database, name)
    stored = list_samples(database, study.name)
    used = Counter(pair for sample in stored.values() for pair in sample.options.items())
    usual = {analysis: text for (analysis, text), _ in reversed(used.most_common())}
    options = {name: stored_options(name, usual[name]) for name in OPTIONS if name in usual}
    plan = Plan(options, thread_count(threads)) if options else Plan.of({}, (), threads)
    plan, study = plan.for_study(study)
    view = View.pull(database, study, curation=plan.curation)
    view.store(database)
    return analyse_in_graph(database, view, plan, progress, existing_samples(database, study.name))


def analyse_in_memory(
    jobs: Iterable[Job], total: int, view: View, plan: Plan, progress: Progress
) -> Results:
    """Analyse samples with no database, keeping those of their earlier results that still hold."""
    analyses, tally = plan.analyses(view.genes), Counter[bool]()

    def checked(job: Job) -> Job:
        sample, earlier = view.curated(job[0]), job[1]
        fresh = _fresh(analyses, sample, {name: r.inputs_checksum for name, r in earlier.items()})
        tally[len(fresh) == len(analyses)] += 1
        return sample, {name: earlier[name] for name in fresh}

    analysed = computed(map(checked, jobs), view.genes, analyses, plan.threads, plan.scheduler)
    return _labelled(view, plan, Spool(progress(analysed, "Analysing samples", total)), tally)


def analyse_in_graph(
    database: Database,
    view: View,
    plan: Plan,
    progress: Progress,
    names: Sequence[str],
    ensure: Callable[[str], object] = str,
    *,
    tables: bool = True,
) -> Results:
    """Analyse stored samples. Results that are up to date are pulled, not computed again.

    `ensure` is called on each name first, so that loading overlaps with the analysis.
    """
    study, reference, analyses = view.study.name, view.reference, plan.analyses(view.genes)
    runs = {name: run_properties(view, name, options) for name, options in plan.options.items()}
    stale: dict[str, list[str]] = {}

    def pull(name: str) -> Job:
        ensure(name)
        node = list_samples(database, study, [name]).get(name)
        if node is None:
            raise PathloomError(f"Sample {name} was removed from {study} during the analysis.")
        sample = view.curated(pull_sample(database, node, taxa=tables))
        fresh = _fresh(
            analyses, sample, {name: node.inputs_checksum(name) for name in node.analysed}
        )
        stale[name] = [analysis for analysis in runs if analysis not in fresh]
        return sample, {a: pull_result(database, node, reference, a, scores=tables) for a in fresh}

    def push(analysed: Analysed) -> Analysed:
        if new := {name: runs[name] for name in stale[analysed.sample.name]}:
            push_results(database, study, reference, analysed, new)
        return analysed

    with thread_pool(WRITERS) as traffic:
        jobs = bounded_map(traffic, pull, names, WRITERS)
        with closing(computed(jobs, view.genes, analyses, plan.threads, plan.scheduler)) as done:
            written = bounded_map(traffic, push, done, WRITERS)
            analysed = Spool(progress(written, "Analysing samples", len(names)))
    delete_idle_runs(database, study)
    return _labelled(view, plan, analysed, Counter(not new for new in stale.values()))


def computed(
    jobs: Iterable[Job],
    genes: Genes,
    analyses: Sequence[Analysis],
    threads: int,
    scheduler: str | None = None,
) -> Generator[Analysed, None, None]:
    """Each sample with all its results, in order, from local threads or a Dask cluster."""
    yield from spread(partial(_complete, genes, analyses), jobs, threads, scheduler)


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


def _fresh(
    analyses: Sequence[Analysis], sample: Sample, checksums: Mapping[str, str | None]
) -> list[str]:
    """The analyses whose earlier results, with these checksums, are up to date."""
    return [
        a.name
        for a in analyses
        if a.name in checksums and checksums[a.name] == a.inputs_checksum(sample)
    ]


def _complete(genes: Genes, analyses: Sequence[Analysis], job: Job) -> Analysed:
    sample, known = job
    found = {analysis.name: known.get(analysis.name) or analysis(sample) for analysis in analyses}
    return Analysed(sample, copies_per_genome(sample, genes), found)


def _labelled(
    view: View, plan: Plan, analysed: Sequence[Analysed], fresh: Counter[bool]
) -> Results:
    """Label the outcome, and point out what needs care."""
    log.info("Analysed %s samples; %s were up to date.", fresh[False], fresh[True])
    everything = getattr(plan.options.get("abundance"), "all_pathways", False)
    labels = catalogue(view.reference, everything)
    found = Results(view.study, view.reference, view.edits, plan.options, labels, analysed)
    for note in notes(found):
        log.info("%s", note)
    for caution in cautions(found):
        log.warning("%s", caution)
    return found
