"""What the files of each tool look like, and which of their columns hold what.

The first format that fits a table is taken.
"""

from dataclasses import replace

from pathloom.loader.annotations.formats import Format
from pathloom.model.samples import IdKind
from pathloom.model.units import Unit

_CELL = r"[^\t]*\t"
_NUMBER = r"[\d.,e+-]+"
_EGGNOG_HIT = rf"{_CELL}\d+\.(?![\de+-]*\t){_CELL}{_NUMBER}\t{_NUMBER}\t"
_EGGNOG_COLUMNS = {"gene": "query|query_name", "KO": "kegg_kos?", "EC": "ec"}
_BAM_PATH = r"(?:.*[/\\])?(?P<it>.+?)(?:[._](?:sorted|sort|bam|sam|cram|fq|fastq|gz))*"

KOFAMSCAN_ALIGNED = r"(?m)^[* ] \S+ +K\d{5} +\S* +-?[\d.]+ +\S+ "
"""KofamScan aligns columns with spaces, which the commas of its definitions would outvote."""


def _attributes(names: str, databases: str, one_id: str) -> dict[str, str]:
    """Attributes that hold only ids, and cross-references, of which those to `databases` count."""
    own = [prefix + name for prefix in ("", "em_") for name in names.split()]
    more = rf".*(?:(?:{databases}):|[,|]|%2C){one_id}"
    reference = rf"(?i)\b(?:{databases}):(?P<it>{one_id}(?:{more})?)"
    shared = "dbxref", "db_xref", "ontology_term", "note"
    return dict.fromkeys(own, "") | dict.fromkeys(shared, reference)


_GFF = Format(
    "gff",
    row=rf"({_CELL}){{3}}\d+\t\d+\t{_CELL}[-+.?]\t[012.]\t",
    columns={"gene": 8, "KO": 8, "EC": 8, "filter": 2},
    attributes={
        "KO": _attributes("ko kos ko_id ko_ids kegg kegg_ko kegg_id kofam", "kegg|ko", r"K\d{5}"),
        "EC": _attributes("ec ec_number", "ec", r"\d(?:\.[\dn-]+){3}"),
        "gene": dict.fromkeys(("locus_tag", "ID", "Parent", "gene_id"), ""),
    },
    # A gene's annotation may be repeated on each of its features.
    keep=("CDS", "mRNA", ".*"),
    stop_at="##FASTA",
)
_KOFAMSCAN = Format(
    "kofamscan-detail-tsv",
    row=rf"\*?\t{_CELL}K\d{{5}}\t{_CELL}{_NUMBER}\t",
    columns={"filter": 0, "gene": 1, "KO": 2},
    keep=(r"\*",),
)
KOFAMSCAN_DETAIL = replace(_KOFAMSCAN, name="kofamscan-detail", row=rf"(\*\t)?{_CELL}K\d{{5}}\t")
BLAST = Format(
    "blast-tab",
    row=rf"({_CELL}){{2}}{_NUMBER}(\t\d+){{7}}\t{_NUMBER}\t{_NUMBER}(\t|$)",
    mark=rf"(?im)^({_CELL}){{10}}([\d.,]+e-\d+|0[.,]\d+)\t",  # a table of counts has no e-value
    columns={"read": 0, "gene": 1, "start": 6, "end": 7, "evalue": 10, "score": 11},
    unit=Unit.READS,
    gene_kind=IdKind.KEGG_GENE,
)
_COVERM = Format(
    "coverm",
    header=("contig",),
    columns={"gene": "contig"},
    samples=rf"{_BAM_PATH} Read Count",
    unit=Unit.READS,
    gene_kind=IdKind.CONTIG,
)
_ANVIO_ENZYMES = Format(
    "anvio-enzymes-txt",
    header=("gene_id", "enzyme_accession"),
    columns={"gene": "gene_id", "KO": "enzyme_accession"},
)

