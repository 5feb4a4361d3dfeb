import pytest

import pathloom
from pathloom.workflow import round_trip

NAMES = ["soil_1", "soil_2"]


@pytest.fixture
def read(graph, habitats, study, monkeypatch):
    """Runs `abundance` on a study that is up to date, and gives the samples that it read."""
    names, original = [], round_trip.read_sample

    def recorded(tx, stored, **options):
        names.append(stored.properties["name"])
        return original(tx, stored, **options)

    def read(**options):
        names.clear()
        done = pathloom.abundance(study, tables=False, skip="intersection", **options)
        return sorted(names), done.summary("abundance")

    monkeypatch.setattr(round_trip, "read_sample", recorded)
    pathloom.load_samples(habitats[0][NAMES], study=study, unit="reads")
    read()
    read()  # Neo4j itself commits each property name that is new to it.
    return read


def test_one_more_sample_is_analysed_without_reading_the_others(read, habitats, study):
    names, before = read()
    assert names == []
    pathloom.load_samples(habitats[0][["soil_3"]], study=study, unit="reads")
    names, after = read()
    assert names == ["soil_3"]
    assert after.loc[NAMES].equals(before)
    assert read()[0] == []


def test_whatever_could_outdate_a_result_has_it_read_again(read, habitats, study):
    scale = read()[1]["scale"]
    doubling = """MATCH (:Sample {study: $study, name: 'soil_1'})-[has:HAS_ORTHOLOG]->()
        SET has.value = 2 * has.value"""
    pathloom.query(doubling, study=study, write=True)
    names, summary = read()
    assert names == NAMES
    assert (summary["scale"] / scale).tolist() == pytest.approx([2, 1])

    other = habitats[0][["soil_3"]].set_axis(["soil_2"], axis=1)
    pathloom.load_samples(other, study=study, unit="reads", replace=True)
    assert read()[0] == ["soil_2"]
    pathloom.load_samples(other, study=study, unit="reads", newest_ko="K99999")
    assert read()[0] == ["soil_2"]
    assert read(read_length=90)[0] == NAMES
    assert read(all_pathways=True)[0] == NAMES
