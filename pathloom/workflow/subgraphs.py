"""`subgraph`: part of the reaction network, for networkx."""

from typing import TYPE_CHECKING

from pathloom.graph.database import Database
from pathloom.graph.lookup import label_of
from pathloom.graph.subgraphs import Step, pull_steps, study_of_chain
from pathloom.model.errors import PathloomError
from pathloom.model.progress import Progress, silent
from pathloom.workflow.arguments import NETWORKS, chosen_study
from pathloom.workflow.connection import connect

if TYPE_CHECKING:
    import networkx as nx


def subgraph(
    id: str | None = None,
    *,
    sample: str | None = None,
    study: str | None = None,
    currency: bool = False,
    enzymes: bool = False,
    progress: Progress = silent,
) -> "nx.DiGraph[str]":  # noqa: UP037 (inspect.signature would evaluate it)
    """A pathway, module, chain or reaction as a directed graph; with no `id`, a whole sample.

    Nodes are KEGG ids with a `label` and a `name`, and edges have the graph's `type`. With a
    `sample`, reactions have its `probability`. `currency` keeps currency compounds. `enzymes` adds
    the KOs and EC numbers: with a sample, its own, each with its `value`.
    """
    import networkx as nx

    if id is None and sample is None:
        raise PathloomError("Name a pathway, module, chain or reaction, or a sample, or both.")
    with connect(progress) as database:
        steps = checked_steps(database, id, study, sample)
    graph: nx.DiGraph[str] = nx.DiGraph()

    def add(**properties: object) -> str:
        node = str(properties.pop("id"))
        # File formats such as GraphML have no way to write None.
        graph.add_node(node, **{k: v for k, v in properties.items() if v is not None})
        return node

    for step in steps:
        reaction = add(**step.reaction, label="Reaction", probability=step.probability)
        for type_, coefficient, properties in step.compounds:
            if currency or not properties["currency"]:
                compound = add(**properties, label="Compound")
                ends = (reaction, compound) if type_ == "PRODUCES" else (compound, reaction)
                graph.add_edge(*ends, type=type_, coefficient=coefficient or 1.0)
        for properties in step.enzymes if enzymes else ():
            graph.add_edge(add(**properties), reaction, type="CATALYZES")
    return graph


def checked_steps(
    database: Database, id_: str | None, study: str | None, sample: str | None = None
) -> list[Step]:
    """The steps of `id_`, unless the graph lacks it, the study or the sample."""
    study = chosen_study(database, study or (id_ and study_of_chain(database, id_)), sample)
    if id_ is not None:
        label_of(database, study, id_, NETWORKS)
    return pull_steps(database, id_, study, sample)
