"""What is remembered between runs, and the file dialogs that start where the last one ended."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

_MOST_RECENT = 10


def own_folder() -> Path:
    """Where this user's preferences, autosaves and log are kept."""
    location = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(QStandardPaths.writableLocation(location)) / "boundary-explorer"


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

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

    def file_to_save(self, parent: QWidget, title: str, name: str, *suffixes: str) -> Path | None:
        kinds = {f"{each.rpartition('.')[2].upper()} files (*{each})": each for each in suffixes}
        dialog = QFileDialog(parent, title, self.get("folder", ""), ";;".join(kinds))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffixes[0])
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        dialog.selectFile(
            "".join(c if c.isalnum() or c in " -_" else "-" for c in name) + suffixes[0]
        )
        return self._chosen(dialog)

    def _chosen(self, dialog: QFileDialog) -> Path | None:
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path is not None:
            self.set("folder", str(path.parent))
        return path
