"""Each named query on the real server, against an answer worked out in memory."""

import json
from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom.cypher.library import library
from pathloom.model import reference as schema
from pathloom.model.reference import Kind

pytest_plugins = ["tests.workbench"]


@pytest.fixture(params=["bench", "curated"])
def either(request, graph):
    """A study without edits and one with, each with a sample's name."""
    study = request.getfixturevalue(request.param)
    return study, study.results.reactions.columns[0]


def column(frame, key, value):
    return dict(zip(frame[key], frame[value], strict=True))


def drawn(frame):
    """The reactions of a drawing, each with the compounds joined to it."""
    return {row.reaction["id"]: {link[2]["id"] for link in row.links} for row in frame.itertuples()}


def test_a_parameter_has_one_default_throughout_so_that_browser_can_set_them_all():
    pairs = {pair for query in library().values() for pair in query.defaults.items()}
    assert len(pairs) == len(dict(pairs))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("(S)-lactate", "C00186"),
        ("NAD+", "C00003"),
        ("nadp+", "C00006"),
        ("H+", "C00080"),
        ("cis,cis-Muconate", "C02480"),
        ("acetyl-CoA", "C00024"),
        ("k01856", "K01856"),
        ("5.5.1.1", "5.5.1.1"),
        ("recA", "K03553"),
        ("benzoate degrad", "map00362"),
        ("sediment_2", "sediment_2"),
    ],
)
def test_find_puts_what_a_person_means_first(bench, text, first):
    assert pathloom.query("find", text=text)["id"][0] == first


@pytest.mark.parametrize("text", ["[EC:1.13", "a AND", '"ATP', "NOT", "\\", "*", "", "x~2^", "/a"])
def test_find_reads_lucene_syntax_as_text(graph, text):
    found = pathloom.query("find", text=text)
    assert list(found) == ["kind", "id", "name"]
    assert found.empty or any(character.isalnum() for character in text)


def test_samples_are_chosen_by_metadata(bench):
    metadata = bench.metadata
    assert bench.ask("samples")["sample"].tolist() == list(metadata.index)
    for name, value in [("habitat", "soil"), ("study", "north"), ("depth", 5)]:
        found = bench.ask("samples", column=name, value=value)
        assert found["sample"].tolist() == list(metadata.index[metadata[name] == value])


def test_uncertain_reactions_are_those_nearest_to_a_half(bench):
    found = bench.ask("uncertain-reactions", sample="12", limit=30)
    expected = bench.results.reactions["12"]
    assert found["probability"].tolist() == expected[found["reaction"]].tolist()
    assert (found["probability"] - 0.5).abs().tolist() == sorted((expected - 0.5).abs())[:30]


def test_enzyme_by_group_counts_a_missing_relationship_as_zero(bench):
    probabilities, links = bench.results.reactions, bench.results.reference.link_table
    patchy = probabilities.index[(probabilities == 0).any(axis=1) & (probabilities > 0).any(axis=1)]
    catalysis = links(schema.ORTHOLOG_REACTIONS)
    for enzyme in ("K00128", catalysis.loc[catalysis["target"].isin(patchy), "source"].iloc[0]):
        found = bench.ask("enzyme-by-group", enzyme=enzyme, column="study")
        own = probabilities.reindex(bench.targets(schema.ORTHOLOG_REACTIONS, enzyme), fill_value=0)
        expected = own.T.groupby(bench.metadata["study"]).mean().T.stack()
        assert found.set_index(["reaction", "group"])["probability"].to_dict() == pytest.approx(
            expected.to_dict()
        )


def test_links_follow_only_the_edits_in_force(bench, curated):
    kegg = set(bench.targets(schema.ORTHOLOG_REACTIONS, "K00128"))
    found = curated.ask("enzyme-by-group", enzyme="K00128", column="site")
    assert {"R00631", "R01752", "R00264"} < kegg
    assert set(found["reaction"]) == kegg - {"R00264"} | {"R00002"}


