"""High degrees on raw values, against the optimum in exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

from explorer.algorithms.linear.learner import Linear
from explorer.core.errors import InputError
from tests.fitting import fit_model


def exact_predictions(points, values, degree, ridge, queries):
    powers = PolynomialFeatures(degree).fit(points).powers_.tolist()

    def terms(rows):
        return np.array(
            [
                [
                    math.prod(Fraction(x) ** n for x, n in zip(row, own, strict=True))
                    for own in powers
                ]
                for row in rows.tolist()
            ]
        )

    table = terms(points)
    system = np.column_stack([table.T @ table, table.T @ np.array(list(map(Fraction, values)))])
    for place in range(1, len(powers)):
        system[place, place] += Fraction(ridge)
    for place in range(len(powers)):
        system[place] /= system[place, place]
        for other in set(range(len(powers))) - {place}:
            system[other] -= system[other, place] * system[place]
    return (terms(queries) @ system[:, -1]).astype(float)


@pytest.mark.parametrize("ridge", [0, 1e-6, 10])
@pytest.mark.parametrize(
    ("start", "step", "features", "degree"),
    [(0, 1 / 64, 1, 15), (46, 3, 1, 10), (1950, 1, 1, 9), (0, 2**-20, 1, 6), (1000, 8, 2, 3)],
)
def test_it_reaches_the_optimum(start, step, features, degree, ridge):
    random = np.random.default_rng(0)
    places = random.integers(0, 64, (45, features))
    points, values = (
        start + step * places.astype(float),
        np.sin(places.sum(axis=1) / 9) + random.integers(0, 8, 45) / 8,
    )
    queries = points[:9] + step / 2
    ours = fit_model(points, values, Linear(degree, ridge)).predict(queries)
    np.testing.assert_allclose(
        ours, exact_predictions(points, values, degree, ridge, queries), atol=1e-6
    )


def test_of_equal_fits_it_takes_the_smallest_weights():
    points, values = np.array([[1.0], [2], [4]]), np.array([2.0, 3, -1])
    model, queries = fit_model(points, values, Linear(5)), np.array([[0.5], [3]])
    np.testing.assert_allclose(
        model.predict(queries), exact_predictions(points, values, 5, 1e-30, queries)
    )
    assert "6 weights and only 3 rows" in model.notices[0].text
    one_hot = np.column_stack(
        [np.eye(3)[[0, 1, 2, 0, 1, 2, 2]], [5, 300, 20, 7, 1, 90, 4], np.ones(7)]
    )
    twin = LinearRegression().fit(one_hot, values := np.array([1.0, 4, 2, 2, 6, 1, 3]))
    w, b = fit_model(one_hot, values, Linear()).plane()
    np.testing.assert_allclose([*w, b], [*twin.coef_, twin.intercept_], atol=1e-9)


@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore"])
def test_the_coefficients_are_in_data_units(normalize):
    points = np.random.default_rng(0).normal(5, 2, (30, 2))
    weights = np.array([3, -1, 2, 0.5, -0.25, 4])
    values = PolynomialFeatures(2).fit_transform(points) @ weights
    model = fit_model(points, values, Linear(2, normalize=normalize))
    np.testing.assert_allclose(model.coefficients(), weights)


def test_too_many_terms_are_refused():
    with pytest.raises(InputError, match="53,129 terms"):
        fit_model(np.eye(20), np.arange(20.0), Linear(5))
