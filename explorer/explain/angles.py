"""The angle between each row and the probe, seen from the origin."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.explain.three_axes import ThreeAxes, three_axes
from explorer.learn.vectors.space import dot_table, is_dense, lengths, unit_rows
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.problem import Problem


@dataclass(frozen=True, eq=False)
class Angles:
    """From a reference, which is the probe or else the first row. The smallest angle is first."""

    reference: Floats
    reference_row: int | None  # None for the probe
    rows: Ints  # indices into the data set; a row of length 0 has no angle, and is left out
    lengths: Floats
    cosines: Floats  # empty if the reference has length 0
    zero_rows: int

    @property
    def degrees(self) -> Floats:
        return np.asarray(np.degrees(np.arccos(self.cosines)))


def angle_text(degrees: float) -> str:
    return f"{degrees:.1f}".removesuffix(".0") + "°"


def _angles(vectors: Matrix, rows: Ints, probe: Matrix | None) -> Angles:
    sizes = lengths(vectors[rows])
    rows, sizes, zero_rows = rows[sizes > 0], sizes[sizes > 0], int(np.sum(sizes == 0))
    if len(rows) < 1 + (probe is None):
        raise InputError("An angle needs two rows whose length is not 0.")
    first = None
    if probe is None:
        first, probe, rows, sizes = int(rows[0]), vectors[rows[:1]], rows[1:], sizes[1:]
    reference = np.asarray(probe if is_dense(probe) else probe.toarray(), dtype=float)[0]
    if not np.linalg.norm(reference):
        return Angles(reference, first, rows, sizes, np.empty(0), zero_rows)
    # Rounded, so that a right angle and no angle read as exactly that.
    cosines = (dot_table(vectors[rows], unit_rows(probe))[0] / sizes).round(14).clip(-1, 1)
    order = np.argsort(-cosines, kind="stable")
    return Angles(reference, first, rows[order], sizes[order], cosines[order], zero_rows)


def angles_in_all(problem: Problem, probe: Probe | None) -> Angles:
    """Over all the model's features, before any normalization."""
    if not problem.names:
        raise InputError("There are no features to make an angle with.")
    return _angles(problem.vectors, problem.train, probe and problem.probe_vector(probe))


def angles_in_three(problem: Problem, axes: ThreeAxes) -> Angles:
    return _angles(axes.values, problem.train, None if axes.probe is None else axes.probe[None])


def scene_angles(scene: Scene, problem: Problem) -> Angles:
    """Those that the scene's diagram draws for the pinned probe."""
    if scene.geometry == "arrows":
        return angles_in_three(problem, three_axes(problem, scene.geometry_axes, scene.probe))
    return angles_in_all(problem, scene.probe)
