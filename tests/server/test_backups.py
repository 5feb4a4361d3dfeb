"""`db backup` and `db restore`, on one home that the tests leave able to start."""

import json
import os
import shutil
import signal
import stat
import sys
import zipfile
from io import BytesIO, StringIO

import pyarrow as pa
import pytest

import pathloom
from pathloom.graph.reference import push_reference
from pathloom.server.archive import DUMP, MANIFEST
from pathloom.server.layout import Layout
from pathloom.server.local import LocalServer
from pathloom.server.process import find_admin
from pathloom.workflow import backups
from pathloom.workflow.connection import connect
from tests.faults import studies
from tests.faults.commands import Command

REASON = "Long enough (and mixed enough!) for Neo4j to store it as plain text, not packed."
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")


def everything():
    queries = (
        "MATCH (n) RETURN labels(n), properties(n)",
        "MATCH (a)-[r]->(b) RETURN coalesce(a.id, a.name), type(r), properties(r), b.id, b.name",
        "SHOW INDEXES YIELD name, labelsOrTypes, properties, owningConstraint",
    )
    with connect() as database:
        return [sorted(map(repr, studies.ask(database, query))) for query in queries]


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory, filled_cache):
    """A home with a curated study, its backup, and what it held at the time."""
    folder = tmp_path_factory.mktemp("backups")
    home, file = folder / "my home", folder / "my graph.backup"
    server = LocalServer(home, filled_cache)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATHLOOM_HOME", str(home))
        try:
            with connect() as database:
                push_reference(database, studies.reference())
            pathloom.curate("reject_link", "K00001", "R00000", reason=REASON)
            table = studies.write_table(folder / "ko.tsv", 1, ["a", "b"])
            pathloom.run(table, study="kept", unit="rpk", skip=["intersection"])
            held = everything()
            backups.backup(file)
            assert server.status().running
            pathloom.query("CREATE (:Later)", write=True)
            yield server, file, held
        finally:
            server.stop()


@pytest.fixture
def terminal(monkeypatch):
    """Types an answer."""

    def answer(text):
        monkeypatch.setattr(sys, "stdin", StringIO(text))
        sys.stdin.isatty = lambda: True

    return answer


def rewritten(content, name, new):
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(out := BytesIO(), "w") as zip_:
        for each in old.namelist():
            zip_.writestr(each, new(old.read(each)) if each == name else old.read(each))
    return out.getvalue()


def with_manifest(**changes):
    return lambda content: rewritten(
        content, MANIFEST, lambda old: json.dumps(json.loads(old) | changes)
    )


@posix_only
def test_a_backup_is_private_and_holds_no_login(backed_up):
    server, file, _ = backed_up
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with zipfile.ZipFile(file) as archive:
        assert archive.namelist() == [MANIFEST, DUMP]
        store = pa.CompressedInputStream(pa.py_buffer(archive.read(DUMP)[4:]), "zstd").read()
    assert REASON.encode() in store
    assert server.password().encode() not in store + file.read_bytes()
    assert b"SHA-256," not in store


def test_a_backup_overwrites_nothing(backed_up, cli):
    file = backed_up[1]
    before = file.read_bytes()
    assert "already exists" in cli("db", "backup", file).err
    assert "not a folder" in cli("db", "backup", file.parent / "absent" / "new").err
    assert file.read_bytes() == before


def test_an_unused_home_has_nothing_to_back_up(home, tmp_path, monkeypatch, cli):
    monkeypatch.setenv("PATHLOOM_HOME", str(home))
    assert "no database to back up" in cli("db", "backup", tmp_path / "new").err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("command", "remedy"), [("backup", "dump"), ("restore", "load")])
def test_another_server_is_left_to_its_own_tools(tmp_path, monkeypatch, cli, command, remedy):
    monkeypatch.setenv("NEO4J_URI", "bolt://graph.invalid")
    outcome = cli("db", command, tmp_path / "file")
    assert outcome.code == 1
    assert f"neo4j-admin database {remedy}" in outcome.err


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content[:-100], "is damaged"),
        (lambda content: content[:5000] + b"spoilt" + content[5006:], "is damaged"),
        (lambda content: b"id\tsample\n", "not written by"),
        (with_manifest(graph_format=99), "newer Pathloom"),
        (with_manifest(neo4j="2026.01.0"), "newer Pathloom"),
        (lambda content: rewritten(content, DUMP, lambda dump: dump[:9000]), "was not restored"),
    ],
    ids=["cut", "altered", "foreign", "newer graph", "newer store", "bad dump"],
)
def test_an_unusable_backup_changes_nothing(backed_up, tmp_path, cli, spoil, message):
    server, file, _ = backed_up
    before, status = everything(), server.status()
    (tmp_path / "bad").write_bytes(spoil(file.read_bytes()))
    outcome = cli("db", "restore", tmp_path / "bad", "--yes")
    assert outcome.code == 1
    assert message in outcome.err
    assert server.status() == status
    assert everything() == before
    assert not Layout(status.home).scratch.exists()


@posix_only
@pytest.mark.parametrize("action", ["backup", "restore"])
@pytest.mark.all_faults
def test_a_killed_backup_or_restore_leaves_the_database_whole(backed_up, tmp_path, action):
    server, file, _ = backed_up
    before, layout = everything(), Layout(server.status().home)
    arguments = [tmp_path / "new"] if action == "backup" else [file, "--yes"]
    command = Command(["db", action, *arguments])
    try:
        command.hold_when(lambda: find_admin(layout))
        command.process.kill()
        assert command.finish() == -signal.SIGKILL
    finally:
        command.close()
    assert everything() == before
    assert not list(tmp_path.iterdir())
    assert not layout.scratch.exists()
    assert not find_admin(layout)


def test_a_restore_cut_off_between_two_stores_goes_back_to_the_old_one(backed_up):
    server = backed_up[0]
    before, layout = everything(), Layout(server.status().home)
    server.stop()
    (layout.scratch / "data").mkdir(parents=True)
    layout.data.rename(layout.replaced_data)
    assert server.has_database()
    assert everything() == before


def test_restore_asks_and_then_brings_back_everything(backed_up, cli, terminal):
    server, file, held = backed_up
    before, login = everything(), server.start()
    assert "Add --yes" in cli("db", "restore", file).err
    terminal("n\n")
    assert cli("db", "restore", file).code == 1
    assert everything() == before != held
    terminal("y\n")
    assert cli("db", "restore", file).code == 0
    assert server.start() == login
    assert everything() == held


@pytest.mark.all_faults
def test_restore_replaces_even_a_broken_store(backed_up, cli):
    server, file, held = backed_up
    login = server.start()
    server.stop()
    shutil.rmtree(server.status().home / "data" / "transactions" / "neo4j")
    assert "cannot open the graph" in cli("db", "start").err
    assert not server.status().running
    assert cli("db", "restore", file, "--yes").code == 0
    assert server.start() == login
    assert everything() == held


@pytest.mark.all_faults
def test_a_new_home_gets_everything_but_the_password(backed_up, new_server, home, monkeypatch):
    server, file, held = backed_up
    server.stop()
    monkeypatch.setenv("PATHLOOM_HOME", str(home))
    backups.restore(file)
    assert everything() == held
    assert pathloom.edits()["reason"].tolist() == [REASON]
    assert new_server.password() != server.password()
