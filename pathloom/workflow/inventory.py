"""`studies`: what the graph holds, and how much of it is stale."""

from collections import Counter
from functools import cache, lru_cache, partial

import pandas as pd

from pathloom.analysis.protocol import Analysis
from pathloom.graph.commits import outside_commits
from pathloom.graph.comparisons import stored_comparisons
from pathloom.graph.database import Database
from pathloom.graph.samples import list_samples, pull_sample
from pathloom.graph.schema import stored_release
from pathloom.graph.studies import delete_study, list_studies
from pathloom.model.errors import PathloomError
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Reference
from pathloom.model.results import KINDS
from pathloom.model.study import Study
from pathloom.workflow.comparing import comparison_checksum
from pathloom.workflow.connection import connect
from pathloom.workflow.freshness import Stamps
from pathloom.workflow.plan import prepared, stored_options
from pathloom.workflow.reference import current_reference
from pathloom.workflow.studies import existing_study
from pathloom.workflow.view import View, stored_edits

_COUNTS = [f"{what}{state}" for what in (*KINDS, "comparisons") for state in ("", "_stale")]


def studies(*, progress: Progress = silent) -> pd.DataFrame:
    """Each study, with how many results of each kind it has and how many of those are stale.

    A result is stale when anything that it was computed from has changed since.
    """
    with connect(progress) as database:
        if rows := list_studies(database) if stored_release(database) else []:
            reference = current_reference(database)
            for row in rows:
                counts = _count(database, reference, existing_study(database, row["study"]))
                row.update({name: counts[name] for name in _COUNTS})
    columns = ["study", "samples", *_COUNTS, "simulated", "folder"]
    return pd.DataFrame(rows, columns=columns).set_index("study")


def remove_study(study: str, *, progress: Progress = silent) -> None:
    """Delete a study with its samples and results. Edits and output folders are left."""
    with connect(progress) as database:
        delete_study(database, existing_study(database, study).name)


def _count(database: Database, reference: Reference, study: Study) -> Counter[str]:
    edits = stored_edits(database)

    @cache
    def view(curation: bool) -> View:
        return View.of(reference, study, edits if curation else ())

    @cache
    def analysis(name: str, text: str) -> tuple[Analysis, Stamps]:
        options = stored_options(name, text)
        own = prepared(view(options.curation).genes, options)
        return own, Stamps(view(options.curation), own)

    pulled = lru_cache(maxsize=1)(partial(pull_sample, database, study.name))
    outside = outside_commits(database)
    counts, samples, curation = Counter[str](), list_samples(database, study.name), True
    inputs: dict[str, dict[str, str]] = {name: {} for name in samples}
    for name, stored in samples.items():
        for each, stamps in (analysis(*pair) for pair in stored.options.items()):
            curation = each.options.curation
            current = earlier = stored.analysed[each.name]["inputs_checksum"]
            if not stamps.vouch_for(stored, outside):
                current = each.inputs_checksum(view(curation).curated(pulled(name)))
            inputs[name][each.name] = current
            counts[each.name] += 1
            counts[f"{each.name}_stale"] += current != earlier

    metadata = {name: stored.metadata for name, stored in samples.items()}
    for options, earlier in stored_comparisons(database, study.name):
        try:
            current = comparison_checksum(options, metadata, inputs, view(curation).reference)
        except PathloomError:  # Its column or its subset is gone.
            current = ""
        counts["comparisons"] += 1
        counts["comparisons_stale"] += current != earlier
    return counts
