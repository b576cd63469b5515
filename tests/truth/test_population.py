from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import ndtr
from scipy.stats import norm, rice

from explorer.core.progress import Cancelled, unwatched
from explorer.core.settings import Gaussian, Recipe
from explorer.core.viewport import Viewport
from explorer.scene.stages.framing import bounds_around
from explorer.scene.stages.truth import bayes_error
from explorer.tables.generators import draw_points
from explorer.truth.recipes import population_of
from explorer.ui.canvas.layers.truth import bayes_boundary
from tests.truth.independent import SHAPES, covariance, distances_to_shapes, large_sample, log_joint

UNLIKE = (
    Gaussian(0, 0, 3, 0.05, 30, 0.3),
    Gaussian(0.2, 0, 2, 0.08, 100, 0.2),
    Gaussian(1, 1, 2, 1.5, -20, 0.5),
)


def view_of(recipe, width=60, height=50):
    return Viewport(bounds_around(draw_points(recipe)[0]), width, height)


def gaussians(*classes, **entries):
    return Recipe("gaussians", gaussians=classes, **entries)


@pytest.mark.parametrize(
    ("shape", "flipped", "error"),
    [("moons", 0, 0.085), ("moons", 0.1, 0.168), ("circles", 0, 0.051), ("circles", 0.1, 0.141)],
)
def test_the_worked_bayes_errors(shape, flipped, error):
    assert bayes_error(Recipe(shape, label_noise=flipped)) == pytest.approx(error, abs=0.001)


@pytest.mark.parametrize("noise", [0.05, 0.15, 0.3, 1, 10])
def test_bayes_errors_that_reduce_to_one_dimension(noise):
    def overlap(first, second, low, high):
        marks = np.linspace(low, high, 41)[1:-1]
        return quad(lambda at: min(first(at), second(at)) / 2, low, high, points=marks, limit=400)[
            0
        ]

    def bars(*spans):
        return lambda x: np.mean(
            [(ndtr((x - a) / noise) - ndtr((x - b) / noise)) / (b - a) for a, b in spans]
        )

    reach = 4 + 6 * noise
    rings = [rice(radius / noise, scale=noise).pdf for radius in (1.6, 0.6)]
    crosses = quad(lambda x: norm.cdf(-x / noise) / 2, 0.2, 2.2)[0]
    expected = {
        "circles": overlap(*rings, 0, reach),
        "unequal-scales": overlap(bars((-0.7, -0.3)), bars((0.3, 0.7)), -reach, reach),
        "stripes": overlap(
            bars((-3.8, -2.2), (0.2, 1.8)), bars((-1.8, -0.2), (2.2, 3.8)), -reach, reach
        ),
        "xor": 2 * crosses * (1 - crosses),
    }
    for shape, error in expected.items():
        assert bayes_error(Recipe(shape, noise=noise)) == pytest.approx(error, abs=3e-4), shape


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("blobs", noise=0.4, label_noise=0.2),
        Recipe("blobs", noise=0.4, label_noise=0.9),
        Recipe("spirals", noise=0.5),
        Recipe("moons", noise=0.15, label_noise=0.7),
        gaussians(*UNLIKE),
        gaussians(*UNLIKE, label_noise=0.1),
    ],
)
def test_the_bayes_error_is_that_of_the_best_rule_on_a_large_sample(recipe):
    """The rule's doubt at each point is averaged, which is steadier than counting its mistakes."""
    points, _ = large_sample(recipe, 200_000 if recipe.gaussians else 40_000)
    logs = log_joint(recipe, points, power=8)
    chances = np.exp(logs - logs.max(axis=0))
    chances /= chances.sum(axis=0)
    flipped, others = recipe.label_noise, recipe.class_count - 1
    chances = (1 - flipped) * chances + flipped * (1 - chances) / others
    assert bayes_error(recipe) == pytest.approx(1 - chances.max(axis=0).mean(), abs=0.002)


@pytest.mark.parametrize("share", [0.5, 0.9])
@pytest.mark.parametrize("across", [0.05, 0.7])
def test_two_gaussians_of_one_covariance_have_a_closed_form(share, across):
    first = Gaussian(0, 0, 2, across, 25, share)
    second = replace(first, x=1.5, y=0.8, share=1 - share)
    gap = np.array([1.5, 0.8])
    normal = np.linalg.solve(covariance(first), gap)
    distance, odds = np.sqrt(gap @ normal), np.log(share / (1 - share))
    misses = norm.cdf(-distance / 2 + np.array([-1, 1]) * odds / distance)
    recipe = gaussians(first, second)
    assert bayes_error(recipe) == pytest.approx(misses @ (share, 1 - share), abs=3e-4)
    (line,) = bayes_boundary(population_of(recipe), Viewport((-9, 9, -9, 9), 90, 90), unwatched)
    np.testing.assert_allclose((line - gap / 2) @ normal, odds, atol=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_without_noise_only_flipped_labels_are_missed(shape):
    for noise in (0, 1e-9, 0.01):
        assert bayes_error(Recipe(shape, noise=noise)) == 0
    assert bayes_error(Recipe(shape, noise=0, label_noise=0.1)) == 0.1


@pytest.mark.parametrize("shape", SHAPES)
def test_without_noise_the_boundary_keeps_as_far_from_one_class_as_from_the_other(shape):
    recipe = Recipe(shape, noise=0)
    lines = bayes_boundary(population_of(recipe), view_of(recipe, 600, 500), unwatched)
    along = [np.linspace(line[:-1], line[1:], 15).reshape(-1, 2) for line in lines]
    distances = np.sort(distances_to_shapes(recipe, np.vstack(along)), axis=0)
    assert distances.shape[1] > 100
    # The reference's own points lie apart, most of all in the large stripes.
    assert np.abs(distances[0] - distances[1]).max() < (0.07 if shape == "stripes" else 0.03)


@pytest.mark.parametrize("recipe", [*map(Recipe, SHAPES), gaussians(*UNLIKE)])
def test_the_densities_and_their_winners(recipe):
    view, population = view_of(recipe, 330, 330), population_of(recipe)
    picks = np.random.default_rng(0).choice(330**2, 250)
    logs = log_joint(recipe, view.positions[picks], power=15)
    densities = population.densities(view).reshape(recipe.class_count, -1)[:, picks]
    np.testing.assert_allclose(densities, np.exp(logs), atol=0.01 * densities.max())
    clear = np.diff(np.sort(logs, axis=0)[-2:], axis=0)[0] > 0.05
    winners = population.scores(view).argmax(axis=0).ravel()[picks]
    np.testing.assert_array_equal(winners[clear], logs.argmax(axis=0)[clear])


def test_label_noise_moves_no_boundary_until_it_reverses_the_classes():
    view = view_of(Recipe())
    clean, some, most = (
        population_of(Recipe(label_noise=share)).scores(view).argmax(axis=0)
        for share in (0, 0.4, 0.6)
    )
    assert (clean == some).all() and (clean != most).all()
    assert population_of(Recipe(label_noise=0.5)).is_pure_chance
    assert bayes_error(Recipe(label_noise=0.5)) == 0.5


def test_far_from_the_points_the_classes_are_still_told_apart():
    recipe, view = Recipe(), Viewport((-300, 300, -200, 200), 40, 30)
    winners = population_of(recipe).scores(view).argmax(axis=0).ravel()
    np.testing.assert_array_equal(winners, log_joint(recipe, view.positions).argmax(axis=0))


def test_a_slow_boundary_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    recipe = Recipe("spirals", noise=0)
    with pytest.raises(Cancelled):
        population_of(recipe).scores(view_of(recipe), cancel)
