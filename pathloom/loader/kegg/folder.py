"""A reference from a folder of KEGG's files, with an account of what it lacks."""

import logging
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pathloom.loader.kegg.draft import Draft
from pathloom.loader.kegg.files import Reading, read_files
from pathloom.loader.kegg.genes import with_gene_facts
from pathloom.loader.kegg.ids import find_ids
from pathloom.loader.kegg.snapshot import read_snapshot
from pathloom.model import reference as schema
from pathloom.model.definition import parse_definitions
from pathloom.model.errors import PathloomError, listing
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind, Reference

log = logging.getLogger(__name__)

# Each relation in words, and the files that give it.
_SIDES = "the flat file `reaction`, or list/reaction, list/compound and link/compound/reaction"
_NEEDED = {
    schema.PATHWAY_ORTHOLOGS: ("KOs of pathways", "link/pathway/ko, ko00001 or the flat file `ko`"),
    schema.MODULE_ORTHOLOGS: ("KOs of modules", "link/ko/module or the flat file `module`"),
    schema.ORTHOLOG_REACTIONS: ("reactions of KOs", "link/reaction/ko or the flat file `reaction`"),
    schema.SUBSTRATES: ("substrates of reactions", _SIDES),
    schema.PRODUCTS: ("products of reactions", _SIDES),
}
_OPTIONAL = {
    schema.PATHWAY_REACTIONS: ("reactions of pathways", "link/pathway/reaction or KGML"),
    schema.PATHWAY_MODULES: ("modules of pathways", "link/pathway/module or ko00002"),
    schema.MODULE_REACTIONS: ("reactions of modules", "link/reaction/module"),
    schema.ORTHOLOG_ENZYMES: ("EC numbers of KOs", "link/enzyme/ko or list/ko"),
    schema.ENZYME_REACTIONS: (
        "reactions of EC numbers, which EC tables need",
        "link/reaction/enzyme or the flat file `reaction`",
    ),
}
# With less than this share of the snapshot's links, the files are a sample of a release.
_FRAGMENT = 0.25


def read_folder(folder: Path, cache: Path, progress: Progress = silent) -> Reference:
    """Read a folder. `cache` holds the packages that supply what no KEGG file does."""
    reading = read_files(folder, progress)
    if not reading.used:
        raise PathloomError(
            f"{folder} holds no KEGG files that make a reference: saved REST replies, flat files, "
            "BRITE or KGML, plain or gzipped. Unpack any archives, or name another folder."
        )
    if reading.skipped:
        names = listing(path.relative_to(folder) for path in reading.skipped)
        log.info("Read %d files, and had no use for these: %s.", len(reading.used), names)
    _drop_unreadable_definitions(reading.draft)
    reference = reading.draft.reference(_release(reading), str(folder.resolve()))
    _require_relations(reference, folder)
    snapshot = read_snapshot(cache)
    reference = _with_classes(with_gene_facts(reference, cache), snapshot)
    reference = _with_definitions(reference, snapshot)
    _report_relations(reference, snapshot)
    _report_nodes(reference)
    return reference


def _release(reading: Reading) -> str:
    releases = sorted(reading.draft.releases)
    if len({release.partition("/")[0] for release in releases}) > 1:
        evidence = f"they name the releases {listing(releases)}"
    elif reading.disputed:
        evidence = f"they disagree on {listing(sorted(reading.disputed))}"
    else:
        return releases[-1] if releases else "unknown"
    log.warning(
        "The files mix releases of KEGG: %s. Links are pooled, and an entry comes from the file "
        "whose path sorts last. Keep one release in a folder for results that can be cited.",
        evidence,
    )
    return "mixed"


def _drop_unreadable_definitions(draft: Draft) -> None:
    """Such a module keeps its KOs. One that is defined through it loses its definition too."""
    definitions = draft.values(Kind.MODULE, "definition")
    problems = []
    for id_, definition in definitions.items():
        involved = [id_]
        for module in involved:
            named = find_ids(Kind.MODULE, definitions[module])
            involved += [other for other in named if other in definitions and other not in involved]
        try:
            parse_definitions({module: definitions[module] for module in involved})
        except PathloomError as error:
            problems.append((id_, error))
            del draft.nodes[Kind.MODULE][id_]["definition"]
            draft.link_text(Kind.MODULE, id_, Kind.ORTHOLOG, definition)
    if problems:
        modules = listing(id_ for id_, _ in problems)
        log.warning("Left out the unreadable definitions of %s. %s", modules, problems[0][1])


