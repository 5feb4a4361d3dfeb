"""Which pathways and modules are estimated, and from which genes."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pathloom.analysis.abundance.gene_sets import GeneSets
from pathloom.model.arrays import Flags
from pathloom.model.definition import AllOf, Gene, parse_definitions, walk
from pathloom.model.options import CustomModule
from pathloom.model.reference import CUSTOM_CATEGORY, PATHWAY_ORTHOLOGS, Kind, Reference

_OTHER_CATEGORIES = ("Organismal Systems", "Human Diseases", "Drug Development")
_OTHER_SUBCATEGORIES = (
    "Global and overview maps",
    "Signal transduction",
    "Signaling molecules and interaction",
    "Cellular community - eukaryotes",
    "Cell growth and death",
    "Cell motility",
    "Transport and catabolism",
    "Information processing in viruses",
)
_MICROBIAL_SUBCATEGORY = "Drug resistance: antimicrobial"
_MICROBIAL_NAME = r"^(?:Two-component|Bacterial chemotaxis|Flagellar)|- (?:yeast|Caulobacter)$"


def is_microbial(pathways: pd.DataFrame) -> Flags:
    """False for overview maps and for classes about animals, plants, diseases and drugs."""
    category, subcategory = pathways["category"], pathways["subcategory"]
    other = category.isin(_OTHER_CATEGORIES) | subcategory.isin(_OTHER_SUBCATEGORIES)
    kept = (subcategory == _MICROBIAL_SUBCATEGORY) | pathways["name"].str.contains(_MICROBIAL_NAME)
    return (kept | ~other).to_numpy()


def pathway_sets(reference: Reference, everything: bool) -> GeneSets:
    """The pathways that have genes: the microbial ones, or everything."""
    members = reference.links[PATHWAY_ORTHOLOGS]
    wanted = everything | is_microbial(reference.nodes[Kind.PATHWAY])
    positions = np.flatnonzero(wanted & (np.diff(members.indptr) > 0))
    return GeneSets(positions, members[positions])


def with_modules(reference: Reference, custom: Sequence[CustomModule]) -> Reference:
    """The reference with users' modules, and with every KO that a definition names.

    A module with the id of one of KEGG's takes its place.
    """
    modules = reference.nodes[Kind.MODULE]
    own = pd.DataFrame(custom, columns=CustomModule._fields).set_index("id")
    own = own[own["definition"] != modules["definition"].reindex(own.index)]
    definitions = " ".join([*modules["definition"].dropna(), *own["definition"]]).upper()
    named = set(re.findall(r"\bK\d{5}\b", definitions))
    unknown = sorted(named.difference(reference.ids(Kind.ORTHOLOG).tolist()))
    if own.empty and not unknown:
        return reference
    nodes = {
        Kind.MODULE: own.assign(category=CUSTOM_CATEGORY, subcategory=CUSTOM_CATEGORY),
        Kind.ORTHOLOG: pd.DataFrame(index=unknown),
    }
    return reference.extended(nodes, {})


@lru_cache(maxsize=1)  # A command asks several times for those of its one reference.
def module_trees(reference: Reference) -> Mapping[str, AllOf]:
    """The definition of each module that names a gene, in the reference's order."""
    definitions = reference.nodes[Kind.MODULE]["definition"].dropna()
    trees = parse_definitions(dict(zip(definitions.index, definitions, strict=True)))
    return {id_: tree for id_, tree in trees.items() if _orthologs(tree)}


def module_sets(reference: Reference, trees: Mapping[str, AllOf]) -> GeneSets:
    """Each module as all the KOs of its definition."""
    members = [_orthologs(tree) for tree in trees.values()]
    genes = reference.positions(Kind.ORTHOLOG, (id_ for ids in members for id_ in ids))
    matrix = csr_array(
        (np.ones(len(genes)), genes, np.cumsum([0, *map(len, members)])),
        shape=(len(trees), len(reference.ids(Kind.ORTHOLOG))),
    )
    return GeneSets(reference.positions(Kind.MODULE, trees), matrix)


def _orthologs(tree: AllOf) -> list[str]:
    return sorted({node.id for node in walk(tree) if isinstance(node, Gene)})
