import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.datasets import load_iris

from explorer.core.errors import UnsolvedError
from explorer.learn.solvers import logistic
from explorer.learn.solvers.logistic import logistic_regression

IRIS, SPECIES = load_iris(return_X_y=True)


def assert_no_gradient(points, codes, C, w, b):
    """Each entry against the size of the terms that it sums, so in no unit."""
    scores, own = points @ w.T + b, np.eye(codes.max() + 1, dtype=bool)[codes]
    chances = softmax(np.hstack([0 * scores, scores]) if len(w) == 1 else scores, axis=1)
    errors = C * np.where(own, -(chances * ~own).sum(axis=1, keepdims=True), chances)[:, -len(w) :]
    centred, size = points - points[0], abs(errors).sum()
    assert (abs(errors.T @ centred + w) <= 1e-8 * size * abs(centred).max(axis=0)).all()
    assert abs(errors.sum(axis=0)).max() <= 1e-8 * size


@pytest.mark.parametrize("C", [1e-3, 1, 1e3])
@pytest.mark.parametrize(
    "scales", [1e-6, 1, 1e10, (1e10, 1, 1e-6, 1e3), (1e-6, 1e4, 1e10, 1), (1, 1, 1, 1e8)], ids=str
)
@pytest.mark.parametrize("rows", [slice(100), slice(50, 140), slice(150)], ids=str)
def test_the_optimum_at_every_scale(C, scales, rows):
    points, codes = IRIS[rows] * scales, SPECIES[rows] - SPECIES[rows][0]
    assert_no_gradient(points, codes, C, *logistic_regression(points, codes, C + 0.0 * codes))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("C", [1e-3, 1e3])
def test_wide_counts_with_repeated_and_empty_columns(form, C):
    counts = np.random.default_rng(0).poisson(0.1, (30, 200)).astype(float)
    points, codes = np.hstack([counts, counts[:, :5]]), np.arange(30) % 3
    assert_no_gradient(points, codes, C, *logistic_regression(form(points), codes, C + 0.0 * codes))


def test_a_class_that_lies_apart_gets_its_boundary_though_the_objective_hardly_feels_it():
    """On huge values the boundary tends to the middle of the gap, between 1 and 3."""
    places = np.array([[0], [1], [3], [4], [6], [3], [5], [7]]) * 1e10
    w, b = logistic_regression(places, np.array([0, 0, 1, 1, 1, 2, 2, 2]), np.ones(8))
    assert (b[0] - b[1]) / (w[1, 0] - w[0, 0]) == pytest.approx(2e10, rel=0.03)


def test_steps_that_run_out_give_no_model(monkeypatch):
    monkeypatch.setattr(logistic, "_MOST_STEPS", 2)
    with pytest.raises(UnsolvedError):
        logistic_regression(IRIS, SPECIES, np.ones(150))
