"""Runs the SVM's solvers where they can be cancelled, and words their refusals."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.child_process import can_be_cancelled, interruptibly, start_spare_process
from explorer.core.errors import InputError, Remedy, UnsolvedError
from explorer.core.progress import Progress
from explorer.learn.estimator import is_slow_to_factor
from explorer.learn.model import as_class_targets
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.solvers.linear_svm import InseparableError
from explorer.learn.solvers.one_against_one import fit_within, resolved_gamma, solve_pairs
from explorer.learn.solvers.tube import Tube, solve_tube
from explorer.learn.vectors.space import is_dense, lengths

from .machines import Machines, for_libsvm, kernel_ceiling
from .settings import SvmSettings

_LARGEST_KERNEL = float(np.finfo(np.float32).max)  # libsvm keeps its values in single precision
_ADVICE: dict[Remedy, str] = {
    "zscore": "Normalize the features.",
    "scale-gamma": 'Set gamma to "scale".',
    "lower-c": "Use a lower C.",
}


def trained_machines(
    points: Matrix,
    codes: Ints,
    settings: SvmSettings,
    class_weights: Floats,
    class_names: Sequence[str],
    progress: Progress,
) -> Machines:
    """The optimal machine of each pair of classes, for rows in model space.

    Raises:
        UnsolvedError: There is no optimum, or none was reached. It names the cause and a remedy.
    """
    points = for_libsvm(points)
    kernel = kernel_for(settings, points)
    if len(class_weights) < 2:
        return Machines(kernel, points, codes, [], None)
    remedy = _remedy(settings, points)
    _refuse_overflow(kernel, points, remedy)
    solve = partial(solve_pairs, points, codes, kernel, settings.C, class_weights, fit=fit_svc)
    try:
        elsewhere = can_be_cancelled() and is_slow_to_factor(points)
        solved, svc = interruptibly(solve) if elsewhere else solve(progress)
    except InseparableError as error:
        names = " and ".join(class_names[code] for code in error.pair if class_names)
        raise _no_hard_margin(settings, names or "the classes") from None
    except UnsolvedError as error:
        raise UnsolvedError(f"The SVM was not fitted. {error} {_ADVICE[remedy]}", remedy) from None
    return Machines(kernel, points, codes, solved, svc)


def trained_tube(points: Matrix, values: Floats, settings: SvmSettings, progress: Progress) -> Tube:
    """The optimum for a quantity. The rows are in model space, and `for_libsvm`.

    Raises:
        InputError: C is infinite, or no optimum was reached. It names the cause and a remedy.
    """
    if math.isinf(settings.C):
        raise InputError("There is no hard margin for a quantity. Use a finite C.", "lower-c")
    kernel, remedy = kernel_for(settings, points), _remedy(settings, points)
    _refuse_overflow(kernel, points, remedy)
    solve = partial(solve_tube, points, values, kernel, settings.C, settings.epsilon, fit=fit_svr)
    try:
        return (
            interruptibly(solve)
            if can_be_cancelled() and is_slow_to_factor(points)
            else solve(progress)
        )
    except UnsolvedError as error:
        raise UnsolvedError(f"The SVM was not fitted. {error} {_ADVICE[remedy]}", remedy) from None


def kernel_for(settings: SvmSettings, points: Matrix) -> KernelFunction:
    gamma = resolved_gamma(settings.gamma, points)
    return KernelFunction(settings.kernel, gamma, settings.degree, settings.coef0)


def _refuse_overflow(kernel: KernelFunction, points: Matrix, remedy: Remedy) -> None:
    if (
        kernel.name == "poly"
        and kernel_ceiling(kernel, lengths(points) ** 2).max() > _LARGEST_KERNEL
    ):
        raise UnsolvedError(
            "The polynomial kernel overflows on these values; "
            "normalize them, or lower the degree or gamma.",
            None if remedy == "lower-c" else remedy,
        )


def _remedy(settings: SvmSettings, points: Matrix) -> Remedy:
    """The change that is most likely to make a hard problem easy."""
    if settings.normalize == "none" and is_dense(points):
        spreads, offsets = points.std(axis=0), abs(points.mean(axis=0))
        if ((spreads > 3) | (offsets > 3 * spreads) | (spreads < 0.1))[spreads > 0].any():
            return "zscore"
    curved = settings.kernel != "linear" and not math.isinf(settings.C)
    return "scale-gamma" if curved and settings.gamma != "scale" else "lower-c"


def _no_hard_margin(settings: SvmSettings, classes: str) -> UnsolvedError:
    cause = {
        "linear": f"no straight boundary separates {classes}",
        "poly": f"no boundary of this kernel separates {classes}",
        "rbf": f"points of {classes} lie on top of one another, or too close for this gamma",
    }[settings.kernel]
    return UnsolvedError(f"There is no hard margin, since {cause}. Use a finite C.", "lower-c")


def quick_iterations(points: Matrix, class_count: int) -> int:
    """How many of libsvm's iterations take about a third of a second at most; a power of 2."""
    rows = points.shape[0]
    kernel_value = 15 + points.size / rows  # in nanoseconds; an iteration needs two rows of them
    budget = 3e8 / (rows * (class_count - 1))
    count = max(budget / (3 + 2 * kernel_value), (budget - rows * kernel_value) / 3, 1)
    return 1 << round(math.log2(count))


def fit_svc(svc: Any, limit: int, points: Matrix, codes: Ints) -> Any:
    """As `fit_within`. A fit that does not end quickly is run where it can be cancelled."""
    quick = quick_iterations(points, int(codes.max()) + 1)
    return _fit_libsvm(svc, limit, quick, *as_class_targets(points, codes))


def fit_svr(svr: Any, limit: int, points: Matrix, values: Floats) -> Any:
    """Its two hinges for each row cost about what a third class would."""
    return _fit_libsvm(svr, limit, quick_iterations(points, 3), points, values)


def _fit_libsvm(svc: Any, limit: int, quick: int, *arguments: Any) -> Any:
    if not can_be_cancelled() or quick >= limit:
        return fit_within(svc, limit, *arguments)
    has_a_chance = 20 * quick > arguments[0].shape[0]
    if has_a_chance and fit_within(svc, quick, *arguments).fit_status_ == 0:
        if 8 * np.max(svc.n_iter_) > quick:  # a few more steps of C, and it will be needed
            start_spare_process()
        return svc
    return interruptibly(partial(fit_within, svc, limit, *arguments))
