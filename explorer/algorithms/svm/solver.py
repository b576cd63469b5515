"""How far libsvm is let run, and on which rows."""

from functools import cache, partial
from typing import Any

import numpy as np

from explorer.core.arrays import Ints, Matrix
from explorer.core.child_process import can_be_cancelled, interruptibly, start_spare_process
from explorer.learn.model import as_class_targets
from explorer.learn.vectors.space import is_dense

from .settings import SvmSettings

# Training time grows with the square of the rows.
MOST_ROWS = 20_000

FEW_ROWS = 100

# Raw salaries are at 1e9 and never converge; the raw breast cancer table, at 5e5, does.
HOPELESS_STIFFNESS = 1e7

# libsvm keeps kernel values in single precision.
LARGEST_KERNEL = float(np.finfo(np.float32).max)


def solver_tolerance(row_count: int) -> float:
    """On few enough rows to check by hand, it must not show in the answer. Otherwise libsvm's."""
    return 1e-8 if row_count <= FEW_ROWS else 1e-3


def iteration_limit(row_count: int, stiffness: float) -> int:
    """A few seconds' worth, or about one second where more would be in vain.

    An iteration's cost grows with the rows, and their number with the `stiffness`: the kernel's
    size, times C if above 1. A limit on time would make the model depend on the machine.
    """
    work = 4e8 if stiffness > HOPELESS_STIFFNESS else 6e9
    return int(max(work / max(row_count, 400), 20 * row_count))


def quick_iterations(points: Matrix, class_count: int) -> int:
    """How many iterations take about a third of a second at most."""
    rows = points.shape[0]
    kernel_value = 15 + points.size / rows  # in nanoseconds; an iteration needs two rows of them
    budget = 3e8 / (rows * (class_count - 1))
    return int(max(budget / (3 + 2 * kernel_value), (budget - rows * kernel_value) / 3))


def solved(svc: Any, points: Matrix, codes: Ints) -> Any:
    """The fitted `svc`. One that does not converge quickly is run where it can be ended."""
    arguments, limit = as_class_targets(points, codes), svc.max_iter
    quick = quick_iterations(points, int(codes.max()) + 1)
    if not can_be_cancelled() or quick >= limit:
        return svc.fit(*arguments)
    if 20 * quick > len(codes):  # or it would have no chance
        svc.set_params(max_iter=quick).fit(*arguments).set_params(max_iter=limit)
        if svc.fit_status_ == 0:
            if 8 * svc.n_iter_.max() > quick:  # a few more steps of C, and it will be needed
                start_spare_process()
            return svc
    return interruptibly(partial(svc.fit, *arguments))


def stratified_rows(codes: Ints, count: int, seed: int) -> Ints:
    """`count` rows, ascending, with every class present and in proportion."""
    sizes = np.bincount(codes)
    shares = (sizes - 1) * (count - len(sizes)) / (len(codes) - len(sizes))
    quotas = shares.astype(np.intp)
    quotas[np.argsort(quotas - shares, kind="stable")[: count - len(sizes) - quotas.sum()]] += 1
    random = np.random.default_rng(seed)
    chosen = [
        random.choice(np.flatnonzero(codes == code), quota + 1, replace=False)
        for code, quota in enumerate(quotas)
    ]
    return np.sort(np.concatenate(chosen))


@cache
def quiet_svc() -> Any:
    """SVC without its warning on stopping early, since warning filters are not thread-safe."""
    from sklearn.svm import SVC

    return type("SVC", (SVC,), {"_warn_from_fit_status": lambda self: None})


def resolved_gamma(settings: SvmSettings, points: Matrix) -> float:
    """By the formulas of SVC."""
    if not isinstance(settings.gamma, str):
        return float(settings.gamma)
    if settings.gamma == "auto":
        return float(1 / points.shape[1])
    if is_dense(points):
        variance = float(points.var())
    else:
        variance = float(points.multiply(points).mean() - points.mean() ** 2)
    return float(1 / (points.shape[1] * variance)) if variance > 1e-300 else 1.0


def for_libsvm(points: Matrix) -> Matrix:
    """libsvm wants sparse rows with sorted 32-bit indices, and sorts them in place."""
    if is_dense(points):
        return points
    own = points.astype(float).sorted_indices()
    own.indices, own.indptr = own.indices.astype(np.int32), own.indptr.astype(np.int32)
    return own
