"""The perceptron in words: one update with its arithmetic, and how the run ends."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress, unwatched
from explorer.core.rounding import Rounded, Rounder, apart, with_enough_digits
from explorer.core.wording import counted, figure, listed
from explorer.explain.explanation import EXPLANATIONS
from explorer.explain.formulas import flat, largest_terms
from explorer.explain.linear_scores import (
    StepwiseExplanation,
    score_lines,
    vector_text,
    without_dust,
)
from explorer.explain.probability_working import NORMALIZED
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .guarantee import guarantee_of, margin_width
from .learner import Perceptron, PerceptronModel
from .run import Update


def model_of(fit: Fit) -> PerceptronModel:
    assert isinstance(fit.model, PerceptronModel)
    return fit.model


def update_sentence(fit: Fit, update: Update) -> str:
    number = fit.problem.data.row_numbers[fit.problem.train[update.row]]
    right = update.right_before
    passed = f", after {counted(right, 'row')} that {'was' if right == 1 else 'were'} right"
    return f"Pass {update.pass_number:,}: row {number} is a mistake{passed * bool(right)}."


def update_working(fit: Fit, place: int, update: Update) -> list[str]:
    """Why the row is a mistake for the run at that place, and what is added to w and b."""
    model, names = model_of(fit), fit.problem.names
    rows = model.runs[place].rows
    x, y = flat(rows.points[update.row : update.row + 1]), rows.sides[update.row]
    size = max(abs(x).max(), abs(update.before[0]).max())
    w, new = without_dust(update.before[0], size), without_dust(update.after[0], size)
    shown, sign, b = largest_terms(x), "+" if y > 0 else "−", update.before[1]

    def added(rounded: Rounder) -> tuple[str, list[float]]:
        sums = np.array([rounded(w[at]) + y * rounded(x[at]) for at in shown])
        old, row = vector_text(w, shown, rounded), vector_text(x, shown, rounded)
        return f"= {old} {sign} {row} = {vector_text(new, shown)}", list(without_dust(sums, size))

    _, filled, value = score_lines("f(x)", w, b, x, names)
    some = f" ({listed([names[at] for at in shown])} are shown)" * (0 < len(shown) < len(x))
    return [
        *[NORMALIZED] * (model.space.normalize != "none"),
        f"y = {sign}1, as its class is {fit.class_names[model.codes[update.row]]}",
        f"f(x) {filled} {value}",
        "y × f(x) is not above 0, so:",
        f"new w = w + y × x{some}",
        with_enough_digits(added, list(new[shown])),
        f"new b = b + y = {Rounded(b, 15)} {sign} 1 = {Rounded(update.after[1], 15)}",
    ]


def ending(fit: Fit, place: int, progress: Progress = unwatched) -> list[str]:
    """Paragraphs that say how the run at that place ends, and why."""
    run = model_of(fit).runs[place]
    updates, passes = counted(run.length, "update"), counted(run.epochs, "pass", "passes")
    settled = f"No row is a mistake now, so it ends, after {updates}."
    stopped = f"It was stopped after {passes} and {updates}, with mistakes left."
    try:
        guarantee = guarantee_of(fit, place, progress)
    except UnsolvedError:
        return [settled if run.settled else stopped]
    if guarantee is None:
        never = (
            "It would never converge: no straight line separates these points. Every line has a "
            "mistake, and every mistake moves the line again."
        )
        return [settled] if run.settled else [stopped, never]
    ratio = f"{figure(guarantee.radius)} / {figure(guarantee.gamma)}"
    bound = f"(R/γ)² = ({ratio})² ≈ {figure(guarantee.bound, 3)}"
    terms = (
        "R is the length of the longest row, and γ is the largest distance that a separating line "
        "can have from its nearest row. For both, each row has one more feature, which is 1 and "
        "has the weight b."
    )
    if not run.settled:
        more = f"A line does separate these points, so with more epochs it converges within {bound}"
        return [stopped, f"{more} updates.", terms]
    own, widest = (
        margin_width(run.rows, line) for line in (run.weights_after(run.length), guarantee.widest)
    )
    margins = "Its margin is {} wide, and the SVM's is {}.".format(*apart(own, widest, 3))
    if own >= widest * (1 - 1e-6):
        margins = f"By luck its margin is as wide as the SVM's: {figure(own, 3)}."
    return [f"{settled} {margins}", f"It can never need more than {bound} updates.", terms]


@dataclass(frozen=True, eq=False)
class PerceptronExplanation(StepwiseExplanation):
    def json_entries(self, scene: Scene) -> dict[str, Any]:
        return super().json_entries(scene) | self.model_entries(self.fit)

    @classmethod
    def model_entries(cls, fit: Fit) -> dict[str, Any]:
        model = model_of(fit)
        return {"updates": model.updates, "settled": model.settles and model.step == model.length}

    def text_lines(self, scene: Scene) -> list[str]:
        return [*super().text_lines(scene), "", *self.model_lines(self.fit, scene)]

    @classmethod
    def model_lines(cls, fit: Fit, scene: Scene) -> list[str]:
        model = model_of(fit)
        if len(model.runs) != 1:
            return [f"{model.summary}."]
        if model.has_ended:
            return ending(fit, 0)
        if not model.step:
            return ["It was stopped before its first update."]
        update = model.runs[0].update(model.step)
        return [update_sentence(fit, update), *update_working(fit, 0, update)]


EXPLANATIONS.register(Perceptron, PerceptronExplanation)
