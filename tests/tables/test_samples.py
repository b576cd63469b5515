"""The bundled samples and the generators."""

import subprocess
import sys
from importlib.resources import files
from typing import get_args

import numpy as np
import pytest
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from explorer.core.errors import InputError
from explorer.core.settings import Gaussian, Recipe, Shape
from explorer.tables.description import describe
from explorer.tables.generators import SHAPE_TITLES, generate
from explorer.tables.samples import SAMPLES, load_sample


def numbers(data):
    return np.column_stack([column.values for column in data.select(data.names("number"))])


def accuracy(points, labels, k):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_score(KNeighborsClassifier(k), points, labels, cv=folds).mean()


def test_every_sample_is_bundled_and_credited():
    folder = files("explorer.data")
    bundled = {file.name for file in folder.iterdir() if file.name.endswith(".csv")}
    assert bundled == {f"{name}.csv" for name in SAMPLES if name != "sine"}
    assert all(f"`{name}`" in (folder / "CREDITS.md").read_text("utf-8") for name in bundled)
    with pytest.raises(InputError, match="the samples are moons, iris"):
        load_sample("irises")


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer"])
def test_samples_equal_scikit_learns(name):
    bunch = getattr(datasets, "load_" + name.replace("-", "_"))()
    data = load_sample(name)
    np.testing.assert_array_equal(numbers(data), bunch.data)
    assert data.class_names().tolist() == bunch.target_names[bunch.target].tolist()


def test_penguins():
    facts = describe(load_sample("penguins"))
    assert facts["classes"] == {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}
    assert facts["features"]["bill_length_mm"] == {"min": 32.1, "max": 59.6, "missing": 2}


@pytest.mark.parametrize("name, sizes", [("languages", [58] * 6), ("reviews", [100, 100])])
def test_documents(name, sizes):
    data = load_sample(name)
    assert data.class_sizes().tolist() == sizes
    assert len(set(data.column(data.text_column).values)) == len(data)


def test_the_novels_give_the_textbooks_unit_vectors():
    data = load_sample("novels")
    units = numbers(data) / np.linalg.norm(numbers(data), axis=1, keepdims=True)
    expected = [[0.9961, 0.0866, 0.0173], [0.9928, 0.1198, 0], [0.8474, 0.4661, 0.2542]]
    np.testing.assert_allclose(units, expected, atol=5e-5)
    assert (data.names("identifier"), data.class_names().tolist()) == (("document",), list("AAB"))


def test_the_min_max_example_gives_its_worked_rows():
    values = numbers(load_sample("min-max"))
    scaled = (values - values.min(axis=0)) / np.ptp(values, axis=0)
    second = [0.303, 0.150, 0.016, 0.269, 0.233, 0.630, 1, 0.250, 0.416, 0.513]
    sixth = [0.525, 0.300, 0.850, 1, 0.958, 0, 0.333, 0.423, 0.449, 0.382]
    np.testing.assert_allclose(scaled[[1, 5]], [second, sixth], atol=5e-4)


def test_the_opening_sample_is_the_default_recipe_and_shows_overfitting():
    data, generated = load_sample("moons"), generate(Recipe())
    np.testing.assert_array_equal(numbers(data), numbers(generated))
    np.testing.assert_array_equal(data.labels, generated.labels)
    assert accuracy(numbers(data), data.labels, 15) > accuracy(numbers(data), data.labels, 1) + 0.04


def test_start_up_loads_no_heavy_library():
    code = (
        "import sys, explorer.tables.generators, explorer.tables.writing, explorer.tables.samples;"
        "import explorer.scene.opening, explorer.tables.formats.signatures;"
        "explorer.tables.samples.load_sample('moons'); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = {"sklearn", "scipy", "charset_normalizer", "python_calamine", "PySide6"}
    assert not heavy & set(done.stdout.split())


@pytest.mark.parametrize(
    "shape", [each for each in get_args(Shape) if each not in ("gaussians", "sine")]
)
def test_each_shape_is_seeded_balanced_and_separable_without_noise(shape):
    data = generate(Recipe(shape, 600, noise=0))
    assert (data.name, len(data), np.ptp(data.class_sizes())) == (SHAPE_TITLES[shape], 600, 0)
    assert accuracy(scale(numbers(data)), data.labels, 1) > 0.95
    np.testing.assert_array_equal(numbers(data), numbers(generate(Recipe(shape, 600, noise=0))))
    assert not np.array_equal(numbers(data), numbers(generate(Recipe(shape, 600, 0, seed=1))))
    assert len(generate(Recipe(shape, size=2))) == 2


@pytest.mark.parametrize("shape", ["moons", "blobs"])
def test_label_noise_flips_that_share_and_moves_nothing(shape):
    clean, noisy = generate(Recipe(shape)), generate(Recipe(shape, label_noise=0.15))
    assert np.sum(clean.labels != noisy.labels) == 30
    np.testing.assert_array_equal(numbers(clean), numbers(noisy))


def test_unequal_scales_need_normalizing():
    data = generate(Recipe("unequal-scales"))
    assert accuracy(numbers(data), data.labels, 5) < 0.6
    assert accuracy(scale(numbers(data)), data.labels, 5) > 0.85


def test_only_x_matters_to_the_stripes():
    data = generate(Recipe("stripes"))
    assert accuracy(numbers(data)[:, :1], data.labels, 5) > 0.9
    assert accuracy(numbers(data)[:, 1:], data.labels, 5) < 0.6


@pytest.mark.parametrize(
    ("shape", "sums", "labels"),
    [
        ("blobs", (-0.1417, 0.4375), 4922),
        ("moons", (55.5188, 23.2706), 2312),
        ("circles", (-12.1661, 2.5148), 2312),
        ("xor", (2.1341, -0.4433), 2312),
        ("spirals", (-11.9577, -28.0852), 2312),
        ("unequal-scales", (-1.479, 490620.4859), 2312),
        ("stripes", (-4.7796, -138.5972), 2312),
    ],
)
def test_a_released_recipe_gives_the_points_that_it_always_gave(shape, sums, labels):
    data = generate(Recipe(shape, 101, 0.25, 0.1, 7))
    assert numbers(data).sum(axis=0) == pytest.approx(sums, abs=3e-4)
    assert data.labels @ np.arange(101) == labels


def test_gaussians_have_their_means_covariances_and_shares():
    classes = (Gaussian(1, -2, 2, 0.5, 45, 0.2), Gaussian(0, 3, 1, 3, 0, 0.8))
    data = generate(Recipe("gaussians", 100_000, gaussians=classes))
    assert data.class_sizes().tolist() == [20_000, 80_000]
    expected = [((1, -2), [[2.125, 1.875], [1.875, 2.125]]), ((0, 3), [[1, 0], [0, 9]])]
    for label, (mean, covariance) in enumerate(expected):
        own = numbers(data)[data.labels == label]
        np.testing.assert_allclose(own.mean(axis=0), mean, atol=0.04)
        np.testing.assert_allclose(np.cov(own.T), covariance, atol=0.1)
