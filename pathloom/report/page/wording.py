"""What the page says in words: its labels, findings, input and methods."""

from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import PurePath

import pandas as pd

from pathloom.model.comparison import Comparison
from pathloom.model.comparison_options import ALPHA
from pathloom.model.errors import listing
from pathloom.model.options import AbundanceOptions, Method, Model, ReactionOptions
from pathloom.model.reference import Kind
from pathloom.model.units import Unit
from pathloom.report.page.contents import LIKELY, MEASURES, Contents, strongest
from pathloom.report.page.volcano import KIND_NAMES

Line = tuple[str, str]
"""A heading and its sentences."""


def labels(contents: Contents) -> Iterator[Line]:
    """What kind of evidence this is."""
    samples = contents.findings.samples
    if contents.findings.study.simulated:
        yield "Simulated", "These samples were simulated, and say nothing of any real habitat."
    if samples["predicted"].any():
        yield "Predicted", "Gene content was predicted from marker genes, not measured."
    if (samples["unit"] != Unit.GENOME).any():
        yield (
            "Community-level",
            "Genes are pooled over a sample, so a complete module or chain need not lie in one "
            "organism. They show what a community could do, not what it does.",
        )


def summary(contents: Contents) -> Iterator[Line]:
    """The main findings."""
    if comparison := contents.comparison:
        yield from _differences(contents, comparison)
        return
    several = len(contents.findings.samples) > 1
    mean, whose = ("mean ", "a typical sample's") if several else ("", "the sample's")
    for kind in (Kind.MODULE, Kind.PATHWAY):
        if kind in contents.values:
            measure, means = contents.measures[kind], contents.means[kind]
            means = means[means.index.isin(contents.headline)] if kind is Kind.PATHWAY else means
            top = means[means[measure] > 0].nlargest(3, measure)
            named = "; ".join(f"{row['name']} ({row[measure]:.2g})" for _, row in top.iterrows())
            if named:
                yield f"{kind}s", f"Highest by {mean}{MEASURES[measure]}: {named}."
    if Kind.REACTION in contents.means:
        chance, typical = contents.means[Kind.REACTION]["probability"], contents.enzymes.median()
        yield (
            "Reactions",
            f"{len(chance):,} are possible, and {(chance >= LIKELY).sum():,} have a {mean}"
            f"probability of {LIKELY} or more. Of {whose} {typical['enzymes']:,.0f} "
            f"enzymes, {typical['promiscuous']:,.0f} are promiscuous.",
        )
    if several:
        yield "Groups", "None were compared. Name a metadata column with --group to test one."


def _differences(contents: Contents, comparison: Comparison) -> Iterator[Line]:
    found = comparison.significant.drop_duplicates(["kind", "id"])["kind"].value_counts()
    tested = comparison.table.drop_duplicates(["kind", "id"])["kind"].value_counts()
    if len(found):
        counts = listing(
            f"{found.get(kind, 0):,} of {tested[kind]:,} {name}"
            for kind, name in KIND_NAMES.items()
            if kind in tested
        )
        yield "Differences", f"At a false discovery rate of {ALPHA:.0%}: {counts}."
    else:
        yield (
            "Differences",
            f"None of {len(comparison.table):,} tests reaches q < {ALPHA}. The figures show the "
            "strongest all the same, and chance alone could explain them.",
        )
    if len(chains := comparison.chains.table):
        top = chains.iloc[0]
        yield (
            "Top chain",
            f"{top['steps']:,} connected reactions are more likely in "
            f"{top['higher_in']}, {top['steps_significant']:,} of them at q < {ALPHA}. "
            + (
                f"{top['name']} holds {top['steps_within']:,} of them."
                if top["steps_within"]
                else ""
            )
            + ("" if top["steps_significant"] else " It is a lead to follow, not a finding."),
        )
    for kind in (Kind.MODULE, Kind.PATHWAY):
        rows = strongest(comparison, kind)
        rows = rows[(rows["q"] < ALPHA) & (rows["id"].isin(contents.headline) | (kind == "Module"))]
        if len(rows):
            top = rows.iloc[0]
            yield (
                f"Top {kind.lower()}",
                f"{top['name']}: {_measure(top['measure'])} "
                f"{top['mean_group']:.2g} in {top['group']} against {top['mean_baseline']:.2g} in "
                f"{top['baseline']} (q = {top['q']:.1g}).",
            )
    if (clustering := contents.findings.clustering) and (shown := contents.arrangement):
        for name, row in clustering.recovery.iterrows():
            if clustering.arrangements[str(name)] is shown:
                yield (
                    "Overall",
                    f"{shown.title}: the groups account for {row['r_squared']:.0%} of the "
                    f"variation (PERMANOVA p = {row['p']:.2g}).",
                )


def _measure(name: str) -> str:
    """Fisher's test gives shares of samples in place of means."""
    return "share of samples" if name == "presence" else MEASURES[name]


