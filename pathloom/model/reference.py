"""The KEGG reference: its kinds of node and link, declared once, and a release of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pathloom.model.arrays import Ints, checksum


class Kind(StrEnum):
    """A kind of reference node; the value is its label in the graph."""

    PATHWAY = "Pathway"
    MODULE = "Module"
    ORTHOLOG = "Ortholog"
    ENZYME = "Enzyme"
    REACTION = "Reaction"
    COMPOUND = "Compound"


PROPERTIES: Mapping[Kind, Mapping[str, str]] = {
    Kind.PATHWAY: {"name": "str", "category": "str", "subcategory": "str"},
    Kind.MODULE: {"name": "str", "category": "str", "subcategory": "str", "definition": "str"},
    Kind.ORTHOLOG: {"name": "str", "symbol": "str", "length_bp": "float", "single_copy": "bool"},
    Kind.ENZYME: {"name": "str"},
    Kind.REACTION: {"name": "str", "equation": "str", "direction": "str", "main_compounds": "str"},
    Kind.COMPOUND: {"name": "str", "currency": "bool"},
}


class Relation(NamedTuple):
    """A kind of link. `weight` names the number that it carries, if any."""

    source: Kind
    type: str
    target: Kind
    weight: str | None = None


PATHWAY_ORTHOLOGS = Relation(Kind.PATHWAY, "INCLUDES", Kind.ORTHOLOG)
PATHWAY_REACTIONS = Relation(Kind.PATHWAY, "INCLUDES", Kind.REACTION)
PATHWAY_MODULES = Relation(Kind.PATHWAY, "INCLUDES", Kind.MODULE)
MODULE_ORTHOLOGS = Relation(Kind.MODULE, "INCLUDES", Kind.ORTHOLOG)
MODULE_REACTIONS = Relation(Kind.MODULE, "INCLUDES", Kind.REACTION)
ORTHOLOG_REACTIONS = Relation(Kind.ORTHOLOG, "CATALYZES", Kind.REACTION)
ORTHOLOG_ENZYMES = Relation(Kind.ORTHOLOG, "CLASSIFIED_AS", Kind.ENZYME)
ENZYME_REACTIONS = Relation(Kind.ENZYME, "CATALYZES", Kind.REACTION)
SUBSTRATES = Relation(Kind.COMPOUND, "SUBSTRATE_OF", Kind.REACTION, "coefficient")
PRODUCTS = Relation(Kind.REACTION, "PRODUCES", Kind.COMPOUND, "coefficient")

CUSTOM_CATEGORY = "User-defined"

RELATIONS = (
    PATHWAY_ORTHOLOGS,
    PATHWAY_REACTIONS,
    PATHWAY_MODULES,
    MODULE_ORTHOLOGS,
    MODULE_REACTIONS,
    ORTHOLOG_REACTIONS,
    ORTHOLOG_ENZYMES,
    ENZYME_REACTIONS,
    SUBSTRATES,
    PRODUCTS,
)


def catalysis(enzyme: str) -> Relation:
    """The relation that links this KO or EC number to reactions."""
    return ORTHOLOG_REACTIONS if enzyme.startswith("K") else ENZYME_REACTIONS


@dataclass(frozen=True, eq=False)
class Reference:
    """One release of KEGG.

    Attributes:
        nodes: For each kind, its `PROPERTIES`, indexed by id in sorted order.
        links: For each relation, a matrix of sources by targets in that order. It holds the
            relation's weight, or 1.
    """

    release: str
    source: str
    nodes: Mapping[Kind, pd.DataFrame]
    links: Mapping[Relation, csr_array]

    @classmethod
    def assemble(
        cls,
        release: str,
        source: str,
        nodes: Mapping[Kind, pd.DataFrame],
        links: Mapping[Relation, pd.DataFrame],
    ) -> Self:
        """Build a reference from tables in any order.

        `nodes` are indexed by id and may lack properties. `links` have the columns `source`,
        `target` and optionally `weight`; a repeated link counts once. An id that only a link
        names becomes a node, and a node with no name is named by its id.
        """
        empty = pd.DataFrame(columns=["source", "target"], dtype="str")
        tables = {relation: links.get(relation, empty) for relation in RELATIONS}
        ends: dict[Kind, set[str]] = {kind: set() for kind in Kind}
        for relation, table in tables.items():
            ends[relation.source].update(table["source"].tolist())
            ends[relation.target].update(table["target"].tolist())
        typed = {kind: _typed(kind, nodes.get(kind, pd.DataFrame()), ends[kind]) for kind in Kind}
        matrices = {
            relation: _matrix(table, typed[relation.source], typed[relation.target])
            for relation, table in tables.items()
        }
        return cls(release, source, typed, matrices)

    def ids(self, kind: Kind) -> pd.Index[str]:
        """The sorted ids of a kind of node."""
        return self.nodes[kind].index

    def positions(self, kind: Kind, ids: Iterable[str]) -> Ints:
        """Where each id stands among those of its kind, or -1 if this release lacks it."""
        return np.fromiter(map(self._positions[kind].get, ids, repeat(-1)), np.int64)

    def link_table(self, relation: Relation) -> pd.DataFrame:
        """A relation's links by id, as `assemble` takes them."""
        links = self.links[relation].tocoo()
        source, target = self.ids(relation.source)[links.row], self.ids(relation.target)[links.col]
        return pd.DataFrame({"source": source, "target": target, "weight": links.data})

    def extended(
        self, nodes: Mapping[Kind, pd.DataFrame], links: Mapping[Relation, pd.DataFrame]
    ) -> Self:
        """This release with further links and nodes. A node takes the place of its namesake."""
        merged = {kind: pd.concat([nodes.get(kind), self.nodes[kind]]) for kind in Kind}
        return self.assemble(
            self.release,
            self.source,
            {kind: table[~table.index.duplicated()] for kind, table in merged.items()},
            {each: pd.concat([self.link_table(each), links.get(each)]) for each in RELATIONS},
        )

    @cached_property
    def _positions(self) -> dict[Kind, dict[str, int]]:
        return {kind: {id_: i for i, id_ in enumerate(self.ids(kind).tolist())} for kind in Kind}

    @cached_property
    def checksum(self) -> str:
        """Identifies the content."""
        return checksum(
            self.release,
            *(self.nodes[kind].to_json(orient="split") for kind in Kind),
            *(
                part.astype(np.float64)
                for matrix in (self.links[relation] for relation in RELATIONS)
                for part in (matrix.indptr, matrix.indices, matrix.data)
            ),
        )


def _typed(kind: Kind, table: pd.DataFrame, linked: set[str]) -> pd.DataFrame:
    """The table with every declared property and linked id, sorted."""
    ids = pd.Index(sorted(linked.union(table.index.tolist())), dtype="str", name="id")
    properties = PROPERTIES[kind]
    table = table.reindex(index=ids, columns=list(properties))
    flags = {name: table[name].eq(True) for name, dtype in properties.items() if dtype == "bool"}
    table = table.assign(**flags).astype(dict(properties))
    return table.assign(name=table["name"].fillna(ids.to_series()))


def _matrix(table: pd.DataFrame, sources: pd.DataFrame, targets: pd.DataFrame) -> csr_array:
    """Links as a matrix of sources by targets, with sorted indices."""
    rows = sources.index.get_indexer(pd.Index(table["source"]))
    columns = targets.index.get_indexer(pd.Index(table["target"]))
    weights = table.get("weight", pd.Series(1.0, table.index)).to_numpy(float, na_value=1.0)
    _, first = np.unique(rows * len(targets) + columns, return_index=True)
    shape = (len(sources), len(targets))
    return csr_array((weights[first], (rows[first], columns[first])), shape=shape)
