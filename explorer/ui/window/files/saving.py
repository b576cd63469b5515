"""Saves the scene, and asks before unsaved work is let go."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from PySide6.QtCore import QEventLoop, QObject
from PySide6.QtWidgets import QApplication, QWidget

from explorer.core.errors import InputError
from explorer.core.paths import same_file
from explorer.core.progress import Progress, unwatched
from explorer.scene.history import History, Revision, file_stamp
from explorer.scene.scene import Scene
from explorer.scene.storage.file import left_out_notice, save_scene
from explorer.scene.storage.large_scene import is_large
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import ask, tell, waiting
from explorer.ui.widgets.text import shortened
from explorer.ui.window.preferences import Preferences

SAVE, DISCARD, CANCEL = "Save", "Don't save", "Cancel"
SAVE_ELSEWHERE, OVERWRITE = "Save as…", "Overwrite"


def ask_if_changed(window: QWidget, path: Path, stamp: tuple[int, int] | None) -> str:
    """Before a file is saved over: SAVE_ELSEWHERE, OVERWRITE or CANCEL."""
    if file_stamp(path) in (None, stamp):
        return OVERWRITE
    question = (
        f"{shortened(path.name, 60)} has changed since this window read it, perhaps in another "
        "window."
    )
    return ask(window, question, (SAVE_ELSEWHERE, OVERWRITE, CANCEL))


@dataclass(frozen=True)
class _Saving:
    path: Path
    scene: Scene
    revision: Revision

    def written(self, progress: Progress = unwatched) -> Self:
        save_scene(self.path, self.scene, progress)
        return self


class Saver(QObject):
    """A large scene is written on a worker, while the user goes on."""

    def __init__(self, window: QWidget, store: Store, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self._worker = Worker(store.workers, "Saving", needs_scikit_learn=False)
        self._worker.cancellable = False
        self._worker.done.connect(self._saved)
        self._worker.refused.connect(self._refuse)
        preferences.protect("the scene that is open", self._is_open_scene)
        preferences.protect("a table that is open", self._is_open_table)

    def _is_open_scene(self, path: Path) -> bool:
        return any(same_file(path, each.path) for each in (self._store.own, self._store.history))

    def _is_open_table(self, path: Path) -> bool:
        tables = self._store.own.source.tables | self._store.history.source.tables
        return any(same_file(path, table) for table in tables)

    def save(self, choose_file: bool = False) -> None:
        self._save(self._store.history, choose_file)

    def _save(self, history: History, choose_file: bool = False) -> None:
        self._finish()
        window, path = self._window, history.path
        if path is not None and not choose_file:
            answer = ask_if_changed(window, path, history.source.stamp)
            if answer == CANCEL:
                return
            choose_file = answer == SAVE_ELSEWHERE
        if choose_file or path is None:
            name = Path(path.stem if path else history.scene.data.name).stem
            path = self._preferences.file_to_save(
                window, "Save scene", name, ".scene.json", own=path
            )
        if path is None:
            return
        history.end_gesture()
        saving = _Saving(path, history.scene, history.revision)
        if is_large(history.scene.data):
            self._worker.request(object(), lambda task: saving.written(task.progress))
            return
        try:
            self._saved(saving.written())
        except InputError as error:
            self._refuse(str(error))

    def _saved(self, saving: _Saving) -> None:
        saving.revision.mark_saved(saving.path)
        if notice := left_out_notice(saving.scene):
            self._store.told.emit(notice.text)
        self._preferences.remember(saving.path)
        self._store.announced.emit(f"Saved {saving.path.name}.")
        self._store.work_changed.emit()

    def _refuse(self, reason: str) -> None:
        tell(self._window, f"{reason} Your work is still open.")

    def _finish(self) -> None:
        """Wait for a save that is under way."""
        flags = QEventLoop.ProcessEventsFlag
        with waiting():
            while self._worker.busy:
                QApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)

    def confirm_discard(self) -> bool:
        """Whether the user's own work is saved, or given up."""
        self._finish()
        history = self._store.own
        if not history.unsaved:
            return True
        name = shortened(history.path.name if history.path else history.scene.data.name, 60)
        answer = ask(self._window, f"Save your changes to {name}?", (SAVE, DISCARD, CANCEL))
        if answer == SAVE:
            self._save(history)
            self._finish()
        return answer == DISCARD or not history.unsaved
