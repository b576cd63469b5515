"""The program's own folder. It needs no widgets, so the commands can use it without a screen."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths


def own_folder() -> Path:
    """Where this user's preferences, autosaves, homework, typed marks and log are kept."""
    location = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(QStandardPaths.writableLocation(location)) / "boundary-explorer"
