"""Autosaves as the work changes, and offers back what a killed window left."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout

from explorer.core.errors import InputError
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.dialogs import ask, tell, waiting
from explorer.ui.widgets.text import plain_label
from explorer.ui.window.extension import Extension
from explorer.ui.window.files.autosave import Autosave, AutosaveFolder
from explorer.ui.window.files.opening import Opener

_PAUSE_MILLISECONDS = 700
_RETRY_MILLISECONDS = 3000


class RecoveryBar(QFrame):
    _failed = Signal(str)

    def __init__(
        self, store: Store, folder: Path, opener: Opener, extensions: Sequence[Extension]
    ) -> None:
        super().__init__()
        self._store, self._opener, self._extensions = store, opener, extensions
        self.autosave = Autosave(folder / "autosave", self._failed.emit)
        self._failed.connect(store.told, Qt.ConnectionType.QueuedConnection)
        self.setProperty("role", "banner")
        self.label = plain_label(wrap=True)
        self.recover = button("Recover", "Opens that work.", self._recover)
        self.discard = button("Discard", "Deletes that work permanently.", self._discard)
        self.later = button("Later", "Offers it again at the next start.", self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 3, 6, 3)
        layout.addWidget(self.label, 1)
        for each in (self.recover, self.discard, self.later):
            layout.addWidget(each)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_now)
        self._retry = QTimer(self, interval=_RETRY_MILLISECONDS)
        self._retry.timeout.connect(self._try_again)
        self._failed.connect(self._start_retrying, Qt.ConnectionType.QueuedConnection)
        self._offered: AutosaveFolder | None = None
        store.work_changed.connect(self._keep_soon)
        self._offer()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start(_PAUSE_MILLISECONDS)

    def _start_retrying(self) -> None:
        self._retry.start()

    def _try_again(self) -> None:
        if self.autosave.failure:
            self.autosave.try_again()
        else:
            self._retry.stop()
            self._store.announced.emit("Autosave works again.")

    def keep_now(self, then_discard: AutosaveFolder | None = None) -> None:
        own = self._store.own
        documents = {each: each.unsaved() for each in self._extensions}
        self.autosave.keep(own.scene if own.unsaved else None, documents, then_discard)

    def _offer(self) -> None:
        what = "Unsaved work" if self._offered is None else "Other unsaved work"
        self._offered = slot = self.autosave.abandoned()
        if slot is None:
            self.hide()
        else:
            host = (
                slot.other_computer
                and f" It is from the computer {slot.other_computer}, where it may still be open."
            )
            self.label.setText(f"{what} from {slot.written:%d %B, %H:%M} was kept for you.{host}")

    def _recover(self) -> None:
        assert self._offered is not None
        try:
            with waiting():
                scene, documents = self._offered.read(self._extensions)
        except InputError as error:
            tell(self, str(error))
            return
        if not all(extension.confirm_recovery() for extension in documents):
            return
        if scene is not None and not self._opener.replace_work("Recover", scene, handmade=True):
            return
        for extension, document in documents.items():
            extension.recover(document)
        self.keep_now(then_discard=self._offered)
        self._offer()

    def _discard(self) -> None:
        assert self._offered is not None
        if ask(self, "Delete that work permanently?", ("Delete", "Keep")) == "Delete":
            self._offered.discard()
            self._offer()

    def finish(self) -> None:
        self._timer.stop()
        self._retry.stop()
        self.autosave.close()
        if self._offered is not None:
            self._offered.release()
