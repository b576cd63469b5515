"""The cells of the data table: class, prediction, and each column with its normalized value.

Under the rows lies an empty line, in which the next one is typed.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from explorer.core.targets import Quantity
from explorer.core.wording import exact, figure
from explorer.explain.formulas import normalization_formula, scaled, scaling_of
from explorer.explain.galleries import row_tile
from explorer.scene.edits.columns import shaped_for
from explorer.scene.edits.rows import type_cell
from explorer.scene.edits.typed_rows import add_rows, split_rows, type_class
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.tables.text_table import TextTable
from explorer.ui.charts.gallery import tile_html, tile_icon
from explorer.ui.state.store import Store
from explorer.ui.theme import mix
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.table_view import TOP, Index
from explorer.ui.widgets.text import shortened, tooltip
from explorer.view.hiding import EVERYTHING

_Role = Qt.ItemDataRole
_SCALINGS = {"minmax": "→ min-max", "zscore": "→ z-score", "length": "→ length 1"}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_FEW_COLUMNS = 4  # with more, the class comes first, where it can be seen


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
        self.cross_validated = False  # the predictions are those that cross-validation counts
        self.draft: dict[TableColumn, str] = {}  # what is typed so far in the last line

    def follow(self, keep_columns: bool = False) -> bool:
        """Catch up with the store. True if the table's shape changed.

        `keep_columns` while a cell is typed in, whose editor a new shape would close.
        """
        store, scene = self._store, self._store.scene
        data, fit = scene.data, store.fit
        scaling = scaling_of(fit.model.space) if fit and fit.model else "none"
        shown = fit is not None and scaling != "none" and not scene.features.kind.own_columns
        features = set(fit.problem.names) if fit and shown else set()
        fields = [
            TableColumn("class", data.label or "class", numeric=isinstance(data.target, Quantity)),
            TableColumn("predicted", "predicted", numeric=isinstance(data.target, Quantity)),
        ]
        for column in data.columns:
            fields.append(TableColumn("raw", column.name, column.name, column.kind == "number"))
            if column.name in features:
                fields.append(TableColumn("normalized", _SCALINGS[scaling], column.name, True))
        if len(data.columns) <= _FEW_COLUMNS and not scene.features.kind.own_columns:
            fields = fields[2:] + fields[:2]
        if keep_columns and data is self.dataset:
            fields = self.fields
        self.draft = {field: text for field, text in self.draft.items() if field in fields}
        reshaped = fields != self.fields or len(data) != len(self.dataset)
        if reshaped:
            self.beginResetModel()
        self.dataset, self.fields = data, fields
        self.cross_validated = store.highlights.cross_validated
        self.selected = np.zeros(len(data), dtype=bool)
        self.selected[store.selected_rows()] = True
        self._fit = fit if fit is not None and fit.problem.data is data else None
        if reshaped:
            self.endResetModel()
        elif len(data):
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(fields) - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(data) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(len(data) - 1, len(fields) - 1))
        return reshaped

    def title(self, field: TableColumn) -> str:
        counted = field.kind == "predicted" and self.cross_validated
        return "cross-validated" if counted else field.title

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.dataset) + 1

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _Role.TextAlignmentRole:
            return _LEFT if across and not self.fields[section].numeric else _RIGHT
        if not across and role in (_Role.DecorationRole, _Role.ToolTipRole):
            return self._picture(section, role)
        if role != _Role.DisplayRole:
            return None
        if across:
            return shortened(self.title(self.fields[section]), 40)
        if section == len(self.dataset):
            return "new"
        return f"{self.dataset.row_numbers[section]}{' test' * int(self.dataset.held_out[section])}"

    def _picture(self, row: int, role: int) -> Any:
        """An image stands beside its row's number, and larger in the tooltip."""
        tile = row_tile(self._fit.problem, row) if self._fit and row < len(self.dataset) else None
        if tile is None:
            return None
        return tile_icon(tile) if role == _Role.DecorationRole else tile_html(tile, 140)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = index.isValid() and self.fields[index.column()].kind in ("class", "raw")
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = 0) -> Any:
        field, row, theme = self.fields[index.column()], index.row(), self._store.theme
        if row == len(self.dataset):
            return self._draft_data(field, role)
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
            true = self._text(TableColumn("class", ""), row)
            mistaken = (
                field.kind == "predicted"
                and not field.numeric
                and true
                and true != self._text(field, row)
            )
            return QColor(theme.alarm if mistaken else theme.quiet)
        return None

    def _draft_data(self, field: TableColumn, role: int) -> Any:
        """An empty class cell shows, faintly, the class that the row would get."""
        typed = self.draft.get(field, "")
        if role == _Role.DisplayRole and field.kind == "class":
            return typed or self._current_class
        if role == _Role.ForegroundRole and not typed:
            return QColor(self._store.theme.quiet)
        if role == _Role.TextAlignmentRole:
            return _RIGHT if field.numeric else _LEFT
        return typed if role in (_Role.DisplayRole, _Role.EditRole) else None

    @property
    def _current_class(self) -> str:
        classes = self._store.scene.data.classes
        return classes[self._store.view.label].name if classes else ""

    def add_draft(self) -> bool:
        """Make a row of the last line. One cell may hold it all, as in '2, 3, A'."""
        cells = [self.draft.get(field, "") for field in self.fields if field.kind == "raw"]
        name = next((text for field, text in self.draft.items() if field.kind == "class"), "")
        rows, first = [cells], next(field for field in self.fields if field.kind == "raw")
        if (
            first.name not in self._store.scene.data.names("text")
            and len(cells) > 1
            and cells[0]
            and not any(cells[1:])
        ):
            rows = split_rows(cells[0])
        elif name:
            rows = [[*cells, name]]
        usual = name or self._current_class

        def typed(scene: Scene) -> Scene:
            scene, rest = shaped_for(scene, rows)
            width = len(scene.data.columns)
            rest = [[*row, usual] if len(row) == width else row for row in rest]
            return add_rows(scene, rest) if rest else scene

        title = "Add a row" if len(rows) == 1 else "Add rows"
        if not any(cells) or not rows or not self._store.edit(title, typed):
            return False
        self.draft = {}
        if (data := self._store.scene.data).classes and data.labelled[-1:].any():
            self._store.edit_view(label=int(data.labels[-1]))
        return True

    def add_rows(self, rows: list[list[str]]) -> bool:
        return self._store.edit(
            "Add a row" if len(rows) == 1 else "Add rows", partial(add_rows, rows=rows)
        )

    def text_table(self) -> TextTable:
        """The selected rows if there are several, and otherwise all."""
        data, fields, rows = self.dataset, self.fields, np.flatnonzero(self.selected)
        rows = rows if len(rows) > 1 else np.arange(len(data))

        def line(place: int) -> list[str]:
            return [
                str(data.row_numbers[rows[place]]),
                *(self._text(field, int(rows[place])) for field in fields),
            ]

        titles = [
            f"{each.name} {each.title}" if each.kind == "normalized" else self.title(each)
            for each in fields
        ]
        return TextTable(["row", *titles], len(rows), line)

    def can_probe(self, row: int) -> bool:
        fit = self._fit
        if fit is None or row == len(self.dataset) or not fit.problem.names:
            return False
        return bool(fit.problem.usable[row])

    def _text(self, field: TableColumn, row: int) -> str:
        data, fit, scores = self.dataset, self._fit, self._store.score
        if field.kind == "raw":
            return data.column(field.name).text(row)
        if field.kind == "class":
            text_of = exact if isinstance(data.target, Quantity) else data.target.value_text
            return text_of(data.labels[row]) if data.target.known(data.labels[row]) else ""
        if fit is None or fit.model is None or not fit.problem.usable[row]:
            return ""
        if field.kind == "predicted":
            ready = scores is not None and scores.fit is fit  # scoring has made the predictions
            ready &= not (self._store.hidden & EVERYTHING or self._store.fit_worker.outdated)
            labels = None
            if ready and scores is not None:
                labels = scores.cv_predictions if self.cross_validated else scores.predictions
            target = fit.problem.target
            if labels is None or not target.known(labels[row]):
                return ""
            return target.value_text(labels[row])
        if field.name not in fit.problem.names:
            return ""
        vector = scaled(fit.model.space, fit.problem.vectors[[row]])[0]
        value = float(vector[fit.problem.names.index(field.name)])
        return f"{round(value, 4) + 0.0:.4f}" if abs(value) < 1000 else figure(value)

    def formula(self, index: Index) -> tuple[str, ...]:
        """How a cell is normalized, if it is."""
        fit = self._fit
        if not index.isValid() or fit is None or fit.model is None or fit.problem.kind.own_columns:
            return ()
        name, row = self.fields[index.column()].name, index.row()
        if scaling_of(fit.model.space) == "none" or name not in fit.problem.names:
            return ()
        usable = row < len(self.dataset) and fit.problem.usable[row]
        return normalization_formula(fit, row, fit.problem.names.index(name)) if usable else ()

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        field, row, text = self.fields[index.column()], index.row(), str(value)
        if row == len(self.dataset):
            self.draft[field] = text.strip()
            return True
        if self.dataset is not self._store.scene.data or text == self._text(field, row):
            return False
        if field.kind == "class":
            return self._store.edit("Relabel", partial(type_class, row=row, name=text))
        return self._store.edit(
            "Edit a value", partial(type_cell, row=row, column=field.name, text=text)
        )
