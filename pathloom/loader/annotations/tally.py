"""Running totals by sample, id and taxon, in memory that grows with the result, not the file."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, vstack

from pathloom.loader.annotations.formats import NOT_A_FUNCTION, Format
from pathloom.loader.annotations.keys import has_repeats
from pathloom.loader.ids import ids_in, parse_label
from pathloom.model.arrays import Flags, Floats, Ints
from pathloom.model.errors import PathloomError, listing
from pathloom.model.samples import IdKind, Samples

logger = logging.getLogger(__name__)

MAX_SAMPLES = 100_000
_SAMPLE_BITS, _TAXON_BITS, _ID_BITS = 19, 24, 20
"""The parts of a key, from its first bit to its last."""
_EXPECTED = re.compile(rf"{NOT_A_FUNCTION}|[-*]?|na|n/a|nan|none|.*\.(-|n\d+)\W*.*", re.IGNORECASE)


class Codes:
    """Numbers for names, in order of first appearance."""

    def __init__(self, source: str, what: str, limit: int) -> None:
        self.names: dict[str, int] = {}
        self.limit = limit
        self._too_many = f"{source} has more than the limit of {limit:,} {what}. Split the file."

    def of(self, names: Iterable[str]) -> Ints:
        codes = [self.names.setdefault(name, len(self.names)) for name in names]
        if len(self.names) > self.limit:
            raise PathloomError(self._too_many)
        return np.array(codes, dtype=np.int64)

    def of_cells(self, cells: pa.Array, blank: str = "") -> Ints:
        distinct = pc.dictionary_encode(cells)
        codes = self.of(name or blank for name in distinct.dictionary.to_pylist())
        return codes.take(np.asarray(distinct.indices))


@dataclass(frozen=True)
class Shares:
    """How rows are shared among ids: a matrix of rows by id codes, and each row's taxon code."""

    matrix: csr_array
    taxa: Ints

    @property
    def sizes(self) -> Ints:
        """The number of ids of each row."""
        return np.diff(self.matrix.indptr).astype(np.int64)

    def take(self, rows: Ints | Flags) -> Shares:
        return Shares(self.matrix[rows], self.taxa[rows])


