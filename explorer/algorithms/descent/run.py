"""The steps of full-batch gradient descent."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, unwatched
from explorer.learn.losses import Objective, TwoSides, Weights
from explorer.learn.stepwise import CHECKPOINT_BYTES, Run

_LARGEST_OBJECTIVE = 1e100  # a run ends before it passes this, well short of an overflow
_LEAST_RISE = 0.01  # of the first objective; the hinge's corners always cause smaller ones
_VALUES_AT_ONCE = 200_000  # gone through between two reports of progress


class DescentRun(Run):
    """Each step takes `rate` times the gradient of the objective from w and b.

    Attributes:
        length: The steps that were asked for, or fewer if the numbers grew out of all bounds.
        objectives: (length + 1,): at the start, and after each step.
        checkpoints: w with b last, at the start and after every `stride` steps.
        turns: How many steps went back against the one before.
    """

    def __init__(
        self, rows: TwoSides, objective: Objective, rate: float, steps: int, progress: Progress
    ) -> None:
        self.rows, self.objective, self.rate = rows, objective, rate
        self._columns = rows.points.T
        self._pulls = rows.sides * rows.row_weights / len(rows.sides)
        self._end = weights = previous = np.zeros(rows.points.shape[1] + 1)
        self.stride = 1 + steps * weights.nbytes // CHECKPOINT_BYTES
        self.checkpoints = np.zeros((steps // self.stride + 1, len(weights)))
        self.turns, values = 0, list[float]()
        between_reports = 1 + _VALUES_AT_ONCE // (rows.points.size + 2000)
        with np.errstate(all="ignore"):
            for step in range(steps + 1):
                if step % between_reports == 0:
                    progress(step / (steps + 1))
                w, margins = weights[:-1], rows.margins(weights[:-1], weights[-1])
                summed = objective.summed_loss(rows, margins)
                value = objective.total(summed, float(w @ w), len(margins))
                if not value < _LARGEST_OBJECTIVE:
                    break
                values.append(value)
                if step % self.stride == 0:
                    self.checkpoints[step // self.stride] = weights
                gradient = self._gradient(w, margins)
                self.turns += bool(gradient @ previous < 0)
                self._end, weights, previous = weights, weights - rate * gradient, gradient
        self.objectives, self.length = np.array(values), len(values) - 1
        self.checkpoints = self.checkpoints[: self.length // self.stride + 1]
        self.cut_short = self.length < steps
        self.nbytes = self.checkpoints.nbytes + self.objectives.nbytes

    def _gradient(self, w: Floats, margins: Floats) -> Floats:
        """At a margin of exactly 1, the hinge's slope is taken as 0."""
        from scipy.special import expit

        pulls = self._pulls * (margins < 1 if self.objective.loss == "hinge" else expit(-margins))
        return np.append(w / (self.objective.C * len(pulls)) - self._columns @ pulls, -pulls.sum())

    def gradient(self, w: Floats, b: float) -> Floats:
        """Of the objective, with the slope for b last."""
        return self._gradient(w, self.rows.margins(w, b))

    def weights_after(self, step: int, progress: Progress = unwatched) -> Weights:
        weights = self._end if step == self.length else self.checkpoints[step // self.stride]
        for done in range(0 if step == self.length else step % self.stride):
            progress(done / self.stride)
            weights = weights - self.rate * self.gradient(weights[:-1], weights[-1])
        return weights[:-1], float(weights[-1])

    @property
    def largest_safe_rate(self) -> float:
        """Above it, the penalty alone throws w further past 0 at every step."""
        return 2 * self.objective.C * len(self.rows.sides)

    @property
    def diverges(self) -> bool:
        return self.cut_short or (self.rate > self.largest_safe_rate and self.overshoots)

    @property
    def overshoots(self) -> bool:
        return bool(np.diff(self.objectives).max(initial=0) > _LEAST_RISE * self.objectives[0])

    @property
    def bounces(self) -> bool:
        """Whether its last quarter goes up and down, and gets hardly lower than the rest did."""
        early, late = np.split(self.objectives, [1 + 3 * self.length // 4])
        return bool(np.any(np.diff(late) > 0) and late.min() > 0.97 * early.min())

    @property
    def zigzags(self) -> bool:
        return self.turns > 1 and self.turns > self.length / 5
