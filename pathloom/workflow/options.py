"""The keyword options of the Python API, sorted into their groups."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathloom.model.errors import PathloomError, listing

if TYPE_CHECKING:
    import pandas as pd

type File = str | os.PathLike[str]
type Source = File | pd.DataFrame
type Sources = Source | Iterable[Source]

PAPER_MARKER_SET = "sharon2011"


@dataclass(frozen=True)
class SampleOptions:
    """What users say about the samples that they load.

    Attributes:
        total_reads: A number for every sample, or a table of sample and reads.
        newest_ko: The last KO in the annotator's database.
    """

    metadata: Source | None = None
    unit: str | None = None
    total_reads: File | float | Mapping[str, float] | None = None
    newest_ko: str | None = None
    replace: bool = False


@dataclass(frozen=True)
class SettingOptions:
    """Changes to a study's settings. None keeps what the study has."""

    read_length: int | None = None
    min_overlap: int | None = None
    lengths: File | None = None
    markers: File | None = None
    modules: File | None = None


def check_names(options: Mapping[str, Any], *groups: Any) -> None:
    """Refuse keywords that belong to none of the groups."""
    known = sorted({field.name for group in groups for field in fields(group)})
    if unknown := sorted(set(options).difference(known)):
        raise PathloomError(
            f"Unknown option {listing(unknown)}. Choose from: {listing(known, 99)}."
        )


def pick[Group](group: type[Group], options: Mapping[str, Any]) -> Group:
    """The group's own keywords, with its defaults for those that are not given or None."""
    names = {field.name for field in fields(group)}  # type: ignore[arg-type]
    return group(**{name: options[name] for name in names if options.get(name) is not None})


def as_sources(sources: Sources) -> list[Path | pd.DataFrame]:
    """One source or several, as a list."""
    import pandas as pd

    if isinstance(sources, str | os.PathLike | pd.DataFrame):
        return [as_source(sources)]
    return [as_source(source) for source in sources]


def as_source(source: Source) -> Path | pd.DataFrame:
    """A path as a `Path`, and a DataFrame as it is."""
    return Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
