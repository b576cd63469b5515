"""An SVM for each pair of classes, each checked against the conditions of its optimum.

libsvm is the quicker solver for kernels, documents and many small pairs. But it works in single
precision and stalls on features of unlike scales, so its status is not trusted: a pair that fails
the check is solved again by the interior point method.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.solvers.linear_svm import InseparableError, linear_svm

MOST_LIBSVM_ROWS = 20_000  # its time grows with the square of the rows
FEW_ROWS = 100  # few enough to check by hand, so that no tolerance may show in the answer

# Limits on libsvm's iterations for each pair. One on time would make the model vary by machine.
BRIEF_LIMIT, USUAL_LIMIT, LAST_LIMIT = 1 << 13, 1 << 19, 1 << 24
_FINE, _COARSE = 1e-5, 2e-3  # how far a decision value may miss the optimality conditions


@dataclass(frozen=True, eq=False)
class PairMachine:
    """The decision value is Σ weight × kernel(row, x) + intercept; positive for the later class."""

    support: Ints  # indices of rows, ascending
    weights: Floats  # α, with the sign of the row's class
    intercept: float
    precision: float  # how far a value may be from the optimum's
    normal: Floats | None = None  # w, for dense rows and no kernel; the sum would lose its digits
    tie: float = 0.0  # a value no larger than this is 0 but for rounding; inf if all values are


@dataclass(frozen=True, eq=False)
class _Pair:
    """The rows of two classes."""

    codes: tuple[int, int]
    rows: Ints
    points: Matrix
    sides: Floats
    costs: Floats


def is_plain_linear(kernel: str, points: Matrix) -> bool:
    """Whether the interior point method takes these rows as they are, however many."""
    return kernel == "linear" and isinstance(points, np.ndarray)


def rows_to_learn(kernel: str, points: Matrix, codes: Ints, seed: int) -> Ints:
    """All rows or, of too many for libsvm, a sample with every class present and in proportion."""
    count, sizes = MOST_LIBSVM_ROWS, np.bincount(codes)
    if len(codes) <= count or len(sizes) < 2 or is_plain_linear(kernel, points):
        return np.arange(len(codes))
    shares = (sizes - 1) * (count - len(sizes)) / (len(codes) - len(sizes))
    quotas = shares.astype(np.intp)
    quotas[np.argsort(quotas - shares, kind="stable")[: count - len(sizes) - quotas.sum()]] += 1
    random = np.random.default_rng(seed)
    chosen = [
        random.choice(np.flatnonzero(codes == code), quota + 1, replace=False)
        for code, quota in enumerate(quotas)
    ]
    return np.sort(np.concatenate(chosen))


def resolved_gamma(gamma: float | str, points: Matrix) -> float:
    """The number that "scale" or "auto" stands for, by the formulas of `SVC`."""
    if not isinstance(gamma, str):
        return float(gamma)
    if gamma == "auto":
        return float(1 / points.shape[1])
    if isinstance(points, np.ndarray):
        variance = float(points.var())
    else:
        variance = float(points.multiply(points).mean() - points.mean() ** 2)
    return float(1 / (points.shape[1] * variance)) if variance > 1e-300 else 1.0


def fit_within(svc: Any, limit: int, *arguments: object) -> Any:
    """Fits `svc` with that `max_iter`, and without its warning on reaching it."""
    # The filter is narrow because it stays: restoring filters is not safe among threads.
    warnings.filterwarnings("ignore", rf"Solver terminated early \(max_iter={limit}\)")
    return svc.set_params(max_iter=limit).fit(*arguments)


def solve_pairs(
    points: Matrix,
    codes: Ints,
    kernel: KernelFunction,
    C: float,
    class_weights: Floats,
    progress: Progress = unwatched,
    fit: Callable[[Any, int, Matrix, Ints], Any] = fit_within,
) -> tuple[list[PairMachine], Any]:
    """A machine for each pair of classes in order, and the fitted `SVC` if they are all its own.

    Args:
        codes: Each row's class, from 0 up with none left out.
        class_weights: What C is multiplied by, for each class.
        fit: Does what `fit_within` does, perhaps in another process.

    Raises:
        InseparableError: C is infinite, and the classes in its `pair` have no hard margin.
        UnsolvedError: No solver reached the optimum of some pair.
    """
    from sklearn.svm import SVC

    plain, class_count = is_plain_linear(kernel.name, points), len(class_weights)
    fine = plain or len(codes) <= FEW_ROWS
    svc = SVC(
        C=C,
        kernel=kernel.name,
        gamma=kernel.gamma,
        degree=kernel.degree,
        coef0=kernel.coef0,
        tol=1e-8 if fine else 1e-3,
        class_weight=dict(enumerate(class_weights)),
        decision_function_shape="ovo",
        random_state=0,
    )
    pairs = list(combinations(range(class_count), 2))
    solved: dict[int, PairMachine] = {}
    for limit in _libsvm_limits(points, kernel, class_count):
        drafts = None
        if limit:
            try:
                svc = fit(svc, limit, points, codes)
                drafts = _libsvm_machines(svc, codes, _FINE if fine else _COARSE)
            except ValueError as error:
                if "not finite" not in str(error):
                    raise
        all_drafts = not solved
        for place, classes in enumerate(pairs):
            if place in solved:
                continue
            progress(place / len(pairs))
            rows = np.flatnonzero((codes == classes[0]) | (codes == classes[1]))
            sides = np.where(codes[rows] == classes[1], 1.0, -1.0)
            pair = _Pair(classes, rows, points[rows], sides, C * class_weights[codes[rows]])
            machine = drafts and _checked(drafts[place], pair, kernel, progress)
            all_drafts &= bool(machine)
            if not machine and limit != LAST_LIMIT:
                machine = _exact(pair, kernel, progress)
            if not machine:
                break
            solved[place] = machine
        else:
            return list(solved.values()), svc if all_drafts and not plain else None
    raise UnsolvedError("The solver is too slow on these rows to reach the best boundary.")


def _libsvm_limits(points: Matrix, kernel: KernelFunction, class_count: int) -> list[int]:
    """The iterations of each try. There are fewer where the other solver is quick; 0 skips it."""
    rows, columns = points.shape
    if is_plain_linear(kernel.name, points):
        is_quicker = rows <= MOST_LIBSVM_ROWS and (class_count > 5 or min(rows, columns) > 100)
        return [BRIEF_LIMIT if is_quicker else 0]
    few_terms = kernel.name == "poly" and math.comb(columns + kernel.degree, columns) <= 100
    return [USUAL_LIMIT // 8 if few_terms and kernel.coef0 >= 0 else USUAL_LIMIT, LAST_LIMIT]


def _libsvm_machines(svc: Any, codes: Ints, precision: float) -> list[PairMachine]:
    duals = svc.dual_coef_ if isinstance(svc.dual_coef_, np.ndarray) else svc.dual_coef_.toarray()
    count, machines = len(duals) + 1, []
    sign = 1.0 if count == 2 else -1.0  # scikit-learn favours the earlier of more than two classes
    places = [np.flatnonzero(codes[svc.support_] == code) for code in range(count)]
    for (first, second), b in zip(combinations(range(count), 2), svc.intercept_, strict=True):
        rows = svc.support_[np.concatenate([places[first], places[second]])]
        weights = np.concatenate([duals[second - 1, places[first]], duals[first, places[second]]])
        order = np.flatnonzero(weights)[np.argsort(rows[weights != 0])]
        machines.append(PairMachine(rows[order], sign * weights[order], sign * b, precision))
    return machines


def _checked(
    machine: PairMachine,
    pair: _Pair,
    kernel: KernelFunction,
    progress: Progress,
    rounding: float | None = None,
) -> PairMachine | None:
    """The machine, if its values meet the Karush-Kuhn-Tucker conditions in double precision.

    Values that are all below 1 must meet them in proportion, and stand clear of `rounding`, which
    by default is that of libsvm's single precision.
    """
    if not len(machine.support):
        return None
    places = np.searchsorted(pair.rows, machine.support)
    support, alphas = pair.points[places], np.zeros(len(pair.rows))
    alphas[places] = abs(machine.weights)
    values = kernel.sums(pair.points, support, machine.weights, progress) + machine.intercept
    shortfalls, size = 1 - pair.sides * values, min(1.0, abs(values).max())
    below = alphas < pair.costs * (1 - 1e-9)
    miss = max(shortfalls[below].max(initial=0), -shortfalls[places].min())
    if rounding is None:
        rounding = 1e-6 * min(1.0, alphas.sum() * abs(kernel.diagonal(support)).max())
    if not (miss <= machine.precision * size and rounding < size / 100):
        return None
    if is_plain_linear(kernel.name, support):
        return replace(machine, normal=support.T @ machine.weights, tie=1e-7 * size)
    return machine


def _exact(pair: _Pair, kernel: KernelFunction, progress: Progress) -> PairMachine | None:
    """By the interior point method; None if the kernel needs too many features for that."""
    if kernel.name == "poly" and kernel.coef0 < 0:  # then no features have these dot products
        raise UnsolvedError("With a negative coef0, the solver finds no best boundary here.")
    plain = is_plain_linear(kernel.name, pair.points)
    features = pair.points if plain else kernel.features(pair.points, progress)
    if features is None:
        return None
    lost = UnsolvedError("Rounding errors in the kernel's values hide the best boundary.")
    alike = not plain and np.ptp(features, axis=0).max() <= 1e-12 * abs(features).max()
    if alike and kernel.name == "rbf" and abs(pair.points[1:] - pair.points[:-1]).max():
        raise lost
    try:
        found = linear_svm(features, pair.sides, pair.costs, progress)
    except InseparableError as error:
        error.pair = pair.codes
        raise
    used, size = found.alphas > 0, min(1.0, abs(features @ found.w + found.b).max())
    machine = PairMachine(pair.rows[used], (found.alphas * pair.sides)[used], found.b, _FINE)
    if plain or not size:
        tie = 1e-10 * size if size else np.inf
        return replace(machine, normal=found.w if plain else None, tie=tie)
    rounding = float(np.finfo(float).eps * found.alphas @ abs(kernel.diagonal(pair.points)))
    precision = float(np.clip(10 * rounding, _FINE, _COARSE))
    machine = replace(machine, precision=precision, tie=max(1e-10 * size, min(rounding, 1e-7)))
    if not _checked(machine, pair, kernel, progress, rounding):
        raise lost
    return machine
