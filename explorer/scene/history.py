"""Undo and redo, and whether there is work that has not been saved."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.core.dataset import Dataset, new_dataset
from explorer.scene.data_change import DataChange, difference
from explorer.scene.scene import Scene

_NO_DATA = new_dataset("", (), None, ())


@dataclass(eq=False)
class Document:
    """Shared by all the steps since one opening: where they save to, and which one was saved."""

    path: Path | None = None
    saved: "Revision | None" = None
    stamp: tuple[int, int] | None = None  # of the file, as it was last read or written
    tables: set[Path] = field(default_factory=set)  # the files that its rows were read from


def file_stamp(path: Path) -> tuple[int, int] | None:
    """The time of the file's last change and its size, or None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True, eq=False)
class Revision:
    """Identifies one state of a document, so that it can be told from the saved one."""

    source: Document = field(default_factory=Document)
    handmade: bool = False  # its data holds edits that no file or generator could give back

    def mark_saved(self, path: Path) -> None:
        self.source.path, self.source.saved, self.source.stamp = path, self, file_stamp(path)


@dataclass(frozen=True)
class _Step:
    """A scene to return to. Once packed, its data is a change to that of the scene after it."""

    label: str
    scene: Scene
    revision: Revision
    packed: bool = False
    change: DataChange | None = None  # None, if packed, where the data did not change

    def pack(self, after: Dataset) -> "_Step":
        if self.packed:
            return self
        change = None if after is self.scene.data else difference(after, self.scene.data)
        return replace(self, scene=replace(self.scene, data=_NO_DATA), packed=True, change=change)

    def unpack(self, after: Dataset) -> Scene:
        if not self.packed:
            return self.scene
        return replace(self.scene, data=self.change.apply(after) if self.change else after)


class History:
    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        self.scene = scene
        self._revision = Revision()
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._gesture: Hashable | None = None
        self.mid_gesture = False  # the last edit went into the step before it
        if path is not None:
            self.mark_saved(path)

    @property
    def source(self) -> Document:
        return self._revision.source

    @property
    def path(self) -> Path | None:
        """The scene file that this work belongs to."""
        return self._revision.source.path

    @property
    def unsaved(self) -> bool:
        """Whether closing would lose work: edited points, results, notes, or a changed file."""
        revision = self._revision
        if self.path:
            return revision is not revision.source.saved
        return revision.handmade or self.scene.has_written_work

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    @property
    def revision(self) -> Revision:
        return self._revision

    def mark_saved(self, path: Path) -> None:
        self._revision.mark_saved(path)
        self.end_gesture()

    def edit(
        self, label: str, scene: Scene, gesture: Hashable | None = None, handmade: bool = True
    ) -> None:
        """Make `scene` the current one. Consecutive edits with the same `gesture` undo as one."""
        handmade = self._revision.handmade or (handmade and scene.data is not self.scene.data)
        scene = _with_edit_noted(self.scene, scene, label)
        self._advance(label, scene, Revision(self._revision.source, handmade), gesture)

    def open(self, label: str, scene: Scene, path: Path | None, handmade: bool = False) -> None:
        self._advance(label, scene, Revision(Document(), handmade), None)
        if path is not None:
            self.mark_saved(path)

    def _advance(
        self, label: str, scene: Scene, revision: Revision, gesture: Hashable | None
    ) -> None:
        self.mid_gesture = gesture is not None and gesture == self._gesture
        if not self.mid_gesture:
            self._remember(self._undo, label)
        self._redo.clear()
        self.scene, self._revision, self._gesture = scene, revision, gesture

    def _remember(self, steps: list[_Step], label: str) -> None:
        # The newest step stays whole, since a stroke may still be changing the scene after it.
        if steps:
            steps[-1] = steps[-1].pack(self.scene.data)
        steps.append(_Step(label, self.scene, self._revision))

    def end_gesture(self) -> None:
        self._gesture, self.mid_gesture = None, False

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _travel(self, origin: list[_Step], other: list[_Step]) -> None:
        if not origin:
            return
        step = origin.pop()
        scene = step.unpack(self.scene.data)
        if step.revision.source is self._revision.source and same_view(scene, self.scene):
            scene = replace(scene, view=self.scene.view)  # panning is not undone
        self._remember(other, step.label)
        self.scene, self._revision = scene, step.revision
        self.end_gesture()


def _with_edit_noted(before: Scene, after: Scene, label: str) -> Scene:
    """Notes an edit of the table in `data_edits`, from which a report tells what was done to it."""
    restored = any(result.scene.data is after.data for result in after.results)
    if after.data is before.data or restored:
        return after
    if after.recipe not in (None, before.recipe):  # the points are new
        return replace(after, data_edits=())
    return replace(after, data_edits=tuple(dict.fromkeys((*after.data_edits, label))))


def same_view(first: Scene, second: Scene) -> bool:
    """Whether a view of one scene makes sense for the other."""
    return (
        first.features.axes == second.features.axes
        and first.model_view == second.model_view
        and first.recipe == second.recipe
    )
