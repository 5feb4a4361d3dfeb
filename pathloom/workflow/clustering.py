"""`cluster`: arrange samples by each distance, and check the arrangements against groups."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.analysis.comparison.clusters import arrange, recovery
from pathloom.analysis.comparison.depth import thinned_taxa
from pathloom.analysis.comparison.design import Units
from pathloom.analysis.comparison.distances import TITLES, functional_distances, unifrac
from pathloom.loader.taxa import read_taxa
from pathloom.model.comparison import Clustering
from pathloom.model.comparison_options import ClusterOptions, Depth
from pathloom.model.errors import PathloomError
from pathloom.model.progress import Progress, silent
from pathloom.report.clustering import CLUSTERING_FILES, clustering_writers
from pathloom.report.results import Results
from pathloom.workflow.additions import add_files, checked_folder
from pathloom.workflow.analysing import stored_results
from pathloom.workflow.cohort import Cohort, needed
from pathloom.workflow.connection import connect
from pathloom.workflow.options import File, Source, as_source, check_names, pick

_RECOVERY = ["adjusted_rand", "nearest_neighbour", "r_squared", "pseudo_f", "p"]


def cluster(
    study: str | Results | None = None,
    *,
    taxa: Source | None = None,
    tree: File | None = None,
    out: File | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Clustering:
    """Cluster and ordinate a study's samples; with `group`, say how well that recovers it.

    `study` is a stored study's name, or `Results`, which need no database. `taxa` adds UniFrac.
    With `out`, the tables and the figure are added to that folder. The other options are those of
    `pathloom cluster`, with `_` for `-`.
    """
    check_names(options, ClusterOptions)
    asked = pick(ClusterOptions, options)
    if tree and taxa is None:
        raise PathloomError("--tree needs the table of its taxa. Add --taxa.")
    if not isinstance(study, Results):
        with connect(progress) as database:
            study = stored_results(database, study, threads, progress, needed(asked))
    folder = checked_folder(out, CLUSTERING_FILES, study.study.name)
    found = clustering_of(Cohort.of(study, asked, threads, progress), asked, taxa, tree)
    record = {"options": asdict(asked), "common_depth": found.depths.common}
    add_files(folder, clustering_writers(found), {"study": found.study, "clustering": record})
    return found


def clustering_of(
    cohort: Cohort, options: ClusterOptions, taxa: Source | None = None, tree: File | None = None
) -> Clustering:
    """Compute a clustering, and write nothing."""
    units = Units.of(cohort.metadata, options.replicates)
    if len(units.names) < 2:
        raise PathloomError("Clustering needs at least two samples. Load more, or loosen --where.")
    groups = None if options.group is None else units.groups(options.group)
    features = {kind: own.averaged(units) for kind, own in cohort.features.items()}
    distances = functional_distances(
        features, features[cohort.genes.kind], cohort.results.reference, cohort.threads
    )
    if taxa is not None:
        newick = Path(tree).expanduser() if tree else None
        values, relations = read_taxa(as_source(taxa), newick, cohort.metadata.index.tolist())
        if options.depth is Depth.COMMON:
            values = thinned_taxa(values, options.seed)
        distances["unifrac"] = unifrac(units.averaged(values) > 0, relations)
    arrangements = {
        name: arrange(title, distances[name], units.names, options.linkage)
        for name, title in TITLES.items()
        if name in distances
    }
    scored = {} if groups is None else arrangements
    rows = [recovery(found, groups, options) for found in scored.values() if groups is not None]
    table = pd.DataFrame(rows, pd.Index(list(scored), name="distance"), _RECOVERY)
    study = cohort.results.study.name
    return Clustering(study, options, groups, cohort.depths, arrangements, table)
