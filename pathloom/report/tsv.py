"""Tables as tab-separated text that R and spreadsheets read as it was meant."""

from collections.abc import Iterable, Mapping
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.report.cells import text_cell

_CELLS_PER_BLOCK = 1 << 18


def write_tsv(parts: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    """Write one table given in parts, with the levels of its index that have a name.

    Numbers keep every digit, and no figure is an empty cell.
    """
    for number, table in enumerate(parts):
        if number == 0:
            names = [*filter(None, table.index.names), *table.columns]
            stream.write(("\t".join(text_cell(str(name)) for name in names) + "\n").encode())
        height = max(1, _CELLS_PER_BLOCK // max(1, table.shape[1]))
        for first in range(0, len(table), height):
            lines = _lines(table.iloc[first : first + height])
            stream.write(_joined(lines, len(lines), "\n")[0].as_buffer())
            stream.write(b"\n")


def labelled_parts(tables: Mapping[str, pd.DataFrame], heading: str) -> list[pd.DataFrame]:
    """Tables as the parts of one, with their names in a first column."""
    return [
        table.set_axis(
            pd.MultiIndex.from_product([[name], table.index], names=[heading, table.index.name])
        )
        for name, table in tables.items()
    ]


def _lines(table: pd.DataFrame) -> pa.Array:
    levels = filter(None, table.index.names)
    cells = [_texts(table.index.get_level_values(str(name)).to_series()) for name in levels]
    if set(table.dtypes) == {np.dtype(np.float64)}:  # A column at a time is slow for thousands.
        cells.append(_joined(_texts(pd.Series(table.to_numpy().ravel())), table.shape[1], "\t"))
    else:
        cells += [_texts(column) for _, column in table.items()]
    return pc.binary_join_element_wise(*cells, "\t")


def _joined(texts: pa.Array, count: int, separator: str) -> pa.Array:
    """Every `count` texts as one."""
    bounds = np.arange(0, len(texts) + 1, count, dtype=np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(bounds, texts), separator)


def _texts(column: pd.Series) -> pa.Array:
    if pd.api.types.is_bool_dtype(column):  # R takes `true` for text.
        return pc.if_else(pa.array(column, from_pandas=True), "TRUE", "FALSE").fill_null("")
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True).cast(pa.string()).fill_null("")
    codes, distinct = pd.factorize(column)
    cells = pa.array([text_cell(str(value)) for value in distinct.tolist()] + [""])
    return cells.take(np.where(codes < 0, len(distinct), codes))
