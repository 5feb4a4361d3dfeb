"""Which row of an unknown table is its header, and which columns hold ids or values."""

import re
from collections.abc import Sequence

from pathloom.loader.annotations import formats
from pathloom.loader.ids import FUNCTION_KINDS, is_label
from pathloom.loader.numbers import MISSING, is_number
from pathloom.loader.table import Row, Table, header_over, named_columns

# A column of these is a sample with bad values, to be refused rather than passed over.
_FAILED_NUMBER = re.compile(
    rf"{MISSING}|true|false|yes|no|-?inf(inity)?|#.*|[<>~$]? ?-?[\d.,]+ ?(%|[a-z]*)", re.IGNORECASE
)
_VERDICTS = {"true", "false", "yes", "no", "na", "nan"}
KEY = f"{formats.ID}|{formats.GENE}"


def id_columns(rows: Sequence[Row]) -> dict[str, int]:
    """For KOs and EC numbers, the column in which they are commonest."""
    columns: dict[str, int] = {}
    width = max((len(row.cells) for row in rows), default=0)
    places = [at for at in range(width) if at < 40 or at >= width - 10]
    for kind in FUNCTION_KINDS:
        cells = {at: [row.cell(at) for row in rows] for at in places}
        counts = {
            at: sum(is_label(cell, kind) for cell in column if len(cell) > 5)
            for at, column in cells.items()
        }
        if any(counts.values()):
            columns[kind.value] = key = max(counts, key=counts.__getitem__)
            # Above the first KO, what looks like an EC number may be a sample's name.
            rows = rows[[is_label(cell, kind) for cell in cells[key]].index(True) :]
    return columns


def numeric_columns(data: Sequence[Row], taken: Sequence[int]) -> list[int]:
    """The other columns that hold a number, or a word in the place of one."""
    width = max(len(row.cells) for row in data)
    return [
        at
        for at in range(width)
        if at not in taken
        and any(is_number(cell := row.cell(at)) or cell.lower() in _VERDICTS for row in data)
    ]


def header_row(table: Table, data: Sequence[Row], key: int) -> Row | None:
    """The header among titles, rows of groups or units, and data such as UNMAPPED."""
    numeric = numeric_columns(data, [key])
    needed = numeric or [key]

    def merit(row: Row) -> tuple[bool, ...]:
        names = [row.cell(at) for at in numeric]
        return (
            bool(named_columns([row.cell(key)], KEY)),
            not all(map(is_number, filter(None, names))),
            len(set(names)) == len(names),
            not row.is_comment,
            bool(row.cell(key)),
        )

    def could_be(row: Row) -> bool:
        header = header_over(row, data)
        filled = sum(bool(header[at]) for at in needed if at < len(header))
        if re.fullmatch(formats.NOT_A_FUNCTION, row.cell(key), re.IGNORECASE):
            return False
        if not numeric:
            return bool(named_columns(header[key : key + 1], KEY))
        return 2 * filled >= len(needed) and not (row.is_comment and len(row.cells) == 1)

    above = [row for row in table.head if row.line < data[0].line][:100]
    ranked = sorted(filter(could_be, above), key=merit, reverse=True)
    if len(ranked) > 1 and merit(ranked[0]) == merit(ranked[1]) and merit(ranked[0])[1]:
        problem = f"this row and line {ranked[0].line} could both be the header. Remove one."
        raise table.error(ranked[1].line, problem)
    return ranked[0] if ranked else None


def value_columns(
    table: Table, top: Row, header: Sequence[str], data: Sequence[Row], taken: Sequence[int]
) -> tuple[dict[int, str], list[str]]:
    """The columns of values by position, and the names of those that hold something else."""
    described = set(named_columns(header, formats.NOT_A_SAMPLE))
    values: dict[int, str] = {}
    for at, name in enumerate(header):
        if at in taken or at in described:
            continue
        if not name:
            if at > min(taken) and any(is_number(row.cell(at)) for row in data):
                raise table.error(top.line, f"column {at + 1} has values but no name. Name it.")
        elif len(data) == 1 or not any(row.cell(at) for row in data) or _is_values(data, at):
            values[at] = name
    totals = [at for at in named_columns(header, formats.TOTAL) if at in values]
    if len(totals) < len(values):
        values = {at: name for at, name in values.items() if at not in totals}
    used = {*taken, *values}
    return values, [name for at, name in enumerate(header) if name and at not in used]


def _is_values(data: Sequence[Row], column: int) -> bool:
    cells = [cell for row in data if (cell := row.cell(column))]
    return any(map(is_number, cells)) or all(map(_FAILED_NUMBER.fullmatch, cells))
