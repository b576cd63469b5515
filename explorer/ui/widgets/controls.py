"""Controls that signal only what the user did, so that showing a scene never edits it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from explorer.core.errors import InputError
from explorer.core.wording import figure
from explorer.scene.edits.rows import parse_number
from explorer.ui.widgets.text import describe, literal, shortened


def row(*widgets: QWidget, stretch: bool = False) -> QWidget:
    """Widgets side by side; with `stretch`, pushed to the left."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    if stretch:
        layout.addStretch()
    return holder


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    """`clicked` should be a bound method: a lambda that holds its widget keeps it alive."""
    widget = QPushButton(literal(text), autoDefault=False)
    describe(widget, text, tip)
    widget.clicked.connect(clicked)
    return widget


def switch(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(literal(text))
    describe(widget, text, tip)
    widget.clicked[bool].connect(clicked)  # type: ignore[index]
    return widget


class DropDown(QComboBox):
    """A drop-down of (value, title) pairs. Values stay in Python, where they keep their type."""

    chosen = Signal(object)

    def __init__(self, name: str, tip: str, options: Iterable[tuple[Any, str]] = ()) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.options: list[tuple[Any, str]] = []
        self.offer(options)
        self.activated.connect(self._activated)

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        options = list(options)
        if options != self.options:
            self.options = options
            self.clear()
            self.addItems([shortened(title, 60) for _, title in options])

    def value(self) -> Any:
        return self.options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        values = [option for option, _ in self.options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def _activated(self) -> None:
        self.chosen.emit(self.value())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long title off in mid-letter."""
        option, combo = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        field = self.style().subControlRect(
            combo, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText() or self.placeholderText(), Qt.TextElideMode.ElideRight, field.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(combo, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the model


class SegmentedButtons(QWidget):
    """A row of buttons of which one is down."""

    chosen = Signal(object)

    def __init__(self, options: Sequence[tuple[Any, str, str]]) -> None:
        """Each option is (value, title, tip)."""
        super().__init__()
        self._values = [value for value, _, _ in options]
        self._group = QButtonGroup(self)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for index, (_, title, tip) in enumerate(options):
            segment = QToolButton()
            segment.setText(title)
            segment.setCheckable(True)
            segment.setProperty("role", "segment")
            segment.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            describe(segment, title, tip)
            self._group.addButton(segment, index)
            layout.addWidget(segment)
        self._group.idClicked.connect(self._clicked)

    def set_tip(self, value: object, tip: str) -> None:
        segment = self._group.button(self._values.index(value))
        describe(segment, segment.text(), tip)

    def show_value(self, value: object) -> None:
        """A value that has no button leaves them all up."""
        self._group.setExclusive(False)
        for index, each in enumerate(self._values):
            self._group.button(index).setChecked(each == value)
        self._group.setExclusive(True)

    def show_only(self, values: Sequence[object]) -> None:
        """Hide the buttons of all other values."""
        for index, each in enumerate(self._values):
            self._group.button(index).setVisible(each in values)

    def _clicked(self, index: int) -> None:
        self.chosen.emit(self._values[index])


class Field(QLineEdit):
    """A line to type in, which no result disturbs while it has the focus."""

    _latest: str | None = None

    def show_text(self, text: str, chosen: bool = False) -> None:
        """`chosen`: the user has just set this in another way, such as by Undo, so it is shown."""
        self._latest = text
        if self.isModified() or text == self.text() or (self.hasFocus() and not chosen):
            return
        self.setText(text)
        if self.hasFocus():
            self.selectAll()
        else:
            self.setCursorPosition(0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        typed = self.isModified()
        super().focusOutEvent(event)
        if self._latest is not None and not typed:
            self.show_text(self._latest)

    def event(self, event: QEvent) -> bool:
        """With no typing of its own to undo, it leaves Undo and Redo to the window."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
            if any(map(event.matches, keys)) and not self.isModified():
                return False
        return super().event(event)


_STOPS_AHEAD = 8


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberSlider(QWidget):
    """A slider over `stops`, and a field in which any value, or one of `words`, can be typed."""

    changed = Signal(object)
    heading_for = Signal(list)  # the next values, if the handle goes on as it just did
    settled = Signal()  # the end of one drag or one entry, and so of one undo step
    refused = Signal(str)

    def __init__(
        self,
        name: str,
        tip: str,
        stops: Sequence[float],
        whole: bool = False,
        words: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._stops, self._whole, self._words = list(stops), whole, words
        self._value: float | str = stops[0]
        self._index = 0
        self.last_word = ""  # stands for the right end of the slider, such as "all"
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(stops) - 1)
        self.slider.setPageStep(max(1, len(stops) // 10))
        self.field = Field(alignment=Qt.AlignmentFlag.AlignRight)
        self.field.setProperty("role", "number")
        describe(self.slider, name, tip)
        describe(self.field, f"{name} value", tip)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.field)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self.settled)
        self.field.editingFinished.connect(self._typed)

    def set_stops(self, stops: Sequence[float]) -> None:
        if list(stops) != self._stops:
            self._stops = list(stops)
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(stops) - 1)

    def value(self) -> Any:
        return self._value

    def show_value(
        self, value: float | str, near: float | None = None, chosen: bool = True
    ) -> None:
        """For a word, the handle goes to the stop nearest `near`, or to the end.

        A value that was worked out, and not `chosen`, waits until the field has lost the focus.
        """
        self._value = value
        self.field.show_text(self._text(value), chosen)
        place = (self._stops[-1] if near is None else near) if isinstance(value, str) else value
        if not self.slider.isSliderDown():
            gaps = [abs(stop - place) for stop in self._stops]
            with QSignalBlocker(self.slider):
                self.slider.setValue(gaps.index(min(gaps)))
            self._index = self.slider.value()

    def _text(self, value: float | str) -> str:
        return str(value) if isinstance(value, str) or self._whole else figure(value, 4)

    def _stop(self, index: int) -> float | str:
        if self.last_word and index == self.slider.maximum():
            return self.last_word
        return int(self._stops[index]) if self._whole else self._stops[index]

    def _slid(self, index: int) -> None:
        stride, self._index, self._value = index - self._index, index, self._stop(index)
        self.field.setModified(False)
        self.field.show_text(self._text(self._value), True)
        self.changed.emit(self._value)
        ahead = (index + stride * step for step in range(1, _STOPS_AHEAD + 1))
        self.heading_for.emit([self._stop(each) for each in ahead if 0 <= each < len(self._stops)])
        if not self.slider.isSliderDown():
            self.settled.emit()

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        text = self.field.text().strip().lower()
        self.field.setText(self._text(self._value))  # until the new value is accepted
        try:
            value = text if text in self._words else parse_number(text)
        except InputError as error:
            self.refused.emit(str(error))
            return
        integral = self._whole and isinstance(value, float) and value.is_integer()
        self.changed.emit(int(value) if integral else value)
        self.settled.emit()
