from collections import deque
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from explorer.ui.window.exporting.picture_dialog import PictureDialog
from explorer.ui.window.report.dialog import ReportDialog


def picture_options(suffix=".png", size=None, dark=False):
    """A reply to the dialog that comes before a picture's file is chosen."""

    def reply(dialog):
        dialog.format.show_value(suffix)
        dialog.theme.show_value(dark)
        for side, pixels in zip(dialog.sides, size or (), strict=False):
            side.setValue(pixels)

    return reply


class Replies:
    """Answers the dialogs that block: a path for a file dialog, a button's title for a question."""

    def __init__(self):
        self.waiting, self.asked, self.unexpected = deque(), [], []

    def __call__(self, *replies):
        self.waiting.extend(replies)

    def reply(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, PictureDialog | ReportDialog):
            self.waiting.popleft()(dialog)
            dialog.accept()
            return
        question = isinstance(dialog, QMessageBox) and len(dialog.buttons()) > 1
        if not (question or isinstance(dialog, QFileDialog)):
            return
        self.asked.append(dialog.text() if question else dialog.windowTitle())
        reply = self.waiting.popleft() if self.waiting else None
        if question and isinstance(reply, str):
            (button,) = [each for each in dialog.buttons() if each.text() == reply]
            button.click()
        elif not question and isinstance(reply, Path):
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(reply))
            dialog.accept()
        else:
            if reply != "Cancel":
                self.unexpected.append(self.asked[-1])
            dialog.close()


@pytest.fixture(autouse=True)
def replies(no_leaks):
    replies, timer = Replies(), QTimer(interval=5)
    timer.timeout.connect(replies.reply)
    timer.start()
    yield replies
    timer.stop()
    assert not replies.unexpected
    assert not replies.waiting


@pytest.fixture
def message():
    """Reads the message box that is up, and closes it."""

    def message(app):
        (box,) = [each for each in app.window.findChildren(QMessageBox) if each.isVisible()]
        text = box.text()
        box.close()
        return text

    return message


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "fruit.csv"
    path.write_text(
        "width,height,kind\n1,2,<=50K\n2,1,<=50K\n5,6,<b>x\n6,5,<b>x\n9,1,=1+1\n9,2,=1+1\n"
    )
    return path
