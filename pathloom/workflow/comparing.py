"""`compare`: test every feature between groups, find reaction chains, and store both."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pathloom.analysis.comparison.chains import find_chains
from pathloom.analysis.comparison.design import Design, chosen
from pathloom.analysis.comparison.differences import differences, paper_counts
from pathloom.analysis.comparison.metadata import Metadata, metadata_table
from pathloom.graph.comparisons import push_comparison
from pathloom.graph.samples import list_samples
from pathloom.model.arrays import checksum
from pathloom.model.comparison import Comparison
from pathloom.model.comparison_options import CompareOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import PRODUCTS, SUBSTRATES, Kind, Reference
from pathloom.report.comparison import COMPARISON_FILES, comparison_writers
from pathloom.report.results import Results
from pathloom.workflow.additions import add_files, checked_folder
from pathloom.workflow.analysing import stored_results
from pathloom.workflow.cohort import Cohort, needed
from pathloom.workflow.connection import connect
from pathloom.workflow.options import File, check_names, pick
from pathloom.workflow.studies import existing_study

log = logging.getLogger(__name__)

_METHOD_VERSION = 2


def compare(
    study: str | Results | None = None,
    *,
    out: File | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Comparison:
    """Test reactions, pathways, modules and KOs against the metadata column `group`.

    A study's name compares the stored study and writes the outcome to the graph; `Results` need
    no database. With `out`, the tables are added to that folder. The other options are those of
    `pathloom compare`, with `_` for `-`.
    """
    check_names(options, CompareOptions)
    asked = pick(CompareOptions, options)
    if isinstance(study, Results):
        folder = checked_folder(out, COMPARISON_FILES, study.study.name)
        found = comparison_of(Cohort.of(study, asked, threads, progress), asked)
    else:
        with connect(progress) as database:
            name = existing_study(database, study).name
            folder = checked_folder(out, COMPARISON_FILES, name)
            stored = list_samples(database, name)
            check_comparison({sample: each.metadata for sample, each in stored.items()}, asked)
            results = stored_results(database, name, threads, progress, needed(asked))
            found = comparison_of(Cohort.of(results, asked, threads, progress), asked)
            push_comparison(database, found)
    record = {"study": found.study, "comparison": comparison_record(found)}
    add_files(folder, comparison_writers(found), record)
    return found


def check_comparison(metadata: Metadata, options: CompareOptions) -> None:
    """Refuse a comparison that these samples' metadata cannot answer."""
    Design.of(chosen(metadata_table(metadata), options)[0], options)


def comparison_of(cohort: Cohort, options: CompareOptions) -> Comparison:
    """Compute a comparison, and write nothing."""
    results, reference = cohort.results, cohort.results.reference
    metadata = {each.sample.name: each.sample.metadata for each in results.analysed}
    design = Design.of(cohort.metadata, options)
    if not design.groups:
        log.info("%s is a number, so effects are per unit of it. See --categorical.", options.group)
    table = differences(cohort.features.values(), design, options.test, reference)
    inputs = {
        each.sample.name: {name: result.inputs_checksum for name, result in each.results.items()}
        for each in results.analysed
    }
    question = (design.column, sorted(options.where), sorted(options.covariates), options.pairs)
    return Comparison(
        checksum(results.study.name, question)[:16],
        results.study.name,
        design.column,
        options,
        comparison_checksum(options, metadata, inputs, reference),
        design.groups,
        design.predictor,
        cohort.depths,
        table,
        {kind.lower(): design.units.averaged(own.values) for kind, own in cohort.features.items()},
        paper_counts(table, cohort.genes, reference),
        find_chains(table, reference, options),
    )


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    """What run.json says of a comparison."""
    return {
        "id": comparison.id,
        "options": asdict(comparison.options),
        "groups": comparison.groups,
        "common_depth": comparison.depths.common,
        "too_shallow": comparison.depths.left_out,
        "inputs_checksum": comparison.inputs_checksum,
    }


def comparison_checksum(
    options: CompareOptions,
    metadata: Metadata,
    inputs: Mapping[str, Mapping[str, str]],
    reference: Reference,
) -> str:
    """Covers the chosen samples, their columns in use and results, and what joins chains."""
    table, _ = chosen(metadata_table(metadata), options)
    return checksum(
        _METHOD_VERSION,
        table.sort_index().to_csv(),
        [sorted(inputs[name].items()) for name in sorted(table.index)],
        reference.nodes[Kind.COMPOUND]["currency"].to_numpy(bool),
        *(reference.links[side].indices.astype(float) for side in (SUBSTRATES, PRODUCTS)),
    )
