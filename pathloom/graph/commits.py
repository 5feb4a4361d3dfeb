"""How many commits a database has had from others than Pathloom.

Each of Pathloom's own changes adds one to a count in the graph, and the server numbers all
commits. While the difference stays the same, nobody else has changed anything.
"""

import base64
import re
from collections.abc import Collection

from pathloom import cypher
from pathloom.graph.database import Database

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


def outside_commits(database: Database) -> int | None:
    """That difference if two readings agree, since a rival's commit can blur either."""

    def reading() -> int | None:
        [own], marks = database.bookmarked(lambda tx: tx.run(cypher.text("read/commits")).value())
        last = last_commit(marks)
        return None if last is None else last - own

    first = reading()
    return first if first == reading() else None
