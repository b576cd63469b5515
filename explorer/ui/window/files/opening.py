"""Brings in files, pasted tables, samples and empty canvases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from explorer.core.dataset import Dataset
from explorer.core.errors import EncodingError
from explorer.core.paths import same_file
from explorer.core.progress import Progress
from explorer.core.settings import Recipe, Shape
from explorer.core.wording import listed
from explorer.scene.edits.pair import as_first_seen
from explorer.scene.edits.second_table import with_new_rows, with_test_table
from explorer.scene.history import Document, History
from explorer.scene.opening import (
    OPENING_SAMPLE,
    blank_documents_scene,
    blank_scene,
    generated_scene,
    sample_scene,
    table_scene,
    with_choices_of,
)
from explorer.scene.scene import Scene
from explorer.scene.storage.data import Json
from explorer.scene.storage.file import SCENE_FORMAT, decode_scene, read_json
from explorer.tables.formats.signatures import TABLE_PATTERNS, is_own_file
from explorer.tables.options import GUESS, Reading, ReadOptions
from explorer.ui.canvas.tool import tool_named
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.panels.data.import_dialog import ImportDialog
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import tell
from explorer.ui.window.extension import Extension
from explorer.ui.window.files.loading_overlay import LoadingOverlay
from explorer.ui.window.files.saving import Saver
from explorer.ui.window.preferences import Preferences
from explorer.ui.window.workspace import Workspace

Adjust: TypeAlias = Callable[[Scene], Scene]


@dataclass(frozen=True)
class _Table:
    """A table to be read, from a file or from the clipboard."""

    origin: Path | str
    options: ReadOptions = GUESS
    adjust: Adjust | None = None
    confirmed: bool = False  # the user has seen how it is read

    @property
    def name(self) -> str:
        return self.origin.name if isinstance(self.origin, Path) else "the pasted table"

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        from explorer.tables.reading import read_pasted, read_table

        if isinstance(self.origin, Path):
            return read_table(self.origin, options, progress)
        return read_pasted(self.origin, options, progress)


@dataclass(frozen=True)
class _Edit:
    label: str
    change: Adjust
    table: Path  # where its rows come from


@dataclass(frozen=True)
class _Loaded:
    content: object  # a Scene, an _Edit or an extension's document; None is "ask first"
    path: Path | None = None
    table: _Table | None = None


class Opener(QObject):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        preferences: Preferences,
        workspace: Workspace,
        saver: Saver,
        extensions: Sequence[Extension],
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self._workspace, self._saver, self._extensions = workspace, saver, extensions
        self._tables: WeakKeyDictionary[Document, _Table] = WeakKeyDictionary()
        self._placeholder: Document | None = None
        self._overlay: LoadingOverlay | None = None
        self._worker = Worker(self._store.workers, "Reading", needs_scikit_learn=False)
        self._worker.done.connect(self._take)
        self._worker.refused.connect(self._refuse)

    def start_with(self, path: Path, adjust: Adjust | None, options: ReadOptions | None) -> None:
        """The file takes the place of the empty scene that is shown while it is read."""
        self._placeholder = self._store.history.source
        self._overlay = LoadingOverlay(self._workspace)
        self._store.replaced.connect(self._remove_overlay)
        self.open_path(path, adjust, options or GUESS)

    def _remove_overlay(self) -> None:
        if self._overlay is not None:
            self._overlay.lift()
            self._overlay = None

    def choose_file(self) -> None:
        kinds = listed(["Tables", "scenes", *(f"{each.noun}s" for each in self._extensions)])
        if path := self._choose("Open", f"{kinds} ({TABLE_PATTERNS})"):
            self.open_path(path)

    def choose_import(self) -> None:
        if path := self._choose("Import", f"Tables ({TABLE_PATTERNS})"):
            self._ask_how(_Table(path))

    def choose_test_file(self) -> None:
        self._choose_second_table("Test on another file", with_test_table)

    def choose_new_rows(self) -> None:
        self._choose_second_table("Predict new rows", with_new_rows)

    def _choose_second_table(self, title: str, add: Callable[[Scene, Dataset], Scene]) -> None:
        if path := self._choose(title, f"Tables ({TABLE_PATTERNS})"):
            first = self._tables.get(self._store.history.source)
            data, options = self._store.scene.data, first.options if first else GUESS
            self._worker.request(object(), partial(_second_table, title, add, path, data, options))

    def _choose(self, title: str, kinds: str) -> Path | None:
        return self._preferences.file_to_open(self._window, title, kinds)

    def open_path(
        self, path: Path, adjust: Adjust | None = None, options: ReadOptions = GUESS
    ) -> None:
        if is_own_file(path):
            decoders = {each.format: each.decode for each in self._extensions}
            self._worker.request(object(), partial(_own_file, path, decoders, adjust))
        else:
            self._read(_Table(path, options, adjust))

    def open_document(self, document: object, path: Path | None = None) -> None:
        """Hand it to the extension whose kind it is."""
        self._fill_placeholder()
        next(each for each in self._extensions if isinstance(document, each.kind)).open(
            document, path
        )

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content is not None and content.urls() and content.urls()[0].isLocalFile():
            self.open_path(Path(content.urls()[0].toLocalFile()))
        elif (text := QApplication.clipboard().text()).strip():
            self._read(_Table(text))
        else:
            self._store.told.emit(
                "The clipboard holds no table. Copy cells in a spreadsheet first."
            )

    def _read(self, table: _Table) -> None:
        self._worker.request(object(), partial(_table, table))

    @property
    def can_read_again(self) -> bool:
        return self._store.history.source in self._tables

    def read_again(self) -> None:
        if self.can_read_again:
            self._ask_how(self._tables[self._store.history.source])
        else:
            self.choose_import()

    def _ask_how(self, table: _Table) -> None:
        workers = self._store.workers
        dialog = ImportDialog(table.name, table.read, table.options, workers, self._window)
        dialog.chosen.connect(partial(self._read_as, table))
        dialog.rejected.connect(self._fill_placeholder)
        dialog.open()

    def _read_as(self, table: _Table, options: ReadOptions) -> None:
        self._read(replace(table, options=options, confirmed=True))

    def _take(self, loaded: _Loaded) -> None:
        content, table = loaded.content, loaded.table
        if isinstance(content, _Edit):
            self._remove_overlay()
            if self._store.edit(content.label, content.change, handmade=False):
                self._store.history.source.tables.add(content.table)
        elif content is None and table is not None:
            self._ask_how(table)
        elif isinstance(content, Scene) and table is None:
            self._take_scene(content, loaded.path)
        elif isinstance(content, Scene) and table is not None:
            own, earlier = self._store.own.scene, self._tables.get(self._store.own.source)
            scene = content if table.adjust else with_choices_of(own, content)
            if earlier is not None and earlier.origin == table.origin:  # it is read again
                scene = replace(scene, results=own.results, report=own.report)
            if self.replace_work("Open a table", scene, handmade=loaded.path is None):
                self._tables[self._store.history.source] = table
                self._store.history.source.tables.update(filter(None, [loaded.path]))
        else:
            self.open_document(content, loaded.path)
        if loaded.path is not None:
            self._preferences.remember(loaded.path)

    def _take_scene(self, scene: Scene, path: Path | None) -> None:
        own = self._store.own
        was_unsaved = own.unsaved
        if not self._may_replace():
            return
        if was_unsaved and not own.unsaved and same_file(own.path, path):
            scene = own.scene  # the file has just been written, after it was read
        self._replace("Open a scene", scene, path, handmade=False)

    def _refuse(self, reason: str) -> None:
        self._fill_placeholder()
        if reason == self._worker.cancelled_text:
            self._store.announced.emit(reason)
        else:
            tell(self._window, reason)

    def _fill_placeholder(self) -> None:
        if self._store.history.source is self._placeholder:
            self.replace_work("", sample_scene(OPENING_SAMPLE))

    def replace_work(
        self,
        label: str,
        scene: Scene,
        path: Path | None = None,
        handmade: bool = False,
    ) -> bool:
        """False if the user would rather keep the unsaved work."""
        if not self._may_replace():
            return False
        self._replace(label, scene, path, handmade)
        return True

    def _may_replace(self) -> bool:
        self._remove_overlay()
        may_leave = all(each.confirm_leaving() for each in self._extensions)
        return may_leave and self._saver.confirm_discard()

    def _replace(self, label: str, scene: Scene, path: Path | None, handmade: bool) -> None:
        store = self._store
        self._worker.cancel()  # a file that is still being read would replace this in its turn
        store.come_back()
        if self._placeholder is not None and store.history.undo_label is None and not handmade:
            store.swap_history(History(scene, path))
        else:
            store.open(label, scene, path, handmade)
        self._placeholder = None
        if not tool_named(store.view.tool).suits(scene):
            store.edit_view(tool="point")

    def _replace_data(self, label: str, scene: Scene) -> None:
        """During a visit, other data can be tried without ending it."""
        if self._store.put_aside is None:
            self.replace_work(label, scene)
        else:
            self._worker.cancel()
            self._store.open(label, scene)

    def open_sample(self, name: str) -> None:
        self._replace_data("Open a sample", with_choices_of(self._store.scene, sample_scene(name)))

    def generate(self, shape: Shape) -> None:
        scene = generated_scene(Recipe(shape))
        self._replace_data("Generate points", with_choices_of(self._store.scene, scene))

    def new_canvas(self, blank: Callable[[], Scene] = blank_scene) -> None:
        if self.replace_work("New canvas", with_choices_of(self._store.own.scene, blank())):
            self._store.edit_view(tool="point")

    def new_documents(self) -> None:
        if self.replace_work("New documents", blank_documents_scene()):
            self._workspace.open_tab("documents").sentence.setFocus()


def _own_file(
    path: Path, decoders: Mapping[str, Callable[[Json], object]], adjust: Adjust | None, task: Task
) -> _Loaded:
    content = read_json(path, {SCENE_FORMAT: decode_scene, **decoders})
    return _Loaded(adjust(content) if adjust and isinstance(content, Scene) else content, path)


def _table(table: _Table, task: Task) -> _Loaded:
    try:
        reading = table.read(table.options, task.progress)
    except EncodingError:
        return _Loaded(None, table=table)  # the dialog offers the encodings
    if reading.doubts and not table.confirmed:
        return _Loaded(None, table=table)
    scene = as_first_seen(table_scene(reading.data))
    path = table.origin if isinstance(table.origin, Path) else None
    return _Loaded(table.adjust(scene) if table.adjust else scene, path, table)


def _second_table(
    title: str,
    add: Callable[[Scene, Dataset], Scene],
    path: Path,
    first: Dataset,
    options: ReadOptions,
    task: Task,
) -> _Loaded:
    from explorer.tables.reading import read_second_table

    other = read_second_table(path, first, options, task.progress)
    return _Loaded(_Edit(title, lambda scene: add(scene, other), path))