@pytest.mark.parametrize("reaction", ["R00264", "R00002"])
def test_reaction_enzymes_names_who_made_each_link(either, snapshot, reaction):
    def enzymes(reference):
        relations = (schema.ORTHOLOG_REACTIONS, schema.ENZYME_REACTIONS)
        links = pd.concat(map(reference.link_table, relations))
        return set(links.loc[links["target"] == reaction, "source"])

    study, _ = either
    assert column(study.ask("reaction-enzymes", reaction=reaction), "enzyme", "source") == {
        enzyme: "KEGG" if enzyme in enzymes(snapshot) else "curator"
        for enzyme in enzymes(study.results.reference)
    }


def test_promiscuous_enzymes_have_the_most_reactions(either):
    study, sample = either
    links = study.results.reference.link_table(schema.ORTHOLOG_REACTIONS)
    links = links[links["source"].isin(study.results.analysed[0].sample.ids)]
    links["p"] = links["target"].map(study.results.reactions[sample]).fillna(0)
    expected = links.groupby("source")["p"].agg(["size", "sum"]).query("size > 1")
    expected = expected.sort_values("size", ascending=False, kind="stable")
    found = study.ask("promiscuous-enzymes", sample=sample, limit=10_000)
    assert found["enzyme"].tolist() == list(expected.index)
    assert found[["reactions", "expected"]].to_numpy() == pytest.approx(expected.to_numpy())


def test_compound_reactions_are_the_samples_own(bench):
    sides, probability = bench.sides(), bench.results.reactions["soil_1"]
    found = bench.ask("compound-reactions", compound="C00022", sample="soil_1", limit=999)
    assert column(found, "reaction", "probability") == {
        id_: p for id_, p in probability.items() if p and "C00022" in set.union(*sides[id_])
    }


def test_variable_reactions_have_the_largest_deviation(bench):
    found, table = bench.ask("variable-reactions"), bench.results.reactions
    deviation = table.std(axis=1, ddof=0)
    assert found["deviation"].tolist() == pytest.approx(deviation.nlargest(20).tolist())
    assert found["mean"].tolist() == pytest.approx(
        table.loc[found["reaction"]].mean(axis=1).tolist()
    )


def test_network_gives_a_pathways_reactions_with_probabilities_and_no_currency(either):
    study, sample = either
    found, sides = study.ask("network", id="map00620", sample=sample), study.sides()
    names = study.results.reference.nodes[Kind.COMPOUND]["name"]
    reactions = study.targets(schema.PATHWAY_REACTIONS, "map00620")
    expected = study.results.reactions[sample].reindex(reactions, fill_value=0)
    assert column(found, "reaction", "probability") == expected.to_dict()
    for row in found.itertuples():
        left, right = ({names[id_] for id_ in side} for side in sides[row.reaction])
        assert (set(row.substrates), set(row.products)) == (left, right)


def test_draw_follows_currency_marks(either):
    study, _ = either
    sides, reactions = study.sides(), study.targets(schema.MODULE_REACTIONS, "M00569")
    found = drawn(study.ask("draw", id="M00569"))
    assert found == {reaction: set.union(*sides[reaction]) for reaction in reactions}
    shown = set.union(*found.values()) & {"C00007", "C00022"}
    assert shown == {"C00007" if study.study == "curated" else "C00022"}


def test_a_defined_pathway_has_the_curated_reactions_of_its_genes(curated):
    genes = ("K00128", "K03381")
    expected = {r for gene in genes for r in curated.targets(schema.ORTHOLOG_REACTIONS, gene)}
    assert set(drawn(curated.ask("draw", id="map00010"))) == expected


def test_genes_of_a_pathway_come_with_their_values(either):
    study, sample = either
    own = study.results.analysed[0].sample
    members = study.targets(schema.PATHWAY_ORTHOLOGS, "map00010")
    expected = pd.Series(own.values, own.ids).reindex(members, fill_value=0)
    found = study.ask("genes", id="map00010", sample=sample)
    assert column(found, "ortholog", "value") == expected.to_dict()