def loaded(contents: Contents) -> Iterator[Line]:
    """What was read, and what was dropped."""
    samples, read = contents.findings.samples, contents.record.get("loaded")
    kinds = samples.groupby(["id_kind", "unit"]).size().reset_index().to_numpy().tolist()
    yield "Samples", "; ".join(f"{n:,} by {ids}, as {Unit(u).meaning}" for ids, u, n in kinds) + "."
    if inputs := contents.record.get("inputs"):
        yield "Files", listing(PurePath(each["path"]).name for each in inputs) + "."
    if read:
        yield (
            "Last load",
            f"{read['rows_recognised']:,} of {read['rows_read']:,} rows had an id, and gave "
            f"{read['distinct_ids']:,} distinct ones ({read['format']}).",
        )
        if unknown := read["unknown_ids"]:
            yield (
                "Not in KEGG",
                f"{len(unknown):,} ids with {1 - read['share_in_reference']:.1%} of the values are "
                f"in no reaction, pathway or module of this release: {listing(unknown, 12)}.",
            )
        if read["blank_samples"]:
            yield "Blank", f"Skipped: {listing(read['blank_samples'], 50)}."
    if comparison := contents.comparison:
        if len(unused := samples.index.difference(comparison.depths.samples.index)):
            yield "Not compared", f"Outside the subset, or unlabelled: {listing(unused, 50)}."
        if shallow := comparison.depths.left_out:
            yield "Too shallow", f"Left out of the comparison: {listing(shallow, 50)}."
    if Kind.PATHWAY in contents.means:
        weak = len(contents.means[Kind.PATHWAY]) - len(contents.headline)
        yield "Weak pathways", f"{weak} are in the tables but not in the figures (see Methods)."
    if skipped := [
        name for name in ("reactions", "abundance") if name not in contents.findings.options
    ]:
        yield "Skipped", f"The analysis of {' and '.join(skipped)}."


def methods(contents: Contents) -> Iterator[str]:
    """A paragraph for a manuscript. The numbers refer to the page's references."""
    findings = contents.findings
    yield (
        f"Annotations were analysed with Pathloom {version('pathloom')} against KEGG [1] release "
        f"{findings.reference.release}."
    )
    if isinstance(reactions := findings.options.get("reactions"), ReactionOptions):
        model = "the model" if reactions.model is Model.JIAO2013 else "an extension of the model"
        way = "exactly where feasible" if reactions.method is Method.EXACT else "by MCMC"
        yield (
            f"Reaction probabilities were computed {way} under {model} of Jiao et al. [2] "
            f"({reactions.model}, beta {reactions.beta:g})."
        )
    if isinstance(abundance := findings.options.get("abundance"), AbundanceOptions) and (
        Kind.PATHWAY in contents.means
    ):
        rejected = "MinPath kept them and " if abundance.minpath else ""
        yield (
            "Pathway abundance, where the values allow it, follows the independent pathways model "
            "of Sharon et al. [3], scaled by single-copy genes; modules were scored by their KEGG "
            f"definitions. Pathways were drawn only if, in half the samples of some group, "
            f"{rejected}half their KOs, or three that no other pathway has, were found."
        )
    if comparison := contents.comparison:
        yield from _comparison_methods(comparison)


def _comparison_methods(comparison: Comparison) -> Iterator[str]:
    options, depths = comparison.options, comparison.depths
    if depths.common:
        yield f"Copies of the samples were thinned to {depths.common:,.0f} reads ({depths.basis})."
    else:
        yield "Sequencing depth was not corrected for."
    if options.where:
        yield f"Only samples with {' and '.join(options.where)} were used."
    if options.replicates:
        yield f"Samples with the same {' and '.join(options.replicates)} were averaged."
    terms = listing(filter(None, [*options.covariates, options.pairs]))
    used = pd.Series(comparison.table["test"]).value_counts()
    yield (
        f"Features were tested against {comparison.column}{terms and f', adjusted for {terms}'} "
        f"(tests: {listing(f'{name} {count:,}' for name, count in used.items())}), with Benjamini "
        "and Hochberg's correction over all tests. Reactions that differed in one direction at "
        f"p < {options.chain_p:g} were joined into chains of up to {options.chain_steps} steps "
        "through shared compounds"
        f"{'' if options.all_compounds else ' other than currency compounds'}."
    )


def settings(contents: Contents) -> Iterator[Line]:
    """Every option, for those who would repeat the analysis."""
    findings, own = contents.findings, contents.findings.study.settings
    chosen = {name: asdict(options) for name, options in findings.options.items()}
    chosen["study"] = {
        name: len(value) if isinstance(value, dict | tuple) else value
        for name, value in asdict(own).items()
        if value not in ({}, ())
    }
    if contents.comparison:
        chosen["comparison"] = asdict(contents.comparison.options)
    for name, options in chosen.items():
        given = (f"{key} {value}" for key, value in options.items() if value not in (None, ()))
        yield name.title(), ", ".join(given)
