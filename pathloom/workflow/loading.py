"""`load samples`: annotations and metadata into a study."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.analysis.abundance.genes import copies_per_genome
from pathloom.graph.database import Database
from pathloom.graph.reference import add_unknown
from pathloom.graph.samples import StoredSample, push_sample, sample_checksums, update_samples
from pathloom.graph.schema import stored_release
from pathloom.graph.studies import pull_study
from pathloom.loader.annotations.options import ReadOptions
from pathloom.model.errors import PathloomError, listing
from pathloom.model.progress import Progress, silent
from pathloom.model.samples import IdKind, Plain, Sample
from pathloom.model.study import Study
from pathloom.model.threads import bounded_map, thread_pool
from pathloom.workflow.batch import Batch, usable
from pathloom.workflow.connection import connect
from pathloom.workflow.inputs import Inputs, read_inputs
from pathloom.workflow.inspection import Inspection
from pathloom.workflow.options import SampleOptions, SettingOptions, Sources, check_names
from pathloom.workflow.parallel import WRITERS
from pathloom.workflow.round_trip import Loader
from pathloom.workflow.settings import with_changes
from pathloom.workflow.studies import existing_study
from pathloom.workflow.view import View

log = logging.getLogger(__name__)

ADDED, IDENTICAL, REPLACED = "added", "identical", "replaced"


@dataclass(frozen=True, eq=False)
class Load:
    """Inputs that have been checked against a study's reference, and the `stored` checksums of
    the samples that the study has already."""

    view: View
    inputs: Inputs
    inspection: Inspection | None
    samples: Mapping[str, Sample]
    stored: Mapping[str, str]

    @cached_property
    def outcomes(self) -> dict[str, str]:
        """What happens to each sample."""
        incoming = {
            name: self.samples[name].fingerprint if name in self.stored else ""
            for name in self.samples
        }
        return admit(self.view.study.name, incoming, self.stored, self.inputs.options.replace)

    @property
    def names(self) -> list[str]:
        """The study's samples afterwards, in order."""
        return list(dict.fromkeys([*self.stored, *self.samples]))

    def is_new(self, name: str) -> bool:
        """Whether the sample's annotations have to be written."""
        return self.outcomes.get(name, IDENTICAL) != IDENTICAL

    def facts(self, name: str) -> dict[str, Plain]:
        """What this load says of a stored sample besides its annotations."""
        facts = dict(self.inputs.facts.get(name, {}))
        if self.inputs.options.newest_ko and name in self.samples:
            facts["newest_ortholog"] = self.samples[name].newest_ortholog
        return facts


def load_samples(
    files: Sources = (), *, study: str | None = None, progress: Progress = silent, **options: Any
) -> pd.DataFrame:
    """Attach samples to a study in the graph, which is named after the first file by default.

    New samples are added and identical ones skipped; changed ones need `replace=True`. Returns
    what happened to each.
    """
    check_names(options, ReadOptions, SampleOptions, SettingOptions)
    inputs = read_inputs(files, options)
    first = inputs.first_path
    with connect(progress) as database, thread_pool(WRITERS) as writers:
        if inputs.samples is None:
            chosen = existing_study(database, study)
        elif first:
            chosen = choose_study(database, study, first.name.split(".")[0], first.parent)
        else:
            chosen = choose_study(database, study, None, None)
        view = View.pull(database, with_changes(chosen, inputs.changes))
        load = prepare(view, inputs, sample_checksums(database, chosen.name))
        new = [name for name in load.samples if load.is_new(name)]
        written = bounded_map(writers, begin(database, load), new, WRITERS)
        for _ in progress(written, "Loading samples", len(new)):
            pass
    return outcome_table(load.outcomes)


def choose_study(
    database: Database, name: str | None, default: str | None, folder: Path | None
) -> Study:
    """The study to load into. A default name is refused if another folder has used it."""
    chosen = name or default
    if not chosen:
        raise PathloomError("The study needs a name. Give one with --study.")
    origin = str(folder) if folder else None
    study = (stored_release(database) and pull_study(database, chosen)) or Study(chosen)
    if study.simulated:
        raise PathloomError(
            f"Study {chosen} holds the demo's simulated samples. Choose another --study."
        )
    if not name and study.folder not in (None, origin):
        raise PathloomError(
            f"A study called {chosen} was already made from {study.folder}. Give --study NAME for "
            f"a new study, or --study {chosen} to add to that one."
        )
    return replace(study, folder=study.folder or origin)


