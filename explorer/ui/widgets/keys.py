"""Keys as each system names them, and keyboards that differ from a full American one."""

import re
import sys
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

_Modifier = Qt.KeyboardModifier
# The step that each arrow key takes, to the right and down.
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def key_name(key: str) -> str:
    """Ctrl+T is ⌘T on a Mac."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def with_modifier(modifier: str, what: str) -> str:
    """Such as Shift+click, which is ⇧click on a Mac."""
    return key_name(f"{modifier}+X").removesuffix("X") + what


def shortcuts(keys: Sequence[str]) -> list[QKeySequence]:
    """A menu shows only the first, so on a Mac those that need its Fn key come last."""
    if sys.platform == "darwin":
        keys = sorted(keys, key=lambda key: bool(re.search(r"(F\d+|PgUp|PgDown|Del)$", key)))
    return [QKeySequence(key) for key in keys]


def _types_with_alt(event: QKeyEvent) -> bool:
    held = event.modifiers() & ~(_Modifier.ShiftModifier | _Modifier.KeypadModifier)
    # Windows reports AltGr as Ctrl with Alt, and a Mac's Option key does the same job.
    alt_gr = _Modifier.AltModifier
    if sys.platform != "darwin":
        alt_gr |= _Modifier.ControlModifier
    typed = event.text()
    return held in (alt_gr, _Modifier.GroupSwitchModifier) and bool(typed) and typed.isprintable()


class AltGrTyping(QObject):
    """Where text is being typed, a character that needs AltGr is text and not a shortcut."""

    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            focus = QApplication.focusWidget()
            typing = focus and focus.inputMethodQuery(Qt.InputMethodQuery.ImEnabled)
            if typing and _types_with_alt(event):
                event.accept()
                return True
        return False
