"""Documents as vectors of terms, as places on the canvas and as probes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.core.arrays import Array, Floats, Ints, Matrix
from explorer.core.dataset import strings
from explorer.core.errors import Notice
from explorer.core.progress import Progress, portion
from explorer.core.targets import Quantity, target_of
from explorer.core.wording import counted, listed
from explorer.learn.evaluation.folds import stratified_sample
from explorer.learn.vectors.documents import (
    FoldVocabulary,
    LatentPlane,
    Vocabulary,
    lacks_spaces,
    term_weights,
)
from explorer.scene.scene import Probe
from explorer.scene.stages.problem import Problem

MOST_SCORED_DOCUMENTS, SCORED_SAMPLE = 20_000, 5_000
_MOST_OFFERED_TERMS = 300


@dataclass(frozen=True, eq=False, kw_only=True)
class DocumentProblem(Problem):
    """`inputs` holds the texts, and `vectors` the weights of their terms as a CSR matrix."""

    vocabulary: Vocabulary

    def _inputs_of(self, rows: Ints) -> Array:
        """The indices themselves, since the terms of every row are counted already."""
        return rows

    @property
    def scored_sample(self) -> Ints | None:
        """It is the same for every model and seed."""
        count = len(self.train)
        if self.features.score_all or count <= MOST_SCORED_DOCUMENTS:
            return None
        return stratified_sample(np.arange(count), self.labels[self.train], SCORED_SAMPLE, 0)

    def term_axes(self) -> tuple[str, str]:
        """The two terms that are plotted, or would be without the projection."""
        rows, asked = self.rows_for_axes(), (self.features.x, self.features.y)
        return plotted_terms(self.names, self.vectors[rows], self.labels[rows], asked)

    def features_text(self) -> str:
        return f"{counted(len(self.names), 'term')} from {listed(self.features.inputs)}"

    def projection_text(self) -> str:
        return f"A projection of {counted(len(self.names), 'term')} onto two axes."

    def axis_choices(self, asked: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        commonest = np.argsort(-self.vectors.getnnz(axis=0), kind="stable")[:_MOST_OFFERED_TERMS]
        usual = dict.fromkeys((*asked, *self.term_axes(), *(self.names[at] for at in commonest)))
        present = set(self.names)
        offered = tuple(name for name in usual if name in present)
        return offered, tuple(sorted(offered))

    def axis_values(self, names: Sequence[str]) -> Floats:
        return _term_columns([self.names.index(name) for name in names], self.vectors)

    def probe_vector(self, probe: Probe) -> Matrix:
        return self.vocabulary.transform(strings([probe.text]))

    def probe_on(self, row: int) -> Probe:
        return Probe(text=str(self.inputs[row]))

    def probe_text(self, probe: Probe) -> str:
        return repr(probe.text)

    def probe_notes(self, probe: Probe) -> tuple[str, ...]:
        unseen = self.vocabulary.unseen_words(probe.text)
        return (f"Words never seen in training: {listed(unseen, 8)}.",) if unseen else ()

    def probe_entries(self, probe: Probe) -> dict[str, Any]:
        return {"unseen_words": list(self.vocabulary.unseen_words(probe.text))}

    def why_unclassifiable(self, probe: Probe, vector: Matrix) -> str:
        if not probe.text.strip():
            return "Type a sentence to classify it."
        if not vector.nnz:
            return "None of these terms is in the training documents. Try words that they use."
        return ""


def encode_documents(problem: Problem, progress: Progress) -> Problem:
    """Give an unprepared problem its vectors, from a vocabulary of the training documents."""
    features = problem.features
    documents = problem.data.column(features.inputs[0]).values
    rows = problem.rows_for_axes()
    vocabulary = Vocabulary(features.terms, documents[rows], portion(progress, 0, 2))
    counts = vocabulary.counts(documents, portion(progress, 1, 2))
    vectors = term_weights(counts, features.terms, vocabulary.idf)
    common = {each.name: getattr(problem, each.name) for each in fields(problem)}
    common.update(inputs=documents, vectors=vectors, names=vocabulary.names, vocabulary=vocabulary)
    problem = DocumentProblem(**common)
    project: Callable[[Matrix], Floats]
    if features.projection:
        project = LatentPlane(vectors[rows]).project
        axis_names = ("latent component 1", "latent component 2")
    else:
        axis_names = problem.term_axes()
        project = partial(_term_columns, [vocabulary.names.index(name) for name in axis_names])
    positions = project(vectors)
    positions[~problem.usable] = np.nan
    notices = list(problem.notices)
    if not features.terms.nchars and lacks_spaces(documents[rows]):
        whole = (
            "This language is written without spaces between words, so whole phrases count as "
            "terms."
        )
        notices.append(Notice(whole, "characters"))
    notices.append(
        Notice(f"{problem.projection_text()} Predictions, neighbours and scores use all the terms.")
    )
    return replace(
        problem,
        positions=positions,
        axis_names=axis_names,
        notices=tuple(notices),
        learn_encoding=partial(FoldVocabulary, features.terms, counts),
        project=project,
    )


def plotted_terms(
    names: Sequence[str], vectors: Matrix, labels: Ints, asked: Sequence[str]
) -> tuple[str, str]:
    """The terms asked for. For one that the vocabulary lacks, a term that marks a large class."""
    axes = list(asked)
    for axis, name in enumerate(asked):
        if name not in names:
            ranked = [names[index] for index in _most_telling(vectors, labels, axis)[:2]]
            axes[axis] = ranked[-1] if ranked[0] == axes[1 - axis] else ranked[0]
    return axes[0], axes[1]


def _most_telling(vectors: Matrix, labels: Array, place: int) -> Ints:
    """Terms by how well they mark the class at this place by size, and then by how common."""
    if isinstance(target_of(labels), Quantity):  # the higher half stands against the lower
        labels = labels > np.median(labels)
    classes, sizes = np.unique(labels, return_counts=True)
    inside = labels == classes[np.argsort(-sizes, kind="stable")[place % len(classes)]]
    everywhere = vectors.getnnz(axis=0)
    # The share of a term's documents that are in the class, smoothed so that rare terms lose.
    share = (vectors[inside].getnnz(axis=0) + inside.mean()) / (everywhere + 1)
    return np.asarray(np.lexsort((-everywhere, -share)))


def _term_columns(columns: list[int], vectors: Matrix) -> Floats:
    return np.asarray(vectors[:, columns].toarray(), dtype=float)
