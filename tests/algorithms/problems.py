"""Awkward training sets, planes and viewports, drawn from a seed."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from hypothesis import strategies as st

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.settings import MetricName, Votes
from explorer.core.settings import Normalize
from explorer.core.viewport import Plane, Viewport
from tests.reference import pixel_centres

seeds = st.integers(0, 2**32 - 1)
LAYOUTS = ("clusters", "lattice", "decimals", "stacks", "far", "unequal", "constant", "line")
CUTS = ("whole", "slice", "oblique")


@dataclass(frozen=True)
class Case:
    vectors: np.ndarray
    labels: np.ndarray
    plane: Plane
    viewport: Viewport

    @property
    def pixels(self):
        view = self.viewport
        return self.plane.lift(pixel_centres(view.bounds, view.width, view.height))


def pick(random, options):
    return options[random.integers(len(options))]


def random_case(random, cut="whole", layouts=LAYOUTS, most_rows=120, longest_side=70):
    features = 2 if cut == "whole" else pick(random, (3, 4, 14))
    count = int(pick(random, (random.integers(1, 8), *random.integers(8, most_rows, 4))))
    labels = random.integers(0, pick(random, (2, 2, 3, 5, 11)), count)
    vectors = random.normal(size=(11, features))[labels] + random.normal(size=(count, features))
    layout = pick(random, layouts)
    shift, scale = np.zeros(features), np.ones(features)
    if layout in ("lattice", "decimals"):
        vectors = vectors.round(0 if layout == "lattice" else 1)
    elif layout == "stacks":
        vectors = vectors[random.integers(0, min(count, 6), count)]
    elif layout == "constant":
        vectors[:, random.integers(features)] = pick(random, (0, 0.1))
    elif layout == "line":
        vectors = vectors[:, :1].round() * np.arange(1, features + 1)
    elif layout == "far":
        shift += pick(random, (1e3, 1e6, 1e9))
    elif layout == "unequal":
        scale = 10.0 ** random.integers(-3, 4, features)
    vectors = vectors * scale + shift

    width, height = random.integers(1, longest_side, 2).tolist()
    if random.random() < 0.3:  # pixel centres fall on the lattice, and so on ties and the origin
        left, bottom = -(width // 2) - 0.5, -(height // 2) - 0.5
        bounds = np.array([left, left + width, bottom, bottom + height]) / 4
    else:
        zoom = pick(random, (4, 4, 4, 0.3, 1e-7, 60, 1e5))
        bounds = random.normal(size=2).repeat(2) + zoom * np.array([-1, 1, -0.8, 0.8])
    if random.random() < 0.15:
        bounds = bounds[pick(random, ([1, 0, 2, 3], [0, 1, 3, 2]))]

    if cut == "oblique":
        origin, (across, up) = vectors.mean(axis=0), random.normal(size=(2, features)) * scale / 2
    else:
        axes = random.permutation(features)[:2]
        across, up = np.eye(features)[axes]
        origin = np.where(across + up, 0, pick(random, vectors))
        bounds = bounds * scale[axes].repeat(2) + shift[axes].repeat(2)
    plane = Plane(*(tuple(vector.tolist()) for vector in (origin, across, up)))
    return Case(vectors, 3 * labels + 1, plane, Viewport(tuple(bounds.tolist()), width, height))


def random_knn(random, features, **fixed):
    weights = random.choice([0, 0.25, 1, 9], features)
    fields = {
        "k": pick(random, (1, 1, 2, 3, 4, 5, 8, 15, 40, "all")),
        "votes": pick(random, ("uniform", *get_args(Votes))),
        "metric": pick(random, get_args(MetricName)),
        "normalize": pick(random, ("none", *get_args(Normalize))),
        "class_weights": pick(random, ("none", "none", "balanced")),
        "feature_weights": weights.tolist() if weights.any() and random.random() < 0.3 else None,
    }
    if (fields | fixed)["metric"] == "minkowski":
        fields["p"] = pick(random, (1.2, 3, 30))
    return Knn(**fields | fixed)


def ties_of(raster):
    return np.zeros(raster.winners.shape, bool) if raster.tied is None else raster.tied
