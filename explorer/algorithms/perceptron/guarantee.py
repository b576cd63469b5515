"""What the theory promises of a run: whether it can settle, and after how many updates."""

from dataclasses import dataclass

import numpy as np

from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress, portion, unwatched
from explorer.learn.losses import TwoSides, Weights
from explorer.learn.solvers.linear_svm import InseparableError, linear_svm
from explorer.learn.vectors.space import is_dense, lengths
from explorer.scene.stages.fit import Fit

from .learner import PerceptronModel


@dataclass(frozen=True, eq=False)
class Guarantee:
    """The perceptron convergence theorem, for rows that a line separates.

    As b is learnt like a weight, both lengths are of the rows with a 1 added as a last feature.

    Attributes:
        radius: R, the length of the longest row.
        gamma: γ, the most by which a plane through the origin can clear every row.
        widest: The line of the hard-margin SVM.
    """

    radius: float
    gamma: float
    widest: Weights

    @property
    def bound(self) -> float:
        """The perceptron cannot need more updates than this."""
        return (self.radius / self.gamma) ** 2


def margin_width(rows: TwoSides, line: Weights) -> float:
    """Of the empty band along a line without mistakes: twice the distance to the nearest row."""
    return float(2 * rows.margins(*line).min() / np.linalg.norm(line[0]))


def guarantee_of(fit: Fit, place: int, progress: Progress = unwatched) -> Guarantee | None:
    """For the model's run at that place; None if no line separates its rows.

    Raises:
        UnsolvedError: If that could not be found out.
    """
    assert isinstance(fit.model, PerceptronModel)
    rows = fit.model.runs[place].rows
    return fit.problem.memo.get(
        ("perceptron's guarantee", place),
        lambda: _guarantee(rows, progress),
        fit.settings.normalize,
    )


def _guarantee(rows: TwoSides, progress: Progress) -> Guarantee | None:
    if not is_dense(rows.points):
        raise UnsolvedError("The bound is not worked out for documents.")
    count = len(rows.sides)
    try:
        widest = linear_svm(
            rows.points, rows.sides, np.full(count, np.inf), portion(progress, 0, 2)
        )
    except InseparableError:
        return None
    # Between the signed rows and their mirror images, the widest margin runs through the origin.
    signed = rows.sides[:, None] * np.column_stack([rows.points, np.ones(count)])
    sides, costs = np.repeat([1.0, -1.0], count), np.full(2 * count, np.inf)
    normal = linear_svm(np.vstack([signed, -signed]), sides, costs, portion(progress, 1, 2)).w
    gamma = float((signed @ normal).min() / np.linalg.norm(normal))
    if gamma <= 0:
        raise UnsolvedError("The margin is too narrow to measure.")
    return Guarantee(float(lengths(signed).max()), gamma, (widest.w, widest.b))
