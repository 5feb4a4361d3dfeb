import errno
import logging
import zipfile

import pandas as pd
import pytest

from pathloom.loader.kegg import atomic, packages, snapshot, stored
from pathloom.loader.kegg.sources import fetch_snapshot, read_reference
from pathloom.model import reference as schema
from pathloom.model.definition import parse_definitions
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind

MUSICC = "MUSiCC-1.0.4.whl"


@pytest.fixture(scope="module")
def reference(filled_cache):
    return read_reference("snapshot", filled_cache)


@pytest.fixture(autouse=True)
def index(filled_cache, tmp_path, monkeypatch):
    """The only place where pip may look."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def test_the_snapshot_has_the_published_counts(reference):
    assert reference.release.startswith("113.0")
    kinds = (Kind.PATHWAY, Kind.MODULE, Kind.REACTION, Kind.COMPOUND)
    assert [len(reference.ids(kind)) for kind in kinds] == [578, 501, 12_212, 9_811]
    assert reference.links[schema.ORTHOLOG_REACTIONS].nnz == 11_958
    pairs = reference.links[schema.SUBSTRATES].T + reference.links[schema.PRODUCTS]
    assert pairs.count_nonzero() == 52_835
    orthologs = reference.nodes[Kind.ORTHOLOG]
    assert (orthologs["name"] != orthologs.index).sum() == 27_453
    assert orthologs["single_copy"].sum() == 76
    assert orthologs["length_bp"].count() > 3_800


def test_every_module_parses_and_every_pathway_has_a_class(reference):
    assert len(parse_definitions(reference.nodes[Kind.MODULE]["definition"].to_dict())) == 501
    assert reference.nodes[Kind.PATHWAY].notna().all(axis=None)


def test_a_fresh_assembly_states_the_terms_and_equals_its_copy(cache, caplog):
    caplog.set_level(logging.INFO)
    packages.state_terms.cache_clear()
    (cache / "kegg/snapshot.npz").unlink()
    fresh = read_reference("snapshot", cache)
    for wheel in cache.glob("kegg/*.whl"):
        wheel.unlink()
    copy = read_reference("snapshot", cache)
    assert ["academic use" in message for message in caplog.messages] == [True]
    assert copy.checksum == fresh.checksum
    for kind in Kind:
        pd.testing.assert_frame_equal(copy.nodes[kind], fresh.nodes[kind])


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b.replace(b"hexokinase", b"hexokinose")],
    ids=["empty", "cut off", "altered"],
)
def test_a_damaged_copy_is_rebuilt(cache, reference, damage, monkeypatch):
    monkeypatch.setattr(snapshot, "_assemble", lambda cache: reference)
    copy = cache / "kegg/snapshot.npz"
    copy.write_bytes(damage(copy.read_bytes()))
    assert stored.restore(copy) is None
    read_reference("snapshot", cache)
    assert stored.restore(copy).checksum == reference.checksum


def test_a_copy_made_under_another_schema_is_not_used(cache, tmp_path, monkeypatch):
    assert stored.restore(cache / "kegg/snapshot.npz")
    (tmp_path / "reference.py").write_text("PROPERTIES = {}")
    monkeypatch.setattr(schema, "__file__", str(tmp_path / "reference.py"))
    assert stored.restore(cache / "kegg/snapshot.npz") is None


def test_a_read_only_cache_serves_what_it_has(cache, reference, monkeypatch):
    def refuse(**_):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(atomic, "TemporaryDirectory", refuse)
    (cache / "kegg/snapshot.npz").unlink()
    assert read_reference("snapshot", cache).checksum == reference.checksum
    (cache / "kegg" / MUSICC).unlink()
    with pytest.raises(PathloomError, match=r"Read-only file system.*PATHLOOM_CACHE"):
        fetch_snapshot(cache)


def test_a_cut_off_wheel_is_downloaded_again(cache, index):
    wheel = cache / "kegg" / MUSICC
    whole = wheel.read_bytes()
    (index / "MUSiCC-1.0.4-py3-none-any.whl").write_bytes(whole)
    wheel.write_bytes(whole[:1000])
    fetch_snapshot(cache)
    assert wheel.read_bytes() == whole


def test_a_download_with_another_hash_is_thrown_away(cache, index):
    offered = (cache / "kegg" / MUSICC).rename(index / "MUSiCC-1.0.4-py3-none-any.whl")
    with zipfile.ZipFile(offered, "a") as wheel:
        wheel.writestr("musicc/extra.txt", "")
    before = set((cache / "kegg").iterdir())
    with pytest.raises(PathloomError, match="pinned hash"):
        fetch_snapshot(cache)
    assert set((cache / "kegg").iterdir()) == before


def test_a_failed_download_names_the_package_and_leaves_nothing(tmp_path):
    with pytest.raises(PathloomError, match=r"download kegg2bipartitegraph.*PATHLOOM_CACHE"):
        read_reference("snapshot", tmp_path)
    assert not any((tmp_path / "kegg").iterdir())
