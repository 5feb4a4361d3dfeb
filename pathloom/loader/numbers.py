"""Numbers as people write them: with a decimal point or comma, with or without thousands."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.loader.rows import Rows, matches
from pathloom.loader.table import Table
from pathloom.model.arrays import Floats
from pathloom.model.errors import PathloomError

_GAPS = " '\u2019\xa0\u202f\u2009"
_THOUSANDS = {".": f"[,{_GAPS}]", ",": f"[.{_GAPS}]"}
_NUMBER = {
    mark: rf"[+-]?(([1-9]\d{{0,2}}({gap}\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?"
    for mark, gap in _THOUSANDS.items()
}
ANY_NUMBER = "|".join(_NUMBER.values())
_ANY_NUMBER = re.compile(ANY_NUMBER, re.IGNORECASE | re.ASCII)
MISSING = r"|na|n/a|#n/a|nan|null|<na>"


def is_number(text: str) -> bool:
    return bool(_ANY_NUMBER.fullmatch(text))


class NumberReader:
    """Reads the numbers of one table, which all share a decimal mark.

    Attributes:
        empty_cells: How many cells were empty, and read as 0.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._mark: str | None = None
        self.empty_cells = 0

    def plain(self, rows: Rows, columns: Sequence[int]) -> Floats | None:
        """The cells, if all are numbers as programs write them. Threads may call this at once."""
        return self._cast(rows.column(*columns))

    def amounts(
        self, rows: Rows, columns: Sequence[int], header: Sequence[str], plain: Floats | None = None
    ) -> Floats:
        """Rows by columns of finite values that are not negative, from `plain` if that is known."""

        def fault(at: int, problem: str) -> PathloomError:
            row, column = at // len(columns), columns[at % len(columns)]
            name = repr(header[column]) if header[column:] and header[column] else column + 1
            value = rows.column(column)[row].as_py()[:60]
            return self._table.error(rows.lines[row], f"{value!r} in column {name} {problem}")

        values = plain
        if values is None or self._mark == ",":
            values = self.parse(rows.column(*columns), fault)
        for bad, problem in (
            (~np.isfinite(values), "is not a finite number. Put a number there, 0 for absent."),
            (values < 0, "is negative. Give the values as measured, not logs or differences."),
        ):
            if bad.any():
                raise fault(int(bad.argmax()), problem)
        return values.reshape(len(rows), len(columns))

    def parse(self, cells: pa.Array, fault: Callable[[int, str], PathloomError]) -> Floats:
        """Each cell's nearest float. `fault` makes the error for a cell and its problem."""
        if self._mark != "," and (values := self._cast(cells)) is not None:
            return values
        empty = pc.equal(cells, "")
        self.empty_cells += empty.true_count
        cells = pc.if_else(empty, "0", cells)
        mark = self._decimal_mark(cells, fault)
        plain = pc.replace_substring_regex(cells, _THOUSANDS[mark], "")
        return np.asarray(pc.cast(pc.replace_substring(plain, mark, "."), pa.float64()))

    def _cast(self, cells: pa.Array) -> Floats | None:
        try:
            return None if self._table.separator == ";" else np.asarray(cells.cast(pa.float64()))
        except pa.ArrowInvalid:
            return None

    def _decimal_mark(self, cells: pa.Array, fault: Callable[[int, str], PathloomError]) -> str:
        fits = {mark: matches(cells, pattern) for mark, pattern in _NUMBER.items()}
        if not (either := fits["."] | fits[","]).all():
            raise fault(int(either.argmin()), "is not a number. Put a number there, 0 for absent.")
        possible = [mark for mark in self._mark or fits if fits[mark].all()]
        if not possible:
            usual = self._mark or max(fits, key=lambda mark: fits[mark].sum())
            problem = "has another decimal mark than the other values. Use one mark throughout."
            raise fault(int(fits[usual].argmin()), problem)
        if len(possible) == 1:
            self._mark = possible[0]
            return self._mark
        # Semicolons are what spreadsheets write where the comma is the decimal mark.
        by_semicolons = self._table.separator == ";"
        unclear = matches(cells, r".*\..*" if by_semicolons else ".*,.*")
        if unclear.any():
            problem = "could have decimals or thousands. Save it without thousands separators"
            raise fault(int(unclear.argmax()), f"{problem}, with decimal points and tabs.")
        return "," if by_semicolons else "."
