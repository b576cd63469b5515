"""Keeps a student's answers on disk as they work, and hands them in."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.scene.storage.file import Json
from explorer.teaching.homework.hand_in import (
    HAND_IN_SUFFIX,
    Answer,
    decode_answer,
    encode_answer,
    load_hand_in,
    save_hand_in,
)
from explorer.teaching.homework.kept_work import KeptWork, students_with_work
from explorer.teaching.homework.students import name_key, personal_step
from explorer.teaching.player.name_dialog import NameDialog
from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.player.strip import LessonStrip
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import ask, tell
from explorer.ui.window.preferences import Preferences
from explorer.ui.window.saving import CANCEL

_PAUSE_MILLISECONDS = 500
_RETRY_MILLISECONDS = 3000
_HAND_IN, _RENAME, _GO_ON = "Hand in…", "Change the name…", "Lose them"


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
        known = [work.student] if work else students_with_work(self._folder, lesson)
        usual = self._preferences.get("student", "")
        dialog = NameDialog(self._window, lesson, known or [usual], renaming=work is not None)
        dialog.named.connect(self.start)
        dialog.hand_in_wanted.connect(self._resume_from_file)
        dialog.open()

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
        here = KeptWork(self._folder, lesson, hand_in.student).answers()
        brought = {name: each for name, each in hand_in.answers.items() if each}
        if any(here.get(name, each) != each for name, each in brought.items()):
            question = "This computer has other answers to some of those questions. Which count?"
            if ask(self._window, question, ("The hand-in's", "This computer's")) != "The hand-in's":
                brought = {name: each for name, each in brought.items() if name not in here}
        self.start(hand_in.student, brought)

    def start(self, student: str, brought: dict[str, Json] | None = None) -> None:
        """Start keeping answers under this name. Those given so far stay, if on the same points."""
        player, lesson = self._player, self._player.playing
        if lesson is None:
            return
        self.keep_now()
        work = KeptWork(self._folder, lesson, student)
        for earlier in list(self._unwritten):
            if (earlier.lesson.title, name_key(earlier.student)) == (
                lesson.title,
                name_key(student),
            ):
                brought = earlier.answers() | (brought or {})
                del self._unwritten[earlier]
        if damaged := work.set_damaged_file_aside():
            tell(self._window, f"Your earlier answers cannot be read. The file is now {damaged}.")
        same_points = name_key(student) == name_key(player.student)
        so_far = {
            lesson.step_names[index]: entry
            for index in player.visited
            if (same_points or not lesson.steps[index].personal)
            and (entry := encode_answer(*player.answer_on(index)))
        }
        entries = so_far | work.answers() | (brought or {})
        answers: dict[int, Answer] = {}
        for index, name in enumerate(lesson.step_names):
            with suppress(InputError):  # the lecturer has since changed that step
                if name in entries:
                    step = personal_step(lesson.steps[index], student)
                    answers[index] = decode_answer(step, entries[name])
        player.show(lesson, player.path, player.index, student, answers)
        self.work, self._kept = work, entries
        self._preferences.set("student", student)
        self._keep(work, entries)
        player.moved.emit()

    def _keep_soon(self) -> None:
        if self.work is not None and not self._timer.isActive():
            self._timer.start()

    def keep_now(self) -> None:
        self._timer.stop()
        if (work := self.work) is None:
            return
        name = work.lesson.step_names[self._player.index]
        entry = encode_answer(*self._player.answer_on(self._player.index))
        if entry != self._kept.get(name, {}):
            self._kept[name] = entry
            self._keep(work, {name: entry})

    def _keep(self, work: KeptWork, entries: dict[str, Json]) -> None:
        try:
            work.keep(entries)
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
                work.keep({})
                del self._unwritten[work]
        if self._unwritten:
            self._retry.start()

    def _finish(self) -> None:
        self._timer.stop()
        self.work = None

    def hand_in(self) -> None:
        work, player, window = self.work, self._player, self._window
        if work is None:
            self.ask_name()
            return
        self.keep_now()
        answered = player.answered_steps()
        missing = [index + 1 for index in work.lesson.questions() if index not in answered]
        state = "Every question has an answer."
        if missing:
            state = (
                f"There is no answer yet on step{'s' * (len(missing) > 1)} {listed(missing, 12)}."
            )
        answer = ask(window, f"Hand in as {work.student}?\n\n{state}", (_HAND_IN, _RENAME, CANCEL))
        if answer == _RENAME:
            self.ask_name()
        elif answer == _HAND_IN:
            self._write(work)

    def _write(self, work: KeptWork) -> None:
        window, name = self._window, f"{work.student} - {work.lesson.title}"[:60]
        path = self._preferences.file_to_save(window, "Hand in", name, HAND_IN_SUFFIX)
        if path is None:
            return
        try:
            save_hand_in(path, work.hand_in())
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
