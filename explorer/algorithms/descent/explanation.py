"""Gradient descent in words: one step with its arithmetic, and what is wrong with a run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.rounding import Rounded, Rounder, with_enough_digits
from explorer.core.wording import counted, figure
from explorer.explain.explanation import EXPLANATIONS
from explorer.explain.formulas import largest_terms
from explorer.explain.linear_scores import StepwiseExplanation, vector_text, without_dust
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .learner import Descent, DescentModel
from .run import DescentRun

_NEAR = 1.1  # times the least objective


def model_of(fit: Fit) -> DescentModel:
    assert isinstance(fit.model, DescentModel)
    return fit.model


def step_working(run: DescentRun, step: int) -> list[str]:
    """How that step, from 1, follows from the weights before it."""
    before, after = (np.append(*run.weights_after(each)) for each in (step - 1, step))
    slopes = run.gradient(before[:-1], before[-1])
    size, slopes = abs(after).max(), without_dust(slopes, abs(slopes).max())
    before, after = without_dust(before, size), without_dust(after, size)
    shown = largest_terms(slopes[:-1])

    def work(rounded: Rounder) -> tuple[list[str], list[float]]:
        rate = rounded(run.rate)
        w, slope = (vector_text(each[:-1], shown, rounded) for each in (before, slopes))
        lines = [
            "new w = w − rate × slope",
            f"= {w} − {rate} × {slope}",
            f"= {vector_text(after[:-1], shown)}",
            f"new b = {rounded(before[-1])} − {rate} × {rounded(slopes[-1]).operand} "
            f"= {Rounded(after[-1])}",
        ]
        own = [rounded(before[at]) - rate * rounded(slopes[at]) for at in (*shown, -1)]
        return lines, list(without_dust(np.array(own), size))

    return with_enough_digits(work, list(after[[*shown, -1]]))


def diagnosis(model: DescentModel, run: DescentRun, least: float | None) -> str:
    """How the whole run goes, and what would help. `least` is the optimum's objective, if known."""
    if run.diverges:
        ended = f" It was ended after {counted(run.length, 'step')}." * run.cut_short
        return (
            "It diverges: each step jumps further past the lowest point than the one before, so "
            f"the weights grow without end.{ended} Lower the rate."
        )
    arrives = least is not None and run.objectives[-1] <= _NEAR * least
    if model.is_badly_scaled and (run.zigzags or run.overshoots) and not arrives:
        return (
            "It zigzags: the features differ in size or lie far from 0, so the objective is "
            "shaped like a long, narrow valley. The steps cross it, and hardly move along it. "
            "Normalize the features."
        )
    if run.overshoots:
        return (
            "It overshoots: some steps are so long that they pass the lowest point and end "
            f"higher than they began.{' Lower the rate.' * (not arrives)}"
        )
    if least is None:
        return ""
    if arrives:
        return "The run ends close to the best line."
    if run.bounces:
        return "It steps back and forth across the lowest point. With a lower rate it comes closer."
    return "The run ends before it reaches the best line. Take more steps, or try a higher rate."


@dataclass(frozen=True, eq=False)
class DescentExplanation(StepwiseExplanation):
    def json_entries(self, scene: Scene) -> dict[str, Any]:
        return super().json_entries(scene) | self.model_entries(self.fit)

    @classmethod
    def model_entries(cls, fit: Fit) -> dict[str, Any]:
        return {"objective": model_of(fit).objective_value}

    def text_lines(self, scene: Scene) -> list[str]:
        return [*super().text_lines(scene), "", *self.model_lines(self.fit, scene)]

    @classmethod
    def model_lines(cls, fit: Fit, scene: Scene) -> list[str]:
        model = model_of(fit)
        steps, value = counted(model.step, "step"), figure(model.objective_value)
        summed = ", summed over the classes" * (len(model.runs) > 1)
        lines = [f"After {steps} the objective is {value}{summed}."]
        if len(model.runs) == 1 and model.step:
            lines += step_working(model.runs[0], model.step)
        return [*lines, *filter(None, dict.fromkeys(diagnosis(model, r, None) for r in model.runs))]


EXPLANATIONS.register(Descent, DescentExplanation)
