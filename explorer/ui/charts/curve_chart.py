"""Draws an error curve, and the map of two parameters against each other."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from explorer.core.arrays import Floats
from explorer.core.rounding import round_step
from explorer.core.targets import Classes, Target
from explorer.core.wording import brief, figure, percent
from explorer.learn.evaluation.curves import NOISE_FEATURES, Curve, GridScores
from explorer.learn.learner import Learner
from explorer.scene.stages.fit import Fit
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import EMPTY, Chart
from explorer.ui.theme import Theme, faded, mix
from explorer.ui.widgets.keys import ARROWS

_Align = Qt.AlignmentFlag
_DASHED, _SOLID = Qt.PenStyle.DashLine, Qt.PenStyle.SolidLine
KEY_HEIGHT = 22
_FEWEST_TO_CROP = 20


def setting_of(settings: Learner, label: str, fit: Fit | None) -> float | None:
    """Where the model lies on a curve, with a word such as "all" or "scale" worked out."""
    name = settings.swept(label).name
    value = getattr(settings, name)
    if isinstance(value, str):
        fitted = fit is not None and getattr(fit.settings, name, None) == value
        return fit.model.fitted_value(name) if fit and fit.model and fitted else None
    return value if value is None or math.isfinite(value) else None


def _short(value: float) -> str:
    if 0.001 <= value < 1e4 or not value or isinstance(value, int):
        return figure(value, 3)
    return f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-").replace("e+", "e")


def chart_scale(target: Target) -> int:
    """From an error to its height on a chart: a share of the rows is drawn in per cent."""
    return 100 if isinstance(target, Classes) else 1


def _ceiling(curve: Curve, highest: Floats) -> float:
    """As k nears the number of rows the error soars, which would flatten the part that matters."""
    if curve.is_sweep and curve.overfitting_end == "low" and len(curve.values) >= _FEWEST_TO_CROP:
        highest = highest[np.array(curve.values) <= curve.values[-1] / 2]
    if isinstance(curve.target, Classes):
        return 1.2 * max(float(highest.max()), 4)
    # An MSE has no limit where a curve swings wildly, but the training error has.
    calm = max(3 * highest.min(), 1.3 * curve.train.max(initial=0))
    return 1.2 * float(min(highest.max(), calm)) or 1.0


class ErrorLine(NamedTuple):
    name: str
    errors: Floats
    colour: str
    width: float
    style: Qt.PenStyle


def _lines(curve: Curve, theme: Theme) -> list[ErrorLine]:
    error = curve.target.error
    if curve.compared:
        pairs = zip(curve.compared, ((theme.accent, _SOLID), (theme.alarm, _DASHED)), strict=True)
        return [ErrorLine(name, error(right), c, 3, style) for (name, right), (c, style) in pairs]
    lines = (
        ("training", curve.train, theme.ink, 2, _DASHED),
        ("cross-validated", curve.validation, theme.accent, 3, _SOLID),
        ("test", curve.test, theme.visited, 2.5, Qt.PenStyle.DotLine),
        ("true", curve.true, theme.truth, 2.5, Qt.PenStyle.DashDotLine),
    )
    return [
        ErrorLine(name, error(right), colour, width, style)
        for name, right, colour, width, style in lines
        if right is not None
    ]


def curve_table(curve: Curve) -> TextTable:
    columns = {curve.parameter: np.array(curve.values)}
    name = curve.target.error_name
    columns |= {f"{line.name} {name}": line.errors for line in _lines(curve, Theme())}
    if curve.spread is not None:
        columns["spread over the folds"] = curve.spread
    if curve.bayes_error is not None:
        columns[curve.target.floor_name] = np.full(len(curve.values), curve.bayes_error)
    return TextTable.of_numbers(columns)


def _map_table(heat: GridScores) -> TextTable:
    assert heat.validation is not None
    xs, ys = np.meshgrid(heat.xs, heat.ys)
    name, errors = f"cross-validated {heat.target.error_name}", heat.target.error(heat.validation)
    columns = zip((*heat.labels, name), (xs, ys, errors), strict=True)
    scored = ~np.isnan(heat.validation)
    return TextTable.of_numbers({name: values[scored] for name, values in columns})


def error_words(error: float, target: Target) -> str:
    return percent(error) if isinstance(target, Classes) else figure(error, 3)


def _curve_summary(curve: Curve, marks_best: bool) -> str:
    """Without `marks_best`, where a line is lowest is the answer to a question."""
    target, name = curve.target, curve.parameter
    first, last = (figure(value, 3) for value in (curve.values[0], curve.values[-1]))
    sentences = [f"The {target.error_name} against {name}, from {first} to {last}."]
    for line in _lines(curve, Theme()):
        start, end = (error_words(each, target) for each in line.errors[[0, -1]])
        sentences.append(f"The {line.name} line goes from {start} to {end}.")
    if marks_best and curve.validation is not None and curve.best_index is not None:
        least = error_words(target.error(curve.validation[curve.best_index]), target)
        best = figure(curve.values[curve.best_index], 3)
        sentences.append(f"Cross-validated, it is lowest at {name} = {best}, with {least}.")
    return " ".join(sentences)


def _map_summary(heat: GridScores) -> str:
    assert heat.validation is not None
    (across, up), errors = heat.labels, heat.target.error(heat.validation)
    row, column = np.unravel_index(np.nanargmin(errors), errors.shape)
    return (
        f"The cross-validated {heat.target.error_name} for each pair of {across} and {up}. "
        f"It is lowest at {across} = {figure(heat.xs[column], 3)} and {up} = "
        f"{figure(heat.ys[row], 3)}, with {error_words(errors[row, column], heat.target)}."
    )


class CurveChart(Chart):
    def __init__(self) -> None:
        super().__init__("Error curve")
        self.curve: Curve | None = None
        self.map: GridScores | None = None
        self.marks: list[pg.GraphicsObject] = []
        self._marked: tuple[float, ...] | None = None

    def place(self, value: float | Floats) -> Floats:
        """Where a value lies along the curve's axis."""
        assert self.curve is not None
        if self.curve.parameter == NOISE_FEATURES:
            return np.asarray(np.log10(1 + np.asarray(value)))
        return np.asarray(np.log10(value) if self.curve.logarithmic else value)

    def nearest(self, x: float) -> float:
        assert self.curve is not None
        return self.curve.values[np.abs(self.place(np.array(self.curve.values)) - x).argmin()]

    def nearest_cell(self, x: float, y: float) -> tuple[float, float]:
        assert self.map is not None
        xs, ys = self.map.xs, self.map.ys
        return xs[np.clip(round(x), 0, len(xs) - 1)], ys[np.clip(round(y), 0, len(ys) - 1)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow key picks the next value, as a click on it would."""
        right, down = ARROWS.get(event.key(), (0, 0))
        if self.map is not None and (right or down):
            firsts = (self.map.xs[0], self.map.ys[0])
            x, y = np.log10(np.divide(self._marked or firsts, firsts)).round()
            self.picked.emit(x + right, y - down)
        elif self.curve is not None and right:
            values = self.curve.values
            here = self._marked[0] if self._marked else values[0]
            beyond = [value for value in values[::right] if (value - here) * right > 1e-9 * here]
            if beyond:
                self.picked.emit(float(self.place(beyond[0])), 0)
        else:
            event.ignore()
            return
        self.released.emit()

    def _start(self, theme: Theme, x_name: str, y_name: str, key_height: int = 6) -> None:
        self.begin(theme, x_name, y_name)
        self.plotItem.layout.setContentsMargins(2, theme.pixels(key_height), theme.pixels(10), 2)
        self.curve = self.map = self._marked = None
        self.marks = []
        self.viewport().update()

    def show_nothing(self, theme: Theme) -> None:
        self.show_drawing(CurveChart._draw_nothing, TextTable.of([], []), theme, EMPTY)

    def show_curve(self, curve: Curve, theme: Theme, marks_best: bool = True) -> None:
        drawing = partial(CurveChart._draw_curve, curve=curve, marks_best=marks_best)
        self.show_drawing(drawing, curve_table(curve), theme, _curve_summary(curve, marks_best))

    def show_map(self, heat: GridScores, theme: Theme) -> None:
        self.show_drawing(
            partial(CurveChart._draw_map, heat=heat), _map_table(heat), theme, _map_summary(heat)
        )

    def redrawn(self, theme: Theme) -> Self:
        copy = super().redrawn(theme)
        if self._marked and self.map:
            copy.mark_cell(*self._marked)
        elif self._marked:
            copy.mark(self._marked)
        return copy

    def _draw_nothing(self, theme: Theme) -> None:
        self._start(theme, "", "")
        for side in ("left", "bottom"):
            self.set_ticks(side, [])

    def _draw_curve(self, theme: Theme, curve: Curve, marks_best: bool) -> None:
        target, scale = curve.target, chart_scale(curve.target)
        name = "cross-val. " * bool(curve.compared) + target.error_name
        self._start(theme, curve.parameter, name, KEY_HEIGHT)
        self.curve = curve
        xs, lines = self.place(np.array(curve.values, dtype=float)), _lines(curve, theme)
        highest: Floats = np.max([scale * line.errors for line in lines], axis=0)
        # Far above the frame a line is as good as upright, and Qt could not draw a longer one.
        most = 100 if scale == 100 else 100 * _ceiling(curve, highest)
        for line in lines:
            pen = self.pen(line.colour, line.width, line.style)
            drawn = self.line(xs, (scale * line.errors).clip(0, most), pen)
            drawn.setZValue(1 if line.style == _SOLID else 1.5)
        if curve.validation is not None and curve.spread is not None:
            errors, spread = scale * target.error(curve.validation), scale * curve.spread
            edges = (
                self.line(xs, (errors + sign * spread).clip(0, most), None) for sign in (-1, 1)
            )
            self.plotItem.addItem(pg.FillBetweenItem(*edges, brush=faded(theme.accent, 0.16)))
            highest = np.maximum(highest, (errors + spread).clip(0, most))
            if marks_best and curve.is_sweep and curve.best_index is not None:
                self.dot(xs[curve.best_index], errors[curve.best_index], theme.accent).setZValue(2)
        self._frame(curve, xs, highest)
        if curve.bayes_error is not None:
            self._draw_floor(target, curve.bayes_error)

    def _draw_floor(self, target: Target, least: float) -> None:
        """A model gets below the Bayes error only by luck, or on points that it learnt from."""
        ends, theme, error = self.plotItem.viewRange()[0], self.theme, chart_scale(target) * least
        floor = self.line(ends, [error] * 2, self.pen(theme.truth, 1.5, Qt.PenStyle.DotLine))
        ground = self.line(ends, [0, 0], None)
        self.plotItem.addItem(pg.FillBetweenItem(floor, ground, brush=faded(theme.truth, 0.07)))
        high = error > 0.15 * self.plotItem.viewRange()[1][1]
        name = f"{target.floor_name} {target.score_text(least)}"
        self.words(name, ends[1], 0 if high else error, (1, 0.95), theme.truth)

    def _frame(self, curve: Curve, xs: Floats, highest: Floats) -> None:
        """The limits and the ticks."""
        highest = np.maximum(highest, chart_scale(curve.target) * (curve.bayes_error or 0))
        top, slack = _ceiling(curve, highest), 0.03 * (np.ptp(xs) or 1)
        self.set_limits(xs[0] - slack, xs[-1] + slack, -0.03 * top, top)
        if isinstance(curve.target, Classes):
            step = next(step for step in (1, 2, 5, 10, 20, 50) if top / step <= 6)
            ticks = [(float(y), f"{y}%") for y in range(0, 101, step) if y < 0.97 * top]
        else:
            gap = round_step(top / 6)
            ticks = [(y, brief(y, 3)) for y in np.arange(0, 0.97 * top, gap).tolist()]
        self.set_ticks("left", ticks)
        self.set_ticks("bottom", self._ticks(curve))

    def _ticks(self, curve: Curve) -> list[tuple[float, str]]:
        """The roundest values that leave each other room."""
        first, last = curve.values[0], curve.values[-1]
        whole = not isinstance(first, float)
        reach = range(int(np.log10(first or 1)) - 1, int(np.log10(last or 1)) + 1)
        if curve.logarithmic or curve.parameter == NOISE_FEATURES:
            values = [0, *(lead * 10.0**power for lead in (1, 3) for power in reach)]
        else:
            steps = (lead * 10**power for power in range(8) for lead in (1, 2, 5))
            step = next(step for step in steps if (last - first) / step <= 5)
            values = list(range(0, int(last) + 1, step))
        gap = 0.12 * float(self.place(last) - self.place(first))
        ticks: list[tuple[float, str]] = []
        for value in values:
            if 0.999 * first <= value <= 1.001 * last and (not whole or value == int(value)):
                x = float(self.place(value))
                if all(abs(x - other) > gap for other, _ in ticks):
                    ticks.append((x, _short(int(value) if whole else value)))
        return ticks

    def mark(self, values: Sequence[float]) -> None:
        """The current value, and then that of a model beside it. One off the axis stays in view."""
        if self.curve is None or not self._clear_markers(tuple(values)):
            return
        (left, right), (_, top) = self.plotItem.viewRange()
        for order, value in enumerate(values):
            colour, x = self.theme.quiet if order else self.theme.ink, float(self.place(value))
            name = f"{self.curve.parameter.removeprefix('training ')} = {figure(value, 3)}"
            if left <= x <= right:
                self.marks.append(self.upright(colour))
                self.marks[-1].setValue(x)
            else:
                name, x = (f"← {name}", left) if x < left else (f"{name} →", right)
            flipped = x > left + 0.65 * (right - left)
            self.marks.append(self.words(name, x, top, (flipped, 0.1 - 0.7 * order), colour))

    def _clear_markers(self, marked: tuple[float, ...]) -> bool:
        """False if they already show `marked`."""
        if marked == self._marked:
            return False
        for marker in self.marks:
            self.plotItem.removeItem(marker)
        self.marks, self._marked = [], marked
        return True

    def _keys(self, curve: Curve) -> list[ErrorLine]:
        return _lines(curve, self.theme)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """The key above the plot and the names of its ends below, where no line can cross them."""
        if self.curve is None:
            return
        theme, plot = self.theme, self.plotItem.vb.sceneBoundingRect()
        painter.save()
        painter.setClipRect(self.rect())  # in an SVG the last label's clip would linger
        painter.setFont(theme.font(0.92))
        x, line, stroke = plot.left(), theme.pixels(KEY_HEIGHT), theme.pixels(20)
        keys = self._keys(self.curve)
        if len(keys) > 2:  # room for a third
            x, stroke = theme.pixels(8), theme.pixels(16)
        crowded = len(keys) > 3
        for name, _, colour, width, style in keys:
            name = name.replace("validated", "val.") if crowded else name
            stroke = theme.pixels(11) if crowded else stroke
            pen = theme.pen(colour, width, style)
            if style != _SOLID:  # shorter dashes, so that a whole pattern fits
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                pen.setDashPattern([max(0.8, 0.45 * length) for length in pen.dashPattern()])
            painter.setPen(pen)
            painter.drawLine(QPointF(x, line / 2), QPointF(x + stroke, line / 2))
            x += 1.3 * stroke
            painter.drawText(QRectF(x, 0, plot.width(), line), _Align.AlignVCenter, name)
            x += painter.fontMetrics().horizontalAdvance(name) + 0.7 * stroke
        if self.curve.is_sweep:
            low = self.curve.overfitting_end == "low"
            ends = ("overfitting", "underfitting")[:: 1 if low else -1]
            left = plot.left() - theme.pixels(16)
            box = QRectF(left, self.height() - line, self.width() - left - theme.pixels(3), line)
            painter.setPen(QColor(theme.alarm))
            painter.drawText(box, _Align.AlignVCenter | _Align.AlignLeft, f"← {ends[0]}")
            painter.drawText(box, _Align.AlignVCenter | _Align.AlignRight, f"{ends[1]} →")
        painter.restore()

    def _draw_map(self, theme: Theme, heat: GridScores) -> None:
        """A cell for each pair, with its error written in."""
        self._start(theme, *heat.labels)
        self.map = heat
        assert heat.validation is not None
        errors, percents = heat.target.error(heat.validation), isinstance(heat.target, Classes)
        worst = np.nanmax(errors) if percents else min(np.nanmax(errors), 4 * np.nanmin(errors))
        merit = (worst - errors).clip(0)
        merit = np.nan_to_num(merit / (np.nanmax(merit) or 1))
        shades = [[mix(theme.paper, theme.accent, 0.55 * m**4) for m in line] for line in merit]
        pixels = np.array(
            [[(c.red(), c.green(), c.blue()) for c in line] for line in shades], np.uint8
        )
        image = pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255))
        image.setRect(-0.5, -0.5, len(heat.xs), len(heat.ys))
        self.plotItem.addItem(image)
        for (j, i), error in np.ndenumerate(errors):
            text = f"{100 * error:.0f}" if percents else brief(error, 2)
            self.words("–" if np.isnan(error) else text, i, j, (0.5, 0.5), theme.ink)
        self.set_limits(-0.55, len(heat.xs) - 0.45, -0.55, len(heat.ys) - 0.45)
        self.set_ticks("bottom", [(i, _short(value)) for i, value in enumerate(heat.xs)])
        self.set_ticks("left", [(j, _short(value)) for j, value in enumerate(heat.ys)])

    def mark_cell(self, across: float, up: float) -> None:
        """Frames the nearest cell: dashed unless the values are the cell's, none off the map."""
        if self.map is None or not self._clear_markers((across, up)):
            return
        place = np.log10(across / self.map.xs[0]), np.log10(up / self.map.ys[0])
        x, y = map(round, place)
        if 0 <= x < len(self.map.xs) and 0 <= y < len(self.map.ys):
            pen = self.pen(self.theme.ink, 2, _SOLID if np.allclose(place, (x, y)) else _DASHED)
            xs, ys = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2
            self.marks.append(self.line(x + xs, y + ys, pen))
