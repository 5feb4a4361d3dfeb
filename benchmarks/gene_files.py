"""Gene-level files of any length, in the layouts of real tools."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class GeneFile:
    """A layout, and how pandas reads the columns that it takes.

    Attributes:
        ko, no_ko: The cell of a gene with KOs, and of one without.
        repeats: On how many rows a gene is.
        annotations: The file that these counts are joined to.
    """

    header: str
    row: str
    columns: list[int]
    ko: str = "{}"
    no_ko: str = ""
    repeats: int = 1
    annotations: str | None = None
    pandas: dict[str, Any] = field(default_factory=dict)

    def write(self, path: Path, rows: int) -> None:
        """Half of the rows have one of 10,000 KOs, and a twentieth have two."""
        random = np.random.default_rng(0)
        cells = [self.ko.format(f"K{n:05}") for n in range(10_000)]
        cells += [self.ko.format(f"K{n:05},K{n + 1:05}") for n in range(1000)]
        cells += [self.no_ko] * 9000
        with path.open("w") as file:
            file.write(self.header)
            for start in range(0, rows, 100_000):
                picks = random.integers(len(cells), size=min(100_000, rows - start)).tolist()
                file.writelines(
                    self.row.format(
                        gene=f"k141_{at // self.repeats // 4}_{at // self.repeats % 4}",
                        kos=cells[pick],
                        one=f"K{pick % 10_000:05}",
                        n=pick % 997,
                        star="* "[pick % 5 > 0],
                        bin=at * 500 // rows,
                    )
                    for at, pick in enumerate(picks, start)
                )


FILES = {
    "eggNOG-mapper": GeneFile(
        "#query\tseed_ortholog\tevalue\tscore\teggNOG_OGs\tmax_annot_lvl\tCOG_category"
        "\tDescription\tPreferred_name\tGOs\tEC\tKEGG_ko\tKEGG_Pathway\tKEGG_Module"
        "\tKEGG_Reaction\tKEGG_rclass\tBRITE\tKEGG_TC\tCAZy\tBiGG_Reaction\tPFAMs\n",
        "{gene}\t1234.ABC_{n}\t1e-50\t{n}.0\tCOG0001@1|root,COG0001@2|Bacteria\t2|Bacteria\tE"
        "\tA family of enzymes\tabcD\t-\t-\t{kos}\tko00010,map00010\t-\t-\t-\tko00000\t-\t-\t-"
        "\tPF\n",
        [0, 11],
        no_ko="-",
    ),
    "gene and KO": GeneFile("gene\tKO\n", "{gene}\t{kos}\n", [0, 1], no_ko="K00001"),
    "gene and KO, as R writes CSV": GeneFile(
        '"gene","KO"\n', '"{gene}","{one}"\n', [0, 1], pandas={"sep": ","}
    ),
    "GhostKOALA": GeneFile("", "{gene}{kos}\n", [0, 1], ko="\t{}", pandas={"names": [0, 1]}),
    "KofamScan detail": GeneFile(
        "# gene name           KO     thrshld  score   E-value KO definition\n",
        "{star} {gene:<19} {one}   94.27 {n:>4}.2  2.3e-169 translocation module TamB\n",
        [0, 1, 2],
        repeats=5,
        pandas={"sep": r"\s+", "names": range(9), "skiprows": 1},
    ),
    "KofamScan detail-tsv": GeneFile(
        "#\tgene name\tKO\tthrshld\tscore\tE-value\tKO definition\n",
        '{star}\t{gene}\t{one}\t94.27\t{n}.2\t2.3e-169\t"translocation module TamB"\n',
        [0, 1, 2],
        repeats=5,
    ),
    "IMG, a gene on two rows": GeneFile(
        "gene_oid\tgene_length\tpercent_identity\tevalue\tko_id\tko_name\tEC\n",
        "{gene}\t{n}\t55.2\t1e-50\tKO:{one}\thomoserine dehydrogenase\tEC:1.1.1.3\n",
        [0, 4],
        repeats=2,
    ),
    "IMG GFF": GeneFile(
        "",
        "{gene}\tGeneMark.hmm-2 v1.05\tCDS\t3\t{n}\t192.32\t+\t0\tID={gene}_3_{n}"
        ";translation_table=11;product=uncharacterized membrane protein;product_source=COG2237"
        ";cog=COG2237{kos};pfam=GA,PA;superfamily=SM00086\n",
        [2, 8],
        ko=";ko=KO:{}",
        pandas={"header": None},
    ),
    "DRAM, 500 bins": GeneFile(
        "\tfasta\tscaffold\tstart_position\trank\tko_id\tkegg_hit\tpfam_hits\n",
        "bin.{bin}_{gene}\tbin.{bin}\t{gene}\t{n}\tC\t{kos}\thomoserine dehydrogenase [EC:1.1.1.3]"
        "\tHomoserine dehydrogenase [PF00742.21]\n",
        [0, 1, 5],
    ),
    "salmon, joined to eggNOG-mapper": GeneFile(
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\n",
        "{gene}\t1{n}\t{n}.125\t0.{n}\t{n}.000\n",
        [0, 4],
        annotations="eggNOG-mapper",
    ),
    "BLAST, joined to gene and KO": GeneFile(
        "",
        "read_{gene}\tk141_{n}_1\t88.2\t50\t6\t0\t1\t150\t11\t60\t1.2e-20\t{n}.5\n",
        [0, 1, 6, 7, 10, 11],
        repeats=10,
        annotations="gene and KO",
        pandas={"header": None},
    ),
}
