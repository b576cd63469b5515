"""Takes a folder of hand-ins to marks, and shows each answer with the reason for its mark."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QDialogButtonBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QTableView,
    QTabWidget,
    QWidget,
)

from explorer.core.errors import InputError
from explorer.core.paths import same_file
from explorer.core.wording import exact
from explorer.tables.formats.signatures import is_own_file
from explorer.teaching.homework.course_import import roster_report
from explorer.teaching.homework.downloads import files_in
from explorer.teaching.homework.gradebook import summary_of
from explorer.teaching.homework.marking import mark
from explorer.teaching.homework.marks import Marking, QuestionMark
from explorer.teaching.homework.roster import Roster
from explorer.teaching.homework.statistics import question_statistics
from explorer.teaching.homework.students import with_id
from explorer.teaching.homework.typed_marks import keep_typed_mark, with_typed_marks
from explorer.teaching.lessons.lesson import Lesson
from explorer.teaching.marker.tables import MarksModel, ProseModel
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.dialogs import Dialog, tell
from explorer.ui.widgets.table_view import tint_selection
from explorer.ui.widgets.text import describe, plain_label, shortened

_DETAIL_LINES = 5
_PAUSE_MILLISECONDS = 300
_MOST_COMMENT_CHARACTERS = 2000


class MarksDialog(Dialog):
    """The marking dialog. It is not modal, since answers are shown in the main window."""

    lesson_wanted = Signal()
    folder_wanted = Signal()
    zip_wanted = Signal()
    roster_wanted = Signal()
    answer_wanted = Signal(int, int)  # a student's index and a step's
    save_wanted = Signal()
    import_wanted = Signal()
    feedback_wanted = Signal()

    def __init__(self, parent: QWidget, store: Store, home: Path) -> None:
        """What the lecturer types is kept in `home`, the program's own folder."""
        super().__init__("Mark hand-ins", parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._store, self._home = store, home
        self.lesson: Lesson | None = None
        self._lesson_path: Path | None = None
        self._hand_ins: Path | None = None  # a folder or a zip
        self._roster: Roster | None = None
        self._roster_path: Path | None = None
        self.marking: Marking | None = None
        self._unwritten: set[tuple[int, int]] = set()  # places whose typed mark is not on disk
        self.unsaved = False  # the disk refused something that was typed
        self._keep_soon = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._keep_soon.timeout.connect(self.keep_now)
        self._chosen = [plain_label(wrap=True) for _ in range(3)]
        choosers = row(
            button("Your lesson…", "The one with the answers.", self.lesson_wanted.emit),
            self._chosen[0],
            button(
                "Hand-ins…", "A folder; its subfolders and zips count too.", self.folder_wanted.emit
            ),
            button(
                "Zip…", "The hand-ins, as Moodle or Canvas downloads them.", self.zip_wanted.emit
            ),
            self._chosen[1],
            button(
                "Roster…", "The class, as a CSV from Moodle or Canvas.", self.roster_wanted.emit
            ),
            self._chosen[2],
        )
        self.summary = plain_label(wrap=True)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Progress of the marking")
        self.stop = button("Stop", "Stops the marking.", self._stop)
        self._running = row(self.progress, self.stop)
        self.marks, self.prose = self._table("Marks"), self._table("Written answers")
        self.marks.setWordWrap(False)
        self.prose.itemDelegate().closeEditor.connect(self._go_to_next_prose)
        self.left_out = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.left_out, "Left out", "Each file or student that has no mark, and why.")
        self.statistics = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.statistics, "Questions", "How the class did on each question.")
        self.pages = QTabWidget(documentMode=True)
        self.pages.tabBar().setAccessibleName("Results")
        for page in (self.marks, self.prose, self.statistics, self.left_out):
            self.pages.addTab(page, "")
        self.pages.currentChanged.connect(self._show_detail)
        self.detail = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.detail, "The chosen answer", "The question, the answer and its mark.")
        self.detail.setFixedHeight((_DETAIL_LINES + 1) * self.fontMetrics().lineSpacing())
        self.comment = QLineEdit(maxLength=_MOST_COMMENT_CHARACTERS)
        self.comment.setPlaceholderText("Your comment on this answer")
        describe(self.comment, "Your comment", "The student reads it on their feedback sheet.")
        self.comment.textEdited.connect(self._take_comment)
        self.lay_out(choosers, self._running, self.summary, self.pages, self.detail, self.comment)
        tip = "Shows the step as this student left it."
        self.open_answer = button("Open on the canvas", tip, self._want_answer)
        self.save = button("Save as CSV…", "Writes every mark and note.", self.save_wanted.emit)
        self.save_import = button("", "Writes the grades for the roster.", self.import_wanted.emit)
        tip = "Writes a page for each student, with marks, reasons and comments."
        self.feedback = button("Feedback sheets…", tip, self.feedback_wanted.emit)
        for each in (self.open_answer, self.save, self.save_import, self.feedback):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self._worker = Worker(store.workers, "Marking")
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._show_nothing)
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._show_progress)
        self._models: list[MarksModel | ProseModel] = []
        self._start()
        self.resize(960, 620)

    def _table(self, name: str) -> QTableView:
        table = QTableView()
        table.setTabKeyNavigation(False)
        describe(table, name, "Type over a mark to change it, or empty it to undo that.")
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setHighlightSections(False)
        return table

    def set_lesson(self, lesson: Lesson, path: Path | None) -> None:
        self.lesson, self._lesson_path = lesson, path
        self._start()

    def set_hand_ins(self, folder_or_zip: Path) -> None:
        self._hand_ins = folder_or_zip
        self._start()

    def set_roster(self, roster: Roster, path: Path) -> None:
        self._roster, self._roster_path = roster, path
        self._start()

    def reads(self, path: Path) -> bool:
        """Whether the file is the lesson, the roster or a hand-in."""
        if any(
            same_file(path, own) for own in (self._lesson_path, self._roster_path, self._hand_ins)
        ):
            return True
        if self._hand_ins is None or self.marking is None:
            return False
        may_be_hand_in = is_own_file(path) or path.suffix.lower() == ".zip"
        return may_be_hand_in and any(same_file(path, file) for file in files_in([self._hand_ins]))

    def _start(self) -> None:
        lesson, hand_ins, roster = self.lesson, self._hand_ins, self._roster_path
        names = [lesson.title if lesson else "", *(p.name if p else "" for p in (hand_ins, roster))]
        for label, name in zip(self._chosen, names, strict=True):
            label.setText(shortened(name or "none yet", 30))
        if lesson is None or hand_ins is None:
            self._show_nothing("Choose your own lesson, with its answers, and the hand-ins.")
            return
        self._show_nothing("")
        self.progress.setValue(0)
        self._running.show()
        self._watch.start()
        but = [path for path in (self._lesson_path, roster) if path]
        self._worker.request(
            object(), partial(_mark, lesson, hand_ins, but, self._roster, self._home)
        )

    def _show_progress(self) -> None:
        if task := self._worker.current:
            self.progress.setValue(max(self.progress.value(), round(100 * task.share)))

    def _stop(self) -> None:
        self._worker.give_up()

    def _show_nothing(self, reason: str) -> None:
        self._show(None)
        self.summary.setText(reason)

    def _show(self, marking: Marking | None) -> None:
        self.keep_now()
        self._unwritten.clear()
        self.marking, theme = marking, self._store.theme
        self._watch.stop()
        self._running.hide()
        shown = marking or Marking(Lesson("", ()), (), ())
        models: list[MarksModel | ProseModel] = [MarksModel(shown, theme), ProseModel(shown, theme)]
        for table, model in zip((self.marks, self.prose), models, strict=True):
            table.setModel(model)
            table.selectionModel().currentChanged.connect(self._show_detail)
            model.given.connect(self._give)
            model.refused.connect(self.summary.setText)
            for column in range(model.columnCount() - 1):
                table.resizeColumnToContents(column)
            tint_selection(table)
        self._models = models
        self.prose.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for each in (self.save, self.save_import, self.feedback):
            each.setEnabled(bool(shown.students))
        canvas = self._roster is not None and self._roster.kind == "canvas"
        self.save_import.setText(f"Save for {'Canvas' if canvas else 'Moodle'}…")
        self.save_import.setVisible(self._roster is not None)
        self._show_totals(shown)
        self._show_detail()

    def _show_totals(self, marking: Marking) -> None:
        left_out = [*marking.left_out, *roster_report(marking)]
        self.left_out.setPlainText("\n".join(left_out))
        self.statistics.setPlainText("\n\n".join(question_statistics(marking)))
        counts = {
            "Marks": len(marking.students),
            "Written": self._models[1].rowCount(),
            "Questions": len(marking.lesson.questions()),
            "To look into" if marking.matching else "Left out": len(left_out),
        }
        for page, (title, count) in enumerate(counts.items()):
            self.pages.setTabText(page, f"{title} ({count:,})" if self.marking else title)
        self.summary.setText(summary_of(marking))

    def _give(self, student: int, step: int, points: float | None) -> None:
        if self.marking is None:
            return
        before = self.marking.students[student].marks[step]
        if points != before.points:
            self._change(student, step, before.with_points(points))
            self.keep_now()
            self._show_detail()

    def _take_comment(self, comment: str) -> None:
        if self.marking is not None and (place := self._place):
            student, step = place
            self._change(
                student, step, self.marking.students[student].marks[step].with_comment(comment)
            )

    def _change(self, student: int, step: int, mark: QuestionMark) -> None:
        assert self.marking is not None
        self.marking = self.marking.with_mark(student, step, mark)
        for table, model in zip((self.marks, self.prose), self._models, strict=True):
            model.marking = self.marking
            table.viewport().update()  # `dataChanged` would measure every row's height again
        self._unwritten.add((student, step))
        if not self._keep_soon.isActive():
            self._keep_soon.start()

    def keep_now(self) -> None:
        """Write what was typed. What the disk refuses is tried again with the next mark."""
        self._keep_soon.stop()
        if self.marking is None or not self._unwritten:
            return
        self._show_totals(self.marking)
        try:
            for place in sorted(self._unwritten):
                keep_typed_mark(self._home, self.marking, *place)
                self._unwritten.remove(place)
        except InputError as error:
            if not self.unsaved:
                tell(self, f"Your marks cannot be kept: save them as CSV before you go on. {error}")
        self.unsaved = bool(self._unwritten)

    def _go_to_next_prose(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Go to the next answer after Enter, so that a class can be marked from the keyboard."""
        here = self.prose.currentIndex()
        below = here.siblingAtRow(here.row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.prose.setCurrentIndex(below)

    @property
    def _place(self) -> tuple[int, int] | None:
        page = self.pages.currentIndex()
        if page >= len(self._models):
            return None
        return self._models[page].place((self.marks, self.prose)[page].currentIndex())

    def _show_detail(self) -> None:
        place, marking = self._place, self.marking
        self.open_answer.setEnabled(False)
        self.comment.setEnabled(place is not None)
        if place is None or marking is None:
            self.comment.clear()
            cell = self.marks.currentIndex()
            notes = cell.siblingAtColumn(self.marks.horizontalHeader().count() - 1).data()
            hint = "Choose a mark to see the answer." if marking else ""
            self.detail.setPlainText((notes or hint) if self.marks.isVisible() else hint)
            return
        student, question = marking.students[place[0]], marking.lesson.questions()[place[1]]
        given = student.marks[place[1]]
        lines = [f"{question.prompt} (out of {exact(question.points)})"]
        if question.check == "prose" and question.answer:
            lines.append(f"Your example answer: {question.answer}")
        who = with_id(student.student, student.student_id)
        lines.append(f"{who}: {given.words}" if given.words else who)
        if not given.is_typed:
            lines.append(given.note or given.reason)
        elif given.judged is not None:
            lines.append(
                f"You gave this mark. The program gave {exact(given.judged)}: {given.reason}"
            )
        self.comment.setText(given.comment)
        self.detail.setPlainText("\n".join(lines))
        self.open_answer.setEnabled(given.answer is not None)

    def _want_answer(self) -> None:
        if place := self._place:
            self.answer_wanted.emit(*place)


def _mark(
    lesson: Lesson, hand_ins: Path, but: list[Path], roster: Roster | None, home: Path, task: Task
) -> Marking:
    return with_typed_marks(home, mark(lesson, files_in([hand_ins], but), task.progress, roster))
