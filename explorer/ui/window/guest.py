"""The window inside another program, whose theme and settings it leaves as they are."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QEventLoop, Qt, QThread
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from explorer.core.dataset import Dataset
from explorer.scene.scene import Scene
from explorer.ui.application import OWN_NAME, application, require_display
from explorer.ui.own_folder import own_folder
from explorer.ui.window.launch import interpreter_set_for
from explorer.ui.window.main_window import MainWindow

_open_windows: set[MainWindow] = set()  # or Python would delete them


def _loop_is_running() -> bool:
    """Under `%gui qt`, IPython leaves the loop to run a cell, and then goes back to it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    between_cells = str(getattr(shell, "active_eventloop", None)).startswith("qt")
    return between_cells or QThread.currentThread().loopLevel() > 0


def show_scene(scene: Scene) -> Callable[[], Dataset]:
    """Returns a function that gives the points as they are now, or were when it was closed."""
    if QApplication.instance() is None:
        require_display("explorer.picture works without one.")
    app, running = application(), _loop_is_running()
    others = any(each.isVisible() for each in app.topLevelWidgets())
    alone = app.applicationName() == OWN_NAME and not (running or others or app.styleSheet())
    style, font = app.style().name(), app.font()
    window = MainWindow(scene, own_folder(), guest=not alone)
    window.returns_points = True
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    history = window.store.own

    def follow() -> None:
        nonlocal history
        history = window.store.own

    def let_go() -> None:
        _open_windows.discard(window)
        window.deleteLater()

    window.store.work_changed.connect(follow)
    window.closed.connect(let_go)
    _open_windows.add(window)
    if running:
        window.start()
    else:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        with interpreter_set_for(window):
            window.start()
            loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()  # or on macOS it stays on screen
    if alone:  # the application is ours, but the program may go on to use it
        app.setStyleSheet("")
        app.setStyle(style)
        app.setPalette(QPalette())
        app.setFont(font)
    return lambda: history.scene.data
