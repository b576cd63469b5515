"""Training and validation scores as one thing varies: a setting, the rows or the noise."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import InputError, Remedy
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Validation
from explorer.core.targets import Classes, Target
from explorer.core.wording import figure, listed
from explorer.learn.evaluation.cross_validation import cross_validate, score_each
from explorer.learn.evaluation.folds import each_fold, fewest_training_rows, fold_hint
from explorer.learn.learner import Learner
from explorer.learn.parameters import Parameter
from explorer.learn.ranges import NumberRange
from explorer.learn.scoring import SettingScores, spread_over_folds
from explorer.learn.vectors.encoding import Examples, Unchanged
from explorer.learn.vectors.noise import noise_like, with_noise
from explorer.learn.vectors.space import is_dense

TRAINING_ROWS, NOISE_FEATURES = "training rows", "noise features"
NOISE_COUNTS = (0, 1, 2, 3, 5, 10, 20, 50, 100)
_LEARNING_CURVE_POINTS = 10


@dataclass(frozen=True, eq=False)
class Curve:
    """Scores, one for each of the ascending `values`.

    Where the rows cannot be cross-validated, `validation` and `spread` are None and `hint` says
    why. Where not even a model can be fitted, `values` is empty too.
    """

    parameter: str  # a swept parameter's label, TRAINING_ROWS or NOISE_FEATURES
    values: tuple[float, ...]  # whole numbers are ints
    train: Floats
    validation: Floats | None
    spread: Floats | None  # over the folds
    hint: str = ""
    remedy: Remedy | None = None  # for what `hint` tells of
    # Where two models are compared, the name and the cross-validated scores of each.
    compared: tuple[tuple[str, Floats], ...] = ()
    overfitting_end: Literal["low", "high"] = "high"
    logarithmic: bool = False  # whether the values call for a logarithmic axis
    test: Floats | None = None  # on the held-out rows, of the model fitted to all training rows
    true: Floats | None = None  # that model's score on all the points that a generator can give
    bayes_error: float | None = None  # the least error that any model can have on those
    target: Target = field(default_factory=Classes)  # which says what a score is

    @property
    def is_sweep(self) -> bool:
        """Whether its values are settings that the model can take."""
        return self.parameter not in (TRAINING_ROWS, NOISE_FEATURES)

    @property
    def best_index(self) -> int | None:
        """The best validation score, or else test score; of equals, the simplest."""
        scores = self.test if self.validation is None else self.validation
        if scores is None:
            return None
        equals = self._best_places(scores)
        return int(equals[-1 if self.overfitting_end == "low" else 0])

    @property
    def best(self) -> float | None:
        return None if self.best_index is None else self.values[self.best_index]

    def _best_places(self, scores: Floats) -> list[int]:
        best = self.target.best_score(scores)
        return [at for at, score in enumerate(scores) if not self.target.is_better(best, score)]

    def best_values(self, scores: Floats | None) -> list[float]:
        """All the values that tie for the best of `scores`."""
        return [] if scores is None else [self.values[at] for at in self._best_places(scores)]

    def verdict(self, expected: str = "") -> str:
        """Where the error is least, with any tie, and what the test rows say of that value.

        `expected` is the sentence on the nested score, once that is known.
        """
        best, test = self.best_index, self.test
        if best is None:
            return ""
        chosen = f"{self.parameter} = {figure(self.values[best], 3)}"
        name, scores = (
            ("test", test) if self.validation is None else ("cross-validated", self.validation)
        )
        sentences = [self._least(name, scores)]
        if len(self.best_values(scores)) > 1:
            sentences.append(f"Of those, {figure(self.values[best], 3)} gives the simplest model.")
        sentences.append(expected)
        if self.validation is None:
            sentences.append("The test rows made this choice, so they cannot also score it.")
        elif test is not None:
            sentences.append(
                f"The test rows were not used for this choice. Their error at {chosen} is "
                f"{self.target.error_text(test[best])}."
            )
            if best not in self._best_places(test):
                sentences.append(self._least("test", test))
        return " ".join(filter(None, sentences))

    def _least(self, name: str, scores: Floats | None) -> str:
        assert scores is not None
        best = [figure(value, 3) for value in self.best_values(scores)]
        least = self.target.error_text(self.target.best_score(scores))
        return (
            f"The least {name} {self.target.error_name}, {least}, is at "
            f"{self.parameter} = {listed(best, 5)}{', which tie' if len(best) > 1 else ''}."
        )


@dataclass(frozen=True, eq=False)
class GridScores:
    """`validation[j, i]` is the score at `xs[i]` and `ys[j]`; NaN and None come with a hint."""

    labels: tuple[str, str]  # of the two parameters
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    validation: Floats | None
    hint: str = ""
    remedy: Remedy | None = None
    target: Target = field(default_factory=Classes)

    @property
    def best(self) -> tuple[float, float] | None:
        """(x, y); of equals, the smallest y and then the smallest x."""
        if self.validation is None:
            return None
        row, column = np.argwhere(self.validation == self.target.best_score(self.validation))[0]
        return self.xs[column], self.ys[row]

    def verdict(self, expected: str = "") -> str:
        """Where the error is least, and then the sentence on the nested score."""
        if self.validation is None or self.best is None:
            return ""
        x, y = (f"{n} = {figure(v, 3)}" for n, v in zip(self.labels, self.best, strict=True))
        least = self.target.error_text(self.target.best_score(self.validation))
        return f"The least {self.target.error_name}, {least}, is at {x} and {y}. {expected}".strip()


def _no_curve(parameter: str, hint: str, remedy: Remedy | None = None) -> Curve:
    return Curve(parameter, (), np.empty(0), None, None, hint, remedy)


def _refusal_hint(scored: SettingScores, where: str) -> tuple[str, Remedy | None]:
    """The hint, with the first reason why some settings have no score, and its remedy."""
    if not scored.refusals:
        return scored.hint, None
    first = scored.refusals[min(scored.refusals)]
    return f"{scored.hint} There is no score {where}. {first}".strip(), first.remedy


def sweep(
    examples: Examples,
    settings: Learner,
    label: str,
    validation: Validation,
    progress: Progress = unwatched,
    values: Sequence[float] | None = None,
    test: Examples | None = None,
) -> Curve:
    """Each point has the scores of the model with that value; its present value plays no part.

    A value at which the model has no optimum is left out, and the hint says why.
    """
    swept = settings.swept(label)
    if not len(examples):
        return _no_curve(label, "There are no labelled training rows.")
    try:
        if values is None:
            values = settings.sweep_values(label, examples, validation)
        values = sorted({swept.values.checked(label, value) for value in values})
        part = portion(progress, 0, 1 + (test is not None and len(test) > 0))
        scored = settings.quick_sweep(label, values, examples, validation, part)
        if scored is None:
            candidates = [settings.at(label, value) for value in values]
            scored = score_each(examples, candidates, validation, part)
        refused = [figure(values[place], 3) for place in sorted(scored.refusals)]
        kept = [place for place in range(len(values)) if place not in scored.refusals]
        values = [values[place] for place in kept]
        tested = None
        if test is not None and len(test):
            encoding = test.learn_encoding(examples.inputs)
            rows = examples.training_rows(
                encoding.transform(examples.inputs), examples.labels, validation.seed
            )
            predicted = settings.predict_each(
                label, values, rows, encoding.transform(test.inputs), portion(progress, 1, 2)
            )
            tested = examples.target.row_scores(predicted, test.labels).mean(axis=1)
    except InputError as error:
        return _no_curve(label, str(error), error.remedy)
    hint, remedy = _refusal_hint(scored, f"at {label} = {listed(refused, 5)}" if refused else "")
    return replace(
        swept_curve(swept, values, examples.target),
        train=scored.train[kept],
        validation=None if scored.validation is None else scored.validation[kept],
        spread=None if scored.spread is None else scored.spread[kept],
        hint=hint,
        remedy=remedy,
        test=tested,
    )


def swept_curve(swept: Parameter, values: Sequence[float], target: Target) -> Curve:
    """The axis of a sweep, with no scores yet."""
    return Curve(
        swept.label,
        tuple(values),
        np.empty(0),
        None,
        None,
        overfitting_end="high" if swept.simpler == "lower" else "low",
        logarithmic=isinstance(swept.values, NumberRange)
        and swept.values.logarithmic
        and 0 not in values,
        target=target,
    )


def grid_scores(
    examples: Examples, settings: Learner, validation: Validation, progress: Progress = unwatched
) -> GridScores:
    """The validation score at every other value of the two parameters of `sweep_grid`."""
    labels = settings.sweep_grid()
    assert labels is not None
    if hint := fold_hint(examples, validation):
        return GridScores(labels, (), (), None, hint)
    try:
        xs, ys = (tuple(settings.sweep_values(each, examples, validation)[::2]) for each in labels)
    except InputError as error:
        return GridScores(labels, (), (), None, str(error))
    candidates = [settings.at(labels[0], x).at(labels[1], y) for y in ys for x in xs]
    scored = score_each(examples, candidates, validation, progress, with_training=False)
    grid = None if scored.validation is None else scored.validation.reshape(len(ys), len(xs))
    hint, remedy = _refusal_hint(scored, "in the cells with a dash")
    return GridScores(labels, xs, ys, grid, hint, remedy, examples.target)


def learning_curve(
    examples: Examples, settings: Learner, validation: Validation, progress: Progress = unwatched
) -> Curve:
    """Each point is cross-validation under that `max_train_size`.

    Its training score is that of the folds' models on their own samples. Sizes too small to
    fit are left out.
    """
    if hint := fold_hint(examples, validation):
        return _no_curve(TRAINING_ROWS, hint)
    most = fewest_training_rows(examples, validation)
    least = min(most, max(2 * len(np.unique(examples.target.strata(examples.labels))), most // 100))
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
        return _no_curve(TRAINING_ROWS, hint)
    train, scores, spread = np.array(list(points.values())).T
    return Curve(
        TRAINING_ROWS,
        tuple(points),
        train,
        scores,
        spread,
        overfitting_end="low",
        target=examples.target,
    )


def _learning_point(
    examples: Examples, settings: Learner, validation: Validation, progress: Progress
) -> tuple[float, float, float]:
    right = np.empty(len(examples))
    on_training, tests = [], []
    for fold, part in each_fold(examples, validation, progress):
        labels, model = fold.rows.labels, settings.fit(fold.rows)
        predictions = model.predict(fold.rows.vectors, portion(part, 0, 2))
        on_training.append(examples.target.row_scores(predictions, labels))
        predictions = model.predict(fold.test_vectors, portion(part, 1, 2))
        right[fold.test] = examples.target.row_scores(predictions, examples.labels[fold.test])
        tests.append(fold.test)
    spread = spread_over_folds(right, tests, validation)
    return float(np.concatenate(on_training).mean()), float(right.mean()), float(spread)


def noise_curve(
    examples: Examples,
    settings: Learner,
    validation: Validation,
    progress: Progress = unwatched,
    counts: Sequence[int] = NOISE_COUNTS,
) -> Curve:
    """The score as more and more irrelevant features join the real ones."""
    real = examples.inputs if examples.inputs.ndim == 2 else examples.vectors()
    if not is_dense(real) or real.ndim != 2:
        return _no_curve(NOISE_FEATURES, "Noise features apply to points, not to documents.")
    if hint := fold_hint(examples, validation):
        return _no_curve(NOISE_FEATURES, hint)
    random = np.random.default_rng(validation.seed)
    noise = noise_like(real, len(examples), max(counts), random)
    points = []
    for index, count in enumerate(counts):
        part = portion(progress, index, len(counts))
        noisy = with_noise(examples, noise[:, :count])
        added = (
            [1.0] * count if examples.learn_encoding is Unchanged or examples.feature_names else []
        )
        widened = settings.with_values(
            **{name: [*own, *added] for name, own in settings.feature_lists().items()}
        )
        result = cross_validate(noisy, widened, validation, portion(part, 0, 2))
        if result.score is None:
            return _no_curve(NOISE_FEATURES, result.hint, result.remedy)
        vectors = noisy.vectors()
        model = widened.fit(noisy.training_rows(vectors, noisy.labels, validation.seed))
        on_training = noisy.target.score(model.predict(vectors, portion(part, 1, 2)), noisy.labels)
        points.append((on_training, result.score, result.spread))
    train, scores, spread = np.array(points, dtype=float).T
    return Curve(NOISE_FEATURES, tuple(counts), train, scores, spread, target=examples.target)
