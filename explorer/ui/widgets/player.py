"""Play, pause and step through a walk."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, place_in, walk_to
from explorer.ui.widgets.markers import named_icon
from explorer.ui.widgets.text import describe, plain_label
from explorer.view.view import END


class WalkPlayer(QWidget):
    """Buttons and a slider that show the place in a walk, and edit it."""

    moved = Signal(int)  # the new `index`

    def __init__(
        self, store: Store, name: str, noun: str, milliseconds: int, first: int = 1
    ) -> None:
        """`name` is the walk's id in `WALKS`. Its steps are called `noun`, counted from `first`."""
        super().__init__()
        self._store, self._name, self._first = store, name, first
        self._start = WALKS[name].start
        self.last_word = ""  # for a last step that sums up the others, and is not counted
        self._sliding = False
        self.index = 0  # of the step on show, from 0
        self._timer = QTimer(self, interval=milliseconds)
        self._timer.timeout.connect(self._tick)
        self.back, self.play, self.forward = QToolButton(), QToolButton(), QToolButton()
        describe(self.back, f"Previous {noun}", f"Goes back one {noun}.")
        describe(self.play, "Play or pause", f"Goes through the {noun}s one after another.")
        describe(self.forward, f"Next {noun}", f"Goes on one {noun}.")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        describe(self.slider, noun.capitalize(), f"Goes to any {noun}.")
        self._count = plain_label(quiet=True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for widget in (self.back, self.play, self.forward, self.slider, self._count):
            layout.addWidget(widget)
        self.back.clicked.connect(self._step_back)
        self.forward.clicked.connect(self._step_forward)
        self.play.clicked.connect(self.toggle)
        self.slider.sliderPressed.connect(self.pause)
        self.slider.valueChanged.connect(self._slid)
        (store.changed if WALKS[name].place else store.choices_changed).connect(self._follow_view)
        store.replaced.connect(self.pause)
        store.theme_changed.connect(self._draw)
        self.set_length(0)

    def set_length(self, length: int) -> None:
        """Say how many steps there are; 0 while there is nothing to walk through."""
        self._store.stops[self._name] = range(self._start, self._start + length)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(0, length - 1))
        self.setEnabled(length > 0)
        self._draw()

    def set_interval(self, milliseconds: int) -> None:
        """How long each step is shown while it plays."""
        if milliseconds != self._timer.interval():
            self._timer.setInterval(milliseconds)

    def go_to(self, index: int) -> None:
        self.pause()
        self._slid(index)

    def _slid(self, index: int) -> None:
        self._sliding = True
        walk_to(self._store, self._name, index + self._start)
        self._sliding = False

    def _follow_view(self) -> None:
        before = self.index
        self._draw()
        if self.index != before:
            if not self._sliding:  # something else has taken over
                self.pause()
            self.moved.emit(self.index)

    def _draw(self) -> None:
        theme = self._store.theme
        with QSignalBlocker(self.slider):
            self.slider.setValue(int(min(place_in(self._store, self._name), END)) - self._start)
        self.index = self.slider.value()
        self.back.setIcon(named_icon("back", theme))
        self.forward.setIcon(named_icon("forward", theme))
        self.play.setIcon(named_icon("pause" if self._timer.isActive() else "play", theme))
        last = self.slider.maximum() - bool(self.last_word)
        count = f"{self.index + self._first:,} / {last + self._first:,}"
        self._count.setText((self.last_word if self.index > last else count) * self.isEnabled())

    def toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        if self.index == self.slider.maximum():
            self.slider.setValue(0)
        self._timer.start()
        self._draw()

    def pause(self) -> None:
        self._timer.stop()
        self._draw()

    def _tick(self) -> None:
        self.slider.setValue(self.index + 1)
        if self.index == self.slider.maximum():
            self.pause()

    def _step_back(self) -> None:
        self.go_to(self.index - 1)

    def _step_forward(self) -> None:
        self.go_to(self.index + 1)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
