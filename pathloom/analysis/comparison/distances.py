"""The paper's five distances between samples, and those of pathway and module abundance."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from pathloom.analysis.comparison.features import Features, metabolic
from pathloom.model.arrays import Floats
from pathloom.model.reference import Kind, Reference
from pathloom.model.threads import thread_pool

if TYPE_CHECKING:
    from skbio import TreeNode

TITLES = {
    "enzyme_bray_curtis": "Enzyme quantities (Bray-Curtis)",
    "enzyme_jaccard": "Enzymes (Jaccard)",
    "reaction_jaccard": "Reactions (Jaccard)",
    "unifrac": "Taxa (unweighted UniFrac)",
    "reaction_probability": "Reaction probabilities (Euclidean)",
    "pathway_bray_curtis": "Pathway abundance (Bray-Curtis)",
    "module_bray_curtis": "Module abundance (Bray-Curtis)",
}


def functional_distances(
    features: Mapping[Kind, Features], genes: Features, reference: Reference, threads: int = 1
) -> dict[str, Floats]:
    """Condensed distances by name. Enzyme quantities are shares of a sample's enzymes."""
    enzymes = metabolic(genes, reference)
    quantities = genes.values.loc[enzymes]
    tables = {
        "enzyme_bray_curtis": (quantities / quantities.sum().replace(0, 1), "braycurtis"),
        "enzyme_jaccard": (genes.present.loc[enzymes], "jaccard"),
    }
    if reactions := features.get(Kind.REACTION):
        tables["reaction_jaccard"] = reactions.present, "jaccard"
        tables["reaction_probability"] = reactions.values, "euclidean"
    for kind in features.keys() & {Kind.PATHWAY, Kind.MODULE}:
        tables[f"{kind.lower()}_bray_curtis"] = features[kind].values, "braycurtis"
    filled = {name: own for name, own in tables.items() if len(own[0])}
    with thread_pool(threads) as pool:
        return dict(
            zip(filled, pool.map(lambda own: _distances(*own), filled.values()), strict=True)
        )


def _distances(table: pd.DataFrame, metric: str) -> Floats:
    """Between columns. Two that both have nothing are 0 apart."""
    if metric == "jaccard":  # Counting by a matrix product is as exact as SciPy, and far quicker.
        present = table.to_numpy(np.float32)
        both, own = (present.T @ present).astype(float), present.sum(axis=0, dtype=float)
        either = own + own[:, None] - both
        return squareform((either - both) / np.maximum(either, 1), checks=False)
    return np.nan_to_num(pdist(np.ascontiguousarray(table.to_numpy().T), metric))  # type: ignore[call-overload, no-any-return]


def unifrac(present: pd.DataFrame, tree: TreeNode) -> Floats:
    """The share of branch length that leads to only one of two samples. Taxa are rows."""
    from skbio.diversity import beta_diversity

    counts = present.to_numpy(int).T
    found = beta_diversity("unweighted_unifrac", counts, taxa=list(present.index), tree=tree)
    return np.asarray(found.condensed_form(), float)
