"""Chains: connected reactions that differ in one direction (Jiao, Ye and Tang 2013, Figure 4)."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import csc_array, csr_array

from pathloom.analysis.abundance.selection import is_microbial
from pathloom.model.arrays import Floats, Ints
from pathloom.model.comparison import Chains
from pathloom.model.comparison_options import ALPHA, CompareOptions
from pathloom.model.reference import (
    MODULE_REACTIONS,
    PATHWAY_REACTIONS,
    PRODUCTS,
    SUBSTRATES,
    Kind,
    Reference,
)

_NETWORK = ["group", "baseline", "higher_in"]
_STEP = ["id", "name", *_NETWORK, "mean_group", "mean_baseline", "effect", "p", "q", "p_fisher"]


def find_chains(tests: pd.DataFrame, reference: Reference, options: CompareOptions) -> Chains:
    """Join the reactions below `chain_p` where they share a compound, and rank the chains.

    A chain's score sums `|effect| x -log10 p` over its steps, so that many slight shifts do not
    outrank a route that one group has and the other lacks.
    """
    differs = (tests["kind"] == Kind.REACTION.lower()) & (tests["contrast"] != "omnibus")
    rows = tests[differs & (tests["p"] < options.chain_p)].reset_index(drop=True)
    rows["higher_in"] = rows["group"].where(rows["effect"] > 0, rows["baseline"])
    steps = rows[_STEP].assign(only_probabilities=rows["p_fisher"] >= ALPHA)
    compounds = _compounds(steps, reference)
    joining = compounds if options.all_compounds else compounds[~compounds["currency"]]
    ends = joining[["step", "compound", "name"]].join(steps[_NETWORK], on="step").drop_duplicates()
    links = ends.merge(ends, on=["compound", "name", *_NETWORK], suffixes=("", "_to"))
    links = links[links["step"] < links["step_to"]]
    pairs = links[["step", "step_to"]].to_numpy(int).T
    component = _joined(pairs[:, _firmest_first(pairs, steps, reference)], len(steps), options)
    inside = component[pairs[0]] == component[pairs[1]]
    links, pairs = links[inside], pairs[:, inside]
    table = _summary(steps, component)
    ranks = pd.Series(np.arange(1, len(table) + 1), table.index)
    steps.insert(0, "rank", ranks.reindex(component, fill_value=0).to_numpy())
    table = table.set_axis(pd.Index(ranks, name="rank"))
    ids, rank = steps["id"].to_numpy(), steps["rank"].to_numpy()
    between = {"rank": rank[pairs[0]], "source": ids[pairs[0]], "target": ids[pairs[1]]}
    return Chains(
        _names(table, reference).join(table),
        steps.sort_values("rank", kind="stable", ignore_index=True),
        links.assign(**between)[[*between, "compound", "name"]].reset_index(drop=True),
        compounds.drop(columns="step").drop_duplicates(ignore_index=True),
    )


def _compounds(steps: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    positions = reference.positions(Kind.REACTION, steps["id"].tolist())
    sides = {"substrate": reference.links[SUBSTRATES].T, "product": reference.links[PRODUCTS]}
    nodes, parts = reference.nodes[Kind.COMPOUND].rename_axis("compound").reset_index(), []
    for side, links in sides.items():
        step, compound = csr_array(links)[positions].nonzero()
        part = nodes.iloc[compound].assign(step=step, reaction=steps["id"].array[step], side=side)
        parts.append(part[["step", "reaction", "side", "compound", "name", "currency"]])
    return pd.concat(parts, ignore_index=True)


def _firmest_first(pairs: Ints, steps: pd.DataFrame, reference: Reference) -> Ints:
    """The order of links: within a module, then within a pathway, each by its weaker step."""
    reaction, ids = pd.factorize(steps["id"])
    positions, together = reference.positions(Kind.REACTION, ids.tolist()), []
    for _, members, _ in _routes(reference):
        own = members[:, positions].astype(bool)
        together.append((own.T @ own).toarray()[*reaction[pairs]])
    weaker = _scores(steps)[pairs].min(axis=0)
    return np.lexsort((-weaker, ~together[1], ~together[0]))


def _joined(pairs: Ints, steps: int, options: CompareOptions) -> Ints:
    """Each step's chain. Links join in their order, unless the chain would grow too long.

    Where groups differ a lot, nearly all that differs is connected, and says nothing as one chain.
    """
    chains = DisjointSet(range(steps))
    for first, second in dict.fromkeys(zip(*pairs.tolist(), strict=True)):
        if chains.subset_size(first) + chains.subset_size(second) <= options.chain_steps:
            chains.merge(first, second)
    return pd.factorize(np.array([chains[step] for step in range(steps)]))[0].astype(np.int64)


def _scores(steps: pd.DataFrame) -> Floats:
    return np.asarray(steps["effect"].abs() * -np.log10(steps["p"].clip(lower=1e-300)))


def _routes(reference: Reference) -> list[tuple[pd.DataFrame, csc_array, float]]:
    """Modules, then pathways, with their reactions and the share of a chain that earns it their
    name. Overview maps, which hold everything, do not count."""
    modules, maps = reference.nodes[Kind.MODULE], reference.nodes[Kind.PATHWAY]
    specific = np.flatnonzero(is_microbial(maps))
    return [
        (modules, reference.links[MODULE_REACTIONS].tocsc(), 0.5),
        (maps.iloc[specific], reference.links[PATHWAY_REACTIONS][specific].tocsc(), 0.0),
    ]


def _summary(steps: pd.DataFrame, component: Ints) -> pd.DataFrame:
    weighed = steps.assign(
        score=_scores(steps),
        significant=steps["q"] < ALPHA,
    )
    table = weighed.groupby(component).agg(
        higher_in=("higher_in", "first"),
        group=("group", "first"),
        baseline=("baseline", "first"),
        steps=("id", "size"),
        steps_significant=("significant", "sum"),
        steps_only_probabilities=("only_probabilities", "sum"),
        only_probabilities=("only_probabilities", "all"),
        score=("score", "sum"),
        effect=("effect", "mean"),
        p=("p", "min"),
        q=("q", "min"),
        reactions=("id", " ".join),
    )
    return table[table["steps"] > 1].sort_values("score", ascending=False, kind="stable")


def _names(table: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    """The module with most of a chain's steps if it has half of them, else the pathway with most.

    Among equals the smallest wins.
    """
    sets = _routes(reference)
    sizes = [links.sum(axis=1) for _, links, _ in sets]

    def name(reactions: list[str]) -> tuple[str, str | None, int]:
        positions = reference.positions(Kind.REACTION, reactions)
        for (nodes, links, share), size in zip(sets, sizes, strict=True):
            held = links[:, positions].sum(axis=1)
            if held.max(initial=0) >= max(1, share * len(positions)):
                best = np.lexsort((size, -held))[0]
                return nodes["name"].iloc[best], nodes.index[best], int(held[best])
        return reference.nodes[Kind.REACTION]["name"].iloc[positions[0]], None, 0

    names = [name(reactions.split()) for reactions in table["reactions"]]
    return pd.DataFrame(names, table.index, ["name", "named_after", "steps_within"])
