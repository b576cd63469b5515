"""Play, pause and step through a sequence."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from explorer.ui.theme import Theme
from explorer.ui.widgets.markers import named_icon
from explorer.ui.widgets.text import describe, plain_label


class StepPlayer(QWidget):
    moved = Signal(int)

    def __init__(self, noun: str, milliseconds: int, first: int = 1) -> None:
        super().__init__()
        self._first = first
        self.last_word = ""  # for a last step that sums up the others, and is not counted
        self._theme = Theme()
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
        self.slider.valueChanged.connect(self._moved)

    @property
    def index(self) -> int:
        return self.slider.value()

    def set_length(self, length: int, index: int) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(0, length - 1))
            self.slider.setValue(index)
        self.setEnabled(length > 0)
        self.restyle(self._theme)

    def restyle(self, theme: Theme) -> None:
        self._theme = theme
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
        self.restyle(self._theme)

    def pause(self) -> None:
        self._timer.stop()
        self.restyle(self._theme)

    def _tick(self) -> None:
        self.slider.setValue(self.index + 1)
        if self.index == self.slider.maximum():
            self.pause()

    def _step_back(self) -> None:
        self.pause()
        self.slider.setValue(self.index - 1)

    def _step_forward(self) -> None:
        self.pause()
        self.slider.setValue(self.index + 1)

    def _moved(self, index: int) -> None:
        self.restyle(self._theme)
        self.moved.emit(index)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
