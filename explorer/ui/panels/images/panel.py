"""Draw an image or nudge one, and see the pictures that explain its class."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from explorer.core.arrays import Floats
from explorer.core.wording import counted, figure, listed
from explorer.explain.explanation import Explanation
from explorer.explain.galleries import Gallery, Tile, examples_of, galleries_of
from explorer.scene.edits.images import add_image
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.image_problem import ImageProblem
from explorer.ui.charts.gallery import GalleryChart
from explorer.ui.panels.images.pad import DrawingPad
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe, literal, paragraph, say, shortened

_SIDE = 136
_TILE, _LARGE_TILE, _FEW_TILES = 54, 84, 3
_MOST_GALLERIES = 2
_NUDGES = {"left": ("←", -1, 0), "up": ("↑", 0, -1), "down": ("↓", 0, 1), "right": ("→", 1, 0)}
_DRAW = "Draw an image"
_TO_BEGIN = "Draw in the square, or point at an image on the canvas. Space pins that image."


@dataclass(frozen=True, eq=False)
class _Nudged:
    """A probe, and the image that it was made from. Nudging back restores what left the frame."""

    probe: Probe | None
    original: Floats
    right: int = 0
    down: int = 0


class _CaptionedGallery(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.title, self.chart, self.note = paragraph(), GalleryChart(name), paragraph(quiet=True)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for widget in (self.title, self.chart, self.note):
            layout.addWidget(widget)


class ImagesPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted, store.highlighted, margin=10)
        self.depend_on(store.explain_worker)
        store.explained.connect(self._refresh_if_seen)  # at once, to keep up with the pen
        store.changed.connect(self._forget_other_probe)
        self._made: _Nudged | None = None
        self.pad = DrawingPad()
        self.pad.drawn.connect(self._drawn)
        self.pad.lifted.connect(self._lifted)
        self.pad.wiped.connect(self._clear)
        self.seen = GalleryChart("probe-image", per_line=1, side=_SIDE - 18)
        self.clear = button("Clear", "Empties the square, and unpins the probe.", self._clear)
        self.nudges = [self._nudge_button(way) for way in _NUDGES]
        self.keep = button("Add", "Adds the probe to the class chosen on the toolbar.", self._keep)
        self.verdict, self.notes = paragraph("verdict"), paragraph(quiet=True)
        self.galleries = [_CaptionedGallery(f"gallery-{n + 1}") for n in range(_MOST_GALLERIES)]
        for gallery in self.galleries:
            gallery.chart.picked.connect(self._pick)
        for wide in (self.clear, self.keep):
            wide.setMinimumWidth(40)  # they give way to a scroll bar
        buttons = row(self.clear, *self.nudges, self.keep, stretch=True)
        self.add(row(self.pad, self.seen), buttons, self.verdict, self.notes, *self.galleries)
        self.column.addStretch(1)

    def _nudge_button(self, way: str) -> QToolButton:
        arrow = QToolButton()
        arrow.setText(_NUDGES[way][0])
        arrow.setObjectName(way)
        describe(arrow, f"Shift {way}", f"Moves the probe's image {way} by one pixel.")
        arrow.clicked.connect(self._nudge)
        return arrow

    @property
    def _problem(self) -> ImageProblem | None:
        fit = self.store.shown_fit
        problem = None if fit is None else fit.problem
        current = problem is not None and problem.features == self.store.scene.features
        return problem if current and isinstance(problem, ImageProblem) else None

    def refresh(self) -> None:
        store, scene, why = self.store, self.store.scene, self.store.explanation
        fit, problem = store.shown_fit if why is None else why.fit, self._problem
        self.pad.theme = store.theme
        self.pad.setFixedSize(store.theme.pixels(_SIDE), store.theme.pixels(_SIDE))
        self.pad.setEnabled(problem is not None)
        pinned = scene.probe is not None and problem is not None
        for control in (self.clear, self.keep, *self.nudges):
            control.setEnabled(pinned)
        name = scene.data.classes[store.view.label].name if scene.data.classes else ""
        self.keep.setText(literal(f"Add as {shortened(name, 8)}"))
        self.keep.setVisible(bool(name) and store.view.shows("classes"))
        seen = []
        if problem is not None:
            image = problem.probe_image(store.probe or Probe())
            seen = [Tile(problem.style.shades(image), "what the model sees")]
        self.seen.show_gallery(Gallery("The probe's image", seen), store.theme)
        say(self.verdict, why.verdict if why else "")
        hint = why.hint if why else (fit.hint if fit else "") or _TO_BEGIN
        crossed = why.notes[:1] if why and store.row_fold else ()
        say(self.notes, hint, *crossed, self._about_nudge())
        self._show_galleries(fit, why)

    def _show_galleries(self, fit: Fit | None, why: Explanation | None) -> None:
        store = self.store
        shown = [] if fit is None else galleries_of(store.scene, fit, why, store.view.neighbour)
        if not shown and (problem := self._problem):
            shown = [examples_of(problem)]
        for place, each in enumerate(self.galleries):
            each.setVisible(place < len(shown))
            if place < len(shown):
                say(each.title, shown[place].title)
                each.chart.side = _TILE if len(shown[place].tiles) > _FEW_TILES else _LARGE_TILE
                each.chart.show_gallery(shown[place], store.theme)
                say(each.note, shown[place].note)

    def _about_nudge(self) -> str:
        made, problem = self._made, self._problem
        if made is None or made.probe is None or problem is None or not (made.right or made.down):
            return ""
        steps = {"left": -made.right, "right": made.right, "up": -made.down, "down": made.down}
        moves = [f"{counted(count, 'pixel')} {way}" for way, count in steps.items() if count > 0]
        distance = float(np.linalg.norm(problem.probe_image(made.probe) - made.original))
        return (
            f"Moved {listed(moves)}, the image is at a Euclidean distance of "
            f"{figure(distance, 3)} from itself. Two images picked at random are about "
            f"{figure(problem.usual_distance, 2)} apart."
        )

    def _pin(self, label: str, image: Floats, right: int = 0, down: int = 0) -> None:
        if (problem := self._problem) is not None:
            probe = problem.probe_of(problem.style.shifted(image, right, down))
            self._made = _Nudged(probe, image, right, down)
            self.store.set(label, label, probe=probe)

    def _drawn(self) -> None:
        """Under the pen the probe is not pinned, so the canvas repaints only what follows it."""
        if (problem := self._problem) is not None:
            self._made = None
            self.store.set_hover(problem.probe_of(problem.style.drawn(self.pad.strokes)))
            self.store.set(_DRAW, _DRAW, probe=None)

    def _lifted(self) -> None:
        if (problem := self._problem) is not None and self.pad.strokes:
            self._pin(_DRAW, problem.style.drawn(self.pad.strokes))
        self.store.end_gesture()
        self.store.set_hover(None)

    def _nudge(self) -> None:
        problem, probe = self._problem, self.store.scene.probe
        if problem is not None and probe is not None:
            _, right, down = _NUDGES[self.sender().objectName()]
            made = self._made or _Nudged(probe, problem.probe_image(probe))
            self._pin("Shift the image", made.original, made.right + right, made.down + down)

    def _forget_other_probe(self) -> None:
        """The strokes go once the probe is no longer theirs, as after an undo."""
        if self._made is not None and self._made.probe != self.store.scene.probe:
            self._made = None
            self.pad.clear()

    def _clear(self) -> None:
        self.pad.clear()
        self.store.set("Unpin the probe", probe=None)

    def _keep(self) -> None:
        if (problem := self._problem) is not None and self.store.scene.probe is not None:
            image = problem.probe_image(self.store.scene.probe)
            self.store.edit(
                "Add an image", partial(add_image, image=image, label=self.store.view.label)
            )

    def _pick(self, number: int) -> None:
        self.store.edit_view(neighbour=number)
