"""Array types, and the checksum of arrays."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]
type Texts = NDArray[np.str_]


def checksum(*parts: NDArray[Any] | object) -> str:
    """SHA-256 over arrays, by their content, and plain values, by their `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        if not isinstance(part, np.ndarray):
            content = repr(part).encode()
        elif part.dtype.kind in "UO":
            content = "\0".join(part.tolist()).encode()
        else:
            content = part.tobytes()
        digest.update(len(content).to_bytes(8) + content)
    return digest.hexdigest()
