"""Draws a report's pictures, and writes it as one HTML file or as a PDF. On the GUI thread."""

import base64
import html
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSize, QSizeF
from PySide6.QtGui import (
    QPageLayout,
    QPageSize,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from explorer.core.errors import InputError
from explorer.learn.evaluation.curves import Curve
from explorer.scene.scene import Scene
from explorer.scene.stages.tuning import Tuning
from explorer.tables.writing import write_atomically
from explorer.ui.canvas.offscreen.export import FinishedPicture
from explorer.ui.charts.curve_chart import CurveChart, setting_of
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import chart_painting
from explorer.ui.widgets.pictures import Painting, picture_bytes
from explorer.ui.window.report.contents import Part, Report
from explorer.ui.window.report.markup import tag

_CHART_SIZE = QSize(1500, 840)
_WIDTH, _CHART_WIDTH = 640, 500  # on the page, in pixels at 96 to the inch
_STYLE = """
body { font-family: sans-serif; font-size: 10pt; color: #1d232b; background: #fff; }
h1 { font-size: 17pt; } h2 { font-size: 13pt; margin-top: 20px; }
h3 { font-size: 10.5pt; margin: 14px 0 4px; } p, ul { margin: 6px 0; }
table { border-collapse: collapse; margin: 4px 0; }
th, td { padding: 2px 8px; border-bottom: 1px solid #d2d6dc; }
th { background: #f4f5f7; }
"""
_ON_SCREEN = """
body { max-width: 50em; margin: 2em auto; padding: 0 1em; line-height: 1.4; }
img { max-width: 100%; height: auto; }
"""


def picture_size(scene: Scene) -> tuple[int, int]:
    """Of the canvas in a report. Two models side by side need less height."""
    return 1800, 1200 if len(scene.models) == 1 else 950


def save_report(path: Path, report: Report) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".pdf", ".html", ".htm"):
        raise InputError(f"{path.name} must end in .pdf or .html.")
    body = "\n".join(map(_html_of, report.parts))
    page = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">{tag("title", report.title)}
<meta name="viewport" content="width=device-width">
<style>{_STYLE}{"" if suffix == ".pdf" else _ON_SCREEN}</style></head>
<body>{body}
</body></html>
"""
    content = _pdf(page, report.title) if suffix == ".pdf" else page.encode(errors="replace")
    write_atomically(path, content)


def _html_of(part: Part) -> str:
    if isinstance(part, FinishedPicture):
        return _image("The points and what is predicted", part.paint, part.size, _WIDTH)
    if isinstance(part, Tuning):
        return _image(f"The error against {part.varied}", *_chart(part), _CHART_WIDTH)
    return part


def _image(caption: str, painting: Painting, size: QSize, width: int) -> str:
    png = base64.b64encode(picture_bytes(".png", painting, size)).decode()
    height = width * size.height() // size.width()
    return (
        f'<p><img alt="{html.escape(caption)}" width="{width}" height="{height}"\n'
        f'src="data:image/png;base64,{png}"></p>'
    )


def _chart(tuning: Tuning) -> tuple[Painting, QSize]:
    """With a mark at the model's own setting."""
    chart, fit = CurveChart(), tuning.fit
    own = [setting_of(fit.settings, label, fit) for label in tuning.best]
    known = [value for value in own if value is not None]
    if isinstance(tuning.scores, Curve):
        chart.show_curve(tuning.scores, Theme())
        chart.mark(known)
    else:
        chart.show_map(tuning.scores, Theme())
        if all(own):
            chart.mark_cell(*known)
    chart.deleteLater()
    return chart_painting(chart, _CHART_SIZE, dark=False)


def _pdf(page: str, title: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Boundary Explorer")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(19, 18, 19, 18), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(page)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    _keep_headings_with_their_text(document)
    document.print_(writer)
    return bytes(buffer.data().data())


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    """Qt would leave a heading at the foot of a page, or cut a short table under it in two."""
    layout, height = document.documentLayout(), document.pageSize().height()

    def last_page(block: QTextBlock) -> int:
        box = layout.blockBoundingRect(block)
        if table := QTextCursor(block).currentTable():
            whole = layout.frameBoundingRect(table)
            box = whole if whole.height() < height / 3 else box
        return int((box.bottom() - 1) // height)

    block = document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            under = block.next()
            while under.blockFormat().headingLevel():
                under = under.next()
            if under.isValid() and last_page(under) > last_page(block):
                style = block.blockFormat()
                style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(style)
        block = block.next()