WITH_HEADER = (
    Format("eggnog-v1", ("query_name", "kegg_kos"), columns=_EGGNOG_COLUMNS),
    Format("eggnog-v2.0.1", ("query_name", "seed_eggnog_ortholog"), columns=_EGGNOG_COLUMNS),
    Format("eggnog-v3beta", ("query", "annotation_confidence"), columns=_EGGNOG_COLUMNS),
    Format(
        "eggnog-v2.1",
        ("query(_name)?", "seed_ortholog", "eggnog_ogs|kegg_ko"),
        version=r"emapper-2\.1(\.\d+)",
        columns=_EGGNOG_COLUMNS,
    ),
    Format(
        "dram",
        ("fasta|input_fasta", r"scaffold|rank|\w+_hits?"),
        columns={
            "gene": "query_id|gene(_id)?|x|",
            "KO": "ko_id|kegg_id|kofam_id",
            "EC": "kegg_hit",
            "taxon": "fasta|input_fasta",
        },
    ),
    Format(
        "anvio-functions",
        ("gene_callers_id", "source", "accession"),
        columns={"gene": "gene_callers_id", "KO": "accession", "filter": "source"},
        keep=("KOfam", ".*(koala|kegg).*"),
    ),
    replace(
        _ANVIO_ENZYMES,
        header=(*_ANVIO_ENZYMES.header, "coverage"),
        columns={**_ANVIO_ENZYMES.columns, "value": "coverage"},
        unit=Unit.RPK,
    ),
    _ANVIO_ENZYMES,
    Format(
        "bakta-tsv",
        ("locus_tag", "dbxrefs"),
        columns={"gene": "locus_tag", "KO": "dbxrefs", "EC": "dbxrefs"},
        within={
            "KO": r"(?i)KEGG:(?P<it>K\d{5}(?:.*KEGG:K\d{5})?)",
            "EC": r"(?i)\bEC:(?P<it>[\d.n-]+(?:.*\bEC:[\d.n-]+)?)",
        },
    ),
    Format(
        "bakta-proteins-tsv",
        ("id", "product", "ec", "uniref"),
        columns={"gene": "id", "KO": "kegg|ko", "EC": "ec"},
    ),
    Format("prokka-tsv", ("locus_tag", "ftype"), columns={"gene": "locus_tag", "EC": "ec_number"}),
    Format(
        "img-ko-tab", ("gene_oid", "ko_id"), columns={"gene": "gene_oid", "KO": "ko_id", "EC": "ec"}
    ),
    Format(
        "picrust2-contributions",
        ("sample", "function", "taxon", "taxon_function_abun"),
        columns={"KO": "function", "EC": "function", "value": "taxon_function_abun"}
        | {"sample": "sample", "taxon": "taxon"},
        unit=Unit.RPK,
        predicted=True,
    ),
    Format(
        "picrust-contributions",
        ("gene", "sample", "otu", "countcontributedbyotu"),
        columns={"KO": "gene", "EC": "gene", "value": "countcontributedbyotu"}
        | {"sample": "sample", "taxon": "otu"},
        unit=Unit.RPK,
        predicted=True,
    ),
    Format(
        "squeezemeta-orfs",
        ("orf_id|orf", "kegg_id"),
        columns={"KO": "kegg_id", "orf": "orf_id|orf"},
        samples=r"Raw read count (.+)",
        unit=Unit.READS,
    ),
    Format(
        "squeezemeta-funcover",
        ("kegg_id", "sample", "copy_number", "tpm"),
        columns={"KO": "kegg_id", "sample": "sample", "value": "tpm"},
        unit=Unit.RPK,
    ),
    Format(
        "mgnify-v6",
        ("count", "ko", "description"),
        mark=r"(?im)^count\tko\tdescription\t*$",
        columns={"KO": "ko", "value": "count"},
        unit=Unit.GENES,
    ),
    Format(
        "salmon",
        ("name", "num_?reads"),
        columns={"gene": "name", "value": "num_?reads"},
        unit=Unit.READS,
    ),
    Format(
        "kallisto",
        ("target_id", "est_counts"),
        columns={"gene": "target_id", "value": "est_counts"},
        unit=Unit.READS,
    ),
    Format(
        "featurecounts",
        ("geneid", "chr", "start", "end", "strand", "length"),
        columns={"gene": "geneid"},
        samples=_BAM_PATH,
        unit=Unit.READS,
    ),
    _COVERM,
    *(
        replace(_COVERM, samples=rf"{_BAM_PATH} {method}", unit=Unit.RPK)
        for method in ("(?<!Trimmed )Mean", "Trimmed Mean", "TPM", "RPKM", "Reads per base")
    ),
    *(
        Format(
            "coverm-sparse",
            ("sample", "contig", method),
            columns={"gene": "contig", "sample": "sample", "value": method},
            within={"sample": f"^{_BAM_PATH}$"},
            unit=Unit.READS if method == "read_count" else Unit.RPK,
            gene_kind=IdKind.CONTIG,
        )
        for method in ("read_count", "mean", "trimmed_mean", "tpm", "rpkm", "reads_per_base")
    ),
    Format(
        "metabat-depth",
        ("contigname", "contiglen", "totalavgdepth"),
        columns={"gene": "contigname"},
        samples=rf"(?!.*-var$){_BAM_PATH}",
        unit=Unit.RPK,
        gene_kind=IdKind.CONTIG,
    ),
)

