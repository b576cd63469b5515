"""How a package above `ui` adds its own kind of document to the window."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Signal

from explorer.scene.storage.data import Json
from explorer.ui.actions import Menu


class Extension(QObject):
    """A kind of document that the window opens, autosaves and asks about, with its menus.

    Append the subclass to `EXTENSIONS`. Each `MainWindow` calls it with itself, once all its parts
    exist but the menus and the recovery bar. It may add widgets to the window's `stage`, beside
    the workspace, and to its `footer`. It shows a scene and a view with `Store.visit`.

    Attributes:
        noun: What the document is called, in lower case. It also names the autosaved file.
        kind: The document's type, a frozen value.
        format: The "format" entry of its JSON files.
    """

    noun: ClassVar[str]
    kind: ClassVar[type]
    format: ClassVar[str]
    changed = Signal()  # its `title`, or the state of its menu entries

    def decode(self, entries: Json) -> Any:
        """The document in a file's entries, or an InputError. It runs on a worker."""
        raise NotImplementedError

    def save(self, path: Path, document: Any) -> None:
        """Write the document, or raise an InputError. It runs on the autosave's thread."""
        raise NotImplementedError

    def open(self, document: Any, path: Path | None) -> None:
        """Show a document that the user has opened."""
        raise NotImplementedError

    def menus(self) -> list[Menu]:
        """They stand before Help."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        """The window's title while the document is on show, and otherwise ""."""
        raise NotImplementedError

    def unsaved(self) -> Any:
        """The document that has unsaved changes, or None. Emit `Store.work_changed` on edits."""
        raise NotImplementedError

    def confirm_recovery(self) -> bool:
        """Whether a recovered document may replace the unsaved one. It may ask the user."""
        raise NotImplementedError

    def recover(self, document: Any) -> None:
        """Take up an autosaved document, as unsaved work."""
        raise NotImplementedError

    def confirm_leaving(self) -> bool:
        """Whether the user's own work may take the place of what it shows. It may ask the user."""
        raise NotImplementedError

    def confirm_discard(self) -> bool:
        """Whether the window may close. It may ask the user."""
        raise NotImplementedError

    def keep_now(self) -> None:
        """Write at once whatever it keeps by itself. Called on closing, and after a failure."""
        raise NotImplementedError


EXTENSIONS: list[Callable[[Any], Extension]] = []
