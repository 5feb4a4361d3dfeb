"""The arguments of a library query: complete, of the right type, and known to the graph."""

from collections.abc import Mapping
from typing import Any

from pathloom.cypher.library import LibraryQuery
from pathloom.graph import lookup
from pathloom.graph.database import Database
from pathloom.model.errors import PathloomError, listing

NETWORKS = ("Pathway", "Module", "Chain", "Reaction")
"""The labels of what can be seen as a network of reactions."""

_LABELS = {
    "enzyme": ("Ortholog", "Enzyme"),
    "reaction": ("Reaction",),
    **dict.fromkeys(("compound", "source", "target"), ("Compound",)),
}
"""What an id must be, by the name of its parameter. One called `id` declares that itself."""

_TESTED = ("reaction", "pathway", "module", "ortholog")


def completed(named: LibraryQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given arguments with the defaults. A name that looks like a number is text."""
    arguments = {**named.defaults, **{k: v for k, v in given.items() if v is not None}}
    if odd := sorted(set(arguments) ^ set(named.parameters)):
        wanted = "; ".join(f"{name} ({meaning})" for name, meaning in named.parameters.items())
        verb = "has no" if odd[0] in arguments else "needs the"
        raise PathloomError(
            f"The query {named.name} {verb} parameter {odd[0]}. It takes, each as "
            f"--param NAME=VALUE: {wanted}."
        )
    if str(arguments.get("kind") or _TESTED[0]).lower() not in _TESTED:
        raise PathloomError(f"Unknown kind {arguments['kind']}. Choose from: {listing(_TESTED)}.")
    return {
        name: _typed(name, value, named.defaults.get(name)) for name, value in arguments.items()
    }


def check(database: Database, named: LibraryQuery, arguments: Mapping[str, Any]) -> None:
    """Refuse a study, sample, column or id that the graph lacks."""
    compares = ":Comparison" in named.text
    reads_samples = compares or ":Sample" in named.text or ":Run" in named.text
    study = chosen_study(
        database,
        arguments.get("study"),
        arguments.get("sample"),
        needed=reads_samples and "study" in arguments,
    )
    if study and compares:
        lookup.check_comparison(database, study, arguments["column"])
    elif study and arguments.get("column"):
        lookup.check_column(database, study, arguments["column"])
    elif arguments.get("value") is not None:
        raise PathloomError("A value needs its column. Add --param column=NAME.")
    for name, meaning in named.parameters.items():
        declared = [label for label in NETWORKS if label.lower() in meaning]
        if labels := declared if name == "id" else _LABELS.get(name):
            lookup.label_of(database, study, arguments[name], labels)


def chosen_study(
    database: Database, name: str | None, sample: str | None, *, needed: bool = False
) -> str | None:
    """The study that is meant, which must have the sample. None if none is clear or needed."""
    study = lookup.find_study(database, name)
    if study is None and (needed or name or sample):
        from pathloom.workflow.studies import existing_study  # Slow to import; names the choices.

        study = existing_study(database, name).name
    if study and sample is not None:
        lookup.check_sample(database, study, sample)
    return study


def _typed(name: str, value: Any, default: Any) -> Any:
    if not isinstance(default, int | float):
        return value if value is None or name == "value" else str(value)
    if type(value) not in (int, type(default)) or value < 0:
        wanted = "a whole number" if isinstance(default, int) else "a number"
        raise PathloomError(f"The parameter {name} must be {wanted} from 0 up, not {value!r}.")
    return value
