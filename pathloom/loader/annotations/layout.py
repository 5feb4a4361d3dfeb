"""Where the parts of one table are."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.loader.annotations.formats import Format
from pathloom.loader.ids import FUNCTION_KINDS
from pathloom.loader.rows import Rows, matches, part
from pathloom.loader.table import Table
from pathloom.model.errors import PathloomError, listing
from pathloom.model.samples import IdKind

_ENDINGS = re.compile(
    r"([._](gz|tsv|csv|txt|tab|xlsx|gff3?|gtf|sf|quant|emapper|annotations|ko|ec|kofam(scan)?"
    r"|m8|b6|blast[nx]?|diamond|out|lst|list|summary|functional_annotation|user_ko))+$",
    re.IGNORECASE,
)
_FIXED_FILE_NAMES = {"quant", "abundance", "annotations", "user", "out", "query"}


@dataclass(frozen=True)
class Layout:
    """A format, resolved against a table.

    Attributes:
        start: The first line of data.
        columns: The position of each role that the table has.
        values: The name of the sample in each column of values or, if `transposed`, its id.
        ignored: Names of columns that might have been taken for samples.
    """

    table: Table
    format: Format
    start: int
    header: Sequence[str]
    columns: Mapping[str, int]
    values: Mapping[int, str] = field(default_factory=dict)
    transposed: bool = False
    ignored: Sequence[str] = ()

    @property
    def kinds(self) -> list[IdKind]:
        """The kinds of function that the table has a place for."""
        return [kind for kind in FUNCTION_KINDS if kind in self.columns]

    @property
    def source(self) -> str:
        return self.table.name

    @property
    def holds_counts(self) -> bool:
        """Whether the table counts genes without saying what they do."""
        return (
            not self.kinds
            and "gene" in self.columns
            and bool(self.values or "read" in self.columns)
        )

    def first_cells(self, role: str) -> list[str]:
        """The cells of a role in the table's head."""
        return [row.cell(self.columns[role]) for row in self.table.body if row.line >= self.start]

    def rows(self) -> Iterator[Rows]:
        """The data, refusing rows whose cells cannot be under their headings."""
        return self.mapped(lambda rows: rows)

    def mapped[T](self, work: Callable[[Rows], T]) -> Iterator[T]:
        """What `work` makes of each block of the data. It runs on several blocks at once."""
        widths = [len(row.cells) for row in self.table.body if row.line >= self.start]
        width = max(len(self.header), Counter(widths).most_common(1)[0][0] if widths else 0)
        width = len(self.header) if self.values and self.header else width

        def checked(rows: Rows) -> T:
            if self.header and rows.widths.max() > width:
                long = rows.where(rows.widths > width)
                extra = range(width, min(int(long.widths.max()), width + 20))
                filled = ~matches(long.column(*extra), "").reshape(len(long), -1)
                if filled.any():
                    raise self.table.error(
                        long.lines[filled.any(axis=1).argmax()],
                        f"the row has more cells than the header's {len(self.header)}. "
                        "Name every column, and quote any cell that holds the separator.",
                    )
            return work(rows)

        return self.table.mapped(checked, self.start, self.format.stop_at)

    def check_complete(self, rows: Rows, last_column: int) -> None:
        """Refuse rows that end before a column."""
        if rows and rows.widths.min() <= last_column:
            short = rows.where(rows.widths <= last_column)
            raise self.table.error(
                short.lines[0],
                f"the row ends after {short.widths[0]} of {last_column + 1} cells. "
                "If the file is cut off, copy it again; otherwise complete the row.",
            )

    def check_ending(self, rows: Rows) -> None:
        """Refuse a last row that is short, in a table whose other rows never are."""
        earlier = rows.widths[:-1]
        if self.header and len(earlier) and (earlier == earlier[0]).all():
            self.check_complete(rows, earlier[0] - 1)

    def kept(self, rows: Rows, pattern: str) -> Rows:
        """The rows whose `filter` cell is the pattern."""
        if "filter" not in self.columns:
            return rows
        distinct = pc.dictionary_encode(self.cells(rows, "filter"))
        return rows.where(matches(distinct.dictionary, pattern)[np.asarray(distinct.indices)])

    def cells(self, rows: Rows, role: str) -> pa.Array:
        """The text that each row has for a role."""
        return part(rows.column(self.columns[role]), self.format.within.get(role, ""))


def file_sample(table: Table) -> str:
    """The name of a sample that is a whole file: the file's, or its folder's if a tool fixes it."""
    if not isinstance(table.source, Path):
        return "sample"
    name = _ENDINGS.sub("", table.source.name) or table.source.name
    return (table.source.absolute().parent.name or name) if name in _FIXED_FILE_NAMES else name


def sample_names(headings: Mapping[int, str], pattern: str) -> dict[int, str]:
    """Column names without what a tool adds to them, as long as they stay distinct."""
    found = {at: re.fullmatch(pattern, name, re.IGNORECASE) for at, name in headings.items()}
    short = {at: match[1] if match else headings[at] for at, match in found.items()}
    return short if len(set(short.values())) == len(short) else dict(headings)


def check_distinct(source: str, names: Sequence[str]) -> None:
    """Refuse a file that names a sample twice."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise PathloomError(
            f"{source} has a duplicate sample name: {listing(repeated)}. "
            "Give each sample its own name."
        )
