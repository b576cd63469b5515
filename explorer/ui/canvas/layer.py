"""What an overlay is, and what it may look at. Each is in `layers/` or an algorithm's `ui/`."""

import pkgutil
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Floats, Ints
from explorer.core.memo import Memo
from explorer.core.progress import Progress
from explorer.core.row_kinds import ANY_ROWS, Numbers, RowKinds, Targets
from explorer.core.targets import Classes, Quantity
from explorer.core.viewport import Plane, Viewport
from explorer.explain.explanation import Explanation
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier, Raster
from explorer.learn.registry import learners
from explorer.learn.regressor import Regressor
from explorer.scene.features import axis_categories
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_curve, plots_predictions
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.predicted_actual import row_positions
from explorer.scene.stages.shown_fold import ShownFold
from explorer.ui.canvas.drawing.images import PlotImage
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.rasters import RecentRasters
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.jobs.task import Task
from explorer.ui.state.highlights import Highlights
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.view.hiding import BOUNDARY, NOTHING, PREDICTION


@dataclass(frozen=True, eq=False)
class PlotState:
    """What one canvas shows. The fits and the explanation may lag a moment behind the scene."""

    scene: Scene
    side: int
    fits: tuple[Fit, ...]
    positions: Floats | None
    explanation: Explanation | None
    highlights: Highlights
    theme: Theme
    viewport: Viewport
    ratio: float
    hidden: frozenset[str] = NOTHING  # what a lesson step keeps back
    memo: Memo = field(default_factory=Memo)  # the window's, for work that outlasts one picture

    @property
    def fit(self) -> Fit:
        return self.fits[self.side]

    @property
    def has_model(self) -> bool:
        return self.side < len(self.fits) and self.fit.model is not None

    @property
    def model(self) -> Classifier:
        assert self.fit.classifier is not None
        return self.fit.classifier

    @property
    def regressor(self) -> Regressor:
        assert self.fit.regressor is not None
        return self.fit.regressor

    @cached_property
    def plane(self) -> Plane:
        return self.fit.problem.plane(self.scene.probe)

    @cached_property
    def layers(self) -> tuple["Layer", ...]:
        """Those that draw, in drawing order."""
        return tuple(layer for layer in all_layers() if layer.draws(self))

    @property
    def picture_key(self) -> tuple[object, ...]:
        """The inputs of anything that is worked out across the canvas."""
        return (self.fit, self.plane, self.viewport)

    @property
    def rasters(self) -> RecentRasters:
        return self.memo.get("rasters", RecentRasters)

    def raster(self, model: Classifier, progress: Progress) -> Raster:
        """The class that `model` gives each pixel of this canvas, which layers compute once."""
        return self.rasters.raster(model, self.plane, self.viewport, progress)

    def in_fold(self) -> "PlotState":
        """With the fold that is being stepped through, if any, in place of the whole."""
        fold, scene = self.highlights.fold, self.highlights.shown_scene(self.scene)
        if fold is None or scene is self.scene or self.side >= len(fold.fits):
            return self
        positions = row_positions(scene, fold.fits[0].problem.positions, fold.scores[self.side])
        why = self.explanation if self.explanation and self.explanation.fit in fold.fits else None
        return replace(self, scene=scene, fits=fold.fits, positions=positions, explanation=why)

    @property
    def fold(self) -> ShownFold | None:
        """The fold that `in_fold` has put in place."""
        fold = self.highlights.fold
        return fold if fold is not None and fold.fits is self.fits else None


