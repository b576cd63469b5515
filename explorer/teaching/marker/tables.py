"""The marks of a class, and its prose answers, as tables in which the lecturer gives points."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QFont

from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.teaching.homework.gradebook import notes_on, question_labels
from explorer.teaching.homework.marks import Marking
from explorer.teaching.homework.students import with_id
from explorer.teaching.lessons.written import typed_number
from explorer.ui.theme import Theme
from explorer.ui.widgets.table_view import TOP, Index
from explorer.ui.widgets.text import shortened, tooltip

_Role = Qt.ItemDataRole
_WAITING = "#e6b800"  # the banner's amber


class _PointsModel(QAbstractTableModel):
    """A table of marks. Each cell with points has a place: a student's index and a step's."""

    given = Signal(int, int, object)  # a place, and its points or None
    refused = Signal(str)

    def __init__(self, marking: Marking, theme: Theme) -> None:
        super().__init__()
        self.marking, self._theme = marking, theme
        self.labels = question_labels(marking.lesson)
        self.headers: list[str] = []

    def place(self, index: Index) -> tuple[int, int] | None:
        raise NotImplementedError

    def holds_points(self, column: int) -> bool:
        raise NotImplementedError

    def text(self, index: Index) -> str:
        """The text of a cell that holds no points."""
        raise NotImplementedError

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return self.headers[section] if across and role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self.holds_points(index.column()) else flags

    def data(self, index: Index, role: int = 0) -> Any:
        place = self.place(index)
        if place is None or not self.holds_points(index.column()):
            if role == _Role.ToolTipRole:
                return tooltip(self.text(index))
            return self.text(index) if role == _Role.DisplayRole else None
        mark = self.marking.students[place[0]].marks[place[1]]
        if role in (_Role.DisplayRole, _Role.EditRole):
            blank = "?" if role == _Role.DisplayRole else ""
            return blank if mark.points is None else exact(mark.points)
        if role == _Role.BackgroundRole and (mark.points is None or mark.note):
            return QColor(self._theme.tint(self._theme.alarm if mark.note else _WAITING))
        if role == _Role.FontRole and (mark.is_typed or mark.comment):
            font = QFont()
            font.setBold(mark.is_typed)
            font.setUnderline(bool(mark.comment))
            return font
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return tooltip(mark.note or mark.reason) if role == _Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if (place := self.place(index)) is None:
            return False
        most = self.marking.lesson.questions()[place[1]].points
        try:
            points = typed_number(value).value if value.strip() else None
            if points is not None and not 0 <= points <= most:
                raise InputError(f"{self.labels[place[1]]} earns from 0 to {exact(most)} marks.")
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self.given.emit(*place, points)
        return True


class MarksModel(_PointsModel):
    """A row per student, and a column per question."""

    def __init__(self, marking: Marking, theme: Theme) -> None:
        super().__init__(marking, theme)
        self._steps = list(self.labels)
        self.headers = ["Student", *self.labels.values(), "Total", "Notes"]

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.marking.students)

    def holds_points(self, column: int) -> bool:
        return 1 <= column <= len(self._steps)

    def place(self, index: Index) -> tuple[int, int] | None:
        column = index.column()
        return (index.row(), self._steps[column - 1]) if self.holds_points(column) else None

    def text(self, index: Index) -> str:
        student = self.marking.students[index.row()]
        if index.column() == 0:
            return shortened(with_id(student.student, student.student_id), 50)
        if index.column() == len(self._steps) + 1:
            return exact(student.total)
        return notes_on(self.marking.lesson, student)


class ProseModel(_PointsModel):
    """A row per answer in prose, question by question."""

    def __init__(self, marking: Marking, theme: Theme) -> None:
        super().__init__(marking, theme)
        self.headers = ["Question", "Student", "Mark", "Answer"]
        self._places = [
            (row, step)
            for step, question in marking.lesson.questions().items()
            for row, student in enumerate(marking.students)
            if question.check == "prose" and (answer := student.marks[step].answer)
            if answer.text.strip()
        ]

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self._places)

    def holds_points(self, column: int) -> bool:
        return column == 2

    def place(self, index: Index) -> tuple[int, int] | None:
        return self._places[index.row()] if index.isValid() else None

    def text(self, index: Index) -> str:
        row, step = self._places[index.row()]
        student = self.marking.students[row]
        answer = student.marks[step].answer
        texts = (
            self.labels[step],
            shortened(with_id(student.student, student.student_id), 50),
            "",
            answer.text if answer else "",
        )
        return texts[index.column()]
