"""Keeps a student's answers on disk as they work, and hands them in."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.scene.storage.data import Json
from explorer.teaching.homework.asked import questions_as_asked, same_choice, what_changed
from explorer.teaching.homework.hand_in import (
    HAND_IN_SUFFIX,
    Answer,
    HandIn,
    decode_answer,
    encode_answer,
    load_hand_in,
    save_hand_in,
)
from explorer.teaching.homework.kept_work import KeptWork
from explorer.teaching.homework.students import name_key, personal_step, with_id
from explorer.teaching.player.hand_in_dialog import HandInDialog
from explorer.teaching.player.name_dialog import NameDialog
from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.player.strip import LessonStrip
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import ask, tell
from explorer.ui.window.files.saving import CANCEL
from explorer.ui.window.preferences import Preferences

_PAUSE_MILLISECONDS = 500
_RETRY_MILLISECONDS = 3000
_HAND_IN, _GO_ON = "Hand in…", "Discard them"
_NOT_MINE, _MINE = "No, start without them", "Yes, they are mine"


class HomeworkKeeper(QObject):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        preferences: Preferences,
        player: LessonPlayer,
        strip: LessonStrip,
    ) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self._player, self._strip = player, strip
        self._folder = preferences.folder / "homework"
        self.work: KeptWork | None = None  # None until the student has given a name
        # Work that the disk would not take, and whether it has been handed in since.
        self._unwritten: dict[KeptWork, bool] = {}
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MILLISECONDS)
        self._retry.timeout.connect(self._try_again)
        self._kept: dict[str, Json] = {}  # as this window last read or wrote each answer
        self._asked: dict[str, Json] = {}  # each question, as the lesson has it
        self._seen: dict[str, Json] = {}  # each question, as the student last saw it
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._timer.timeout.connect(self.keep_now)
        for signal in (store.changed, player.answered):
            signal.connect(self._keep_soon)
        player.leaving_step.connect(self.keep_now)
        player.ended.connect(self._finish)
        player.opened.connect(self.ask_name)
        player.moved.connect(self._show_button)
        strip.hand_in_wanted.connect(self.hand_in)

    @property
    def title(self) -> str:
        """The title of the Hand in button and menu entry, or "" where they are hidden."""
        lesson = self._player.playing
        if lesson is None or not lesson.homework:
            return ""
        return _HAND_IN if self.work else "" if self._player.student else "Start answering…"

    def _show_button(self) -> None:
        self._strip.hand_in.setText(self.title)
        self._strip.hand_in.setVisible(bool(self.title))

    def ask_name(self) -> None:
        lesson, work = self._player.playing, self.work
        if lesson is None or not lesson.homework:
            return
        dialog = NameDialog(
            self._window, lesson, *((work.student, work.student_id) if work else ())
        )
        dialog.named.connect(self._take_name)
        dialog.hand_in_wanted.connect(self._resume_from_file)
        dialog.open()

    def _take_name(self, student: str, student_id: str) -> None:
        """Answers that were given under another name or ID are taken only on request."""
        lesson, before, window = self._player.playing, self.work, self._window
        if lesson is None:
            return
        work = KeptWork(self._folder, lesson, student, student_id)
        if before is not None and before.path != work.path:
            who = with_id(before.student, before.student_id)
            question = f"The answers here were given by {who}. Are they yours?"
            if (answer := ask(window, question, (_NOT_MINE, _MINE, CANCEL))) != CANCEL:
                self._start(work, with_shown=answer == _MINE)
            return
        without_id = KeptWork(self._folder, lesson, student, "").read()
        if without_id.answers and not work.read().answers:
            question = f"This computer has answers by a {student} who gave no ID. Are they yours?"
            if (answer := ask(window, question, (_NOT_MINE, _MINE, CANCEL))) != CANCEL:
                self._start(work, without_id if answer == _MINE else None)
            return
        self._start(work)

    def _resume_from_file(self) -> None:
        lesson = self._player.playing
        path = self._preferences.file_to_open(self._window, "Go on from", "Hand-ins (*.json)")
        if lesson is None or path is None:
            self.ask_name()
            return
        try:
            hand_in = load_hand_in(path, lesson)
        except InputError as error:
            tell(self._window, str(error))
            return
        if hand_in.student_id:
            self._resume(hand_in, hand_in.student, hand_in.student_id)
        else:
            dialog = NameDialog(self._window, lesson, hand_in.student)
            dialog.named.connect(partial(self._resume, hand_in))
            dialog.open()

    def _resume(self, hand_in: HandIn, student: str, student_id: str) -> None:
        if (lesson := self._player.playing) is None:
            return
        work = KeptWork(self._folder, lesson, student, student_id)
        here = work.read().answers
        brought = {name: each for name, each in hand_in.answers.items() if each}
        if any(here.get(name, each) != each for name, each in brought.items()):
            question = (
                "This computer has other answers to some of those questions. Which answers do you "
                "want to keep?"
            )
            if ask(self._window, question, ("The hand-in's", "This computer's")) != "The hand-in's":
                brought = {name: each for name, each in brought.items() if name not in here}
        self._start(work, replace(hand_in, answers=brought))

    def _shown_answers(self, work: KeptWork) -> HandIn:
        """Those in the window that are on the points which the student of `work` gets."""
        player, lesson = self._player, work.lesson
        same_points = name_key(work.student) == name_key(player.student)
        answers = {
            lesson.step_names[index]: entry
            for index in player.visited
            if (same_points or not lesson.steps[index].personal)
            and (entry := encode_answer(*player.answer_on(index)))
        }
        return work.hand_in(answers, self._seen if self.work else questions_as_asked(lesson))

    def _start(
        self, work: KeptWork, brought: HandIn | None = None, with_shown: bool = True
    ) -> None:
        """Show the kept answers of `work`. Those `brought` replace them; those shown fill gaps."""
        player, lesson = self._player, work.lesson
        self.keep_now()
        if damaged := work.set_damaged_file_aside():
            tell(self._window, f"Your earlier answers cannot be read. The file is now {damaged}.")
        sources = [self._shown_answers(work) if with_shown else None, work.read()]
        for earlier in [each for each in self._unwritten if each.path == work.path]:
            sources.append(earlier.read())
            del self._unwritten[earlier]
        asked = questions_as_asked(lesson)
        entries, seen = {}, dict(asked)
        for source in filter(None, [*sources, brought]):
            for name, entry in source.answers.items():
                entries[name] = entry
                seen[name] = (
                    source.asked.get(name) or lesson.first_asked.get(name) or asked.get(name, {})
                )
        answers: dict[int, Answer] = {}
        changed = []
        for index, name in enumerate(lesson.step_names):
            if name not in entries:
                continue
            if what_changed(seen[name], asked.get(name, {})):
                changed.append(index + 1)
            elif name in asked:
                if isinstance(text := entries[name].get("text"), str):
                    entries[name] = entries[name] | {
                        "text": same_choice(text, seen[name], asked[name])
                    }
                seen[name] = asked[name]
            with suppress(InputError):  # the lecturer has since changed that step
                step = personal_step(lesson.steps[index], work.student)
                answers[index] = decode_answer(step, entries[name])
        player.show(lesson, player.path, player.place_for(work.student), work.student, answers)
        self.work, self._kept, self._asked, self._seen = work, entries, asked, seen
        self._keep(work, entries)
        player.moved.emit()
        if changed:
            steps = f"step{'s' * (len(changed) > 1)} {listed(changed, 12)}"
            tell(self._window, f"The lesson has changed since you answered. Check {steps} again.")

    def _keep_soon(self) -> None:
        if self.work is not None and not self._timer.isActive():
            self._timer.start()

    def keep_now(self) -> None:
        self._timer.stop()
        if (work := self.work) is None:
            return
        name = work.lesson.step_names[self._player.index]
        entry = encode_answer(*self._player.answer_on(self._player.index))
        asked = self._asked.get(name, {})
        if entry != self._kept.get(name, {}) or asked != self._seen.get(name, {}):
            self._kept[name], self._seen[name] = entry, asked
            self._keep(work, {name: entry})

    def _keep(self, work: KeptWork, entries: dict[str, Json]) -> None:
        try:
            work.keep(entries, self._seen)
        except InputError as error:
            if work not in self._unwritten:
                tell(self._window, f"Your answers cannot be kept: hand in before closing. {error}")
            self._unwritten[work] = False
            self._retry.start()
        else:
            self._unwritten.pop(work, None)

    def _try_again(self) -> None:
        for work in list(self._unwritten):
            with suppress(InputError):  # the student has been told
                work.keep({}, {})
                del self._unwritten[work]
        if self._unwritten:
            self._retry.start()

    def _finish(self) -> None:
        self._timer.stop()
        self.work = None

    def hand_in(self) -> None:
        """Show back the answers that this window has, and then write just those."""
        if (work := self.work) is None:
            self.ask_name()
            return
        self.keep_now()
        names = work.lesson.step_names
        # Every question has an entry, by which the marking knows that the student saw it.
        answers = {
            names[i]: encode_answer(*self._player.answer_on(i)) for i in work.lesson.questions()
        }
        hand_in = work.hand_in(answers, {name: self._seen[name] for name in answers})
        kept = work.read().answers
        differing = [name for name in answers if kept.get(name, {}) != self._kept.get(name, {})]
        dialog = HandInDialog(self._window, work.lesson, hand_in, differing)
        dialog.accepted.connect(partial(self._write, work, hand_in))
        dialog.rename_wanted.connect(self.ask_name)
        dialog.open()

    def _write(self, work: KeptWork, hand_in: HandIn) -> None:
        window, name = self._window, f"{work.student} {work.student_id} - {work.lesson.title}"[:60]
        path = self._preferences.file_to_save(window, "Hand in", name, HAND_IN_SUFFIX)
        if path is None:
            return
        try:
            save_hand_in(path, hand_in)
        except InputError as error:
            tell(window, str(error))
            return
        if work in self._unwritten:
            self._unwritten[work] = True
        sent = f"Wrote {path}.\n\nNothing has been sent: give that file to your lecturer."
        tell(window, sent, QMessageBox.Icon.Information)

    def confirm_discard(self) -> bool:
        """Whether the answers are on disk, or given up."""
        self.keep_now()
        self._try_again()
        if all(self._unwritten.values()):
            return True
        question = "Your answers could not be kept on this computer, and are not handed in."
        return ask(self._window, question, (_GO_ON, CANCEL)) == _GO_ON