WITHOUT_HEADER = (
    replace(_GFF, name="bakta-gff", mark=r"Annotated with Bakta|\tBakta\t"),
    replace(_GFF, name="mettannotator-gff", mark=r"locus_tag=.*;product_source="),
    replace(_GFF, name="img-gff", mark=r";product_source="),
    replace(_GFF, name="prokka-gff", mark=r"\tProdigal:[\d.]+\t|\tprokka\t"),
    _GFF,
    _KOFAMSCAN,
    Format(
        "eggnog-v1", row=rf"{_EGGNOG_HIT}({_CELL}){{8}}[^\t]*\t?$", columns={"gene": 0, "KO": 6}
    ),
    Format(
        "eggnog-v2.1",
        row=rf"{_EGGNOG_HIT}[^\t]*@({_CELL}){{16}}",
        columns={"gene": 0, "KO": 11, "EC": 10},
    ),
    Format(
        "eggnog-v2.0.1",
        row=rf"{_EGGNOG_HIT}({_CELL}){{17}}",
        columns={"gene": 0, "KO": 8, "EC": 7},
    ),
    Format(
        "img-ko-tsv", row=rf"({_CELL}){{2}}KO:K\d{{5}}\t{_NUMBER}\t", columns={"gene": 0, "KO": 2}
    ),
    Format("img-ec-tsv", row=rf"({_CELL}){{2}}EC:{_CELL}{_NUMBER}\t", columns={"gene": 0, "EC": 2}),
    Format(
        "koala-definition",
        # After the definition and its score comes the second-best KO, which does not count.
        row=rf"[^\t]+\t(K\d{{5}}\t[^\t]*[a-z]{_CELL}|\t\t)\d*(\t(K\d{{5}})?(\t\d*)?)?\t?$",
        mark=r"(?m)^[^\t]+\t(K\d{5})?\t[^\t]*\t\d+\t",
        columns={"gene": 0, "KO": 1},
    ),
    Format(
        "mgnify-v5",
        row=rf"{_NUMBER}\tK\d{{5}}\t[^\t]*[a-z][^\t]*\t?$",
        columns={"value": 0, "KO": 1},
    ),
    BLAST,
)

WIDE_DIALECTS = (
    Format(
        "humann",
        mark=r"(?im)^#? ?gene.family\b|#headers\b|_Abundance-(RPKs|CPM|RELAB)\b|^UNGROUPED[|\t]",
        samples=r"(.+?)(?:_Abundance)?(?:[-.](?:RPKs|CPM|RELAB))?",
        unit=Unit.RPK,
    ),
    Format("picrust2", mark=r"(?m)^function\t|\tfunction$", unit=Unit.RPK, predicted=True),
    Format(
        "biom-tsv",
        mark=r"(?im)^#OTU ID\t.*KEGG_(Description|Pathways)",
        unit=Unit.RPK,
        predicted=True,
    ),
    Format("biom-tsv", mark=r"(?im)^#OTU ID\t"),
    Format("mgnify-study", mark=r"(?im)^KO\tdescription(\tERZ\d+)+\t*$", unit=Unit.GENES),
)
"""Tables of ids by samples whose origin shows. Their columns are found as in any such table."""
