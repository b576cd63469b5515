"""What is remembered between runs, and the file dialogs that start where the last one ended."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from explorer.core.paths import same_file
from explorer.ui.widgets.dialogs import tell
from explorer.ui.widgets.text import shortened

_MOST_RECENT = 10


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)
        self._open_files: list[tuple[str, Callable[[Path], bool]]] = []

    def get(self, name: str, default: Any) -> Any:
        """Of the type of `default`."""
        return self._settings.value(name, default, type(default))

    def set(self, name: str, value: object) -> None:
        self._settings.setValue(name, value)
        self._settings.sync()

    def recent_files(self) -> list[Path]:
        self._settings.sync()  # another window may have added some
        return [Path(str(name)) for name in self.get("recent", [])]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_files()])
        self.set("recent", [str(each) for each in paths][:_MOST_RECENT])

    def file_to_open(self, parent: QWidget, title: str, kinds: str) -> Path | None:
        dialog = QFileDialog(parent, title, self.get("folder", ""), f"{kinds};;All files (*)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        return self._chosen(dialog)

    def protect(self, what: str, is_open: Callable[[Path], bool]) -> None:
        """Make `file_to_save` refuse the files that `is_open` knows. It calls them `what`."""
        self._open_files.append((what, is_open))

    def file_to_save(
        self, parent: QWidget, title: str, name: str, *suffixes: str, own: Path | None = None
    ) -> Path | None:
        """Ask for a file to write. None if the user cancels, or chooses a file that is open.

        `own` is the file of the very thing that is being saved, and so may be chosen.
        """
        kinds = {f"{each.rpartition('.')[2].upper()} files (*{each})": each for each in suffixes}
        dialog = QFileDialog(parent, title, self.get("folder", ""), ";;".join(kinds))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffixes[0])
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        dialog.selectFile(
            "".join(c if c.isalnum() or c in " -_" else "-" for c in name) + suffixes[0]
        )
        path = self._chosen(dialog)
        if path is None or same_file(path, own):
            return path
        for what, is_open in self._open_files:
            if is_open(path):
                file = shortened(path.name, 60)
                tell(parent, f"{file} is {what}, so nothing was written. Choose another name.")
                return None
        return path

    def _chosen(self, dialog: QFileDialog) -> Path | None:
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path is not None:
            self.set("folder", str(path.parent))
        return path
