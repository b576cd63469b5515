"""Data units, or "as the model sees it".

The canvas stays in data coordinates either way. A shift and a stretch only change its ticks and
proportions, so regions and edits need no second code path. What cannot be inverted, scaling to
unit length or a weight of zero, slides the points along lines on which the class is constant.
"""

from dataclasses import dataclass, field

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.settings import NORMALIZATION_NAMES
from explorer.core.targets import Quantity
from explorer.core.viewport import Bounds, nearest_category
from explorer.core.wording import figure
from explorer.learn.vectors.space import ModelSpace
from explorer.scene.features import axis_categories, plots_target
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.framing import bounds_around, centre_and_span, from_centre

PREDICTED_ACTUAL = "predicted-actual"  # the name of its switch among the layers
_COMPARABLE_SPANS = 3  # axes within this ratio are drawn to one scale, so circles look round


@dataclass(frozen=True)
class AxisUnits:
    """A tick at data value `v` reads `(v - offset) * stretch`."""

    offset: tuple[float, float] = (0.0, 0.0)
    stretch: tuple[float, float] = (1.0, 1.0)
    true_to_scale: bool = False
    suffix: str = ""  # for the axis names
    circle: tuple[float, float] | None = None  # radii, in data units, of the unit circle
    flattened: tuple[bool, bool] = (False, False)  # axes whose weight is zero
    categories: tuple[tuple[str, ...], ...] = ((), ())  # on each axis, at 0, 1, 2 and so on
    space: ModelSpace | None = field(default=None, compare=False)
    unrelated: bool = False  # no length runs across both axes, so they never share a scale
    values: tuple[float, float] | None = None  # their range, if it is predicted against actual

    @property
    def moves_points(self) -> bool:
        return self.circle is not None or any(self.flattened) or self.values is not None

    def place(self, positions: Floats) -> Floats:
        """Where points are drawn."""
        if self.circle is not None and self.space is not None:
            return np.asarray(self.space.transform(positions) / self.stretch + self.offset)
        return np.where(self.flattened, self.offset, positions) if self.moves_points else positions

    def own_view(self, positions: Floats) -> Bounds:
        """A view of the points once they have slid."""
        if self.values is not None:
            return bounds_around(np.column_stack([self.values, self.values]))
        if self.circle is None:
            return bounds_around(self.place(positions))
        return bounds_around(np.array(self.offset) + np.outer([-1, 1], self.circle))

    def framed(self, view: Bounds, width: float, height: float) -> Bounds:
        """`view`, widened to fill a canvas where both axes are to have one scale."""
        if any(self.categories):
            return view
        centre, span = centre_and_span(view)
        measured = span * self.stretch
        apart = self.unrelated or measured.max() > _COMPARABLE_SPANS * measured.min()
        if apart and not self.true_to_scale:
            return view
        size = np.array([width, height])
        return from_centre(centre, (measured / size).max() * size / self.stretch)

    def text_at(self, axis: int, reading: float) -> str:
        """A place along an axis, as a number or as the name of its category."""
        names = self.categories[axis]
        return (
            names[nearest_category(np.array(reading), len(names))] if names else figure(reading, 6)
        )

    def reading(self, positions: Floats) -> Floats:
        return np.asarray((positions - self.offset) * self.stretch)


def has_hidden_features(scene: Scene) -> bool:
    features = scene.features
    if not features.kind.fills_plane:
        return True
    return features.use_all and (
        features.projection or set(features.columns) != {features.x, features.y} - {""}
    )


def can_plot_predictions(scene: Scene) -> bool:
    """Whether the model predicts a quantity from more features than the canvas can show."""
    is_quantity = isinstance(scene.data.target, Quantity)
    return is_quantity and has_hidden_features(scene) and bool(scene.data.labelled.any())


def plots_predictions(scene: Scene) -> bool:
    """Whether the axes are each row's actual and predicted value, in place of its features."""
    return PREDICTED_ACTUAL in scene.layers and can_plot_predictions(scene)


def plots_curve(scene: Scene) -> bool:
    """Whether the axes are one feature and the quantity, so that the model is a curve."""
    return plots_target(scene.data, scene.features) and not plots_predictions(scene)


def plots_height(scene: Scene) -> bool:
    """Whether a quantity's values are shown by height, and so need no colour."""
    return plots_target(scene.data, scene.features) or plots_predictions(scene)


def why_no_model_view(scene: Scene, side: int) -> str:
    """The reason that the model's space cannot be drawn, or ""."""
    features = scene.features
    if plots_height(scene):
        return "The model does not use the vertical axis to measure distance."
    if not features.kind.fills_plane or (features.projection and features.use_all):
        return "The model's space has more axes than this projection can show."
    if any(axis_categories(scene.data, features)):
        return "The model sees a column of categories as several features, one for each."
    if has_no_circle(scene, side):
        return "The unit circle can be drawn only for two features."
    return scene.models[side].why_no_model_view()


def has_no_circle(scene: Scene, side: int) -> bool:
    other_count = has_hidden_features(scene) or len(scene.features.inputs) < 2
    return scene.models[side].radial and other_count


def axis_units(scene: Scene, fit: Fit | None, side: int) -> AxisUnits:
    if plots_predictions(scene):
        values = scene.data.labels[scene.data.labelled]
        return AxisUnits(unrelated=True, values=(float(values.min()), float(values.max())))
    if plots_curve(scene):
        return AxisUnits(unrelated=True, categories=axis_categories(scene.data, scene.features))
    if not scene.model_view or fit is None or fit.model is None or why_no_model_view(scene, side):
        return AxisUnits(categories=axis_categories(scene.data, scene.features))
    space, problem = fit.model.space, fit.problem
    if not set(problem.axis_names) <= set(problem.names) or (
        space.radial and problem.names != problem.axis_names
    ):
        return AxisUnits()
    axes = [problem.names.index(name) for name in problem.axis_names]
    flattened = space.weights[axes] == 0
    if flattened.any() and space.radial and not space.cosine:  # a fit that lags behind the scene
        return AxisUnits()
    stretch = np.where(flattened, 1 / space.spread[axes], space.stretch[axes])
    circle = None
    if space.radial:
        circle = _pair(1 / stretch) if space.cosine else (1.0, 1.0)
    steps = [
        NORMALIZATION_NAMES[space.normalize],
        "weighted" if np.any(space.weights != 1) else "",
        NORMALIZATION_NAMES["length"] if space.cosine and space.normalize != "length" else "",
    ]
    return AxisUnits(
        offset=_pair(space.offset[axes]),
        stretch=_pair(stretch),
        true_to_scale=True,
        suffix=", ".join(filter(None, steps)) or "to one scale",
        circle=circle,
        flattened=(bool(flattened[0]), bool(flattened[1])),
        space=space,
    )


def _pair(values: Floats) -> tuple[float, float]:
    return float(values[0]), float(values[1])
