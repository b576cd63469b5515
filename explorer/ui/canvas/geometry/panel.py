"""The Geometry tab: the choice of diagram and of its axes, the picture, and its stages."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial

from explorer.core.errors import InputError
from explorer.scene.scene import GeometryKind
from explorer.ui.canvas.geometry.arrows import FlatArrows, SpaceArrows
from explorer.ui.canvas.geometry.bowl import Bowl
from explorer.ui.canvas.geometry.camera import Camera
from explorer.ui.canvas.geometry.cloud import Cloud
from explorer.ui.canvas.geometry.diagram import Diagram, DiagramInputs
from explorer.ui.canvas.geometry.view import DiagramView
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk, walk_to
from explorer.ui.widgets.controls import DropDown, button, row
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer


@dataclass(frozen=True)
class DiagramKind:
    title: str
    tip: str
    make: Callable[[DiagramInputs], Diagram]
    stages: int


DIAGRAMS: dict[GeometryKind, DiagramKind] = {
    "angles": DiagramKind(
        "Angles and cosine", "Rows as arrows, at their true angles from the probe.", FlatArrows, 2
    ),
    "arrows": DiagramKind(
        "Arrows in 3-D", "Rows as arrows in three columns or terms.", SpaceArrows, 2
    ),
    "points": DiagramKind("Points in 3-D", "Rows as points in three columns or terms.", Cloud, 1),
    "lift": DiagramKind(
        "Lift by x² + y²",
        "The kernel trick: lifts the points into a third dimension, where a plane can "
        "separate them.",
        Bowl,
        5,
    ),
}


def show_diagram(store: Store, kind: GeometryKind | None) -> None:
    if kind != store.scene.geometry:
        walk_to(store, "geometry", 1)
    store.set("Show a diagram" if kind else "Close the diagram", geometry=kind)


def _make(kind: DiagramKind, inputs: DiagramInputs, task: Task) -> Diagram:
    if not len(inputs.fit.problem.train) or not inputs.fit.problem.names:
        raise InputError(inputs.fit.hint or "There are no rows to draw.")
    return kind.make(inputs)


class GeometryPanel(Panel):
    def __init__(self, store: Store) -> None:
        signals = (store.changed, store.fitted, store.hovered, store.highlighted)
        super().__init__(store, *signals, margin=6)
        titles = [(name, kind.title) for name, kind in DIAGRAMS.items()]
        self.kinds = DropDown("Kind of diagram", "What the rows are drawn as.", titles)
        self.kinds.chosen.connect(self._choose)
        enlarge = button("Enlarge", "Fills the window with it; Esc puts it back.", self._enlarge)
        self.axes = [
            DropDown(f"{name} axis of the diagram", "The column or term along this axis.")
            for name in ("First", "Second", "Vertical")
        ]
        for choice in self.axes:
            choice.chosen.connect(self._choose_axis)
        self._axes_row = row(*self.axes)
        self.view = DiagramView(store.theme)
        self.view.turned.connect(self._turn)
        store.choices_changed.connect(self._look)
        self._look()
        self.player = WalkPlayer(store, "geometry", "stage", 2200)
        self.player.moved.connect(self._go_to)
        self.add(row(self.kinds, enlarge), self._axes_row, self.player)
        self.add(self.view, stretch=1)
        self._kind: GeometryKind | None = None
        self._worker = self.new_worker("Drawing the diagram", grace=0.2)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._refuse)

    def refresh(self) -> None:
        store, scene, name = self.store, self.store.scene, self.store.scene.geometry
        self.view.theme = store.theme
        self.view.setMinimumHeight(store.theme.pixels(260))
        self.view.altered.emit()
        self.kinds.show_value(name)
        if name != self._kind or store.shown_fit is None:
            self._worker.cancel()
            self._refuse("")
        if name is None:
            return
        kind = DIAGRAMS[name]
        self.player.set_length(kind.stages)
        self.player.setVisible(kind.stages > 1)
        if name != self._kind or self.view.diagram is None:
            self.view.go_to(self.player.index, gradually=False)
        self._kind = name
        if store.shown_fit is not None:
            probe = None if name == "lift" else store.probe
            chosen = (scene.geometry_axes, scene.chosen_classes, store.highlights.neighbour)
            inputs = DiagramInputs(store.shown_fit, probe, *chosen, store.hidden)
            self._worker.request((name, inputs), partial(_make, kind, inputs))

    def _show(self, diagram: Diagram) -> None:
        self.view.show_diagram(diagram)
        self._axes_row.setVisible(bool(diagram.axis_names))
        for choice, name in zip(self.axes, diagram.axis_names, strict=False):
            choice.offer((each, each) for each in diagram.offered_axes)
            choice.show_value(name)

    def _refuse(self, reason: str) -> None:
        """Axes that gave no picture stay, so that others can be chosen."""
        self.view.show_diagram(None, reason)
        if not reason:
            self._axes_row.hide()

    def _choose(self, kind: GeometryKind) -> None:
        show_diagram(self.store, kind)

    def _choose_axis(self, name: str) -> None:
        """Choosing another axis's column swaps the two."""
        names, diagram = [choice.value() for choice in self.axes], self.view.diagram
        before = diagram.axis_names if diagram else self.store.scene.geometry_axes
        for axis, choice in enumerate(self.axes):
            if choice is not self.sender() and names[axis] == name:
                names[axis] = next((each for each in before if each not in names), name)
        self.store.set("Choose an axis", geometry_axes=tuple(names))

    def _enlarge(self) -> None:
        self.view.setFocus()
        self.store.action_wanted.emit("enlarge")

    def _go_to(self, stage: int) -> None:
        self.view.go_to(stage, gradually=self.isVisible())

    def _turn(self, camera: Camera) -> None:
        angles = {f"geometry-{name}": round(angle, 1) for name, angle in asdict(camera).items()}
        self.store.edit_view(choices=self.store.view.choices | angles)

    def _look(self) -> None:
        number, usual = self.store.view.number, asdict(Camera())
        angles = {name: number(f"geometry-{name}", usual[name], -360, 360) for name in usual}
        self.view.look_from(Camera(0, 0).moved(**angles))


WALKS["geometry"] = Walk("The diagram's stages: to unit length, or the lift", "geometry")
