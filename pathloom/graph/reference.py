"""The reference, into and out of the graph."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from pathloom import cypher
from pathloom.graph.database import Database, Transaction
from pathloom.graph.schema import FORMAT_VERSION, prepare, stored_release
from pathloom.model.reference import PROPERTIES, RELATIONS, Kind, Reference, Relation


class Change(NamedTuple):
    """How many nodes of a kind, or links of a relation, a load changed."""

    what: str
    total: int
    added: int
    changed: int
    removed: int


def pull_reference(database: Database) -> Reference | None:
    """The reference as the graph has it now, with whatever curators have changed."""
    stored = stored_release(database)
    return stored and database.read(lambda tx: _pull(tx, stored.release, stored.source))


def push_reference(database: Database, reference: Reference) -> list[Change]:
    """Make the graph hold this release, in one transaction. No changes if it was loaded before.

    Nodes are updated in place. Those that the release lacks stay, with `in_reference: false`,
    so samples keep all their ids.
    """
    stored = stored_release(database)
    if stored and stored.checksum == reference.checksum:
        return []
    prepare(database)

    def push(tx: Transaction) -> list[Change]:
        if tx.run(cypher.text("write/claim_release")).value() == [reference.checksum]:
            return []
        old = _pull(tx, "", "")
        changes = [_push_nodes(tx, kind, old.nodes[kind], reference.nodes[kind]) for kind in Kind]
        changes += [_push_links(tx, relation, old, reference) for relation in RELATIONS]
        properties = {
            "release": reference.release,
            "source": reference.source,
            "checksum": reference.checksum,
            "format_version": FORMAT_VERSION,
        }
        tx.run(cypher.text("write/release"), properties=properties).consume()
        return changes

    return database.write(push)


def add_unknown(database: Database, kind: Kind, names: Mapping[str, str]) -> None:
    """Give each id that has no node one with its name and `in_reference: false`."""
    rows = [{"id": id_, "name": name} for id_, name in names.items()]
    if rows:
        database.change("write/unknown_nodes", kind, rows=rows)


def _pull(tx: Transaction, release: str, source: str) -> Reference:
    nodes, links = {}, {}
    for kind, properties in PROPERTIES.items():
        listed = ", ".join(f"n.{name}" for name in properties)
        [rows] = tx.run(cypher.text("read/nodes", label=kind, properties=listed)).value()
        nodes[kind] = pd.DataFrame(rows, columns=["id", *properties]).set_index("id")
    for relation in RELATIONS:
        weight = f"coalesce(link.{relation.weight}, 1)" if relation.weight else "1"
        [columns] = tx.run(cypher.text("read/links", **_ends(relation), weight=weight))
        links[relation] = pd.DataFrame(dict(columns))
    return Reference.assemble(release, source, nodes, links)


def _ends(relation: Relation) -> dict[str, str]:
    return {"source": relation.source, "type": relation.type, "target": relation.target}


def _push_nodes(tx: Transaction, kind: Kind, old: pd.DataFrame, new: pd.DataFrame) -> Change:
    before = old.reindex(new.index)
    differs = ~((before == new) | (before.isna() & new.isna())).all(axis=1)
    rows = new[differs].reset_index()
    records = rows.astype(object).where(rows.notna(), None).to_dict("records")
    tx.run(cypher.text("write/nodes", label=kind), rows=records).consume()
    removed = old.index.difference(new.index).tolist()
    tx.run(cypher.text("write/retire_nodes", label=kind), ids=removed).consume()
    added = len(new.index.difference(old.index))
    return Change(kind.value, len(new), added, len(rows) - added, len(removed))


def _push_links(tx: Transaction, relation: Relation, old: Reference, new: Reference) -> Change:
    """A link whose weight changed is removed and added."""
    before, after = (set(map(tuple, each.link_table(relation).to_numpy())) for each in (old, new))
    removed, added = sorted(before - after), sorted(after - before)
    weight = f"{relation.weight}: row[2]" if relation.weight else ""
    tx.run(cypher.text("write/delete_links", **_ends(relation)), rows=removed).consume()
    tx.run(cypher.text("write/links", **_ends(relation), properties=weight), rows=added).consume()
    what = f"{relation.source} {relation.type} {relation.target}"
    return Change(what, len(after), len(added), 0, len(removed))
