"""Autosaves as the work changes, and offers back what a killed window left."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout

from explorer.core.errors import InputError
from explorer.qt.controls import button
from explorer.qt.dialogs import ask, tell, waiting
from explorer.qt.store import Store
from explorer.qt.text import plain_label
from explorer.window.authoring import LessonAuthor
from explorer.window.autosave import Autosave, AutosaveFolder
from explorer.window.opening import Opener

_PAUSE_MILLISECONDS = 1000
_VALUES_PER_MILLISECOND = 100  # a large table is written less often


class RecoveryBar(QFrame):
    def __init__(self, store: Store, folder: Path, opener: Opener, author: LessonAuthor) -> None:
        super().__init__()
        self._store, self._opener, self._author = store, opener, author
        self.autosave = Autosave(folder / "autosave")
        self.setProperty("role", "banner")
        self.label = plain_label(wrap=True)
        self.recover = button("Recover", "Opens that work.", self._recover)
        self.discard = button("Discard", "Deletes that work for good.", self._discard)
        self.later = button("Later", "Offers it again at the next start.", self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 3, 6, 3)
        layout.addWidget(self.label, 1)
        for each in (self.recover, self.discard, self.later):
            layout.addWidget(each)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_now)
        self._offered: AutosaveFolder | None = None
        self._told = ""
        store.work_changed.connect(self._keep_soon)
        self._offer()

    def _keep_soon(self) -> None:
        data = self._store.own.scene.data
        if not self._timer.isActive():
            values = len(data) * len(data.columns)
            self._timer.start(_PAUSE_MILLISECONDS + values // _VALUES_PER_MILLISECOND)

    def keep_now(self, then_discard: AutosaveFolder | None = None) -> None:
        own, failure = self._store.own, self.autosave.failure
        lesson = self._author.unsaved_lesson
        self.autosave.keep(own.scene if own.unsaved else None, lesson, then_discard)
        if failure and failure != self._told:
            self._told = failure
            self._store.told.emit(failure)

    def _offer(self) -> None:
        what = "Unsaved work" if self._offered is None else "Other unsaved work"
        self._offered = slot = self.autosave.abandoned()
        if slot is None:
            self.hide()
        else:
            self.label.setText(f"{what} from {slot.written:%d %B, %H:%M} was kept for you.")

    def _recover(self) -> None:
        assert self._offered is not None
        try:
            with waiting():
                scene, lesson = self._offered.read()
        except InputError as error:
            tell(self, str(error))
            return
        if lesson is not None and not self._author.confirm_discard():
            return
        if scene is not None and not self._opener.replace_work("Recover", scene, handmade=True):
            return
        if lesson is not None:
            self._author.take_up(lesson, None, unsaved=True)
            self._author.show_editor()
        self.keep_now(then_discard=self._offered)
        self._offer()

    def _discard(self) -> None:
        assert self._offered is not None
        if ask(self, "Delete that work for good?", ("Delete", "Keep")) == "Delete":
            self._offered.discard()
            self._offer()

    def finish(self) -> None:
        self._timer.stop()
        self.autosave.close()
        if self._offered is not None:
            self._offered.release()
