"""Results, into and out of the graph."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathloom import cypher
from pathloom.graph.database import Database, Transaction
from pathloom.graph.features import create_features
from pathloom.graph.samples import StoredSample, read_sample, read_whole
from pathloom.graph.schema import has
from pathloom.model.arrays import checksum
from pathloom.model.errors import PathloomError
from pathloom.model.reference import Kind, Reference
from pathloom.model.results import FIGURES, KINDS, Analysed, SampleResult, Scores
from pathloom.model.samples import Sample


def push_results(
    database: Database,
    study: str,
    reference: Reference,
    analysed: Analysed,
    runs: Mapping[str, Mapping[str, Any]],
) -> None:
    """Replace a sample's results from each of the `runs`, by analysis, in one transaction."""
    sample, copies = analysed.sample, analysed.copies
    key = {"study": study, "name": sample.name}

    def push(tx: Transaction) -> None:
        [(annotations, stored_copies)] = tx.run(cypher.text("write/claim_sample"), key)
        if annotations is None:
            raise PathloomError(
                f"Sample {sample.name} was removed from {study} while it was analysed."
            )
        types = "|".join(has(kind) for analysis in runs for kind in KINDS[analysis])
        tx.run(cypher.text("write/clear_sample", types=types), key).consume()
        for analysis, run in runs.items():
            result = analysed.results[analysis]
            for kind, scores in result.scores.items():
                columns = {
                    name: _cells(values, FIGURES[kind][name])
                    for name, values in scores.columns.items()
                }
                create_features(
                    database, tx, key, kind, reference.ids(kind)[scores.positions].tolist(), columns
                )
            figures = sorted({name for scores in result.scores.values() for name in scores.columns})
            link = {"inputs_checksum": result.inputs_checksum, "figures": figures, **result.summary}
            tx.run(cypher.text("write/analysed"), key, run=run, analysed=link).consume()
        if stored_copies != checksum(copies):
            by_id = dict(zip(sample.ids.tolist(), _cells(copies, float), strict=True))
            tx.run(
                cypher.text("write/copies"), key, copies=by_id, checksum=checksum(copies)
            ).consume()

    database.write(push)


def pull_result(
    database: Database, study: str, name: str, reference: Reference, analysis: str
) -> tuple[Sample, SampleResult]:
    """A sample and its whole stored result of an analysis."""

    def read(tx: Transaction, stored: StoredSample) -> tuple[Sample, SampleResult]:
        if analysis not in stored.analysed:
            raise PathloomError(f"Sample {name} was just replaced. Run `pathloom {analysis}`.")
        return read_sample(tx, stored), read_result(tx, stored, reference, analysis, FIGURES)

    return read_whole(database, study, name, read)


def read_result(
    tx: Transaction,
    stored: StoredSample,
    reference: Reference,
    analysis: str,
    kinds: Iterable[Kind],
) -> SampleResult:
    """A sample's stored result of an analysis, with its scores of these kinds."""
    written, scores = stored.analysed[analysis]["figures"], {}
    for kind in (kind for kind in kinds if kind in KINDS[analysis]):
        # Looking for a property that is not there costs as much as reading one that is.
        names = [name for name in FIGURES[kind] if name in written]
        columns = ", ".join(_collected(name, FIGURES[kind][name]) for name in names)
        query = cypher.text("read/features", type=has(kind), columns=columns or "[]")
        [(ids, *cells)] = tx.run(query, stored.key)
        if ids:
            scores[kind] = _scores(kind, ids, dict(zip(names, cells, strict=False)), reference)
    return replace(result_summary(stored, analysis), scores=scores)


def result_summary(stored: StoredSample, analysis: str) -> SampleResult:
    """The same result with no scores."""
    summary = dict(stored.analysed[analysis])
    del summary["figures"]
    return SampleResult(summary.pop("inputs_checksum"), {}, summary)


def delete_idle_runs(database: Database, study: str) -> None:
    """Remove the study's runs whose results have all been replaced."""
    database.change("write/delete_idle_runs", study=study)


def _cells(values: NDArray[Any], type_: type) -> list[Any]:
    """Plain values for the driver, with None where there is no figure."""
    if type_ is str:
        return list(values)
    if not (missing := np.isnan(values)).any():
        return list(values.astype(type_).tolist())
    cells = np.where(missing, 0, values).astype(type_).astype(object)
    cells[missing] = None
    return list(cells.tolist())


def _collected(name: str, type_: type) -> str:
    """A column as one list, from which `collect` must not drop the nulls."""
    return f"collect([has.{name}])" if type_ is str else f"collect(coalesce(has.{name}, NaN))"


def _scores(
    kind: Kind, ids: list[str], cells: Mapping[str, list[Any]], reference: Reference
) -> Scores:
    positions = reference.positions(kind, ids)
    order = np.argsort(positions)[np.count_nonzero(positions < 0) :]
    columns = {
        name: np.array(own, object if FIGURES[kind][name] is str else float).ravel()[order]
        for name, own in cells.items()
    }
    return Scores(
        positions[order], {name: own for name, own in columns.items() if pd.notna(own).any()}
    )
