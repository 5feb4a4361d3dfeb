"""A sample's relationships to features, written from parallel lists."""

from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from pathloom import cypher
from pathloom.graph.database import Database, Transaction
from pathloom.graph.schema import has
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind

_elements = WeakKeyDictionary[Database, dict[Kind, dict[str, str]]]()
"""For each open connection, the element ids of the features that it has written to."""


class _Column(list[Any]):
    """The driver formats each parameter for its debug log, on or not, which outlasts sending it."""

    def __repr__(self) -> str:
        return f"<{len(self)} cells>"


def create_features(
    database: Database,
    tx: Transaction,
    key: Mapping[str, str],
    kind: Kind,
    ids: Sequence[str],
    columns: Mapping[str, Sequence[Any]],
) -> None:
    """Link the sample with this `key` to each id. Each cell but None becomes a property."""
    known = _elements.setdefault(database, {}).setdefault(kind, {})
    elements = _Column(map(known.get, ids))
    if not all(elements):
        new = [id_ for id_, element in zip(ids, elements, strict=True) if not element]
        known.update(tx.run(cypher.text("read/elements", label=kind), ids=new).value()[0])
        elements = _Column(map(known.get, ids))
    properties = ", ".join(f"{name}: $column_{name}[i]" for name in columns)
    query = cypher.text("write/features", type=has(kind), properties=properties)
    lists = {f"column_{name}": _Column(cells) for name, cells in columns.items()}
    result = tx.run(query, {**key, **lists}, ids=_Column(ids), elements=elements)
    if result.consume().counters.relationships_created != len(ids):
        raise PathloomError(
            f"{kind} nodes were removed from the graph while sample {key['name']} was written, "
            "so it was left as it was. Run the command again."
        )
