"""Chooses the columns that "all features" and the principal components draw on."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from explorer.core.wording import counted
from explorer.qt.dialogs import Dialog
from explorer.qt.text import plain_label
from explorer.scene.scene import Scene


class ColumnDialog(Dialog):
    chosen = Signal(object)

    def __init__(self, scene: Scene, parent: QWidget) -> None:
        super().__init__("Columns to use", parent)
        self._names = scene.data.names("number", "category")
        self.list = QListWidget()
        self.list.setAccessibleName("Columns")
        for column in scene.data.select(self._names):
            missing = int(column.missing().sum())
            asides = [
                "categories, one-hot" if column.kind == "category" else "",
                f"{counted(missing, 'row')} missing" if missing else "",
            ]
            aside = "; ".join(filter(None, asides))
            item = QListWidgetItem(column.name + (f"   ({aside})" if aside else ""), self.list)
            used = column.name in scene.features.columns
            item.setCheckState(Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
        self.list.itemChanged.connect(self._allow)
        text = "A category column joins as one 0-or-1 feature for each of its values."
        self.lay_out(plain_label(text, wrap=True), self.list, accept="Use these")
        self.resize(420, 420)

    def _ticked(self) -> tuple[str, ...]:
        states = (self.list.item(place).checkState() for place in range(len(self._names)))
        pairs = zip(self._names, states, strict=True)
        return tuple(name for name, state in pairs if state == Qt.CheckState.Checked)

    def _allow(self) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self._ticked()))

    def accept(self) -> None:
        self.chosen.emit(self._ticked())
        super().accept()
