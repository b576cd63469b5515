"""A model of documents that sees only the two plotted axes, and what that costs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from explorer.core.arrays import Array, Floats, Matrix
from explorer.core.progress import Progress, portion
from explorer.core.settings import Terms, Validation
from explorer.core.wording import percent
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.model import Model
from explorer.learn.vectors.documents import LatentPlane, Vocabulary
from explorer.learn.vectors.encoding import TrainingRows
from explorer.scene.stages.fit import Fit

SECOND_MODEL = "These regions are a second model's, which sees the two axes alone."


@dataclass
class _CachedModel:
    model: Model
    sentences: dict[Validation, str]


_known: WeakKeyDictionary[Fit, _CachedModel] = WeakKeyDictionary()  # so that panning refits nothing


class _TwoAxes:
    """The encoding for folds: each learns its own vocabulary and latent plane."""

    def __init__(self, terms: Terms, names: tuple[str, str] | None, documents: Array) -> None:
        self._vocabulary = vocabulary = Vocabulary(terms, documents)
        self._project: Callable[[Matrix], Floats]
        if names is None:
            self._project = LatentPlane(vocabulary.transform(documents)).project
        else:
            picks = np.array([[term == name for name in names] for term in vocabulary.names], float)
            self._project = lambda vectors: np.asarray(vectors @ picks)

    def transform(self, inputs: Array) -> Matrix:
        return self._project(self._vocabulary.transform(inputs))


def plotted_model(fit: Fit) -> Model:
    if fit not in _known:
        problem = fit.problem
        rows = problem.train
        plotted = TrainingRows(
            problem.positions[rows], problem.labels[rows], fit.seed, problem.class_names
        )
        model = fit.settings.fit(plotted)
        _known[fit] = _CachedModel(model, {})
    return _known[fit].model


def plotted_sentence(fit: Fit, validation: Validation, progress: Progress) -> str:
    plotted_model(fit)
    sentences, problem = _known[fit].sentences, fit.problem
    if validation not in sentences:
        names = None if problem.features.projection else problem.axis_names
        encoding = partial(_TwoAxes, problem.features.terms, names)
        tried = (
            replace(
                problem.examples, inputs=problem.inputs[problem.train], learn_encoding=encoding
            ),
            problem.examples,
        )
        two, full = (
            cross_validate(examples, fit.settings, validation, portion(progress, part, 2)).accuracy
            for part, examples in enumerate(tried)
        )
        text = SECOND_MODEL
        if two is not None and full is not None:
            text += f" Cross-validated, it scores {percent(two)}; on all terms, {percent(full)}."
        sentences[validation] = text
    return sentences[validation]
