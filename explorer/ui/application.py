"""Starts the application and gives its widgets a look."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from explorer.core.errors import InputError
from explorer.ui.theme import Theme, mix

NAME = "Boundary Explorer"
OWN_NAME = "boundary-explorer"


class Application(QApplication):
    """macOS hands over a file from the Finder or the Dock as an event, not as an argument."""

    file_opened = Signal(object)  # a Path

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        # It also repeats the command line in this way, down to the script that Python runs.
        self._arguments = {os.path.realpath(word) for word in (*sys.orig_argv, *sys.argv)}

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        if (path := os.path.realpath(event.file())) in self._arguments:
            self._arguments.remove(path)
        else:
            self.file_opened.emit(Path(event.file()))
        return True


def application(headless: bool = False) -> QApplication:
    """The running application, or a new one. A headless one needs no display."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # Only on Linux: elsewhere there is always a display, and the offscreen platform lacks fonts.
    offscreen = ["-platform", "offscreen"] if headless and sys.platform == "linux" else []
    app = Application([OWN_NAME, *offscreen])
    app.setOrganizationName(OWN_NAME)
    app.setApplicationName(OWN_NAME)
    return app


def require_display(otherwise: str = "The commands in --help work without one.") -> None:
    """Without one, Qt would abort the process."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in names):
        raise InputError(f"There is no display to open a window on. {otherwise}")


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def apply_theme(theme: Theme, guest: QWidget | None = None) -> None:
    """To the application; or where that is another program's, to the `guest` window alone."""
    target, sheet = guest or application(), _style_sheet(theme) + _paper(theme) * bool(guest)
    if target.styleSheet() == sheet:
        return
    if guest is None and not target.styleSheet() and QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    target.setStyleSheet("")  # Qt takes four times as long to replace one sheet with another
    if guest is None:
        QApplication.setPalette(theme.palette())
    target.setFont(theme.font())
    target.setStyleSheet(sheet)


def _style_sheet(theme: Theme) -> str:
    px = theme.pixels
    chosen = mix(theme.chrome, theme.accent, 0.2).name()
    hovered = mix(theme.chrome, theme.ink, 0.08).name()
    return f"""
    QWidget {{ font-size: {px(13)}px; }}
    QToolBar {{ border: 0; border-bottom: 1px solid {theme.rule}; padding: 3px; spacing: 2px;
                background: {theme.chrome}; }}
    QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 5px 6px; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: {px(3)}px; }}
    QToolButton:hover {{ background: {hovered}; }}
    QToolButton:focus {{ border-color: {theme.quiet}; }}
    QToolButton[role="segment"] {{ border-color: {theme.rule}; background: {theme.paper};
                                   padding: {px(3)}px 0; }}
    QToolButton:checked {{ background: {chosen}; border-color: {theme.accent}; }}
    QToolButton[role="section"] {{ background: none; border-color: transparent;
        color: {theme.quiet};
                                padding: 0; }}
    QToolButton[role="section"]:focus {{ border-color: {theme.quiet}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QCheckBox {{ padding: 2px 0 3px 0; }}
    QCheckBox::indicator {{ width: {theme.pixels(14)}px; height: {theme.pixels(14)}px; }}
    QLabel[role="heading"] {{ font-weight: bold; padding-top: {px(4)}px; }}
    QLabel[role="verdict"] {{ font-size: {px(14)}px; font-weight: bold; }}
    QLabel[role="title"] {{ font-size: {px(15)}px; font-weight: bold; }}
    QLabel[role="working"] {{ background: {theme.paper}; border: 1px solid {theme.rule};
                              border-radius: 5px; padding: {px(6)}px; }}
    QLineEdit[role="number"] {{ min-width: {px(52)}px; max-width: {px(52)}px; }}
    QFrame[role="banner"] {{ background: {theme.tint("#e6b800", 0.16).name()};
                             border: 1px solid {theme.tint("#e6b800", 0.5).name()};
                             border-radius: 6px; }}
    QFrame[role="alarm"] {{ background: {theme.tint(theme.alarm, 0.12).name()};
                            border: 1px solid {theme.alarm}; border-radius: 6px; }}
    QWidget[role="strip"] {{ background: {theme.chrome}; border-top: 2px solid {theme.accent}; }}
    QLabel[role="working"]:focus, QGraphicsView[role="chart"]:focus {{
        border: 1px solid {theme.accent}; }}
    QGraphicsView[role="chart"] {{ border: 1px solid {theme.paper}; }}
    QScrollArea, QTabWidget::pane {{ border: 0; }}
    QTabBar::tab {{ border: 0; border-bottom: 2px solid {theme.rule}; color: {theme.quiet};
                    padding: {px(7)}px {px(7)}px; }}
    QTabBar::tab:selected {{ border-color: {theme.accent}; color: {theme.ink}; }}
    QTabBar::tab:focus {{ background: {hovered}; }}
    QHeaderView::section {{ background: {theme.chrome}; color: {theme.quiet}; border: 0;
                            border-bottom: 1px solid {theme.rule}; padding: 2px 4px; }}
    QSplitter::handle {{ background: {theme.rule}; }}
    QStatusBar {{ border-top: 1px solid {theme.rule}; }}
    QStatusBar::item {{ border: 0; }}
    QToolTip {{ color: {theme.ink}; background: {theme.paper}; border: 1px solid {theme.rule}; }}
    {_dark_outlines(theme) if theme.dark else ""}
    """


def _paper(theme: Theme) -> str:
    """Under a style sheet a window's palette does not reach its widgets; these colours matter."""
    return f"""
    QMainWindow, QDialog {{ background: {theme.chrome}; }}
    QLabel {{ placeholder-text-color: {theme.quiet}; }}
    """


def _dark_outlines(theme: Theme) -> str:
    """Fusion outlines a control in a darker shade of the window, which is lost on a dark one."""
    edge = mix(theme.rule, theme.quiet, 0.5).name()
    return f"""
    QCheckBox::indicator:unchecked {{ border: 1px solid {edge}; background: {theme.paper};
        width: {theme.pixels(14) - 2}px; height: {theme.pixels(14) - 2}px; }}
    QLineEdit {{ border: 1px solid {theme.rule}; border-radius: 3px; padding: 2px 0; }}
    QCheckBox::indicator:unchecked:disabled {{ border-color: {theme.rule}; background: none; }}
    QCheckBox::indicator:unchecked:focus, QLineEdit:focus {{ border-color: {theme.accent}; }}
    """