def _require_relations(reference: Reference, folder: Path) -> None:
    missing = [
        f"\n  {what}: add {files}"
        for relation, (what, files) in _NEEDED.items()
        if not reference.links[relation].nnz
    ]
    if missing:
        raise PathloomError(
            f"The KEGG files in {folder} lack relations that the analyses need:{''.join(missing)}"
        )


def _with_classes(reference: Reference, snapshot: Reference) -> Reference:
    """Classes decide which maps are left out, so fill and spell them as the snapshot does."""
    pathways, known = reference.nodes[Kind.PATHWAY], snapshot.nodes[Kind.PATHWAY]
    if borrowed := (pathways["category"].isna() & pathways.index.isin(known.index)).sum():
        log.info(
            "Took the classes of %d pathways from the snapshot, as no file has them.", borrowed
        )
    classes = {}
    for key in ("category", "subcategory"):
        spelling = {name.casefold(): name for name in known[key]}
        own = pathways[key].str.casefold().map(spelling).astype("str").fillna(pathways[key])
        classes[key] = own.fillna(known[key])
    return replace(reference, nodes={**reference.nodes, Kind.PATHWAY: pathways.assign(**classes)})


def _with_definitions(reference: Reference, snapshot: Reference) -> Reference:
    """Lists and links hold no definitions. A module with the same KOs has the snapshot's."""
    modules = reference.nodes[Kind.MODULE]
    members = reference.link_table(schema.MODULE_ORTHOLOGS).groupby("source")["target"].agg(set)
    lacking = members.index.intersection(modules.index[modules["definition"].isna()])
    borrowed = {
        id_: definition
        for id_, definition in snapshot.nodes[Kind.MODULE]["definition"].dropna().items()
        if id_ in lacking
        and set(find_ids(Kind.ORTHOLOG, definition)) == members.at[id_]
        and not find_ids(Kind.MODULE, definition)
    }
    if not borrowed:
        return reference
    log.info(
        "Took the definitions of %d modules with the same KOs from the snapshot.", len(borrowed)
    )
    modules = modules.fillna({"definition": pd.Series(borrowed)})
    return replace(reference, nodes={**reference.nodes, Kind.MODULE: modules})


def _report_relations(reference: Reference, snapshot: Reference) -> None:
    for relation, (what, files) in (_NEEDED | _OPTIONAL).items():
        count, usual = reference.links[relation].nnz, snapshot.links[relation].nnz
        if not count:
            log.warning("The files give no %s. Add %s.", what, files)
        elif count < _FRAGMENT * usual:
            share = f"{count:,} links, where the snapshot has {usual:,}"
            log.warning("The files give few of the %s: %s. Add all of %s.", what, share, files)


def _report_nodes(reference: Reference) -> None:
    nodes = reference.nodes
    sideless = pd.Series(
        reference.links[schema.PRODUCTS].sum(axis=1) == 0, reference.ids(Kind.REACTION)
    )
    gaps = (
        (sideless, "reactions have no compounds", "the flat file `reaction`"),
        (
            nodes[Kind.MODULE]["definition"].isna(),
            "modules have no definition, and so get no estimates",
            "the flat file `module`",
        ),
        (nodes[Kind.MODULE]["category"].isna(), "modules have no class", "ko00002"),
        (nodes[Kind.PATHWAY]["category"].isna(), "pathways have no class", "br08901"),
    )
    for lacking, what, file in gaps:
        if lacking.any():
            count = f"{lacking.sum():,} of {len(lacking):,}"
            ids = listing(lacking.index[lacking], most=3)
            log.warning("%s %s (%s). That comes from %s.", count, what, ids, file)
    if nodes[Kind.REACTION]["direction"].isna().all():
        log.info("No reaction has a direction. That comes from KGML or reaction_mapformula.lst.")
