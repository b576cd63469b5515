"""Gives a presented lesson its keys, its pen and, on a second screen, its speaker notes."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication

from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.player.strip import LessonStrip
from explorer.teaching.presenting.clicker import ClickerKeys
from explorer.teaching.presenting.notes import SpeakerNotes
from explorer.teaching.presenting.overlays import Blackout, Ink
from explorer.ui.application import application
from explorer.ui.window.display import fill_screen
from explorer.ui.window.main_window import MainWindow

_SWAPPED = "swap-screens"


def two_screens(own: QScreen) -> tuple[QScreen, QScreen] | None:
    """The lecturer's screen and the room's, if there are two that do not mirror each other.

    The main screen is taken for the lecturer's. The room gets `own`, if that is another.
    """
    main = QApplication.primaryScreen()
    screens = (own, *QApplication.screens())
    others = (each for each in screens if not each.geometry().intersects(main.geometry()))
    return next(((main, other) for other in others), None)


class Presenter(QObject):
    def __init__(self, window: MainWindow, player: LessonPlayer, strip: LessonStrip) -> None:
        super().__init__(window)
        self._window, self._player, self._strip = window, player, strip
        self.ink, self.blackout = Ink(window, window.store, strip), Blackout(window)
        self._keys = ClickerKeys(window, strip.words, self.blackout, self.ink)
        self._keys.clicked.connect(player.click)
        self.notes: SpeakerNotes | None = None  # made when it is first shown
        self._screens: tuple[QScreen, QScreen] | None = None  # as they are in use
        player.moved.connect(self._follow)
        player.opened.connect(self._restart_clock)
        window.store.replaced.connect(self.ink.wipe)
        window.display.presenting_changed.connect(self._follow)
        for signal in (application().screenAdded, application().screenRemoved):
            signal.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    @property
    def presenting(self) -> bool:
        return self._window.display.presenting

    def _follow(self) -> None:
        lesson, presenting = self._player.playing, self.presenting
        self._keys.set_mode(presenting, self._player.presented)
        self._strip.show_presenting(presenting)
        if not presenting:
            self.ink.put_away()
            self.blackout.hide()
        lectured = self._player.presented and lesson is not None and not lesson.homework
        self._use_screens(self._chosen_screens() if lectured else None)
        if lesson is None and self.notes is not None:
            self.notes.hide()

    def _chosen_screens(self) -> tuple[QScreen, QScreen] | None:
        if self._screens and set(self._screens) <= set(QApplication.screens()):
            return self._screens
        screens = two_screens(self._window.screen())
        return screens and (screens[::-1] if self._swapped else screens)

    @property
    def _swapped(self) -> bool:
        return bool(self._window.preferences.get(_SWAPPED, False))

    def _use_screens(self, screens: tuple[QScreen, QScreen] | None) -> None:
        if screens == self._screens:
            return
        self._screens, notes = screens, self._notes()
        notes.hide()
        notes.setWindowState(Qt.WindowState.WindowNoState)
        notes.swap.setVisible(screens is not None)
        if screens is not None:
            lecturers, rooms = screens
            self._window.display.move_to(rooms)
            fill_screen(notes, lecturers)

    def _swap_screens(self) -> None:
        if self._screens is not None:
            self._window.preferences.set(_SWAPPED, not self._swapped)
            self._use_screens(self._screens[::-1])

    def _notes(self) -> SpeakerNotes:
        if self.notes is None:
            self.notes = SpeakerNotes(self._window, self._window.store, self._player)
            self.notes.swap_wanted.connect(self._swap_screens)
            self.notes.swap.hide()
        return self.notes

    @property
    def shows_notes(self) -> bool:
        return self.notes is not None and self.notes.isVisible()

    def toggle_notes(self) -> None:
        """With one screen they get an ordinary window, to rehearse with."""
        self._notes().setVisible(not self.shows_notes)

    def _restart_clock(self) -> None:
        if self.notes is not None:
            self.notes.restart_clock()
