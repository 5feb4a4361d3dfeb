"""`export`: one result in the layout that another program reads."""

import logging
import os
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from pathloom.analysis.comparison.metadata import metadata_table
from pathloom.model.errors import PathloomError, listing
from pathloom.model.export_options import Format, Result
from pathloom.model.options import choose
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.report.export.colours import by_effect, by_value
from pathloom.report.export.matrix import SCORED, Matrix
from pathloom.report.findings import Findings
from pathloom.report.folder import Writer
from pathloom.report.results import Results
from pathloom.report.tsv import write_tsv
from pathloom.workflow.analysing import stored_results
from pathloom.workflow.connection import connect
from pathloom.workflow.findings import findings_of
from pathloom.workflow.options import File

log = logging.getLogger(__name__)

_TSV = (Format.WIDE, Format.LONG)
_BIOM = (Format.BIOM, Format.BIOM_JSON)
_BY_SAMPLE = (Result.SAMPLES, Result.METADATA)
_FORMATS = {
    **dict.fromkeys([Result.REACTIONS, Result.KOS], (*_TSV, *_BIOM, Format.KEGG)),
    **dict.fromkeys([Result.PATHWAYS, Result.MODULES, Result.CLASSES], (*_TSV, *_BIOM)),
    **dict.fromkeys([*_BY_SAMPLE, Result.CHAINS], _TSV),
    Result.COMPARISON: (*_TSV, Format.KEGG),
}
_COMPARED = (Result.COMPARISON, Result.CHAINS)


def export(
    what: str,
    study: str | Results | None = None,
    *,
    out: File | BinaryIO,
    format: str = Format.WIDE,
    figure: str | None = None,
    names: bool = False,
    sample: str | None = None,
    group: str | None = None,
    versus: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> None:
    """Write one result of a stored study, or of `Results`, to a new file or a binary stream.

    The options are those of `pathloom export`, which docs/report.md describes.
    """
    result, layout = choose(Result, what), choose(Format, format)
    _check(result, layout, figure=figure, sample=sample, group=group, versus=versus)
    if isinstance(out, str | os.PathLike) and os.path.lexists(Path(out).expanduser()):
        raise PathloomError(f"{out} exists already. Remove it, or choose another --out.")
    if result in _COMPARED:
        found = findings_of(study, group, None, threads, progress)
        write = _comparison_writer(found, result, layout, versus)
    else:
        if not isinstance(study, Results):
            # The other results are made from the annotations.
            wanted = [SCORED.get(result, Kind.ORTHOLOG)]
            with connect(progress) as database:
                study = stored_results(database, study, threads, progress, wanted)
        if result in _BY_SAMPLE:
            write = _sample_writer(study, result, layout)
        else:
            write = _matrix_writer(Matrix.of(study, result, figure), result, layout, names, sample)
    if isinstance(out, str | os.PathLike):
        _write_new(Path(out).expanduser(), write)
    else:
        write(out)


def _check(result: Result, layout: Format, **given: str | None) -> None:
    if layout not in _FORMATS[result]:
        raise PathloomError(
            f"The {result} cannot be written as {layout}. Choose from: {listing(_FORMATS[result])}."
        )
    compared, coloured = result in _COMPARED, layout is Format.KEGG
    uses = {
        "figure": (not compared and result not in _BY_SAMPLE, "features by samples"),
        "sample": (coloured and not compared, "reactions or kos with --format kegg"),
        "group": (compared, "a comparison or its chains"),
        "versus": (coloured and compared, "a comparison with --format kegg"),
    }
    for name, (applies, where) in uses.items():
        if given[name] is not None and not applies:
            raise PathloomError(f"--{name} is only for {where}. Leave it out.")


def _comparison_writer(found: Findings, what: Result, layout: Format, versus: str | None) -> Writer:
    if not (comparison := found.comparison):
        raise PathloomError(
            f"Study {found.study.name} has no comparison. Name a column with --group."
        )
    if layout is Format.KEGG:
        return partial(_put, by_effect(comparison, versus))
    chains = comparison.chains.steps if layout is Format.LONG else comparison.chains.table
    return partial(write_tsv, [chains if what is Result.CHAINS else comparison.table])


def _sample_writer(results: Results, what: Result, layout: Format) -> Writer:
    """QIIME 2 takes `id` as the first heading of its metadata, and not `sample`."""
    table = results.samples
    if what is Result.METADATA:
        own = metadata_table({each.sample.name: each.sample.metadata for each in results.analysed})
        table = own.sort_index(axis=1).infer_objects()
    table = table.rename(columns={"id": "metadata_id"}).rename_axis("id")
    if layout is Format.LONG:
        cells = table.astype(object).rename_axis(columns="column").stack()
        table = pd.DataFrame({"value": cells.dropna().astype("str")}).reset_index()
    return partial(write_tsv, [table])


def _matrix_writer(
    matrix: Matrix, what: Result, layout: Format, names: bool, sample: str | None
) -> Writer:
    if layout in _TSV:
        return partial(write_tsv, (matrix.wide if layout is Format.WIDE else matrix.long)(names))
    if layout in _BIOM:
        from pathloom.report.export.biom import biom_file  # Slow to import.

        content = biom_file(matrix, what, names=names, as_json=layout is Format.BIOM_JSON)
        return partial(_put, content)
    table = matrix.whole()
    if sample is not None and sample not in table:
        raise PathloomError(f"There is no sample {sample!r}. Choose from: {listing(table, 20)}.")
    return partial(_put, by_value(table.mean(axis=1) if sample is None else table[sample]))


def _put(content: bytes, stream: BinaryIO) -> None:
    stream.write(content)


def _write_new(path: Path, write: Writer) -> None:
    """The file is made only if there is none, and does not stay if it is cut short."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = path.open("xb")
    except OSError as error:
        raise PathloomError(
            f"Cannot write {path}: {error.strerror}. Choose another --out."
        ) from error
    try:
        with stream:
            write(stream)
    except BaseException:
        path.unlink()
        raise
    log.info("Wrote %s.", path)
