"""Training and validation accuracy as one thing varies: a setting, the rows or the noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import DecisionTree, Knn, Settings, Svm, Validation
from explorer.learn.encoding import Examples, Unchanged
from explorer.learn.evaluation import cross_validate, spread_over_folds
from explorer.learn.fitting import fit_model
from explorer.learn.folds import each_fold, fewest_training_rows, fold_hint
from explorer.learn.noise import noise_like
from explorer.learn.sweeps import (
    C_VALUES,
    Accuracies,
    depth_values,
    gamma_values,
    k_values,
    score_each,
    score_each_k,
)

Parameter = Literal["k", "C", "gamma", "depth", "training rows", "noise features"]
NOISE_COUNTS = (0, 1, 2, 3, 5, 10, 20, 50, 100)
_LEARNING_CURVE_POINTS = 10


@dataclass(frozen=True, eq=False)
class Curve:
    """Accuracies, one for each of the ascending `values`.

    Where the rows cannot be cross-validated, `validation` and `spread` are None and `hint` says
    why. Where not even a model can be fitted, `values` is empty too.
    """

    parameter: Parameter
    values: tuple[float, ...]  # whole numbers are ints
    train: Floats
    validation: Floats | None
    spread: Floats | None  # over the folds
    hint: str = ""
    stopped_early: bool = False  # an SVM's solver gave up somewhere

    @property
    def overfitting_end(self) -> Literal["low", "high"]:
        return "low" if self.parameter in ("k", "training rows") else "high"

    @property
    def logarithmic(self) -> bool:
        """Whether the values call for a logarithmic axis."""
        return self.parameter in ("k", "C", "gamma")

    @property
    def best_index(self) -> int | None:
        """The highest validation accuracy; of equals, the one least apt to overfit."""
        if self.validation is None:
            return None
        equals = np.flatnonzero(self.validation == self.validation.max())
        return int(equals[-1 if self.overfitting_end == "low" else 0])

    @property
    def best(self) -> float | None:
        return None if self.best_index is None else self.values[self.best_index]


@dataclass(frozen=True, eq=False)
class CGammaMap:
    """`validation[j, i]` is the accuracy at `Cs[i]` and `gammas[j]`; None comes with a hint."""

    Cs: tuple[float, ...]
    gammas: tuple[float, ...]
    validation: Floats | None
    hint: str = ""
    stopped_early: bool = False

    @property
    def best(self) -> tuple[float, float] | None:
        """(C, gamma); of equals, the smallest gamma and then the smallest C."""
        if self.validation is None:
            return None
        row, column = divmod(int(self.validation.argmax()), len(self.Cs))
        return self.Cs[column], self.gammas[row]


def sweepable(settings: Settings) -> tuple[Parameter, ...]:
    """What `sweep` can vary for this model, the usual choice first."""
    if isinstance(settings, Knn):
        return ("k",)
    if isinstance(settings, Svm):
        return ("C",) if settings.kernel == "linear" else ("C", "gamma")
    return ("depth",) if isinstance(settings, DecisionTree) else ()


def with_value(settings: Settings, parameter: Parameter, value: float) -> Settings:
    """The settings at one point of a sweep."""
    match settings, parameter:
        case Knn(), "k":
            return replace(settings, k=round(value))
        case Svm(), "C":
            return replace(settings, C=float(value))
        case Svm(), "gamma":
            return replace(settings, gamma=float(value))
        case DecisionTree(), "depth":
            return replace(settings, max_depth=round(value))
    raise InputError(f"{settings.summary()} has no {parameter} to sweep.")


def _curve(parameter: Parameter, values: Sequence[float], scored: Accuracies) -> Curve:
    return Curve(
        parameter,
        tuple(values),
        scored.train,
        scored.validation,
        scored.spread,
        scored.hint,
        scored.stopped_early,
    )


def _no_curve(parameter: Parameter, hint: str) -> Curve:
    return Curve(parameter, (), np.empty(0), None, None, hint)


def sweep(
    examples: Examples,
    settings: Settings,
    parameter: Parameter,
    validation: Validation,
    progress: Progress = unwatched,
    values: Sequence[float] | None = None,
) -> Curve:
    """Each point has the scores of the model with that value; its present value plays no part."""
    if parameter not in sweepable(settings):
        raise InputError(f"{settings.summary()} has no {parameter} to sweep.")
    if not len(examples):
        return _no_curve(parameter, "There are no labelled training rows.")
    try:
        if isinstance(settings, Knn):
            ks = k_values(examples, validation, values)
            return _curve("k", ks, score_each_k(examples, settings, ks, validation, progress))
        if values is not None:
            values = sorted(set(values))
        elif isinstance(settings, DecisionTree):
            values = depth_values(examples, settings, validation.seed)
        else:
            values = C_VALUES if parameter == "C" else gamma_values(examples, settings)
        candidates = [with_value(settings, parameter, value) for value in values]
        return _curve(parameter, values, score_each(examples, candidates, validation, progress))
    except InputError as error:
        return _no_curve(parameter, str(error))


def c_gamma_map(
    examples: Examples, settings: Svm, validation: Validation, progress: Progress = unwatched
) -> CGammaMap:
    """Validation accuracy over whole powers of ten of both."""
    if hint := fold_hint(examples, validation):
        return CGammaMap((), (), None, hint)
    try:
        cs, gammas = C_VALUES[::2], gamma_values(examples, settings)[::2]
    except InputError as error:
        return CGammaMap((), (), None, str(error))
    candidates = [replace(settings, C=c, gamma=gamma) for gamma in gammas for c in cs]
    scored = score_each(examples, candidates, validation, progress, with_training=False)
    grid = None if scored.validation is None else scored.validation.reshape(len(gammas), len(cs))
    return CGammaMap(cs, gammas, grid, scored.hint, scored.stopped_early)


def learning_curve(
    examples: Examples, settings: Settings, validation: Validation, progress: Progress = unwatched
) -> Curve:
    """Each point is cross-validation under that `max_train_size`.

    Its training accuracy is that of the folds' models on their own samples. Sizes too small to
    fit are left out.
    """
    if hint := fold_hint(examples, validation):
        return _no_curve("training rows", hint)
    most = fewest_training_rows(examples, validation)
    least = min(most, max(2 * len(np.unique(examples.labels)), most // 100))
    sizes = np.unique(np.geomspace(least, most, _LEARNING_CURVE_POINTS).round()).astype(int)
    points: dict[int, tuple[float, float, float]] = {}
    for index, size in enumerate(sizes.tolist()):
        limited = replace(validation, max_train_size=size)
        try:
            points[size] = _learning_point(
                examples, settings, limited, portion(progress, index, len(sizes))
            )
        except InputError as error:
            hint = str(error)
    if not points:
        return _no_curve("training rows", hint)
    train, accuracy, spread = np.array(list(points.values())).T
    return Curve("training rows", tuple(points), train, accuracy, spread)


def _learning_point(
    examples: Examples, settings: Settings, validation: Validation, progress: Progress
) -> tuple[float, float, float]:
    right = np.empty(len(examples))
    on_training, tests = [], []
    for fold, part in each_fold(examples, validation, progress):
        labels = examples.labels[fold.train]
        model = fit_model(fold.train_vectors, labels, settings, validation.seed)
        on_training.append(model.predict(fold.train_vectors, portion(part, 0, 2)) == labels)
        predictions = model.predict(fold.test_vectors, portion(part, 1, 2))
        right[fold.test] = predictions == examples.labels[fold.test]
        tests.append(fold.test)
    spread = spread_over_folds(right, tests, validation)
    return float(np.concatenate(on_training).mean()), float(right.mean()), float(spread)


def noise_curve(
    examples: Examples,
    settings: Settings,
    validation: Validation,
    progress: Progress = unwatched,
    counts: Sequence[int] = NOISE_COUNTS,
) -> Curve:
    """Accuracy as more and more irrelevant features join the real ones."""
    if examples.inputs.ndim != 2:
        return _no_curve("noise features", "Noise features apply to points, not to documents.")
    if hint := fold_hint(examples, validation):
        return _no_curve("noise features", hint)
    random = np.random.default_rng(validation.seed)
    noise = noise_like(examples.inputs, len(examples), max(counts), random)
    points, gave_up = [], False
    for index, count in enumerate(counts):
        part = portion(progress, index, len(counts))
        noisy = replace(examples, inputs=np.hstack([examples.inputs, noise[:, :count]]))
        widened = settings
        if (
            isinstance(settings, Knn)
            and settings.feature_weights is not None
            and examples.learn_encoding is Unchanged
        ):
            widened = replace(settings, feature_weights=[*settings.feature_weights, *[1.0] * count])
        result = cross_validate(noisy, widened, validation, portion(part, 0, 2))
        if result.accuracy is None:
            return _no_curve("noise features", result.hint)
        vectors = noisy.learn_encoding(noisy.inputs).transform(noisy.inputs)
        model = fit_model(vectors, noisy.labels, widened, validation.seed)
        on_training = np.mean(model.predict(vectors, portion(part, 1, 2)) == noisy.labels)
        points.append((on_training, result.accuracy, result.spread))
        gave_up |= result.stopped_early
    train, accuracy, spread = np.array(points, dtype=float).T
    return Curve("noise features", tuple(counts), train, accuracy, spread, stopped_early=gave_up)
