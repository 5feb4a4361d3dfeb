"""Work on a stream of items at once and in order, with only a few of them in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

_AHEAD = 4


@contextmanager
def thread_pool(threads: int, *, wait: bool = True) -> Iterator[Executor]:
    """Threads suffice, as the kernels release the interpreter lock.

    An error drops queued work and, without `wait`, abandons the work that has begun.
    """
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(wait, cancel_futures=True)


@dataclass(frozen=True)
class Workers:
    """Something that takes items, and how many of them it can work on at present."""

    submit: Callable[[Any], Future[Any]]
    count: Callable[[], int]

    def map(self, items: Iterable[Any]) -> Iterator[Any]:
        """Results in order, taking items only fast enough to keep the workers busy."""
        pending: deque[Future[Any]] = deque()
        for item in items:
            pending.append(self.submit(item))
            while pending and (pending[0].done() or len(pending) > _AHEAD * self.count()):
                yield _awaited(pending.popleft())
        while pending:
            yield _awaited(pending.popleft())


def _awaited[R](future: Future[R]) -> R:
    """Wake now and then, or a Ctrl-C that reaches another thread would never be seen."""
    while not futures.wait([future], timeout=0.2).done:
        pass
    return future.result()


def bounded_map[T, R](
    pool: Executor, function: Callable[[T], R], items: Iterable[T], workers: int
) -> Iterator[R]:
    """`Workers.map` on a pool of this many threads."""
    return Workers(lambda item: pool.submit(function, item), lambda: workers).map(items)
