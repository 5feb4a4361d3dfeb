"""`simulate` and `evaluate`: the experiment of Sharon 2011, on Pathloom's estimators."""

import json
import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from pathloom.analysis.simulation.claims import claims
from pathloom.analysis.simulation.measures import measure
from pathloom.analysis.simulation.metagenomes import Simulation, paper_metagenomes
from pathloom.analysis.simulation.model_draws import model_metagenomes
from pathloom.analysis.simulation.pathways import MIN_OVERLAP, READ_LENGTH, Pathways
from pathloom.loader.edits import read_edits
from pathloom.model.edits import EditKind
from pathloom.model.errors import PathloomError
from pathloom.model.options import AbundanceOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.threads import bounded_map, thread_pool
from pathloom.report.evaluation import Evaluation
from pathloom.report.folder import OutputFolder, Writer
from pathloom.report.tsv import write_tsv
from pathloom.workflow.options import PAPER_MARKER_SET, File, pick
from pathloom.workflow.parallel import thread_count
from pathloom.workflow.reference import current_reference

log = logging.getLogger(__name__)

_DEFINITIONS = "pathways.json"


def simulate(out: File | None = None, *, seed: int = 0, from_model: bool = False) -> Simulation:
    """Build the paper's metagenomes M1-M5 over the KEGG snapshot, and write them to `out`.

    With `from_model`, they are drawn from the intersection model instead, at four depths.
    """
    AbundanceOptions(seed=seed)  # Refuses a seed that `evaluate` could not use.
    folder = _own_folder(out, "simulate")
    reference = current_reference(None)
    simulation = _draw(Pathways.of(reference), from_model, seed)
    if folder:
        tables = {
            "reads": simulation.reads,
            "lengths": simulation.pathways.length_bp.to_frame(),
            "truth": simulation.truth,
            "metagenomes": simulation.metagenomes,
            "organisms": simulation.organisms,
        }
        writers = _table_writers(tables) | {_DEFINITIONS: partial(_write_edits, simulation)}
        record = {"seed": seed, "from_model": from_model, "kegg": reference.release}
        _write(folder, "simulate", writers, record)
        log.info(
            "To analyse them like any other samples, in that folder:\npathloom run reads.tsv --out "
            "results --no-db --unit reads --edits %s --lengths lengths.tsv --total-reads "
            "metagenomes.tsv --read-length %s --min-overlap %s --markers %s",
            *(_DEFINITIONS, READ_LENGTH, MIN_OVERLAP, PAPER_MARKER_SET),
        )
    return simulation


