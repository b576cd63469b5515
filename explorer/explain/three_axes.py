"""Three columns or terms as the axes of a space."""

from dataclasses import dataclass

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.explain.formulas import flat
from explorer.scene.scene import Probe
from explorer.scene.stages.problem import Problem


@dataclass(frozen=True, eq=False)
class ThreeAxes:
    names: tuple[str, ...]
    offered: tuple[str, ...]  # those to choose from
    values: Floats  # (rows of the data set, 3); NaN where one is missing
    probe: Floats | None  # None unless the probe has a value on each


def three_axes(problem: Problem, asked: tuple[str, ...], probe: Probe | None) -> ThreeAxes:
    """Those asked for. The canvas's axes, and then others, stand in for any that the data lacks."""
    ranked, offered = problem.axis_choices(asked[:3])
    if len(ranked) < 3:
        needed = problem.kind.axes_noun
        raise InputError(f"This view needs three {needed}, and the data has {len(ranked)}.")
    names, place = ranked[:3], None
    if probe is not None and set(names) <= set(problem.names):
        place = flat(problem.probe_vector(probe))[[problem.names.index(name) for name in names]]
    return ThreeAxes(names, offered, problem.axis_values(names), place)
