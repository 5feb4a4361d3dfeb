import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from statsmodels.stats.multitest import multipletests

import pathloom
from pathloom import PathloomError
from pathloom.model.reference import ORTHOLOG_REACTIONS, Kind
from pathloom.model.units import Unit
from pathloom.workflow.connection import connect

QUICK = {"skip": ["intersection", "minpath"], "threads": 1}
MARKER = "K02950"
ODD = "=$\\bad{<&>$"


def analysed(counts, metadata, unit="reads"):
    return pathloom.run(counts, metadata=metadata, unit=unit, db=False, **QUICK)


@pytest.fixture(scope="module")
def metadata(habitats):
    return habitats[1].assign(
        ph=np.random.default_rng(0).normal(7, 1, 12),
        plot=list("abcdef") * 2,
        core=list("aabbccddeeff"),
        study=["x", "y", "z"] * 4,
        lone=["one"] + ["rest"] * 11,
        odd=[ODD] * 6 + ["plain"] * 6,
    )


@pytest.fixture(scope="module")
def results(habitats, metadata):
    return analysed(habitats[0], metadata)


@pytest.fixture(scope="module")
def one_habitat(habitats):
    """Twelve samples of one community with many rare genes, and labels that mean nothing."""
    rng, level = np.random.default_rng(3), habitats[0].iloc[:, :6].mean(axis=1)
    level = level * np.where(rng.random(len(level)) < 0.4, 0.01, 1)
    means = level.to_numpy()[:, None] * rng.lognormal(0, 0.15, (len(level), 12))
    counts = pd.DataFrame(rng.poisson(means), level.index, [f"s{i}" for i in range(12)])
    return counts, pd.DataFrame({"half": ["a"] * 6 + ["b"] * 6}, counts.columns)


def tenth(counts, chance=0.1):
    counts = counts.copy()
    counts.iloc[:, 6:] = np.random.default_rng(4).binomial(counts.iloc[:, 6:], chance)
    return counts


def rows(found, id_):
    return found.table[found.table["id"] == id_]


def test_the_default_is_welchs_test_on_logarithms_with_one_correction(results):
    found = pathloom.compare(results, group="habitat", baseline="soil")
    logs, soil = np.log2(found.values["ortholog"].loc[MARKER]), found.labels == "soil"
    expected = stats.ttest_ind(logs[~soil], logs[soil], equal_var=False)
    row = rows(found, MARKER).iloc[0]
    assert (row["group"], row["baseline"]) == ("sediment", "soil")
    assert row["p"] == pytest.approx(expected.pvalue)
    assert [row["effect_low"], row["effect_high"]] == pytest.approx(expected.confidence_interval())
    assert found.table["q"].to_numpy() == pytest.approx(
        multipletests(found.table["p"], method="fdr_bh")[1]
    )
    assert set(found.table["kind"]) == {"reaction", "pathway", "module", "ortholog"}
    assert rows(found, "M00567").iloc[0]["effect"] > 0


def test_the_papers_tests_run_on_the_stored_results(results):
    found = pathloom.compare(results, group="habitat", test="student", depth="none")
    row = found.table.query("kind == 'reaction' and test == 'student'").iloc[0]
    values = results.reactions.loc[row["id"]]
    assert row["p"] == pytest.approx(stats.ttest_ind(values[:6], values[6:]).pvalue, rel=1e-4)
    by_fisher = pathloom.compare(results, group="habitat", test="fisher", depth="none").table
    expected = (by_fisher.query("kind == 'reaction'")["p"] < 0.05).sum()
    assert found.paper.loc["reactions", "fisher"].item() == expected > 0


@pytest.mark.parametrize(
    ("options", "formula", "term"),
    [
        ({"group": "ph"}, "ph", "ph"),
        (
            {"group": "habitat", "covariates": ["ph", "study"]},
            "habitat + ph + study",
            "habitat[T.soil]",
        ),
        ({"group": "habitat", "pairs": "plot"}, "habitat + plot", "habitat[T.soil]"),
    ],
)
def test_terms_of_the_linear_model_equal_statsmodels(results, metadata, options, formula, term):
    row = rows(pathloom.compare(results, depth="none", **options), MARKER).iloc[0]
    model = smf.ols(f"y ~ {formula}", metadata.assign(y=np.log2(results.orthologs.loc[MARKER])))
    fits = model.fit(), model.fit(cov_type="HC2", use_t=True)
    assert row["effect"] == pytest.approx(fits[0].params[term])
    assert row["p"] == pytest.approx(max(fit.pvalues[term] for fit in fits))


@pytest.mark.parametrize("name", ["study", "metadata_study"])
def test_three_groups_get_an_omnibus_test_and_pairs(results, name):
    found = rows(pathloom.compare(results, group=name, test="welch", depth="none"), MARKER)
    logs = np.log2(results.orthologs.loc[MARKER]).to_numpy()
    expected = stats.f_oneway(logs[::3], logs[1::3], logs[2::3], equal_var=False)
    assert sorted(found["contrast"]) == ["omnibus", "pair", "pair", "pair"]
    assert found.query("contrast == 'omnibus'")["p"].item() == pytest.approx(expected.pvalue)


