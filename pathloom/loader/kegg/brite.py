"""BRITE hierarchies of pathways, KOs and modules, as JSON or as `.keg` text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from pathloom.loader.kegg.draft import Draft
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind

type Branch = tuple[str, ...]

_JSON_START = re.compile(r'\{\s*"name"\s*:\s*"(?:br08901|ko0000[12])"')
_TEXT_START = re.compile(r"\+[A-Z]\t(?:Map number|KO|Module)\b")
_MARKUP = re.compile(r"</?(?:a|b)\b[^>]*>")
_PATHWAY = re.compile(r"(\d{5}) +(.*?)( \[PATH:(?:ko|map)\d{5}\])?")
_ORTHOLOG = re.compile(r"(K\d{5}) +(.*)")
_MODULE = re.compile(r"(M\d{5}) +(.*?)((?: \[(?:PATH|BR):.*)?)")


def is_json(head: str) -> bool:
    return bool(_JSON_START.match(head))


def is_text(head: str) -> bool:
    return bool(_TEXT_START.match(head))


def read_json(stream: TextIO, draft: Draft) -> None:
    root = json.load(stream)
    _add(_json_branches(root, ()), draft, only_maps=root["name"] == "br08901")


def read_text(stream: TextIO, draft: Draft) -> None:
    text = stream.read().strip()
    if not re.search(r"^!\s*(?:\n#.*|\n)*\Z", text, re.MULTILINE):
        raise PathloomError("the hierarchy does not end with its closing line, !")
    lines = text.splitlines()
    _add(_text_branches(lines), draft, only_maps="Map number" in lines[0])


def _json_branches(parent: dict[str, Any], above: Branch) -> Iterator[Branch]:
    for child in parent.get("children", ()):
        branch = (*above, child.get("name") or "")
        yield branch
        yield from _json_branches(child, branch)


def _text_branches(lines: Iterable[str]) -> Iterator[Branch]:
    """A line's first letter is its depth."""
    branch: Branch = ()
    for line in lines:
        if "A" <= line[:1] <= "Z" and (label := _MARKUP.sub("", line[1:]).strip()):
            branch = (*branch[: ord(line[0]) - ord("A")], label)
            yield branch


def _add(branches: Iterable[Branch], draft: Draft, *, only_maps: bool) -> None:
    """Outside the hierarchy of maps, a numbered heading is a pathway only if it links to one."""
    for *above, label in branches:
        if match := _ORTHOLOG.fullmatch(label):
            draft.describe_ortholog(match[1], match[2])
            if above and "[PATH:" in above[-1]:
                pathways = above[-1].partition("[PATH:")[2]
                draft.link_text(Kind.ORTHOLOG, match[1], Kind.PATHWAY, pathways)
        elif match := _MODULE.fullmatch(label):
            draft.describe(Kind.MODULE, match[1], name=match[2], **_classes(above))
            pathways = match[3].partition("[BR:")[0]
            draft.link_text(Kind.MODULE, match[1], Kind.PATHWAY, pathways)
        elif len(above) == 2 and (match := _PATHWAY.fullmatch(label)) and (only_maps or match[3]):
            draft.describe(Kind.PATHWAY, f"map{match[1]}", name=match[2], **_classes(above))


def _classes(above: list[str]) -> dict[str, str]:
    names = (re.sub(r"^\d{5} ", "", label) for label in reversed(above))
    return dict(zip(("subcategory", "category"), names, strict=False))
