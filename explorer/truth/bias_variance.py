"""Bias and variance, counted over models that are fitted to fresh samples.

The average model predicts what most of those models do. Bias is its true error less the Bayes
error, and variance is the models' mean true error less its own: the two effects of James,
"Variance and bias for general loss functions" (2003). For a quantity the average model is
the models' mean, and the same two differences are the usual squared bias and variance.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Recipe, Validation
from explorer.core.targets import Classes, Quantity, Target
from explorer.core.viewport import Plane
from explorer.core.wording import as_printed, figure
from explorer.learn.evaluation.curves import TRAINING_ROWS, Curve, swept_curve
from explorer.learn.learner import Learner
from explorer.learn.model import Model
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.tables.generators import draw_points
from explorer.truth.quadrature import Regrets
from explorer.truth.recipes import answers_everywhere, judge_of, population_of
from explorer.truth.sine import NoisyCurve

T = TypeVar("T")
RESAMPLES = 25  # odd, so that two classes never tie in the average model
MOST_RESAMPLES = 10_000
_CHART_POINTS = 1280
_CHART_VALUES = 13
_CHART_SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000)


@dataclass(frozen=True)
class FreshSamples:
    """An endless series of training sets from one recipe, whose seed picks the series."""

    recipe: Recipe
    features: Plane  # takes the generator's x and y to the model's features
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...]

    @property
    def target(self) -> Target:
        return Classes(self.class_names) if self.recipe.class_count else Quantity()

    def rows(self, index: int) -> TrainingRows:
        seed = int(np.random.SeedSequence([self.recipe.seed, index]).generate_state(1)[0])
        points, labels = draw_points(replace(self.recipe, seed=seed))
        vectors = self.features.lift(points)
        return TrainingRows(vectors, labels, seed, self.class_names, self.feature_names)

    def models(self, settings: Learner, count: int, progress: Progress) -> list[Model]:
        return list(each_fitted(self.rows, count, lambda rows, _: settings.fit(rows), progress))


def each_fitted(
    draw: Callable[[int], TrainingRows],
    count: int,
    work: Callable[[TrainingRows, Progress], T],
    progress: Progress,
) -> Iterator[T]:
    """The result for each of `count` samples. Those that cannot be fitted are left out."""
    refusals = []
    for index in range(count):
        progress(index / count)
        try:
            yield work(draw(index), portion(progress, index, count))
        except InputError as error:
            refusals.append(str(error))
    if len(refusals) == count:
        raise InputError(f"None of the other samples can be fitted. {refusals[0]}")


class MajorityVote:
    """Counts the classes that models give to the same places. A tie goes to the first class."""

    def __init__(self, class_count: int, shape: tuple[int, ...]) -> None:
        self._votes = np.zeros((class_count, *shape), np.uint16)

    def add(self, labels: Array) -> None:
        for label, votes in enumerate(self._votes):
            votes += labels == label

    @property
    def winners(self) -> Ints:
        return np.asarray(self._votes.argmax(axis=0))


@dataclass(frozen=True)
class BiasVariance:
    """The Bayes error, the bias and the variance sum to the mean true error."""

    bayes_error: float
    average_error: float  # the true error of the average model
    mean_error: float
    samples: int  # that could be fitted
    target: Target = field(default_factory=Classes)

    @property
    def bias(self) -> float:
        return round(self.average_error - self.bayes_error, 12)

    @property
    def variance(self) -> float:
        """It is negative where straying from the average model helps more than it hurts."""
        return round(self.mean_error - self.average_error, 12)

    def texts(self) -> tuple[str, str, str, str]:
        """Noise, bias, variance and their sum, rounded so that they add up."""
        if isinstance(self.target, Quantity):
            decimals = max(0, 3 - int(np.floor(np.log10(self.mean_error or 1))))
            low, middle, high = np.round(
                [self.bayes_error, self.average_error, self.mean_error], decimals
            )
            first, second, third, whole = (
                f"{part:.{decimals}f}" if high < 1e12 else figure(part)
                for part in (low, middle - low, high - middle, high)
            )
            return first, second, third, whole
        noise, average, mean = (
            round(1000 * as_printed(each))
            for each in (self.bayes_error, self.average_error, self.mean_error)
        )
        first, second, third, whole = (
            f"{tenths / 10:g}%".replace("-", "−")
            for tenths in (noise, average - noise, mean - average, mean)
        )
        return first, second, third, whole


def _averaged(answers: Iterator[Floats], truth: NoisyCurve, settings: int) -> list[BiasVariance]:
    total, errors = np.zeros((settings, truth.steps)), []
    for values in answers:
        total += values
        errors.append([truth.error(each) for each in values])
    count, means = len(errors), np.mean(errors, axis=0).tolist()
    return [
        BiasVariance(truth.bayes_error, truth.error(average), mean, count, Quantity())
        for average, mean in zip(total / count, means, strict=True)
    ]


def _counted(
    answers: Iterator[Array], regrets: Regrets | NoisyCurve, settings: int
) -> list[BiasVariance]:
    """Each of `answers` holds one sample's labels, (settings, points)."""
    if isinstance(regrets, NoisyCurve):
        return _averaged(answers, regrets, settings)
    classes, points = regrets.table.shape
    vote, errors = MajorityVote(classes - 1, (settings, points)), []
    for labels in answers:
        vote.add(labels)
        errors.append([regrets.error(each) for each in labels])
    return [
        BiasVariance(regrets.bayes_error, regrets.error(winners), round(mean, 6), len(errors))
        for winners, mean in zip(vote.winners, np.mean(errors, axis=0).tolist(), strict=True)
    ]


