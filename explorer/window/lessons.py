"""Plays a lesson in the window, with the user's own work put aside."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from explorer.lessons.file import bundled_lesson
from explorer.lessons.lesson import Lesson, Step
from explorer.panels.lessons.strip import LessonStrip
from explorer.qt.highlights import Highlights
from explorer.qt.store import Mode, Store
from explorer.scene.history import History
from explorer.window.workspace import Workspace


@dataclass(frozen=True)
class _PutAside:
    mode: Mode
    wanted: dict[str, bool]
    tab: str


class LessonPlayer(QObject):
    moved = Signal()

    def __init__(self, store: Store, workspace: Workspace, strip: LessonStrip) -> None:
        super().__init__(workspace)
        self._store, self._workspace, self._strip = store, workspace, strip
        self.usual_controls: frozenset[str] | None = None  # those shown outside a lesson
        self.playing: Lesson | None = None
        self.path: Path | None = None
        self.index = 0
        self.put_aside: _PutAside | None = None
        strip.stepped.connect(self.step_by)
        strip.left.connect(self.leave)

    @property
    def step(self) -> Step | None:
        return None if self.playing is None else self.playing.steps[self.index]

    def play_bundled(self, name: str) -> None:
        self.play(bundled_lesson(name))

    def play(self, lesson: Lesson, path: Path | None = None, index: int = 0) -> None:
        store, workspace = self._store, self._workspace
        if self.put_aside is None:
            tab = workspace.inspector.current
            store.put_aside = store.history
            self.put_aside = _PutAside(store.mode, dict(workspace.wanted), tab)
        self.playing, self.path, self.index = lesson, path, index
        step = lesson.steps[index]
        self._strip.show_step(lesson, index)
        table = step.controls is not None and "table" in step.controls
        workspace.wanted = {"controls": True, "tabs": True, "table": table}
        store.set_mode(tool=step.tool, label=0, side=0, controls=step.controls)
        store.swap_history(History(step.scene))
        store.highlight(**vars(Highlights()))
        workspace.inspector.open_tab(step.tab or "why")
        workspace.arrange()
        workspace.area.active.setFocus()
        self.moved.emit()

    def follow(self, lesson: Lesson) -> None:
        """The lesson on show has been edited. The scene stays as the user has it."""
        places = [place for place, each in enumerate(lesson.steps) if each is self.step]
        rewritten = self.playing is not None and len(lesson.steps) == len(self.playing.steps)
        if not lesson.steps:
            self.leave()
        elif not (places or rewritten):
            self.play(lesson, self.path, min(self.index, len(lesson.steps) - 1))
        else:
            self.playing, self.index = lesson, places[0] if places else self.index
            self._strip.show_step(lesson, self.index)
            self._store.set_mode(controls=lesson.steps[self.index].controls)
            self.moved.emit()

    def can_step_by(self, steps: int) -> bool:
        return self.playing is not None and 0 <= self.index + steps < len(self.playing.steps)

    def step_by(self, steps: int) -> None:
        """0 starts the step again."""
        if self.playing is not None and self.can_step_by(steps):
            self.play(self.playing, self.path, self.index + steps)

    def leave(self) -> None:
        own, workspace = self.put_aside, self._workspace
        history = self._store.put_aside
        if own is None or history is None:
            return
        self.playing = self.put_aside = self.path = self._store.put_aside = None
        self._strip.show_nothing()
        workspace.wanted = own.wanted
        self._store.set_mode(side=0, label=0)
        self._store.swap_history(history)
        self._store.set_mode(**vars(own.mode) | {"controls": self.usual_controls})
        workspace.inspector.open_tab(own.tab)
        workspace.arrange()
        self.moved.emit()
