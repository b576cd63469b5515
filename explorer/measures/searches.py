"""Searches for a scene that meets a goal, with the controls that a student is offered."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product
from typing import TypeAlias

import numpy as np

from explorer.core.errors import InputError
from explorer.learn.parameters import Parameter
from explorer.learn.ranges import Choices, NumberRange, PerFeature
from explorer.learn.registry import learners
from explorer.measures.results import curve_of
from explorer.scene.edits.choices import choose_algorithm, choose_axis
from explorer.scene.edits.rows import add_points
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.framing import EMPTY_VIEW, fitted_view
from explorer.view.view import View


@dataclass(frozen=True)
class Challenge:
    """Where a student starts: the scene, the view with its controls, and the goal's target."""

    scene: Scene
    view: View
    target: float | None = None


# Yields the scenes that a student might try, the likeliest first. The fit is that of the start.
Search: TypeAlias = Callable[[Challenge, Fit], Iterator[Scene]]
# Other ways to change a model, which classifiers' folders add.
MODEL_SEARCHES: list[Search] = []
_COARSE = 7  # values of a parameter that are tried together with another's
_FEW = 3
_MOST_VALUES = 70
_MOST_AXES = 15
_MOST_PROBES = 1500
_GOLDEN = np.array([0.7548776662, 0.5698402910])  # its multiples fill the unit square evenly


def can_change(view: View, parameter: Parameter) -> bool:
    """Whether the view offers a control for that parameter. A click on the curve counts as one."""
    if isinstance(parameter.values, PerFeature):
        return view.shows("weights")
    return view.shows(parameter.control) or bool(parameter.simpler and view.shows("scores"))


def _values(parameter: Parameter, rows: int, most: int) -> Sequence[object]:
    values = parameter.values
    if isinstance(values, Choices):
        return list(values.titles)
    if not isinstance(values, NumberRange):
        return []
    stops = values.stops(rows)
    places = np.unique(np.linspace(0, len(stops) - 1, min(most, len(stops))).round().astype(int))
    return [*(stops[place] for place in places), *values.words.values()]


def _tuned(
    challenge: Challenge, scene: Scene, rows: int, together: int, most: int
) -> Iterator[Scene]:
    """With `together` parameters changed at once, each over `most` values."""
    settings = scene.models[0]
    meaningful = (each for each in settings.parameters() if each.suits(scene.data.target))
    free = [each for each in meaningful if can_change(challenge.view, each)]
    for chosen in combinations(free, together):
        for values in product(*(_values(each, rows, most) for each in chosen)):
            try:
                tuned = settings.with_values(
                    **{p.name: v for p, v in zip(chosen, values, strict=True)}
                )
            except InputError:
                continue
            if all(map(tuned.uses, chosen)):
                yield scene.with_model(0, tuned)


def _other_features(scene: Scene) -> Iterator[Scene]:
    features = scene.features
    if features.plots_columns and len(features.columns) > 2:
        yield scene.with_features(replace(features, use_all=not features.use_all))
        for x, y in islice(combinations(features.columns, 2), _MOST_AXES):
            yield choose_axis(choose_axis(scene, 0, x), 1, y)


def _best_on_curves(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """The best value of the main parameter, if it is a whole number, whose curve is quick."""
    for label, parameter in list(fit.settings.sweeps().items())[:1]:
        quick = isinstance(parameter.values, NumberRange) and parameter.values.whole
        if quick and can_change(challenge.view, parameter):
            best = curve_of(label, challenge.scene, fit).best
            if best is not None:
                yield challenge.scene.with_model(0, fit.settings.at(label, best))


def other_models(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """Other settings, algorithms and features, as far as the view offers them."""
    start, rows = challenge.scene, len(fit.problem.train)
    others = list(_other_features(start)) if challenge.view.shows("data") else []
    if challenge.view.shows("algorithm"):
        names = (
            name
            for name, each in learners().items()
            if name != start.models[0].name and start.offers(each)
        )
        others[:0] = [choose_algorithm(start, 0, name, None) for name in names]
    yield from _best_on_curves(challenge, fit)
    yield from _tuned(challenge, start, rows, 1, _COARSE)
    yield from others
    yield from _tuned(challenge, start, rows, 2, _FEW)
    yield from _tuned(challenge, start, rows, 1, _MOST_VALUES)
    for search in MODEL_SEARCHES:
        yield from search(challenge, fit)
    yield from _tuned(challenge, start, rows, 2, _COARSE)
    for other in others:
        yield from _tuned(challenge, other, rows, 1, _COARSE)


def other_probes(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """The probe on some of the rows, and then at places spread ever more finely over the canvas."""
    scene, problem = challenge.scene, fit.problem
    for row in problem.train[:: 1 + len(problem.train) // _MOST_VALUES]:
        yield replace(scene, probe=problem.probe_on(row))
    if scene.features.kind.fills_plane:
        x0, x1, y0, y1 = scene.view or fitted_view(scene, (fit,)) or EMPTY_VIEW
        for across, up in np.outer(np.arange(1, _MOST_PROBES), _GOLDEN) % 1:
            x, y = x0 + across * (x1 - x0), y0 + up * (y1 - y0)
            yield replace(scene, probe=problem.probe_at(x, y, scene.probe))


def points_on_probe(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """As many new points on the probe as the target allows, of each class in turn."""
    scene = challenge.scene
    if scene.probe is None or not scene.features.plots_columns:
        return
    count = int(np.clip(challenge.target or 1, 1, len(scene.data) + 1))
    places = np.tile(fit.problem.probe_position(scene.probe), (count, 1))
    for label in range(len(scene.data.classes)):
        yield add_points(scene, places, label)
