"""Logistic regression by Newton's method, with the objective of `LogisticRegression`.

scikit-learn's solvers stop on the size of the gradient, which depends on the units: beside a column
of large values they stop far from the optimum. Newton's decrement does not depend on them.
"""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.basis import basis_of, triangular_factor

_MOST_STEPS = 1000  # about 10 are usual; classes far apart on values near 1e100 take 500
_MOST_STEPS_AFTER = 100  # once the objective is at its least, for weights that it hardly feels
_LEAST_DECREMENT = 1e-13  # as a share of the objective
_MOST_FACTORED = 300  # features


def logistic_regression(
    points: Matrix, codes: Ints, costs: Floats, progress: Progress = unwatched
) -> tuple[Floats, Floats]:
    """Minimizes ½‖W‖² + Σ cost × −ln P(the row's class), and gives W and the intercepts.

    W has a row for each class or, of two classes, one for the later.

    Args:
        points: (rows, features), dense in any units or sparse.
        codes: Each row's class, from 0 up with none left out.
        costs: C for each row.

    Raises:
        UnsolvedError: The optimum could not be proved.
    """
    from scipy import sparse

    ones, count = np.ones((len(codes), 1)), int(codes.max()) + 1
    if basis := basis_of(points) if isinstance(points, np.ndarray) else None:
        features, penalties = np.hstack([basis.features, ones]), basis.penalties
    else:
        features, penalties = sparse.hstack([points, ones], "csr"), np.ones(points.shape[1])
    # Two classes have the weights ±w / 2, whose squares add up to half of w's.
    penalties = np.append(penalties, 0) * (2 if count == 2 else 1)
    v = _newton(_LogLoss(features, codes, costs, penalties), progress)
    v = v[1:] - v[:1] if count == 2 else v - v.mean(axis=0)
    if basis is None:
        return v[:, :-1], v[:, -1]
    w = basis.weights(v[:, :-1])
    return w, v[:, -1] - w @ basis.centre


class _LogLoss:
    """The objective. Weights are (classes, features), and scores (classes, rows)."""

    def __init__(self, features: Matrix, codes: Ints, costs: Floats, penalties: Floats) -> None:
        self.features, self.costs, self.penalties = features, costs, penalties
        self.sizes = abs(features)
        self.own = codes == np.arange(codes.max() + 1)[:, None]

    def scores(self, v: Floats) -> Floats:
        return np.ascontiguousarray(v @ self.features.T)

    def pull(self, v: Floats) -> Floats:
        """The penalty's gradient. What all classes share changes no probability, and is free."""
        return np.asarray(self.penalties * (v - v.mean(axis=0)))


class _Estimate:
    """The objective and its derivatives at `v`, with the digits of probabilities near 0 and 1."""

    def __init__(self, loss: _LogLoss, v: Floats) -> None:
        v = v - v.mean(axis=0)  # or what the classes share could swamp a small weight
        self.v: Floats = v
        self.loss, scores = loss, loss.scores(v)
        self.top = scores.argmax(axis=0) == np.arange(len(v))[:, None]
        self.leads = scores.max(axis=0) - scores
        odds = np.exp(-self.leads)
        rest = (odds * ~self.top).sum(axis=0)
        self.chances = odds / (1 + rest)
        self.against = np.where(self.top, rest / (1 + rest), 1 - self.chances)
        losses, pull = (self.leads * loss.own).sum(axis=0) + np.log1p(rest), loss.pull(v)
        self.value = float(loss.costs @ losses + np.vdot(v, pull) / 2)
        errors = loss.costs * np.where(loss.own, -self.against, self.chances)
        self.gradient: Floats = errors @ loss.features + pull
        self.gradient[abs(self.gradient) <= 1e-15 * (abs(errors) @ loss.sizes)] = 0  # rounding

    def hessian_times(self, step: Floats) -> Floats:
        changes = self.loss.scores(step)
        changes -= (changes * self.top).sum(axis=0)
        changes -= (changes * self.chances).sum(axis=0)
        weighted = self.loss.costs * self.chances * changes
        return np.asarray(weighted @ self.loss.features + self.loss.pull(step))

    def preconditioner(self) -> Callable[[Floats], Floats]:
        """Solves for each class as if the others held still, which for two classes is exact."""
        from scipy.linalg import cho_solve

        features, curvatures = self.loss.features, self.loss.costs * self.chances * self.against
        penalties = self.loss.penalties * (1 - 1 / len(self.v)) + np.finfo(float).tiny
        # One class does hold still, since a step that all share would change nothing.
        moving = np.arange(len(self.v)) != curvatures.sum(axis=1).argmax()
        dense = isinstance(features, np.ndarray)
        if not dense or features.shape[1] > _MOST_FACTORED:
            diagonal = curvatures @ (features**2 if dense else features.power(2)) + penalties
            return lambda residual: moving[:, None] * residual / diagonal
        factors = {
            code: triangular_factor(features.T * np.sqrt(curvatures[code]), penalties)
            for code in np.flatnonzero(moving)
        }

        def solve(residual: Floats) -> Floats:
            step = np.zeros_like(residual)
            for code, factor in factors.items():
                step[code] = cho_solve((factor, False), residual[code], check_finite=False)
            return step

        return solve


def _newton(loss: _LogLoss, progress: Progress) -> Floats:
    here, settled = _Estimate(loss, np.zeros((len(loss.own), len(loss.penalties)))), 0
    for _ in range(_MOST_STEPS):
        step = _newton_step(here, progress)
        decrement = -float(np.vdot(here.gradient, step))
        settled = settled + 1 if decrement <= _LEAST_DECREMENT * here.value else 0
        if settled and (abs(loss.scores(step)) <= 1e-8 * (1 + here.leads.max(axis=0))).all():
            return here.v + step
        there = _downhill(here, step, decrement)
        if there is None or settled > _MOST_STEPS_AFTER:
            break
        here = there
    if not settled:
        raise UnsolvedError("Rounding errors stop the solver from finding the best weights.")
    return here.v


def _newton_step(here: _Estimate, progress: Progress) -> Floats:
    """Solves Hessian × step = −gradient by conjugate gradients, to about two digits."""
    precondition, residual = here.preconditioner(), -here.gradient
    step, direction = np.zeros_like(residual), precondition(residual)
    size = first_size = np.vdot(residual, direction)
    for _ in range(min(20 + 3 * step.size, 2000)):
        progress(0)
        if size <= 1e-5 * first_size:
            break
        change = here.hessian_times(direction)
        if not (curvature := np.vdot(direction, change)) > 0:
            break
        step += size / curvature * direction
        residual = residual - size / curvature * change
        solved, last_size = precondition(residual), size
        size = np.vdot(residual, solved)
        direction = solved + size / last_size * direction
    return step


def _downhill(here: _Estimate, step: Floats, decrement: float) -> _Estimate | None:
    """The step, halved until it does not overshoot. The slope tells where values are too close."""
    for halvings in range(60):
        there = _Estimate(here.loss, here.v + step / 2**halvings)
        overshoot = np.vdot(there.gradient, step)
        if there.value <= here.value * (1 + _LEAST_DECREMENT) and overshoot <= decrement / 2:
            return there
    return None
