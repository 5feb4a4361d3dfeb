"""A disk that fills up, and the same command once there is room."""

import pytest

from pathloom.graph.reference import push_reference
from pathloom.report.spool import IN_MEMORY
from pathloom.server.local import LocalServer
from pathloom.workflow.connection import connect
from pathloom.workflow.folders import cache_folder
from tests.faults.phases import Phase
from tests.faults.studies import OPTIONS, litter_in, reference, tables_in, write_table

KB = 1024
PLENTY = 2**40


def test_a_full_output_folder_keeps_its_earlier_files(
    server, versions, small_disk, study, cli, launch
):
    disk, leave = small_disk
    phase = Phase("exporting", study, disk / "out", *versions, cli, launch)
    leave(64 * KB)
    message = launch(*phase.arguments).error()
    assert f"{phase.out}: No space left" in message
    assert tables_in(phase.out) == phase.old.tables
    assert not litter_in(phase.out)
    leave(PLENTY)
    phase.assert_finishes()


@pytest.mark.all_faults
def test_a_full_temporary_folder_is_named(small_disk, tmp_path, launch):
    disk, leave = small_disk
    file = write_table(tmp_path / "ko.tsv", 1, [f"s{i}" for i in range(IN_MEMORY + 8)])
    quick = ("--no-db", "--skip", "abundance", *OPTIONS)
    arguments = ("run", file, "--out", tmp_path / "out", *quick)
    leave(8 * KB)
    message = launch(*arguments, TMPDIR=disk).error()
    assert f"{disk}: No space left" in message
    assert "TMPDIR" in message
    assert not tables_in(tmp_path / "out")
    leave(PLENTY)
    launch(*arguments, TMPDIR=disk).succeeds()
    assert [path.name for path in disk.iterdir()] == ["ballast"]


@pytest.fixture
def small_server(versions, small_disk, monkeypatch):
    home = small_disk[0] / "home"
    monkeypatch.setenv("PATHLOOM_HOME", str(home))
    server = LocalServer(home, cache_folder())
    yield server
    server.stop()


@pytest.mark.all_faults
def test_a_full_database_disk_is_named_and_loses_nothing(
    small_server, versions, small_disk, study, tmp_path, cli, launch
):
    leave = small_disk[1]
    leave(0)
    assert "No space left" in cli("db", "start").err
    leave(PLENTY)
    with connect() as database:
        push_reference(database, reference())
    phase = Phase("replacing", study, tmp_path / "out", *versions, cli, launch)
    command = phase.held_at(0)
    leave(0)
    command.resume()
    for message in (command.error(), cli(*phase.arguments).err):
        assert "disk is full" in message
        assert "pathloom db stop" in message
    leave(PLENTY)
    assert cli("db", "stop").code == 0
    phase.assert_cut_short()
    phase.assert_finishes()
