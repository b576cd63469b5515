"""A step's title, text and question, one under another, with the means to answer."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextCursor
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from explorer.core.wording import exact
from explorer.teaching.lessons.lesson import MOST_CHOICES, Lesson, Question
from explorer.teaching.lessons.written import MOST_ANSWER_CHARACTERS, choice_letter
from explorer.teaching.player.reading import ShownStep, StepReading
from explorer.teaching.player.rich_text import LessonText, RichText, TextStyle
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.text import describe, shortened

_TITLE_SIZE = 1.3  # on a page, relative to the text
_CHOICE_EMS = 5  # what a choice takes besides its words
_PROSE_LINES = 4


def prompt_of(question: Question, lesson: Lesson) -> str:
    """The question's prompt with its tolerance, and in homework what it is worth."""
    notes = [f"to within {exact(question.tolerance)}"] if question.tolerance else []
    if lesson.homework:  # not "points", which are on the canvas
        notes.append(f"{exact(question.points)} mark{'' if question.points == 1 else 's'}")
    return f"{question.prompt} ({'; '.join(notes)})" if notes else question.prompt


class _ChoiceText(RichText):
    clicked = Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class _Choice(QWidget):
    def __init__(self, place: int) -> None:
        super().__init__()
        self.button, self.text = QRadioButton(), _ChoiceText(f"Choice {place}")
        describe(self.button, f"Choice {choice_letter(place)}", "Makes this your answer.")
        self.text.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.text.clicked.connect(self.button.click)
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(6)
        line.addWidget(self.button)
        line.addWidget(self.text, 1)


