"""Named rows of controls, which come and go with the model."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import NumberSlider
from explorer.ui.widgets.text import plain_label

W = TypeVar("W", bound=QWidget)


class Form(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._labels: dict[QWidget, QLabel] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(5)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, title: str, control: W) -> W:
        """Without a title the control takes the whole row."""
        if title:
            label = self._labels[control] = plain_label(title)
            label.setToolTip(control.toolTip())
            self.rows.addRow(label, control)
        else:
            self.rows.addRow(control)
        return control

    def retitle(self, control: QWidget, title: str) -> None:
        self._labels[control].setText(title)

    def show_row(self, control: QWidget, shown: object) -> None:
        if self.rows.isRowVisible(control) != bool(shown):
            self.rows.setRowVisible(control, bool(shown))

    def clear(self) -> None:
        self._labels.clear()
        while self.rows.rowCount():
            self.rows.removeRow(0)


def stack(*widgets: QWidget, spacing: int = 5) -> QWidget:
    """Widgets one above the other."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


def scroll_area_of(widget: QWidget) -> QScrollArea | None:
    holder = widget.parentWidget()
    while holder is not None and not isinstance(holder, QScrollArea):
        holder = holder.parentWidget()
    return holder


def bring_into_view(widget: QWidget) -> None:
    """Scroll whatever panel holds it."""
    if (holder := scroll_area_of(widget)) is not None and widget.isVisible():
        holder.ensureWidgetVisible(widget, 0, 6)


def order_tabs(*parts: QWidget) -> None:
    """Tab goes through the parts in this order, also where they were made in another."""
    # Not read from the layouts: PySide's wrappers of layout items outlive a removed row, and crash.
    widgets = (each for part in parts for each in (part, *part.findChildren(QWidget)))
    window, by_tab = parts[0].window(), Qt.FocusPolicy.TabFocus  # a drop-down's list is a window
    controls = [each for each in widgets if each.focusPolicy() & by_tab and each.window() is window]
    for first, second in pairwise(controls):
        QWidget.setTabOrder(first, second)


def editing_slider(
    store: Store,
    name: str,
    tip: str,
    stops: Sequence[float],
    changed: Callable[[Any], object],
    whole: bool = False,
    words: Sequence[str] = (),
) -> NumberSlider:
    """One drag of it is one undo step, as long as `changed` edits with a stroke."""
    slider = NumberSlider(name, tip, stops, whole, words)
    slider.setToolTip(slider.slider.toolTip())
    slider.changed.connect(changed)
    slider.settled.connect(store.end_gesture)
    slider.refused.connect(store.told)
    return slider
