"""Studies and their settings, into and out of the graph."""

from typing import Any

from pathloom.graph.comparisons import delete_comparisons
from pathloom.graph.database import Database
from pathloom.graph.samples import sample_checksums
from pathloom.model.options import CustomModule, Model, StudySettings
from pathloom.model.study import Study

_MODULE_LISTS = ("module_ids", "module_names", "module_definitions")


def list_studies(database: Database) -> list[dict[str, Any]]:
    """Each study's name, number of samples and origin."""
    return [dict(row) for row in database.rows("read/studies")]


def pull_study(database: Database, name: str) -> Study | None:
    """The study of this name, if there is one."""
    for [stored] in database.rows("read/study", study=name):
        settings = StudySettings(
            stored["read_length"],
            stored["min_overlap"],
            dict(zip(stored["length_ids"], stored["lengths"], strict=True)),
            tuple(stored["markers"]),
            tuple(map(CustomModule, *(stored[key] for key in _MODULE_LISTS), strict=True)),
        )
        model = Model(stored["model"]) if "model" in stored else None
        return Study(name, settings, stored.get("folder"), stored["simulated"], model)
    return None


def push_study(database: Database, study: Study) -> None:
    """Create the study, or update it if it differs."""
    if pull_study(database, study.name) == study:
        return
    settings = study.settings
    properties = {
        "folder": study.folder,
        "simulated": study.simulated,
        "model": study.model and study.model.value,
        "read_length": settings.read_length,
        "min_overlap": settings.min_overlap,
        "length_ids": list(settings.lengths),
        "lengths": list(settings.lengths.values()),
        "markers": list(settings.markers),
        **{key: [module[i] for module in settings.modules] for i, key in enumerate(_MODULE_LISTS)},
    }
    database.change("write/study", study=study.name, properties=properties)


def delete_study(database: Database, name: str) -> None:
    """Remove a study, a whole sample at a time, and nothing that other studies use."""
    delete_comparisons(database, name)
    for sample in sample_checksums(database, name):
        database.change("write/delete_sample", study=name, name=sample)
    database.change("write/delete_idle_runs", study=name)
    database.change("write/delete_study", study=name)
