"""Qt guesses whether text is HTML. These keep users' text as text."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

_TIP_CHARACTERS = 600
_RIGHT_TO_LEFT = "[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT_RUN = re.compile(f"{_RIGHT_TO_LEFT}+(?:[ '\u200c-]+{_RIGHT_TO_LEFT}+)*")


def left_to_right(sentences: str) -> str:
    """Marks off each Arabic or Hebrew name, which would turn the words and figures beside it."""
    return _RIGHT_TO_LEFT_RUN.sub("\u200e\\g<0>\u200e", sentences)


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


def unbroken_terms(formula: str) -> str:
    """A line of it can then end only between terms, and never after a sign."""
    return re.sub(r" (?=[×/])|(?<=[×/+−=]) |(?<=, [a-z]) (?==)", "\xa0", formula)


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
    if role == "working":  # to be copied from the keyboard
        label.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        label.setToolTip(
            tooltip("To copy this calculation as text, click it and choose Edit > Copy.")
        )
    label.hide()
    return label


def say(label: QLabel, *lines: str) -> None:
    text = left_to_right("\n".join(filter(None, lines)))
    label.setText(text)
    if label.focusPolicy() & Qt.FocusPolicy.TabFocus:
        label.setAccessibleName(text)
    label.setVisible(bool(text))
