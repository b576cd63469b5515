"""One step of a lesson: its text, what it shows, what the clicker does, and its question."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.measures.figures import PENDING, figure_meanings
from explorer.teaching.editor.question_form import QuestionForm
from explorer.teaching.lessons.lesson import Step
from explorer.teaching.lessons.written import typed_number
from explorer.teaching.player.rich_text import LessonText, RichText, TextStyle
from explorer.ui.canvas.tool import all_tools
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS
from explorer.ui.widgets.controls import DropDown, row, switch
from explorer.ui.widgets.form import Form, stack
from explorer.ui.widgets.text import describe
from explorer.view.controls import control_titles, tab_names
from explorer.view.hiding import HIDEABLE

_State = Qt.CheckState
_PICTURE = "Picture…"
_TEMPLATES = {
    "Heading": "\n# Heading\n",
    "List": "\n- One\n- Two\n\n",
    "Table": "\n\n| Word | Count |\n|---|--:|\n| one | 1 |\n| two | 2 |\n\n",
    "Formula in the line": "$x^2$",
    "Formula on its own line": "\n\n$$d = \\sqrt{(x_1 - x_2)^2 + (y_1 - y_2)^2}$$\n\n",
}
_PLACES = (
    ("below", "Below the canvas"),
    ("beside", "Beside the canvas"),
    ("alone", "Without the canvas"),
)
_PREVIEW_ROOM = QSize(480, 130)


def _in_formula(before: str) -> bool:
    """Whether a formula is open at the end of this text."""
    return len(re.findall(r"(?<!\\)\$\$?", before)) % 2 == 1


class StepForm(QWidget):
    edited = Signal(object)  # the Step
    picture_wanted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._step: Step | None = None
        self.asking = QuestionForm()
        self.asking.edited.connect(self._edit)
        tip = "In homework, generates different points for each student, from their name."
        self.personal = switch("Each student gets their own generated data", tip, self._ticked)
        self.asking.add("", self.personal)
        self.pages = QTabWidget(documentMode=True)
        self.pages.setAccessibleName("Parts of the step")
        self.pages.tabBar().setAccessibleName("Parts of the step")
        forms = (self._text_form(), self._panels_form(), self._clicker_form(), self.asking)
        for title, form in zip(("Text", "Shows", "Clicker", "Question"), forms, strict=True):
            form.rows.setContentsMargins(0, 8, 0, 0)
            self.pages.addTab(form, title)
        parts = [(name, name) for name in (*_TEMPLATES, _PICTURE)]
        self.part = DropDown("Insert", "Adds the Markdown for it at the cursor.", parts)
        self.part.setPlaceholderText("Insert…")
        self.part.chosen.connect(self._insert_part)
        figures = [(name, f"{{{name}}}: {meaning}") for name, meaning in figure_meanings().items()]
        tip = "A name in braces is filled in from the live model."
        self.figure = DropDown("Insert a figure", tip, figures)
        self.figure.setPlaceholderText("Insert a live figure…")
        self.figure.chosen.connect(self._insert_figure)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.pages, 1)
        column.addWidget(row(self.part, self.figure))
        asking = self.asking
        self._fields: list[QLineEdit | QPlainTextEdit] = [self.text, self.reveal, asking.prompt]
        self._fields += [asking.choices, asking.answer, asking.hint, asking.success, self.notes]
        for field in self._fields:
            field.installEventFilter(self)
        for choice in (self.place, self.tab, self.tool):
            choice.chosen.connect(self._edit)

    def _text_form(self) -> Form:
        form = Form()
        self.title = form.add("Title", self._line("Title", "The step's heading."))
        self.section = form.add("Section", self._line("Section", "Starts a section of this title."))
        self.section.setPlaceholderText("Only where a new one starts")
        tip = (
            "Markdown, with LaTeX between dollar signs. About 300 characters fit below the canvas."
        )
        self.text = form.add("Text", self._box("Text", tip))
        self.place = DropDown("Place of the text", "Where the text is shown.", _PLACES)
        tip = "Otherwise the texts are shown exactly as typed."
        self.marked_up = switch("Markdown and formulas", tip, self._ticked)
        form.add("Place", row(self.place, self.marked_up))
        self.preview = RichText("Preview of the text")
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(stack(self.preview))
        area.setFixedHeight(_PREVIEW_ROOM.height() + 20)
        form.add("Preview", area)
        return form

    def _panels_form(self) -> Form:
        form = Form()
        self.controls = QListWidget()
        self.controls.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.controls.setWrapping(True)
        describe(
            self.controls, "Controls shown", "The step hides the controls that are not ticked."
        )
        for title in control_titles().values():
            QListWidgetItem(title, self.controls).setCheckState(_State.Checked)
        self.controls.itemChanged.connect(self._edit)
        form.add("Shows", self.controls)
        tabs = [("", "No tab"), *((name, control_titles()[name]) for name in tab_names())]
        self.tab = DropDown("Tab", "The tab that the step opens.", tabs)
        self.tool = DropDown(
            "Tool", "What the mouse does.", ((t.name, f"The {t.name} tool") for t in all_tools())
        )
        form.add("Starts on", row(self.tab, self.tool))
        tip = "For a step in which a chart or table is enlarged (F9): the canvas stays in sight."
        self.beside = switch("The enlarged chart stands beside the canvas", tip, self._ticked)
        form.add("", self.beside)
        return form

    def _clicker_form(self) -> Form:
        form = Form()
        tip = "Hidden, with all that would give it away, until the clicker's next press."
        self.hides = {name: switch(title, tip, self._ticked) for name, title in HIDEABLE.items()}
        form.add("First hides", row(*self.hides.values(), stretch=True))
        self.reveal = form.add("Then says", self._box("Revealed text", "Shown at that press."))
        walks = [("", "Nothing"), *((name, kind.title) for name, kind in WALKS.items())]
        tip = "Each further press takes one step through it."
        self.walk = form.add("Then walks", DropDown("Walk", tip, walks))
        self.walk.chosen.connect(self._choose_walk)
        tip = "The values or step numbers at which the clicker stops, such as 1, 5, 25."
        self.stops = form.add("Stopping at", self._line("Stops", tip))
        self.stops.setPlaceholderText("The usual places")
        tip = "Only you see them, on a second screen. They may hold formulas and live figures."
        self.notes = form.add("Speaker notes", self._box("Speaker notes", tip))
        self._clicker = form
        return form

    def _line(self, title: str, tip: str) -> QLineEdit:
        field = QLineEdit()
        describe(field, title, tip)
        field.textEdited.connect(self._edit)
        return field

    def _box(self, title: str, tip: str) -> QPlainTextEdit:
        box = QPlainTextEdit(tabChangesFocus=True)
        describe(box, title, tip)
        box.textChanged.connect(self._edit)
        return box

    def _items(self) -> dict[str, QListWidgetItem]:
        return {name: self.controls.item(place) for place, name in enumerate(control_titles())}

    def show_step(self, step: Step | None) -> None:
        self._step = None  # so that filling the fields is no edit
        shown = step or Step("", "", self._store.scene)
        self.title.setText(shown.title)
        self.section.setText(shown.section)
        self.text.setPlainText(shown.text)
        self.reveal.setPlainText(shown.reveal)
        self.notes.setPlainText(shown.notes)
        self.stops.setText(", ".join(map(exact, shown.stops)))
        for name, item in self._items().items():
            ticked = name != "table" if shown.view.controls is None else name in shown.view.controls
            item.setCheckState(_State.Checked if ticked else _State.Unchecked)
        for name, box in self.hides.items():
            box.setChecked(name in shown.view.hidden)
        self.marked_up.setChecked(not shown.plain)
        self.beside.setChecked(shown.view.beside)
        self.beside.setEnabled(bool(shown.view.enlarged))
        self.personal.setChecked(shown.personal)
        self.place.show_value(shown.text_place)
        self.tab.show_value(shown.view.tab)
        self.tool.show_value(shown.view.tool)
        self.walk.show_value(shown.view.walk)
        for choice in (self.part, self.figure):
            choice.show_value(None)
        self.asking.show_question(shown.question)
        self._step = step
        self._show_preview(shown)

    def _show_preview(self, step: Step) -> None:
        self._clicker.show_row(self.stops, step.view.walk)
        values = dict.fromkeys(figure_meanings(), PENDING)
        style = TextStyle(self._store.theme, 1.0, _PREVIEW_ROOM, self.devicePixelRatioF())
        self.preview.show_text(LessonText(step.text, step.plain, values, step.pictures), style)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._fields.sort(key=lambda field: field is not watched)
        return False

    def _field(self) -> QLineEdit | QPlainTextEdit:
        """The visible text field that last had the focus."""
        field = next((each for each in self._fields if each.isVisibleTo(self)), self.text)
        if field is self.text:
            self.pages.setCurrentIndex(0)
        return field

    def _insert(self, text: str) -> None:
        field = self._field()
        if isinstance(field, QLineEdit):
            field.insert(text.strip())
        else:
            field.insertPlainText(text if field.textCursor().position() else text.lstrip())
        field.setFocus()

    def _insert_figure(self, name: str) -> None:
        field = self._field()
        if isinstance(field, QLineEdit):
            before = field.text()[: field.cursorPosition()]
        else:
            before = field.toPlainText()[: field.textCursor().position()]
        self.figure.show_value(None)
        in_formula = self.marked_up.isChecked() and _in_formula(before)
        self._insert(("\\live" if in_formula else "") + f"{{{name}}}")

    def _insert_part(self, name: str) -> None:
        self.part.show_value(None)
        if name == _PICTURE:
            self.picture_wanted.emit()
        else:
            self.marked_up.setChecked(True)
            self._insert(_TEMPLATES[name])

    def insert_picture(self, description: str, content: bytes) -> None:
        if self._step is None:
            return
        pictures = self._step.pictures
        name = next(f"picture-{n}" for n in count(1) if f"picture-{n}" not in pictures)
        self._step = replace(self._step, pictures=pictures | {name: content})
        self.marked_up.setChecked(True)
        words = " ".join(re.findall(r"[^\W_]+", description))
        self._insert(f"\n\n![{words}]({name})\n\n")

    def _ticked(self, ticked: bool) -> None:
        self._edit()

    def _choose_walk(self, name: str) -> None:
        if name:
            self.tab.show_value(WALKS[name].tab)
        self._edit()

    def _stops(self) -> tuple[float, ...]:
        stops = []
        for word in re.findall(r"[^\s,;]+", self.stops.text()):
            with suppress(InputError):  # it may be half typed
                stops.append(typed_number(word).value)
        return tuple(stops)

    def _edit(self) -> None:
        if self._step is None:
            return
        items, tab = self._items(), self.tab.value()
        if tab and tab != self._step.view.tab:  # a tab that is opened must be shown
            with QSignalBlocker(self.controls):
                items[tab].setCheckState(_State.Checked)
        ticked = {name for name, item in items.items() if item.checkState() == _State.Checked}
        view = replace(
            self._step.view,
            controls=None if ticked == items.keys() - {"table"} else frozenset(ticked),
            tab=tab,
            beside=self.beside.isChecked(),
            tool=self.tool.value(),
            hidden=frozenset(name for name, box in self.hides.items() if box.isChecked()),
            walk=self.walk.value() or "",
        )
        self._step = replace(
            self._step,
            title=self.title.text(),
            section=self.section.text(),
            text=self.text.toPlainText(),
            plain=not self.marked_up.isChecked(),
            text_place=self.place.value(),
            view=view,
            reveal=self.reveal.toPlainText(),
            notes=self.notes.toPlainText(),
            stops=self._stops() if self.walk.value() else (),
            personal=self.personal.isChecked(),
            question=self.asking.question,
        )
        self._show_preview(self._step)
        self.edited.emit(self._step)
