import base64

import pytest

import pathloom
from pathloom.graph.commits import last_commit
from pathloom.workflow.connection import connect


def bookmark(packed):
    return "FB:" + base64.b64encode(b"\x91\xcc\x10" + b"\n" * 16 + packed + b"\x90").decode()


@pytest.mark.parametrize(
    ("bookmarks", "expected"),
    [
        ([bookmark(b"\x0a")], 10),
        ([bookmark(b"\xc9\x01\x00")], 256),
        ([bookmark(b"\xca\x00\x01\x00\x00")], 2**16),
        ([bookmark(b"\xcb\x00\x00\x00\x01\x00\x00\x00\x00")], 2**32),
        ([bookmark(b"\x01\x02")], None),
        ([bookmark(b"\x01"), bookmark(b"\x02")], None),
        (["neo4j:bookmark:v1:tx7"], None),
        ([], None),
    ],
)
def test_only_a_bookmark_of_the_known_form_gives_a_number(bookmarks, expected):
    assert last_commit(bookmarks) == expected


def test_each_outside_commit_counts_and_none_of_pathlooms(graph, study):
    def outside():
        database.look_for_outside_commits()
        return database.outside_commits.count

    def make(tx):
        tx.run("CREATE (:Study {name: $name})", name=study).consume()

    with connect() as database:
        database.write(make)
        database.change("write/delete_study", study=study)
        before = outside()
        for _ in range(70):  # Past 127 commits, their numbers are packed in another way.
            database.write(make)
            database.change("write/delete_study", study=study)
        database.change("write/delete_study", study=study)
        assert outside() == before
        for query in "CREATE (:Study {name: $name})", "MATCH (s:Study {name: $name}) DELETE s":
            pathloom.query(query, name=study, write=True)
        assert outside() == before + 2