def bias_and_variance(
    samples: FreshSamples, settings: Learner, count: int = RESAMPLES, progress: Progress = unwatched
) -> BiasVariance:
    recipe = samples.recipe

    def answer(rows: TrainingRows, progress: Progress) -> Array:
        return answers_everywhere(settings.fit(rows), recipe, samples.features, progress)[None]

    return _counted(each_fitted(samples.rows, count, answer, progress), judge_of(recipe), 1)[0]


@dataclass(frozen=True, eq=False)
class BiasVarianceCurve:
    curve: Curve  # its `true` scores are the means over the samples, and it has no others
    parts: tuple[BiasVariance, ...]  # for each of the curve's values

    @classmethod
    def along(cls, axis: Curve, parts: Sequence[BiasVariance]) -> "BiasVarianceCurve":
        target, least = parts[0].target, parts[0].bayes_error
        means = target.error(np.array([each.mean_error for each in parts]))
        return cls(replace(axis, true=means, bayes_error=least, target=target), tuple(parts))


def _usual_values(samples: FreshSamples, settings: Learner, label: str) -> Sequence[float]:
    """A few of the error curve's, crowded at the low end. Those that tie votes would zigzag."""
    rows = samples.rows(0)
    examples = Examples(rows.vectors, rows.labels, rows.class_names)
    values = settings.sweep_values(label, examples, Validation(seed=samples.recipe.seed))
    if len(values) <= _CHART_VALUES:
        return values
    calm = np.array(
        [
            v
            for v in values
            if not (samples.class_names and settings.at(label, v).ties_are_likely(2))
        ]
        or values
    )
    wanted = np.geomspace(calm[0], calm[-1], _CHART_VALUES)
    return sorted(set(calm[np.abs(np.log(calm / wanted[:, None])).argmin(axis=1)].tolist()))


def _chart_points(samples: FreshSamples) -> tuple[Floats, Regrets | NoisyCurve]:
    if not samples.recipe.class_count:
        truth = NoisyCurve(samples.recipe.noise, _CHART_POINTS)
        return truth.points(samples.features), truth
    return population_of(samples.recipe).quadrature.thinned(_CHART_POINTS, samples.features)


def over_values(
    samples: FreshSamples,
    settings: Learner,
    label: str,
    wanted: Sequence[float] | None = None,
    progress: Progress = unwatched,
) -> BiasVarianceCurve:
    """As the parameter with that label varies, on the same samples throughout."""
    checked = settings.swept(label).values.checked
    values = sorted({checked(label, v) for v in wanted or _usual_values(samples, settings, label)})
    points, regrets = _chart_points(samples)

    def answer(rows: TrainingRows, progress: Progress) -> Array:
        return settings.predict_each(label, values, rows, points, progress)

    parts = _counted(each_fitted(samples.rows, RESAMPLES, answer, progress), regrets, len(values))
    return BiasVarianceCurve.along(
        swept_curve(settings.swept(label), values, samples.target), parts
    )


def over_sizes(
    samples: FreshSamples, settings: Learner, progress: Progress = unwatched
) -> BiasVarianceCurve:
    """As the training sets grow. Sizes at which none can be fitted are left out."""
    points, regrets = _chart_points(samples)

    def answer(rows: TrainingRows, progress: Progress) -> Array:
        return settings.fit(rows).predict(points, progress)[None]

    parts, reason = {}, ""
    for index, size in enumerate(_CHART_SIZES):
        sized = replace(samples, recipe=replace(samples.recipe, size=size))
        part = portion(progress, index, len(_CHART_SIZES))
        try:
            (parts[size],) = _counted(each_fitted(sized.rows, RESAMPLES, answer, part), regrets, 1)
        except InputError as error:
            reason = str(error)
    if not parts:
        raise InputError(reason)
    axis = Curve(TRAINING_ROWS, tuple(parts), np.empty(0), None, None, logarithmic=True)
    return BiasVarianceCurve.along(axis, list(parts.values()))
