"""Made-up points in the shapes that courses use to tell classifiers apart."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.dataset import Column, Dataset, new_dataset
from explorer.core.settings import Recipe, Shape

SHAPE_TITLES: dict[Shape, str] = {
    "blobs": "Blobs",
    "moons": "Moons",
    "circles": "Circles",
    "xor": "XOR",
    "spirals": "Spirals",
    "unequal-scales": "Unequal scales",
    "stripes": "Stripes",
}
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


_SHAPES: dict[Shape, Callable[[Ints, Floats, Floats], Floats]] = {
    "blobs": _blobs,
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spirals": _spirals,
    "unequal-scales": _unequal_scales,
    "stripes": _stripes,
}


def generate(recipe: Recipe) -> Dataset:
    """One seed gives the same points at any noise, so a slider moves them smoothly."""
    # RandomState's stream, unlike Generator's, is promised never to change.
    random = np.random.RandomState(recipe.seed)
    names = "ABC" if recipe.shape == "blobs" else "AB"
    classes = np.arange(recipe.size) % len(names)
    u, v = random.random_sample((2, recipe.size))
    points = _SHAPES[recipe.shape](classes, u, v)
    points = points + recipe.noise * random.standard_normal(points.shape)
    if recipe.shape == "unequal-scales":  # the class shows in x, which raw distances ignore
        points = points * [1, 1000] + [0, 5000]
    points = points.round(_DECIMALS)

    shifts = random.randint(1, len(names), recipe.size)
    flipped = random.permutation(recipe.size)[: round(recipe.label_noise * recipe.size)]
    classes[flipped] = (classes[flipped] + shifts[flipped]) % len(names)
    columns = [Column(name, "number", points[:, axis] + 0.0) for axis, name in enumerate("xy")]
    return new_dataset(SHAPE_TITLES[recipe.shape], columns, "class", [names[c] for c in classes])