class StepText(QWidget):
    answered = Signal(str)
    hint_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        names = ("Step title", "Step text", "Revealed text", "Question", "Hint text", "Verdict")
        self.title, self.text, self.reveal, self.prompt, self.hint, self.verdict = map(
            RichText, names
        )
        self.choices = list[_Choice]()  # made as they are needed
        self._group = QButtonGroup(self)
        self._choosing = QWidget()
        self._grid = QGridLayout(self._choosing)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._columns = 0
        self._group.idClicked.connect(self._choose)
        self.number = QLineEdit(placeholderText="Your answer", maxLength=40)
        describe(self.number, "Your number", "Type one number, such as 2.5, 5/2 or 80%.")
        self.number.textEdited.connect(self.answered)
        self.prose = QPlainTextEdit(placeholderText="Your answer", tabChangesFocus=True)
        describe(self.prose, "Your sentences", "Write a few sentences.")
        self.prose.textChanged.connect(self._write)
        self.ask_hint = button("Hint", "Shows a hint. It costs no marks.", self._want_hint)
        self._foot = QWidget()
        foot = QHBoxLayout(self._foot)
        foot.setContentsMargins(0, 0, 0, 0)
        for widget, stretch in ((self.number, 0), (self.ask_hint, 0), (self.verdict, 1)):
            foot.addWidget(widget, stretch)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        answering = (self.prompt, self._choosing, self.prose, self._foot, self.hint)
        for part in (self.title, self.text, *answering, self.reveal):
            self._column.addWidget(part)
        self._column.addStretch(1)

    def show_answer(self, shown: ShownStep) -> None:
        """Fill the fields with the kept answer. Call it only at the start of a step."""
        self._make_choices(shown.step.question)
        self.number.setText(shown.typed)
        with QSignalBlocker(self.prose):
            self.prose.setPlainText(shown.typed)
        self.prose.moveCursor(QTextCursor.MoveOperation.End)
        self._group.setExclusive(False)
        for place, choice in enumerate(self.choices, start=1):
            choice.button.setChecked(shown.typed == str(place))
        self._group.setExclusive(True)

    def answer_field(self, question: Question | None) -> QWidget | None:
        """Where the answer is typed or ticked, unless it is given on the canvas."""
        if question is None:
            return None
        if question.check == "choice" and question.choices:
            return self._group.checkedButton() or self.choices[0].button
        return {"number": self.number, "prose": self.prose}.get(question.check)

    def height_at(self, width: int) -> int:
        for holder in (*self.choices, self._choosing, self._foot, self):
            if (layout := holder.layout()) is not None:
                layout.invalidate()  # it would learn of new text only later
        return self._column.totalHeightForWidth(width)

    def _make_choices(self, question: Question | None) -> None:
        while question is not None and len(self.choices) < len(question.choices):
            choice = _Choice(len(self.choices) + 1)
            choice.setParent(self._choosing)
            self.choices.append(choice)
            self._group.addButton(choice.button, len(self.choices))
            self._columns = 0

    def show_reading(
        self, shown: ShownStep, reading: StepReading, style: TextStyle, hinted: bool
    ) -> None:
        step, lesson, theme = shown.step, shown.lesson, style.theme
        question = step.question or Question("", "")
        on_page = step.text_place != "below"
        base, bold = (
            LessonText("", step.plain, reading.values, step.pictures),
            replace(style, bold=True),
        )
        em = theme.font(style.size).pixelSize()
        if (sheet := _style_sheet(theme, em)) != self.styleSheet():
            self.setStyleSheet(sheet)
        self._column.setSpacing(round(0.6 * em) if on_page else 3)
        title = LessonText(shortened(step.title or lesson.title, 100))
        self.title.show_text(
            title, replace(bold, size=style.size * (_TITLE_SIZE if on_page else 1))
        )
        self.text.show_text(replace(base, source=step.text), style)
        reveal = replace(base, source=step.reveal if lesson.can_reveal(shown.index) else "")
        self.reveal.show_text(reveal, replace(style, colour=theme.accent), shown.revealed)
        prompt = prompt_of(question, lesson) if step.question else ""
        self.prompt.show_text(replace(base, source=prompt), bold)
        self._show_choices(question, base, style, reading.right_choice, on_page)
        self.number.setVisible(question.check == "number")
        self.number.setFixedWidth(min(9 * em, style.room.width() // 2))
        self.prose.setVisible(question.check == "prose")
        self.prose.setFixedHeight(round(1.3 * em * _PROSE_LINES * (2 if on_page else 1)))
        self.ask_hint.setVisible(bool(question.hint) and not hinted)
        hint = replace(base, source=question.hint if hinted else "", prefix="Hint: ")
        self.hint.show_text(hint, replace(style, colour=theme.quiet))
        verdict, colour = reading.verdict, theme.quiet
        said = LessonText((verdict.sentence if verdict else "") or " ")
        if verdict is not None and verdict.solved:
            said = replace(base, source=question.success) if question.success else said
            said, colour = replace(said, prefix="✓ "), theme.visited
        elif verdict is not None and verdict.fault:
            colour = theme.alarm
        self.verdict.show_text(said, replace(style, colour=colour))
        self._foot.setVisible(step.question is not None)

    def _show_choices(
        self,
        question: Question,
        base: LessonText,
        style: TextStyle,
        right: int | None,
        on_page: bool,
    ) -> None:
        texts = question.choices if question.check == "choice" else ()
        self._make_choices(question)
        self._choosing.setVisible(bool(texts))
        em = style.theme.font(style.size).pixelSize()
        widest = em * (0.55 * max(map(len, texts), default=0) + _CHOICE_EMS)
        columns = 1 if on_page else max(1, int(style.room.width() // widest))
        if columns != self._columns:
            self._columns = columns
            for place, choice in enumerate(self.choices):
                self._grid.addWidget(choice, *divmod(place, columns))
            for column in range(MOST_CHOICES):
                self._grid.setColumnStretch(column, int(column < columns))
        self._grid.setVerticalSpacing(round(0.3 * em) if on_page else 2)
        for place, choice in enumerate(self.choices, start=1):
            choice.setVisible(place <= len(texts))
            if place <= len(texts):
                prefix = f"{choice_letter(place)} {'✓ ' * (place == right)}"
                text = replace(base, source=texts[place - 1], prefix=prefix)
                marked = replace(style, bold=True, colour=style.theme.visited)
                choice.text.show_text(text, marked if place == right else style)

    def _choose(self, place: int) -> None:
        self.answered.emit(str(place))

    def _write(self) -> None:
        text = self.prose.toPlainText()
        if len(text) > MOST_ANSWER_CHARACTERS:  # so that the student sees where it was cut
            self.prose.setPlainText(text[:MOST_ANSWER_CHARACTERS])
            self.prose.moveCursor(QTextCursor.MoveOperation.End)
        else:
            self.answered.emit(text)

    def _want_hint(self) -> None:
        self.hint_wanted.emit()


def _style_sheet(theme: Theme, em: int) -> str:
    """The means to answer are as large as the question, and outlined in the dark theme too."""
    radius = round(0.45 * em)
    return f"""
    QLineEdit, QPlainTextEdit {{ font-size: {em}px; background: {theme.paper}; padding: 1px 3px;
                                 border: 1px solid {theme.quiet}; border-radius: 3px; }}
    QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {theme.accent}; }}
    QRadioButton {{ spacing: 0; }}
    QRadioButton::indicator {{ width: {2 * radius - 4}px; height: {2 * radius - 4}px;
                               border: 2px solid {theme.quiet}; border-radius: {radius}px; }}
    QRadioButton::indicator:focus {{ border-color: {theme.ink}; }}
    QRadioButton::indicator:checked {{ background: {theme.accent}; }}
    """
