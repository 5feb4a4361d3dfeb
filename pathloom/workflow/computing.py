"""Samples through the analyses, wherever they come from."""

import logging
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import partial

from pathloom.analysis.abundance.genes import Genes, copies_per_genome
from pathloom.analysis.catalogue import catalogue
from pathloom.analysis.protocol import Analysis
from pathloom.model.progress import Progress
from pathloom.model.results import Analysed, SampleResult
from pathloom.model.samples import Sample
from pathloom.report.notes import cautions, notes
from pathloom.report.results import Results
from pathloom.report.spool import Spool
from pathloom.workflow.freshness import still_valid
from pathloom.workflow.parallel import spread
from pathloom.workflow.plan import Plan
from pathloom.workflow.view import View

log = logging.getLogger(__name__)

Job = tuple[Sample, Mapping[str, SampleResult]]
"""A sample, and those of its results that are up to date."""


def analyse_in_memory(
    jobs: Iterable[Job], total: int, view: View, plan: Plan, progress: Progress
) -> Results:
    """Analyse samples with no database, keeping those of their earlier results that still hold."""
    analyses, tally = plan.analyses(view.genes), Counter[bool]()

    def checked(job: Job) -> Job:
        sample, earlier = view.curated(job[0]), job[1]
        fresh = still_valid(
            analyses, sample, {name: r.inputs_checksum for name, r in earlier.items()}
        )
        tally[len(fresh) == len(analyses)] += 1
        return sample, {name: earlier[name] for name in fresh}

    analysed = computed(map(checked, jobs), view.genes, analyses, plan.threads, plan.scheduler)
    return labelled(view, plan, Spool(progress(analysed, "Analysing samples", total)), tally)


def computed(
    jobs: Iterable[Job],
    genes: Genes,
    analyses: Sequence[Analysis],
    threads: int,
    scheduler: str | None = None,
) -> Generator[Analysed]:
    """Each sample with all its results, in order, from local threads or a Dask cluster."""
    yield from spread(partial(_complete, genes, analyses), jobs, threads, scheduler)


def labelled(view: View, plan: Plan, analysed: Sequence[Analysed], fresh: Counter[bool]) -> Results:
    """Label the outcome, and point out what needs care."""
    log.info("Analysed %s samples; %s were up to date.", fresh[False], fresh[True])
    everything = getattr(plan.options.get("abundance"), "all_pathways", False)
    labels = catalogue(view.reference, everything)
    found = Results(view.study, view.reference, view.edits, plan.options, labels, analysed)
    for note in notes(found) if fresh[False] else ():
        log.info("%s", note)
    for caution in cautions(found):
        log.warning("%s", caution)
    return found


def _complete(genes: Genes, analyses: Sequence[Analysis], job: Job) -> Analysed:
    sample, known = job
    found = {analysis.name: known.get(analysis.name) or analysis(sample) for analysis in analyses}
    return Analysed(sample, copies_per_genome(sample, genes), found)
