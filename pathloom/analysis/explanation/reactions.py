"""A reaction's probability, read from the terms of the sample's problem, whatever the model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pathloom.analysis.explanation.wording import counted, named
from pathloom.analysis.reactions.context_fit import WEIGHTS
from pathloom.analysis.reactions.evidence import Evidence
from pathloom.analysis.reactions.problem import FREE, OFF, ON, Problem
from pathloom.model.arrays import Floats, Ints
from pathloom.model.errors import listing
from pathloom.model.reference import Kind, Reference

_SHOWN = 4
_NOTABLE = 0.1
_CERTAIN = 1 - 1e-9


@dataclass(frozen=True, eq=False)
class SolvedSample:
    """A sample's problem with every reaction's probability, and its enzymes as its rows.

    `doubt` is each enzyme's chance of being absent, where the model has one.
    """

    reference: Reference
    enzyme_kind: Kind
    enzymes: Ints
    problem: Problem
    probability: Floats
    doubt: Floats | None = None

    def explain(self, reaction: int) -> Iterator[str]:
        """The reaction's enzymes with their alternatives, then what its compounds cost."""
        problem = self.problem
        if isinstance(
            equation := self.reference.nodes[Kind.REACTION]["equation"].iloc[reaction], str
        ):
            yield equation
        if problem.fixed[reaction] != FREE:
            state = "present" if problem.fixed[reaction] == ON else "absent"
            yield f"It is known to be {state}, whatever the enzymes suggest."
            return
        every = _column(problem.catalysis, reaction)
        counting = every[problem.absence[every] < 1]
        if not np.isin(every, self.enzymes).any():
            ids = listing(self.reference.ids(self.enzyme_kind)[every])
            yield f"The sample has none of its enzymes: {ids}." if ids else "It has no enzyme."
        elif not len(counting):
            yield "The model takes the sample's enzymes for it to be stray hits."
        if not len(counting):
            return
        # An enzyme with few reactions says most about each of them.
        sizes = np.diff(problem.catalysis.indptr)[counting]
        ranked = counting[np.lexsort((sizes, problem.absence[counting]))]
        yield from (self._enzyme(enzyme, reaction) for enzyme in ranked[:_SHOWN])
        if rest := self.reference.ids(self.enzyme_kind)[ranked[_SHOWN:]].tolist():
            yield f"It has {counted(len(rest), 'more enzyme')}: {listing(rest)}."
        if not any(self._forces(enzyme, reaction) for enzyme in ranked):
            yield from self._costs(reaction)

    def _enzyme(self, enzyme: int, reaction: int) -> str:
        name = named(self.reference, self.enzyme_kind, enzyme)
        if enzyme not in self.enzymes:
            name += ", which was not seen,"
        others = self._likeliest(_row(self.problem.catalysis, enzyme), but=reaction)
        if self._forces(enzyme, reaction):
            return f"{name} has no other reaction open to it, so this one is certain."
        if not len(others):
            text = f"{name} catalyses nothing else."
        else:
            shown = listing(map(self._with_probability, others), _SHOWN)
            text = f"{name} could instead, or also, catalyse {shown}."
        if chance := (self.problem.absence if self.doubt is None else self.doubt)[enzyme]:
            text += f" It is weakly seen, with a {chance:.0%} chance of being a stray hit."
        return text

    def _forces(self, enzyme: int, reaction: int) -> bool:
        others = self._likeliest(_row(self.problem.catalysis, enzyme), but=reaction)
        return bool(self.problem.absence[enzyme] == 0 and (self.problem.fixed[others] == OFF).all())

    def _costs(self, reaction: int) -> Iterator[str]:
        supplied, shared, own = [], [], []
        for compound in _row(self.problem.compounds, reaction):
            name = self.reference.nodes[Kind.COMPOUND]["name"].iloc[compound]
            others = self._likeliest(_column(self.problem.compounds, compound), but=reaction)
            best = self.probability[others[0]] if len(others) else 0.0
            cost = f"cost {self.problem.cost[compound]:.2g}"
            if best >= _CERTAIN:
                supplied.append(name)
            elif best > 0:
                shared.append(f"{name} ({cost}; also in {self._with_probability(others[0])})")
            else:
                own.append(f"{name} ({cost})")
        groups = {
            "Certain reactions already supply, at no cost": supplied,
            "Uncertain reactions may share the cost of": shared,
            "No other reaction supplies": own,
        }
        yield from (f"{text}: {'; '.join(names)}." for text, names in groups.items() if names)
        if shared or own:
            yield "A compound that no other reaction supplies divides its odds by exp(cost)."
        if log_weight := self.problem.log_weight[reaction]:
            yield f"The model's prior multiplies its odds by {np.exp(log_weight):.2g}."

    def _likeliest(self, reactions: Ints, but: int) -> Ints:
        others: Ints = reactions[reactions != but]
        return others[np.argsort(-self.probability[others], kind="stable")]

    def _with_probability(self, reaction: int) -> str:
        return f"{self.reference.ids(Kind.REACTION)[reaction]} at {self.probability[reaction]:.2f}"


def explain_context(evidence: Evidence, reaction: int) -> Iterator[str]:
    """The terms of the context model that move a reaction's odds most."""
    for row in np.flatnonzero(evidence.reactions == reaction):
        terms = {name: WEIGHTS[name] * values[row] for name, values in evidence.terms.items()}
        strong = sorted(
            (n for n in terms if abs(terms[n]) > _NOTABLE), key=lambda n: -abs(terms[n])
        )
        if strong:
            factors = (f"{name} x{np.exp(terms[name]):.2g}" for name in strong)
            yield f"Context behind its prior: {listing(factors, _SHOWN)}."


def _row(matrix: csr_array, row: int) -> Ints:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].astype(np.int64)


def _column(matrix: csr_array, column: int) -> Ints:
    return np.asarray(matrix[:, [column]].nonzero()[0], np.int64)
