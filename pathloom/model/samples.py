"""Annotated samples: all that a load read, and one of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pathloom.model.arrays import Floats, Texts, checksum
from pathloom.model.reference import Kind
from pathloom.model.units import Unit

type Plain = str | float | int | bool | None

OWN_PROPERTIES = frozenset(
    {"study", "name", "unit", "id_kind", "predicted", "newest_ortholog", "total_reads"}
    | {"checksum", "copies_checksum", "load_order", "has_taxa"}
)
"""What Pathloom itself records of a sample. Metadata of these names gets a prefix."""

_OWN_FACTS = ("newest_ortholog", "total_reads")


class IdKind(StrEnum):
    """What the ids of a file name. Only KO and EC can be analysed."""

    KO = "KO"
    EC = "EC"
    GENE = "gene"
    CONTIG = "contig"
    KEGG_GENE = "KEGG gene"

    @property
    def node_kind(self) -> Kind:
        """The kind of reference node that KOs or EC numbers are."""
        return Kind.ENZYME if self is IdKind.EC else Kind.ORTHOLOG


@dataclass(frozen=True, eq=False)
class Samples:
    """The samples of one or more annotation files, as they were read.

    Attributes:
        format: The kind of file, such as `ko-table`.
        names: Distinct sample names in the files' order, blank samples included.
        ids: Distinct ids in sorted order, all-zero rows included.
        values: Samples by ids; finite, positive where stored, with sorted indices.
        unit: The unit, where the format settles it.
        predicted: Whether the values were predicted from marker genes rather than sequenced.
        taxa: Per-taxon parts of `values`, in columns `sample`, `id`, `taxon` and `value`.
        rows_read: Data rows in the files.
        rows_recognised: Those of them that gave an id.
    """

    format: str
    id_kind: IdKind
    names: tuple[str, ...]
    ids: Texts
    values: csr_array
    unit: Unit | None = None
    predicted: bool = False
    taxa: pd.DataFrame | None = None
    rows_read: int = 0
    rows_recognised: int = 0


@dataclass(frozen=True, eq=False)
class Sample:
    """One sample, as it is stored and analysed.

    Attributes:
        ids: The sorted ids whose value is above zero.
        newest_ortholog: The last KO that the sample's annotator can have reported, if known.
        total_reads: All the reads that were sequenced, annotated or not, if known.
        taxa: Per-taxon parts of `values`, as `taxon_table` makes them.
        known_reactions: Those that curators know to be present (True) or absent.
    """

    name: str
    id_kind: IdKind
    unit: Unit
    ids: Texts
    values: Floats
    predicted: bool = False
    newest_ortholog: str | None = None
    total_reads: float | None = None
    taxa: pd.DataFrame | None = None
    metadata: Mapping[str, Plain] = field(default_factory=dict)
    known_reactions: Mapping[str, bool] = field(default_factory=dict)

    @cached_property
    def checksum(self) -> str:
        """Identifies what analyses read, whatever the sample is called or came with."""
        values = self.values.astype(np.float64)
        return checksum(self.id_kind.value, self.unit.value, self.predicted, self.ids, values)

    @property
    def fingerprint(self) -> str:
        """Identifies the annotations with their taxa: two loads with the same are identical."""
        if self.taxa is None:
            return self.checksum
        return checksum(self.checksum, *(column.to_numpy() for _, column in self.taxa.items()))

    @property
    def facts(self) -> dict[str, Plain]:
        """The metadata, and whatever else is known besides the annotations."""
        own = {name: getattr(self, name) for name in _OWN_FACTS}
        return {**self.metadata, **{name: fact for name, fact in own.items() if fact is not None}}

    def with_facts(self, facts: Mapping[str, Plain]) -> Self:
        """The sample with these facts added or corrected."""
        own: dict[str, Any] = {name: facts[name] for name in _OWN_FACTS if name in facts}
        metadata = {name: fact for name, fact in facts.items() if name not in own}
        return replace(self, **own, metadata={**self.metadata, **metadata})


def taxon_table(ids: Any, taxa: Any, values: Any) -> pd.DataFrame:
    """Columns `id`, `taxon` and `value`, compact and sorted by the first two."""
    texts = {"id": pd.array(ids, dtype="str"), "taxon": pd.array(taxa, dtype="str")}
    table = pd.DataFrame({**texts, "value": np.asarray(values, float)})
    return table.astype(dict.fromkeys(texts, "category")).sort_values(
        list(texts), ignore_index=True
    )
