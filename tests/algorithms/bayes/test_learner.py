import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.core.errors import InputError
from tests.fitting import fit_model
from tests.reference import normalized

ROWS, LABELS = load_wine(return_X_y=True)


def test_points_equal_gaussian_naive_bayes():
    model = fit_model(ROWS, LABELS, NaiveBayes("zscore"))
    points = normalized(ROWS, ROWS, "zscore")
    rival = GaussianNB().fit(points, LABELS)
    np.testing.assert_array_equal(model.predict(ROWS), rival.predict(points))
    np.testing.assert_allclose(model.probabilities(ROWS), rival.predict_proba(points))
    np.testing.assert_allclose(model.priors, rival.class_prior_)
    np.testing.assert_allclose(model.means, rival.theta_)
    np.testing.assert_allclose(model.deviations**2, rival.var_)


def test_documents_equal_multinomial_naive_bayes_and_cannot_be_sampled():
    counts = sparse.csr_matrix(ROWS.astype(int) % 4)
    model, rival = fit_model(counts, LABELS, NaiveBayes()), MultinomialNB().fit(counts, LABELS)
    np.testing.assert_array_equal(model.predict(counts), rival.predict(counts))
    np.testing.assert_allclose(model.probabilities(counts), rival.predict_proba(counts))
    with pytest.raises(InputError, match="documents"):
        model.sample(5, 0)


@pytest.mark.parametrize("normalize", ["none", "minmax", "length"])
def test_samples_are_seeded_and_resemble_the_rows(normalize):
    rows = ROWS[:, :2]
    model = fit_model(rows, LABELS, NaiveBayes(normalize))
    vectors, codes = model.sample(6000, seed=1)
    np.testing.assert_array_equal(vectors, model.sample(6000, seed=1)[0])
    np.testing.assert_allclose(np.bincount(codes) / 6000, model.priors, atol=0.02)
    for code in range(3):
        means = vectors[codes == code].mean(axis=0)
        np.testing.assert_allclose(means, rows[code == LABELS].mean(axis=0), rtol=0.1)


def test_with_all_rows_at_one_place_the_priors_decide():
    model = fit_model(np.ones((3, 2)), np.array([0, 1, 1]), NaiveBayes())
    np.testing.assert_allclose(model.probabilities(np.array([[1e6, 0]])), [[1 / 3, 2 / 3]])
