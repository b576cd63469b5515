"""The lecturer's own window: this step's notes and answer, the next step, and a clock."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QElapsedTimer, QLocale, QRect, QSize, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.teaching.lessons.written import choice_letter
from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.player.reading import ShownStep, StepReading, read_step
from explorer.teaching.player.rich_text import LessonText, RichText, TextStyle
from explorer.ui.canvas.offscreen.export import FinishedPicture, PictureLayout, layout_for
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import plain_label, shortened

_PICTURE = QSize(720, 440)
_NOTES_SIZE, _OTHER_SIZE = 1.4, 1.0
_DELAY = 0.4  # seconds; the room's picture goes first


@dataclass(frozen=True)
class _Preview:
    reading: StepReading
    picture: FinishedPicture | None


def _read(shown: ShownStep, scene: Scene, fits: tuple[Fit, ...], task: Task) -> StepReading:
    return read_step(shown, scene, fits, task.progress)


def _preview(shown: ShownStep, layout: PictureLayout, task: Task) -> _Preview:
    step = shown.step
    picture = None if step.text_place == "alone" else layout.picture(step.scene, (), task.progress)
    fits = picture.halves[0].state.fits if picture else ()
    return _Preview(read_step(shown, step.scene, fits, task.progress), picture)


def clock_time(seconds: int) -> str:
    """Such as 7:05, or 1:07:05 after an hour."""
    hours, minutes = divmod(seconds // 60, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{seconds % 60:02}"


class _Thumbnail(QWidget):
    picture: FinishedPicture | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is not None:
            scale = min(self.width() / _PICTURE.width(), self.height() / _PICTURE.height())
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(scale, scale)
                painter.setClipRect(QRect(0, 0, _PICTURE.width(), _PICTURE.height()))
                self.picture.paint(painter, vector=False)


def _scrolling(*widgets: QWidget) -> QScrollArea:
    area, content = QScrollArea(widgetResizable=True), stack(*widgets, spacing=10)
    if isinstance(column := content.layout(), QVBoxLayout):
        column.addStretch(1)
    area.setWidget(content)
    return area


class SpeakerNotes(Panel):
    """A window that never takes the focus, so that the keys always reach the lesson."""

    swap_wanted = Signal()

    def __init__(self, window: QWidget, store: Store, player: LessonPlayer) -> None:
        super().__init__(store, store.fitted, store.changed, player.moved, margin=18)
        self.setParent(window, Qt.WindowType.Window | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle("Speaker notes")
        self._player = player
        self.place, self.clock = plain_label(wrap=True), plain_label()
        self.notes, self.answer = RichText("Speaker notes"), RichText("What Next reveals")
        self.own_text, self.next_text = RichText("This step's text"), RichText("Next step's text")
        self.coming = plain_label(wrap=True)
        self.thumbnail = _Thumbnail()
        self.swap = button("Swap screens", "Puts the lesson on this screen.", self._swap)
        self.back = button("Back", "Goes back (PageUp).", self._back)
        self.next = button("Next", "Goes on (PageDown).", self._next)
        restart = button("Restart the clock", "Counts the minutes from now.", self.restart_clock)
        self._lay_out(row(self.back, self.next, restart, self.swap, stretch=True))
        self._reading, self._coming = StepReading({}), _Preview(StepReading({}), None)
        self._shown: ShownStep | None = None
        self._reader = Worker(store.workers, "", delay=_DELAY, follows=store.fit_worker)
        self._reader.done.connect(self._take_reading)
        self._previewer = Worker(store.workers, "", delay=_DELAY)
        self._previewer.done.connect(self._take_preview)
        self._since = QElapsedTimer()
        self._ticks = QTimer(self, interval=500)
        self._ticks.timeout.connect(self._show_time)
        self.restart_clock()
        self.resize(1000, 600)

    def _lay_out(self, buttons: QWidget) -> None:
        top, middle, right = QHBoxLayout(), QHBoxLayout(), QVBoxLayout()
        top.addWidget(self.place, 1)
        top.addWidget(self.clock)
        right.addWidget(self.coming)
        right.addWidget(self.thumbnail, 3)
        right.addWidget(_scrolling(self.next_text), 2)
        middle.setSpacing(28)
        middle.addWidget(_scrolling(self.notes, self.answer, self.own_text), 11)
        middle.addLayout(right, 9)
        self.column.setSpacing(14)
        self.column.addLayout(top)
        self.column.addLayout(middle, 1)
        self.add(buttons)

    def restart_clock(self) -> None:
        self._since.start()
        self._show_time()

    def _show_time(self) -> None:
        now = QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat)
        self.clock.setText(f"{clock_time(self._since.elapsed() // 1000)} so far  ·  {now}")

    def _following(self, shown: ShownStep) -> ShownStep | None:
        lesson, index = shown.lesson, shown.index + 1
        return ShownStep(lesson, index, lesson.steps[index]) if index < len(lesson.steps) else None

    def refresh(self) -> None:
        if self._player.playing is None:
            return
        store, before, shown = self.store, self._shown, self._player.shown
        self._shown = shown
        if before is None or before.step is not shown.step:
            self._reading, self._coming = StepReading({}), _Preview(StepReading({}), None)
            self._previewer.cancel()
            if (following := self._following(shown)) is not None:
                layout = layout_for(following.step.scene, _PICTURE, dark=store.theme.dark)
                layout = replace(layout, hidden=following.hidden)
                self._previewer.request(object(), partial(_preview, following, layout))
        # The lecturer is told the answer before the room is.
        told = replace(shown, revealed=shown.lesson.can_reveal(shown.index), typed="")
        key = (told, replace(store.scene, view=None), store.fits)
        self._reader.request(key, partial(_read, *key))
        self._draw()

    def _take_reading(self, reading: StepReading) -> None:
        self._reading = reading
        self._draw()

    def _take_preview(self, preview: _Preview) -> None:
        self._coming = preview
        self._draw()

    def _style(self, size: float, colour: str = "") -> TextStyle:
        room = QSize(round(0.4 * self.width()), self.height() // 3)
        return TextStyle(self.store.theme, size, room, self.devicePixelRatioF(), colour=colour)

    def _draw(self) -> None:
        if (shown := self._shown) is None:
            return
        theme, step, lesson = self.store.theme, shown.step, shown.lesson
        for label, size in ((self.place, 20), (self.clock, 20), (self.coming, 15)):
            label.setStyleSheet(f"font: bold {theme.pixels(size)}px;")
        self.place.setText(f"{shown.index + 1} of {len(lesson.steps)}: {shortened(step.title, 80)}")
        text = _text_of(shown, self._reading)
        self.notes.show_text(replace(text, source=step.notes), self._style(_NOTES_SIZE))
        answer = replace(text, source=_answer(shown, self._reading))
        self.answer.show_text(answer, self._style(_OTHER_SIZE * 1.15, theme.accent))
        self.own_text.show_text(text, self._style(_OTHER_SIZE, theme.quiet))
        self.back.setEnabled(self._player.can_click(-1))
        self.next.setEnabled(self._player.can_click(1))
        self.next.setText("Reveal" if shown.awaits_reveal else "Next")
        following, picture = self._following(shown), self._coming.picture
        title = following and f"Next: {shortened(following.step.title, 80)}"
        self.coming.setText(title or "This is the last step.")
        text = _text_of(following, self._coming.reading) if following else LessonText()
        self.next_text.show_text(text, self._style(_OTHER_SIZE))
        self.thumbnail.setVisible(following is not None and following.step.text_place != "alone")
        if picture is not self.thumbnail.picture:
            self.thumbnail.picture = picture
            self.thumbnail.update()

    def _back(self) -> None:
        self._player.click(-1)

    def _next(self) -> None:
        self._player.click(1)

    def _swap(self) -> None:
        self.swap_wanted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_soon()

    def showEvent(self, event: QShowEvent) -> None:
        self._ticks.start()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticks.stop()
        self._shown = None
        for worker in (self._reader, self._previewer):
            worker.cancel()


def _text_of(shown: ShownStep, reading: StepReading) -> LessonText:
    step = shown.step
    return LessonText(step.text, step.plain, step.pending_figures | reading.values, step.pictures)


def _answer(shown: ShownStep, reading: StepReading) -> str:
    """What the reveal will say."""
    if not shown.lesson.can_reveal(shown.index):
        return ""
    right = reading.right_choice and f"The right choice is {choice_letter(reading.right_choice)}."
    return "\n\n".join(filter(None, [right or "", shown.step.reveal]))
