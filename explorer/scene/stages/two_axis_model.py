"""A model of documents that sees only the two plotted axes, and what that costs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.core.arrays import Array, Floats, Ints, Matrix
from explorer.core.progress import Progress, portion
from explorer.core.settings import Validation
from explorer.core.wording import percent
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.model import Classifier, as_classifier
from explorer.learn.vectors.documents import LatentPlane, Vocabulary
from explorer.learn.vectors.encoding import TrainingRows
from explorer.scene.stages.document_problem import plotted_terms
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.problem import Problem

SECOND_MODEL = "These regions come from a second model, which uses only the two axes."
_UNCHOSEN = ("", "")


class _TwoAxes:
    """The encoding for folds, whose inputs are rows. Each learns its own vocabulary and axes.

    `names` are two terms, or _UNCHOSEN for the fold to choose them, or None for the latent plane.
    """

    def __init__(self, problem: Problem, names: tuple[str, str] | None, rows: Ints) -> None:
        self._documents = problem.inputs
        self._vocabulary = vocabulary = Vocabulary(problem.features.terms, self._documents[rows])
        vectors = vocabulary.transform(self._documents[rows])
        self._project: Callable[[Matrix], Floats]
        if names is None:
            self._project = LatentPlane(vectors).project
            return
        if names == _UNCHOSEN:
            names = plotted_terms(vocabulary.names, vectors, problem.labels[rows], names)
        picks = np.array([[term == name for name in names] for term in vocabulary.names], float)
        self._project = lambda vectors: np.asarray(vectors @ picks)

    def transform(self, inputs: Array) -> Matrix:
        return self._project(self._vocabulary.transform(self._documents[inputs]))


def plotted_model(fit: Fit) -> Classifier:
    """The fit's classifier, trained on the rows' places on the canvas."""
    problem, rows = fit.problem, fit.problem.train
    plotted = TrainingRows(
        problem.positions[rows], problem.labels[rows], fit.seed, problem.class_names
    )
    return fit.memo.get("two-axis model", lambda: as_classifier(fit.settings.fit(plotted)))


def plotted_sentence(fit: Fit, validation: Validation, progress: Progress) -> str:
    """Compares the cross-validated accuracies of `plotted_model` and of the fit."""
    compare = partial(_comparison, fit, validation, progress)
    return fit.memo.get("two-axis sentence", compare, validation)


def _comparison(fit: Fit, validation: Validation, progress: Progress) -> str:
    problem = fit.problem
    names = None if problem.features.projection else problem.axis_names
    training = (problem.names, problem.vectors[problem.train], problem.labels[problem.train])
    is_programs = names is not None and set(names) == set(plotted_terms(*training, _UNCHOSEN))
    encoding = partial(_TwoAxes, problem, _UNCHOSEN if is_programs else names)
    tried = (
        replace(problem.examples, inputs=problem.train, learn_encoding=encoding),
        problem.examples,
    )
    two, full = (
        cross_validate(examples, fit.settings, validation, portion(progress, part, 2)).score
        for part, examples in enumerate(tried)
    )
    if two is None or full is None:
        return SECOND_MODEL
    how = "With each fold choosing its own two terms" if is_programs else "Cross-validated"
    return f"{SECOND_MODEL} {how}, it scores {percent(two)}; on all terms, {percent(full)}."
