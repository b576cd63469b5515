"""Finds the place on a plot at which a caption covers no point."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from explorer.core.arrays import Floats
from explorer.ui.canvas.drawing.stacks import SMALL_STACK
from explorer.ui.theme import Theme

CAPTION_FLAGS = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_SIZES = (0.95, 0.8)  # of the type
_WIDTHS = (1.0, 0.6, 0.4, 0.28)  # shares of the plot's width, to which the words are wrapped
_SLIDES = (0, 1, 0.5, 0.25, 0.75)  # from the left edge to the right; the corners come first
_MOST_POINTS = 4000  # more than these leave no place clear that these do not
_COUNT_BELOW = 24  # pixels, about


@dataclass(frozen=True)
class CaptionPlace:
    font: QFont
    words: QRectF
    plate: QRectF
    covered: int  # points, where no place is clear


def _with_counts(points: Floats, theme: Theme) -> Floats:
    """With the place under each spot of many rows, where their number is written."""
    _, firsts, sizes = np.unique(points @ (1, 1j), return_index=True, return_counts=True)
    stacks = points[firsts[sizes > SMALL_STACK]]
    return np.vstack([points, stacks + np.array([0, theme.pixels(_COUNT_BELOW)])])


def place_caption(text: str, plot: QRectF, points: Floats, theme: Theme) -> CaptionPlace:
    """Along the bottom or the top edge, on as few lines as will do. `points` are pixels."""
    gap, slack = theme.pixels(6), theme.pixels(7)
    room = plot.adjusted(1.5 * gap, gap, -1.5 * gap, -gap)
    x, y = _with_counts(points[:: 1 + len(points) // _MOST_POINTS], theme).T
    tried: list[CaptionPlace] = []
    for font, share in product(map(theme.font, _SIZES), _WIDTHS):
        column = QRectF(0, 0, share * room.width(), 1e6)
        size = QFontMetricsF(font).boundingRect(column, CAPTION_FLAGS, text)
        width, height = size.width() + 1, size.height()
        if tried and height > room.height() / 2:
            continue
        for top, slide in product((room.bottom() - height, room.top()), _SLIDES):
            words = QRectF(room.left() + slide * (room.width() - width), top, width, height)
            plate = words.adjusted(-gap, -gap / 2, gap, gap / 2)
            across = np.abs(x - plate.center().x()) < plate.width() / 2 + slack
            level = np.abs(y - plate.center().y()) < plate.height() / 2 + slack
            tried.append(CaptionPlace(font, words, plate, int(np.count_nonzero(across & level))))
            if not tried[-1].covered:
                return tried[-1]
    return min(tried, key=lambda place: place.covered)
