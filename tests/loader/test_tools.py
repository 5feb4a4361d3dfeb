"""Each tool's layout, per-taxon rows, genomes and joins."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pathloom.loader import table
from pathloom.model.errors import PathloomError


def tsv(*lines):
    return "".join(line.replace("¦", "\t") + "\n" for line in lines)


def feature(kind, attributes):
    return f"c1¦x¦{kind}¦1¦90¦.¦+¦0¦{attributes}"


def hit(read, gene, start, end, score, evalue="1e-20"):
    return f"{read}¦{gene}¦90.5¦30¦0¦0¦{start}¦{end}¦1¦30¦{evalue}¦{score}"


# In each, one gene has K00001, another has K00001 and K00002, and K00009 must not count.
ANNOTATORS = {
    "eggnog-v2.1": tsv(
        "## a note",
        "#query¦seed_ortholog¦Description¦EC¦KEGG_ko",
        "g1¦1.a¦like K00009¦-¦ko:K00001",
        "g2¦1.b¦-¦-¦ko:K00001,ko:K00002",
        "g3¦1.c¦-¦-¦-",
        "## 3 queries scanned",
    ),
    "eggnog-v1": tsv(
        "g1¦1.a¦1e-9¦50¦¦¦K00001¦¦¦¦¦¦K00009", "g2¦1.b¦1e-9¦50¦¦¦K00001,K00002¦¦¦¦¦¦x"
    ),
    "kofamscan-detail": tsv(
        "* g1  K00001  10.0  50.0  1e-9 one, two; three",
        "  g1  K00009  90.0  50.0  1e-9 one, two",
        "* g2  K00001  10.0  50.0  1e-9 one, two",
        "* g2  K00002  10.0  50.0  1e-9 one, two",
    ),
    "kofamscan-detail-tsv": tsv(
        '*¦g1¦K00001¦10¦50¦1e-9¦"a"',
        '¦g1¦K00009¦¦50¦1e-9¦"a"',
        '*¦g2¦K00001¦10¦50¦1e-9¦"a"',
        '*¦g2¦K00002¦10¦50¦1e-9¦"a"',
    ),
    "koala": tsv("g0", "g1¦K00001", "g2¦K00001", "g2¦K00002"),
    "koala-definition": tsv(
        "g0¦¦¦5¦K00009¦4", "g1¦K00001¦a¦9¦K00009¦4", "g2¦K00001¦a¦9¦¦", "g2¦K00002¦b¦9¦¦"
    ),
    "dram": tsv("¦fasta¦rank¦ko_id¦kegg_hit", "g1¦b¦C¦K00001¦K00009", "g2¦b¦C¦K00001,K00002¦"),
    "anvio-functions": tsv(
        "gene_callers_id¦source¦accession¦function¦e_value",
        '1¦KOfam¦K00001¦subunit E"¦0',
        "1¦Other¦K00009¦x¦0",
        "2¦KOfam¦K00001!!!K00002¦x¦0",
    ),
    "bakta-tsv": tsv(
        "#Sequence Id¦Locus Tag¦DbXrefs",
        "c¦g1¦KEGG:K00001, UniRef:UniRef50_K00009",
        "c¦g2¦EC:1.1.1.1, KEGG:K00001, KEGG:K00002",
    ),
    "img-ko-tab": tsv(
        "gene_oid¦ko_id¦EC",
        "1¦KO:K00001¦EC:1.1.1.1",
        "1¦KO:K00001¦EC:1.1.1.2",
        "2¦KO:K00001¦",
        "2¦KO:K00002¦",
    ),
    "gff": tsv(
        feature("gene", "ID=g1;kegg=ko:K00001"),
        feature("CDS", "ID=c1;Dbxref=GenBank:K00009;kegg=ko:K00001"),
        feature("CDS", "ID=c1;kegg=ko:K00001"),
        feature("CDS", "ID=c2;product=K00009;Dbxref=KEGG:K00001,SO:1,KEGG:K00002"),
        "##FASTA",
        ">c1",
        "ACGT",
    ),
    "gene-annotations": "gene,KO,score\ng1,K00001,50\ng2,K00001;K00002,60\n",
}
MAP = tsv("g1¦K00001", "g2¦K00001,K00002", "g4¦K00004")
COUNTS = {
    ("salmon", "reads"): tsv("Name¦Length¦TPM¦NumReads", "g1¦9¦1¦10", "g2¦9¦1¦4", "g3¦9¦1¦6"),
    ("featurecounts", "reads"): tsv(
        "# Program:featureCounts",
        "Geneid¦Chr¦Start¦End¦Strand¦Length¦../bam/s.sorted.bam",
        *(f"g{n}¦c¦1¦9¦+¦9¦{count}" for n, count in [(1, 10), (2, 4), (3, 6)]),
    ),
    ("coverm", "rpk"): tsv("Contig¦s Mean¦s Variance", "g1¦10¦1", "g2¦4¦1", "g3¦6¦1"),
    ("gene-table", None): tsv("g1¦10", "g2¦4", "g3¦6", "__no_feature¦80"),
    ("coverm", "reads"): tsv(
        "Contig¦genes.fna/s.fq.gz Trimmed Mean¦genes.fna/s.fq.gz Read Count",
        *(f"g{n}¦0.5¦{count}" for n, count in [(1, 10), (2, 4), (3, 6)]),
    ),
    ("coverm-sparse", "reads"): tsv(
        "Sample¦Contig¦Mean¦Read Count",
        *(f"genes.fna/s.fq.gz¦g{n}¦0.5¦{count}" for n, count in [(1, 10), (2, 4), (3, 6)]),
    ),
    ("metabat-depth", "rpk"): tsv(
        "contigName¦contigLen¦totalAvgDepth¦s.bam¦s.bam-var",
        *(f"g{n}¦900¦7¦{count}¦2" for n, count in [(1, 10), (2, 4), (3, 6)]),
    ),
    ("kallisto", "reads"): tsv(
        "target_id¦length¦eff_length¦est_counts¦tpm",
        *(f"g{n}¦900¦751¦{count}¦2" for n, count in [(1, 10), (2, 4), (3, 6)]),
    ),
}
BINS = tsv("¦fasta¦rank¦ko_id", "g1¦bin1¦C¦K00001", "g2¦bin2¦C¦K00001", "g3¦bin2¦C¦K00002")


@pytest.mark.parametrize("name", ANNOTATORS)
def test_a_gene_is_split_among_its_kos_or_counted_in_full(read, values, name):
    samples = read(ANNOTATORS[name])
    assert (samples.format, samples.unit) == (name, "genes")
    assert values(samples) == {"s": {"K00001": 1.5, "K00002": 0.5}}
    assert values(read(ANNOTATORS[name], count_in_full=True)) == {"s": {"K00001": 2, "K00002": 1}}


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.text("ab_é1", max_size=20), st.integers(1, 4)), min_size=1))
def test_genes_are_told_apart_across_blocks(read, values, monkeypatch, pairs):
    monkeypatch.setattr(table, "BLOCK_CHARACTERS", 40)
    sizes = Counter(gene for gene, _ in set(pairs))
    expected = Counter()
    for gene, ko in set(pairs):
        expected[f"K0000{ko}"] += 1 / sizes[gene]
    samples = read(tsv("gene¦KO", *(f"g{gene}¦K0000{ko}" for gene, ko in pairs)))
    assert values(samples)["s"] == pytest.approx(dict(expected))


def test_ec_numbers_are_read_on_request_or_for_want_of_kos(read, values):
    assert values(read(ANNOTATORS["bakta-tsv"], ids="ec")) == {"s": {"1.1.1.1": 1}}
    prokka = tsv(feature("CDS", "ID=a;eC_number=1.1.1.1"), feature("CDS", "ID=b;eC_number=1.1.1.-"))
    assert values(read(prokka)) == {"s": {"1.1.1.1": 1}}


def test_a_cut_off_annotation_is_refused(read):
    with pytest.raises(PathloomError, match=r"line 4.*cut off"):
        read(BINS[:-9])


def test_samples_in_place_of_genes_are_refused(read):
    with pytest.raises(PathloomError, match="may really be samples"):
        read(tsv(*(f"site1¦K{n:05}" for n in range(200))))


def test_taxon_rows_are_kept_apart_from_totals(read, values):
    samples = read(
        tsv(
            "# Gene Family¦A_Abundance-RPKs",
            "UNMAPPED¦99",
            "K00001: an enzyme¦10",
            "K00001: an enzyme|g__X¦7",
            "K00002|g__X¦1",
            "K00002|g__Y¦2",
        )
    )
    assert (samples.unit, values(samples)) == ("rpk", {"A": {"K00001": 10, "K00002": 3}})
    assert sorted(samples.taxa.to_numpy().tolist()) == [
        ["A", "K00001", "g__X", 7],
        ["A", "K00002", "g__X", 1],
        ["A", "K00002", "g__Y", 2],
    ]


@pytest.mark.parametrize(
    "content",
    [
        tsv(
            "sample¦function¦taxon¦taxon_abun¦taxon_function_abun",
            "A¦K00001¦1¦9¦2",
            "A¦K00001¦2¦9¦3",
        ),
        tsv("function¦sequence¦A", "K00001¦a1¦2", "K00001¦a2¦3"),
    ],
)
def test_predicted_contributions_add_up(read, values, content):
    samples = read(content)
    assert (samples.unit, samples.predicted, values(samples)) == ("rpk", True, {"A": {"K00001": 5}})
    assert sorted(samples.taxa["value"]) == [2, 3]


def test_genomes_are_pooled_as_taxa_or_made_samples(read, values, caplog):
    caplog.set_level("INFO")
    pooled, apart = read(BINS), read(BINS, per_genome=True)
    assert values(pooled) == {"s": {"K00001": 2, "K00002": 1}}
    assert pooled.taxa.groupby("taxon")["value"].sum().to_dict() == {"bin1": 1, "bin2": 2}
    assert values(apart) == {"bin1": {"K00001": 1}, "bin2": {"K00001": 1, "K00002": 1}}
    assert (apart.unit, apart.taxa) == ("genome", None)
    assert "pooled" in caplog.text and "each is a sample" in caplog.text


def test_a_genome_without_kos_is_a_blank_sample_among_others(read, write, values, tmp_path):
    write(tsv("#query¦seed_ortholog¦KEGG_ko", "g1¦1.a¦K00001"), "a.emapper.annotations")
    write(tsv("#query¦seed_ortholog¦KEGG_ko", "g1¦1.a¦-"), "b.emapper.annotations")
    assert values(read(tmp_path, per_genome=True)) == {"a": {"K00001": 1}, "b": {}}


@pytest.mark.parametrize("kind", COUNTS)
def test_gene_counts_join_to_annotations(read, write, values, caplog, kind):
    caplog.set_level("INFO")
    assert values(read(COUNTS[kind])) == {"s": {"g1": 10, "g2": 4, "g3": 6}}
    samples = read(COUNTS[kind], annotations=write(MAP, "map"))
    assert (samples.format, samples.unit) == kind
    assert (len(samples.ids), values(samples)) == (2, {"s": {"K00001": 12, "K00002": 2}})
    assert "2 of 3 rows" in caplog.text and "70.0%" in caplog.text


def test_counts_without_annotations_keep_their_genes(read, values):
    samples = read("gene,A,B\ng2,1,0\ng1,2,3\ng2,4,0\n")
    assert (samples.id_kind, samples.ids.tolist()) == ("gene", ["g1", "g2"])
    assert values(samples) == {"A": {"g1": 2, "g2": 5}, "B": {"g1": 3}}


def test_counts_by_gene_and_sample_are_not_pooled(read, write, values):
    counts = "sample,gene,count\nA,g1,2\nB,g3,7\nB,g1,3\nB,g2,4\n"
    assert values(read(counts)) == {"A": {"g1": 2}, "B": {"g1": 3, "g2": 4, "g3": 7}}
    joined = read(counts, annotations=write(MAP, "map"))
    assert values(joined) == {"A": {"K00001": 2}, "B": {"K00001": 5, "K00002": 2}}


def test_coverage_that_is_no_abundance_is_refused(read, write):
    with pytest.raises(PathloomError, match="--methods count"):
        read(tsv("Contig¦s Covered Fraction", "g1¦0.5", "g2¦1"), annotations=write(MAP, "map"))


def test_squeezemeta_gives_the_reads_of_orfs_and_the_tpm_of_functions(read, values, caplog):
    orfs = read(
        tsv(
            "#--Created by a script",
            "ORF ID¦Length NT¦KEGG ID¦KEGGFUN¦TPM B¦TPM A¦Raw read count B¦Raw read count A¦Hits",
            "c_1-9¦9¦K00001*¦an enzyme¦1.5¦1.5¦4¦2¦12",
            "c_9-90¦82¦¦¦1.5¦1.5¦50¦50¦0",
            "c_90-99¦10¦K00001;K00002¦¦1.5¦1.5¦0¦6¦3",
        )
    )
    assert values(orfs) == {"B": {"K00001": 4}, "A": {"K00001": 5, "K00002": 3}}
    functions = read(
        tsv(
            "# kegg ID¦Sample¦Copy number¦Total length¦Coverage¦TPM¦Name",
            "K00001¦A¦2¦900¦0.5¦7.5¦adh",
            "K00001¦B¦1¦450¦0.1¦2.5¦adh",
        )
    )
    assert values(functions) == {"A": {"K00001": 7.5}, "B": {"K00001": 2.5}}
    assert (orfs.unit, functions.unit, caplog.text) == ("reads", "rpk", "")


def test_salmon_folders_name_their_samples(read, write, tmp_path):
    for name in "AB":
        write(COUNTS["salmon", "reads"], f"{name}/quant.sf")
        write("UniqueCount\tAmbigCount\n1\t2\n3\t4\n", f"{name}/aux_info/ambig_info.tsv")
    assert read(tmp_path, annotations=write(MAP, "map")).names == ("A", "B")


def test_a_join_without_a_match_is_refused(read, write):
    with pytest.raises(PathloomError, match=r"such as 'x1'.*same gene ids"):
        read("gene,A\nx1,3\n", annotations=write(MAP, "map"))


@pytest.mark.parametrize("block", [20, 10_000])
def test_the_best_hit_of_each_region_counts(read, write, values, monkeypatch, block):
    monkeypatch.setattr(table, "BLOCK_CHARACTERS", block)
    hits = tsv(
        hit("r1", "g4", 1, 90, 50),  # beaten in its region
        hit("r1", "g1", 95, 2, 60),
        hit("r1", "g2", 90, 180, 40),  # another region
        hit("r2", "g4", 1, 49, 60),  # too short
        hit("r3", "g4", 1, 90, 20, evalue="0.1"),
        hit("r4", "g1", 1, 50, 60),
        hit("r4", "g4", 1, 50, 60),  # the later of equals
    )
    samples = read(hits, annotations=write(MAP, "map"))
    assert (samples.unit, values(samples)) == ("reads", {"s": {"K00001": 2.5, "K00002": 0.5}})


def test_a_wide_table_of_counts_is_not_taken_for_hits(read):
    header = "¦".join(["x", *"ABCDEFGHIJKL"])
    samples = read(tsv(header, "g1" + "¦1" * 12, "g2" + "¦0" * 12))
    assert (samples.format, len(samples.names)) == ("gene-table", 12)
