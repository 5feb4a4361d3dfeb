import json
import os
import sys
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import settings

import pathloom
from pathloom.analysis.abundance.genes import Genes
from pathloom.analysis.simulation.habitats import two_habitats
from pathloom.cli.app import main
from pathloom.graph.database import Database
from pathloom.graph.studies import delete_study, list_studies
from pathloom.loader.kegg.sources import read_reference
from pathloom.model.options import StudySettings
from pathloom.server.local import LocalServer
from pathloom.workflow.folders import cache_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Short-lived servers would spend more on checking and optimising code, and on touching fresh
# memory, than on their work.
SHORT_LIVED = (
    "-XX:TieredStopAtLevel=1 -Xmn256m -XX:+UnlockDiagnosticVMOptions "
    "-XX:-BytecodeVerificationRemote"
)

_numbers = count(1)


def pytest_addoption(parser):
    parser.addoption("--all-faults", action="store_true", help="every fault, not one of each kind")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Tests that share a server go to one process, so that it is set up once."""
    if not config.getoption("--all-faults"):
        further = [item for item in items if item.get_closest_marker("all_faults")]
        config.hook.pytest_deselected(items=further)
        items[:] = [item for item in items if item not in further]
    for item in items:
        needed = {"graph", "second_server", "toy_home"}.intersection(item.fixturenames)
        group = "toy" if "toy_home" in needed else "graph" if needed else item.module.__name__
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test sees the user's database. Only the downloads are shared."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        patch.setenv("PATHLOOM_HOME", str(home))
        patch.setenv("PATHLOOM_JAVA_OPTIONS", SHORT_LIVED)
        yield home
    LocalServer(home, cache_folder()).stop()


@pytest.fixture(scope="session")
def shared_data():
    """Real public data, kept beside the checkout because it cannot be redistributed."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is not here")
    return folder


@pytest.fixture(scope="session")
def snapshot():
    return read_reference("snapshot", cache_folder())


@pytest.fixture(scope="session")
def habitats(snapshot):
    """Simulated read counts (KOs by soil_1..6 and sediment_1..6) and their `habitat`."""
    counts, metadata = two_habitats(Genes.of(snapshot, StudySettings()), np.random.default_rng(1))
    return counts[counts.any(axis=1)], metadata


@pytest.fixture(scope="session")
def graph(own_home):
    """The connection to a real server that holds the snapshot. Commands use it by default.

    Tests share it: they use studies of their own, and undo any global edit.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PATHLOOM_JAVA_OPTIONS")  # This one lives long enough.
        connection = LocalServer(own_home, cache_folder()).start()
    pathloom.load_reference()
    return connection


@pytest.fixture(scope="session")
def second_server(tmp_path_factory):
    server = LocalServer(tmp_path_factory.mktemp("second"), cache_folder())
    yield server
    server.stop()


@pytest.fixture
def empty_graph(second_server, monkeypatch):
    """The connection to another real server, emptied, which `NEO4J_URI` now selects."""
    connection = second_server.start()
    monkeypatch.setenv("NEO4J_URI", connection.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", connection.password)
    pathloom.query("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS", write=True)
    return connection


@pytest.fixture
def study(request):
    """A study name that no other test has.

    Studies whose names start with it leave the shared graph afterwards, or each later call of
    `studies` would read them all.
    """
    name = f"study{next(_numbers)}"
    graph = request.getfixturevalue("graph") if "graph" in request.fixturenames else None
    yield name
    if graph:
        with Database(graph) as database:
            for row in list_studies(database):
                if row["study"].startswith(name):
                    delete_study(database, row["study"])


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process. Any exception that users would see as a traceback fails."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pathloom", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
