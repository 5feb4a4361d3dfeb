"""The one table reader: a head to recognise a table by, and its rows in blocks.

Every source is first turned into tab-separated text.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathloom.loader.excel import ZIP_SIGNATURE, sheet_text
from pathloom.loader.rows import PADDING, Rows
from pathloom.loader.text import BLOCK_CHARACTERS, UnrecognisedFileError, first_bytes, text_blocks
from pathloom.model.errors import PathloomError
from pathloom.model.threads import bounded_map, thread_pool

HEAD_ROWS = 1000
_THREADS = 2
_TAB, _NEWLINE, _SPACE, _QUOTE = b'\t\n "'
_COMMENT = re.compile(r'"?#(?!\d)|```')  # `#1` is a name
_QUOTED = re.compile(r'"[^"]*"')


class Row(NamedTuple):
    """A line of a table's head, with trimmed cells."""

    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cells[0]))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table:
    """A text file, an Excel sheet or a DataFrame.

    Attributes:
        first_text: The first lines as they are written.
        head: The first rows that are not blank, comments included.
        body: Those of them that are not comments.
    """

    def __init__(self, source: Path | pd.DataFrame, separator: str | None = None) -> None:
        self.source = source
        self.name = str(source) if isinstance(source, Path) else "the DataFrame"
        self._text = _text_in_memory(source)
        lines = self._first_lines()
        self.separator = separator or ("\t" if self._text else _separator(lines))
        self.first_text = "\n".join(lines)
        tabbed = self._tabbed(self.first_text.encode(), strict=False).decode().split("\n")
        rows = (
            Row(number, [cell.strip(PADDING) for cell in line.split("\t")])
            for number, line in enumerate(tabbed, start=1)
        )
        self.head = [row for row in rows if any(row.cells)]
        self.body = [row for row in self.head if not row.is_comment]
        if not self.head:
            raise UnrecognisedFileError(f"{self.name} is empty. Check the step that wrote it.")

    def error(self, line: int, problem: str) -> PathloomError:
        """An error that names its place."""
        place = f"line {line}" if isinstance(self.source, Path) else f"row {line - 1}"
        return PathloomError(f"{self.name}, {place}: {problem}")

    def rows(self, start: int, stop_at: str | None = None) -> Iterator[Rows]:
        """Rows from line `start` up to a line that begins `stop_at`, less blanks and comments."""
        return self.mapped(lambda rows: rows, start, stop_at)

    def mapped[T](self, work: Callable[[Rows], T], start: int, stop_at: str | None) -> Iterator[T]:
        """What `work` makes of each block of those rows. It runs on several blocks at once."""

        def split(block: tuple[bytes, int]) -> list[T]:
            rows = Rows.of(self._tabbed(*block), block[1])
            rows = rows.where(rows.lines >= start) if block[1] < start else rows
            return [work(rows)] if len(rows) else []

        # Once glibc has freed a buffer this large, it reuses the memory of smaller ones, rather
        # than asking the system for new pages at every block.
        np.empty(30_000_000, np.uint8)
        with thread_pool(_THREADS) as pool:
            yield from chain.from_iterable(
                bounded_map(pool, split, self._numbered_blocks(stop_at), _THREADS)
            )

    def _numbered_blocks(self, stop_at: str | None) -> Iterator[tuple[bytes, int]]:
        """Blocks of whole lines, each with the number of its first."""
        line = 1
        for block in self._blocks(BLOCK_CHARACTERS):
            # Looking for one character is far quicker than looking for several.
            could_stop = stop_at and stop_at[0] in block
            end = f"\n{block}".find(f"\n{stop_at}") if could_stop else -1
            content = (block if end < 0 else block[:end]).encode()
            yield content, line
            if end >= 0:
                return
            line += int(np.count_nonzero(np.frombuffer(content, np.uint8) == _NEWLINE))

    def all_rows(self) -> list[Row]:
        """Every row of a small table, comments included, with quotes read strictly."""
        text = self._unquoted("".join(self._blocks(BLOCK_CHARACTERS)), line=1, strict=True)
        rows = (
            Row(number, [cell.strip() for cell in line.split("\t")])
            for number, line in enumerate(text.split("\n"), start=1)
        )
        return [row for row in rows if any(row.cells)]

    def _blocks(self, size: int) -> Iterator[str]:
        if self._text is None:
            yield from text_blocks(Path(self.name), size)
            return
        text = io.StringIO(self._text)
        while block := text.read(size):
            yield block + text.readline()

    def _first_lines(self) -> list[str]:
        lines: list[str] = []
        rows = characters = 0
        for block in self._blocks(64_000):
            for line in block.removesuffix("\n").split("\n"):
                lines.append(line)
                rows += bool(line.strip()) and not _COMMENT.match(line)
                characters += len(line)
                if rows >= HEAD_ROWS or (rows >= 50 and characters > 300_000):
                    return lines
            if len(lines) > 5_000_000:
                raise UnrecognisedFileError(f"{self.name} starts with no table. Check the file.")
        return lines

    def _tabbed(self, content: bytes, line: int = 1, strict: bool = True) -> bytes:
        # Annotators write lone quotes between tabs, where a quote never needs to hide anything.
        if self.separator == "\t":
            return content
        data, separator = np.frombuffer(b"\n" + content + b"\n", np.uint8), ord(self.separator)
        if b'"' in content and _quotes_hide(data, separator):
            return self._unquoted(content.decode(), line, strict).encode()
        if separator == _SPACE:
            repeated = (data[1:] == _SPACE) & ((data[:-1] == _SPACE) | (data[:-1] == _NEWLINE))
            data = data[np.append(True, ~repeated)]
        # Tabs become spaces and separators tabs. Arithmetic is quicker than assigning by a mask.
        to_tab = (data == separator) * np.uint8(separator - _TAB)
        return bytes((data + (data == _TAB) * np.uint8(_SPACE - _TAB) - to_tab)[1:-1])

    def _unquoted(self, text: str, line: int, strict: bool) -> str:
        reader = csv.reader(
            io.StringIO(text), delimiter=self.separator, skipinitialspace=True, strict=strict
        )
        lines: list[str] = []
        try:
            for cells in reader:
                joined = "\0".join(cells).replace("\t", " ").replace("\n", " ")
                lines.append(joined.replace("\0", "\t") + "\n")
                lines.extend("\n" * (reader.line_num - len(lines)))
        except csv.Error:
            problem = "a quote is not closed at the end of its cell. Close it or remove it."
            raise self.error(line + len(lines), problem) from None
        return "".join(lines)


