"""Takes a folder of hand-ins to marks, and shows each answer with the reason for its mark."""

from functools import partial
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QProgressBar,
    QTableView,
    QTabWidget,
    QWidget,
)

from explorer.core.paths import same_file
from explorer.core.wording import exact
from explorer.tables.formats.signatures import is_own_file
from explorer.teaching.homework.gradebook import summary_of
from explorer.teaching.homework.marking import Marking, answer_in_words, files_in, mark
from explorer.teaching.homework.students import name_key
from explorer.teaching.lessons.lesson import Lesson
from explorer.teaching.marker.tables import MarksModel, ProseModel
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.table_view import tint_selection
from explorer.ui.widgets.text import describe, plain_label, shortened

_DETAIL_LINES = 5


class MarksDialog(Dialog):
    """The marking dialog. It is not modal, since answers are shown in the main window."""

    lesson_wanted = Signal()
    folder_wanted = Signal()
    answer_wanted = Signal(int, int)  # a student's index and a step's
    save_wanted = Signal()

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__("Mark hand-ins", parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._store = store
        self.lesson: Lesson | None = None
        self._lesson_path: Path | None = None
        self._folder: Path | None = None
        self.marking: Marking | None = None
        self.unsaved = False  # points were given that no CSV holds
        self._given: dict[tuple[str, ...], float | None] = {}  # they outlast marking again
        self._lesson_name, self._folder_name = plain_label(wrap=True), plain_label(wrap=True)
        lesson = button("Your lesson…", "The one with the answers.", self._want_lesson)
        folder = button("Hand-ins…", "A folder; its subfolders count too.", self._want_folder)
        choosers = row(lesson, self._lesson_name, folder, self._folder_name)
        self.summary = plain_label(wrap=True)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Progress of the marking")
        self.stop = button("Stop", "Stops the marking.", self._stop)
        self._running = row(self.progress, self.stop)
        self.marks, self.prose = self._table("Marks"), self._table("Prose answers")
        self.marks.setWordWrap(False)
        self.prose.itemDelegate().closeEditor.connect(self._go_to_next_prose)
        self.left_out = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.left_out, "Files left out", "Each file that was not marked, and why.")
        self.pages = QTabWidget(documentMode=True)
        self.pages.tabBar().setAccessibleName("Results")
        for page in (self.marks, self.prose, self.left_out):
            self.pages.addTab(page, "")
        self.pages.currentChanged.connect(self._show_detail)
        self.detail = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.detail, "The chosen answer", "The question, the answer and its mark.")
        self.detail.setFixedHeight((_DETAIL_LINES + 1) * self.fontMetrics().lineSpacing())
        self.lay_out(choosers, self._running, self.summary, self.pages, self.detail)
        tip = "Shows the step as this student left it."
        self.open_answer = button("Open on the canvas", tip, self._want_answer)
        self.save = button("Save as CSV…", "Writes the marks for the gradebook.", self._want_save)
        for each in (self.open_answer, self.save):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self._worker = Worker(store.workers, "Marking")
        self._worker.done.connect(self._take)
        self._worker.refused.connect(self._show_nothing)
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._show_progress)
        self._models: list[MarksModel | ProseModel] = []
        self._start()
        self.resize(900, 600)

    def _table(self, name: str) -> QTableView:
        table = QTableView()
        table.setTabKeyNavigation(False)
        describe(table, name, "Type over a mark to change it.")
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setHighlightSections(False)
        return table

    def set_lesson(self, lesson: Lesson, path: Path | None) -> None:
        self.lesson, self._lesson_path = lesson, path
        self._start()

    def set_folder(self, folder: Path) -> None:
        self._folder = folder
        self._start()

    def reads(self, path: Path) -> bool:
        """Whether the file is the lesson or a hand-in. Marks saved in their folder are neither."""
        if same_file(path, self._lesson_path):
            return True
        if self._folder is None or self.marking is None or not is_own_file(path):
            return False
        return any(same_file(path, file) for file in files_in([self._folder]))

    def _start(self) -> None:
        lesson, folder = self.lesson, self._folder
        self._lesson_name.setText(shortened(lesson.title, 60) if lesson else "none yet")
        self._folder_name.setText(shortened(folder.name, 60) if folder else "none yet")
        if lesson is None or folder is None:
            self._show_nothing(
                "Choose your own lesson, with its answers, and the hand-ins' folder."
            )
            return
        self._show_nothing("")
        self.progress.setValue(0)
        self._running.show()
        self._watch.start()
        self._worker.request(object(), partial(_mark, lesson, folder, self._lesson_path))

    def _show_progress(self) -> None:
        if task := self._worker.current:
            self.progress.setValue(max(self.progress.value(), round(100 * task.share)))

    def _stop(self) -> None:
        self._worker.give_up()

    def _show_nothing(self, reason: str) -> None:
        self._show(None)
        self.summary.setText(reason)

    def _answer_key(self, marking: Marking, student: int, step: int) -> tuple[str, ...]:
        lesson, own = marking.lesson, marking.students[student]
        answer = own.marks[step].answer
        text = answer.text if answer else ""
        return lesson.title, name_key(own.student), own.file, lesson.step_names[step], text

    def _take(self, marking: Marking) -> None:
        for student, step in product(range(len(marking.students)), marking.lesson.questions()):
            if (key := self._answer_key(marking, student, step)) in self._given:
                marking = marking.with_points(student, step, self._given[key])
        self._show(marking)

    def _show(self, marking: Marking | None) -> None:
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
        self.left_out.setPlainText("\n".join(shown.left_out))
        counts = (len(shown.students), models[1].rowCount(), len(shown.left_out))
        for page, title in enumerate(("Marks", "Prose", "Left out")):
            self.pages.setTabText(page, f"{title} ({counts[page]:,})" if marking else title)
        self.summary.setText(summary_of(shown))
        self.save.setEnabled(bool(shown.students))
        self._show_detail()

    def _give(self, student: int, step: int, points: float | None) -> None:
        if self.marking is None or self.marking.students[student].marks[step].points == points:
            return
        self._given[self._answer_key(self.marking, student, step)] = points
        self.marking, self.unsaved = self.marking.with_points(student, step, points), True
        for model in self._models:
            model.show_marking(self.marking)
        self.summary.setText(summary_of(self.marking))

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
        if place is None or marking is None:
            cell = self.marks.currentIndex()
            notes = cell.siblingAtColumn(self.marks.horizontalHeader().count() - 1).data()
            hint = "Choose a mark to see the answer." if marking else ""
            self.detail.setPlainText((notes or hint) if self.marks.isVisible() else hint)
            return
        student, question = marking.students[place[0]], marking.lesson.questions()[place[1]]
        given = student.marks[place[1]]
        lines = [f"{question.prompt} (out of {exact(question.points)})"]
        if question.check == "prose" and question.answer:
            lines.append(f"Your model answer: {question.answer}")
        typed = answer_in_words(question, given.answer.text) if given.answer else ""
        lines += [f"{student.student}: {typed}" if typed else student.student, given.reason]
        self.detail.setPlainText("\n".join(lines))
        self.open_answer.setEnabled(given.answer is not None)

    def _want_lesson(self) -> None:
        self.lesson_wanted.emit()

    def _want_folder(self) -> None:
        self.folder_wanted.emit()

    def _want_answer(self) -> None:
        if place := self._place:
            self.answer_wanted.emit(*place)

    def _want_save(self) -> None:
        self.save_wanted.emit()


def _mark(lesson: Lesson, folder: Path, lesson_path: Path | None, task: Task) -> Marking:
    return mark(lesson, files_in([folder], filter(None, [lesson_path])), task.progress)
