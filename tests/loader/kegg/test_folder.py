import gzip
import json
import logging
import re

import pytest

from pathloom.loader.kegg.sources import read_reference
from pathloom.model import reference as schema
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind

KGML = """<?xml version="1.0"?>
<pathway name="path:ko00020" org="ko" number="00020" title="Wheel">
  <entry id="1" name="ko:K90003 ko:K90004" type="ortholog" reaction="rn:R90001 rn:R90002"/>
  <reaction name="rn:R90001 rn:R90002" type="irreversible">
    <substrate name="cpd:C90002"/><product name="cpd:C90001 cpd:C90007"/>
  </reaction>
</pathway>"""


def test_replies_make_a_reference(load, linked):
    reference = load()
    assert reference.release == "7.0+/01-02, Jan 01"
    assert linked(reference, schema.PATHWAY_ORTHOLOGS) == {
        ("map00010", "K90001"): 1,
        ("map09999", "K90002"): 1,
    }
    assert linked(reference, schema.SUBSTRATES) == {
        ("C90001", "R90001"): 1,
        ("C00001", "R90001"): 12,
    }
    assert linked(reference, schema.PRODUCTS) == {("R90001", "C90002"): 2}
    assert list(linked(reference, schema.ORTHOLOG_ENZYMES)) == [("K90001", "9.1.1.1")]
    names = {kind: table["name"].tolist() for kind, table in reference.nodes.items()}
    assert names[Kind.ORTHOLOG] == ["splitter", "joiner"]
    assert names[Kind.COMPOUND] == ["Wet", "Alpha", "Beta"]
    assert names[Kind.ENZYME] + names[Kind.REACTION] == ["splittase", "splitting"]
    assert reference.nodes[Kind.COMPOUND]["currency"].tolist() == [True, False, False]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: "\ufeff\n" + text.replace("\n", "\r\n\r\n"),
        lambda text: re.sub(r"(?m)^(\w+:\S+)\t(\S+)$", r"\2\t\1\toriginal", text),
        lambda text: re.sub(r"(?m)^([CKMR]\d{5}\t)", r"db:\1", text),
    ],
    ids=["gzipped", "Windows", "links swapped, with a third column", "lists with prefixes"],
)
def test_the_layout_of_replies_changes_nothing(load, replies, save):
    plain = load()
    replies.update({call: save(text) for call, text in replies.items()})
    assert load().checksum == plain.checksum


def test_a_module_with_the_snapshots_kos_has_its_definition(load, replies, snapshot, caplog):
    known = snapshot.nodes[Kind.MODULE]["definition"]
    for module, extra in ("M00005", ""), ("M00015", " K90001"):
        genes = re.findall(r"K\d{5}", known[module] + extra)
        replies["link/ko/module"] += "".join(f"md:{module}\tko:{gene}\n" for gene in genes)
    definitions = load().nodes[Kind.MODULE]["definition"]
    assert definitions.dropna().to_dict() == {"M00005": known["M00005"]}
    assert "2 of 3 modules have no definition" in caplog.text


def test_a_users_own_tables_are_not_taken_for_names(load, caplog):
    caplog.set_level(logging.INFO)
    others = ("K90001\t12.5\n", "K90001\n", "ko:K90001\tcog:COG1\n", "", b"\0\xff\xfe")
    assert load(*others).checksum == load().checksum
    assert "no use for" in caplog.text


def test_old_and_new_ko_entries_agree(load, entry, linked):
    heading, title = "K90005        KO", "long-winded maker [EC:9.2.2.2]"
    new = entry(
        ENTRY=heading, SYMBOL="xyz", NAME=title, PATHWAY="map00010  Sugar", REACTION="R90001  split"
    )
    old = entry(
        ENTRY=heading,
        NAME="xyz",
        DEFINITION=["long-", "winded maker", "[EC:9.2.2.2]"],
        CLASS="Metabolism; Sugar [PATH:ko00010]",
        DBLINKS=["RN: R90001", "COG: COG0001"],
        GENES="ABC: R90009 K90009",
    )
    reference = load(new)
    assert load(old).checksum == reference.checksum
    assert reference.nodes[Kind.ORTHOLOG].loc["K90005", "symbol"] == "xyz"
    assert reference.nodes[Kind.ENZYME].loc["9.2.2.2", "name"] == "long-winded maker"
    assert ("K90005", "R90001") in linked(reference, schema.ORTHOLOG_REACTIONS)


def test_an_entrys_wrapped_equation_outranks_the_list(load, entry, linked):
    reaction = entry(
        ENTRY="R90001        Reaction",
        DEFINITION=["3 Beta <=>", "Alpha"],
        EQUATION=["3", "C90002 <=> C90001"],
        ENZYME="9.1.1.1         9.3.-.-",
    )
    reference = load(reaction)
    assert reference.nodes[Kind.REACTION].loc["R90001", "equation"] == "3 Beta <=> Alpha"
    assert linked(reference, schema.SUBSTRATES) == {("C90002", "R90001"): 3}
    assert list(linked(reference, schema.ENZYME_REACTIONS)) == [("9.1.1.1", "R90001")]


