"""CPU seconds a sample: Pathloom's abundance analysis, less the MCMC, against HUMAnN 3.9's.

python -m benchmarks.humann DATA

HUMAnN gets the same pathways and modules, in one run each. It needs `glpsol` (GLPK) on the path,
and runs from its unpacked source package, since its installer downloads other programs.
"""

import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import pandas as pd

from benchmarks.cohort_samples import read_cohort
from pathloom.analysis.abundance.estimates import AbundanceAnalysis
from pathloom.analysis.abundance.genes import Genes, copies_per_genome
from pathloom.analysis.abundance.selection import module_trees, pathway_sets
from pathloom.model.definition import AllOf, AnyOf, Gene, Node, Optional, walk
from pathloom.model.errors import PathloomError
from pathloom.model.options import AbundanceOptions
from pathloom.model.reference import Kind, Reference
from pathloom.model.samples import Sample
from pathloom.workflow.folders import cache_folder

VERSION = "3.9"
SHA256 = "d018ddbbe45f5e3e11080620b4ae5f1737ba213d2c8cecdc8237859f853b2287"
SAMPLES = 12


def humann_seconds(reference: Reference, samples: Sequence[Sample]) -> float:
    """HUMAnN's mean CPU seconds a sample for pathways and modules, with its child processes."""
    tables = [pd.Series(sample.values, sample.ids) for sample in samples]
    return _mean_seconds(reference, tables)


def start_up_seconds(reference: Reference) -> float:
    """The same for a sample of one gene: what HUMAnN takes whatever the input."""
    return _mean_seconds(reference, [pd.Series({"K00844": 1.0})] * 3)


def pathloom_seconds(genes: Genes, samples: dict[str, Sample]) -> pd.Series[float]:
    """CPU seconds by sample, each with its part of the preparation. Compilation is left out."""
    options = AbundanceOptions(intersection=False)
    AbundanceAnalysis(genes, options)(next(iter(samples.values())))
    start = process_time()
    analysis = AbundanceAnalysis(genes, options)
    for sample in samples.values():
        analysis.logic(sample.newest_ortholog)
    times = [process_time()]
    for sample in samples.values():
        analysis(sample)
        copies_per_genome(sample, genes)
        times.append(process_time())
    return pd.Series(np.diff(times) + (times[0] - start) / len(samples), list(samples))


def _mean_seconds(reference: Reference, tables: Sequence[pd.Series[float]]) -> float:
    if not shutil.which("glpsol"):
        raise PathloomError("HUMAnN needs glpsol. Install GLPK (glpk-utils on Debian).")
    environment = {**os.environ, "PYTHONPATH": str(_source())}
    humann = [sys.executable, "-c", "from humann.humann import main; main()"]
    with TemporaryDirectory() as scratch:
        folder, start = Path(scratch), os.times()
        databases = _write_definitions(reference, folder)
        for table in tables:
            table.to_csv(folder / "sample.tsv", sep="\t", header=False)
            for database in databases:
                inputs = ["--input", "sample.tsv", "--input-format", "genetable"]
                command = [*humann, *inputs, "--pathways-database", database, "--output", "out"]
                subprocess.run(
                    command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True
                )
                found = pd.read_csv(folder / "out/sample_pathabundance.tsv", sep="\t")
                if len(table) > 1 and not found.iloc[:, 0].str.match(r"map\d|M\d").any():
                    raise PathloomError(f"HUMAnN found nothing of {database}. Check its log.")
        end = os.times()
    spent = end.children_user + end.children_system - start.children_user - start.children_system
    return spent / len(tables)


def _source() -> Path:
    """HUMAnN's source, in the cache. pip reads the package's metadata and installs nothing."""
    source = cache_folder() / f"humann-{VERSION}"
    if not source.is_dir():
        source.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=source.parent) as scratch:
            pinned = Path(scratch, "requirements.txt")
            pinned.write_text(f"humann=={VERSION} --hash=sha256:{SHA256}")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
            subprocess.run([*pip, "--dest", scratch, "--requirement", str(pinned)], check=True)
            with tarfile.open(Path(scratch, f"{source.name}.tar.gz")) as archive:
                archive.extractall(scratch)
            Path(scratch, source.name).rename(source)
    return source


def _write_definitions(reference: Reference, folder: Path) -> list[str]:
    sets, orthologs = pathway_sets(reference, everything=False), reference.ids(Kind.ORTHOLOG)
    members = np.split(orthologs.to_numpy()[sets.members.indices], sets.members.indptr[1:-1])
    ids = reference.ids(Kind.PATHWAY)[sets.positions]
    files = {
        "pathways.txt": dict(zip(ids, map("\t".join, members), strict=True)),
        "modules.txt": {id_: _structure(tree) for id_, tree in module_trees(reference).items()},
    }
    for name, texts in files.items():
        (folder / name).write_text("".join(f"{id_}\t{text}\n" for id_, text in texts.items()))
    return list(files)


def _structure(node: Node) -> str:
    """A definition in HUMAnN's syntax, in which only single genes can be optional."""
    if isinstance(node, Optional):
        return " ".join(f"-{part}" for part in walk(node) if isinstance(part, Gene))
    if isinstance(node, AllOf | AnyOf):
        parts = [text for text in map(_structure, node.parts) if text]
        joined = (" , " if isinstance(node, AnyOf) else " ").join(parts)
        return joined and f"( {joined} )"
    return node.id if isinstance(node, Gene) else ""


def main(data: Path) -> None:
    genes, samples = read_cohort(data)
    names = list(samples)[:: -(-len(samples) // SAMPLES)]
    own = pathloom_seconds(genes, samples)
    peer = humann_seconds(genes.reference, [samples[name] for name in names])
    start_up, same = start_up_seconds(genes.reference), own[names].mean()
    print(f"CPU time a sample, on {len(names)} samples spread over the cohort")
    print(f"HUMAnN {VERSION}  {peer:.2f} s, of which {start_up:.2f} s whatever the input")
    print(f"Pathloom    {1000 * same:.1f} ms ({1000 * own.mean():.1f} ms over all {len(own)})")
    print(f"Ratio       {peer / same:.0f}; without that fixed part {(peer - start_up) / same:.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
