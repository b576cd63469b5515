"""Made-up points in the shapes that courses use to tell models apart."""

from collections.abc import Callable
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.classes import ClassStyle, styled
from explorer.core.dataset import Column, Dataset, new_dataset, quantity_dataset
from explorer.core.settings import Gaussian, Recipe, Shape

SHAPE_TITLES: dict[Shape, str] = {
    "blobs": "Blobs",
    "moons": "Moons",
    "circles": "Circles",
    "xor": "XOR",
    "spirals": "Spirals",
    "unequal-scales": "Unequal scales",
    "stripes": "Stripes",
    "gaussians": "Gaussian classes",
    "sine": "Sine wave",
}
AXES = ("x", "y")
# Short enough to check by hand, and the same whatever a platform's sine rounds to.
_DECIMALS = 4


def _on_circle(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


# Each shape places its points, before noise, from their classes and two uniform numbers in [0, 1).
def _blobs(classes: Ints, u: Floats, v: Floats) -> Floats:
    return _on_circle(0.65, np.pi / 2 + classes * (2 * np.pi / 3)) + _on_circle(
        0.2 * np.sqrt(u), 2 * np.pi * v
    )


def _moons(classes: Ints, u: Floats, v: Floats) -> Floats:
    arc = _on_circle(1.0, np.pi * u)
    return np.where(classes[:, None] == 0, arc, np.array([1.0, 0.5]) - arc)


def _circles(classes: Ints, u: Floats, v: Floats) -> Floats:
    return _on_circle(np.where(classes == 0, 1.6, 0.6), 2 * np.pi * u)


def _xor(classes: Ints, u: Floats, v: Floats) -> Floats:
    x = 4 * u - 2
    same_sign = np.where((x < 0) == (classes == 0), -1.0, 1.0)
    return np.column_stack([x + np.copysign(0.2, x), same_sign * (0.2 + 2 * v)])


def _spirals(classes: Ints, u: Floats, v: Floats) -> Floats:
    along = np.sqrt(0.01 + 0.99 * u)  # evenly spread along the arm
    return _on_circle(4.5 * along, 3 * np.pi * along + np.pi * classes)


def _unequal_scales(classes: Ints, u: Floats, v: Floats) -> Floats:
    return np.column_stack([classes - 0.5 + 0.4 * (u - 0.5), 4 * v - 2])


def _stripes(classes: Ints, u: Floats, v: Floats) -> Floats:
    pair, within = np.divmod(2 * u, 1)
    return np.column_stack([2 * (2 * pair + classes + 0.1 + 0.8 * within) - 4, 40 * v - 20])


PLACINGS: dict[Shape, Callable[[Ints, Floats, Floats], Floats]] = {
    "blobs": _blobs,
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spirals": _spirals,
    "unequal-scales": _unequal_scales,
    "stripes": _stripes,
}


def units_of(shape: Shape) -> tuple[Floats, Floats]:
    """The stretch and the shift of each axis, which apply after the noise."""
    if shape == "unequal-scales":  # the class shows in x, which raw distances ignore
        return np.array([1.0, 1000.0]), np.array([0.0, 5000.0])
    return np.ones(2), np.zeros(2)


def axes_of(gaussian: Gaussian) -> Floats:
    """Two rows: a step of one standard deviation along the tilt, and one across it."""
    angles = np.radians([gaussian.tilt, gaussian.tilt + 90])
    return _on_circle(np.array([gaussian.along, gaussian.across]), angles)


def shares_of(recipe: Recipe) -> Floats:
    """Each class's share of the points, before any label is flipped."""
    shares = np.array([each.share for each in recipe.gaussians] or [1.0] * recipe.class_count)
    return np.asarray(shares / shares.sum())


def _shape_points(recipe: Recipe, random: np.random.RandomState) -> tuple[Floats, Ints]:
    classes = np.arange(recipe.size) % recipe.class_count
    u, v = random.random_sample((2, recipe.size))
    points = PLACINGS[recipe.shape](classes, u, v)
    stretch, shift = units_of(recipe.shape)
    return (points + recipe.noise * random.standard_normal(points.shape)) * stretch + shift, classes


def _gaussian_points(recipe: Recipe, random: np.random.RandomState) -> tuple[Floats, Ints]:
    """A change of the shares moves as few points as it can to another class."""
    turns = (random.permutation(recipe.size) + 0.5) / recipe.size
    classes = np.searchsorted(shares_of(recipe).cumsum()[:-1], turns)
    points = random.standard_normal((recipe.size, 2))
    for code, each in enumerate(recipe.gaussians):
        points[classes == code] = points[classes == code] @ axes_of(each) + (each.x, each.y)
    return points, classes


def sine_wave(x: Floats) -> Floats:
    """The true function behind the shape "sine", whose x runs from 0 to 1."""
    return np.sin(2 * np.pi * x)


def _sine_points(recipe: Recipe, random: np.random.RandomState) -> tuple[Floats, Floats]:
    # Many rows get more decimals, so that two seldom share an x and k = 1 can meet them all.
    x = random.random_sample(recipe.size).round(max(_DECIMALS, 2 * len(str(recipe.size))))
    y = (sine_wave(x) + recipe.noise * random.standard_normal(recipe.size)).round(_DECIMALS) + 0.0
    return np.column_stack([x, y]), y


def draw_points(recipe: Recipe) -> tuple[Floats, Array]:
    """Places on the canvas, and labels. One seed gives the same points at any noise, only moved."""
    # RandomState's stream, unlike Generator's, is promised never to change.
    random = np.random.RandomState(recipe.seed)
    if not recipe.class_count:
        return _sine_points(recipe, random)
    points, classes = (_gaussian_points if recipe.gaussians else _shape_points)(recipe, random)
    shifts = random.randint(1, recipe.class_count, recipe.size)
    flipped = random.permutation(recipe.size)[: round(recipe.label_noise * recipe.size)]
    classes[flipped] = (classes[flipped] + shifts[flipped]) % recipe.class_count
    return points.round(_DECIMALS) + 0.0, classes


def class_styles(recipe: Recipe) -> tuple[ClassStyle, ...]:
    return styled(ascii_uppercase[: recipe.class_count])


def generate(recipe: Recipe) -> Dataset:
    """Every class is listed, even one that got no point."""
    points, labels = draw_points(recipe)
    columns = [Column(name, "number", points[:, axis].copy()) for axis, name in enumerate(AXES)]
    if not recipe.class_count:
        return quantity_dataset(SHAPE_TITLES[recipe.shape], columns[:1], columns[1])
    unlabelled = new_dataset(SHAPE_TITLES[recipe.shape], columns, "class", [""] * recipe.size)
    return replace(unlabelled, classes=class_styles(recipe), labels=labels.astype(np.intp))
