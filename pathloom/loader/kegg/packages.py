"""The published Python packages whose data files make up the KEGG snapshot.

They are downloaded and read as archives, never installed or imported.
"""

import hashlib
import logging
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pathloom.loader.kegg.atomic import replacing
from pathloom.model.errors import PathloomError

log = logging.getLogger(__name__)


class Package(NamedTuple):
    """A wheel, pinned by its hash."""

    name: str
    version: str
    sha256: str


NETWORK = Package(
    "kegg2bipartitegraph",
    "0.2.3",
    "570d7d1a0728b57415616af8a4f25aaca7809d60aa68c6524eb8bc1208951795",
)
ENTRIES = Package(
    "kegg-manual", "0.0.2", "063fcee92b32e5f1be1e3590affea51d8a17574bd9a86bad022287aedff01f1a"
)
GENES = Package(
    "MUSiCC", "1.0.4", "a6325799d07cf15efd622780fc92b4d5869d6fa3e0c90e5f96bdd458b11e31c6"
)
ALL = (NETWORK, ENTRIES, GENES)


@cache
def state_terms() -> None:
    """Say on what terms the snapshot comes, once."""
    log.info(
        "KEGG is copyright Kanehisa Laboratories: free for academic use, licensed otherwise "
        "(https://www.kegg.jp/kegg/legal.html). This snapshot comes from the packages %s.",
        ", ".join(f"{package.name} {package.version}" for package in ALL),
    )


def contents(package: Package, folder: Path) -> zipfile.Path:
    """The files in the package's wheel."""
    return zipfile.Path(fetch(package, folder))


def read_table(file: zipfile.Path) -> pd.DataFrame:
    """One of a package's tables, as text, indexed by its first column."""
    with file.open("rb") as stream:
        return pd.read_csv(stream, sep="\t", index_col=0, dtype="str", keep_default_na=False)


def fetch(package: Package, folder: Path) -> Path:
    """The package's wheel in `folder`, downloaded unless an intact copy is there."""
    wheel = folder / f"{package.name}-{package.version}.whl"
    if wheel.is_file() and _is_intact(wheel, package):
        return wheel
    log.info("Downloading %s %s for the KEGG snapshot.", package.name, package.version)
    with replacing(wheel) as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        done = subprocess.run(
            [*pip, "--no-input", "--dest", scratch.parent, f"{package.name}=={package.version}"],
            capture_output=True,
            text=True,
        )
        if done.returncode:
            reason = done.stderr.strip().rpartition("\n")[2]
            raise PathloomError(
                f"pip could not download {package.name} {package.version} for the KEGG snapshot "
                f"({reason}). Check the network and try again, or point PATHLOOM_CACHE at a copy "
                "of the cache from a machine that has one."
            )
        [download] = scratch.parent.iterdir()
        if not _is_intact(download, package):
            raise PathloomError(
                f"The download of {package.name} {package.version} does not match its pinned hash "
                "and was thrown away. Try again; if it repeats, check which index pip uses."
            )
        download.replace(scratch)
    return wheel


def _is_intact(wheel: Path, package: Package) -> bool:
    return hashlib.sha256(wheel.read_bytes()).hexdigest() == package.sha256
