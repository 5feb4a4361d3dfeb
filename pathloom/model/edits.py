"""Curators' edits: what each kind says, and when two contradict each other."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from pathloom.model.errors import PathloomError


class EditKind(StrEnum):
    """What an edit says of its `subject` and `object`."""

    REJECT_LINK = "reject_link"
    """The KO or EC number does not catalyse the reaction."""
    ADD_LINK = "add_link"
    """It does."""
    PRESENT = "present"
    """The reaction is known to be there."""
    ABSENT = "absent"
    """It is known not to be."""
    CURRENCY = "currency"
    """The compound does not link reactions."""
    NOT_CURRENCY = "not_currency"
    """It does."""
    MODULE = "module"
    """The module has this definition."""
    PATHWAY = "pathway"
    """The pathway has these KOs."""


LINKS = (EditKind.REJECT_LINK, EditKind.ADD_LINK)
STATES = (EditKind.PRESENT, EditKind.ABSENT)
CURRENCIES = (EditKind.CURRENCY, EditKind.NOT_CURRENCY)
DEFINITIONS = (EditKind.MODULE, EditKind.PATHWAY)


@dataclass(frozen=True)
class Edit:
    """One edit. With no `study` it is global; with no `sample` it holds for the whole study.

    Attributes:
        name: What a defined module or pathway is called.
        time: When it was made, in ISO 8601.
    """

    id: str
    kind: EditKind
    subject: str
    object: str | None = None
    study: str | None = None
    sample: str | None = None
    name: str | None = None
    author: str = ""
    time: str = ""
    reason: str = ""
    undone: bool = False

    def __str__(self) -> str:
        what = " ".join(filter(None, (self.kind, self.subject, self.object)))
        where = " of ".join(filter(None, (self.sample, self.study))) or "all studies"
        return f"{self.id} ({what}, in {where})"

    @property
    def topic(self) -> tuple[str, ...]:
        """What the edit is about. Only edits on one topic can contradict each other."""
        if self.kind in LINKS:
            return (self.subject, str(self.object))
        return (self.subject,)

    def overlaps(self, other: Edit) -> bool:
        """Whether some sample falls under both."""
        scopes = ((self.study, other.study), (self.sample, other.sample))
        return all(None in pair or pair[0] == pair[1] for pair in scopes)


def in_force(edits: Iterable[Edit], study: str) -> tuple[Edit, ...]:
    """The edits that apply to a study."""
    return tuple(edit for edit in edits if not edit.undone and edit.study in (None, study))


def refuse_contradictions(edits: Iterable[Edit]) -> None:
    """Fail, naming both, if two edits that are not undone say different things of one sample."""
    by_topic = defaultdict(list)
    for edit in edits:
        if not edit.undone:
            by_topic[edit.topic].append(edit)
    for same_topic in by_topic.values():
        for first, second in combinations(same_topic, 2):
            if (first.kind, first.object) != (second.kind, second.object) and first.overlaps(
                second
            ):
                raise PathloomError(
                    f"Edit {second} contradicts edit {first}. If the earlier one no longer holds, "
                    f"take it back with `pathloom curate undo {first.id}`."
                )
