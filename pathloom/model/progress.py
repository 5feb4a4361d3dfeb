"""How long work reports its progress without knowing who is watching."""

from collections.abc import Iterable
from typing import Protocol


class Progress(Protocol):
    """Passes `items` through, showing how many of `total` are done."""

    def __call__[T](self, items: Iterable[T], description: str, total: int) -> Iterable[T]: ...


def silent[T](items: Iterable[T], description: str, total: int) -> Iterable[T]:
    """Show nothing."""
    return items
