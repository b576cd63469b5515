"""The keys that clickers send, which mean other things outside a presented lesson."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from explorer.teaching.player.step_text import StepText
from explorer.teaching.presenting.overlays import Blackout, Ink
from explorer.ui.application import application

_Key = Qt.Key
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
_MOVES = {_Key.Key_Right: 1, _Key.Key_Space: 1, _Key.Key_Left: -1} | dict.fromkeys(_ENTER, 1)
_BLANK = _Key.Key_Period
_CHORDS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class ClickerKeys(QObject):
    """Takes those keys before the widget with the focus, and the menus, can have them.

    They are left to a field in which text is being typed, and to a control that was reached with
    Tab or F6, so that everything can still be done from the keyboard.
    """

    clicked = Signal(int)  # 1 or -1

    def __init__(self, window: QWidget, words: StepText, blackout: Blackout, ink: Ink) -> None:
        super().__init__(window)
        self._window, self._words, self._blackout, self._ink = window, words, blackout, ink
        self._watched: QWidget | None = None
        self._presenting = self._in_lesson = False
        self._tab_pressed = self._reached_by_tab = False
        application().focusChanged.connect(self._follow_focus)

    def set_mode(self, presenting: bool, in_lesson: bool) -> None:
        """Whatever the mode, a control that was reached with Tab gives the keys back."""
        self._presenting, self._in_lesson, self._tab_pressed = presenting, in_lesson, False
        self._follow_focus()

    def _follow_focus(self) -> None:
        if self._watched is not None and isValid(self._watched):
            self._watched.removeEventFilter(self)
        self._reached_by_tab, self._tab_pressed = self._tab_pressed, False
        watching = self._presenting and isValid(self._window)  # the focus leaves as it is deleted
        self._watched = (self._window.focusWidget() or self._window) if watching else None
        if self._watched is not None:
            self._watched.installEventFilter(self)

    def _takes(self, key: Qt.Key, focus: QWidget) -> bool:
        if key not in (*_MOVES, _BLANK) or not self._in_lesson:
            return False
        if not focus.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            return key == _BLANK or not self._reached_by_tab
        if focus is self._words.number and key in _ENTER:
            return True
        # A step starts with the focus in its answer, which must not stop a clicker.
        if focus not in (self._words.number, self._words.prose) or key == _BLANK:
            return False
        assert isinstance(focus, QLineEdit | QPlainTextEdit)
        typed = focus.text() if isinstance(focus, QLineEdit) else focus.toPlainText()
        return not typed.strip(".")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        key, pressed = Qt.Key(event.key()), event.type() == QEvent.Type.KeyPress
        self._tab_pressed = key in (_Key.Key_Tab, _Key.Key_Backtab)
        if key == _Key.Key_F6:  # to the canvas, which may have the focus already
            self._tab_pressed = self._reached_by_tab = True
        assert isinstance(watched, QWidget)
        if self._blackout.isVisible():
            self._blackout.take_key(event)
        elif key == _Key.Key_Escape and self._ink.isVisible():  # before it ends the presenting
            if pressed:
                self._ink.put_away()
        elif event.modifiers() & _CHORDS or not self._takes(key, watched):
            return False
        elif pressed and key == _BLANK:
            self._blackout.cover()
        elif pressed:
            self.clicked.emit(_MOVES[key])
        event.accept()
        return True
