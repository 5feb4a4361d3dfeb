"""How a kind of table is declared, and the names that columns go by in any table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pathloom.model.samples import IdKind
from pathloom.model.units import Unit

type Column = str | int
"""A position from 0, or a pattern for the `column_key` of a name; earlier alternatives win."""


@dataclass(frozen=True)
class Format:
    """A kind of table.

    Attributes:
        header: Patterns for column names that must all be in the header.
        row: A pattern for the start of most rows, with tabs between cells, if there is no header.
        mark: A pattern that must be somewhere near the top of the file.
        version: A pattern whose group, if it is near the top, completes the name.
        columns: The column of each role: `gene`, `KO`, `EC`, `value`, `sample`, `taxon`, `filter`,
            or `orf` for a gene that has one row with both its ids and its values.
        within: For a role whose cell holds more, a pattern with the group `it`.
        attributes: For a role whose cell is GFF attributes, their names, each with any such
            pattern. A gene is the first that a row has, and ids are taken from all.
        keep: Patterns for the `filter` cell of the rows that count; the first to give ids wins.
        samples: A pattern for the names of columns of values; its group is the sample's name.
        gene_kind: What the `gene` column names.
        stop_at: The start of a line that ends the table.
    """

    name: str
    header: tuple[str, ...] = ()
    row: str = ""
    mark: str = ""
    version: str = ""
    columns: Mapping[str, Column] = field(default_factory=dict)
    within: Mapping[str, str] = field(default_factory=dict)
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    keep: tuple[str, ...] = (".*",)
    samples: str = ""
    unit: Unit | None = None
    predicted: bool = False
    gene_kind: IdKind = IdKind.GENE
    stop_at: str | None = None


# Names of columns in tables of no particular tool.
GENE = r"(gene|orf|protein|query|locus|cds|transcript|target)s?(_?(id|name|tag|oid|callers_id))?"
SAMPLE = r"(sample|library|run|metagenome)s?(_?(id|name))?|variable"
GENOME = r"(genome|bin|mag|fasta)s?(_?(id|name))?"
TAXON = r"taxon|taxa|species|genus|organism|sequence"
ID = (
    r"(kegg_?)?(ko|ec|orthology|ortholog|enzyme|function|feature|otu|gene_family|k_?num(ber)?)s?"
    r"(_?(id|number))?|kegg(_?id)?|id|name|accession|headers|contig"
)
VALUE = r"value|counts?|abundance|reads|n|freq|copies|tpm|rpkm?|cpm|coverage"
SCORE = r"(.*_)?(e_?val(ue)?|bit_?score)|score|thre?sho?ld|pident|identity"
POSITION = r"(q|s|query_|gene_)?(start|end|stop)(_position)?|strand"
NOT_A_SAMPLE = (
    rf"{SCORE}|(.*_)?(description|definition|taxonomy|pathways?)|name|symbol|ec|ec_number"
    r"|(gene_)?length(_bp)?|metadata_.*"
)
NOT_A_COUNT = r".*_(covered_(fraction|bases)|variance|length)"
"""CoverM's methods that measure something other than abundance."""
TOTAL = r"(grand_|row_?|col(umn)?_?)?(totals?|sums?)|mean|average"
NOT_A_FUNCTION = (
    r"(unmapped|reads_unmapped|ungrouped|unintegrated|unclassified|unassigned|unannotated|unknown"
    r"|no_?ko|total|totals|sum|grand total|__\w+)(\|.*)?"
)

LOOKALIKES = {
    r"UniRef\d+_.*": "UniRef gene families. Regroup them to KOs with humann_regroup_table",
    r"(ko|map)\d{5}\b.*|M\d{5}\b.*|.*PWY.*": (
        "pathways or modules. Give the KO table that they were computed from"
    ),
    r"(asv|z?otu|sv|denovo)[_-]?\d+|[0-9a-f]{32}|[ACGT]{50,}": (
        "ASVs or OTUs. Predict their KOs first, as with PICRUSt2"
    ),
    r"[dk]__.*": "taxa. Give a table of functions",
    r"(COG|PF|TIGR|IPR|GO:)\d{4,}\b.*": "functions of another database. Annotate with KEGG",
}
"""Row labels of tables that users may take for KO tables: what they are, and what to do."""