def evaluate(
    simulated: Simulation | File | None = None,
    *,
    out: File | None = None,
    seeds: int | None = None,
    seed: int = 0,
    from_model: bool = False,
    noise: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Measure the four estimators against the truth; with `out`, write tables and plots there.

    It takes what `simulate` returned or wrote. Given neither, it simulates afresh for each of
    `seeds` seeds from `seed` on. The seed also seeds the sampler.
    """
    options = pick(AbundanceOptions, {"seed": seed, "noise": noise, "minpath": False})
    if simulated is not None and (seeds is not None or from_model):
        raise PathloomError("--seeds and --from-model simulate afresh. Drop them or the folder.")
    if seeds is not None and seeds < 1:
        raise PathloomError(f"The option seeds must be at least 1, not {seeds}.")
    folder, workers = _own_folder(out, "evaluate"), thread_count(threads)
    given = simulated if isinstance(simulated, Simulation | None) else _read(simulated)
    pathways = given.pathways if given else Pathways.of(current_reference(None))
    numbers = range(seed, seed + (seeds or 1))

    def measured(number: int) -> dict[str, pd.DataFrame]:
        return measure(given or _draw(pathways, from_model, number), replace(options, seed=number))

    with thread_pool(workers) as pool:
        runs = bounded_map(pool, measured, numbers, workers)
        tables = _by_seed(numbers, list(progress(runs, "Evaluating", len(numbers))))
    if unscaled := tables["intervals"]["coverage"].isna().sum():
        log.warning("%s metagenomes have too few marker reads for intersection.", unscaled)
    evaluation = Evaluation(**tables, claims=claims(tables))
    if folder:
        source = str(simulated) if isinstance(simulated, str | Path) else None
        record = {"seeds": list(numbers), "from_model": from_model, "input": source}
        writers = _table_writers(vars(evaluation)) | _plot_writers(evaluation)
        _write(folder, "evaluate", writers, record | {"options": asdict(options)})
    return evaluation


def _draw(pathways: Pathways, from_model: bool, seed: int) -> Simulation:
    draw = model_metagenomes if from_model else paper_metagenomes
    return draw(pathways, np.random.default_rng(seed))


def _by_seed(seeds: Iterable[int], runs: list[dict[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    return {
        name: pd.concat([run[name] for run in runs], keys=list(seeds), names=["seed"])
        for name in runs[0]
    }


def _own_folder(out: File | None, command: str) -> OutputFolder | None:
    """Writing clears a folder of Pathloom's earlier files, so they must be this command's."""
    if out is None:
        return None
    folder = OutputFolder(Path(out).expanduser().resolve())
    folder.check(())
    if (record := folder.record()) and record.get("command") != command:
        raise PathloomError(f"{folder.path} holds another command's output. Choose another --out.")
    return folder


def _write(
    folder: OutputFolder, command: str, writers: Mapping[str, Writer], record: Mapping[str, Any]
) -> None:
    header = {"command": command, "versions": {"pathloom": version("pathloom")}}
    with thread_pool(1) as pool:  # matplotlib is not thread-safe
        folder.write(writers, {**header, **record}, pool)
    log.info("Wrote %s to %s.", ", ".join(writers), folder.path)


def _table_writers(tables: Mapping[str, pd.DataFrame]) -> dict[str, Writer]:
    return {
        f"{name}.tsv": partial(write_tsv, [table.reset_index()]) for name, table in tables.items()
    }


def _plot_writers(evaluation: Evaluation) -> dict[str, Writer]:
    from pathloom.report.evaluation_plots import PLOTS

    return {name: partial(plot(evaluation).savefig, format="png") for name, plot in PLOTS.items()}


def _write_edits(simulation: Simulation, stream: BinaryIO) -> None:
    """The pathways' genes as edits, which is how `run` takes pathways of one's own."""
    edits = [
        {"id": id_, "kind": EditKind.PATHWAY, "subject": id_, "name": name, "object": orthologs}
        for id_, name, orthologs in simulation.pathways.table.itertuples()
    ]
    stream.write(json.dumps({"edits": edits}, indent=1).encode())


def _read(source: File) -> Simulation:
    path = Path(source).expanduser()
    remedy = "Make one with `pathloom simulate --out DIR`, or use --seeds."
    if OutputFolder(path).record().get("command") != "simulate":
        raise PathloomError(f"{path} is not a simulated folder. {remedy}")

    def table(name: str) -> pd.DataFrame:
        return pd.read_csv(path / f"{name}.tsv", sep="\t", index_col=0)

    definitions = pd.DataFrame(
        [(edit.subject, edit.name, edit.object) for edit in read_edits(path / _DEFINITIONS)],
        columns=["id", "name", "orthologs"],
    )
    try:
        lengths = table("lengths")["length_bp"].astype(float).sort_index()
        pathways = Pathways(definitions.set_index("id").sort_index(), lengths)
        metagenomes = table("metagenomes")
        reads = table("reads").loc[lengths.index, metagenomes.index].astype(int)
        truth = table("truth").loc[pathways.ids, metagenomes.index].astype(float)
        if len(metagenomes) < 2 or not all(t.ge(0).all(axis=None) for t in (reads, truth)):
            raise ValueError("it needs two metagenomes or more, and no negative or empty cell")
        return Simulation(pathways, reads, truth, metagenomes, table("organisms"))
    except (OSError, ValueError, KeyError) as error:
        raise PathloomError(f"The simulation in {path} is damaged ({error}). {remedy}") from None
