"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use and keep the machine code on disk.

    Kernels release the interpreter lock, so threads run them in parallel, and they divide by
    zero as NumPy does.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
