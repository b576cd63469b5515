"""Saves the scene, and asks before unsaved work is let go."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.core.errors import InputError
from explorer.qt.dialogs import ask, tell, waiting
from explorer.qt.store import Store
from explorer.qt.text import shortened
from explorer.scene.file import left_out_notice, save_scene
from explorer.scene.history import History, file_stamp
from explorer.window.preferences import Preferences

SAVE, DISCARD, CANCEL = "Save", "Don't save", "Cancel"
SAVE_ELSEWHERE, OVERWRITE = "Save as…", "Overwrite"


def same_file(first: Path | None, second: Path | None) -> bool:
    return first is not None and second is not None and first.resolve() == second.resolve()


def ask_if_changed(window: QWidget, path: Path, stamp: tuple[int, int] | None) -> str:
    """Before a file is saved over: SAVE_ELSEWHERE, OVERWRITE or CANCEL."""
    if file_stamp(path) in (None, stamp):
        return OVERWRITE
    question = (
        f"{shortened(path.name, 60)} has changed since this window read it, perhaps in another "
        "window."
    )
    return ask(window, question, (SAVE_ELSEWHERE, OVERWRITE, CANCEL))


class Saver:
    def __init__(self, window: QWidget, store: Store, preferences: Preferences) -> None:
        self._window, self._store, self._preferences = window, store, preferences

    def save(self, choose_file: bool = False) -> bool:
        return self._save(self._store.history, choose_file)

    def _save(self, history: History, choose_file: bool = False) -> bool:
        window, path = self._window, history.path
        if path is not None and not choose_file:
            answer = ask_if_changed(window, path, history.source.stamp)
            if answer == CANCEL:
                return False
            choose_file = answer == SAVE_ELSEWHERE
        if choose_file or path is None:
            name = Path(path.stem if path else history.scene.data.name).stem
            path = self._preferences.file_to_save(window, "Save scene", name, ".scene.json")
        if path is None:
            return False
        try:
            with waiting():
                save_scene(path, history.scene)
        except InputError as error:
            tell(window, f"{error} Your work is still open.")
            return False
        history.mark_saved(path)
        if notice := left_out_notice(history.scene):
            self._store.told.emit(notice.text)
        self._preferences.remember(path)
        self._store.announced.emit(f"Saved {path.name}.")
        self._store.work_changed.emit()
        return True

    def confirm_discard(self) -> bool:
        """Whether the user's own work is saved, or given up."""
        history = self._store.own
        if not history.unsaved:
            return True
        name = shortened(history.path.name if history.path else history.scene.data.name, 60)
        answer = ask(self._window, f"Save your changes to {name}?", (SAVE, DISCARD, CANCEL))
        return answer == DISCARD or (answer == SAVE and self._save(history))
