"""Three columns or terms as the axes of a space."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.scene.scene import Probe
from explorer.scene.stages.problem import Problem

_MOST_OFFERED_TERMS = 300


@dataclass(frozen=True, eq=False)
class ThreeAxes:
    names: tuple[str, ...]
    offered: tuple[str, ...]  # those to choose from
    values: Floats  # (rows of the data set, 3); NaN where one is missing
    probe: Floats | None  # None unless the probe has a value on each


def three_axes(problem: Problem, asked: tuple[str, ...], probe: Probe | None) -> ThreeAxes:
    """Those asked for. The canvas's axes, and then others, stand in for any that the data lacks."""
    features, documents = problem.features, problem.vocabulary is not None
    if documents:
        known = problem.names
        commonest = np.argsort(-problem.vectors.getnnz(axis=0), kind="stable")
        usual = (*problem.term_axes(), *(known[at] for at in commonest[:_MOST_OFFERED_TERMS]))
    else:
        known = problem.data.names("number")
        usual = (features.x, features.y, *features.columns, *known)
    present = set(known)
    offered = tuple(name for name in dict.fromkeys((*asked[:3], *usual)) if name in present)
    if len(offered) < 3:
        needed = "terms" if features.text else "columns of numbers"
        raise InputError(f"This view needs three {needed}, and the data has {len(offered)}.")
    names = offered[:3]
    if documents:
        values = problem.vectors[:, [known.index(name) for name in names]].toarray().astype(float)
    else:
        values = np.column_stack([column.values for column in problem.data.select(names)])
    place = None
    if probe is not None and set(names) <= set(problem.names):
        vector = problem.probe_vector(probe)[:, [problem.names.index(name) for name in names]]
        place = np.asarray(vector.toarray() if documents else vector, dtype=float)[0]
    return ThreeAxes(names, tuple(sorted(offered)) if documents else known, values, place)
