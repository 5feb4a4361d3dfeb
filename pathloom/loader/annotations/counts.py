"""Counts by gene, joined to gene annotations or left by their own ids."""

import logging
from collections.abc import Iterator
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from pathloom.loader.annotations.abundances import Values, sample_codes
from pathloom.loader.annotations.blast import hit_counts
from pathloom.loader.annotations.formats import NOT_A_FUNCTION
from pathloom.loader.annotations.genes import Genes
from pathloom.loader.annotations.keys import KeyIndex, Keys, gene_keys
from pathloom.loader.annotations.layout import Layout, file_sample
from pathloom.loader.annotations.options import ReadOptions
from pathloom.loader.annotations.tally import MAX_SAMPLES, Shares, Tally
from pathloom.loader.annotations.tools import BLAST
from pathloom.loader.rows import Rows, matches
from pathloom.model.arrays import Floats, Ints, Texts
from pathloom.model.errors import PathloomError
from pathloom.model.samples import Samples

logger = logging.getLogger(__name__)


def join_counts(layout: Layout, genes: Genes, options: ReadOptions) -> Samples:
    """Give each gene's counts to its functions."""
    tally = Tally(layout.table.name, genes.tally.kind, options.count_in_full)
    tally.taxa = genes.tally.taxa
    ids = list(genes.tally.ids.names)
    codes = np.full(len(ids), -1)  # only the ids of genes that were counted are kept
    matched = np.zeros(len(genes.keys), dtype=np.bool_)
    total = joined = 0.0
    example = ""
    index = KeyIndex(genes.keys)
    for names, keys, samples, values in _counts(layout, options, tally):
        example = example or names[0].as_py()
        found, places = index.find(keys)
        matched[places] = True
        shares = genes.shares(places)
        old = shares.matrix
        new = np.unique(old.indices[codes[old.indices] < 0])
        codes[new] = tally.ids.of(ids[code] for code in new)
        matrix = csr_array((old.data, codes[old.indices], old.indptr), shape=old.shape)
        own = values.compress(found, axis=0)
        tally.add(Shares(matrix, shares.taxa), samples[found] if samples.ndim > 1 else samples, own)
        tally.rows_read += len(names)
        tally.rows_recognised += len(places)
        total, joined = total + values.sum(), joined + own.sum()
    if not matched.any():
        raise PathloomError(
            f"No gene of {tally.source}, such as {example!r}, has a {tally.kind} in "
            f"{genes.tally.source}. Check that both files use the same gene ids."
        )
    # Any annotation of a database has far more genes than one sample's reads hit.
    is_poor = matched.mean() < 0.5 and layout.format is not BLAST
    logger.log(
        logging.WARNING if is_poor else logging.INFO,
        f"%s: {tally.rows_recognised:,} of {tally.rows_read:,} rows match a gene with a "
        f"{tally.kind}, and carry {100 * joined / (total or 1):.1f}%% of the counts; "
        f"they are {100 * matched.mean():.1f}%% of the {len(matched):,} such genes in %s.",
        tally.source,
        genes.tally.source,
    )
    return tally.result(layout.format)


def read_counts(layout: Layout, options: ReadOptions) -> Samples:
    """The counts by gene, which show what a file is but cannot be analysed."""
    tally = Tally(layout.source, layout.format.gene_kind, options.count_in_full)
    blocks, parts = [], [csr_array((0, MAX_SAMPLES))]
    for genes, _, samples, values in _counts(layout, options, tally):
        blocks.append(genes)
        cells = csr_array(values)
        codes = np.broadcast_to(samples, values.shape)[cells.nonzero()].astype(np.int32)
        parts.append(csr_array((cells.data, codes, cells.indptr), (len(values), MAX_SAMPLES)))
    by_row, names = vstack(parts, format="csr"), tuple(tally.samples.names)
    del parts
    ids, column = _distinct(blocks)
    by_sample = by_row.T.tocsr()[: len(names)]
    del by_row
    shape = len(names), len(ids)
    matrix = csr_array((by_sample.data, column[by_sample.indices], by_sample.indptr), shape=shape)
    matrix.sum_duplicates()
    return Samples(
        format=layout.format.name,
        id_kind=layout.format.gene_kind,
        names=names,
        ids=ids,
        values=matrix,
        unit=layout.format.unit,
        rows_read=len(column),
        rows_recognised=len(column),
    )


def _distinct(blocks: list[pa.Array]) -> tuple[Texts, NDArray[np.int32]]:
    """The sorted distinct texts, and the place of each text among them. Empties `blocks`."""
    texts = pa.chunked_array(blocks, pa.string()).cast(pa.large_string()).combine_chunks()
    blocks.clear()
    pa.default_memory_pool().release_unused()
    places = np.asarray(pc.rank(texts, tiebreaker="dense")).astype(np.int32) - 1
    pa.default_memory_pool().release_unused()
    # Text of fixed width would take four bytes a character of the longest id.
    distinct = np.empty(places.max(initial=-1) + 1, dtype=np.dtypes.StringDType())
    for at in range(0, len(texts), 100_000):
        distinct[places[at : at + 100_000]] = texts[at : at + 100_000].to_numpy(False)
    return cast(Texts, distinct), places


def _counts(
    layout: Layout, options: ReadOptions, tally: Tally
) -> Iterator[tuple[pa.Array, Keys, Ints, Floats]]:
    """Blocks of genes with their keys, and their values with the `sample_codes` of those."""
    if layout.format is BLAST:
        sample = tally.samples.of([file_sample(layout.table)])
        for genes, keys, counts in hit_counts(layout, options):
            yield genes, keys, sample, counts
        return
    values = Values(layout)

    def block(rows: Rows) -> tuple[Rows, pa.Array, Keys, Floats | None]:
        genes = layout.cells(rows, "gene")
        if (no_gene := matches(genes, f"|{NOT_A_FUNCTION}")).any():
            rows, genes = rows.where(~no_gene), genes.filter(~no_gene)
        return rows, genes, gene_keys(genes, layout.source), values.plain(rows)

    for rows, genes, keys, plain in layout.mapped(block):
        if rows:
            yield genes, keys, sample_codes(layout, rows, tally), values.of(rows, plain)
    values.report()
