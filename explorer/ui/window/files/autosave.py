"""Keeps a copy of unsaved work, in a folder that belongs to one window while it runs."""

import shutil
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QLockFile, QSysInfo

from explorer.core.errors import InputError
from explorer.scene.scene import Scene
from explorer.scene.storage.file import SCENE_FORMAT, read_json, save_scene
from explorer.scene.storage.large_scene import LargeSceneWriter, decode_autosaved, is_large
from explorer.ui.window.extension import Extension

# Unsaved documents, by the extension that each belongs to.
Documents: TypeAlias = dict[Extension, object]


class AutosaveFolder:
    """The autosaved scene and lesson of one window, locked for as long as that window runs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._scene = folder / "scene.json"
        self._lock = QLockFile(str(folder.with_suffix(".lock")))
        self._large = LargeSceneWriter(self._scene)
        self.other_computer = ""  # where its window ran, and may still be running
        self._lock.setStaleLockTime(0)  # stale only when its process has gone

    def claim(self) -> bool:
        """Lock the folder for this window. False if a running window has it."""
        return self._lock.isLocked() or self._lock.tryLock(0)

    def take_over(self) -> bool:
        """As `claim`, but also breaks another computer's lock, which cannot be checked."""
        if self.claim():
            return True
        _, host, _ = self._lock.getLockInfo()
        if host and host != QSysInfo.machineHostName() and self._lock.removeStaleLockFile():
            self.other_computer = host
        return self.claim()

    def release(self) -> None:
        self._lock.unlock()

    @property
    def written(self) -> datetime | None:
        times = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError):  # its window may delete it at any moment
                times.append(path.stat().st_mtime)
        return datetime.fromtimestamp(max(times)) if times else None

    def _file_of(self, extension: Extension) -> Path:
        return self.folder / f"{extension.noun}.json"

    def write(self, scene: Scene | None, documents: Documents) -> None:
        if scene is None and all(each is None for each in documents.values()):
            self.discard()
            return
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        self.folder.mkdir(exist_ok=True)
        if scene is None:
            self._scene.unlink(missing_ok=True)
        elif is_large(scene.data):
            self._large.write(scene)
        else:
            save_scene(self._scene, scene)
        for extension, document in documents.items():
            if document is None:
                self._file_of(extension).unlink(missing_ok=True)
            else:
                extension.save(self._file_of(extension), document)

    def read(self, extensions: Sequence[Extension]) -> tuple[Scene | None, Documents]:
        decoders = {SCENE_FORMAT: partial(decode_autosaved, self.folder)}
        scene = read_json(self._scene, decoders) if self._scene.exists() else None
        kept = (each for each in extensions if self._file_of(each).exists())
        return scene, {e: read_json(self._file_of(e), {e.format: e.decode}) for e in kept}

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


class Autosave:
    def __init__(self, folder: Path, failed: Callable[[str], object]) -> None:
        """`failed` is called on the writing thread, once for each new cause."""
        self._folder, self._failed = folder, failed
        self._slot = AutosaveFolder(folder / uuid.uuid4().hex)
        self._writer = ThreadPoolExecutor(1)  # one thread, so that writes keep their order
        self._kept: tuple[Scene | None, Documents] = (None, {})
        self._latest: Future[None] | None = None
        self._recovered: list[AutosaveFolder] = []  # to be discarded once this window has a copy
        self.failure = ""  # why the last write failed, or ""

    def keep(
        self, scene: Scene | None, documents: Documents, then_discard: AutosaveFolder | None = None
    ) -> None:
        """Write in the background; None means nothing unsaved. Then delete `then_discard`."""
        kept_scene, kept = self._kept
        edited = any(documents[each] is not kept.get(each) for each in documents)
        if then_discard or scene is not kept_scene or edited:
            self._kept = (scene, documents)
            self._latest = self._writer.submit(self._write, scene, documents, then_discard)

    def try_again(self) -> None:
        """Repeat the last write if it failed, unless another is under way."""
        if self.failure and self._latest is not None and self._latest.done():
            self._latest = self._writer.submit(self._write, *self._kept, None)

    def _write(
        self, scene: Scene | None, documents: Documents, then_discard: AutosaveFolder | None
    ) -> None:
        if then_discard is not None:
            self._recovered.append(then_discard)
        try:
            self._slot.write(scene, documents)
        except (InputError, OSError) as error:
            earlier, self.failure = self.failure, f"Unsaved work cannot be autosaved. {error}"
            if self.failure != earlier:
                self._failed(self.failure)
            return
        self.failure = ""
        while self._recovered:
            self._recovered.pop().discard()

    def abandoned(self) -> AutosaveFolder | None:
        """The newest work of a window that did not close, now claimed by this one."""
        folders = [each for each in self._folder.glob("*") if each.is_dir()]
        slots = [AutosaveFolder(folder) for folder in folders if folder != self._slot.folder]
        for slot in sorted(slots, key=lambda each: each.written or datetime.min, reverse=True):
            if slot.take_over():
                if slot.written:
                    return slot
                slot.discard()
        return None

    def flush(self) -> None:
        self._writer.submit(int).result()

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        self._latest = None
        self._slot.discard()
