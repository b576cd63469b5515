"""What holds of every registered classifier's model, and of some other settings."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.core.viewport import Plane, Viewport
from explorer.learn.stepwise import StepwiseLearner
from tests.fitting import classifiers, fit_model, usual
from tests.reference import pixel_centres

WHOLE = Plane()
VIEW = Viewport((-9, 9, -8, 8), 73, 61)
PIXELS = pixel_centres(VIEW.bounds, VIEW.width, VIEW.height)
VECTORS, CODES = make_blobs(90, centers=[[-5, 1], [4, 5], [2, -6]], random_state=0)
LABELS = np.array([2, 5, 9])[CODES]
AWKWARD = {
    "one row": ([[1, 2]], [4]),
    "one class": ([[1, 2], [3, 1], [0, 0]], [4, 4, 4]),
    "two rows": ([[1, 2], [3, 1]], [1, 0]),
    "all at one place": ([[0.1, 2]] * 3, [0, 1, 1]),
    "all zero": ([[0, 0]] * 4, [0, 1, 1, 0]),
    "a constant column": ([[1, 7], [2, 7], [3, 7], [4, 7]], [0, 0, 1, 1]),
    "a zero vector": ([[0, 0], [1, 0], [0, 1]], [0, 1, 2]),
    "tiny values": ([[2e-100, 0], [0, 2e-100], [3e-100, 2e-100]], [0, 1, 1]),
    "a class for every row": (VECTORS[:24], range(24)),
}
NO_COVARIANCE = {
    "lda": {"two rows", "all at one place", "all zero", "a zero vector", "a class for every row"},
    "qda": set(AWKWARD) - {"one row", "one class", "a constant column"},
}

pytestmark = pytest.mark.parametrize(
    "settings",
    [
        *map(usual, classifiers().values()),
        Knn(k=1, condense=True),
        Knn(k=2, votes="distance", metric="cosine"),
        Knn(k="all", votes="distance-squared", metric="manhattan"),
        Svm(kernel="rbf"),
        Svm(kernel="poly", coef0=1),
    ],
    ids=lambda settings: settings.summary(),
)


def assert_raster_follows_verdicts(model, plane=WHOLE):
    raster = model.raster(plane, VIEW)
    winners, tied = model.classify(plane.lift(PIXELS))
    assert raster.winners.dtype == np.uint8
    np.testing.assert_array_equal(raster.winners, winners.reshape(VIEW.height, VIEW.width))
    if tied.any():
        np.testing.assert_array_equal(raster.tied, tied.reshape(VIEW.height, VIEW.width))
    else:
        assert raster.tied is None


def test_learns_separate_blobs(settings):
    model = fit_model(VECTORS, LABELS, settings)
    assert model.classes.tolist() == [2, 5, 9]
    np.testing.assert_array_equal(model.predict(VECTORS), LABELS)
    assert model.predict(VECTORS[:0]).shape == model.confidence(VECTORS[:0]).shape == (0,)


def test_confidence_is_a_share_and_high_amid_a_class(settings):
    model = fit_model(VECTORS, LABELS, settings)
    everywhere = model.confidence(PIXELS)
    assert 0 <= everywhere.min() <= everywhere.max() <= 1
    assert np.median(model.confidence(VECTORS)) > 0.9


@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore", "length"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_rows_give_a_picture(settings, normalize, name):
    vectors, labels = map(np.array, AWKWARD[name])
    settings = replace(settings, normalize=normalize)
    # At unit length that column varies, and two rows are too few for two features.
    too_few = (settings.name, name, normalize) == ("qda", "a constant column", "length")
    if too_few or name in NO_COVARIANCE.get(settings.name, ()):
        with pytest.raises(InputError, match=r"DA needs|singular"):
            fit_model(vectors, labels, settings)
        return
    model = fit_model(vectors, labels, settings)
    assert_raster_follows_verdicts(model)
    assert np.isfinite(model.confidence(PIXELS[::50])).all()


@pytest.mark.parametrize("directions", [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.0, 0.0)])
def test_one_feature_on_either_axis_both_or_none(settings, directions):
    plane = Plane((0.0,), directions[:1], directions[1:])
    assert_raster_follows_verdicts(fit_model(VECTORS[:, :1], LABELS, settings), plane)


def test_learns_documents(settings):
    counts = np.random.default_rng(0).poisson(0.1 + 4 * np.eye(3).repeat(4, axis=1)[CODES])
    documents = sparse.csr_matrix(np.vstack([counts, np.zeros(12, int)]))
    if settings.name in NO_COVARIANCE:
        with pytest.raises(InputError, match="cannot learn from documents"):
            fit_model(documents, np.append(LABELS, 2), settings)
        return
    model = fit_model(documents, np.append(LABELS, 2), replace(settings, normalize="length"))
    np.testing.assert_array_equal(model.predict(documents)[:-1], LABELS)
    assert np.isfinite(model.confidence(documents)).all()


def test_reports_progress_and_can_be_cancelled(settings):
    model, shares = fit_model(VECTORS, LABELS, settings), []
    model.raster(Plane(), VIEW, shares.append)
    assert shares and shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        model.raster(Plane(), VIEW, cancel)
    with pytest.raises(Cancelled):
        model.predict(PIXELS, cancel)
    assert_raster_follows_verdicts(model)


def test_leaves_its_arguments_alone(settings):
    vectors, queries = VECTORS.copy(), PIXELS.copy()
    model = fit_model(vectors, LABELS, settings)
    model.predict(queries)
    model.raster(Plane(), VIEW)
    np.testing.assert_array_equal(vectors, VECTORS)
    np.testing.assert_array_equal(queries, PIXELS)


def test_values_too_small_to_measure_are_refused(settings):
    with pytest.raises(InputError, match="Feature 1 varies by only 1e-169"):
        fit_model(VECTORS * 1e-170, LABELS, settings)


@pytest.mark.parametrize("shift", [(5e5, 5.4e6), (1.7e9, 1.7e9), (0, -3e12)])
def test_far_from_the_origin_it_is_right_or_says_to_normalize(settings, shift):
    if settings.radial:
        pytest.skip("it measures angles from the origin")
    try:
        model = fit_model(VECTORS + shift, LABELS, settings)
    except InputError as error:
        assert settings.kernel in ("rbf", "poly") and error.remedy == "zscore"
        return
    right = np.array_equal(model.predict(VECTORS + shift), LABELS)
    advised = "zscore" in [notice.remedy for notice in model.notices]
    # Moving the origin changes these models by their definition, so they cannot do it themselves.
    curved = getattr(settings, "kernel", "") in ("rbf", "poly")
    assert right or (advised and (curved or isinstance(settings, StepwiseLearner)))
