"""What a line costs: each row's loss and the objective, for a model's line or a drawn one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.core.rounding import Rounded, Rounder, apart, with_enough_digits
from explorer.core.wording import counted, figure
from explorer.learn.losses import LOSSES, MARGIN_NOISE, Objective, TwoSides, Weights
from explorer.learn.model import Classifier, LinearScore
from explorer.scene.options import Line
from explorer.scene.stages.fit import Fit

_AS_GOOD = 5e-4  # an objective within this share of the least counts as the least


def _classifier_of(fit: Fit) -> Classifier:
    if not isinstance(fit.model, Classifier) or len(fit.classes) < 2:
        raise InputError(fit.hint or "A line needs two classes to separate.")
    return fit.model


@dataclass(frozen=True, eq=False)
class Separation:
    """The job of one line: to put class `later` on its positive side, and `earlier` on the other.

    Both are indices into `fit.classes`, and an `earlier` of None stands for all the other classes.
    """

    fit: Fit
    earlier: int | None
    later: int

    @property
    def title(self) -> str:
        names = self.fit.class_names
        other = "the rest" if self.earlier is None else names[self.earlier]
        return f"{names[self.later]} against {other}"

    @property
    def _key(self) -> tuple[object, ...]:
        """All that its rows depend on within the problem, so that many fits share them."""
        space = _classifier_of(self.fit).space
        scaling = (space.radial, space.offset.tobytes(), space.stretch.tobytes())
        return (scaling, self.fit.settings.class_weights, self.earlier, self.later)

    @property
    def _taken(self) -> Ints:
        codes = _classifier_of(self.fit).codes
        if self.earlier is None:
            return np.arange(len(codes))
        return np.flatnonzero((codes == self.earlier) | (codes == self.later))

    @property
    def rows(self) -> Ints:
        """Its training rows, as indices into the data set."""
        return self.fit.problem.train[self._taken]

    @property
    def two_sides(self) -> TwoSides:
        def gathered() -> TwoSides:
            model, taken = _classifier_of(self.fit), self._taken
            codes = model.codes[taken]
            return TwoSides(
                model.space.transform(model.vectors[taken]),
                np.where(codes == self.later, 1.0, -1.0),
                self.fit.settings.weights_of(model.codes)[codes],
            )

        return self.fit.problem.memo.get("two sides", gathered, self._key)

    @property
    def own_line(self) -> LinearScore | None:
        """The model's line for this job, if it has one."""
        lines = _classifier_of(self.fit).linear_scores()
        wanted = (self.earlier, self.later)
        return next((line for line in lines if (line.earlier, line.later) == wanted), None)

    def optimum(self, objective: Objective, progress: Progress = unwatched) -> Weights:
        """As `Objective.optimum`, worked out once."""
        return self.fit.problem.memo.get(
            ("optimum", self.later),
            lambda: objective.optimum(self.two_sides, progress),
            (self._key, objective.loss, objective.C),
        )

    def least(self, objective: Objective, progress: Progress = unwatched) -> float:
        """The objective at its optimum."""
        return objective.at(self.two_sides, *self.optimum(objective, progress))

    def drawn_weights(self, line: Line, objective: Objective) -> Weights:
        """w and b of a line on the canvas. It faces the way of fewer mistakes, at its best scale.

        Raises:
            InputError: If the line is not a straight one for the model.
        """
        problem, space, rows = self.fit.problem, _classifier_of(self.fit).space, self.two_sides
        axes = [problem.names.index(name) for name in problem.axis_names if name in problem.names]
        if space.radial or problem.project or len(set(axes)) < 2 or not space.stretch[axes].all():
            raise InputError(
                "Your line has a loss only where the model uses both axes as they are."
            )
        start, end = (np.reshape(line, (2, 2)) - space.offset[axes]) * space.stretch[axes]
        if not 0 < (length := np.hypot(*(end - start))) < np.inf:
            raise InputError("A separator needs two different points.")
        w = np.zeros(len(problem.names))
        w[axes] = (end - start)[::-1] * (-1, 1) / length
        b = float(-w[axes] @ start)
        distances = rows.margins(w, b)
        facing = 1 if np.sum(distances > 0) >= np.sum(distances < 0) else -1
        scale = facing * objective.best_scale(rows, facing * distances)
        return scale * w, scale * b


