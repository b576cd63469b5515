"""Chooses the columns that "all features" and the principal components draw on."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from explorer.core.wording import counted
from explorer.scene.features import MOST_CATEGORIES, categories_of, missing_counts, usable_rows
from explorer.scene.scene import Scene
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.text import describe, plain_label, shortened

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnDialog(Dialog):
    chosen = Signal(object)

    def __init__(self, scene: Scene, parent: QWidget) -> None:
        super().__init__("Columns to use", parent)
        self._scene = scene
        self._names = scene.data.names("number", "category")
        self.list = QListWidget()
        describe(self.list, "Columns", "Tick the columns that the model is to learn from.")
        self._widths: dict[str, int] = {}  # how many features each column makes
        for column in scene.data.select(self._names):
            name, one_hot = column.name, column.kind == "category"
            self._widths[name] = width = len(categories_of(column)) if one_hot else 1
            missing = int(column.missing().sum())
            usable = width <= MOST_CATEGORIES
            values = counted(width, "category", "categories")
            asides = [
                f"{values}, {'one-hot' if usable else 'too many'}" if one_hot else "",
                f"{counted(missing, 'row')} missing" if missing else "",
            ]
            aside = "; ".join(filter(None, asides))
            item = QListWidgetItem(shortened(name, 60) + (aside and f"   ({aside})"), self.list)
            item.setCheckState(_TICKED if usable and name in scene.features.columns else _UNTICKED)
            if not usable:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.list.itemChanged.connect(self._count)
        self.total = plain_label(wrap=True)
        ticks = row(
            button("All", "Ticks every column.", self._tick_all),
            button("None", "Unticks every column.", self._tick_none),
            stretch=True,
        )
        text = (
            "A column of categories becomes one feature of 0 or 1 for each category (one-hot "
            "encoding)."
        )
        self.lay_out(plain_label(text, wrap=True), self.list, ticks, self.total, accept="Use these")
        self.resize(440, 440)
        self._count()

    def _ticked(self) -> tuple[str, ...]:
        states = (self.list.item(place).checkState() for place in range(len(self._names)))
        return tuple(name for name, s in zip(self._names, states, strict=True) if s == _TICKED)

    def _tick_all(self) -> None:
        self._tick(_TICKED)

    def _tick_none(self) -> None:
        self._tick(_UNTICKED)

    def _tick(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.list):
            for place, name in enumerate(self._names):
                if self._widths[name] <= MOST_CATEGORIES:
                    self.list.item(place).setCheckState(state)
        self._count()

    def _count(self) -> None:
        names = self._ticked()
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(names))
        if not names:
            self.total.setText("Tick at least one column.")
            return
        data = self._scene.data
        chosen = replace(self._scene.features, columns=names, use_all=True)
        usable = usable_rows(data, chosen)
        parts = [counted(sum(self._widths[name] for name in names), "feature")]
        if filled := int((missing_counts(data, chosen)[usable] > 0).sum()):
            parts.append(f"missing values filled in for {counted(filled, 'row')}")
        if lost := int((~usable).sum()):
            parts.append(f"{counted(lost, 'row')} left out for missing values")
        self.total.setText("; ".join(parts) + ".")

    def accept(self) -> None:
        self.chosen.emit(self._ticked())
        super().accept()
