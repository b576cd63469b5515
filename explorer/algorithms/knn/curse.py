"""The curse of dimensionality: what becomes of distances as features of pure noise are added."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.dataset import Column, new_dataset
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.learn.evaluation.curves import NOISE_COUNTS
from explorer.learn.vectors.noise import noise_like
from explorer.scene.features import Features
from explorer.scene.scene import Probe
from explorer.scene.stages.preparing import prepare
from explorer.scene.stages.problem import Problem

from .kdtree.search import search
from .kdtree.tree import build_tree
from .neighbours import distances
from .settings import KnnSettings

RANDOM_ROWS = 500
MOST_ROWS = 2000  # whose distances from the probe are measured
_MOST_TREE_ROWS = 500
_TREE_QUERIES = 8


@dataclass(frozen=True)
class Experiment:
    """The training rows of `problem`, with each of `counts` noise features after their own."""

    problem: Problem
    seed: int = 0
    counts: tuple[int, ...] = NOISE_COUNTS

    @property
    def dimensions(self) -> list[int]:
        return [len(self.problem.names) + count for count in self.counts]


def on_random_points(seed: int = 0) -> Experiment:
    """Normal points in 1 to 100 dimensions. Their class is the sign of the first."""
    values = np.random.default_rng([seed, 1]).normal(size=RANDOM_ROWS)
    names = ["B" if value > 0 else "A" for value in values]
    data = new_dataset("Random points", [Column("x", "number", values)], "class", names)
    counts = tuple(total - 1 for total in (1, 2, 3, 5, 10, 20, 50, 100))
    return Experiment(prepare(data, Features("x", columns=("x",))), seed, counts)


def _widened(
    experiment: Experiment, settings: KnnSettings, probe: Probe, most_rows: int
) -> Iterator[tuple[Floats, Floats]]:
    """For each count, a shuffled sample of the rows and the probe, as the model would see them."""
    problem, most = experiment.problem, max(experiment.counts)
    if len(problem.train) < 2:
        raise InputError("Distances can be compared once there are two training rows.")
    random = np.random.default_rng([experiment.seed, 2])
    own = problem.vectors[random.permutation(problem.train)[:most_rows]]
    noise = noise_like(own, len(own) + 1, most, random)
    table = np.hstack([np.vstack([own, problem.probe_vector(probe)]), noise])
    weights = (*(settings.feature_weights or [1.0] * own.shape[1]), *[1.0] * most)
    for width in experiment.dimensions:
        space = settings.with_values(feature_weights=weights[:width]).space_for(table[:-1, :width])
        placed = space.transform(table[:, :width])
        yield placed[:-1], placed[-1:]


def probe_distances(experiment: Experiment, settings: KnnSettings, probe: Probe) -> Floats:
    """From the probe to up to MOST_ROWS rows, (counts, rows). The probe gets noise as they do."""
    spaces = _widened(experiment, settings, probe, MOST_ROWS)
    return np.array([distances(points, query, settings.distance) for points, query in spaces])


def as_shares(table: Floats) -> Floats:
    """Each distance as a share of the farthest in its line of the table; 1 if all are 0."""
    farthest = table.max(axis=1, keepdims=True)
    return np.asarray(np.divide(table, farthest, out=np.ones_like(table), where=farthest > 0))


def tree_work(
    experiment: Experiment, settings: KnnSettings, progress: Progress = unwatched
) -> Floats:
    """For each count, the share of the rows that a kd-tree measures in one search, on average.

    A few rows are kept out of the tree, and it is searched for the neighbours of each.
    """
    shares = []
    for step, (points, _) in enumerate(_widened(experiment, settings, Probe(), _MOST_TREE_ROWS)):
        queries, rows = np.split(points, [min(_TREE_QUERIES, len(points) // 2)])
        tree, k = build_tree(rows), len(rows) if settings.k == "all" else min(settings.k, len(rows))
        part = portion(progress, step, len(experiment.counts))
        searches = (
            search(tree, query[None], k, settings.distance, False, portion(part, at, len(queries)))
            for at, query in enumerate(queries)
        )
        shares.append(np.mean([each.distances_computed for each in searches]) / len(rows))
    return np.array(shares)
