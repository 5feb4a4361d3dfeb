"""BLAST or DIAMOND hits as reads per gene: the best hit for each region of a read."""

import logging
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from pathloom.loader.annotations.keys import Keys, gene_keys
from pathloom.loader.annotations.layout import Layout
from pathloom.loader.annotations.options import ReadOptions
from pathloom.loader.numbers import NumberReader
from pathloom.loader.rows import Rows
from pathloom.model.arrays import Flags, Floats, Ints

logger = logging.getLogger(__name__)


def hit_counts(layout: Layout, options: ReadOptions) -> Iterator[tuple[pa.Array, Keys, Floats]]:
    """The gene of every hit and its key, with 1 if the hit counts and 0 if not."""
    reads_seen = []
    counted = 0
    for genes, keys, numbers in _whole_reads(layout):
        read, gene = keys.T
        is_first = np.concatenate([[True], read[1:] != read[:-1]])
        reads_seen.append(read[is_first])
        start, end, evalue, score = numbers.T
        low, high = np.minimum(start, end), np.maximum(start, end) + 1
        passing = (evalue <= options.max_evalue) & (high - low >= options.min_overlap)
        best = best_by_region(is_first.cumsum(), low, high, score, passing)
        counted += int(best.sum())
        yield genes, gene, best.astype(np.float64)[:, None]
    reads = np.sort(np.concatenate(reads_seen))
    source = layout.table.name
    logger.info("%s: %s hits count, from %s reads.", source, f"{counted:,}", f"{len(reads):,}")
    if not counted:
        logger.warning("%s: no hit passes --max-evalue and --min-overlap.", source)
    if repeats := int((reads[1:] == reads[:-1]).sum()):
        logger.warning(
            "%s: %s times a read's name comes back after other reads, and counts as a new read. "
            "Unless these are mates of pairs, sort the file by its first column.",
            source,
            f"{repeats:,}",
        )


def best_by_region(read: Ints, low: Floats, high: Floats, score: Floats, passing: Flags) -> Flags:
    """Take each read's best hit, drop the hits in its region, and repeat.

    Two hits are in one region if they share more than half of the shorter: neighbouring genes
    do overlap a little. The earlier of equal hits wins.
    """
    best = np.zeros(len(read), dtype=np.bool_)
    left = np.flatnonzero(passing)
    while len(left):
        firsts = np.flatnonzero(np.diff(read[left], prepend=-1))
        sizes, scores = np.diff(firsts, append=len(left)), score[left]
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts).repeat(sizes))
        top = left[tops[np.diff(read[left[tops]], prepend=-1) > 0]]
        best[top] = True
        top = top.repeat(sizes)
        shared = np.minimum(high[left], high[top]) - np.maximum(low[left], low[top])
        left = left[2 * shared <= np.minimum(high[left] - low[left], high[top] - low[top])]
    return best


def _whole_reads(layout: Layout) -> Iterator[tuple[pa.Array, Keys, Floats]]:
    """Blocks of genes, of keys of read and gene, and of numbers, cut between reads."""
    reader = NumberReader(layout.table)
    columns = [layout.columns[role] for role in ("start", "end", "evalue", "score")]

    def block(rows: Rows) -> tuple[Rows, pa.Array, Keys, Floats | None]:
        layout.check_complete(rows, max(columns))
        names = [layout.cells(rows, role) for role in ("read", "gene")]
        keys = np.column_stack([gene_keys(own, layout.source) for own in names])
        if (unnamed := keys[:, 1] == 0).any():
            raise layout.table.error(rows.lines[unnamed][0], "the hit names no gene. Remove it.")
        return rows, names[1], keys, reader.plain(rows, columns)

    genes, keys, numbers = pa.array([], pa.string()), np.empty((0, 2), np.uint64), np.empty((0, 4))
    for rows, new_genes, new_keys, plain in layout.mapped(block):
        genes = pa.concat_arrays([genes, new_genes])
        keys = np.concatenate([keys, new_keys])
        numbers = np.concatenate([numbers, reader.amounts(rows, columns, (), plain)])
        if cut := int(np.flatnonzero(keys[:, 0] != keys[-1, 0]).max(initial=-1)) + 1:
            yield genes[:cut], keys[:cut], numbers[:cut]
            genes, keys, numbers = genes[cut:], keys[cut:], numbers[cut:]
    yield genes, keys, numbers
