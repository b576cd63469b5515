"""Which terms matter to a similarity, and the term-document table.

The columns of a numeric table count as terms too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.wording import counted
from explorer.explain.explanation import Explanation
from explorer.explain.formulas import flat
from explorer.learn.vectors.space import is_dense, lengths, unit_rows
from explorer.scene.scene import Probe
from explorer.scene.stages.document_problem import DocumentProblem
from explorer.scene.stages.fit import Fit

MOST_DOCUMENTS = 12


@dataclass(frozen=True)
class TermWeight:
    term: str
    weight: float


@dataclass(frozen=True, eq=False)
class TermTable:
    """Arrays are (documents, terms) unless said otherwise. The probe, if any, comes first."""

    titles: tuple[str, ...]  # "probe", "row 3", ...
    rows: tuple[int | None, ...]  # indices into the data set; None for the probe
    terms: tuple[str, ...]
    counts: Floats
    idf: Floats | None  # (terms,) under TF-IDF
    weights: Floats  # what the angle is measured between
    lengths: Floats  # (documents,) of the weights, over all terms, shown or not
    units: Floats
    products: Floats  # the first document's unit vector times each document's, term by term
    similarities: Floats  # (documents, documents): the dot products over all terms
    notes: tuple[str, ...]  # what was left out


def largest_weights(names: Sequence[str], weights: Floats, most: int) -> tuple[TermWeight, ...]:
    positive = np.flatnonzero(weights > 0)
    largest = positive[np.argsort(-weights[positive], kind="stable")[:most]]
    return tuple(TermWeight(names[index], float(weights[index])) for index in largest)


def _weighted(fit: Fit, vectors: Matrix) -> Matrix:
    """As the model weighs them, short of scaling rows to unit length."""
    if fit.model is None or not is_dense(vectors):
        return vectors
    space = fit.model.space
    return (vectors - space.offset) * space.stretch


def shared_terms(explanation: Explanation, row: int, most: int = 5) -> tuple[TermWeight, ...]:
    """The terms that add most to the cosine similarity of the probe and a row of the data set.

    Over all terms, the weights sum to the similarity.
    """
    fit = explanation.fit
    vectors = explanation.vector, fit.problem.vectors[row : row + 1]
    probe, other = (flat(unit_rows(_weighted(fit, vector))) for vector in vectors)
    return largest_weights(fit.problem.names, probe * other, most)


def term_table(
    fit: Fit, rows: Sequence[int] | Ints, probe: Probe | None = None, most_terms: int = 200
) -> TermTable:
    """The table for rows of the data set and the probe.

    For documents it lists the terms that they hold, those shared with the first one on top.
    """
    problem = fit.problem
    vocabulary = problem.vocabulary if isinstance(problem, DocumentProblem) else None
    if not problem.names:
        raise InputError(fit.hint)
    usable = [int(row) for row in rows if problem.usable[row]]
    chosen = usable[:MOST_DOCUMENTS]
    if not chosen and probe is None:
        raise InputError("Select a row or place the probe to see its terms.")
    if vocabulary is None:
        probes = [] if probe is None else [problem.probe_vector(probe)]
        counts = np.vstack([*probes, problem.vectors[chosen]])
        weights, columns = _weighted(fit, counts), np.arange(len(problem.names))
    else:
        texts = [*([] if probe is None else [probe.text]), *problem.inputs[chosen]]
        sparse_counts = vocabulary.counts(texts)
        columns = np.unique(sparse_counts.indices)
        counts = sparse_counts[:, columns].toarray()
        weights = vocabulary.transform(texts)[:, columns].toarray()
    units = unit_rows(weights)
    products = units * units[0]
    order = np.arange(len(columns))
    if vocabulary is not None:
        order = np.lexsort((-units.sum(axis=0), -products[1:].sum(axis=0)))
    shown = order[:most_terms]

    notes = []
    if len(usable) > len(chosen):
        notes.append(f"Only the first {len(chosen)} of the {len(usable):,} rows are shown.")
    if hidden := len(order) - len(shown):
        notes.append(f"Not shown, but counted in the totals: {counted(hidden, 'more term')}.")
    members = (*([] if probe is None else [None]), *chosen)
    numbers = problem.data.row_numbers
    has_idf = vocabulary is not None and vocabulary.terms.weights == "tfidf"
    return TermTable(
        titles=tuple("probe" if row is None else f"row {numbers[row]}" for row in members),
        rows=members,
        terms=tuple(problem.names[column] for column in columns[shown]),
        counts=counts[:, shown],
        idf=vocabulary.idf[columns[shown]] if vocabulary and has_idf else None,
        weights=weights[:, shown],
        lengths=lengths(weights),
        units=units[:, shown],
        products=products[:, shown],
        similarities=units @ units.T,
        notes=tuple(notes),
    )
