"""The program's icon, in the task bar or the Dock."""

import sys
from functools import cache

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication

from explorer.ui.application import OWN_NAME
from explorer.ui.widgets.markers import icon_image


@cache
def own_icon() -> QIcon:
    icon = QIcon()
    for pixels in (16, 32, 48, 256):
        icon.addPixmap(QPixmap.fromImage(icon_image("app", pixels)))
    return icon


def show_own_icon(app: QApplication) -> None:
    """Call it before the first window. It is for the program itself, and not for a guest."""
    app.setWindowIcon(own_icon())
    app.setDesktopFileName(OWN_NAME)  # where Wayland looks for the icon
    if sys.platform == "win32" and not getattr(sys, "frozen", False):
        import ctypes

        # Otherwise the task bar takes the window for Python's, and shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("BoundaryExplorer.Window")
