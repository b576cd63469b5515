"""A step's title, text and question on paper."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter

from explorer.teaching.lessons.written import choice_letter
from explorer.teaching.player.reading import ShownStep, StepReading
from explorer.teaching.player.rich_text import LessonDocument, LessonText, TextStyle
from explorer.teaching.player.step_text import prompt_of
from explorer.ui.theme import Theme
from explorer.ui.widgets.text import shortened

_SIZES = (1.5, 1.3, 1.15, 1.0, 0.85)
_TITLE_SIZE = 1.75
_SHARPNESS = 4.0  # pixels per unit of the page, for formulas and pictures
_OWN_POINTS = "Your own points, and the numbers that follow from them, will differ from these."


@dataclass(frozen=True)
class PrintedText:
    shown: ShownStep
    reading: StepReading

    def _documents(self, style: TextStyle) -> list[LessonDocument]:
        step, lesson, theme = self.shown.step, self.shown.lesson, style.theme
        base = LessonText("", step.plain, self.reading.values, step.pictures)
        bold, quiet = replace(style, bold=True), replace(style, colour=theme.quiet)
        parts = [
            (
                LessonText(shortened(step.title or lesson.title, 100)),
                replace(bold, size=_TITLE_SIZE),
            ),
            (replace(base, source=step.text), style),
        ]
        if (question := step.question) is not None:
            parts.append((replace(base, source=prompt_of(question, lesson)), bold))
            for place, choice in enumerate(question.choices, start=1):
                tick = "✓ " if place == self.reading.right_choice else ""
                text = replace(base, source=choice, prefix=f"{choice_letter(place)} {tick}")
                parts.append((text, bold if tick else style))
            parts.append((replace(base, source=question.hint, prefix="Hint: "), quiet))
        if self.shown.revealed:
            parts.append((replace(base, source=step.reveal), replace(style, colour=theme.accent)))
        if step.personal:
            parts.append((LessonText(_OWN_POINTS), quiet))
        return [LessonDocument(text, its_style) for text, its_style in parts if text.source]

    def paint(self, painter: QPainter, room: QRect) -> int:
        """Paint the text in the largest type that fits, or scaled down. Returns its height."""
        sizes = _SIZES if self.shown.step.text_place == "alone" else _SIZES[2:]
        for size in sizes:
            largest = QSize(room.width(), round(0.6 * room.height() * (size / sizes[0]) ** 2))
            documents, gap = (
                self._documents(TextStyle(Theme(), size, largest, _SHARPNESS)),
                6 * size,
            )
            height = sum(each.height_at(room.width()) + gap for each in documents)
            if height <= room.height():
                break
        scale = 1.0
        while height * scale > room.height():
            scale *= 0.9
            height = sum(each.height_at(room.width() / scale) + gap for each in documents)
        painter.save()
        painter.translate(room.topLeft())
        painter.scale(scale, scale)
        for document in documents:
            document.drawContents(painter)
            painter.translate(0, document.size().height() + gap)
        painter.restore()
        return round(height * scale)
