"""`query`: Cypher, or a query of the library by name."""

import difflib
import re
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pathloom.cypher.library import LibraryQuery, library
from pathloom.model.errors import PathloomError, listing
from pathloom.model.progress import Progress, silent
from pathloom.workflow.connection import connect

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.graph.queries import Rows


def query(
    text: str | None = None,
    /,
    *,
    write: bool = False,
    progress: Progress = silent,
    **parameters: Any,
) -> "pd.DataFrame":  # noqa: UP037 (inspect.signature would evaluate it)
    """Run Cypher or a named query, with keywords as its parameters. With neither, list the library.

    It only reads unless `write` is set.
    """
    import pandas as pd

    columns, rows, _ = query_rows(text, parameters, write=write, progress=progress)
    return pd.DataFrame(rows, columns=columns)


def query_rows(
    text: str | None, parameters: Mapping[str, Any], *, write: bool, progress: Progress
) -> Rows:
    """The same, as plain values."""
    _import_driver_alone()
    from pathloom.graph.queries import Rows, run_query
    from pathloom.workflow.arguments import check, completed

    if text is None:
        rows = [[q.name, q.description, _signature(q)] for q in library().values()]
        return Rows(["name", "description", "parameters"], rows, {})
    named = _named(text) if re.fullmatch(r"[\w-]+", text) else None
    if named:
        text, parameters = named.text, completed(named, parameters)
    with connect(progress) as database:
        if named:
            check(database, named, parameters)
        return run_query(database, text, parameters, write=write)


def _import_driver_alone() -> None:
    """Keep the driver from importing array libraries, which would take half a command's time.

    It wants them only to accept their types as parameters, and no caller has such a value unless
    its library is imported already.
    """
    hidden = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]


def _signature(named: LibraryQuery) -> str:
    return " ".join(f"[{name}]" if name in named.defaults else name for name in named.parameters)


def _named(name: str) -> LibraryQuery:
    queries = library()
    if found := queries.get(name.replace("_", "-").lower()):
        return found
    near = difflib.get_close_matches(name, queries)
    hint = f"Did you mean {listing(near)}?" if near else "`pathloom query` lists them."
    raise PathloomError(f"The library has no query called {name}. {hint}")
