"""The kernel trick by hand: points raised to the height x² + y², and a plane fitted between."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.errors import InputError
from explorer.learn.libraries import load_modules
from explorer.learn.solvers.linear_svm import linear_svm
from explorer.scene.features import axis_categories
from explorer.scene.stages.problem import Problem

_NEARLY_HARD = 1e4  # as C
_FARTHEST_CENTRE = 1e4  # in reaches; a circle from further off is a straight line to the eye


@dataclass(frozen=True, eq=False)
class Lift:
    """Coordinates are taken from `origin`. The plane is where `point @ normal + offset` is 0."""

    origin: Floats  # (0, 0) if that lies among the points, or else their middle
    rows: Ints  # of the two classes, as indices into the data set
    points: Floats  # x, y and x² + y²
    normal: Floats  # toward the later class
    offset: float
    mistakes: Ints  # the rows on the wrong side of the plane

    @property
    def reach(self) -> float:
        """The distance of the furthest point from the origin, before it is raised."""
        return float(np.sqrt(self.points[:, 2].max()))

    @property
    def circle(self) -> tuple[Floats, float] | None:
        """The centre, in data units, and the radius of what lies under the plane's cut."""
        slope, rise = self.normal[:2], self.normal[2]
        if np.linalg.norm(slope) >= 2 * _FARTHEST_CENTRE * self.reach * abs(rise):
            return None
        centre = -slope / (2 * rise)
        squared = centre @ centre - self.offset / rise
        return (centre + self.origin, float(np.sqrt(squared))) if squared > 0 else None


def lift_of(problem: Problem, pair_names: tuple[str, str] | None = None) -> Lift:
    """For the training rows of the named classes, or the first two, as they lie on the canvas."""
    if not problem.classes:
        raise InputError("Only points of two classes can be lifted.")
    return problem.memo.get("lift", lambda: _lifted(problem, pair_names), pair_names)


def _lifted(problem: Problem, pair_names: tuple[str, str] | None) -> Lift:
    if not (kind := problem.kind).fills_plane:
        many = f"{kind.noun.capitalize()}s have too many {kind.feature_noun}s"
        raise InputError(f"{many} to be lifted into a picture.")
    if any(axis_categories(problem.data, problem.features)):
        raise InputError("A category has no square. Choose two columns of numbers as the axes.")
    rows = problem.train[np.isfinite(problem.positions[problem.train]).all(axis=1)]
    present = np.unique(problem.labels[rows])
    named = [label for label in present if problem.classes[label].name in (pair_names or ())]
    pair = named if len(named) == 2 else list(present[:2])
    if len(pair) < 2:
        raise InputError("A plane needs points of two classes to separate.")
    rows = rows[np.isin(problem.labels[rows], pair)]
    origin = _origin(problem.positions[rows])
    flat = problem.positions[rows] - origin
    points = np.column_stack([flat, (flat**2).sum(axis=1)])
    if not np.ptp(flat, axis=0).any() or not points[:, 2].any():
        raise InputError("The points all lie in one place.")
    later = problem.labels[rows] == pair[1]
    normal, offset = _plane(points, later)
    sides = np.where(later, 1, -1) * (points @ normal + offset)
    return Lift(origin, rows, points, normal, offset, rows[sides <= 0])


def _origin(positions: Floats) -> Floats:
    """Far from (0, 0) the bowl is all but flat, and shows nothing. The circles are the same."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    if np.all((low < 0) & (high > 0)) or not np.any(high > low):
        return np.zeros(2)
    digits = 1 - int(np.floor(np.log10((high - low).max())))
    return np.array([round(middle, digits) for middle in ((low + high) / 2).tolist()])


def _plane(points: Floats, later: Bools) -> tuple[Floats, float]:
    """A linear SVM's, on z-scores."""
    load_modules(("scipy.linalg",))
    unit = np.abs(points).max(axis=0).clip(np.finfo(float).tiny)  # or squares could overflow
    scaled = points / unit
    mean, spread = scaled.mean(axis=0), scaled.std(axis=0)
    spread[spread < 1e-12] = 1
    sides = np.where(later, 1.0, -1.0)
    svm = linear_svm((scaled - mean) / spread, sides, np.full(len(sides), _NEARLY_HARD))
    if not svm.w.any():
        raise InputError(
            "Even after the points are lifted, no plane helps to separate the classes."
        )
    weights = svm.w / spread
    return weights / unit, float(svm.b - weights @ mean)
