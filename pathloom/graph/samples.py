"""Samples and their annotations, into and out of the graph."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pathloom import cypher
from pathloom.graph.database import Database, Transaction
from pathloom.graph.features import create_features
from pathloom.graph.schema import has
from pathloom.model.arrays import Floats, checksum
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind
from pathloom.model.samples import OWN_PROPERTIES, IdKind, Plain, Sample, taxon_table
from pathloom.model.units import Unit

_EVERYTHING = "|".join(["ANALYSED", *(has(kind) for kind in Kind if kind is not Kind.COMPOUND)])


class StoredSample(NamedTuple):
    """A sample's node and, by analysis, its run's options as JSON, its `ANALYSED`, and the
    stamp of the last check that the result is up to date."""

    properties: dict[str, Any]
    options: dict[str, str]
    analysed: dict[str, dict[str, Any]]
    stamps: dict[str, str]

    @property
    def key(self) -> dict[str, str]:
        """The parameters that find the node."""
        return {name: self.properties[name] for name in ("study", "name")}

    def inputs_checksum(self, analysis: str) -> str | None:
        """What the stored result of this analysis was computed from, if there is one."""
        return self.analysed.get(analysis, {}).get("inputs_checksum")

    @property
    def metadata(self) -> dict[str, Plain]:
        """The properties that users gave."""
        return {key: value for key, value in self.properties.items() if key not in OWN_PROPERTIES}

    def sample(self, ids: Any = (), values: Any = (), taxa: pd.DataFrame | None = None) -> Sample:
        """The sample that the node describes, with these annotations."""
        node = self.properties
        return Sample(
            node["name"],
            IdKind(node["id_kind"]),
            Unit(node["unit"]),
            np.asarray(ids, str),
            np.asarray(values, float),
            node["predicted"],
            node.get("newest_ortholog"),
            node.get("total_reads"),
            taxa,
            self.metadata,
        )


def sample_checksums(database: Database, study: str) -> dict[str, str]:
    """The study's samples in the order of loading, each with the checksum it was loaded with."""
    rows = database.rows("read/sample_names", study=study)
    return {row["name"]: row["checksum"] for row in rows}


def list_samples(
    database: Database, study: str, names: Collection[str] | None = None
) -> dict[str, StoredSample]:
    """The study's samples in the order of loading, or those of them with these names."""
    wanted = list(sample_checksums(database, study) if names is None else names)
    return database.read(lambda tx: read_samples(tx, study, wanted))


def read_samples(tx: Transaction, study: str, names: list[str]) -> dict[str, StoredSample]:
    """Those of the named samples that the study has."""
    rows = tx.run(cypher.text("read/sample"), study=study, names=names)
    return {
        node["name"]: StoredSample(
            node,
            {analysis: options for analysis, options, _ in runs},
            {analysis: link for analysis, _, link in runs},
            stamps or {},
        )
        for node, runs, stamps in rows
    }


def read_whole[T](
    database: Database, study: str, name: str, work: Callable[[Transaction, StoredSample], T]
) -> T:
    """Read under a sample's lock. Without it, a read that meets a commit can miss relationships."""

    def locked(tx: Transaction) -> T:
        tx.run(cypher.text("write/lock_sample"), study=study, name=name).consume()
        if not (stored := read_samples(tx, study, [name]).get(name)):
            raise PathloomError(f"Sample {name} was removed from {study} while it was in use.")
        return work(tx, stored)

    return database.on_writer(locked)


def pull_sample(database: Database, study: str, name: str) -> Sample:
    """The sample as the graph has it now, less its taxa."""
    return read_whole(database, study, name, read_sample)


def read_sample(tx: Transaction, stored: StoredSample, *, taxa: bool = False) -> Sample:
    """The sample's annotations, with its taxa if they are wanted."""
    node = stored.properties
    query = cypher.text("read/annotations", type=has(IdKind(node["id_kind"]).node_kind))
    [(ids, values, by_taxon)] = tx.run(query, stored.key, taxa=taxa and node["has_taxa"])
    distinct, first = np.unique(np.array(ids, str), return_index=True)
    parts = [(id_, *part) for id_, *lists in by_taxon for part in zip(*lists, strict=True)]
    table = taxon_table(*zip(*parts, strict=True)) if parts else None
    return stored.sample(distinct, np.array(values, float)[first], table)


def push_sample(
    database: Database, study: str, sample: Sample, copies: Floats, order: int, *, replace: bool
) -> StoredSample | None:
    """Store a sample in one transaction. One that is replaced keeps only its metadata.

    Returns its node, or None if the graph had this sample already.
    """
    key, ids = {"study": study, "name": sample.name}, sample.ids.tolist()
    columns: dict[str, list[Any]] = {"value": sample.values.tolist(), **_taxon_columns(sample)}
    if np.isfinite(copies).all():
        columns["copies_per_genome"] = copies.tolist()
    fingerprint = sample.fingerprint
    properties = {
        "newest_ortholog": None,
        **sample.facts,
        "unit": sample.unit.value,
        "id_kind": sample.id_kind.value,
        "predicted": sample.predicted,
        "has_taxa": sample.taxa is not None,
        "checksum": fingerprint,
        "copies_checksum": checksum(copies),
    }

    def push(tx: Transaction) -> StoredSample | None:
        [earlier] = tx.run(cypher.text("write/claim_sample"), key).value()
        if earlier == fingerprint:
            return None
        if earlier is not None and not replace:
            raise PathloomError(
                f"Another load has just stored a different sample {sample.name} in study {study}. "
                "Add --replace to overwrite it."
            )
        if earlier is not None:
            tx.run(cypher.text("write/clear_sample", types=_EVERYTHING), key).consume()
        create_features(database, tx, key, sample.id_kind.node_kind, ids, columns)
        query = cypher.text("write/sample")
        if not (nodes := tx.run(query, key, properties=properties, load_order=order).value()):
            raise PathloomError(f"Study {study} was removed while it was loaded. Load it again.")
        return StoredSample(nodes[0], {}, {}, {})

    return database.write(push)


def _taxon_columns(sample: Sample) -> dict[str, list[Any]]:
    """For each id, the lists of its taxa and of their values, or None."""
    if sample.taxa is None:
        return {}
    owners = sample.taxa["id"].to_numpy(str)
    starts, ends = (
        np.searchsorted(owners, sample.ids, side).tolist() for side in ("left", "right")
    )
    columns = {"taxa": sample.taxa["taxon"].tolist(), "taxon_values": sample.taxa["value"].tolist()}
    return {
        name: [cells[start:end] or None for start, end in zip(starts, ends, strict=True)]
        for name, cells in columns.items()
    }


def update_samples(
    database: Database, study: str, properties: Mapping[str, Mapping[str, Plain]]
) -> None:
    """Set properties by sample name, all in one transaction. None removes a property."""
    rows = [{"name": name, "properties": dict(own)} for name, own in properties.items() if own]
    if rows:
        database.change("write/sample_facts", study=study, rows=rows)


def push_stamps(database: Database, study: str, stamps: Mapping[str, Mapping[str, str]]) -> None:
    """Set `StoredSample.stamps` by sample name."""
    if rows := [{"name": name, "stamps": dict(own)} for name, own in stamps.items() if own]:
        database.change("write/checked", study=study, rows=rows)
