"""The synthetic metagenomes M1-M5 (Sharon, Bercovici, Pinter and Shlomi 2011, section 2.5).

docs/evaluation.md lists the choices that the paper leaves open.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from pathloom.analysis.simulation.pathways import MIN_OVERLAP, READ_LENGTH, Pathways
from pathloom.model.arrays import Flags, Floats, Ints

DUMMY_BP = 1000.0
_PATHWAY_SPREAD, _DUMMY_SPREAD = 0.25, 0.04


class OrganismSet(NamedTuple):
    """How many species there are, and their mean number of pathways and share of dummy genes."""

    species: int
    pathways: int
    dummy_share: float


class Metagenome(NamedTuple):
    """A row of the paper's Table 1."""

    organisms: str
    top_share: float
    total_reads: int


ORGANISM_SETS = {"KEGG10": OrganismSet(10, 57, 0.75), "KEGG125": OrganismSet(125, 81, 0.68)}
METAGENOMES = {
    "M1": Metagenome("KEGG10", 0.1, 100_000),
    "M2": Metagenome("KEGG10", 0.5, 100_000),
    "M3": Metagenome("KEGG125", 0.014, 100_000),
    "M4": Metagenome("KEGG125", 0.108, 100_000),
    "M5": Metagenome("KEGG125", 0.108, 10_000),
}


class Organism(NamedTuple):
    """The pathways that a species carries, and where its KOs lie on its circular genome."""

    carried: Flags
    genes: Ints
    start_bp: Floats
    end_bp: Floats
    dummy_share: float
    genome_bp: float


@dataclass(frozen=True, eq=False)
class Simulation:
    """Simulated metagenomes and their truth.

    Attributes:
        reads: Read counts, as KOs by metagenomes.
        truth: The share of cells that carry each pathway, as pathways by metagenomes.
        metagenomes: A row for each, with its total reads and its cells' mean genome size.
        organisms: A row for each species, with its share of the cells of each metagenome.
    """

    pathways: Pathways
    reads: pd.DataFrame
    truth: pd.DataFrame
    metagenomes: pd.DataFrame
    organisms: pd.DataFrame


def paper_metagenomes(pathways: Pathways, rng: np.random.Generator) -> Simulation:
    """Build the two sets of organisms, mix five populations of them, and sequence those."""
    species = {
        f"{name}_{number}": organism(pathways, recipe, rng)
        for name, recipe in ORGANISM_SETS.items()
        for number in range(1, recipe.species + 1)
    }
    organisms = pd.DataFrame(
        [(each.genome_bp, each.dummy_share, each.carried.sum()) for each in species.values()],
        pd.Index(species, name="organism"),
        ["genome_bp", "dummy_share", "pathways"],
    )
    reads = pd.DataFrame(0, pathways.length_bp.index, list(METAGENOMES))
    for name, (set_name, top_share, total_reads) in METAGENOMES.items():
        members = organisms.index[organisms.index.str.startswith(f"{set_name}_")]
        organisms[name] = 0.0
        organisms.loc[members, name] = rng.permutation(population(len(members), top_share))
        dna = (organisms[name] * organisms["genome_bp"]).to_numpy()
        own_reads = rng.multinomial(total_reads, dna / dna.sum())
        counts = np.zeros(len(reads), np.int64)
        for each, number in zip(species.values(), own_reads, strict=True):
            counts[each.genes] += reads_on_genes(each, rng.uniform(0, each.genome_bp, number))
        reads[name] = counts
    cells = organisms[list(METAGENOMES)]
    carried = pd.DataFrame({name: each.carried for name, each in species.items()}, pathways.ids)
    metagenomes = pd.DataFrame(list(METAGENOMES.values()), pd.Index(METAGENOMES, name="sample"))
    return Simulation(
        pathways,
        reads,
        # Rounded, so that equal shares stay equal whatever the order of their sum.
        (carried.astype(float) @ cells).round(12),
        metagenomes.assign(genome_bp=organisms["genome_bp"] @ cells),
        organisms.assign(carries=[" ".join(pathways.ids[carried[name]]) for name in species]),
    )


def organism(pathways: Pathways, recipe: OrganismSet, rng: np.random.Generator) -> Organism:
    """Random pathways, one copy of each of their genes and of the markers, and dummy genes."""
    total = len(pathways.ids)
    wanted = rng.normal(recipe.pathways, _PATHWAY_SPREAD * recipe.pathways)
    carried = rng.permutation(total) < np.clip(round(wanted), 1, total)
    genes = np.union1d(np.flatnonzero(carried @ pathways.members), pathways.genes.markers)
    dummy_share = rng.normal(recipe.dummy_share, _DUMMY_SPREAD)
    dummies = np.full(round(len(genes) * dummy_share / (1 - dummy_share)), DUMMY_BP)
    lengths = np.concatenate([pathways.genes.length_bp[genes], dummies])
    order = rng.permutation(len(lengths))
    ends = np.cumsum(lengths[order])[np.argsort(order)]
    own = slice(len(genes))
    return Organism(carried, genes, (ends - lengths)[own], ends[own], dummy_share, lengths.sum())


def population(species: int, top_share: float) -> Floats:
    """Shares of cells in a geometric series that begins with `top_share`."""
    ranks = np.arange(species)
    ratio = brentq(lambda ratio: top_share * (ratio**ranks).sum() - 1, 0, 2, xtol=1e-15)
    return np.asarray(top_share * ratio**ranks)


def reads_on_genes(organism: Organism, starts_bp: Floats) -> Ints:
    """How many of the reads that start there cover enough of each gene. One may count twice."""
    around = np.sort(np.concatenate([starts_bp - organism.genome_bp, starts_bp]))
    first = np.searchsorted(around, organism.start_bp + MIN_OVERLAP - READ_LENGTH)
    return np.searchsorted(around, organism.end_bp - MIN_OVERLAP) - first
