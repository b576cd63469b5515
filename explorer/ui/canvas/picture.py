"""All that one plot shows, and the painting of what lies around and over its layers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from explorer.core.wording import without_shared_start
from explorer.scene.features import column_axes
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_predictions
from explorer.scene.stages.predicted_actual import CROSS_VALIDATED
from explorer.scene.stages.scores import Scores
from explorer.ui.canvas.drawing.captions import CAPTION_FLAGS, CaptionPlace, place_caption
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.error_board import board_height, paint_board, paint_floor
from explorer.ui.canvas.layer import Layer, PlotState
from explorer.ui.canvas.legend import Legend
from explorer.ui.jobs.staleness import STALE_OPACITY
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.keys import key_name
from explorer.ui.widgets.text import left_to_right
from explorer.view.view import View

LEFT_MARGIN, RIGHT_MARGIN, BOTTOM_MARGIN = 66, 14, 40
_TITLE_LINE = 22
TITLE, SCORE_LINE = "the title", "the scores"  # parts of a picture, as its layers are
_ONE_LINE_TITLE = 640  # on a narrower canvas the scores get a line of their own
_AROUND_PROBE = np.array([(x, y) for x in (-70, 70) for y in (-20, 20)])  # pixels
_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class Refusal:
    """In place of a layer's result: why there is none."""

    reason: str


def plot_top(width: float, theme: Theme) -> int:
    return theme.pixels(8 + _TITLE_LINE * (1 if width >= theme.pixels(_ONE_LINE_TITLE) else 2))


def plot_rect(
    size: QSizeF,
    theme: Theme,
    legend: Legend,
    ratio: float,
    headroom: int = 0,
    origin: tuple[int, int] = (0, 0),
) -> tuple[float, ...]:
    """Left, top, width and height, on the device pixels of a window in which it lies at `origin`.

    `headroom` stays free under the title.
    """
    left = theme.pixels(LEFT_MARGIN)
    top = plot_top(size.width(), theme) + headroom
    width = max(20, size.width() - left - theme.pixels(RIGHT_MARGIN))
    height = max(20, size.height() - top - theme.pixels(BOTTOM_MARGIN) - legend.height)
    lengths = zip((left, top, width, height), (*origin, 0, 0), strict=True)
    return tuple(round((start + length) * ratio) / ratio - start for length, start in lengths)


def shows_score_line(view: View) -> bool:
    """A lesson step can leave it out, until it has explained what the scores are."""
    return view.option("score-line", ("on", "off")) == "on"


def score_line(scores: Scores, with_true: bool = False) -> str:
    target = scores.target
    parts = [f"{kind} {target.score_text(value)}" for kind, value in scores.by_rows.items()]
    if with_true and scores.true_score is not None:
        parts.append(f"true {target.score_text(scores.true_score)}")
    return f"{target.score_name}: {' · '.join(parts)}" if parts else ""


def wrapped_title_height(title: str, width: float, theme: Theme) -> int:
    """The height that shows all of a title above the scores, or 0 if its usual place does."""
    metrics, room = (
        QFontMetricsF(theme.font(1.15, bold=True)),
        width - theme.pixels(10 + RIGHT_MARGIN),
    )
    beside = width >= theme.pixels(_ONE_LINE_TITLE)
    if metrics.horizontalAdvance(title) <= (
        0.5 * (width - theme.pixels(LEFT_MARGIN + RIGHT_MARGIN)) if beside else room
    ):
        return 0
    box = metrics.boundingRect(QRectF(0, 0, room, 0), Qt.TextFlag.TextWordWrap, title)
    return max(theme.pixels(_TITLE_LINE), round(box.height()))


def title_headroom(title_height: int, width: float, theme: Theme) -> int:
    needed = title_height + theme.pixels(8 + _TITLE_LINE)
    return max(0, needed - plot_top(width, theme))


def with_board(headroom: int, scene: Scene, width: float, theme: Theme) -> int:
    """With room for the errors in large type, which take the place of a line of scores."""
    height = board_height(scene, theme)
    spare = plot_top(width, theme) - plot_top(math.inf, theme) if height and not headroom else 0
    return headroom + height - spare


def _fitting(texts: list[str], font: QFont, room: float) -> str:
    """The first wording that fits, or else the last one cut short."""
    metrics = QFontMetricsF(font)
    fits = (text for text in texts if metrics.horizontalAdvance(text) <= room)
    return next(fits, None) or metrics.elidedText(texts[-1], Qt.TextElideMode.ElideRight, room)


