"""Draws the mean true error as a stack of noise, bias and variance."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.targets import Classes, Quantity
from explorer.core.wording import figure
from explorer.learn.evaluation.curves import Curve
from explorer.tables.text_table import TextTable
from explorer.truth.bias_variance import BiasVarianceCurve
from explorer.ui.charts.curve_chart import (
    KEY_HEIGHT,
    CurveChart,
    ErrorLine,
    chart_scale,
    error_words,
)
from explorer.ui.theme import Theme, faded

PARTS = ("noise", "bias", "variance")


def part_colours(theme: Theme) -> tuple[str, str, str]:
    """As on the canvas: the Bayes boundary, the average model and the thin lines."""
    return theme.truth, theme.visited, theme.quiet


def _table(result: BiasVarianceCurve) -> TextTable:
    fields = {
        "noise (Bayes error)"
        if isinstance(result.curve.target, Classes)
        else "noise": "bayes_error",
        "bias": "bias",
        "variance": "variance",
        "mean true error": "mean_error",
    }
    columns = {name: [getattr(p, field) for p in result.parts] for name, field in fields.items()}
    return TextTable.of_numbers({result.curve.parameter: result.curve.values, **columns})


def _summary(result: BiasVarianceCurve) -> str:
    curve, best = result.curve, int(np.argmin([each.mean_error for each in result.parts]))
    parts = result.parts[best]
    errors = (parts.mean_error, parts.bayes_error, parts.bias, parts.variance)
    total, noise, bias, variance = (error_words(each, curve.target) for each in errors)
    return (
        f"Noise, bias and variance, one on top of another, against {curve.parameter}. Their sum "
        f"is lowest at {curve.parameter} = {figure(curve.values[best], 3)}, with {total}: "
        f"noise {noise}, bias {bias} and variance {variance}."
    )


class BiasVarianceChart(CurveChart):
    def show_parts(self, result: BiasVarianceCurve, theme: Theme) -> None:
        self.show_drawing(
            partial(BiasVarianceChart._draw, result=result), _table(result), theme, _summary(result)
        )

    def _draw(self, theme: Theme, result: BiasVarianceCurve) -> None:
        target = result.curve.target
        self._start(theme, result.curve.parameter, f"mean true {target.error_name}", KEY_HEIGHT)
        self.curve = result.curve
        xs = self.place(np.array(result.curve.values, dtype=float))
        tops: Floats = chart_scale(target) * np.array(
            [(0, each.bayes_error, each.average_error, each.mean_error) for each in result.parts]
        )
        if isinstance(target, Quantity):  # Qt could not draw a line to where a high degree swings
            tops = tops.clip(0, 100 * np.median(tops[:, 3]))
        edges = [self.line(xs, top, None) for top in tops.T]
        for low, high, colour in zip(edges, edges[1:], part_colours(theme), strict=False):
            opacity = 0.25 if colour == theme.truth else 0.6
            self.plotItem.addItem(pg.FillBetweenItem(low, high, brush=faded(colour, opacity)))
        self.line(xs, tops[:, 1], self.pen(theme.truth, 1.5)).setZValue(1)
        self.line(xs, tops[:, 3], self.pen(theme.ink, 2.5)).setZValue(2)
        best = int(tops[:, 3].argmin())
        self.dot(xs[best], tops[best, 3], theme.ink).setZValue(3)
        # A sweep can soar to the baseline at one end, which would flatten the part that matters.
        most = max(25, 2 * np.median(tops[:, 3])) if result.curve.is_sweep else 100
        most = most if isinstance(target, Classes) else np.inf
        self._frame(result.curve, xs, tops.max(axis=1).clip(0, most))
        self._name_bands(xs, tops)

    def _name_bands(self, xs: Floats, tops: Floats) -> None:
        """Each where it is thickest, so that their colours need not be told apart."""
        ceiling = self.plotItem.viewRange()[1][1]
        tops = tops.clip(0, 0.85 * ceiling)
        for band, name in enumerate(PARTS):
            thickness = tops[:, band + 1] - tops[:, band]
            at = len(xs) // 2 if name == "noise" else int(thickness.argmax())
            if thickness[at] > 0.06 * ceiling:
                anchor = ((xs[at] - xs[0]) / (np.ptp(xs) or 1), 0.5)
                middle = tops[at, band] + thickness[at] / 2
                self.words(name, xs[at], middle, anchor, self.theme.ink).setZValue(4)

    def _keys(self, curve: Curve) -> list[ErrorLine]:
        return [
            ErrorLine(name, np.empty(0), colour, 7, Qt.PenStyle.SolidLine)
            for name, colour in zip(PARTS, part_colours(self.theme), strict=True)
        ]
