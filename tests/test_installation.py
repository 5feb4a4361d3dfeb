"""The package as users get it: a wheel, away from the checkout."""

import inspect
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.build import build_wheel

import pathloom
from pathloom.workflow.folders import cache_folder

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(CHECKOUT)
        return zipfile.ZipFile(folder / build_wheel(str(folder)))


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = [path for path in (CHECKOUT / "pathloom").rglob("*") if path.is_file()]
    expected = {
        path.relative_to(CHECKOUT).as_posix() for path in files if "__pycache__" not in path.parts
    }
    assert expected == {name for name in wheel.namelist() if name.startswith("pathloom/")}


def test_the_wheel_runs_the_demo_and_compiles_once_though_it_cannot_be_written(
    graph, wheel, tmp_path, study
):
    site = tmp_path / "site"
    wheel.extractall(site)
    # Permissions do not stop root, but a file in the place of each cache folder does.
    for package in site.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    environment = os.environ | {"PYTHONPATH": str(site), "NUMBA_DEBUG_CACHE": "1"}
    environment |= {
        "PATHLOOM_CACHE": str(cache_folder()),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }

    def run(*arguments):
        command = [sys.executable, "-m", "pathloom", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        ).stdout

    first = run("demo", "--study", study)
    assert "by MCMC" in first
    assert "data saved" in first
    again = run("reactions", "--study", study, "--beta", "2")
    assert "data loaded" in again
    assert "data saved" not in again


def test_help_imports_no_heavy_library():
    code = "import sys, pathloom.cli.app; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {"numpy", "pandas", "neo4j", "numba", "scipy"}.isdisjoint(loaded.stdout.split())


def test_every_function_of_the_api_shows_its_signature():
    # Annotations are evaluated on demand, and those of types imported only for mypy would fail.
    members = (getattr(pathloom, name) for name in pathloom.__all__)
    signatures = [inspect.signature(each) for each in members if inspect.isfunction(each)]
    assert signatures
    assert all(each.return_annotation is not each.empty for each in signatures)
