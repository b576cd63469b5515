from typing import get_args

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris, load_wine, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.settings import Kernel
from explorer.core.errors import InputError
from explorer.learn.solvers import one_against_one
from tests.fitting import fit_model

IRIS, SPECIES = load_iris(return_X_y=True)


@pytest.mark.parametrize("kernel", get_args(Kernel))
@pytest.mark.parametrize("gamma", ["scale", "auto"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("first_row", [0, 50], ids=["three classes", "two classes"])
def test_equals_an_unbounded_svc(kernel, gamma, form, first_row):
    rows, labels = form(IRIS[first_row:]), SPECIES[first_row:]
    model = fit_model(rows, labels, Svm(C=10, kernel=kernel, gamma=gamma))
    exact = kernel == "linear" and form is np.asarray  # which SVC only comes near
    tol = 1e-8 if len(labels) <= 100 or exact else 1e-3
    rival = SVC(C=10, kernel=kernel, gamma=gamma, tol=tol, decision_function_shape="ovo").fit(
        rows, labels
    )
    assert not model.notices
    np.testing.assert_array_equal(model.support, rival.support_)
    np.testing.assert_array_equal(model.predict(rows), rival.predict(rows))
    values = rival.decision_function(rows)
    expected = values[:, None] if first_row else -values
    if model.machines.svc is not None:
        np.testing.assert_allclose(model.pair_values(rows), expected, atol=1e-8)
    else:  # SVC's single precision misses the optimum here, which test_optimum.py holds us to
        np.testing.assert_allclose(model.pair_values(rows), expected, atol=0.02, rtol=0.02)


@pytest.mark.parametrize("kernel", get_args(Kernel))
def test_raw_wine_converges_within_the_bound(kernel):
    rows, labels = load_wine(return_X_y=True)
    model, rival = fit_model(rows, labels, Svm(kernel=kernel)), SVC(kernel=kernel).fit(rows, labels)
    np.testing.assert_array_equal(model.predict(rows + 0.5), rival.predict(rows + 0.5))


@pytest.mark.parametrize("first_row", [0, 50])
def test_a_pair_is_positive_for_its_later_class_and_is_the_sum_over_its_support(first_row):
    rows = np.random.default_rng(0).permutation(np.arange(first_row, 150))
    model = fit_model(IRIS[rows], SPECIES[rows], Svm(kernel="rbf"))
    for pair, (first, second) in enumerate(model.pairs):
        values = model.pair_values(IRIS[rows])[:, pair]
        assert values[model.codes == first].mean() < 0 < values[model.codes == second].mean()
        support, duals = model.pair_support(pair)
        np.testing.assert_array_equal(model.codes[support], np.where(duals > 0, second, first))
        assert duals.all()
        sums = rbf_kernel(IRIS[rows], IRIS[rows][support], gamma=model.gamma) @ duals
        np.testing.assert_allclose(sums + model.machines.intercepts[pair], values, atol=1e-9)


def test_many_rows_are_sampled_by_class(monkeypatch):
    monkeypatch.setattr(one_against_one, "MOST_LIBSVM_ROWS", 100)
    rows, labels = make_moons((750, 250), noise=0.2, random_state=0)
    labels[500] = 2
    model = fit_model(rows, labels, Svm(kernel="rbf"), seed=1)
    sample = model.trained_rows
    assert len(set(sample)) == 100
    np.testing.assert_allclose(np.bincount(labels[sample]), [74, 25, 1], atol=1)
    assert "100 of the 1,000 rows" in model.notices[0].text
    rival = SVC(tol=1e-8).fit(rows[sample], labels[sample])
    np.testing.assert_array_equal(model.support, sample[rival.support_])
    np.testing.assert_array_equal(fit_model(rows, labels, Svm(2, "rbf"), 1).trained_rows, sample)


def test_a_class_for_every_row_changes_nothing():
    rows, labels = IRIS[::6], np.arange(25)
    with pytest.warns(UserWarning, match="unique classes"):
        rival = SVC().fit(rows, labels)
    model = fit_model(rows, labels, Svm(kernel="rbf"))
    np.testing.assert_array_equal(model.support, rival.support_)
    np.testing.assert_array_equal(model.predict(IRIS), rival.predict(IRIS))


def test_overflow_is_refused():
    with pytest.raises(InputError, match="polynomial kernel overflows"):
        fit_model(IRIS * 1e4, SPECIES, Svm(kernel="poly", gamma=10, degree=9))


def test_a_linear_svm_takes_the_largest_values():
    assert np.mean(fit_model(IRIS * 1e90, SPECIES, Svm()).predict(IRIS * 1e90) == SPECIES) > 0.98


def test_one_class_has_no_machine():
    model = fit_model(IRIS[:50], SPECIES[:50], Svm())
    assert not len(model.support)
    assert model.pair_values(IRIS).shape == (150, 0)
