"""How many commits a database has had from others than Pathloom.

Each of Pathloom's own changes adds one to a count in the graph, and the server numbers all
commits. While the difference stays the same, nobody else has changed anything.
"""

import base64
import re
from collections import deque
from collections.abc import Collection

# Community Edition gives its last commit's number nowhere but in bookmarks. Neo4j's BookmarkFormat
# packs them as [database's UUID, number], []. One of any other form tells nothing.
_BOOKMARK = re.compile(
    rb"\x91\xcc\x10.{16}(?:([\0-\x7f])|\xc9(..)|\xca(.{4})|\xcb(.{8}))\x90", re.S
)
_ENCODED = re.compile(r"FB:((?:[A-Za-z\d+/=]{4})+)")


def last_commit(bookmarks: Collection[str]) -> int | None:
    """The number of the commit that a session's bookmarks stand for, if they show it."""
    encoded = _ENCODED.fullmatch(" ".join(bookmarks))
    packed = encoded and _BOOKMARK.fullmatch(base64.b64decode(encoded[1]))
    return int.from_bytes(b"".join(packed.groups(b""))) if packed else None


class OutsideCommits:
    """Readings of that difference."""

    def __init__(self) -> None:
        self._readings: deque[int | None] = deque([None, None], maxlen=2)

    def note(self, own: int, bookmarks: Collection[str]) -> None:
        """Take a reading from a transaction's count and the bookmarks after it."""
        last = last_commit(bookmarks)
        self._readings.append(None if last is None else last - own)

    @property
    def count(self) -> int | None:
        """The last reading if the one before agrees, since a rival's commit can blur either."""
        earlier, later = tuple(self._readings)
        return later if earlier == later else None