def prepare(view: View, inputs: Inputs, stored: Mapping[str, str]) -> Load:
    """Check the inputs and say what they hold and what will happen. Nothing is written."""
    inspection, samples = None, dict[str, Sample]()
    if inputs.samples is None and not stored:
        raise PathloomError(f"Study {view.study.name} has no samples. Give an annotation file.")
    load = Load(view, inputs, inspection, samples, stored)
    if inputs.samples is not None:
        table = usable(inputs.samples, view.genes)
        inspection = Inspection.of(table, view.genes)
        for line in inspection.lines():
            log.info("%s", line)
        for line in inspection.cautions():
            log.warning("%s", line)
        batch = Batch(table, inputs.facts, inputs.options.newest_ko)
        load = replace(load, inspection=inspection, samples=batch)
    _report_unmatched(
        inputs.facts, load.samples, {*stored, *(inspection.samples if inspection else ())}
    )
    if load.outcomes:
        log.info("Samples for study %s: %s.", view.study.name, count_outcomes(load.outcomes))
    return load


def admit(
    study: str, incoming: Mapping[str, str], stored: Mapping[str, str], replace: bool
) -> dict[str, str]:
    """What happens to samples with these checksums. Changed ones are refused without `replace`."""
    outcomes = {
        name: ADDED if name not in stored else IDENTICAL if stored[name] == checksum else REPLACED
        for name, checksum in incoming.items()
    }
    changed = [name for name, outcome in outcomes.items() if outcome == REPLACED]
    if changed and not replace:
        raise PathloomError(
            f"Study {study} already has other values or another unit for {listing(changed)}. "
            "Nothing was loaded. Add --replace to overwrite them, or use another study."
        )
    return outcomes


def count_outcomes(outcomes: Mapping[str, str]) -> str:
    """How many samples have each outcome, in words."""
    return listing(f"{n} {outcome}" for outcome, n in Counter(outcomes.values()).items())


def outcome_table(outcomes: Mapping[str, str]) -> pd.DataFrame:
    """The outcomes by sample."""
    return pd.DataFrame({"outcome": outcomes}, dtype="str").rename_axis("sample")


def begin(database: Database, load: Load) -> Loader:
    """Write the study and its corrected metadata.

    Returns a function that makes sure that a sample is in the graph, in one transaction.
    """
    study, order = load.view.study.name, {name: i for i, name in enumerate(load.names)}
    load.view.store(database)
    if load.inspection and load.inspection.unknown_ids:
        kind = IdKind(load.inspection.id_kind).node_kind
        add_unknown(database, kind, {id_: id_ for id_ in load.inspection.unknown_ids})
    update_samples(database, study, {name: load.facts(name) for name in load.stored})

    def ensure(name: str) -> tuple[StoredSample, Sample] | None:
        if not load.is_new(name):
            return None
        sample, overwrite = load.samples[name], load.inputs.options.replace
        copies = copies_per_genome(sample, load.view.genes)
        stored = push_sample(database, study, sample, copies, order[name], replace=overwrite)
        return stored and (stored, stored.sample(sample.ids, sample.values, sample.taxa))

    return ensure


def _report_unmatched(rows: Collection[str], loaded: Collection[str], known: set[str]) -> None:
    if not rows:
        return
    if known.isdisjoint(rows):
        raise PathloomError(
            f"No name in the metadata ({listing(rows, 3)}) is a sample's "
            f"({listing(sorted(known), 3)}). Make them match exactly."
        )
    if spare := [name for name in rows if name not in known]:
        log.warning("Metadata without a sample: %s (%s).", len(spare), listing(spare))
    if bare := [name for name in loaded if name not in rows]:
        log.warning("Samples without metadata: %s (%s).", len(bare), listing(bare))