def test_genes_of_a_defined_module_include_those_of_the_modules_it_names(curated):
    inner = curated.targets(schema.MODULE_ORTHOLOGS, "M00568")
    found = curated.ask("genes", id="nested", sample="one")
    assert set(found["ortholog"]) == {"K00128", "K00844", "K01810", *inner}


def test_taxa_share_out_a_pathways_genes(curated, habitats):
    counts = habitats[0]["soil_1"]
    inside = counts.index.isin(curated.targets(schema.PATHWAY_ORTHOLOGS, "map00362"))
    even = np.arange(len(counts)) % 2 == 0
    parts = {
        "g__A.s__A_a": counts[inside].sum(),
        "g__B.s__B_x": 2 * counts[inside & even].sum(),
        "g__B.s__B_y": 2 * counts[inside & ~even].sum(),
    }
    found = curated.ask("taxa", id="map00362", sample="one")
    assert column(found, "taxon", "value") == parts
    assert found["share"].sum() == pytest.approx(3 / 4)


def walks(sides, probability):
    """A state is a compound with the reaction that led to it, so that no walk turns back."""
    exits, graph = {}, nx.DiGraph()
    for reaction, p in probability[probability > 0].items():
        for start, end in (sides[reaction], sides[reaction][::-1]):
            for compound in start:
                exits.setdefault(compound, []).extend((to, reaction, p) for to in end)
    for compound, reaction in {(to, by) for own in exits.values() for to, by, _ in own}:
        graph.add_edge((compound, reaction), ("end", compound), weight=0)
        for to, by, p in exits.get(compound, ()):
            graph.add_edge(("start", compound), (to, by), weight=1e-9 - np.log(p))
            if by != reaction:
                graph.add_edge((compound, reaction), (to, by), weight=1e-9 - np.log(p))
    return graph


