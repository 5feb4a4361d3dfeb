"""The attributes of a GFF or GTF row, such as `ID=g1;ko=K00001`."""

from collections.abc import Mapping
from functools import cache, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.loader.rows import Rows, part
from pathloom.model.arrays import Ints

_SEMICOLON, _EQUALS, _SPACE, _QUOTE = b';= "'
_LOWER_CASE = 0x20


class Attributes:
    """One column of a block.

    Names are matched a letter at a time in the block's bytes. A regular expression over the
    column takes several times as long as reading the file.
    """

    def __init__(self, rows: Rows, column: int) -> None:
        self._rows, self._data = rows, rows.data
        self._begins, self._ends = rows.spans(column)
        is_before = self._data == _SEMICOLON
        is_before[self._begins - 1] = is_before[-1] = True
        self._bounds = np.flatnonzero(is_before)
        self._starts = starts = self._bounds[:-1] + 1
        letters = self._data.take(starts)
        while len(padded := np.flatnonzero((letters == _SPACE) | (letters == _QUOTE))):
            starts[padded] += 1
            letters[padded] = self._data[starts[padded]]
        self._initials = letters | _LOWER_CASE

    def first(self, patterns: Mapping[str, str]) -> pa.Array:
        """Each row's value for the first of the names that it has."""
        return reduce(lambda a, b: pc.if_else(pc.equal(a, ""), b, a), self._values(patterns))

    def all(self, patterns: Mapping[str, str]) -> pa.Array:
        """Each row's values for all of the names, with commas between."""
        first, *others = self._values(patterns)
        if not others:
            return first
        return pc.ascii_trim(pc.binary_join_element_wise(first, *others, ","), ",")

    def _values(self, patterns: Mapping[str, str]) -> list[pa.Array]:
        """For each name that a row has, in either case, its pattern's `part` of the values."""
        parts = []
        beginning = cache(self._beginning)
        for name, pattern in patterns.items():
            found = beginning(name[0].lower())
            for offset, letter in enumerate(name[1:].encode(), start=1):
                if len(found):
                    there = self._data.take(self._starts[found] + offset, mode="clip")
                    found = found[there | _LOWER_CASE == letter | _LOWER_CASE]
            if len(found) and (values := self._after(found, len(name))) is not None:
                parts.append(part(values, pattern))
        return parts or [pa.repeat("", len(self._rows))]

    def _beginning(self, letter: str) -> Ints:
        return np.flatnonzero(self._initials == ord(letter))

    def _after(self, found: Ints, length: int) -> pa.Array | None:
        """The values of those attributes whose name ends at this length, within the column."""
        after = self._starts[found] + length
        row = self._ends.searchsorted(after, "right").clip(max=len(self._ends) - 1)
        sign = self._data.take(after, mode="clip")
        inside = (self._begins[row] <= after) & (after < self._ends[row])
        if not (fits := inside & ((sign == _EQUALS) | (sign == _SPACE))).any():
            return None
        row, begins, ends = row[fits], self._begins.copy(), self._begins.copy()
        begins[row] = after[fits] + 1
        ends[row] = np.minimum(self._bounds[found[fits] + 1], self._ends[row])
        return self._rows.between(begins, ends)
