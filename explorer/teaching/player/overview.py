"""The sections and steps of a lesson, to jump by."""

from collections.abc import Collection

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from explorer.teaching.lessons.lesson import Lesson
from explorer.ui.theme import Theme
from explorer.ui.widgets.text import describe, shortened, tooltip

_STEP = Qt.ItemDataRole.UserRole
_NARROWEST_COLUMN = 240


class Overview(QListWidget):
    """The overview lies over `covered` until a step is chosen, or Esc or F4 is pressed."""

    chosen = Signal(int)

    def __init__(
        self, covered: QWidget, lesson: Lesson, index: int, answered: Collection[int], theme: Theme
    ) -> None:
        """`answered` holds the indices of steps."""
        super().__init__(covered)
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        describe(self, "Overview of the steps", "")
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._theme = theme
        self.setStyleSheet(
            f"QListWidget {{ font-size: {theme.pixels(14)}px; padding: {theme.pixels(12)}px; "
            f"border: 2px solid {theme.accent}; background: {theme.paper}; }}"
        )
        for place, step in enumerate(lesson.steps):
            if step.section:
                heading = self._add(step.section, place)
                heading.setFont(theme.font(1.1, bold=True))
                heading.setForeground(QColor(theme.accent))
            state = ""
            if lesson.homework and step.question:
                state = "● " if place in answered else "○ "
            item = self._add(f"{place + 1}. {state}{step.title}", place)
            if place == index:
                self.setCurrentItem(item)
        if lesson.homework:
            key = QListWidgetItem("● answered   ○ not yet", self)
            key.setFlags(Qt.ItemFlag.NoItemFlags)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self.setGeometry(covered.rect().translated(covered.mapToGlobal(covered.rect().topLeft())))

    def _add(self, text: str, place: int) -> QListWidgetItem:
        item = QListWidgetItem(shortened(text, 100), self)
        item.setData(_STEP, place)
        item.setToolTip(tooltip(text))
        return item

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Columns of one width, as many as the steps need."""
        room, line = self.viewport().size(), self._theme.pixels(27)
        columns = -(-self.count() // max(1, (room.height() - line) // line))
        width = max((room.width() - 4) // columns, self._theme.pixels(_NARROWEST_COLUMN))
        for place in range(self.count()):
            self.item(place).setSizeHint(QSize(width, line))
        super().resizeEvent(event)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible() and item.data(_STEP) is not None:
            self.close()
            self.chosen.emit(item.data(_STEP))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_F4):
            self.close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.currentItem())
        else:
            super().keyPressEvent(event)
