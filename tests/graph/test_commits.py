import base64
from concurrent.futures import ThreadPoolExecutor

import pytest

import pathloom
from pathloom.graph.commits import last_commit, outside_commits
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
        return outside_commits(database)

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


def test_no_commit_is_miscounted_among_writers_at_once(graph, study):
    def write(number):
        query = "CREATE (:Study {name: $name})"
        database.write(lambda tx: tx.run(query, name=f"{study}-{number}").consume())
        database.change("write/delete_study", study=f"{study}-{number}")

    with connect() as database, ThreadPoolExecutor(4) as pool:
        write(0)
        before = outside_commits(database)
        list(pool.map(write, range(80)))
        assert outside_commits(database) == before is not None
