"""Dialogs, in which users' text stays text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from explorer.ui.application import NAME

_Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """Shown with `open` or `show`, and deleted when closed."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *widgets: QWidget, accept: str = "") -> None:
        """Without an `accept` title the only button closes it."""
        self.buttons.setStandardButtons(_Button.Ok | _Button.Cancel if accept else _Button.Close)
        if accept:
            self.buttons.button(_Button.Ok).setText(accept)
        layout = QVBoxLayout(self)
        for widget in (*widgets, self.buttons):
            layout.addWidget(widget)


@contextmanager
def waiting() -> Iterator[None]:
    """For the few things that must end before anything else happens, such as saving."""
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QApplication.restoreOverrideCursor()


def _box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, NAME, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    """Returns at once."""
    box = _box(parent, text, icon)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def tell_and_wait(text: str) -> None:
    """For when there is no window."""
    _box(None, text, QMessageBox.Icon.Warning).exec()


def ask(parent: QWidget, text: str, answers: Sequence[str], default: str = "") -> str:
    """Enter gives the `default`, or else the first answer. Escape gives the last."""
    box, roles = _box(parent, text, QMessageBox.Icon.Question), QMessageBox.ButtonRole
    order = [roles.AcceptRole, *[roles.DestructiveRole] * (len(answers) - 2), roles.RejectRole]
    buttons = [box.addButton(answer, role) for answer, role in zip(answers, order, strict=True)]
    box.setDefaultButton(buttons[answers.index(default) if default else 0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is clicked), answers[-1])
