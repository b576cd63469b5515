"""The strip under the canvas that leads through a lesson, and the page that holds a longer text."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from explorer.core.errors import InputError
from explorer.measures.figures import PENDING
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.teaching.lessons.file import bundled_after
from explorer.teaching.lessons.markup import formulas_in
from explorer.teaching.lessons.typesetting import LIVE, typeset
from explorer.teaching.player.reading import ShownStep, StepReading, read_step
from explorer.teaching.player.rich_text import TextStyle
from explorer.teaching.player.step_text import StepText
from explorer.ui.jobs.staleness import Staleness
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.scrolling import KeyScrollArea
from explorer.ui.widgets.text import describe, literal, plain_label, shortened

# Sizes of type, relative to the body text. The first at which the text fits is taken.
_SIZES = {
    "below": (1.15, 1.0),
    "beside": (1.3, 1.15, 1.05, 0.95),
    "alone": (1.55, 1.4, 1.25, 1.1, 0.95),
}
_MOST_HEIGHT = 0.42  # of the window; a longer text scrolls
_PICTURE_HEIGHT = 0.62  # of the text's room, at the largest type
_LONGEST_LINE = 1000  # pixels, on a page of text alone
_DOCK_WIDTH = 230
Actions: TypeAlias = Callable[[], list[QAction]]


class _MenuButton(QPushButton):
    def __init__(self, title: str, tip: str, actions: Actions) -> None:
        super().__init__(title, autoDefault=False)
        describe(self, title, tip)
        self._actions = actions
        self.setMenu(QMenu(self, toolTipsVisible=True))
        self.menu().aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.menu().clear()
        self.menu().addActions(self._actions())


class _TextArea(KeyScrollArea):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__("Scrolling text")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.viewport().setAutoFillBackground(False)
        self._height = 0

    def ask_for_height(self, height: int) -> None:
        """Never as a minimum, which would make the window grow."""
        if height != self._height:
            self._height = height
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class LessonStrip(Panel):
    clicked_on = Signal(int)  # as a clicker would: 1 or -1
    left = Signal()
    overview_wanted = Signal()
    hand_in_wanted = Signal()
    lesson_wanted = Signal(str)  # the name of a bundled one
    answered = Signal(str)
    met = Signal(object)  # the Step whose question has been met

    def __init__(self, store: Store, layer_actions: Actions, pen_actions: Actions) -> None:
        """The actions fill the Layers and Pen buttons, for presenting, which has no menu bar."""
        super().__init__(store, store.changed, store.fitted)
        self.setProperty("role", "strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.column.setContentsMargins(14, 6, 10, 6)
        self.words = StepText()
        self.words.answered.connect(self.answered)
        self.words.hint_wanted.connect(self._show_hint)
        self._below, self._on_page = _TextArea(), _TextArea()
        self._below.setWidget(self.words)
        self.words.setAutoFillBackground(False)
        self.page = QWidget()  # for the window to place beside the canvas
        self.page.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.page.setObjectName("page")
        self._page_layout = QVBoxLayout(self.page)
        self._page_layout.addWidget(self._on_page)
        self._section = plain_label(quiet=True)
        self._section.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.dock = stack()  # for the window to put a step's one or two controls in
        self.dock.setStyleSheet('QLabel[role="heading"] { max-height: 0; padding: 0; }')
        self.place = button("Overview", "Lists the steps, to jump to one (F4).", self._overview)
        self.layers = _MenuButton("Layers", "Switches the layers of the picture.", layer_actions)
        self.pen = _MenuButton("Pen", "Draws, points, or blanks the screen.", pen_actions)
        self.next_lesson = button("Next lesson", "Starts the lesson after this one.", self._go_on)
        self._lesson_after = ""
        self.hand_in = button("Hand in…", "Writes your answers to one file.", self._hand_in)
        self.back = button("Back", "Goes back (PageUp).", self._back)
        self.next = button("Next", "Goes on (PageDown).", self._next)
        self.leave = button("Leave", "Ends the lesson, and brings your own work back.", self._leave)
        self._others = row(self.place, self.layers, self.pen, self.hand_in)
        # In the corner, the buttons stay under the pointer from step to step.
        self._corner = stack(
            self.dock, self._others, row(self.back, self.next, self.leave), spacing=3
        )
        self._across = QHBoxLayout()
        self._across.setSpacing(20)
        self._across.addWidget(self._section, 1)
        self._across.addWidget(self._below, 1)
        self._across.addWidget(self.next_lesson, 0, Qt.AlignmentFlag.AlignBottom)
        self._across.addWidget(self._corner, 0, Qt.AlignmentFlag.AlignBottom)
        self.column.addLayout(self._across)
        self.shown: ShownStep | None = None
        self._reading = StepReading({})
        self._hinted = self._fitting = False
        self._fitted_for: object = None
        self._fitted_with: object = None
        self._size = 0  # the place in _SIZES; within a step the type only ever shrinks
        self._worker = Worker(
            store.workers, "Filling in the figures", delay=0.05, follows=store.fit_worker
        )
        self._figures = Staleness(self, self._worker)
        self._figures.changed.connect(self._fit)
        self._worker.done.connect(self._take)
        for area in (self._below, self._on_page):
            area.resized.connect(self._fit)
        for hidden in (self, self.page, self.dock, self.layers, self.pen):
            hidden.hide()

    @property
    def solved(self) -> bool:
        return self._reading.verdict is not None and self._reading.verdict.solved

    def show_presenting(self, presenting: bool) -> None:
        for each in (self.layers, self.pen):
            each.setVisible(presenting)

    def _offer_next_lesson(self, shown: ShownStep) -> None:
        last = shown.index + 1 == len(shown.lesson.steps)
        self._lesson_after, title = (last and bundled_after(shown.lesson)) or ("", "")
        self.next_lesson.setText(literal(f"Next lesson: {shortened(title, 60)}"))
        self.next_lesson.setVisible(bool(title))

    def show_step(self, shown: ShownStep, afresh: bool) -> None:
        """Unless it starts `afresh`, the old figures stay until the new ones come."""
        before, self.shown = self.shown, shown
        lesson, step = shown.lesson, shown.step
        pending = step.pending_figures
        if afresh or before is None or before.hidden != shown.hidden:
            self._worker.cancel()
            self._reading = StepReading(pending)
        else:
            self._reading = replace(self._reading, values=pending | self._reading.values)
        if afresh:
            self._hinted = False
            self.words.show_answer(shown)
            self._offer_next_lesson(shown)
        below = step.text_place == "below"
        area, other = (self._below, self._on_page) if below else (self._on_page, self._below)
        if area.widget() is None:
            area.setWidget(other.takeWidget())
            self.words.setAutoFillBackground(False)
        if afresh:
            area.verticalScrollBar().setValue(0)
        self._below.setVisible(below)
        self._section.setVisible(not below)
        self._section.setText(shortened(lesson.section_of(shown.index) or lesson.title, 100))
        self.page.setVisible(not below)
        self.place.setText(f"{shown.index + 1} of {len(lesson.steps)}")
        self.next.setText("Reveal" if shown.awaits_reveal else "Next")
        self.show()
        self._fit()
        self.refresh_soon()

    def show_nothing(self) -> None:
        self.shown = None
        self._worker.cancel()
        self.hide()
        self.page.hide()

    def refresh(self) -> None:
        store, scene = self.store, self.store.scene
        fitted = [(fit.problem.data, fit.problem.features, fit.settings) for fit in store.fits]
        if self.shown and fitted == [(scene.data, scene.features, m) for m in scene.models]:
            key = (self.shown, replace(scene, view=None), store.fits)
            self._worker.request(key, partial(_read, *key))
        self._fit()

    def _take(self, reading: StepReading) -> None:
        self._reading = reading
        self._fit()
        if self.solved and self.shown:
            self.met.emit(self.shown.step)

    def _fit(self) -> None:
        """Show the words in the largest type that has room for them."""
        if self.shown is None or self._fitting:
            return
        self._fitting = True
        try:
            self._fit_words(self.shown)
        finally:
            self._fitting = False

    def _fit_words(self, shown: ShownStep) -> None:
        theme, place, words = self.store.theme, shown.step.text_place, self.words
        self.dock.setMinimumWidth(theme.pixels(_DOCK_WIDTH))
        sheet = f"#page {{ background: {theme.paper}; }} QScrollArea {{ background: none; }}"
        if self.page.styleSheet() != sheet:
            self.page.setStyleSheet(sheet)
        spare = (self.page.width() - theme.pixels(_LONGEST_LINE)) // 2
        side = max(theme.pixels(40), spare) if place == "alone" else theme.pixels(14)
        self._page_layout.setContentsMargins(side, theme.pixels(14), side, theme.pixels(8))
        room = self._on_page.size()
        if place == "below":
            room = QSize(self._below.width(), round(_MOST_HEIGHT * self.window().height()))
        if self._fitted_for != (fitted_for := (shown.step, room, theme, self.devicePixelRatioF())):
            self._fitted_for, self._size = fitted_for, 0
        reading = self._reading
        if self._figures.stale:
            reading = replace(reading, values=dict.fromkeys(reading.values, PENDING), verdict=None)
        if self._fitted_with == (fitted_with := (fitted_for, shown, reading, self._hinted)):
            return
        self._fitted_with, sizes = fitted_with, _SIZES[place]
        while True:
            size = sizes[self._size]
            tallest = round(room.height() * _PICTURE_HEIGHT * (size / sizes[0]) ** 2)
            widest = room.width() - self._below.verticalScrollBar().sizeHint().width()
            largest = QSize(max(40, widest), max(40, tallest))
            style = TextStyle(theme, size, largest, self.devicePixelRatioF())
            words.show_reading(shown, reading, style, self._hinted)
            height = words.height_at(room.width())
            if height <= room.height() or self._size + 1 == len(sizes):
                break
            self._size += 1
        # A bar that came for a moment would narrow the text, and so make itself needed.
        bars = Qt.ScrollBarPolicy
        bar = bars.ScrollBarAsNeeded if height > room.height() else bars.ScrollBarAlwaysOff
        for area in (self._below, self._on_page):
            area.setVerticalScrollBarPolicy(bar)
        self._below.ask_for_height(min(height, room.height()))

    def _show_hint(self) -> None:
        self._hinted = True
        self._fit()

    def _back(self) -> None:
        self.clicked_on.emit(-1)

    def _next(self) -> None:
        self.clicked_on.emit(1)

    def _go_on(self) -> None:
        self.lesson_wanted.emit(self._lesson_after)

    def _leave(self) -> None:
        self.left.emit()

    def _overview(self) -> None:
        self.overview_wanted.emit()

    def _hand_in(self) -> None:
        self.hand_in_wanted.emit()


def _read(shown: ShownStep, scene: Scene, earlier: tuple[Fit, ...], task: Task) -> StepReading:
    reading = read_step(shown, scene, earlier, task.progress)
    # Formulas with new numbers are set here, so that the window finds them ready.
    for text in () if shown.step.plain else filter(LIVE.search, shown.step.texts):
        for latex, display in formulas_in(text):
            task.progress(1)
            with suppress(InputError):
                typeset(latex, reading.values, display)
    return reading
