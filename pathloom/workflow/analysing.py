"""`reactions` and `abundance`: pull each sample, analyse it, and write the results back."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pathloom.graph.database import Database
from pathloom.graph.samples import list_samples
from pathloom.model.options import AbundanceOptions, AnyOptions, ReactionOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.report.results import Results
from pathloom.workflow.connection import connect
from pathloom.workflow.options import SettingOptions, check_names, pick
from pathloom.workflow.parallel import thread_count
from pathloom.workflow.plan import OPTIONS, Plan, stored_options
from pathloom.workflow.round_trip import EVERYTHING, analyse_in_graph
from pathloom.workflow.settings import read_changes, with_changes
from pathloom.workflow.studies import existing_samples, existing_study
from pathloom.workflow.view import View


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
        return analyse_in_graph(
            database, view, plan, progress, names, wanted=EVERYTHING if tables else ()
        )


def results(
    study: str | None = None, *, threads: int | None = None, progress: Progress = silent
) -> Results:
    """A stored study's results, brought up to date with the options that it was analysed with."""
    with connect(progress) as database:
        return stored_results(database, study, threads, progress)


def stored_results(
    database: Database,
    name: str | None,
    threads: int | None,
    progress: Progress,
    wanted: Collection[Kind] = EVERYTHING,
) -> Results:
    """The same, over an open connection, and perhaps only some parts.

    A study that was never analysed gets the defaults.
    """
    study = existing_study(database, name)
    names = existing_samples(database, study.name)
    stored = list_samples(database, study.name, names)
    used = Counter(pair for sample in stored.values() for pair in sample.options.items())
    usual = {analysis: text for (analysis, text), _ in reversed(used.most_common())}
    options = {name: stored_options(name, usual[name]) for name in OPTIONS if name in usual}
    plan = Plan(options, thread_count(threads)) if options else Plan.of({}, (), threads)
    plan, study = plan.for_study(study)
    view = View.pull(database, study, curation=plan.curation)
    view.store(database)
    return analyse_in_graph(database, view, plan, progress, names, wanted=wanted)
