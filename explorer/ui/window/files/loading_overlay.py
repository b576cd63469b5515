"""Hides the empty scene that stands in while the file given at launch is read."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel

from explorer.ui.window.workspace import Workspace


class LoadingOverlay(QLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Reading your file…", workspace.area)
        self._workspace = workspace
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAutoFillBackground(True)
        self.setProperty("role", "heading")
        self.setGeometry(workspace.area.rect())
        workspace.area.installEventFilter(self)
        workspace.setEnabled(False)
        self.show()

    def lift(self) -> None:
        self._workspace.setEnabled(True)
        self._workspace.area.active.setFocus()
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._workspace.area.rect())
        return False
