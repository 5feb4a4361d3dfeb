"""Edits from a file, or from any other plain values."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

from pathloom.model.edits import CURRENCIES, DEFINITIONS, LINKS, STATES, Edit, EditKind
from pathloom.model.errors import PathloomError

_REACTION = (r"R\d{5}", "a reaction such as R06989")
_SUBJECTS = {
    LINKS: (r"K\d{5}|\d+\.\d+\.\d+\.\d+", "a KO or an EC number"),
    STATES: _REACTION,
    CURRENCIES: (r"[CG]\d{5}", "a compound such as C00025"),
    DEFINITIONS: (r"(?![KRCG]\d{5}$)[A-Za-z_]\w*", "an id of letters, digits and _"),
}
_PATHWAY = r"(?i)[\s,;]*(K\d{5}\b[\s,;]*)+"


def read_edits(source: Path) -> list[Edit]:
    """The edits of a file that `curate export` wrote, or of a run.json."""
    try:
        content = json.loads(source.read_text("utf-8-sig"))
    except OSError as error:
        raise PathloomError(f"Cannot read {source}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise PathloomError(
            f"{source} is not JSON ({error}). Give a file from `pathloom curate export`."
        ) from None
    rows = content.get("edits") if isinstance(content, dict) else content
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise PathloomError(f"{source} holds no edits. Give a file from `pathloom curate export`.")
    return [parse_edit(row) for row in rows]


def parse_edit(properties: Mapping[str, Any]) -> Edit:
    """An edit from its properties, checked for form."""
    given = {f.name: properties.get(f.name) for f in fields(Edit)}
    texts: dict[str, Any] = {k: str(v) for k, v in given.items() if v not in (None, "")}
    if "kind" in texts:
        texts["kind"] = texts["kind"].strip().lower()

    def fault(problem: str) -> PathloomError:
        return PathloomError(f"Edit {texts.get('id', 'without an id')}: {problem}")

    if missing := [name for name in ("id", "kind", "subject") if name not in texts]:
        raise fault(f"it has no {missing[0]}. Give it one.")
    if texts["kind"] not in list(EditKind):
        raise fault(f"{texts['kind']!r} is no kind of edit. Choose from: {', '.join(EditKind)}.")
    if not isinstance(given["undone"], bool | None):
        raise fault(f"undone is {given['undone']!r}. Make it true or false, without quotes.")
    edit = Edit(**{**texts, "kind": EditKind(texts["kind"]), "undone": bool(given["undone"])})
    pattern, wanted = next(form for kinds, form in _SUBJECTS.items() if edit.kind in kinds)
    if not re.fullmatch(pattern, edit.subject):
        raise fault(f"{edit.subject!r} is not {wanted}.")
    if edit.kind in LINKS and not re.fullmatch(_REACTION[0], edit.object or ""):
        raise fault(f"{edit.object!r} is not {_REACTION[1]}.")
    if edit.kind is EditKind.MODULE and not edit.object:
        raise fault("a module needs a definition.")
    if edit.kind is EditKind.PATHWAY and not re.fullmatch(_PATHWAY, edit.object or ""):
        raise fault(f"{edit.object!r} is not a list of KOs, such as 'K00844 K01810'.")
    if edit.sample and not (edit.study and edit.kind in STATES):
        raise fault("only a known reaction can be for one sample, and it needs the study too.")
    try:
        _ = edit.time and datetime.fromisoformat(edit.time)
    except ValueError:
        raise fault(f"its time {edit.time!r} is not like 2030-01-31T12:00:00Z.") from None
    return edit
