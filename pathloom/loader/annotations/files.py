"""Opening each source, and picking the annotation files out of a folder."""

import logging
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import pandas as pd

from pathloom.loader.annotations.biom import Biom, open_biom
from pathloom.loader.annotations.layout import Layout
from pathloom.loader.annotations.options import ReadOptions
from pathloom.loader.annotations.recognise import recognise, refuse_lookalike
from pathloom.loader.text import UnrecognisedFileError
from pathloom.model.errors import PathloomError, listing

logger = logging.getLogger(__name__)

type Opened = Layout | Biom


class _Claim(IntEnum):
    """How likely a file is to be what its folder was given for."""

    NONE = 0
    ANY_NUMBERS = 1
    COUNTS = 2
    FUNCTIONS = 3


def open_source(source: Path | pd.DataFrame, options: ReadOptions) -> Opened:
    """Recognise a file or a DataFrame, refusing one that cannot lead to functions."""
    if isinstance(source, Path) and (biom := open_biom(source)):
        if biom.kinds:
            return biom
        refuse_lookalike(biom.source, biom.labels[:1000])
        raise UnrecognisedFileError(
            f"{source} holds no KO or EC number. Its rows, such as {listing(biom.labels, 1)}, "
            "may be ASVs or OTUs. Predict their KOs first, as with PICRUSt2."
        )
    layout = recognise(source)
    if layout.holds_counts:
        if options.annotations is None:
            refuse_lookalike(layout.source, layout.first_cells("gene"))
    elif not layout.kinds:
        raise no_functions(layout, "KO or EC number")
    return layout


def no_functions(opened: Opened, wanted: str) -> UnrecognisedFileError:
    """The refusal of a file whose format is known but which lacks the ids."""
    return UnrecognisedFileError(
        f"{opened.source} seems to be in the {opened.format.name} format, but holds no {wanted}. "
        "Annotate the genes against KEGG or KOfam, and give that output."
    )


def list_files(sources: Sequence[Path], options: ReadOptions, report: bool) -> list[Path]:
    """The files given, and those in the folders given that are of the kind most wanted."""
    return [
        file
        for source in sources
        for file in (_in_folder(source, options, report) if source.is_dir() else [source])
    ]


def _in_folder(folder: Path, options: ReadOptions, report: bool) -> list[Path]:
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    claims = {file: _claim(file, options) for file in files}
    best = max(claims.values(), default=_Claim.NONE)
    if best is _Claim.NONE:
        wanted = "gene counts or hits" if options.annotations else "annotations"
        raise PathloomError(
            f"{folder} holds no file of {wanted}. Give one of its files to see why it is not read."
        )
    if report and (others := [file.relative_to(folder) for file in files if claims[file] < best]):
        logger.warning("%s: files that are not read: %s.", folder, listing(others))
    return [file for file in files if claims[file] is best]


def _claim(file: Path, options: ReadOptions) -> _Claim:
    try:
        opened = open_source(file, options)
    except UnrecognisedFileError:
        return _Claim.NONE
    if isinstance(opened, Layout) and opened.holds_counts:
        return _Claim.ANY_NUMBERS if opened.format.name == "gene-table" else _Claim.COUNTS
    return _Claim.NONE if options.annotations else _Claim.FUNCTIONS
