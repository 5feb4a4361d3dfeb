"""Two commands at once."""

import time

import pytest

import pathloom
from pathloom.server.local import LocalServer
from pathloom.workflow.folders import cache_folder
from tests.faults.commands import DEADLINE
from tests.faults.studies import NAMES, OPTIONS, litter_in, samples_of, tables_in, write_table


@pytest.fixture
def together(launch):
    """Starts a run for each file, folder and study, and lets none get ahead before it writes."""

    def checked(command):
        return lambda: "Samples for study" in command.output

    def start(*runs, options=()):
        commands = [
            launch("run", file, "--out", out, "--study", study, *OPTIONS, *options)
            for file, out, study in runs
        ]
        waiting, deadline = commands, time.monotonic() + DEADLINE
        while waiting := [each for each in waiting if not each.holds_if(checked(each))]:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        for command in commands:
            command.resume()
        return commands

    return start


@pytest.fixture
def halves(tmp_path):
    return [write_table(tmp_path / f"{i}.tsv", 1, NAMES[i : i + 8]) for i in (0, 8)]


@pytest.mark.parametrize("folders", ["aa", pytest.param("ab", marks=pytest.mark.all_faults)])
def test_two_runs_of_the_same_samples_both_finish(
    server, versions, together, study, tmp_path, folders
):
    old = versions[0]
    for command in together(*((old.file, tmp_path / name, study) for name in folders)):
        command.succeeds()
    assert samples_of(study) == old.analysed
    for name in folders:
        assert tables_in(tmp_path / name) == old.tables
        assert not litter_in(tmp_path / name)


@pytest.mark.all_faults
def test_two_runs_add_their_own_samples_to_one_study(
    server, versions, together, halves, study, tmp_path
):
    for command in together(*((file, tmp_path / file.stem, study) for file in halves)):
        command.succeeds()
    assert samples_of(study) == versions[0].analysed


@pytest.mark.parametrize("options", [(), ("--no-db",)], ids=["graph", "no-db"])
@pytest.mark.all_faults
def test_two_runs_into_one_folder_never_drop_each_others_samples(
    server, together, halves, study, tmp_path, cli, options
):
    out = tmp_path / "out"
    commands = together(*((file, out, study) for file in halves), options=options)
    codes = [command.finish() for command in commands]
    assert sorted(codes) == [0, 1], [command.output for command in commands]
    late = codes.index(1)
    assert "Another run" in commands[late].error()
    assert cli("run", halves[late], "--out", out, "--study", study, *OPTIONS, *options).code == 0
    header = (out / "reactions.tsv").read_text().partition("\n")[0]
    assert sorted(header.split("\t")[1:]) == NAMES
    assert not litter_in(out)


@pytest.mark.all_faults
def test_two_runs_of_different_values_under_one_name_never_mix(
    server, versions, together, study, tmp_path
):
    runs = [(each.file, tmp_path / each.file.stem, study) for each in versions]
    for command, version in zip(together(*runs), versions, strict=True):
        if command.finish():
            assert "--replace" in command.error()
        else:
            assert tables_in(tmp_path / version.file.stem) == version.tables
    whole = [state for each in versions for state in (each.loaded, each.analysed)]
    for name, sample in samples_of(study).items():
        assert sample in [state[name] for state in whole]


def test_runs_on_two_studies_leave_each_other_alone(server, versions, together, study, tmp_path):
    names = [study + each.file.stem for each in versions]
    runs = [(each.file, tmp_path / name, name) for each, name in zip(versions, names, strict=True)]
    for command, version, name in zip(together(*runs), versions, names, strict=True):
        command.succeeds()
        assert samples_of(name) == version.analysed
        assert tables_in(tmp_path / name) == version.tables


@pytest.mark.all_faults
def test_two_first_runs_share_one_new_server_and_reference(
    together, tmp_path, monkeypatch, request
):
    monkeypatch.setenv("PATHLOOM_HOME", str(tmp_path / "home"))
    request.addfinalizer(LocalServer(tmp_path / "home", cache_folder()).stop)
    file = write_table(tmp_path / "ko.tsv", 1, NAMES[:2])
    commands = together(*((file, tmp_path / name, name) for name in "ab"))
    for command in commands:
        command.succeeds()
    outputs = "".join(command.output for command in commands)
    assert outputs.count("Starting Neo4j") == outputs.count("Loaded KEGG") == 1
    assert samples_of("a") == samples_of("b") != {}
    assert tables_in(tmp_path / "a") == tables_in(tmp_path / "b")
    assert pathloom.studies()["samples"].to_dict() == {"a": 2, "b": 2}
