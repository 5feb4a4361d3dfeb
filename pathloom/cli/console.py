"""The terminal: results on standard output; messages and progress on standard error."""

import json
import logging
import math
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Any

from pathloom.report.cells import text_cell

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console


class Format(StrEnum):
    """How rows are printed."""

    TABLE = "table"
    TSV = "tsv"
    JSON = "json"


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else None)


def show_messages() -> None:
    """Print what the workflow logs."""
    logger = logging.getLogger("pathloom")
    logger.handlers = [_Messages()]
    logger.setLevel(logging.INFO)


def say(message: str, style: str | None = None) -> None:
    """Print a message as it is: never as markup, and never broken over lines."""
    _errors().print(
        message, style=style, markup=False, emoji=False, highlight=False, soft_wrap=True
    )


def progress[T](items: Iterable[T], description: str, total: int) -> Iterable[T]:
    """A progress bar on a terminal, and one line in a log."""
    from rich.progress import track

    return track(items, description, total, console=_errors()) if total else items


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    """Print rows of plain values."""
    if form is Format.JSON:
        objects = [dict(zip(columns, map(_finite, row), strict=True)) for row in rows]
        print(json.dumps(objects, default=str))
    elif form is Format.TSV:
        for row in (columns, *rows):
            print("\t".join(text_cell(_text(cell)) for cell in row))
    else:
        _print_table(columns, list(rows))


def print_frame(frame: pd.DataFrame, form: Format = Format.TABLE) -> None:
    """Print a DataFrame with its index."""
    flat = frame.reset_index()
    print_rows([str(name) for name in flat], flat.astype(object).to_numpy().tolist(), form)


def _print_table(columns: Sequence[str], rows: list[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    numeric = [all(not isinstance(row[i], str | list) for row in rows) for i in range(len(columns))]
    headings = (
        Column(Text(name), justify="right" if is_number else "left", overflow="fold")
        for name, is_number in zip(columns, numeric, strict=True)
    )
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_text(cell, "{:.4g}")) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, list):
        return [_finite(item) for item in value]
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text(value: Any, floats: str = "{!r}") -> str:
    value = _finite(value)
    if isinstance(value, float):
        return floats.format(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


@cache
def _errors() -> Console:
    from rich.console import Console

    return Console(stderr=True)