class Tally:
    """The totals of one file.

    Values are added in the order of their rows, so a sample's totals do not depend on the
    other samples or on where blocks end.
    """

    def __init__(self, source: str, kind: IdKind, count_in_full: bool) -> None:
        self.source, self.kind, self.count_in_full = source, kind, count_in_full
        self.samples = Codes(source, "samples", MAX_SAMPLES)
        self.ids = Codes(source, "ids", 2**_ID_BITS)
        self.taxa = Codes(source, "taxa", 2**_TAXON_BITS)
        self.taxa.of([""])  # code 0 is the whole community
        self.rows_read = self.rows_recognised = 0
        self.left_out: list[str] = []
        self._forget_texts()
        self._keys: list[Ints] = [np.empty(0, dtype=np.int64)]
        self._values: list[Floats] = [np.empty(0)]

    def _forget_texts(self) -> None:
        self._texts: pa.Array = pa.array([], pa.string())
        self.text_shares: Shares = Shares(csr_array((0, 2**_ID_BITS)), np.empty(0, dtype=np.int64))

    def shares(self, cells: pa.Array, *, labels: bool) -> Shares:
        """Share rows among the ids in their cells, which are row labels or else lists of ids."""
        if len(self._texts) > 100_000:  # labels with taxa hardly repeat
            self._forget_texts()
        which = self.text_codes(cells, labels=labels)
        return self.text_shares.take(which)

    def text_codes(self, cells: pa.Array, *, labels: bool) -> Ints:
        """Each cell's row in `text_shares`. A text is parsed only the first time it is seen."""
        which = pc.index_in(cells, self._texts)
        if which.null_count:
            new = pc.unique(cells.filter(which.is_null()))
            self._learn(new.to_pylist(), labels)
            self._texts = pa.concat_arrays([self._texts, new])
            which = pc.index_in(cells, self._texts)
        return np.asarray(which, dtype=np.int64)

    def weights(self, sizes: Ints) -> Floats:
        """For rows with these numbers of ids, the part of its row that each id gets."""
        parts = np.ones(len(sizes)) if self.count_in_full else 1 / np.maximum(sizes, 1)
        return np.repeat(parts, sizes)

    def add(self, shares: Shares, samples: Ints, values: Floats) -> None:
        """Add rows by columns of values; `samples` holds their codes and broadcasts to them."""
        entries = shares.matrix.tocoo(copy=False)
        row, code = entries.coords
        parts = (values.take(row, axis=0) * entries.data[:, None]).ravel()
        features = shares.taxa.take(row) << _ID_BITS | code
        by_row = samples.ndim == 2 and len(samples) > 1
        owners = (samples.take(row, axis=0) if by_row else samples) << _ID_BITS + _TAXON_BITS
        present = np.flatnonzero(parts > 0)
        self._keys.append((owners | features[:, None]).take(present))
        self._values.append(parts.take(present))
        if sum(map(len, self._keys[1:])) > max(500_000, 2 * len(self._keys[0])):
            self._compact()

    def result(self, form: Format) -> Samples:
        """End the tally. An id's own row is its total; without one, its taxa add up to it."""
        self._report_left_out()
        self._compact()
        keys, values = self._keys.pop(), self._values.pop()
        if not np.isfinite(values.sum()):
            raise PathloomError(f"{self.source} has values too large to add up. Scale them down.")
        names, found = list(self.samples.names), np.array(list(self.ids.names), dtype=np.str_)
        ids, rank = np.unique(found, return_inverse=True)
        sample = _bits(keys, _ID_BITS + _TAXON_BITS, _SAMPLE_BITS)
        taxon = _bits(keys, _ID_BITS, _TAXON_BITS)
        column = rank.astype(np.int32)[_bits(keys, 0, _ID_BITS)]
        del keys
        taxa = None
        if (part := taxon > 0).any():
            named = {
                "sample": (names, sample),
                "id": (ids.tolist(), column),
                "taxon": (list(self.taxa.names), taxon),
            }
            columns = {
                heading: pd.Categorical.from_codes(codes[part], pd.Index(texts), validate=False)
                for heading, (texts, codes) in named.items()
            }
            taxa = pd.DataFrame({**columns, "value": values[part]}, copy=False)
            del named, taxon
            cell = sample.astype(np.int64) << _ID_BITS | column
            counted = ~part | ~np.isin(cell, cell[~part])
            cell, values = _sums(cell[counted], values[counted])
            sample, column = _bits(cell, _ID_BITS, _SAMPLE_BITS), _bits(cell, 0, _ID_BITS)
        matrix = csr_array((values, (sample, column)), shape=(len(names), len(ids)))
        matrix.sort_indices()
        return Samples(
            format=form.name,
            id_kind=self.kind,
            names=tuple(names),
            ids=ids,
            values=matrix,
            unit=form.unit,
            predicted=form.predicted,
            taxa=taxa,
            rows_read=self.rows_read,
            rows_recognised=self.rows_recognised,
        )

    def _learn(self, texts: list[str], are_labels: bool) -> None:
        parsed = [
            parse_label(text, self.kind) if are_labels else (ids_in(text, self.kind), "")
            for text in texts
        ]
        if len(self.left_out) < 1000:
            self.left_out += [text for text, (ids, _) in zip(texts, parsed, strict=True) if not ids]
        sizes = np.array([len(ids) for ids, _ in parsed], dtype=np.int64)
        codes = self.ids.of(name for ids, _ in parsed for name in ids).astype(np.int32)
        bounds = np.concatenate([[0], sizes.cumsum()], dtype=np.int32)
        matrix = csr_array((self.weights(sizes), codes, bounds), shape=(len(texts), 2**_ID_BITS))
        self.text_shares = Shares(
            vstack([self.text_shares.matrix, matrix], format="csr"),
            np.concatenate([self.text_shares.taxa, self.taxa.of(taxon for _, taxon in parsed)]),
        )

    def _compact(self) -> None:
        self._keys = [np.concatenate(self._keys)]
        self._values = [np.concatenate(self._values)]
        self._keys[0], self._values[0] = _sums(self._keys[0], self._values[0])

    def _report_left_out(self) -> None:
        if not self.ids.names:
            return
        named = [text for text in self.left_out if text not in ("", "-")]
        for level, expected in (logging.INFO, True), (logging.WARNING, False):
            texts = [text for text in named if bool(_EXPECTED.fullmatch(text)) == expected]
            if texts:
                examples = listing(dict.fromkeys(text.partition("|")[0][:40] for text in texts), 5)
                message = "%s: left out rows that name no complete %s: %s."
                logger.log(level, message, self.source, self.kind, examples)


def _bits(keys: Ints, after: int, count: int) -> NDArray[np.int32]:
    """`count` bits of each key, which have so many others `after` them."""
    part = np.right_shift(keys, after, out=np.empty(len(keys), np.int32), casting="unsafe")
    part &= 2**count - 1
    return part


def _sums(keys: Ints, values: Floats) -> tuple[Ints, Floats]:
    """Add up the values of each key, in their order.

    As a product of sparse matrices it takes no sorting, and stays in the processor's cache.
    """
    if not has_repeats(np.sort(keys)):  # as in most tables, and far quicker to tell
        return keys, values
    group, groups = pd.factorize(keys >> _ID_BITS, size_hint=1000)
    ids, each = _bits(keys, 0, _ID_BITS), np.arange(len(keys) + 1, dtype=np.int32)
    by_group = csc_array((values, group.astype(np.int32), each), (len(groups), len(keys))).tocsr()
    by_id = csr_array((np.ones(len(keys)), ids, each), (len(keys), ids.max(initial=0) + 1))
    sums = by_group @ by_id
    return np.repeat(groups << _ID_BITS, np.diff(sums.indptr)) | sums.indices, sums.data
