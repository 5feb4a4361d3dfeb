"""A list that stays small in memory however many samples a study has."""

import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import IO, Any, overload

from pathloom.report.temporary import spilling

IN_MEMORY = 400


class Spool[T](Sequence[T]):
    """Keeps its first items, and the rest in a temporary file that only it reads."""

    def __init__(self, items: Iterable[T], in_memory: int = IN_MEMORY) -> None:
        self._kept: list[T] = []
        self._offsets: list[int] = []
        self._lock = threading.Lock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        for item in items:
            if len(self._kept) < in_memory:
                self._kept.append(item)
            else:
                with spilling():
                    self._offsets.append(self._file.seek(0, os.SEEK_END))
                    pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
                    self._file.flush()

    def __len__(self) -> int:
        return len(self._kept) + len(self._offsets)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[i] for i in at]
        if at < len(self._kept):
            return self._kept[at]
        with self._lock:
            self._file.seek(self._offsets[at - len(self._kept)])
            return pickle.load(self._file)

    def __reduce__(self) -> tuple[Any, ...]:
        return Spool, (list(self),)


def _discard(file: IO[bytes]) -> None:
    """Closing tries a failed write again."""
    with suppress(OSError):
        file.close()