@dataclass(frozen=True, eq=False)
class Picture:
    size: QSizeF
    mapping: PlotMapping
    legend: Legend
    state: PlotState
    results: Mapping[str, Any]  # by layer name
    scores: Scores | None
    notes: tuple[str, ...] = ()  # captions for what the window would say in its banner
    title_height: int = 0  # where the title is wrapped, in an export
    stale: frozenset[str] = frozenset()  # the layers, TITLE and SCORE_LINE that are out of date

    def _plot(self, painter: QPainter) -> PlotPainter:
        return PlotPainter(painter, self.mapping, self.state.theme)

    @cached_property
    def _outcomes(self) -> dict[Layer, Any]:
        """The layers that have something to show, each with its result or its refusal."""
        state = self.state
        results = {layer: self.results.get(layer.name) for layer in state.layers}
        return {
            layer: result
            for layer, result in results.items()
            if result is not None or layer.key(state) is None
        }

    def opacity(self, part: str) -> float:
        return STALE_OPACITY if part in self.stale else 1.0

    def drawn_layers(self) -> dict[Layer, Any]:
        """Each with its result, in drawing order."""
        return {layer: it for layer, it in self._outcomes.items() if not isinstance(it, Refusal)}

    def captions(self) -> list[str]:
        lines = list(self.notes)
        for layer, result in self._outcomes.items():
            if layer.name in self.stale:
                continue
            refused = isinstance(result, Refusal)
            lines.append(
                result.reason if refused else layer.caption(self.state, self.mapping, result)
            )
        state = self.state
        if len(state.scene.data) and state.side < len(state.fits) and TITLE not in self.stale:
            lines += [state.fit.hint, state.fit.next_step]
        return list(dict.fromkeys(filter(None, lines)))

    @property
    def background_key(self) -> object:
        """All that `paint_background` reads, which a new fit leaves as it is."""
        scene = self.state.scene
        empty = None if len(scene.data) else (scene.data, scene.features)
        return (self.state.theme, self.legend, self.mapping.rect, empty)

    @property
    def title_rect(self) -> QRectF:
        return QRectF(0, 0, self.size.width(), math.floor(self.mapping.top) - 2)

    @property
    def title_key(self) -> object:
        """All that `paint_title` reads, which a pan or a zoom leaves as it is."""
        state, scene = self.state, replace(self.state.scene, view=None)
        shown = (scene, state.side, state.fits, state.fold, state.theme, self.scores, self.stale)
        return (*shown, self.mapping.rect)

    def paint_background(self, painter: QPainter) -> None:
        """The paper, the border and the legend."""
        plot, size, theme = self._plot(painter), self.size, self.state.theme
        painter.fillRect(QRectF(QPointF(), size), QColor(theme.paper))
        painter.setPen(theme.pen(theme.rule))
        painter.drawRect(self.mapping.rect.adjusted(-0.5, -0.5, 0.5, 0.5))
        self.legend.paint(plot, 0, size.height() - self.legend.height, size.width())
        if not len(self.state.scene.data):
            self._paint_hint(plot)

    @property
    def axis_names(self) -> tuple[str, str]:
        scene, fits = self.state.scene, self.state.fits
        if plots_predictions(scene):
            how = " in cross-validation" * (CROSS_VALIDATED in scene.layers)
            return f"actual {scene.data.label}", f"predicted {scene.data.label}{how}"
        if scene.features.plots_columns:
            return column_axes(scene.data, scene.features)
        return fits[0].problem.axis_names if fits else ("", "")

    def paint_title(self, painter: QPainter) -> None:
        """The model's name and its scores, above the plot."""
        plot, theme, state = self._plot(painter), self.state.theme, self.state
        # On clear pixels, letters could not be smoothed against the paper.
        painter.fillRect(self.title_rect, QColor(theme.paper))
        wanted, line = state.scene.models[state.side], theme.pixels(_TITLE_LINE)
        # The old picture keeps its own name for as long as it looks finished.
        waiting = TITLE in self.stale
        fitted = state.side < len(state.fits) and not waiting
        title = state.fit.title if fitted else wanted.full_title()
        scored = state.fold.scores[state.side] if self.scores and state.fold else self.scores
        scores = score_line(scored, "bayes-boundary" in state.scene.layers) if scored else ""
        if state.fold is not None:
            title = f"Fold {state.fold.index + 1:,}: {title}"
        if waiting:
            scores = "fitting…"
        if height := board_height(state.scene, theme):
            self._paint_board(plot, title, height, scored)
            return
        two_lines = self.title_height > 0 or plot_top(self.size.width(), theme) > 1.5 * line
        left = theme.pixels(10) if two_lines else self.mapping.left
        box = QRectF(
            left, theme.pixels(4), self.size.width() - theme.pixels(RIGHT_MARGIN) - left, line
        )
        font = theme.font(1.08)
        painter.setFont(font)
        painter.setPen(faded(theme.ink, 1 if waiting else self.opacity(SCORE_LINE)))
        across = _Align.AlignHCenter if two_lines else _Align.AlignRight
        brief = scores.replace("training", "train").replace("cross-validated", "cross-val.")
        briefer = brief.replace("cross-val.", "CV")
        wordings = [scores, brief, briefer, briefer.replace("accuracy", "acc.")]
        wordings.append(briefer.rpartition(": ")[2])
        bold = theme.font(1.15, bold=True)
        taken = 0 if two_lines else QFontMetricsF(bold).horizontalAdvance(title) + theme.pixels(16)
        scores = _fitting(wordings, font, max(box.width() - taken, 0.45 * box.width()))
        painter.drawText(
            box.translated(0, self.title_height or line * two_lines),
            across | _Align.AlignVCenter,
            scores,
        )
        room = box.width() - (0 if two_lines else QFontMetricsF(font).horizontalAdvance(scores) + 8)
        painter.setFont(bold)
        painter.setPen(QColor(theme.ink))
        across = (_Align.AlignHCenter if two_lines else _Align.AlignLeft) | _Align.AlignVCenter
        if self.title_height:
            box.setHeight(self.title_height)
            painter.drawText(box, across | Qt.TextFlag.TextWordWrap, title)
        else:
            others = (each.full_title() for each in state.scene.models if each is not wanted)
            wordings = [title, *without_shared_start(title, next(others, ""))]
            painter.drawText(box, across, _fitting(wordings, bold, room))

    def _paint_board(
        self, plot: PlotPainter, title: str, height: int, scores: Scores | None
    ) -> None:
        """In place of the usual title and scores."""
        painter, theme, margin = plot.painter, plot.theme, plot.theme.pixels(RIGHT_MARGIN)
        box = QRectF(margin, 0, self.size.width() - 2 * margin, plot_top(math.inf, theme))
        bold = theme.font(1.55, bold=True)
        painter.setFont(bold)
        painter.setPen(QColor(theme.ink))
        box.moveTop(theme.pixels(3))
        painter.drawText(box, _Align.AlignCenter, _fitting([title], bold, box.width()))
        if scores is not None:
            beside = (box.width() - QFontMetricsF(bold).horizontalAdvance(title)) / 2
            paint_floor(painter, box, beside, scores, theme)
            box = QRectF(margin, self.mapping.top - height, box.width(), height)
            paint_board(painter, box, scores, theme, self.opacity(SCORE_LINE))

    def _paint_hint(self, plot: PlotPainter) -> None:
        """An empty canvas says what to do next."""
        features = self.state.scene.features
        other = " Right-click adds the other class." if self.state.scene.data.classes else ""
        text = (
            f"Click to add a point.{other}\nOr type the points into "
            f"the data table ({key_name('Ctrl+T')})."
        )
        if not features.plots_columns:
            text = features.kind.no_rows_hint
        plot.painter.setFont(plot.theme.font(1.25))
        plot.painter.setPen(QColor(plot.theme.quiet))
        box = self.mapping.rect.adjusted(20, 0, -20, 0)
        plot.painter.drawText(box, _Align.AlignCenter | Qt.TextFlag.TextWordWrap, text)

    def caption_place(self, text: str) -> CaptionPlace:
        """Off the points and the pinned probe, and if there is room, off the probe's label."""
        state = self.state
        positions = np.empty((0, 2)) if state.positions is None else state.positions
        pixels, rect = self.mapping.point_pixels(positions), self.mapping.rect
        if state.scene.probe and state.explanation and not plots_predictions(state.scene):
            probe = self.mapping.point_pixels(state.explanation.position[None])
            pixels = np.vstack([probe, pixels])
            label = probe + state.theme.scale * _AROUND_PROBE
            roomy = place_caption(text, rect, np.vstack([label, pixels]), state.theme)
            if not roomy.covered:
                return roomy
        return place_caption(text, rect, pixels, state.theme)

    def paint_captions(self, painter: QPainter) -> None:
        if not (text := left_to_right("\n".join(self.captions()))):
            return
        plot, place = self._plot(painter), self.caption_place(text)
        plot.plate(place.plate)
        painter.setFont(place.font)
        painter.setPen(QColor(plot.theme.ink))
        painter.drawText(place.words, CAPTION_FLAGS | Qt.TextFlag.TextDontClip, text)
