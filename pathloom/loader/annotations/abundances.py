"""Tables whose rows or columns are functions: wide, long, transposed, or a bare list."""

import logging
from dataclasses import replace

import numpy as np
import pyarrow as pa

from pathloom.loader.annotations.formats import NOT_A_SAMPLE, TOTAL
from pathloom.loader.annotations.layout import Layout, check_distinct, file_sample
from pathloom.loader.annotations.tally import Tally
from pathloom.loader.numbers import NumberReader
from pathloom.loader.rows import Rows, matches
from pathloom.loader.table import named_columns
from pathloom.model.arrays import Floats, Ints
from pathloom.model.errors import listing
from pathloom.model.samples import Samples
from pathloom.model.units import Unit

logger = logging.getLogger(__name__)


class Values:
    """The columns of values of a table."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._numbers = NumberReader(layout.table)
        if not layout.transposed:
            check_distinct(layout.table.name, list(layout.values.values()))

    def plain(self, rows: Rows) -> Floats | None:
        """What threads can do of `of` ahead of it."""
        return self._numbers.plain(rows, list(self._layout.values))

    def of(self, rows: Rows, plain: Floats | None = None) -> Floats:
        """Rows by columns."""
        columns = list(self._layout.values)
        self._layout.check_complete(rows, max(columns))
        return self._numbers.amounts(rows, columns, self._layout.header, plain)

    def report(self) -> None:
        """Say what was not taken at face value."""
        source = self._layout.table.name
        if ignored := self._layout.ignored:
            expected = len(named_columns(ignored, NOT_A_SAMPLE)) == len(ignored)
            level = logging.INFO if expected else logging.WARNING
            logger.log(level, "%s: columns not read as values: %s.", source, listing(ignored))
        if empty := self._numbers.empty_cells:
            logger.warning("%s: %s empty cells are read as 0.", source, f"{empty:,}")


def read_abundances(layout: Layout, tally: Tally) -> Samples:
    """Read a table that gives its functions' values itself."""
    if layout.format.unit is Unit.PRESENCE:
        Values(replace(layout, values={})).report()
        return _read_list(layout, tally)
    values = Values(layout)
    (_add_sample_rows if layout.transposed else _add_id_rows)(layout, values, tally)
    values.report()
    samples = tally.result(layout.format)
    # SqueezeMeta's tables are R's, but for the row of reads that it could not classify.
    if samples.format == "ko-table" and "Unclassified" in tally.left_out and not layout.header[0]:
        return replace(samples, format="squeezemeta")
    return samples


def sample_codes(layout: Layout, rows: Rows, tally: Tally) -> Ints:
    """The sample of each value, as an array that broadcasts to rows by columns."""
    if "sample" not in layout.columns:
        return tally.samples.of(list(layout.values.values()) or [file_sample(layout.table)])
    cells = layout.cells(rows, "sample")
    if (unnamed := matches(cells, "")).any():
        raise layout.table.error(rows.lines[unnamed][0], "the row names no sample. Fill it in.")
    return tally.samples.of_cells(cells)[:, None]


def _add_id_rows(layout: Layout, values: Values, tally: Tally) -> None:
    heading = layout.header[layout.columns[tally.kind]] if layout.header else ""
    is_wide = layout.columns.keys().isdisjoint({"sample", "taxon", "orf"})
    seen = np.zeros(0, dtype=np.int64)
    for rows, plain in layout.mapped(lambda rows: (rows, values.plain(rows))):
        labels = layout.cells(rows, tally.kind)
        shares = tally.shares(labels, labels=True)
        if heading and heading in tally.left_out and is_wide:
            problem = "the header comes again, as if tables were pasted together. Give each a file."
            raise layout.table.error(rows.lines[labels.index(heading).as_py()], problem)
        known = shares.sizes > 0
        tally.rows_read += len(rows)
        tally.rows_recognised += int(known.sum())
        if not known.all():
            plain = None if plain is None else plain.reshape(len(rows), -1)[known].ravel()
            rows, shares = rows.where(known), shares.take(known)
        if "taxon" in layout.columns:
            shares = replace(shares, taxa=tally.taxa.of_cells(layout.cells(rows, "taxon")))
        tally.add(shares, sample_codes(layout, rows, tally), values.of(rows, plain))
        counts = np.bincount(
            shares.matrix[shares.taxa == 0].indices, minlength=len(tally.ids.names)
        )
        seen = counts + np.pad(seen, (0, len(counts) - len(seen)))
    if is_wide and (seen > 1).any():
        repeated = listing(np.array(list(tally.ids.names))[seen > 1], 5)
        logger.warning("%s: ids on several rows are added up: %s.", tally.source, repeated)


def _add_sample_rows(layout: Layout, values: Values, tally: Tally) -> None:
    shares = tally.shares(pa.array(layout.values.values()), labels=True)
    names: list[str] = []
    for rows in layout.rows():
        tally.rows_read += len(rows)
        if (is_total := matches(layout.cells(rows, "sample"), TOTAL.replace("_", "[ _]"))).any():
            logger.warning("%s: left out a row of totals.", tally.source)
            rows = rows.where(~is_total)
        tally.rows_recognised += len(rows)
        names += layout.cells(rows, "sample").to_pylist()
        tally.add(shares, sample_codes(layout, rows, tally).T, values.of(rows).T)
    check_distinct(tally.source, names)


def _read_list(layout: Layout, tally: Tally) -> Samples:
    columns = list(layout.values) or [layout.columns[tally.kind]]
    for rows in layout.rows():
        if layout.values:  # ids side by side, as many as fit on a line
            columns = list(range(rows.widths.max()))
        shares = tally.shares(rows.column(*columns), labels=True)
        shares = replace(shares, taxa=np.zeros_like(shares.taxa))
        known = shares.sizes.reshape(len(rows), -1).any(axis=1)
        tally.rows_read += len(rows)
        tally.rows_recognised += int(known.sum())
        samples = sample_codes(replace(layout, values={}), rows, tally)
        tally.add(shares, samples, np.ones((len(shares.taxa), 1)))
    result = tally.result(layout.format)
    result.values.data[:] = 1
    return result
