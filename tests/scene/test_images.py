"""Images as a kind of row: scenes, drawn strokes, and the pictures of each model."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import center_of_mass
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import explorer
from explorer.api.scenes import scene_from
from explorer.core.errors import InputError
from explorer.core.row_kinds import Numbers
from explorer.explain.explanation import explain
from explorer.explain.galleries import galleries_of, row_tile
from explorer.learn.registry import learners
from explorer.scene.edits.images import with_image_shape
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.image_style import learn_style
from explorer.scene.storage.file import load_scene, save_scene
from tests.handwriting import strokes_of

DIGITS = load_digits()
IMAGES, LABELS = DIGITS.images[:200], DIGITS.target[:200]
X = IMAGES.reshape(200, 64)


def galleries(algorithm, images=IMAGES, labels=LABELS, probe=None):
    scene = scene_from(images, labels, learners()[algorithm]())
    (fit,) = fit_scene(scene)
    why = None if probe is None else explain(fit, fit.problem.probe_of(probe))
    return galleries_of(scene, fit, why)


def test_the_sample_is_scikit_learns_on_its_principal_components():
    (fit,) = fit_scene(sample_scene("digits"))
    assert np.array_equal(fit.problem.vectors, DIGITS.data)
    assert np.array_equal(fit.problem.labels, DIGITS.target)
    assert np.allclose(fit.problem.positions, PCA(2).fit_transform(DIGITS.data))
    assert not [notice for notice in fit.notices() if notice.remedy]


def test_drawn_digits_are_recognised_at_any_size_and_place():
    (fit,) = fit_scene(sample_scene("digits"))
    for digit in range(10):
        image = fit.problem.style.drawn(strokes_of(digit))
        moved = fit.problem.style.drawn([line / 8 + (300, -40) for line in strokes_of(digit)])
        assert np.allclose(image, moved, atol=1)
        assert fit.model.predict(image.reshape(1, -1)) == [digit]
    assert fit.problem.style.drawn([np.array([[3.0, 4.0]])]).any()  # a dot


@pytest.mark.parametrize("paper, ink", [(0, 255), (-1, 1), (255, 0)])
def test_a_drawing_takes_the_values_and_the_centre_of_the_training_images(paper, ink):
    framed = np.pad(np.kron(IMAGES / 16, np.ones((2, 2))), ((0, 0), (6, 6), (6, 6)))
    centred = np.array(
        [
            np.roll(each, np.round(14 - np.array(center_of_mass(each))).astype(int), (0, 1))
            for each in framed
        ]
    )
    style = learn_style(paper + centred.reshape(200, -1) * (ink - paper), np.arange(200), (28, 28))
    style = replace(style, by_mass=True)
    image = style.drawn(strokes_of(6))
    shades = (image - paper) / (ink - paper)
    assert (image[0, 0], shades.max()) == (paper, 1)
    assert np.allclose(center_of_mass(shades), 14, atol=0.3)
    assert abs(np.count_nonzero(shades.max(axis=1) > 0.3) - 16) <= 1
    assert np.array_equal(style.shifted(image, 2, -1), np.roll(image, (-1, 2), (0, 1)))


def test_the_shape_can_be_overruled_either_way_and_is_saved(tmp_path):
    scene = scene_from(X, LABELS, None)
    for shape in (None, (4, 16), (8, 8)):
        scene = with_image_shape(scene, shape)
        save_scene(tmp_path / "a.json", scene)
        assert load_scene(tmp_path / "a.json").features.image_shape == shape
    assert scene_from(X, LABELS, None, image_shape="none").features.kind == Numbers()
    assert scene_from(X, LABELS, None, image_shape=(2, 32)).features.kind.shape == (2, 32)
    with pytest.raises(InputError, match="25 pixels, but there are 64"):
        with_image_shape(scene, (5, 5))


def test_a_missing_pixel_is_filled_in():
    gappy = IMAGES.copy()
    gappy[3, 4, 4] = np.nan
    (fit,) = fit_scene(scene_from(gappy, LABELS, None))
    assert fit.problem.image(3)[4, 4] == np.nanmedian(gappy[:, 4, 4])


def test_fit_takes_images():
    new = DIGITS.images[200:260]
    flat = explorer.fit(X, LABELS, explorer.Knn()).predict(new.reshape(60, -1))
    assert np.array_equal(explorer.fit(IMAGES, LABELS, explorer.Knn()).predict(new), flat)


def test_neighbours_and_their_difference():
    probe = DIGITS.images[500]
    neighbours, compared = galleries("knn", probe=probe)
    nearest = np.argsort(((IMAGES - probe) ** 2).sum(axis=(1, 2)), kind="stable")[:5]
    assert [tile.row for tile in neighbours.tiles] == list(nearest + 1)
    assert np.allclose([16 * tile.shades for tile in neighbours.tiles], IMAGES[nearest])
    assert np.allclose(16 * compared.tiles[2].shades, probe - IMAGES[nearest[0]])


def test_centroids_weights_and_support_vectors():
    (centroids,) = galleries("centroid")
    assert np.allclose(16 * centroids.tiles[3].shades, IMAGES[LABELS == 3].mean(axis=0))

    def points_along(tile, weights):
        return np.corrcoef(tile.shades.ravel(), weights)[0, 1] > 0.98

    (weights,) = galleries("logistic")
    assert points_along(weights.tiles[3], LogisticRegression(max_iter=999).fit(X, LABELS).coef_[3])
    pair = np.isin(LABELS, (3, 8))
    svc = SVC(kernel="linear", tol=1e-8).fit(X[pair], LABELS[pair])
    for images in (IMAGES, 16 - IMAGES):  # blue stands for ink, whichever value that has
        support, weights = galleries("svm", images[pair], LABELS[pair])
        assert {tile.row - 1 for tile in support.tiles} <= set(svc.support_)
        assert points_along(weights.tiles[0], svc.coef_[0])


def test_images_can_have_a_quantity():
    ink = X.sum(axis=1) + np.linspace(0, 0.5, 200)
    (weights,) = galleries("linear", labels=ink)
    assert weights.tiles[0].shades[3, 3] > 0
    (fit,) = fit_scene(scene_from(IMAGES, ink, None))
    tile = row_tile(fit.problem, 0)
    assert (tile.label, tile.style) == (f"{ink[0]:g}", None)
