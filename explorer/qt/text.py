"""Qt guesses whether text is HTML. These keep users' text as text."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

_TIP_CHARACTERS = 600


def plain_label(text: str = "", wrap: bool = False, quiet: bool = False) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setText(text)
    if wrap:  # one long word must not widen the panel
        policy = label.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        label.setSizePolicy(policy)
    if quiet:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def heading(text: str) -> QLabel:
    label = plain_label(text)
    label.setProperty("role", "heading")
    label.setIndent(0)
    return label


def shortened(text: str, most: int) -> str:
    """On one line, and cut to `most` characters."""
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else line[: most - 1] + "…"


def tooltip(text: str) -> str:
    """Rich text that shows `text` literally, wrapped."""
    cut = text if len(text) <= _TIP_CHARACTERS else text[:_TIP_CHARACTERS] + "…"
    return f"<p style='white-space:pre-wrap'>{html.escape(cut)}</p>" if text else ""


def describe(target: QWidget | QAction, name: str, tip: str) -> None:
    """Give a control its accessible name and the sentence that teaches what it does."""
    target.setToolTip(tooltip(tip))
    if isinstance(target, QWidget):
        target.setAccessibleName(name)
        target.setAccessibleDescription(tip)


def literal(text: str) -> str:
    """For buttons, menus and tabs, where & marks a shortcut."""
    return text.replace("&", "&&")


def paragraph(role: str = "", quiet: bool = False) -> QLabel:
    """Wrapped text that takes no room while it is empty; fill it with `say`."""
    label = plain_label(wrap=True, quiet=quiet)
    label.setProperty("role", role)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.hide()
    return label


def say(label: QLabel, *lines: str) -> None:
    text = "\n".join(filter(None, lines))
    label.setText(text)
    label.setVisible(bool(text))
