"""Small tables that scale a study: gene lengths, marker genes and the samples' total reads."""

import logging
from collections.abc import Callable
from pathlib import Path

from pathloom.loader.ids import is_label, parse_label
from pathloom.loader.metadata import SAMPLE_COLUMN
from pathloom.loader.numbers import NumberReader, is_number
from pathloom.loader.rows import matches
from pathloom.loader.table import Table, header_over, named_columns
from pathloom.model.errors import PathloomError, listing
from pathloom.model.samples import IdKind

logger = logging.getLogger(__name__)

_BASES = r"((mean|avg|average|gene)_)*(length|len|bases|bp|avg)(_(bp|nt|bases))?"
_RESIDUES = r"mlen|.*length_aa|protein_length"
_READS = r"((total|number_of|num|n)_?)?reads?(_count)?|total"


def read_lengths(source: Path) -> dict[str, float]:
    """Bases by KO, from a table of both or from KOfam's `ko_list`, which counts amino acids."""
    table = Table(source)
    key = next((at for row in table.body for at, cell in enumerate(row.cells) if _ko(cell)), None)
    if key is None:
        raise PathloomError(f"{source} holds no KO. Give a table of KO and length in bases.")
    lengths, name = _positive_values(table, key, _ko, f"{_BASES}|{_RESIDUES}", "length")
    factor = 3 if named_columns([name], _RESIDUES) else 1
    return {ko: factor * length for ko, length in lengths.items()}


def read_total_reads(source: Path) -> dict[str, float]:
    """The number of reads by sample, from a table of both."""
    table = Table(source)
    named = (at for row in table.head[:30] for at in named_columns(row.cells, SAMPLE_COLUMN))
    reads = _positive_values(table, next(named, 0), str, _READS, "reads")[0]
    return {name: count for name, count in reads.items() if name.lower() != "total"}


def read_markers(source: Path) -> tuple[str, ...]:
    """The distinct KOs of a list, in its order. A header and descriptions may come with them."""
    table = Table(source)
    markers: list[str] = []
    for row in table.all_rows():
        found = [ko for cell in row.cells for ko in parse_label(cell, IdKind.KO)[0]]
        if not row.is_comment:
            if markers and not found:
                raise table.error(row.line, f"{row.cells[0]!r} is not a KO. Correct or remove it.")
            markers += found
    if not markers:
        raise PathloomError(f"{source} holds no KO. Give a list of KOs, such as K00133.")
    return tuple(dict.fromkeys(markers))


def _ko(cell: str) -> str:
    return parse_label(cell, IdKind.KO)[0][0] if is_label(cell, IdKind.KO) else ""


def _positive_values(
    table: Table, key: int, parse_key: Callable[[str], str], names: str, what: str
) -> tuple[dict[str, float], str]:
    """A column's values by key, and its name. It is the one so named, or the only numeric one."""
    top = next(
        (
            r
            for r in table.head[:30]
            if sum(map(bool, r.cells)) > 1 and named_columns(r.cells, names)
        ),
        None,
    )
    below = [row for row in table.body if not top or row.line > top.line]
    data = [row for row in below if parse_key(row.cell(key))]
    numeric = {
        at: row.line
        for row in reversed(data)
        for at, cell in enumerate(row.cells)
        if at != key and is_number(cell)
    }
    if top and data:
        header, start = header_over(top, data), data[0].line
        columns = named_columns(header, names)
    else:
        header, start, columns = [], min(numeric.values(), default=0), list(numeric)
    # A table of statistics may well have a `length` that is something else beside its mean.
    columns = [at for at in columns if named_columns(header[at : at + 1], "avg|mlen")] or columns
    if len(columns) != 1:
        raise PathloomError(f"{table.name} has no one column of {what}. Head that column {what!r}.")

    values: dict[str, float] = {}
    numbers = NumberReader(table)
    for rows in table.rows(start):
        rows = rows.where(~matches(rows.column(*columns), "-|"))  # KOfam has no profile
        keys = [parse_key(cell) for cell in rows.column(key).to_pylist()]
        amounts = numbers.amounts(rows, columns, header)[:, 0].tolist()
        for line, name, value in zip(rows.lines, keys, amounts, strict=True):
            if not name:
                raise table.error(line, "the row does not say what it is for. Name or remove it.")
            if values.setdefault(name, value) != value:
                raise table.error(line, f"{name} is there twice, with two values. Keep one.")
    if zeros := [name for name, value in values.items() if not value]:
        logger.warning("%s: left out rows with 0 for %s: %s.", table.name, what, listing(zeros))
        values = {name: value for name, value in values.items() if value}
    if not values:
        raise PathloomError(f"{table.name} gives no {what}. Fill in that column.")
    return values, header[columns[0]] if header else ""
