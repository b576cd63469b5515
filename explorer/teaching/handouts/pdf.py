"""A lesson as a PDF, a page per step."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, Qt
from PySide6.QtGui import QColor, QPageLayout, QPageSize, QPainter, QPdfWriter

from explorer.core.progress import Progress, portion, unwatched
from explorer.tables.writing import write_atomically
from explorer.teaching.handouts.printed_text import PrintedText
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.player.reading import ShownStep, read_step
from explorer.teaching.player.views import opening_view
from explorer.ui.application import NAME
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, walk_to
from explorer.ui.theme import Theme
from explorer.ui.widgets.text import shortened
from explorer.ui.window.printing import GAP, ViewPrinter

_DOTS_PER_INCH = 96
_MARGIN = 44
_FOOT = 24
_BESIDE_SHARE = 0.38  # of the width, for text beside the picture
_ABOVE_SHARE = 0.45  # of the height, at most, for text above it


def _paint_page(
    printer: ViewPrinter, painter: QPainter, page: QRect, shown: ShownStep, progress: Progress
) -> None:
    step, store, room = shown.step, printer.store, page.adjusted(0, 0, 0, -_FOOT)
    _paint_foot(painter, page, shown.lesson, shown.index)
    reading = read_step(shown, store.scene, store.fits, progress)
    for_text = QRect(room)
    if step.text_place == "below":
        for_text.setHeight(round(_ABOVE_SHARE * room.height()))
    elif step.text_place == "beside":
        for_text.setWidth(round(_BESIDE_SHARE * room.width()))
    height = PrintedText(shown, reading).paint(painter, for_text)
    if step.text_place == "below":
        room.setTop(room.top() + height + GAP)
    else:
        room.setLeft(for_text.right() + 2 * GAP)
    if step.text_place != "alone":
        printer.paint(painter, room, bool(step.view.tab))


def _walk_to_result(store: Store, step: Step) -> None:
    name = step.view.walk
    if name in WALKS and WALKS[name].ends_on_result and (stops := store.stops.get(name)):
        walk_to(store, name, min(max(step.stops or stops), stops[-1]))


def _paint_foot(painter: QPainter, page: QRect, lesson: Lesson, index: int) -> None:
    theme, align = Theme(), Qt.AlignmentFlag
    titles = (shortened(each, 60) for each in (lesson.title, lesson.section_of(index)) if each)
    painter.setFont(theme.font(0.85))
    painter.setPen(QColor(theme.quiet))
    painter.drawText(page, align.AlignBottom | align.AlignLeft, " · ".join(titles))
    number = f"{index + 1} of {len(lesson.steps)}"
    painter.drawText(page, align.AlignBottom | align.AlignRight, number)


def write_handout(
    path: Path, lesson: Lesson, reveal: bool = True, progress: Progress = unwatched
) -> Path:
    """On the GUI thread, under the light theme. A homework's answers are never printed."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(_DOTS_PER_INCH)
    paper = QPageSize(QPageSize.PageSizeId.A4)
    pdf.setPageLayout(QPageLayout(paper, QPageLayout.Orientation.Landscape, QMarginsF()))
    pdf.setTitle(shortened(lesson.title, 200))
    pdf.setCreator(NAME)
    page = QRect(0, 0, pdf.width(), pdf.height()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    printer = ViewPrinter(lesson.steps[0].scene)
    try:
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for index, step in enumerate(lesson.steps):
                part = portion(progress, index, len(lesson.steps))
                part(0)
                if index:
                    pdf.newPage()
                shown = ShownStep(lesson, index, step, reveal and lesson.can_reveal(index))
                printer.show(step.scene, opening_view(shown), part)
                if reveal:
                    _walk_to_result(printer.store, step)
                _paint_page(printer, painter, page, shown, part)
    finally:
        printer.close()
    write_atomically(path, bytes(buffer.data().data()))
    return path
