"""Annotation files of any format, as samples."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pathloom.loader.annotations.abundances import read_abundances
from pathloom.loader.annotations.biom import Biom, read_biom
from pathloom.loader.annotations.counts import join_counts, read_counts
from pathloom.loader.annotations.files import (
    Opened,
    list_files,
    no_functions,
    open_source,
)
from pathloom.loader.annotations.genes import Genes, count_genes, read_genes
from pathloom.loader.annotations.layout import Layout
from pathloom.loader.annotations.merge import merge
from pathloom.loader.annotations.options import ReadOptions
from pathloom.loader.annotations.tally import Tally
from pathloom.loader.ids import FUNCTION_KINDS
from pathloom.model.errors import PathloomError
from pathloom.model.samples import IdKind, Samples
from pathloom.model.units import Unit

logger = logging.getLogger(__name__)

_DEFAULTS = ReadOptions()


def read_annotations(
    sources: Sequence[Path | pd.DataFrame], options: ReadOptions = _DEFAULTS
) -> Samples:
    """Read files, folders and DataFrames of ids by samples, recognised by content, as one set.

    Gene counts and BLAST hits keep their own kind of id unless `options.annotations` is given.
    """
    if not sources:
        raise PathloomError("No annotations were given. Give a file or a folder.")
    files = [
        file
        for source in sources
        for file in (list_files([source], options, True) if isinstance(source, Path) else [source])
    ]
    if options.annotations:
        genes = _gene_annotations(options.annotations, options)
        parts = [join_counts(_open_counts(file, options), genes, options) for file in files]
    else:
        parts = _read_functions(files, options)
    names = [str(file) if isinstance(file, Path) else "a DataFrame" for file in files]
    samples = merge(names, parts)
    if options.per_genome and samples.unit is not Unit.GENOME:
        logger.warning(
            "--per-genome applies to gene annotations alone, and is not used. "
            "For a table of genomes, give --unit genome."
        )
    return samples


def annotation_files(sources: Sequence[Path], options: ReadOptions = _DEFAULTS) -> list[Path]:
    """The files among `sources` that `read_annotations` would read with these options."""
    return list_files(sources, options, False)


def _kinds(options: ReadOptions) -> Sequence[IdKind]:
    return [IdKind(options.ids.upper())] if options.ids else FUNCTION_KINDS


def _read_functions(files: Sequence[Path | pd.DataFrame], options: ReadOptions) -> list[Samples]:
    """Read the first kind of id that any file has. A genome without one is a blank sample."""
    for kind in _kinds(options):
        parts = [_read(open_source(file, options), kind, options) for file in files]
        if not any(part and len(part.ids) for part in parts):
            continue
        for file, part in zip(files, parts, strict=True):
            if part is None:
                raise PathloomError(
                    f"{open_source(file, options).source} holds no {kind}, as other files do. "
                    "Load one kind of id at a time; --ids chooses it."
                )
        return [part for part in parts if part]
    opened = open_source(files[0], options)
    if options.ids and opened.kinds and kind not in opened.kinds:
        raise PathloomError(f"{opened.source} holds no {kind}. Leave out --ids to read it.")
    raise no_functions(opened, " or ".join(_kinds(options)))


def _read(opened: Opened, kind: IdKind, options: ReadOptions) -> Samples | None:
    if isinstance(opened, Layout) and opened.holds_counts:
        return read_counts(opened, options)
    if kind not in opened.kinds:
        return None
    tally = Tally(opened.source, kind, options.count_in_full)
    if isinstance(opened, Biom):
        return read_biom(opened, tally)
    if "gene" in opened.columns:
        return count_genes(opened, tally, options.per_genome)
    return read_abundances(opened, tally)


def _open_counts(file: Path | pd.DataFrame, options: ReadOptions) -> Layout:
    opened = open_source(file, options)
    if isinstance(opened, Layout) and opened.holds_counts:
        return opened
    raise PathloomError(
        f"{opened.source} ({opened.format.name}) names functions itself. "
        "Leave out --annotations, or give gene counts or BLAST hits with it."
    )


def _gene_annotations(path: Path, options: ReadOptions) -> Genes:
    opened = open_source(path, options)
    if isinstance(opened, Biom) or opened.holds_counts or "gene" not in opened.columns:
        raise PathloomError(
            f"{path} ({opened.format.name}) does not give functions by gene. "
            "Give --annotations an annotator's output, or two columns: gene and KO."
        )
    if "sample" in opened.columns:
        raise PathloomError(f"{path} has genes by sample. Give --annotations one set of genes.")
    for kind in _kinds(options):
        if kind in opened.kinds:
            tally = Tally(opened.source, kind, options.count_in_full)
            genes = read_genes(opened, tally, ordered=True)
            if len(genes.keys):
                return genes
    raise no_functions(opened, " or ".join(_kinds(options)))