def separations(fit: Fit, chosen: tuple[str, str] | None = None) -> list[Separation]:
    """One for each line of the model, or else just one. That of the `chosen` classes is first."""
    lines = _classifier_of(fit).linear_scores()
    named = tuple(code for code, name in enumerate(fit.class_names) if name in (chosen or ()))
    pair = (named[0], named[1]) if len(named) == 2 else (0, 1)
    jobs = [(line.earlier, line.later) for line in lines] or [pair]
    return [Separation(fit, *job) for job in sorted(jobs, key=lambda job: job != pair)]


@dataclass(frozen=True, eq=False)
class LineCost:
    """A line's losses on the rows of a separation."""

    separation: Separation
    objective: Objective
    w: Floats
    margins: Floats  # y × f(x), for each of `separation.rows`

    @classmethod
    def of(cls, separation: Separation, objective: Objective, w: Floats, b: float) -> "LineCost":
        margins = separation.two_sides.margins(w, b)
        return cls(separation, objective, w, np.where(abs(margins - 1) < MARGIN_NOISE, 1, margins))

    @property
    def losses(self) -> Floats:
        return LOSSES[self.objective.loss].of(self.margins)

    @property
    def _sums(self) -> tuple[float, float]:
        summed = self.objective.summed_loss(self.separation.two_sides, self.margins)
        return summed, float(self.w @ self.w)

    @property
    def value(self) -> float:
        return self.objective.total(*self._sums, len(self.margins))

    def working(self) -> list[str]:
        """The objective as a formula, and with its numbers filled in."""
        objective, count, (summed, squared) = self.objective, len(self.margins), self._sums
        balanced = self.separation.fit.settings.class_weights == "balanced"
        loss, answer = "Σ weighted loss" if balanced else "Σ loss", Rounded(self.value)
        if not LOSSES[objective.loss].penalized:
            return [f"{loss} = {answer}"]
        if math.isinf(objective.C):
            broken = (
                f"objective = ∞, since {loss} = {Rounded(summed)} and a hard margin allows none"
            )
            return [broken if math.isinf(self.value) else f"objective = ½‖w‖² = {answer}"]

        def work(rounded: Rounder) -> tuple[list[str], list[float]]:
            total, price = rounded(summed), rounded(objective.C)
            if objective.per_row:
                length = rounded(squared)
                formula = f"{loss} / n + ‖w‖² / (2 × C × n)"
                filled = f"{total} / {count} + {length} / (2 × {price} × {count})"
                own = replace(objective, C=price).total(total, length, count)
            else:
                half = rounded(squared / 2)
                formula, filled = f"½‖w‖² + C × {loss}", f"{half} + {price} × {total}"
                own = half + price * total
            return [f"objective = {formula}", f"= {filled} = {answer}"], [own]

        return with_enough_digits(work, [self.value])

    def lesson(self) -> str:
        """What the shape of the loss means for these rows."""
        count, loss = len(self.margins), self.objective.loss
        if loss == "hinge":
            free = int(np.sum(self.margins > 1))
            return (
                "Beyond 1 the hinge is flat, so a point there has no effect on the line: "
                f"{free:,} of {count:,} here. The points that do affect the best line are its "
                "support vectors."
            )
        if loss == "log":
            return (
                "The log loss never reaches 0, so every point affects the line a little. That is "
                "why logistic regression has no support vectors."
            )
        wrong = counted(int(np.sum(self.margins <= 0)), "point")
        if loss == "perceptron":
            return (
                f"Only mistakes cost anything: {wrong} here. Every line that separates the "
                "classes costs 0, so the perceptron accepts any of them."
            )
        return (
            f"This loss counts the mistakes: {wrong} here. It has no slope that says which way to "
            "move the line, so training uses the other losses in its place."
        )


def against_optimum(value: float, least: float) -> str:
    """A sentence that compares an objective with the least that any line has."""
    if value <= least * (1 + _AS_GOOD):
        return f"The objective is {figure(value)}, and no line does better."
    own, best = apart(value, least)
    return f"The objective is {'∞' if math.isinf(value) else own}. The best line has {best}."
