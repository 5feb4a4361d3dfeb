"""Where the work on samples runs: in local threads, or on a Dask cluster."""

import os
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from pathloom.model.errors import PathloomError
from pathloom.model.threads import Workers, bounded_map, thread_pool

WRITERS = 2
"""Transactions that are open at once. More would only wait for each other's locks."""

_CONNECT_SECONDS = 10


def thread_count(threads: int | None) -> int:
    """The given number, or the CPUs that this process may use."""
    if threads is None:
        return os.process_cpu_count() or 1
    if threads < 1:
        raise PathloomError(f"The option threads must be at least 1, not {threads}.")
    return threads


def spread[T, R](
    function: Callable[[T], R], items: Iterable[T], threads: int, scheduler: str | None
) -> Iterator[R]:
    """Map over local threads, or over the workers of a Dask scheduler."""
    if scheduler is None:
        # The work only computes, and one sample can take long enough to make Ctrl-C seem dead.
        with thread_pool(threads, wait=False) as pool:
            yield from bounded_map(pool, function, items, threads)
        return
    with dask_client(scheduler) as client:
        # The function holds the reference, so it travels once, as a task that Dask can redo.
        shared = client.submit(_unpack, zlib.compress(pickle.dumps(function), 1))
        submit = partial(client.get_executor(pure=False).submit, _call, shared)
        yield from Workers(submit, lambda: max(1, sum(client.nthreads().values()))).map(items)


@contextmanager
def dask_client(address: str) -> Iterator[Any]:
    """A connection to a scheduler whose failures name their cause."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise PathloomError(
            "--scheduler needs Dask. Install Pathloom with its extra `dask`."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PathloomError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Check that it is running."
        ) from error
    with client:
        try:
            yield client
        except (KilledWorker, CancelledError, ModuleNotFoundError) as error:
            raise PathloomError(
                f"The Dask cluster could not finish ({error!r}). Check that its workers have this "
                "Pathloom and 1 GB each, then run the command again."
            ) from error


def _unpack(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


def _call[T, R](function: Callable[[T], R], item: T) -> R:
    return function(item)
