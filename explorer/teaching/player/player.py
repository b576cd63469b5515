"""Plays a lesson in the window, with the user's own work put aside."""

from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.scene.history import History, file_stamp
from explorer.scene.scene import Scene
from explorer.scene.storage.file import storable
from explorer.teaching.homework.hand_in import Answer, encode_answer
from explorer.teaching.homework.students import personal_step
from explorer.teaching.lessons.file import bundled_lesson
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.player.bookmarks import Bookmarks
from explorer.teaching.player.overview import Overview
from explorer.teaching.player.reading import ShownStep
from explorer.teaching.player.stage import TextPlacer
from explorer.teaching.player.strip import LessonStrip
from explorer.teaching.player.views import next_stop, opening_view
from explorer.ui.state.walks import WALKS, place_in, walk_to
from explorer.ui.widgets.dialogs import ask
from explorer.ui.widgets.keys import key_name
from explorer.ui.widgets.text import shortened
from explorer.ui.window.main_window import MainWindow
from explorer.view.hiding import NOTHING, SCORES

_EDITED_IN_FORM = attrgetter("controls", "tab", "tool", "walk", "beside")  # of a step's view
_LEAVE, _STAY = "Leave the lesson", "Stay"


@dataclass
class _StepWork:
    """What has been done on a step, which is there again on coming back to it."""

    step: Step  # with the student's own points
    history: History
    typed: str = ""