def test_replicates_are_averaged_within_the_subset(results):
    options = {"replicates": "core", "where": "core!=a", "depth": "none"}
    row = rows(pathloom.compare(results, group="habitat", **options), MARKER).iloc[0]
    means = np.log2(results.orthologs.loc[MARKER].to_numpy().reshape(6, 2).mean(axis=1))
    assert (row["n_group"], row["n_baseline"]) == (2, 3)
    assert row["p_welch"] == pytest.approx(
        stats.ttest_ind(means[1:3], means[3:], equal_var=False).pvalue
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "site"}, "no column 'site'. Choose from: core, habitat"),
        ({}, "Name a column with --group"),
        ({"group": "lone"}, "group one has only one.*--where 'lone!=one'"),
        ({"group": "habitat", "baseline": "sea"}, "Choose from: sediment, soil"),
        ({"group": "habitat", "where": "plot=q"}, "No sample has plot = 'q'"),
        ({"group": "habitat", "where": {"habitat": "soil"}}, "only one group"),
        ({"group": "habitat", "covariates": "core"}, "confounded with core"),
        ({"group": "habitat", "replicates": "plot"}, "differ in habitat"),
        ({"group": "ph", "test": "fisher"}, "groups only"),
        ({"group": "habitat", "min_depth": 1e12}, "Lower --min-depth"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused_with_its_cause(results, options, message):
    with pytest.raises(PathloomError, match=message):
        pathloom.compare(results, **options)


def test_mixed_units_are_refused(results):
    first, *rest = results.analysed
    other = replace(first, sample=replace(first.sample, unit=Unit.RPK))
    with pytest.raises(PathloomError, match=r"mixed units.*rpk of KOs: soil_1"):
        pathloom.compare(replace(results, analysed=[other, *rest]), group="habitat")


@pytest.mark.parametrize("unit", ["reads", "relative", "rpk"])
def test_depth_does_not_pass_for_biology(one_habitat, unit):
    counts, halves = one_habitat
    values = tenth(counts)
    if unit != "reads":
        lengths = np.random.default_rng(5).lognormal(0, 0.4 * (unit == "rpk"), len(values))
        values = values.div(lengths, axis=0).pipe(lambda each: each / each.sum() * 1e6)
    study = analysed(values, halves, unit)
    assert pathloom.compare(study, group="half").significant.empty
    naive, safe = (
        pathloom.cluster(study, group="half", depth=depth, permutations=199).recovery
        for depth in ("none", "common")
    )
    assert naive.loc["enzyme_jaccard", "r_squared"] > 0.4
    assert safe["r_squared"].max() < 0.25


def test_planted_changes_survive_thinning_and_a_shallow_sample_is_named(one_habitat, caplog):
    counts, halves = one_habitat
    planted = counts.index[counts.min(axis=1) > 200][::10]
    values = tenth(counts, np.where(counts.index.isin(planted), 0.4, 0.1)[:, None])
    values["s0"] = np.random.default_rng(6).binomial(values["s0"], 0.001)
    found = pathloom.compare(analysed(values, halves), group="half")
    assert planted.isin(found.significant["id"]).mean() >= 0.8
    assert found.depths.left_out == ["s0"]
    assert "too shallow, with their reads: s0" in caplog.text


def test_groups_of_three_borrow_variance_and_invent_nothing(one_habitat):
    counts, halves = one_habitat
    planted = counts.index[counts.min(axis=1) > 200][::15]
    values = tenth(counts, np.where(counts.index.isin(planted), 0.4, 0.1)[:, None]).iloc[:, 3:9]
    study = analysed(values, halves.iloc[3:9])
    found = pathloom.compare(study, group="half").significant.query("kind == 'ortholog'")
    alone = pathloom.compare(study, group="half", test="welch").significant
    assert planted.isin(found["id"]).mean() >= 0.8 > planted.isin(alone["id"]).mean()
    assert found["id"].isin(planted).mean() > 0.85


def test_a_planted_chain_ranks_first_and_is_named_after_its_module(one_habitat, snapshot):
    counts, halves = one_habitat
    route = ["R04786", "R04787"]
    catalysis = snapshot.link_table(ORTHOLOG_REACTIONS)
    genes = pd.Index(catalysis.loc[catalysis["target"].isin(route), "source"].unique())
    counts = counts.reindex(counts.index.union(genes), fill_value=0)
    counts.loc[genes] = np.tile(np.repeat([0, 300], 6), (len(genes), 1))
    study = analysed(counts, halves)
    chains = pathloom.compare(study, group="half").chains
    first = chains.table.loc[1]
    assert set(route) <= set(first["reactions"].split())
    assert first["higher_in"] == "b"
    assert first["named_after"] in ("M00097", "map00906")
    currency = snapshot.nodes[Kind.COMPOUND]["currency"]
    assert not currency[chains.links["compound"]].any()
    joined = pathloom.compare(study, group="half", all_compounds=True).chains
    assert currency[joined.links["compound"]].any()


def test_a_large_network_is_divided_into_connected_chains(results):
    options = {"group": "habitat", "depth": "none"}
    whole = pathloom.compare(results, chain_steps=10**6, **options).chains
    network = nx.Graph(zip(whole.links["source"], whole.links["target"], strict=True))
    components = {frozenset(own) for own in nx.connected_components(network)}
    assert {frozenset(own.split()) for own in whole.table["reactions"]} == components
    divided = pathloom.compare(results, **options).chains
    chains = {frozenset(own.split()) for own in divided.table["reactions"]}
    assert max(map(len, chains)) <= 30 < max(map(len, components))
    assert {own for own in components if len(own) <= 30} <= chains
    assert all(nx.is_connected(network.subgraph(own)) for own in chains)
    # The habitats were given methanogenesis and the meta-cleavage of catechol.
    assert set(divided.table["named_after"].head(2)) == {"map00680", "M00569"}


def test_a_comparison_with_no_chain_is_still_written(results, tmp_path):
    found = pathloom.compare(results, group="study", chain_p=1e-200, depth="none", out=tmp_path)
    assert found.chains.table.empty
    assert len(pd.read_csv(tmp_path / "comparison.tsv", sep="\t")) == len(found.table)


def test_lists_of_ids_are_compared_without_depth(habitats):
    study = analysed((habitats[0] > 0).astype(int), habitats[1], "presence")
    found = pathloom.compare(study, group="habitat")
    assert found.depths.basis == "unknown"
    assert found.table["p"].min() == pytest.approx(2 / 924)


def test_clusters_follow_scipy_and_recover_the_habitats(results):
    taxa = pd.DataFrame(
        np.repeat(np.eye(2), 6, axis=1) * 50, pd.Index(["B;x", "B;y"]), results.reactions.columns
    )
    found = pathloom.cluster(results, group="habitat", depth="none", linkage="average", taxa=taxa)
    expected = linkage(pdist(results.reactions.T), "average")
    assert found.arrangements["reaction_probability"].linkage == pytest.approx(expected)
    jaccard = found.arrangements["reaction_jaccard"].distances
    assert (squareform(jaccard) == pdist(results.reactions.T > 0, "jaccard")).all()
    assert found.arrangements["unifrac"].distances.iloc[0, -1] == pytest.approx(2 / 3)
    assert found.recovery["adjusted_rand"].tolist() == [1] * 7
    assert found.recovery["p"].max() < 0.02


def test_users_text_stays_text_and_foreign_files_stay(results, tmp_path):
    pathloom.compare(results, group="odd", depth="none", out=tmp_path)
    pathloom.cluster(results, group="odd", depth="none", out=tmp_path)
    network = nx.read_graphml(tmp_path / "chains.graphml")
    assert set(dict(network.nodes(data="higher_in")).values()) == {ODD, "plain"}
    assert f"\t'{ODD}\t" in (tmp_path / "comparison.tsv").read_text()
    for name, first in ("distances", "distance\tsample"), ("comparison_values", "kind\tid"):
        assert (tmp_path / f"{name}.tsv").read_text().startswith(f"{first}\tsoil_1\t")
    assert "$\\bad{" in (tmp_path / "dendrograms.svg").read_text()
    (tmp_path / "run.json").unlink()
    with pytest.raises(PathloomError, match="did not write"):
        pathloom.compare(results, group="odd", out=tmp_path)


def test_a_stored_comparison_is_replaced_goes_stale_and_is_deleted(
    graph, study, habitats, cli, tmp_path
):
    names = ["soil_1", "soil_2", "soil_3", "sediment_1", "sediment_2", "sediment_3"]
    counts, labels = habitats[0][names].iloc[::3], habitats[1].loc[names]
    pathloom.run(counts, metadata=labels, unit="reads", study=study, out=tmp_path, **QUICK)
    printed = cli("compare", "--study", study, "--group", "habitat", "--out", tmp_path)
    assert "Depth in reads" in printed.out, printed.err
    record = json.loads((tmp_path / "run.json").read_text())
    assert {"reactions.tsv", "comparison.tsv"} <= set(record["files"])
    assert list(record["samples"]) == names
    found = pathloom.compare(study, group="habitat", baseline="soil")
    query = """MATCH (c:Comparison {study: $study}) RETURN c.groups,
        COUNT { (c)-[:TESTED]->() }, COUNT { (c)-[:FOUND]->(:Chain)-[:HAS_STEP]->(:Reaction) }"""
    with connect() as database:

        def stored():
            return database.read(lambda tx: tx.run(query, study=study).values())

        steps = found.chains.table["steps"].sum()
        assert stored() == [[["soil", "sediment"], len(found.table), steps]]
        assert pathloom.studies().loc[study, "comparisons_stale"] == 0
        relabel = "MATCH (s:Sample {study: $study, name: 'soil_1'}) SET s.habitat = 'sediment'"
        database.write(lambda tx: tx.run(relabel, study=study).consume())
        assert pathloom.studies().loc[study, "comparisons_stale"] == 1
        pathloom.remove_study(study)
        assert stored() == []
