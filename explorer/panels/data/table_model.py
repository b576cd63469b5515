"""The cells of the data table: class, prediction, and each column with its normalized value."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from explorer.core.dataset import UNLABELLED
from explorer.core.wording import figure
from explorer.lessons.hiding import EVERYTHING
from explorer.qt.markers import class_icon
from explorer.qt.store import Store
from explorer.qt.table_view import TOP, Index
from explorer.qt.text import shortened, tooltip
from explorer.qt.theme import mix
from explorer.scene.edits.classes import add_class
from explorer.scene.edits.rows import relabel, type_cell
from explorer.scene.fit import Fit
from explorer.scene.formulas import normalization_formula, scaled, scaling_of
from explorer.scene.scene import Probe, Scene

_Role = Qt.ItemDataRole
_SCALINGS = {"minmax": "→ min-max", "zscore": "→ z-score", "length": "→ length 1"}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class TableColumn:
    kind: Literal["class", "predicted", "raw", "normalized"]
    title: str
    name: str = ""
    numeric: bool = False


class TableModel(QAbstractTableModel):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.dataset = store.scene.data.take(np.empty(0, np.intp))  # until it is first shown
        self._fit: Fit | None = None
        self.fields: list[TableColumn] = []
        self.selected = np.zeros(0, dtype=bool)  # per row; also those beyond Qt's own selection

    def follow(self) -> bool:
        """Catch up with the store. True if the table's shape changed."""
        store, scene = self._store, self._store.scene
        data, fit = scene.data, store.fit
        scaling = scaling_of(fit.model.space) if fit and fit.model else "none"
        shown = fit is not None and scaling != "none" and scene.features.text is None
        features = set(fit.problem.names) if fit and shown else set()
        fields = [
            TableColumn("class", data.label or "class"),
            TableColumn("predicted", "predicted"),
        ]
        for column in data.columns:
            fields.append(TableColumn("raw", column.name, column.name, column.kind == "number"))
            if column.name in features:
                fields.append(TableColumn("normalized", _SCALINGS[scaling], column.name, True))
        reshaped = fields != self.fields or len(data) != len(self.dataset)
        if reshaped:
            self.beginResetModel()
        self.dataset, self.fields = data, fields
        self.selected = np.zeros(len(data), dtype=bool)
        self.selected[store.selected_rows()] = True
        self._fit = fit if fit is not None and fit.problem.data is data else None
        if reshaped:
            self.endResetModel()
        elif len(data):
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(data) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(len(data) - 1, len(fields) - 1))
        return reshaped

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.dataset)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _Role.TextAlignmentRole:
            return _LEFT if across and not self.fields[section].numeric else _RIGHT
        if role != _Role.DisplayRole:
            return None
        if across:
            return shortened(self.fields[section].title, 40)
        return f"{self.dataset.row_numbers[section]}{' test' * int(self.dataset.held_out[section])}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = index.isValid() and self.fields[index.column()].kind in ("class", "raw")
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = 0) -> Any:
        field, row, theme = self.fields[index.column()], index.row(), self._store.theme
        if role in (_Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole):
            text = self._text(field, row)
            if role == _Role.ToolTipRole:
                return tooltip("\n".join(self.formula(index)) or text)
            return shortened(text, 200) if role == _Role.DisplayRole else text
        if role == _Role.DecorationRole and field.kind in ("class", "predicted"):
            name = self._text(field, row)
            return next(
                (class_icon(s, theme) for s in self.dataset.classes if s.name == name), None
            )
        if role == _Role.TextAlignmentRole:
            return _RIGHT if field.numeric else _LEFT
        if role == _Role.BackgroundRole and self.selected[row]:
            return mix(theme.paper, theme.accent, 0.25)
        if role == _Role.ForegroundRole and field.kind in ("predicted", "normalized"):
            true = self._text(self.fields[0], row)
            mistaken = field.kind == "predicted" and true and true != self._text(field, row)
            return QColor(theme.alarm if mistaken else theme.quiet)
        return None

    def probe_on(self, row: int) -> Probe | None:
        fit = self._fit
        if fit is None or not fit.problem.names or not fit.problem.usable[row]:
            return None
        return fit.problem.probe_on(row)

    def _text(self, field: TableColumn, row: int) -> str:
        data, fit, scores = self.dataset, self._fit, self._store.score
        if field.kind == "raw":
            return data.column(field.name).text(row)
        if field.kind == "class":
            return "" if data.labels[row] == UNLABELLED else data.classes[data.labels[row]].name
        if fit is None or fit.model is None or not fit.problem.usable[row]:
            return ""
        if field.kind == "predicted":
            ready = scores is not None and scores.fit is fit  # scoring has made the predictions
            ready &= not self._store.hidden & EVERYTHING
            return fit.problem.classes[fit.predictions()[row]].name if ready else ""
        if field.name not in fit.problem.names:
            return ""
        vector = scaled(fit.model.space, fit.problem.vectors[[row]])[0]
        value = float(vector[fit.problem.names.index(field.name)])
        return f"{round(value, 4) + 0.0:.4f}" if abs(value) < 1000 else figure(value)

    def formula(self, index: Index) -> tuple[str, ...]:
        """How a cell is normalized, if it is."""
        fit = self._fit
        if not index.isValid() or fit is None or fit.model is None or fit.problem.vocabulary:
            return ()
        name, row = self.fields[index.column()].name, index.row()
        if scaling_of(fit.model.space) == "none" or name not in fit.problem.names:
            return ()
        usable = fit.problem.usable[row]
        return normalization_formula(fit, row, fit.problem.names.index(name)) if usable else ()

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        field, row, text = self.fields[index.column()], index.row(), str(value)
        if self.dataset is not self._store.scene.data or text == self._text(field, row):
            return False
        if field.kind == "class":
            return self._store.edit("Relabel", partial(_type_class, row=row, name=text.strip()))
        return self._store.edit(
            "Edit a value", partial(type_cell, row=row, column=field.name, text=text)
        )


def _type_class(scene: Scene, row: int, name: str) -> Scene:
    """A new name makes a new class, and none takes the label away."""
    names = [style.name for style in scene.data.classes]
    if name and name not in names:
        scene, names = add_class(scene, name), [*names, name]
    return relabel(scene, np.array([row]), names.index(name) if name else UNLABELLED)
