"""A model's errors above its plot, in type that can be read from the back of a room."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from explorer.scene.scene import Scene
from explorer.scene.stages.scores import Scores
from explorer.ui.theme import Theme, faded

LARGE_ERRORS = "large-errors"  # the name of its switch among the layers
_FIGURE, _NAME = 46, 26  # heights


def board_height(scene: Scene, theme: Theme) -> int:
    return theme.pixels(_FIGURE + _NAME) if LARGE_ERRORS in scene.layers else 0


def _columns(scores: Scores, theme: Theme) -> list[tuple[str, float, str]]:
    """Each has the colour of its line on the error curve."""
    colours = {"training": theme.ink, "cross-validated": theme.accent, "test": theme.visited}
    error, name = scores.target.error, scores.target.error_name
    columns = [(f"{kind} {name}", error(s), colours[kind]) for kind, s in scores.by_rows.items()]
    if scores.truth is not None:
        columns.append((f"true {name}", scores.truth.error, theme.truth))
    return columns


def paint_board(painter: QPainter, box: QRectF, scores: Scores, theme: Theme, fade: float) -> None:
    """Type shrinks to fit a narrow box."""
    columns = _columns(scores, theme)
    if not columns:
        return
    figures, names = theme.font(3.2, bold=True), theme.font(1.35)
    # Rounded, so that 1 − 0.995 is printed as 0.005 would be.
    texts = [scores.target.score_text(float(f"{error:.9g}")) for _, error, _ in columns]
    least = max(map(QFontMetricsF(figures).horizontalAdvance, ["88.8%", *texts]))
    widths = [
        max(least, QFontMetricsF(names).horizontalAdvance(name)) + theme.pixels(14)
        for name, _, _ in columns
    ]
    fit, x = box.width() / sum(widths), box.left()
    for font in (figures, names):
        font.setPixelSize(max(1, int(font.pixelSize() * min(1, fit))))
    for (name, _, colour), text, width in zip(columns, texts, widths, strict=True):
        painter.setPen(faded(colour, fade))
        cell = QRectF(x, box.top(), width * fit, theme.pixels(_FIGURE))
        painter.setFont(figures)
        painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
        painter.setFont(names)
        cell.translate(0, cell.height() - theme.pixels(1))
        painter.drawText(cell, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop, name)
        x += cell.width()


def paint_floor(painter: QPainter, box: QRectF, room: float, scores: Scores, theme: Theme) -> None:
    """The Bayes error, at the right of `box` and so above the true error, if there is `room`."""
    if scores.truth is None:
        return
    target, font = scores.target, theme.font(1.15)
    text = f"{target.floor_name} {target.score_text(scores.truth.bayes_error)}"
    if QFontMetricsF(font).horizontalAdvance(text) + theme.pixels(8) <= room:
        painter.setFont(font)
        painter.setPen(faded(theme.truth, 1))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
