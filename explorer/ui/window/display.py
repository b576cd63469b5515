"""How the window is displayed: its theme, and whether it is presenting."""

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication, QWidget

from explorer.ui.application import apply_theme, system_is_dark
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme, presenting_scale
from explorer.ui.window.preferences import Preferences
from explorer.view.controls import EXTRAS, model_controls

ON_TOOLBAR = ("tools", "classes")


def _put_on(window: QWidget, screen: QScreen, place: QRect) -> None:
    """A window manager moves only a window that does not fill a screen."""
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.setScreen(screen)
    window.setGeometry(place)


def fill_screen(window: QWidget, screen: QScreen) -> None:
    _put_on(window, screen, screen.geometry().adjusted(50, 50, -50, -50))
    window.setWindowState(Qt.WindowState.WindowFullScreen)
    window.show()


class Display(QObject):
    presenting_changed = Signal()

    def __init__(
        self, window: QWidget, store: Store, preferences: Preferences, guest: bool
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self.theme_name: str = preferences.get("theme", "system")
        self.presenting = False
        self.guest = guest
        self._state_before_presenting = window.windowState()
        self._place_before_presenting = window.normalGeometry()
        self._screen: QScreen | None = None  # to present on, if not the window's own
        store.set_theme(self._theme())
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    @property
    def controls(self) -> frozenset[str] | None:
        """Those that the user's own view offers."""
        offered = frozenset({*ON_TOOLBAR, *EXTRAS, "layers", *model_controls()})
        return offered if self.presenting else None

    def _theme(self) -> Theme:
        dark = self.theme_name == "dark" or (self.theme_name != "light" and system_is_dark())
        if self.guest:  # its widgets take their colours from the host's application
            dark = QApplication.palette().window().color().lightness() < 128
        screen = self._screen if self._screen in QApplication.screens() else None
        size = (screen or self._window.screen()).size()
        return Theme(dark, presenting_scale(size) if self.presenting else 1.0)

    def style_widgets(self) -> None:
        apply_theme(self._theme(), self._window if self.guest else None)

    def _restyle(self) -> None:
        self.style_widgets()
        self._store.set_theme(self._theme())

    def choose_theme(self, name: str) -> None:
        self.theme_name = name
        self._preferences.set("theme", name)
        self._restyle()

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        window, self.presenting = self._window, presenting
        if presenting:
            self._state_before_presenting = window.windowState()
            self._place_before_presenting = window.normalGeometry()
        self.presenting_changed.emit()
        self._restyle()
        if presenting:
            window.showFullScreen()
            return
        if self._screen is not None:
            self._screen = None
            place = self._place_before_presenting
            _put_on(window, QApplication.screenAt(place.center()) or window.screen(), place)
        window.setWindowState(self._state_before_presenting)

    def move_to(self, screen: QScreen) -> None:
        """Present on that screen. The window comes back when the presenting ends."""
        if screen is not (self._screen or self._window.screen()):
            self._screen = screen
            self._restyle()
            fill_screen(self._window, screen)
