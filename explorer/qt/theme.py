"""Starts the application and gives its widgets a look."""

import os
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from explorer.core.errors import InputError
from explorer.qt.look import Look, mix

NAME = "Boundary Explorer"


def application(headless: bool = False) -> QApplication:
    """The running application, or a new one. A headless one needs no display."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # Only on Linux: elsewhere there is always a display, and the offscreen platform lacks fonts.
    offscreen = ["-platform", "offscreen"] if headless and sys.platform == "linux" else []
    app = QApplication(["boundary-explorer", *offscreen])
    app.setOrganizationName("boundary-explorer")
    app.setApplicationName("boundary-explorer")
    return app


def require_display(otherwise: str = "The commands in --help need none.") -> None:
    """Without one, Qt would abort the process."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in names):
        raise InputError(f"There is no display to open a window on. {otherwise}")


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def apply_look(look: Look) -> None:
    app = application()
    sheet = _style_sheet(look)
    if app.styleSheet() == sheet:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(look.palette())
    app.setFont(look.font())
    app.setStyleSheet(sheet)


def _style_sheet(look: Look) -> str:
    px = look.pixels
    chosen = mix(look.chrome, look.accent, 0.2).name()
    hovered = mix(look.chrome, look.ink, 0.08).name()
    return f"""
    QWidget {{ font-size: {px(13)}px; }}
    QToolBar {{ border: 0; border-bottom: 1px solid {look.rule}; padding: 3px; spacing: 2px;
                background: {look.chrome}; }}
    QToolBar::separator {{ background: {look.rule}; width: 1px; margin: 5px 6px; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: {px(3)}px; }}
    QToolButton:hover {{ background: {hovered}; }}
    QToolButton:focus {{ border-color: {look.quiet}; }}
    QToolButton[role="segment"] {{ border-color: {look.rule}; background: {look.paper};
                                   padding: {px(3)}px 0; }}
    QToolButton:checked {{ background: {chosen}; border-color: {look.accent}; }}
    QToolButton[role="fold"] {{ background: none; border-color: transparent; color: {look.quiet};
                                padding: 0; }}
    QToolButton[role="fold"]:focus {{ border-color: {look.quiet}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QLabel[role="heading"] {{ font-weight: bold; padding-top: {px(4)}px; }}
    QLabel[role="verdict"] {{ font-size: {px(14)}px; font-weight: bold; }}
    QLabel[role="lesson"] {{ font-size: {px(15)}px; }}
    QLabel[role="title"] {{ font-size: {px(15)}px; font-weight: bold; }}
    QLabel[role="working"] {{ background: {look.paper}; border: 1px solid {look.rule};
                              border-radius: 5px; padding: {px(6)}px; }}
    QLineEdit[role="number"] {{ min-width: {px(44)}px; max-width: {px(44)}px; }}
    QFrame[role="banner"] {{ background: {look.tint("#e6b800", 0.16).name()};
                             border: 1px solid {look.tint("#e6b800", 0.5).name()};
                             border-radius: 6px; }}
    QFrame[role="alarm"] {{ background: {look.tint(look.alarm, 0.12).name()};
                            border: 1px solid {look.alarm}; border-radius: 6px; }}
    QWidget[role="strip"] {{ background: {look.chrome}; border-top: 2px solid {look.accent}; }}
    QScrollArea, QTabWidget::pane {{ border: 0; }}
    QTabBar::tab {{ border: 0; border-bottom: 2px solid {look.rule}; color: {look.quiet};
                    padding: {px(7)}px {px(7)}px; }}
    QTabBar::tab:selected {{ border-color: {look.accent}; color: {look.ink}; }}
    QTabBar::tab:focus {{ background: {hovered}; }}
    QHeaderView::section {{ background: {look.chrome}; color: {look.quiet}; border: 0;
                            border-bottom: 1px solid {look.rule}; padding: 2px 4px; }}
    QSplitter::handle {{ background: {look.rule}; }}
    QStatusBar {{ border-top: 1px solid {look.rule}; }}
    QStatusBar::item {{ border: 0; }}
    QToolTip {{ color: {look.ink}; background: {look.paper}; border: 1px solid {look.rule}; }}
    {_dark_outlines(look) if look.dark else ""}
    """


def _dark_outlines(look: Look) -> str:
    """Fusion outlines a control in a darker shade of the window, which is lost on a dark one."""
    edge = mix(look.rule, look.quiet, 0.5).name()
    return f"""
    QCheckBox {{ padding: 2px 0 3px 0; }}
    QCheckBox::indicator:unchecked {{ border: 1px solid {edge}; background: {look.paper}; }}
    QLineEdit {{ border: 1px solid {look.rule}; border-radius: 3px; padding: 2px 0; }}
    QCheckBox::indicator:unchecked:disabled {{ border-color: {look.rule}; background: none; }}
    QCheckBox::indicator:unchecked:focus, QLineEdit:focus {{ border-color: {look.accent}; }}
    """