class Layer:
    """Something that is drawn on the canvas. Give one instance to `add_layers`.

    A quick layer writes only `paint`. A slow one also writes `key` and `compute`: `compute` then
    runs on a worker whenever the key changes, and `paint` draws its newest result. One instance
    serves every canvas and export, so it keeps no state.

    Attributes:
        name: Its id in scenes and for --layers.
        shares: The name of a layer for another target, if the two go on and off together.
        title: The label of its switch.
        tip: One sentence for the switch's tooltip. Without one it has no switch, and is always on.
        order: Layers with a higher number are drawn later, and so on top.
        models: The algorithms that it is for; () means all.
        row_kinds: The kinds of row that it can draw.
        targets: The kinds of target that it can draw.
        category_axes: Whether it is right where an axis shows categories, so that the canvas is not
            a flat `Plane`. A layer for any kind of row is taken to be.
        any_axes: Whether it can be drawn on predicted against actual values too. It then takes
            the rows' places from `state.positions`.
        needs_model: Whether it is drawn only when a model has been fitted.
        needs_probe: Whether it is drawn only when there is a probe.
        live: Whether it follows the pointer. It is then drawn over a bitmap of the other layers.
        rare: Whether its switch is under "More layers".
        gives_away: The answers that can be read off it, if it `needs_model`. It is left out while
            any of them is hidden.
    """

    name: ClassVar[str]
    shares: ClassVar[str] = ""
    title: ClassVar[str]
    tip: ClassVar[str] = ""
    order: ClassVar[int]
    models: ClassVar[tuple[type[Learner], ...]] = ()
    row_kinds: ClassVar[RowKinds] = (Numbers,)
    targets: ClassVar[Targets] = (Classes,)
    category_axes: ClassVar[bool] = False
    any_axes: ClassVar[bool] = False
    needs_model: ClassVar[bool] = True
    needs_probe: ClassVar[bool] = False
    live: ClassVar[bool] = False
    rare: ClassVar[bool] = False
    gives_away: ClassVar[frozenset[str]] = BOUNDARY | PREDICTION

    @property
    def switch(self) -> str:
        """What `Scene.layers` holds while it is switched on."""
        return self.shares or self.name

    def concerns(self, scene: Scene, side: int) -> bool:
        """Whether it has a bearing on the scene's model at index `side`."""
        return not self.models or isinstance(scene.models[side], self.models)

    def unavailable(self, scene: Scene, side: int) -> str:
        """A sentence that says why it cannot be drawn, though it `concerns` the model, or ""."""
        if not scene.offers(self):
            return scene.features.kind.why_no_plane
        needs_numbers = not self.category_axes and self.row_kinds != ANY_ROWS
        banded = needs_numbers and any(axis_categories(scene.data, scene.features))
        return "This is drawn only where both axes show numbers." if banded else ""

    def is_listed(self, scene: Scene, side: int) -> bool:
        """Whether it bears on the scene. For rows that it cannot draw, only if it can say why."""
        if not (isinstance(scene.data.target, self.targets) and self.concerns(scene, side)):
            return False
        if not self.any_axes and plots_predictions(scene):
            return False
        return scene.offers(self) or bool(self.unavailable(scene, side))

    def why_absent(self, scene: Scene, side: int) -> str:
        """A sentence that says why it has no switch at present, or "" if it has one."""
        return scene.memo.get((self, side, "absent"), lambda: self._why_absent(scene, side))

    def _why_absent(self, scene: Scene, side: int) -> str:
        if self.is_listed(scene, side):
            return self.unavailable(scene, side)
        if self.models and not isinstance(scene.models[side], self.models):
            titles = (kind.title for kind in learners().values() if issubclass(kind, self.models))
            return f"It needs the model {' or '.join(titles)}."
        return "It is drawn for another model, or for other data."

    def is_on(self, scene: Scene, side: int) -> bool:
        """Whether it is switched on, and can be used."""
        if self.tip and self.switch not in scene.layers:
            return False
        return scene.memo.get(
            (self, side), lambda: self.is_listed(scene, side) and not self.unavailable(scene, side)
        )

    def draws(self, state: PlotState) -> bool:
        """Whether it takes part in this picture."""
        if not self.is_on(state.scene, state.side):
            return False
        if self.needs_model and self.gives_away & state.hidden:
            return False
        return not self.needs_model or (
            state.has_model and isinstance(state.fit.settings, self.models or object)
        )

    def key(self, state: PlotState) -> object:
        """All that `compute` reads, as a hashable value; None if there is nothing to compute."""
        return None

    def highlight_key(self, state: PlotState) -> object:
        """What it reads of the highlights, if it is not `live`."""
        return None

    def paint_key(self, state: PlotState) -> object:
        """All that `paint` reads, if the canvas may keep its bitmap while that stays the same."""
        return None

    def compute(self, state: PlotState, task: Task) -> Any:
        """Do the slow work, on a worker thread. It must not touch a widget.

        Args:
            state: What the canvas shows. Read the rows from `state.fit`, not from the scene.
            task: Call `task.progress` now and then, which is where the work can be cancelled.

        Returns:
            Any value that will not change. It is cached under `key`, and handed to `paint`.

        Raises:
            InputError: If there is nothing to draw. Its message becomes a caption on the plot.
        """
        raise NotImplementedError

    def image(self, result: Any) -> PlotImage | None:
        """The part of the result that is an image. Images lie under all that is painted."""
        return result if isinstance(result, PlotImage) else None

    def paint(self, plot: PlotPainter, state: PlotState, result: Any) -> None:
        """Draw, on the screen or into an export.

        Args:
            plot: Draws in pixels. `plot.mapping` turns data units into pixels.
            state: What the canvas shows.
            result: The newest result of `compute`, which may be for an earlier state; None for a
                layer without a key. A layer with a key is not painted before its first result.
        """

    def caption(self, state: PlotState, mapping: PlotMapping, result: Any) -> str:
        """A sentence to write on the plot, or ""."""
        return ""

    def hidden_rows(self, state: PlotState) -> Ints | None:
        """Rows of the data set that it takes off the picture."""
        return None

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        """Its entries in the legend: a symbol and a few words for each."""
        return []

    def options(self, store: Store) -> QWidget | None:
        """Controls to show under its switch."""
        return None


class CurveLayer(Layer):
    """For a quantity that is plotted against one feature."""

    targets: ClassVar[Targets] = (Quantity,)
    category_axes = True

    def concerns(self, scene: Scene, side: int) -> bool:
        return plots_curve(scene) and super().concerns(scene, side)


class OfferedLayer(Layer):
    """A common layer for those classifiers that name it among their `default_layers`."""

    def concerns(self, scene: Scene, side: int) -> bool:
        return self.name in scene.models[side].default_layers

    def draws(self, state: PlotState) -> bool:
        if not super().draws(state):
            return False
        return self.name in state.fit.settings.default_layers and len(state.model.classes) > 1


_layers: dict[str, Layer] = {}  # in drawing order


def add_layers(*layers: Layer) -> None:
    """Give each a switch, a menu entry, a --layers name and a place in scenes and exports."""
    known = dict(_layers)
    for layer in layers:
        if known.setdefault(layer.name, layer) is not layer:
            raise ValueError(f"Two layers are named {layer.name!r}.")
    _layers.clear()
    _layers.update(sorted(known.items(), key=lambda entry: entry[1].order))


@cache
def _load_common_layers() -> None:
    package = import_module("explorer.ui.canvas.layers")
    for found in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{found.name}")


def all_layers() -> list[Layer]:
    """In drawing order."""
    _load_common_layers()
    return list(_layers.values())


def switchable_layers() -> tuple[Layer, ...]:
    return tuple(layer for layer in all_layers() if layer.tip)
