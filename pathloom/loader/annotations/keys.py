"""Gene ids as 64-bit hashes, which take a fraction of the memory and time of the text.

Among ten million genes, two share a hash in about three files of a million.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathloom.model.arrays import Flags, Ints
from pathloom.model.errors import PathloomError

type Keys = NDArray[np.uint64]

MAX_GENE_BYTES = 1024
_WORD_WEIGHTS = pd.util.hash_array(np.arange(1, MAX_GENE_BYTES // 8 + 2)) | np.uint64(1)


def gene_keys(genes: pa.Array, source: str) -> Keys:
    """The hash of each id, which is 0 for an empty one."""
    longest = pc.max(pc.binary_length(genes)).as_py() or 1
    if longest > MAX_GENE_BYTES:
        raise PathloomError(
            f"{source} has an id beyond the limit of {MAX_GENE_BYTES:,} bytes. Shorten its ids."
        )
    width = -(-longest // 8)
    padded = pc.ascii_rpad(genes, 8 * width, "\0")
    words = np.frombuffer(padded.buffers()[2], np.uint64, len(genes) * width)
    # A word of padding hashes to 0, so a key does not depend on the longest id beside it.
    keys: Keys = pd.util.hash_array(words).reshape(-1, width) @ _WORD_WEIGHTS[:width]
    return keys


def within_samples(keys: Keys, samples: NDArray[np.int32]) -> Keys:
    """Keys that differ by sample, since assemblies reuse each other's gene ids."""
    apart: Keys = keys + samples.astype(np.uint64) * _WORD_WEIGHTS[-1]
    return apart


def has_repeats(keys: Keys | Ints) -> bool:
    """Whether a key is the same as the next."""
    return bool((keys[1:] == keys[:-1]).any())


def key_order(keys: Keys) -> Ints:
    """A stable `argsort`, by way of a plain sort of each key's first bits with its place."""
    places = np.uint64(2 ** len(keys).bit_length() - 1)
    packed = keys & ~places
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    tied = packed[1:] ^ packed[:-1] <= places
    packed &= places
    order = packed.view(np.int64)
    # Where the first bits tie, the last ones decide.
    at = np.flatnonzero(np.append(tied, False) | np.append(False, tied))[: len(keys)]
    order[at] = order[at][keys[order[at]].argsort(kind="stable")]
    return order


class KeyIndex:
    """Finds keys among sorted ones.

    Hashes spread evenly, so a key's first bits lead to within a step or two of its place. A
    binary search would miss the processor's cache at every step.
    """

    def __init__(self, ordered: Keys) -> None:
        bits = len(ordered).bit_length()
        self._keys, self._shift = ordered, np.uint64(64 - bits)
        self._bounds = np.zeros(2**bits + 1, dtype=np.int32)
        np.add.at(self._bounds[1:], (ordered >> self._shift).view(np.int64), np.int32(1))
        self._bounds.cumsum(dtype=np.int32, out=self._bounds)

    def find(self, keys: Keys) -> tuple[Flags, Ints]:
        """Which keys are there, and the places of those that are."""
        last = len(self._keys) - 1
        places = self._bounds.take((keys >> self._shift).view(np.int64)).clip(max=last)
        there = self._keys.take(places)
        short = np.flatnonzero(there < keys)
        while len(short := short[places[short] < last]):
            places[short] += 1
            there[short] = self._keys.take(places[short])
            short = short[there[short] < keys[short]]
        found = there == keys
        return found, places[found].astype(np.int64)
