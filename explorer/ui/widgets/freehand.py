"""A widget in which lines are drawn by hand."""

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QWidget

_MERGE_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents


class Freehand(QWidget):
    """Gets every move of the mouse. A busy Qt keeps only the last, which cuts a line's corners."""

    def __init__(self, parent: QWidget | None = None) -> None:
        self._merged_moves = QCoreApplication.testAttribute(_MERGE_MOVES)
        super().__init__(parent)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.MouseButtonPress):
            QCoreApplication.setAttribute(_MERGE_MOVES, False)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            QCoreApplication.setAttribute(_MERGE_MOVES, self._merged_moves)
        return super().event(event)
