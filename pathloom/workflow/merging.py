"""`load results`: output folders into the graph, with nothing computed again."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.analysis.abundance.genes import copies_per_genome
from pathloom.graph.database import Database
from pathloom.graph.reference import add_unknown
from pathloom.graph.results import delete_idle_runs, push_results
from pathloom.graph.samples import list_samples, push_sample, sample_checksums, update_samples
from pathloom.loader.edits import parse_edit
from pathloom.model.edits import Edit, in_force
from pathloom.model.errors import PathloomError, listing
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.model.results import Analysed
from pathloom.model.study import Study
from pathloom.model.threads import bounded_map, thread_pool
from pathloom.report.archive import read_archive
from pathloom.report.folder import OutputFolder
from pathloom.report.record import recorded_study
from pathloom.workflow.computing import Job
from pathloom.workflow.connection import connect
from pathloom.workflow.curating import add_edits
from pathloom.workflow.loading import IDENTICAL, admit, choose_study, count_outcomes, outcome_table
from pathloom.workflow.options import File, pick
from pathloom.workflow.parallel import WRITERS
from pathloom.workflow.plan import OPTIONS
from pathloom.workflow.reference import current_reference
from pathloom.workflow.round_trip import run_properties
from pathloom.workflow.view import View, stored_edits

log = logging.getLogger(__name__)

Record = dict[str, Any]


def load_results(
    folders: File | Iterable[File],
    *,
    study: str | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Bring folders that `run` wrote into one study, with their samples, results and edits.

    The study is the one that the folders name, unless they differ. Returns what happened to each
    sample.
    """
    listed = [folders] if isinstance(folders, str | os.PathLike) else folders
    records = {
        path: _record(path) for path in (Path(each).expanduser().resolve() for each in listed)
    }
    with connect(progress) as database, thread_pool(WRITERS) as writers:
        reference = current_reference(database)
        target = _target(database, study, records)
        own = stored_edits(database)
        edits = _new_edits(records.values(), own, target.name)
        view = View.of(reference, target, [*own, *edits])
        stored = sample_checksums(database, target.name)
        checksums, ids = _contents(records, view)
        outcomes = admit(target.name, checksums, stored, replace)
        order = {name: i for i, name in enumerate(dict.fromkeys([*stored, *outcomes]))}

        add_edits(database, reference, edits)
        view.store(database)
        for kind, own_ids in ids.items():
            unknown = sorted(own_ids.difference(view.reference.ids(kind).tolist()))
            add_unknown(database, kind, {id_: id_ for id_ in unknown})
        for path, record in records.items():
            if record["kegg"]["release"] != reference.release:
                log.warning(
                    "%s was made with KEGG %s and the graph has %s, so its results may be stale.",
                    *(path, record["kegg"]["release"], reference.release),
                )
            push = partial(_push, database, view, _runs(view, record), outcomes, order)
            pushed = bounded_map(writers, push, read_archive(path, view.reference), WRITERS)
            for _ in progress(pushed, f"Loading {path.name}", len(record["samples"])):
                pass
        delete_idle_runs(database, target.name)
    log.info("Samples for study %s: %s.", target.name, count_outcomes(outcomes))
    return outcome_table(outcomes)


def _record(path: Path) -> Record:
    record = OutputFolder(path).record()
    if "samples" not in record:
        raise PathloomError(f"{path} has no run.json of `pathloom run`. Give that command's --out.")
    if not record["finished"]:
        raise PathloomError(f"The run that wrote {path} was cut short. Run it again first.")
    return record


def _target(database: Database, name: str | None, records: dict[Path, Record]) -> Study:
    """The study to load into. All of it must have been analysed with the same settings."""
    found = {path: recorded_study(record) for path, record in records.items()}
    names = sorted({study.name for study in found.values()})
    if not found or (not name and len(names) > 1):
        raise PathloomError(
            f"The folders hold the studies {listing(names)}. Name one with --study."
        )
    if simulated := [path for path, study in found.items() if study.simulated]:
        raise PathloomError(f"{simulated[0]} holds the demo. `pathloom demo` makes it again.")
    first = next(iter(found))
    target = choose_study(database, name, names[0], first)
    if not sample_checksums(database, target.name):
        target = replace(target, settings=found[first].settings, model=found[first].model)
    for path, study in found.items():
        differing = [k for k, v in vars(study.settings).items() if v != getattr(target.settings, k)]
        differing += ["model"] * (len({study.model, target.model} - {None}) > 1)
        if differing:
            raise PathloomError(
                f"{path} differs from study {target.name} in its {listing(differing)}. "
                "Run it again with the same settings, or load it into another --study."
            )
    return target


def _new_edits(records: Iterable[Record], own: Sequence[Edit], study: str) -> list[Edit]:
    """The edits that the study lacks, for that study alone, so that no other's results change."""
    taken, have = {edit.id for edit in own}, {edit.id for edit in in_force(own, study)}
    edits = {row["id"]: parse_edit(row) for record in records for row in record["edits"]}
    return [
        replace(edit, study=study, id=f"{id_}-{study}" if id_ in taken else id_)
        for id_, edit in edits.items()
        if have.isdisjoint([id_, f"{id_}-{study}"])
    ]


def _contents(
    records: dict[Path, Record], view: View
) -> tuple[dict[str, str], dict[Kind, set[str]]]:
    """Every sample's checksum, and all ids. Reading them first finds a damaged folder in time."""
    checksums: dict[str, str] = {}
    ids = defaultdict[Kind, set[str]](set)
    for path in records:
        for sample, _ in read_archive(path, view.reference):
            if checksums.setdefault(sample.name, sample.fingerprint) != sample.fingerprint:
                raise PathloomError(
                    f"{path} and an earlier folder have different samples called {sample.name}. "
                    "Load them into two studies."
                )
            ids[sample.id_kind.node_kind].update(sample.ids.tolist())
    return checksums, ids


def _runs(view: View, record: Record) -> dict[str, dict[str, Any]]:
    origin = {
        "version": record["versions"]["pathloom"],
        "release": record["kegg"]["release"],
        "time": record["time"],
        "edits": [row["id"] for row in record["edits"]],
    }
    return {
        name: run_properties(view, name, pick(OPTIONS[name], options)) | origin
        for name, options in record["options"].items()
    }


def _push(
    database: Database,
    view: View,
    runs: dict[str, dict[str, Any]],
    outcomes: dict[str, str],
    order: dict[str, int],
    job: Job,
) -> None:
    (sample, results), study = job, view.study.name
    copies = copies_per_genome(sample, view.genes)
    if outcomes[sample.name] == IDENTICAL:
        update_samples(database, study, {sample.name: sample.facts})
        node = None
    else:
        node = push_sample(database, study, sample, copies, order[sample.name], replace=True)
    node = node or list_samples(database, study, [sample.name])[sample.name]
    new = {
        name: runs[name]
        for name, r in results.items()
        if r.inputs_checksum != node.inputs_checksum(name)
    }
    if new:
        push_results(database, study, view.reference, Analysed(sample, copies, results), new)
