"""A block of tab-separated text as rows of cells.

Cells stay where they are in the text, so that a column nobody asks for costs no more than
finding its tabs.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathloom.model.arrays import Flags, Ints

PADDING = '\t\n "\xa0'
_TAB, _NEWLINE, _QUOTE, _HASH, _BACKTICK = b'\t\n"#`'


@dataclass(frozen=True)
class Rows:
    """Row `i` is the `widths[i]` cells from `starts[i]`."""

    lines: Ints
    starts: Ints
    widths: Ints
    cells: pa.Array

    @classmethod
    def of(cls, text: bytes, line: int) -> Self:
        """The rows of whole lines, numbered from `line`, less blanks and comments."""
        content = text if text.endswith(b"\n") else text + b"\n"
        data = np.frombuffer(content, np.uint8)
        # A cell keeps the tab or line end after it, so that no text is copied.
        before = np.zeros(len(data) + 1, np.uint8)
        np.subtract(data, _TAB, out=before[1:])
        offsets = np.flatnonzero(np.less_equal(before, _NEWLINE - _TAB, out=before.view(np.bool_)))
        buffers = pa.py_buffer(offsets), pa.py_buffer(content)
        cells = pa.LargeStringArray.from_buffers(len(offsets) - 1, *buffers)
        np.equal(data, _NEWLINE, out=before[1:].view(np.bool_))
        bounds = np.flatnonzero(before.view(np.bool_).take(offsets))
        rows = cls(np.arange(line, line + len(bounds) - 1), bounds[:-1], np.diff(bounds), cells)

        line_starts = offsets.take(rows.starts)
        first = data.take(line_starts)
        keep = np.ones(len(rows), dtype=np.bool_)
        if (first <= _QUOTE).any():
            second = data.take(line_starts + 1, mode="clip")
            has_text = (first > _QUOTE) | (second > _QUOTE) & (first != _NEWLINE)
            keep = keep if has_text.all() else np.maximum.reduceat(data, line_starts) > _QUOTE
            first = np.where(first == _QUOTE, second, first)
        if (doubtful := (first == _HASH) | (first == _BACKTICK)).any():
            keep[doubtful] &= ~matches(rows.where(doubtful).column(0), r"(#(\D.*)?|```.*)")
        return rows.where(keep)

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, keep: Flags) -> Self:
        if keep.all():
            return self
        at = np.flatnonzero(keep)
        return type(self)(self.lines[at], self.starts[at], self.widths[at], self.cells)

    @property
    def data(self) -> NDArray[np.uint8]:
        """The block's text."""
        return np.frombuffer(self.cells.buffers()[2], np.uint8)

    def column(self, *columns: int) -> pa.Array:
        """The trimmed cells of some columns, row by row; empty where a row is too short."""
        wanted = np.array(columns, dtype=np.int64)
        places = self.starts[:, None] + wanted
        if wanted.max() < self.widths.min(initial=len(self.cells)):
            return _trimmed(self.cells, places.ravel())
        lacking = wanted >= self.widths[:, None]
        return _trimmed(self.cells, pa.array(places.ravel(), mask=lacking.ravel())).fill_null("")

    def spans(self, column: int) -> tuple[Ints, Ints]:
        """Where each row's cell begins and ends in `data`."""
        offsets = np.frombuffer(self.cells.buffers()[1], np.int64)
        ends = offsets[self.starts + np.minimum(column + 1, self.widths)] - 1
        return np.minimum(offsets[self.starts + np.minimum(column, self.widths)], ends), ends

    def between(self, begins: Ints, ends: Ints) -> pa.Array:
        """Trimmed stretches of `data`, which must be in order."""
        offsets = pa.py_buffer(np.column_stack([begins, ends]).ravel())
        size = 2 * len(begins) - 1
        with_gaps = pa.LargeStringArray.from_buffers(size, offsets, self.cells.buffers()[2])
        return _trimmed(with_gaps, np.arange(0, size, 2))


def _trimmed(texts: pa.Array, places: Ints | pa.Array) -> pa.Array:
    cells = pc.take(texts, places, boundscheck=False).cast(pa.string())
    cells = pc.ascii_trim(cells, PADDING[:-1])
    is_ascii = np.frombuffer(cells.buffers()[2] or b"", np.uint8).max(initial=0) < 128
    return cells if is_ascii else pc.utf8_trim(cells, PADDING)


def matches(cells: pa.Array, pattern: str) -> Flags:
    """Which cells are the pattern, in either case."""
    found = pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True)
    return np.asarray(found, dtype=np.bool_)


def part(cells: pa.Array, pattern: str) -> pa.Array:
    """The group `it` of a pattern in each cell, or without a pattern the whole cell."""
    if not pattern:
        return cells
    return pc.struct_field(pc.extract_regex(cells, pattern), "it").fill_null("")