def test_modules_with_unreadable_definitions_keep_their_kos(load, entry, linked, caplog):
    definitions = {
        "M90001": ["(K90002,", "K90003) K90004+", "K90005", "K90006"],
        "M90002": "M90001 K90001",
        "M90003": "K90001 and K90002",
        "M90004": "M90003",
        "M90005": "M99999",
        "M90006": "M90006",
    }
    reference = load(
        "".join(entry(ENTRY=f"{id_}  Module", DEFINITION=text) for id_, text in definitions.items())
    )
    assert reference.nodes[Kind.MODULE]["definition"].dropna().to_dict() == {
        "M90001": "(K90002,K90003) K90004+K90005 K90006",
        "M90002": "M90001 K90001",
    }
    members = linked(reference, schema.MODULE_ORTHOLOGS)
    assert ("M90003", "K90002") in members
    assert ("M90001", "K90001") not in members
    assert "unreadable definitions of M90003, M90004, M90005, M90006" in caplog.text


def test_entries_that_disagree_mark_the_release_as_mixed(load, entry, linked, caplog):
    first, second = (
        entry(ENTRY="M90001  Module", DEFINITION=f"K9000{n}", REACTION=f"R9000{n}") for n in (1, 2)
    )
    assert load(first, first).release.startswith("7.0")
    reference = load(first, second)
    assert reference.release == "mixed"
    assert list(linked(reference, schema.MODULE_REACTIONS)) == [("M90001", "R90002")]
    assert "disagree on M90001" in caplog.text


def test_kgml_gives_members_and_direction_but_no_catalysts(load, linked):
    reference = load(KGML)
    reactions = reference.nodes[Kind.REACTION][["direction", "main_compounds"]]
    assert reactions.loc["R90001"].tolist() == ["reverse", "C90001 C90002"]
    assert reactions.loc["R90002"].isna().all()
    assert ("map00020", "K90004") in linked(reference, schema.PATHWAY_ORTHOLOGS)
    assert list(linked(reference, schema.ORTHOLOG_REACTIONS)) == [("K90001", "R90001")]


@pytest.mark.parametrize(("sign", "way"), [("=>", "forward"), ("<=", "reverse"), ("<=>", "both")])
def test_mapformula_gives_direction(load, sign, way):
    reference = load(f"R90001: 00010: C90001 + C00001 {sign} C90002\n")
    assert reference.nodes[Kind.REACTION].loc["R90001", "direction"] == way


def test_a_hierarchy_reads_alike_as_text_and_json(load, linked):
    labels = ["09100 Metabolism", "09102 Energy Metabolism", "09998 Glow [PATH:ko09998]"]
    tree = {"name": "K90005  lux; lamp"}
    for label in reversed(["ko00001", *labels]):
        tree = {"name": label, "children": [tree]}
    text = "+D\tKO\n!\nA<b>{}</b>\nB\nB  {}\nC    {}\nD      K90005  lux; lamp\n!\n#end\n"
    reference = load(json.dumps(tree))
    assert load(text.format(*labels)).checksum == reference.checksum
    pathway = reference.nodes[Kind.PATHWAY].loc["map09998"]
    assert pathway.tolist() == ["Glow", "Metabolism", "Energy metabolism"]
    assert ("map09998", "K90005") in linked(reference, schema.PATHWAY_ORTHOLOGS)


def test_the_packages_supply_what_the_files_lack(load, caplog):
    reference = load("K00001\tfirst\nK00133\tmarker\n")
    orthologs = reference.nodes[Kind.ORTHOLOG]
    assert 900 < orthologs.loc["K00001", "length_bp"] < 1200
    assert orthologs.index[orthologs["single_copy"]].tolist() == ["K00133"]
    assert reference.nodes[Kind.PATHWAY].loc["map00010", "category"] == "Metabolism"
    assert "1 of 2 pathways have no class (map09999)" in caplog.text
    assert "no reactions of EC numbers" in caplog.text


@pytest.mark.parametrize(
    ("call", "relation"),
    [
        ("link/pathway/ko", "KOs of pathways"),
        ("link/ko/module", "KOs of modules"),
        ("link/reaction/ko", "reactions of KOs"),
        ("list/reaction", "substrates of reactions"),
        ("link/compound/reaction", "products of reactions"),
    ],
)
def test_an_empty_relation_fails_and_names_its_file(load, replies, call, relation):
    replies[call] = "\n"
    with pytest.raises(PathloomError, match=f"{relation}: add .*{call}"):
        load()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ko:K90001\trn:R90001\nko:K90002\trn:R9", "line 2 has 'rn:R9'"),
        ("ko:K90001\trn:R90001\nko:K90002", "line 2"),
        ("ENTRY       R90002  Reaction\nEQUATION    C90001 <=>", "line 1 does not end"),
        ("R90001: 00010: C90001 => C90002\nR90001: 000", "line 2"),
        (KGML[:-30], "line 5"),
        ('{"name": "ko00001", "children": [', "line 1"),
        ("+D\tKO\n!\nA09100 Metabolism\n", "closing line"),
        (gzip.compress(KGML.encode(), mtime=0)[:-20], "ended before"),
    ],
    ids=["link", "half a link", "entry", "mapformula", "KGML", "JSON", "keg", "gzip"],
)
def test_a_cut_off_file_is_named(load, content, cause):
    with pytest.raises(PathloomError, match=f"Cannot read .*012: .*{cause}"):
        load(content)


def test_a_source_with_no_kegg_files_is_refused(tmp_path):
    with pytest.raises(PathloomError, match="no KEGG files"):
        read_reference(tmp_path, tmp_path)
    with pytest.raises(PathloomError, match="'snapshots' is not a folder"):
        read_reference("snapshots", tmp_path)
