"""Gene annotations: which functions each gene has, however many rows it takes to say so."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from pathloom.loader.annotations.abundances import Values
from pathloom.loader.annotations.attributes import Attributes
from pathloom.loader.annotations.keys import Keys, gene_keys, has_repeats, key_order, within_samples
from pathloom.loader.annotations.layout import Layout, file_sample
from pathloom.loader.annotations.tally import Codes, Shares, Tally
from pathloom.loader.rows import Rows
from pathloom.model.arrays import Ints
from pathloom.model.errors import PathloomError, listing
from pathloom.model.samples import IdKind, Samples
from pathloom.model.units import Unit

logger = logging.getLogger(__name__)

MAX_IDS_OF_A_GENE = 100
_GENOME_PREFIX = r"^(?P<it>.+?)(?:~|[-_|](?:scaffold|contig|NODE|k\d+)_?\d)"


@dataclass(frozen=True)
class Genes:
    """The genes of a file that have a function.

    Attributes:
        tally: Holds the names of the id and taxon codes, and the counts of rows.
        keys: Each gene's `gene_keys`.
        id_sets: The sets of ids that genes have, as the shares of a gene that each id gets.
        facts: By gene, its `id_set`, and any `taxon`, `sample` and `value`.
    """

    tally: Tally
    keys: Keys
    id_sets: csr_array
    facts: dict[str, NDArray[Any]]

    def shares(self, genes: Ints) -> Shares:
        """How some of the genes are shared among their ids."""
        taxa = self.facts["taxon"][genes] if "taxon" in self.facts else np.zeros_like(genes)
        return Shares(self.id_sets[self.facts["id_set"][genes]], taxa.astype(np.int64))

    def sorted(self) -> Genes:
        """The genes in the order of their keys."""
        order = key_order(self.keys)
        facts = {name: column.take(order) for name, column in self.facts.items()}
        return replace(self, keys=self.keys.take(order), facts=facts)


def read_genes(
    layout: Layout, tally: Tally, per_genome: bool = False, *, ordered: bool = False
) -> Genes:
    """Read a gene annotation. A gene that is listed again with the same id has it once.

    The genes are in the order of their keys if that is asked for.
    """
    genes = _genes_by_row(_with_genome_prefixes(layout, per_genome), tally)
    if has_repeats(genes.keys):  # a gene's rows are mostly adjacent, which spares the sorting
        genes = _united(genes)
    if ordered or has_repeats(np.sort(genes.keys)):
        genes = genes.sorted()
    if has_repeats(genes.keys):
        genes = _united(genes)
    if (most := np.diff(genes.id_sets.indptr).max(initial=0)) > MAX_IDS_OF_A_GENE:
        raise PathloomError(
            f"{tally.source} gives one gene {most:,} ids, so its genes may really be samples. "
            f"If so, head the columns 'sample' and '{tally.kind}'."
        )
    return genes


def _genes_by_row(layout: Layout, tally: Tally) -> Genes:
    blocks: list[dict[str, NDArray[Any]]] = []
    for keep in layout.format.keep:
        tally.rows_read = 0
        if blocks := list(_annotated_rows(layout, tally, keep)):
            break
    names = list(blocks[0]) if blocks else []
    facts = {name: np.concatenate([block.pop(name) for block in blocks]) for name in names}
    return Genes(tally, facts.pop("key", np.empty(0, np.uint64)), tally.text_shares.matrix, facts)


def _united(rows: Genes) -> Genes:
    """Rows as genes: one with several rows in a run gets a new set, of all their ids."""
    is_first = np.concatenate([[True], rows.keys[1:] != rows.keys[:-1]])
    is_alone = is_first & np.append(is_first[1:], True)
    sets = rows.facts["id_set"][~is_alone]
    bounds = np.flatnonzero(np.append(is_first[~is_alone], True)).astype(np.int32)
    shape = len(bounds) - 1, rows.id_sets.shape[0]
    ids = csr_array((np.ones(len(sets), np.bool_), sets, bounds), shape) @ (rows.id_sets > 0)
    weights = rows.tally.weights(np.diff(ids.indptr).astype(np.int64))
    united = csr_array((weights, ids.indices, ids.indptr), shape=ids.shape)
    facts = {name: column[is_first] for name, column in rows.facts.items()}
    facts["id_set"][~is_alone[is_first]] = shape[1] + np.arange(shape[0])
    id_sets = vstack([rows.id_sets, united], format="csr")
    return replace(rows, keys=rows.keys[is_first], id_sets=id_sets, facts=facts)


def count_genes(layout: Layout, tally: Tally, per_genome: bool) -> Samples:
    """Count the genes of each function, in the file as a whole or in each of its genomes."""
    genes = read_genes(layout, tally, per_genome)
    genomes = list(tally.taxa.names)[1:]
    by_genome = per_genome and bool(genomes)
    if "sample" not in genes.facts or by_genome:
        tally.samples = Codes(tally.source, "samples", tally.samples.limit)
        tally.samples.of(genomes if by_genome else [file_sample(layout.table)])
    counts = np.ones(1) if per_genome else genes.facts.get("value", np.ones(1))
    if list(genes.facts) == ["id_set"]:  # genes differ in nothing else, so count them by set
        by_set = np.bincount(genes.facts["id_set"], minlength=genes.id_sets.shape[0])
        together = csr_array((by_set @ genes.id_sets)[None])
        genes = replace(genes, id_sets=together, facts={"id_set": np.zeros(1, np.int64)})
    total = len(genes.facts.get("id_set", ()))
    for start in range(0, total, 500_000):
        some = np.arange(start, min(start + 500_000, total))
        shares = genes.shares(some)
        samples = genes.facts["sample"][some] if "sample" in genes.facts else np.zeros_like(some)
        if by_genome:
            samples, shares = shares.taxa - 1, replace(shares, taxa=np.zeros_like(some))
        values = np.broadcast_to(counts, total)[some, None]
        tally.add(shares, samples.astype(np.int64)[:, None], values)
    if len(genomes) > 1:
        how = "each is a sample" if per_genome else "they are pooled; --per-genome parts them"
        logger.info(
            "%s holds %d genomes (%s): %s.", tally.source, len(genomes), listing(genomes, 3), how
        )
    elif per_genome and not genomes:
        logger.info("%s names no genomes: each sample is read as one genome.", tally.source)
    unit = Unit.GENOME if per_genome else layout.format.unit or Unit.GENES
    return tally.result(replace(layout.format, unit=unit))


class _Block(NamedTuple):
    """A block's rows, those that may have an id, their genes' keys, and their cells by role."""

    everything: Rows
    rows: Rows
    keys: Keys
    cells: dict[str, pa.Array]


def _block(layout: Layout, kind: IdKind, keep: str, everything: Rows) -> _Block:
    rows = layout.kept(everything, keep)
    named = layout.format.attributes
    attributes = Attributes(rows, layout.columns[kind]) if named and rows else None
    ids = attributes.all(named[kind]) if attributes else layout.cells(rows, kind)
    filled = np.asarray(pc.binary_length(ids)) > 1  # `-` is empty too
    rows, ids = rows.where(filled), pc.dictionary_encode(ids)
    ids = ids if filled.all() else ids.filter(filled)
    if attributes:
        genes = attributes.first(named["gene"]).filter(filled)
    else:
        genes = layout.cells(rows, "gene")
    keys = gene_keys(genes, layout.source)
    unnamed = keys == 0  # each such row is a gene of its own
    keys[unnamed] = pd.util.hash_array(rows.lines[unnamed])
    roles = layout.columns.keys() & {"taxon", "sample"}
    cells = {role: layout.cells(rows, role) for role in roles}
    return _Block(everything, rows, keys, {"ids": ids, **cells})


def _annotated_rows(layout: Layout, tally: Tally, keep: str) -> Iterator[dict[str, NDArray[Any]]]:
    """For each block, the key and the facts of each row that has an id."""
    values = Values(layout)
    last: Rows | None = None
    for last, rows, keys, cells in layout.mapped(partial(_block, layout, tally.kind, keep)):
        tally.rows_read += len(last)
        texts = tally.text_codes(cells["ids"].dictionary, labels=False).astype(np.int32)
        sets = texts.take(np.asarray(cells["ids"].indices))
        has_ids = (tally.text_shares.sizes > 0).take(sets)
        if not has_ids.any():
            continue
        if not has_ids.all():
            rows, keys, sets = rows.where(has_ids), keys[has_ids], sets[has_ids]
            cells = {role: own.filter(has_ids) for role, own in cells.items()}
        tally.rows_recognised += len(rows)
        facts: dict[str, NDArray[Any]] = {"id_set": sets}
        for role, codes, blank in ("taxon", tally.taxa, "unbinned"), ("sample", tally.samples, ""):
            if role in cells:
                found = codes.of_cells(cells[role], blank or file_sample(layout.table))
                facts[role] = found.astype(np.int32)
        if "sample" in facts:
            keys = within_samples(keys, facts["sample"])
        if layout.values:
            facts["value"] = values.of(rows)[:, 0]
        yield {"key": keys, **facts}
    values.report()
    if last:
        layout.check_ending(last)


def _with_genome_prefixes(layout: Layout, per_genome: bool) -> Layout:
    """Take genomes from gene ids such as `bin3_scaffold_7_2`, where no column names them."""
    if "taxon" in layout.columns or layout.format.attributes:
        return layout
    rows = [row for row in layout.table.body if row.line >= layout.start]
    if "filter" in layout.columns:
        at, keep = layout.columns["filter"], layout.format.keep[0]
        rows = [row for row in rows if re.fullmatch(keep, row.cell(at), re.IGNORECASE)]
    found = [re.match(_GENOME_PREFIX, row.cell(layout.columns["gene"])) for row in rows]
    prefixes = {match["it"] for match in found if match}
    if not all(found) or len(prefixes) < (1 if per_genome else 2):
        return layout
    form = replace(layout.format, within={**layout.format.within, "taxon": _GENOME_PREFIX})
    return replace(layout, format=form, columns={**layout.columns, "taxon": layout.columns["gene"]})