def test_route_is_as_likely_as_dijkstras(either):
    study, sample = either
    sides, probability = study.sides(), study.results.reactions[sample]
    costs, paths = nx.single_source_dijkstra(walks(sides, probability), ("start", "C00031"))
    simple = sorted(
        node[1]
        for node, path in paths.items()
        if node[0] == "end"
        and len({id_ for state in path[:-1] for id_ in state}) == 2 * len(path) - 2
        and 4 < len(path) < 30
    )
    for target in simple[:: len(simple) // 5]:
        found = study.ask("route", sample=sample, source="C00031", target=target)
        assert -np.log(found["probability"]).sum() == pytest.approx(costs["end", target], abs=1e-6)
        assert found["probability"].tolist() == probability[found["reaction"]].tolist()
        assert found["reaction"].is_unique
        assert found["compound"].iloc[-1] == target
        hops = pairwise(["C00031", *found["compound"]])
        for reaction, (start, end) in zip(found["reaction"], hops, strict=True):
            left, right = sides[reaction]
            assert (start in left and end in right) or (start in right and end in left)


def test_route_is_empty_beyond_its_steps_and_may_end_at_a_currency_compound(bench):
    assert bench.ask("route", sample="soil_1", source="C00090", target="C00846", steps=1).empty
    found = bench.ask("route", sample="soil_1", source="C00022", target="C00011")
    assert found["compound"].iloc[-1] == "C00011"


def test_dead_ends_are_in_one_likely_reaction(either):
    study, sample = either
    sides, probability = study.sides(), study.results.reactions[sample]
    uses = Counter(c for r in probability.index[probability >= 0.7] for c in set.union(*sides[r]))
    found = study.ask("dead-ends", sample=sample, minimum=0.7, limit=10_000)
    assert set(found["compound"]) == {compound for compound, n in uses.items() if n == 1}


def test_routes_and_dead_ends_respect_a_reactions_direction(bench):
    def direct(direction):
        text = "MATCH (r:Reaction {id: 'R00817'}) SET r.direction = $direction"
        pathloom.query(text, direction=direction, write=True)

    def ways():
        ends = ["C00090", "C02480"]
        return [
            len(
                bench.ask(
                    "route",
                    sample="soil_1",
                    source=a,
                    target=b,
                    steps=1,
                )
            )
            for a, b in (ends, ends[::-1])
        ]

    def muconate():
        found = bench.ask("dead-ends", sample="soil_1", minimum=1e-9, limit=10_000)
        return column(found, "compound", "why").get("C02480")

    assert (ways(), muconate()) == ([1, 1], None)
    around = "MATCH (:Compound {id: 'C02480'})-[side]-(r:Reaction) SET r.direction = "
    try:
        direct("reverse")
        assert ways() == [0, 1]
        making = "CASE type(side) WHEN 'PRODUCES' THEN 'forward' ELSE 'reverse' END"
        pathloom.query(around + making, write=True)
        assert (ways(), muconate()) == ([1, 0], "only made")
    finally:
        pathloom.query(around + "null", write=True)


def test_nearly_complete_modules_lack_one_step(bench):
    missing, share = (
        bench.results.wide("module", figure)["soil_1"]
        for figure in ("steps_missing", "completeness")
    )
    found = bench.ask("nearly-complete-modules", sample="soil_1", limit=999)
    assert len(found)
    assert column(found, "module", "completeness") == share[(missing == 1) & (share > 0)].to_dict()


@pytest.mark.parametrize(
    ("kind", "figure"), [("pathway", "copies_per_genome"), ("module", "carriers")]
)
def test_top_features_are_the_largest(bench, kind, figure):
    found, expected = bench.ask(f"top-{kind}s", sample="soil_1"), bench.results.wide(kind)["soil_1"]
    assert (
        found[figure].tolist() == expected.nlargest(20).tolist() == expected[found[kind]].tolist()
    )


@pytest.mark.parametrize(("kind", "id_"), [("pathway", "map00362"), ("module", "M00568")])
def test_abundance_by_group_summarises_the_default_figure(bench, kind, id_):
    groups = bench.results.wide(kind).loc[id_].groupby(bench.metadata["habitat"])
    found = bench.ask("abundance-by-group", id=id_, column="habitat").set_index("group")
    assert found.to_numpy() == pytest.approx(groups.agg(["size", "mean", "min", "max"]).to_numpy())


def test_differences_are_the_strongest_tests_of_a_kind(bench):
    tests = bench.comparison.table.query("kind == 'module'").set_index("id")
    found = bench.ask("differences", kind="module", column="habitat")
    assert found["q"].tolist() == tests["q"].nsmallest(20).tolist()
    assert found["effect"].tolist() == tests.loc[found["id"], "effect"].tolist()


def test_chains_come_by_rank(bench):
    expected = bench.comparison.chains.table.head(20)
    found = bench.ask("chains").set_index("rank")
    assert found[["name", "steps"]].to_dict() == expected[["name", "steps"]].to_dict()


def test_a_chain_is_drawn_whole_or_as_a_connected_core_around_its_strongest_step(bench):
    steps, sides = bench.comparison.chains.steps.query("rank == 1").set_index("id"), bench.sides()
    whole = drawn(bench.ask("draw-chain", limit=len(steps)))
    assert whole == {reaction: set.union(*sides[reaction]) for reaction in steps.index}
    core = drawn(bench.ask("draw-chain", limit=3))
    strength = steps["effect"].abs() * -np.log10(steps["p"] + 1e-300)
    assert len(core) == 3 < len(whole)
    assert strength[list(core)].max() == pytest.approx(strength.max())
    assert nx.is_connected(nx.Graph(core))


def test_provenance_names_options_release_and_edits(curated, snapshot):
    found = curated.ask("provenance", sample="one").set_index("analysis")
    own = curated.results.analysed[0].results
    assert found["inputs_checksum"].to_dict() == {k: v.inputs_checksum for k, v in own.items()}
    assert set(found["release"]) == {snapshot.release}
    assert sorted(found.loc["reactions", "edits"]) == [f"bench{i}" for i in range(8)]
    assert json.loads(found.loc["abundance", "options"])["intersection"] is False
