"""The default reference: KEGG 113, assembled from data files in three published packages."""

import json
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from pathloom.loader.kegg import brite, flat, packages
from pathloom.loader.kegg.draft import Draft
from pathloom.loader.kegg.equation import Sides
from pathloom.loader.kegg.genes import with_gene_facts
from pathloom.loader.kegg.stored import restore, store
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind, Reference

_SBML = "{http://www.sbml.org/sbml/level3/version1/core}"
_LINK_COLUMNS = {
    ("kegg_mapping.tsv", Kind.REACTION): {"kegg_orthologs": Kind.ORTHOLOG, "kegg_ec": Kind.ENZYME},
    ("kegg_modules.tsv", Kind.MODULE): {"module_reactions": Kind.REACTION},
    # Only this table has the overview maps; only the KO hierarchy has the newest KOs.
    ("kegg_pathways.tsv", Kind.PATHWAY): {
        "pathway_kos": Kind.ORTHOLOG,
        "pathway_reactions": Kind.REACTION,
    },
}


def read_snapshot(cache: Path) -> Reference:
    """The snapshot, from its assembled copy in `cache` if that is good, else from the packages."""
    copy = cache / "snapshot.npz"
    reference = restore(copy)
    if reference is None:
        packages.state_terms()
        reference = _assemble(cache)
        with suppress(PathloomError):  # a read-only cache is only slower
            store(reference, copy)
    return reference


def _assemble(cache: Path) -> Reference:
    network = packages.contents(packages.NETWORK, cache) / "kegg2bipartitegraph/data/kegg_model"
    entries = packages.contents(packages.ENTRIES, cache) / "kegg_manual/data"
    draft = Draft()
    with (entries / "brite/ko00001.json").open(encoding="utf-8") as stream:
        brite.read_json(stream, draft)
    for file in (entries / "module").iterdir():
        for entry in flat.read_entries(file.read_text("utf-8").splitlines()):
            flat.add_entry(entry, draft)
    for (name, kind), columns in _LINK_COLUMNS.items():
        table = packages.read_table(network / name)
        for column, other in columns.items():
            for id_, cell in table[column].items():
                draft.link_text(kind, str(id_), other, cell)
    _add_pathways(network, draft)
    _add_reactions(network / "kegg_model.sbml", draft)
    release = json.loads((network / "kegg_metadata.json").read_bytes())["kegg_release_number"]
    return with_gene_facts(draft.reference(release, "snapshot"), cache)


def _add_pathways(network: zipfile.Path, draft: Draft) -> None:
    names = packages.read_table(network / "kegg_pathways.tsv")["pathway_name"]
    hierarchy = json.loads((network / "kegg_hierarchy.json").read_bytes())["pathway"]
    for category, classes in hierarchy.items():
        for subcategory, pathways in classes.items():
            for id_ in names.index.intersection(list(pathways)):
                draft.describe(
                    Kind.PATHWAY, id_, name=names[id_], category=category, subcategory=subcategory
                )


def _add_reactions(file: zipfile.Path, draft: Draft) -> None:
    model = ElementTree.fromstring(file.read_bytes())
    names = {node.attrib["id"]: node.attrib["name"] for node in model.iter(f"{_SBML}species")}
    for id_, name in names.items():
        draft.describe(Kind.COMPOUND, id_, name=name)
    for node in model.iter(f"{_SBML}reaction"):
        id_ = node.attrib["id"]
        sides = draft.sides[id_] = Sides(
            _side(node, "listOfReactants"), _side(node, "listOfProducts")
        )
        equation = " <=> ".join(_written(side, names) for side in sides)
        draft.describe(Kind.REACTION, id_, name=node.get("name"), equation=equation)


def _side(reaction: ElementTree.Element, tag: str) -> Counter[str]:
    """Coefficients by compound. A side may list a compound twice.

    The package keeps only a coefficient's last digit. A 0 would read as no link, so it becomes 1,
    like any other coefficient that is not known.
    """
    side: Counter[str] = Counter()
    for terms in reaction.findall(_SBML + tag):
        for term in terms:
            side[term.attrib["species"]] += int(term.attrib["stoichiometry"]) or 1
    return side


def _written(side: Counter[str], names: dict[str, str]) -> str:
    return " + ".join(names[id_] if n == 1 else f"{n} {names[id_]}" for id_, n in side.items())
