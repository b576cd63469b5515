"""Plays a lesson in the window, with the user's own work put aside."""

from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.scene.history import History, file_stamp
from explorer.teaching.homework.hand_in import Answer, encode_answer
from explorer.teaching.homework.students import personal_step
from explorer.teaching.lessons.file import bundled_lesson
from explorer.teaching.lessons.lesson import Arrangement, Lesson, Step
from explorer.teaching.player.arranging import Arranger
from explorer.teaching.player.overview import Overview
from explorer.teaching.player.reading import ShownStep
from explorer.teaching.player.stage import LessonStage
from explorer.teaching.player.strip import LessonStrip
from explorer.ui.state.store import Store
from explorer.ui.window.workspace import Workspace
from explorer.view.hiding import NOTHING, SCORES
from explorer.view.view import View

_LAYOUT = attrgetter("controls", "tab", "tool", "walk")


@dataclass(frozen=True)
class _PutAside:
    mode: View
    wanted: dict[str, bool]
    widths: list[int]
    tab: str
    arrangement: Arrangement


@dataclass
class _Visit:
    """What has been done on a step, which is there again on coming back to it."""

    step: Step  # with the student's own points
    history: History
    typed: str = ""


class LessonPlayer(QObject):
    moved = Signal()
    opened = Signal()  # a lesson was started from the menu or a file
    answered = Signal()  # something was typed or ticked
    solved = Signal(object)  # the Step whose question has been met
    leaving_step = Signal()
    ended = Signal()  # before another lesson starts, too

    def __init__(self, store: Store, workspace: Workspace, strip: LessonStrip) -> None:
        super().__init__(workspace)
        self._store, self._workspace, self._strip = store, workspace, strip
        self.stage = LessonStage(store, workspace, strip.page)
        self.arranger = Arranger(store, workspace)
        workspace.dock = strip.dock
        self.usual_controls: frozenset[str] | None = None  # those shown outside a lesson
        self.playing: Lesson | None = None
        self.path: Path | None = None
        self.stamp: tuple[int, int] | None = None  # of that file, when it was read
        self.index = 0
        self.student = ""  # whose own points are shown
        self.revealed = False
        self.put_aside: _PutAside | None = None
        self._visits: dict[int, _Visit] = {}
        strip.clicked_on.connect(self.click)
        strip.left.connect(self.leave)
        strip.overview_wanted.connect(self.show_overview)
        strip.answered.connect(self._take_answer)
        strip.met.connect(self.solved)

    @property
    def step(self) -> Step | None:
        return None if self.playing is None else self.playing.steps[self.index]

    @property
    def title(self) -> str:
        """Empty outside a lesson."""
        return " – ".join(filter(None, (self.playing.title, self.student))) if self.playing else ""

    def play_bundled(self, name: str) -> None:
        self.play(bundled_lesson(name))

    def play(self, lesson: Lesson, path: Path | None = None) -> None:
        self.stamp = file_stamp(path) if path else None
        self.show(lesson, path, 0)
        self.opened.emit()

    def show(
        self,
        lesson: Lesson,
        path: Path | None,
        index: int,
        student: str = "",
        answers: dict[int, Answer] | None = None,
    ) -> None:
        """Start afresh at a step, with the `answers` that `student` has given so far."""
        store, workspace = self._store, self._workspace
        if self.put_aside is None:
            store.put_aside = store.history
            self.put_aside = _PutAside(
                store.view,
                dict(workspace.wanted),
                list(workspace.widths),
                workspace.inspector.current,
                self.arranger.arrangement(every_tab=True),
            )
        self._end()
        self.playing, self.path, self.student = lesson, path, student
        for place, answer in (answers or {}).items():
            visit = self._visit(place)
            visit.typed = answer.text
            if answer.scene != visit.step.scene:  # as an edit, so that Undo gives the start back
                visit.history.edit("Your earlier work", answer.scene)
        self._enter(index)

    def _end(self) -> None:
        if self.playing is not None:
            self.leaving_step.emit()
            self.ended.emit()
        self._visits = {}

    def _visit(self, index: int) -> _Visit:
        assert self.playing is not None
        if index not in self._visits:
            step = personal_step(self.playing.steps[index], self.student)
            self._visits[index] = _Visit(step, History(step.scene))
        return self._visits[index]

    @property
    def visited(self) -> list[int]:
        return list(self._visits)

    def answer_on(self, index: int) -> tuple[Step, Answer]:
        """The step as this student has it, and what they have made of it."""
        visit = self._visit(index)
        return visit.step, Answer(visit.typed, visit.history.scene)

    @property
    def _shown(self) -> ShownStep:
        assert self.playing is not None
        visit = self._visit(self.index)
        return ShownStep(
            self.playing, self.index, visit.step, self.revealed, visit.typed, self.student
        )

    def go_to(self, index: int, revealed: bool = False) -> None:
        if self.playing is None or not 0 <= index < len(self.playing.steps):
            return
        self.leaving_step.emit()
        step = self.playing.steps[index]
        if step.walk and step.question is None:  # or a sweep would already be at its end
            self._visits.pop(index, None)
        self._enter(index, revealed and self.playing.can_reveal(index))

    def restart_step(self) -> None:
        """It can be undone, and what was typed for homework stays."""
        if self.playing is None:
            return
        visit = self._visit(self.index)
        if not self.playing.homework:
            visit.typed = ""
        if visit.history.undo_label is not None:
            self._store.open("Start again", visit.step.scene)
        self._enter(self.index)

    def _enter(self, index: int, revealed: bool = False) -> None:
        assert self.put_aside is not None
        self.index, self.revealed = index, revealed
        shown, workspace = self._shown, self._workspace
        self._strip.shown = None  # its old figures are not to be read off the new scene
        workspace.widths = list(self.put_aside.widths)
        workspace.setVisible(shown.step.text_place != "alone")
        self.arranger.enter(shown.step, self._visit(index).history, shown.hidden)
        self._show(afresh=True)
        self.stage.enlarger.enlarge(shown.step.arrangement.enlarged)
        if not self.stage.enlarger.isVisible():
            workspace.area.active.setFocus()

    def _show(self, afresh: bool = False) -> None:
        shown = self._shown
        unseen = SCORES if shown.step.text_place == "alone" else NOTHING  # for the status bar
        self._store.edit_view(hidden=shown.hidden | unseen)
        self.stage.make_room(shown.step.text_place)  # or showing the page would widen the window
        self._strip.show_step(shown, afresh)
        self.stage.place_text(shown.step.text_place)
        self._strip.back.setEnabled(self.can_click(-1))
        self._strip.next.setEnabled(self.can_click(1))
        self.moved.emit()

    def _take_answer(self, text: str) -> None:
        if self.playing is not None:
            self._visit(self.index).typed = text
            self._strip.show_step(self._shown, afresh=False)
            self.answered.emit()

    def as_seen(self, step: Step) -> Step:
        """The step with all that the window shows at present."""
        step = self.arranger.as_seen(step)
        return replace(
            step, arrangement=replace(step.arrangement, enlarged=self.stage.enlarger.name)
        )

    def make_way(self, dialog: QWidget, way_back: str) -> None:
        """Hide a dialog that covers the step, since it cannot go behind the window."""
        if dialog.frameGeometry().contains(self.stage.mapToGlobal(self.stage.rect().center())):
            dialog.hide()
            self.stage.activateWindow()
            self._store.announced.emit(way_back)

    def follow(self, lesson: Lesson) -> None:
        """The lesson on show has been edited. The scene stays as the user has it."""
        before, shown = self.playing, self.step
        if before is None or shown is None:
            return
        if not lesson.steps:
            self.leave()
            return
        places = [place for place, each in enumerate(lesson.steps) if each is shown]
        # Under a student's name it starts afresh, since an author's edits are no answers.
        if self.student or (not places and len(lesson.steps) != len(before.steps)):
            self.show(lesson, self.path, min(self.index, len(lesson.steps) - 1))
            return
        visit = self._visit(self.index)
        self.playing, self.index = lesson, places[0] if places else self.index
        visit.step = step = lesson.steps[self.index]
        self._visits = {self.index: visit}
        if _LAYOUT(step) != _LAYOUT(shown):
            self.arranger.enter(step, visit.history, self._shown.hidden)
        self._show()

    def can_click(self, by: int) -> bool:
        if self.playing is None:
            return False
        within = self._shown.awaits_reveal if by > 0 else self.revealed
        return within or bool(self._shown.step.walk) or self.can_skip(by)

    def can_skip(self, by: int) -> bool:
        return self.playing is not None and 0 <= self.index + by < len(self.playing.steps)

    def click(self, by: int) -> None:
        """One press of a clicker: it reveals, then walks, and then goes to the next step."""
        if self.playing is None:
            return
        waiting = self._shown.awaits_reveal
        if not waiting and self._walk(by):
            return
        if waiting if by > 0 else self.revealed:
            self.revealed = by > 0
            self._show()
        else:
            self.go_to(self.index + by, revealed=by < 0)

    def _walk(self, by: int) -> bool:
        """Whether the press was used up."""
        step = self._shown.step
        walkable = self.arranger.walkable(step.walk)
        if walkable is None or not self._workspace.inspector.shows_panel:
            return False
        own = walkable.walk_stops()
        if not own:  # while it is being worked out, a quick press must not skip it
            return by > 0 and not self._store.workers.idle
        stops = sorted(min(max(stop, own[0]), own[-1]) for stop in step.stops) or own
        here, start = walkable.walk_place(), walkable.walk_start()
        if by > 0:
            there = next((stop for stop in stops if stop > here), None)
        else:
            there = max([start, *(stop for stop in stops if stop < here)]) if here > start else None
        if there is not None:
            walkable.walk_to(there)
        return there is not None and walkable.walk_place() != here

    def answered_steps(self) -> list[int]:
        answered = []
        for index, question in self.playing.questions().items() if self.playing else ():
            step, answer = self.answer_on(index)
            changed = bool(encode_answer(step, answer))
            if answer.text.strip() if question.is_written else changed:
                answered.append(index)
        return answered

    def show_overview(self) -> None:
        if self.playing is None:
            return
        answered = self.answered_steps() if self.playing.homework else []
        overview = Overview(self.stage, self.playing, self.index, answered, self._store.theme)
        overview.chosen.connect(self.go_to)
        overview.show()
        overview.setFocus()

    def leave(self) -> None:
        own, workspace, store = self.put_aside, self._workspace, self._store
        history = store.put_aside
        if own is None or history is None:
            return
        self._end()
        self.playing = self.put_aside = self.path = store.put_aside = None
        self._strip.show_nothing()
        self.stage.enlarger.enlarge("")
        self.stage.place_text("below")
        workspace.wanted = own.wanted
        store.edit_view(side=0, label=0)
        store.swap_history(history)
        store.edit_view(**vars(replace(own.mode, controls=self.usual_controls, side=0, label=0)))
        self.arranger.set_up(own.arrangement, own.tab)
        self.moved.emit()
