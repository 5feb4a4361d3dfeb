import os
import subprocess
from contextlib import ExitStack, suppress

import pytest

import pathloom
from pathloom.graph.reference import push_reference
from pathloom.server.local import LocalServer
from pathloom.workflow.connection import connect
from pathloom.workflow.folders import cache_folder
from tests.faults import studies
from tests.faults.commands import Command
from tests.faults.phases import Phase, Undisturbed

MOMENTS = 20

collect_ignore_glob = [] if os.name == "posix" else ["test_*.py"]


def pytest_generate_tests(metafunc):
    """Without `--all-faults`, one moment of the phases that hold every kind of write."""
    every = metafunc.config.getoption("--all-faults")
    if marker := metafunc.definition.get_closest_marker("phases"):
        phases = [name for name in marker.args if every or name in ("replacing", "exporting")]
        metafunc.parametrize("phase", phases, indirect=True)
    if "moment" in metafunc.fixturenames:
        metafunc.parametrize("moment", range(MOMENTS if every else 1))


@pytest.fixture(scope="session")
def toy_home(tmp_path_factory):
    """A home whose server may be killed."""
    home = tmp_path_factory.mktemp("faults")
    yield home
    LocalServer(home, cache_folder()).stop()


@pytest.fixture(scope="session")
def versions(toy_home, tmp_path_factory):
    """An old and a new table of the same samples, each run with nothing going wrong."""
    folder = tmp_path_factory.mktemp("undisturbed")

    def undisturbed(study, seed):
        file = studies.write_table(folder / f"{study}.tsv", seed)
        pathloom.load_samples(file, study=study, unit="rpk")
        loaded = studies.samples_of(study)
        pathloom.run(out=folder / study, study=study, skip=["intersection"])
        analysed = studies.samples_of(study)
        assert {"HAS_REACTION", "HAS_PATHWAY", "HAS_MODULE"} <= set(analysed["s00"])
        return Undisturbed(file, loaded, analysed, studies.tables_in(folder / study))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATHLOOM_HOME", str(toy_home))
        with connect() as database:
            push_reference(database, studies.reference())
        return undisturbed("old", 1), undisturbed("new", 2)


@pytest.fixture
def server(toy_home, versions, monkeypatch):
    """The running server that commands use."""
    monkeypatch.setenv("PATHLOOM_HOME", str(toy_home))
    server = LocalServer(toy_home, cache_folder())
    server.start()
    return server


@pytest.fixture
def launch():
    """Starts commands, none of which outlives the test."""
    with ExitStack() as stack:

        def start(*arguments, **environment):
            command = Command(arguments, **environment)
            stack.callback(command.close)
            return command

        yield start


@pytest.fixture
def phase(request, server, versions, study, tmp_path, cli, launch):
    return Phase(request.param, study, tmp_path / "out", *versions, cli, launch)


@pytest.fixture
def small_disk(tmp_path):
    """A folder on a file system of its own, and a function that sets the room left on it."""
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small tmpfs needs Linux and root")

    def leave(room):
        with (folder / "ballast").open("ab", buffering=0) as ballast:
            with suppress(OSError):
                while True:
                    ballast.write(bytes(2**20))
            ballast.truncate(max(0, ballast.tell() - room))

    yield folder, leave
    subprocess.run(["umount", "--lazy", folder], check=True)
