"""The pathways and genes of a simulation, under the settings of Sharon 2011."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd
from scipy.sparse import csr_array

from pathloom.analysis.abundance.genes import PAPER_MARKERS, Genes
from pathloom.model.options import StudySettings
from pathloom.model.reference import PATHWAY_ORTHOLOGS, Kind, Reference

READ_LENGTH, MIN_OVERLAP = 900, 100
PATHWAYS = 250
_OVERVIEW = "Global and overview maps"


@dataclass(frozen=True, eq=False)
class Pathways:
    """Pathways as sets of genes.

    Attributes:
        table: Each pathway's `name` and its `orthologs`, split by spaces; sorted by id.
        length_bp: The lengths of those KOs and of the markers; sorted by id.
    """

    table: pd.DataFrame
    length_bp: pd.Series[float]

    @classmethod
    def of(cls, reference: Reference) -> Self:
        """The 250 largest distinct maps, cut down to their KOs of known length, less the markers.

        Today's whole maps would not fit into the paper's genomes; these do.
        """
        known = reference.nodes[Kind.ORTHOLOG]["length_bp"].dropna().round()
        known = known[(known >= MIN_OVERLAP) & ~known.index.isin(PAPER_MARKERS)]
        links = reference.link_table(PATHWAY_ORTHOLOGS)
        members = links[links["target"].isin(known.index)].groupby("source")["target"]
        maps = reference.nodes[Kind.PATHWAY].assign(
            orthologs=members.agg(" ".join), genes=members.size()
        )
        maps = maps[maps["genes"].notna() & (maps["subcategory"] != _OVERVIEW)]
        maps = maps.drop_duplicates("orthologs").nlargest(PATHWAYS, "genes").sort_index()
        used = known[maps["orthologs"].str.split().explode().unique()]
        lengths = pd.concat([used, pd.Series(PAPER_MARKERS)]).sort_index()
        return cls(maps[["name", "orthologs"]], lengths.rename("length_bp").rename_axis("KO"))

    @property
    def ids(self) -> pd.Index[str]:
        """The pathways' ids."""
        return self.table.index

    @cached_property
    def genes(self) -> Genes:
        """A reference of these pathways alone, with the paper's reads and markers."""
        members = self.table["orthologs"].str.split().explode()
        reference = Reference.assemble(
            "simulated",
            "simulation",
            {Kind.PATHWAY: self.table, Kind.ORTHOLOG: self.length_bp.to_frame("length_bp")},
            {PATHWAY_ORTHOLOGS: pd.DataFrame({"source": members.index, "target": members.array})},
        )
        settings = StudySettings(READ_LENGTH, MIN_OVERLAP, markers=tuple(PAPER_MARKERS))
        return Genes.of(reference, settings)

    @property
    def members(self) -> csr_array:
        """A 0/1 matrix of pathways by KOs."""
        return self.genes.reference.links[PATHWAY_ORTHOLOGS]