class LessonPlayer(QObject):
    """Shows a step by setting its scene and view in the store, and its text in the strip."""

    moved = Signal()
    opened = Signal()  # a lesson was started from the menu or a file
    answered = Signal()  # something was typed or ticked
    solved = Signal(object)  # the Step whose question has been met
    leaving_step = Signal()
    ended = Signal()  # before another lesson starts, too

    def __init__(self, window: MainWindow, strip: LessonStrip) -> None:
        super().__init__(window)
        store, workspace = window.store, window.workspace
        self._window, self._store, self._workspace, self._strip = window, store, workspace, strip
        self._placer = TextPlacer(window.across, workspace, strip.page)
        window.footer.addWidget(strip)
        workspace.dock = strip.dock
        self.playing: Lesson | None = None
        self.path: Path | None = None
        self.stamp: tuple[int, int] | None = None  # of that file, when it was read
        self.index = 0
        self.student = ""  # whose own points are shown
        self.revealed = False
        self._walk_start = 0.0
        self._work: dict[int, _StepWork] = {}
        self._bookmarks = Bookmarks(window.preferences)
        self._opened: Lesson | None = None  # by the user, and not for a preview or for marking
        store.coming_back.connect(self._stop)
        store.edit_checks.append(self._require_same_classifiers)
        strip.clicked_on.connect(self.click)
        strip.left.connect(self.leave)
        strip.lesson_wanted.connect(self.play_bundled)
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

    @property
    def presented(self) -> bool:
        return self.playing is not None and self._window.display.presenting

    def _require_same_classifiers(self, before: Scene, after: Scene) -> None:
        """On a step that does not offer the choice, whose text would then make no sense."""
        changed = list(map(type, before.models)) != list(map(type, after.models))
        if changed and not self._store.view.shows("algorithm"):
            titles = listed(list(dict.fromkeys(model.title for model in before.models)))
            raise InputError(f"This step is about {titles}. Leave the lesson to try other models.")

    def play_bundled(self, name: str) -> None:
        self.play(bundled_lesson(name))

    def play(self, lesson: Lesson, path: Path | None = None) -> None:
        """Go on from the step at which it was last left."""
        if not self.confirm_leaving():
            return
        self.stamp, self._opened = file_stamp(path) if path else None, lesson
        self.show(lesson, path, 0 if lesson.homework else self._bookmarks.find(lesson, path))
        if self.index:
            self._store.announced.emit(
                f"You left this lesson at step {self.index + 1}. "
                f"{key_name('Ctrl+Home')} goes to the first step."
            )
        self.opened.emit()

    def place_for(self, student: str) -> int:
        """Where a student goes on with this homework, once they have given their name."""
        assert self.playing is not None
        return self.index or self._bookmarks.find(self.playing, self.path, student)

    def confirm_leaving(self) -> bool:
        """Asks during a lecture, and in the middle of a lesson. Homework keeps itself."""
        if (lesson := self.playing) is None:
            return True
        steps = len(lesson.steps)
        midway = lesson is self._opened and not lesson.homework and 0 < self.index < steps - 1
        if not (midway or self.presented):
            return True
        question = (
            f"This leaves “{shortened(lesson.title, 60)}” at step {self.index + 1} of {steps}."
        )
        # A clicker's Enter must not give the answer.
        return ask(self._window, question, (_LEAVE, _STAY), default=_STAY) == _LEAVE

    def show(
        self,
        lesson: Lesson,
        path: Path | None,
        index: int,
        student: str = "",
        answers: dict[int, Answer] | None = None,
    ) -> None:
        """Start afresh at a step, with the `answers` that `student` has given so far."""
        self._end()
        self.playing, self.path, self.student = lesson, path, student
        for place, answer in (answers or {}).items():
            work = self._work_on(place)
            work.typed = answer.text
            if answer.scene != work.step.scene:  # as an edit, so that Undo gives the start back
                work.history.edit("Your earlier work", answer.scene)
        self._enter(index)

    def _end(self) -> None:
        if self.playing is not None:
            self.leaving_step.emit()
            self.ended.emit()
        self._work = {}

    def _work_on(self, index: int) -> _StepWork:
        assert self.playing is not None
        if index not in self._work:
            step = personal_step(self.playing.steps[index], self.student)
            self._work[index] = _StepWork(step, History(step.scene))
        return self._work[index]

    @property
    def visited(self) -> list[int]:
        return list(self._work)

    def answer_on(self, index: int) -> tuple[Step, Answer]:
        """The step as this student has it, and what they have made of it."""
        work = self._work_on(index)
        return work.step, Answer(work.typed, work.history.scene)

    @property
    def shown(self) -> ShownStep:
        assert self.playing is not None
        work = self._work_on(self.index)
        return ShownStep(
            self.playing, self.index, work.step, self.revealed, work.typed, self.student
        )

    def go_to(self, index: int, revealed: bool = False) -> None:
        if self.playing is None or not 0 <= index < len(self.playing.steps):
            return
        self.leaving_step.emit()
        step = self.playing.steps[index]
        if step.view.walk and step.question is None:  # or a sweep would already be at its end
            self._work.pop(index, None)
        self._enter(index, revealed and self.playing.can_reveal(index))

    def restart_step(self) -> None:
        """It can be undone, and what was typed for homework stays."""
        if self.playing is None:
            return
        work = self._work_on(self.index)
        if not self.playing.homework:
            work.typed = ""
        if work.history.undo_label is not None:
            self._store.open("Start again", work.step.scene)
        self._enter(self.index)

    def _enter(self, index: int, revealed: bool = False) -> None:
        self.index, self.revealed = index, revealed
        shown, workspace = self.shown, self._workspace
        if shown.lesson is self._opened:
            self._bookmarks.keep(shown.lesson, self.path, self.student, index)
        self._strip.shown = None  # its old figures are not to be read off the new scene
        workspace.setVisible(shown.step.text_place != "alone")
        self._set_scene_and_view()
        self._show(afresh=True)
        if shown.step.view.beside or not self._window.enlarger.isVisible():
            (
                self._strip.words.answer_field(shown.step.question) or workspace.area.active
            ).setFocus()

    def _set_scene_and_view(self) -> None:
        store, view = self._store, opening_view(self.shown, self._store.own_view.widths)
        store.visit(self._work_on(self.index).history, view)
        self._walk_start = place_in(store, view.walk) if view.walk in WALKS else 0

    def _show(self, afresh: bool = False) -> None:
        shown = self.shown
        unseen = SCORES if shown.step.text_place == "alone" else NOTHING  # for the status bar
        self._store.edit_view(hidden=shown.hidden | unseen)
        self._placer.make_room(shown.step.text_place)  # or showing the page would widen the window
        self._strip.show_step(shown, afresh)
        self._placer.place_text(shown.step.text_place)
        self._strip.back.setEnabled(self.can_click(-1))
        self._strip.next.setEnabled(self.can_click(1))
        self.moved.emit()

    def _take_answer(self, text: str) -> None:
        if self.playing is not None:
            self._work_on(self.index).typed = text
            self._strip.show_step(self.shown, afresh=False)
            self.answered.emit()

    def as_seen(self, step: Step) -> Step:
        """The step with all that the window shows at present."""
        seen, own = self._workspace.seen_view(), step.view
        view = replace(seen, hidden=own.hidden, walk=own.walk, parts=own.parts)
        return replace(step, scene=storable(self._store.scene), view=view)

    def make_way(self, dialog: QWidget, way_back: str) -> None:
        """Hide a dialog that covers the step, since it cannot go behind the window."""
        if dialog.frameGeometry().contains(
            self._window.stage.mapToGlobal(self._window.stage.rect().center())
        ):
            dialog.hide()
            self._window.stage.activateWindow()
            self._store.announced.emit(way_back)

    def follow(self, lesson: Lesson) -> None:
        """The lesson on show has been edited. The scene stays as the user has it."""
        before, shown = self.playing, self.step
        if before is None or shown is None:
            return
        if not lesson.steps:
            self._store.come_back()
            return
        places = [place for place, each in enumerate(lesson.steps) if each is shown]
        # Under a student's name it starts afresh, since an author's edits are no answers.
        if self.student or (not places and len(lesson.steps) != len(before.steps)):
            self.show(lesson, self.path, min(self.index, len(lesson.steps) - 1))
            return
        work = self._work_on(self.index)
        self.playing, self.index = lesson, places[0] if places else self.index
        work.step = step = lesson.steps[self.index]
        self._work = {self.index: work}
        if _EDITED_IN_FORM(step.view) != _EDITED_IN_FORM(shown.view):
            self._set_scene_and_view()
        self._show()

    def can_click(self, by: int) -> bool:
        if self.playing is None:
            return False
        within = self.shown.awaits_reveal if by > 0 else self.revealed
        return within or bool(self.shown.step.view.walk) or self.can_skip(by)

    def can_skip(self, by: int) -> bool:
        return self.playing is not None and 0 <= self.index + by < len(self.playing.steps)

    def click(self, by: int) -> None:
        """One press of a clicker: it reveals, then walks, and then goes to the next step."""
        if self.playing is None:
            return
        waiting = self.shown.awaits_reveal
        if not waiting and self._walk(by):
            return
        if waiting if by > 0 else self.revealed:
            self.revealed = by > 0
            self._show()
        else:
            self.go_to(self.index + by, revealed=by < 0)

    def _walk(self, by: int) -> bool:
        """Take one stop of the step's walk. False if the press should go on to another step."""
        store, step = self._store, self.shown.step
        name, inspector = step.view.walk, self._workspace.inspector
        if name not in WALKS or store.view.tab != WALKS[name].tab or not inspector.shows_panel:
            return False
        if not store.stops.get(name):  # while they are worked out, a quick press must not skip them
            return by > 0 and not store.workers.idle
        here, there = place_in(store, name), next_stop(store, step, self._walk_start, by)
        if there is not None:
            walk_to(store, name, there)
        return place_in(store, name) != here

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
        overview = Overview(
            self._window.stage, self.playing, self.index, answered, self._store.theme
        )
        overview.chosen.connect(self.go_to)
        overview.show()
        overview.setFocus()

    def leave(self) -> None:
        """On the user's own request, which needs no question unless a room is watching."""
        if not self.presented or self.confirm_leaving():
            self._store.come_back()

    def _stop(self) -> None:
        self._end()
        self.playing = self.path = None
        self._strip.show_nothing()
        self._placer.place_text("below")
        self.moved.emit()