def column_key(name: str) -> str:
    """A column's name without regard to case, spacing or a leading `#`."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def named_columns(header: Sequence[str], pattern: str) -> list[int]:
    """The columns whose `column_key` is the pattern."""
    return [at for at, name in enumerate(header) if re.fullmatch(pattern, column_key(name))]


def header_over(header: Row, rows: Sequence[Row]) -> list[str]:
    """A header's names, moved over by one where R has left out the name of the row names."""
    width = max((at + 1 for at, name in enumerate(header.cells) if name), default=0)
    longer = [row for row in rows if len(row.cells) > width]
    is_short = (
        len(longer) == len(rows)
        and 2 * sum(bool(row.cells[width]) for row in longer) > len(rows)
        and not any(any(row.cells[width + 1 :]) for row in longer)
        and len(header.cells) < len(rows[0].cells)
    )
    return ["", *header.cells] if is_short and not header.is_comment else header.cells


def _text_in_memory(source: Path | pd.DataFrame) -> str | None:
    if isinstance(source, Path):
        return sheet_text(source) if first_bytes(source).startswith(ZIP_SIGNATURE) else None
    index = source.index
    only_counts_rows = index.name is None and pd.api.types.is_integer_dtype(index)
    return source.to_csv(sep="\t", na_rep="NaN", index=not only_counts_rows, lineterminator="\n")


def _separator(lines: Sequence[str]) -> str:
    lines = [_QUOTED.sub("", line) for line in lines if line.strip()]
    data = [line for line in lines if not _COMMENT.match(line)] or lines
    if any("\t" in line for line in data):
        return "\t"

    def longest_even_run(separator: str) -> int:
        runs = groupby(line.count(separator) for line in lines)
        return max((len(list(run)) for count, run in runs if count), default=0)

    # Decimal commas stop at the header, so semicolons run longer, and they win a tie.
    marks = [mark for mark in ";," if any(mark in line for line in data)]
    if marks:
        return max(marks, key=longest_even_run)
    return " " if 2 * sum(" " in line.strip() for line in data) > len(data) else "\t"


def _quotes_hide(data: NDArray[np.uint8], separator: int) -> bool:
    """Whether any quote does more than enclose a plain cell, which trimming would undo."""
    ends = np.flatnonzero((data == separator) | (data == _NEWLINE))
    opens, closes = data[1:].take(ends[:-1]) == _QUOTE, data.take(ends[1:] - 1) == _QUOTE
    enclosed = opens & closes & (np.diff(ends) > 2)
    return bool(2 * np.count_nonzero(enclosed) != np.count_nonzero(data == _QUOTE))
