"""Support vector regression is at its optimum: the primal and dual objectives meet."""

import math

import numpy as np
import pytest

from explorer.algorithms.svm.learner import Svm
from explorer.core.errors import InputError
from tests.fitting import fit_model

RANDOM = np.random.default_rng(0)
RAW = RANDOM.normal(size=(150, 3)) * (800, 40, 0.5) + (3000, 100, 70)
VALUES = 45 - RAW @ (0.006, 0.04, -0.7) + RANDOM.normal(size=150) * 3


def assert_optimal(points, values, settings, within):
    model = fit_model(points, values, settings)
    weights, above = np.zeros(len(values)), values - model.predict(points)
    weights[model.support] = model.weights
    assert abs(weights).max() <= settings.C * (1 + 1e-9)
    assert abs(weights.sum()) <= 1e-7 * abs(weights).sum()
    if settings.kernel == "linear":
        centred, (w, _) = points - points.mean(axis=0), model.plane()
        assert (abs(weights @ centred - w) <= 1e-7 * (abs(weights) @ abs(centred))).all()
    # With w the sum of the weighted rows, this is the primal objective less the dual.
    loss = settings.C * np.maximum(abs(above) - settings.epsilon, 0).sum()
    gap = loss - weights @ above + settings.epsilon * abs(weights).sum()
    assert abs(gap) <= within * max(loss, abs(weights).sum() * values.std())


@pytest.mark.parametrize("C", [1e-6, 1e-3, 1, 1e4])
@pytest.mark.parametrize("epsilon", [0, 0.1, 12])
def test_the_linear_kernel_on_raw_columns(C, epsilon):
    assert_optimal(RAW, VALUES, Svm(C, epsilon=epsilon), 1e-7)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_prices_and_tiny_values_and_exact_lines(scale):
    assert_optimal(RAW, VALUES * scale, Svm(epsilon=0.1 * min(scale, 1)), 1e-7)
    whole = np.arange(12.0)[:, None] % 6
    assert_optimal(whole, 2 * scale * whole[:, 0], Svm(100, epsilon=0), 1e-7)


def test_many_rows():
    points = np.random.default_rng(1).normal(size=(6000, 1)) * 1000
    assert_optimal(
        points, points[:, 0] / 50 + np.random.default_rng(2).normal(size=6000), Svm(), 1e-7
    )


@pytest.mark.parametrize(
    "settings",
    [Svm(1000, "rbf"), Svm(1, "poly"), Svm(100, "poly", degree=2, coef0=1)],
    ids=Svm.summary,
)
def test_kernels_on_raw_columns(settings):
    assert_optimal(RAW, VALUES, settings, 1e-4)


def test_a_tube_that_holds_every_row_is_level_and_there_is_no_hard_margin():
    model = fit_model(RAW[:3], np.array([1.0, 1.1, 1.15]), Svm())
    assert model.predict(RAW[:5]) == pytest.approx(1.075) and "lower ε" in model.notices[0].text
    with pytest.raises(InputError, match="no hard margin for a quantity"):
        fit_model(RAW, VALUES, Svm(math.inf))
