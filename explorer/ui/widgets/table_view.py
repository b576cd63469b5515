"""A read-only table whose cells are worked out only when they are seen."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QIcon, QPalette
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from explorer.tables.text_table import TextTable
from explorer.ui.theme import mix
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.text import describe, shortened, tooltip

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Cell: TypeAlias = str | tuple[QIcon, str]
TOP = QModelIndex()
_MEASURED_LINES = 12
_Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def tint_selection(view: QTableView) -> None:
    """Pale, so that the classes' markers can be seen on it."""
    usual, palette = QApplication.palette(), QPalette()
    tint = mix(usual.base().color(), usual.highlight().color(), 0.25)
    if view.palette().highlight().color() != tint:
        palette.setColor(QPalette.ColorRole.Highlight, tint)
        palette.setColor(QPalette.ColorRole.HighlightedText, usual.text().color())
        view.setPalette(palette)


class _Lines(QAbstractTableModel):
    headers: tuple[str, ...] = ()
    wide: int | None = 0
    count = 0
    lines: dict[int, Sequence[Cell]]
    line: Callable[[int], Sequence[Cell]]

    def cells(self, place: int) -> Sequence[Cell]:
        if place not in self.lines:
            self.lines[place] = self.line(place)
        return self.lines[place]

    def rowCount(self, parent: Index = TOP) -> int:
        return self.count

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole:
            return _LEFT if section == self.wide else _RIGHT
        return self.headers[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _Role.TextAlignmentRole:
            return _LEFT if index.column() == self.wide else _RIGHT
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.ToolTipRole):
            return None
        cell = self.cells(index.row())[index.column()]
        icon, text = cell if isinstance(cell, tuple) else (None, cell)
        if role == _Role.DecorationRole:
            return icon
        return shortened(text, 200) if role == _Role.DisplayRole else tooltip(text)


class ReadOnlyTable(QTableView):
    picked = Signal(int)

    def __init__(self, name: str, title: str, most_lines: int = 8, tip: str = "") -> None:
        """`name` is its stable id. With more than `most_lines` lines it scrolls."""
        super().__init__()
        self._lines, self._most_lines = _Lines(self), most_lines
        self._filling = False
        self.setModel(self._lines)
        set_id(self, name)
        describe(self, title, tip)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().selectionChanged.connect(self._picked)

    def fill(
        self,
        headers: Sequence[str],
        count: int,
        line: Callable[[int], Sequence[Cell]],
        wide: int | None = 0,
        picked: int | None = None,
        typical: Sequence[str] = (),
    ) -> None:
        """Column `wide`, if any, holds text and takes the spare room; the others hold numbers.

        Given a `typical` line, each column has room for its cell, and the table scrolls sideways
        rather than cut the text short.
        """
        lines, metrics, header = self._lines, self.fontMetrics(), self.horizontalHeader()
        self._filling = True
        reshaped = (lines.headers, lines.count) != (tuple(headers), count)
        if reshaped:
            lines.beginResetModel()
        lines.headers, lines.count, lines.wide = tuple(headers), count, wide
        lines.line, lines.lines = line, {}
        if reshaped:
            lines.endResetModel()
        self.viewport().update()
        scrolls = len(headers) > 6 or bool(typical)
        header.setStretchLastSection(bool(typical))
        self._size_columns(scrolls, typical)
        tint_selection(self)
        height = metrics.height() + 6
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        chrome = (
            header.sizeHint().height()
            + 4
            + scrolls * self.horizontalScrollBar().sizeHint().height()
        )
        self.setFixedHeight(chrome + height * min(count, self._most_lines))
        if picked is None:
            self.clearSelection()
        else:
            self.selectRow(picked)
        self._filling = False

    def _size_columns(self, scrolls: bool, typical: Sequence[str]) -> None:
        """No number is cut short, since the first digits of one read as another number."""
        lines, header, modes = self._lines, self.horizontalHeader(), QHeaderView.ResizeMode
        places = {*range(lines.count)[:_MEASURED_LINES], *range(lines.count)[-1:]}
        for column, title in enumerate(lines.headers):
            stretches = column == lines.wide and not scrolls
            header.setSectionResizeMode(column, modes.Stretch if stretches else modes.Fixed)
            if column == lines.wide:
                texts, icon = [] if typical else ["a longer term"], 0
            else:
                cells = [lines.cells(place)[column] for place in places]
                texts = [cell if isinstance(cell, str) else cell[1] for cell in cells]
                icon = any(isinstance(cell, tuple) for cell in cells) * (self.rowHeight(0) + 4)
                texts = ["0" + max(texts, key=len, default="")] if title == "Row" else texts
            if not stretches:
                texts += typical[column : column + 1]
                width = max(map(self.fontMetrics().horizontalAdvance, (title, *texts)))
                header.resizeSection(column, width + icon + 12)

    def text_table(self) -> TextTable:
        cells = self._lines.line

        def line(place: int) -> list[str]:
            return [cell if isinstance(cell, str) else cell[1] for cell in cells(place)]

        return TextTable(self._lines.headers, self._lines.count, line)

    def _picked(self) -> None:
        chosen = self.selectionModel().selectedRows()
        if chosen and not self._filling:
            self.picked.emit(chosen[0].row())
