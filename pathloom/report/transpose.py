"""Results come a sample at a time, and wide tables are written a feature at a time."""

import tempfile
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from pathloom.model.arrays import Floats
from pathloom.report.temporary import spilling

_CELLS_PER_BLOCK = 1 << 22
_BYTES = np.dtype(np.float64).itemsize


def row_blocks(
    columns: Iterable[Floats], index: pd.Index[str], names: pd.Index[str]
) -> Iterator[pd.DataFrame]:
    """The table with these columns, in blocks of rows. A large one waits on disk."""
    height = max(1, _CELLS_PER_BLOCK // len(names))
    with spilling(), tempfile.SpooledTemporaryFile(_CELLS_PER_BLOCK * _BYTES) as file:
        for column in columns:
            file.write(column.tobytes())
        for first in range(0, max(1, len(index)), height):
            rows = index[first : first + height]
            block = np.empty((len(names), len(rows)))
            for number, cells in enumerate(block):
                file.seek((number * len(index) + first) * _BYTES)
                cells[:] = np.frombuffer(file.read(cells.nbytes))
            yield pd.DataFrame(block.T, rows, names, copy=False)
