"""Draws an error curve, and the map of C against gamma."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.wording import figure, percent
from explorer.learn.curves import CGammaMap, Curve
from explorer.qt.chart import Chart
from explorer.qt.look import Look, faded, mix

_SETTINGS = ("k", "C", "gamma", "depth")


def _short(value: float) -> str:
    return (
        figure(value, 3)
        if 0.001 <= value < 1e4 or not value
        else f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-")
    )


class CurveChart(Chart):
    def __init__(self) -> None:
        super().__init__("Error curve")
        self.curve: Curve | None = None
        self.map: CGammaMap | None = None
        self._marker = None

    def place(self, value: float | Floats) -> Floats:
        """Where a value lies along the curve's axis."""
        assert self.curve is not None
        if self.curve.parameter == "noise features":
            return np.asarray(np.log10(1 + np.asarray(value)))
        return np.asarray(np.log10(value) if self.curve.logarithmic else value)

    def nearest(self, x: float) -> float:
        assert self.curve is not None
        return self.curve.values[np.abs(self.place(np.array(self.curve.values)) - x).argmin()]

    def mark(self, value: float | None) -> None:
        if self._marker is not None and self.curve is not None:
            self._marker.setVisible(value is not None)
            self._marker.setValue(0 if value is None else float(self.place(value)))

    def show_nothing(self, look: Look) -> None:
        self.begin(look, "", "")
        self.curve = self.map = self._marker = None
        for side in ("left", "bottom"):
            self.set_ticks(side, [])

    def show_curve(self, curve: Curve, look: Look) -> None:
        self.begin(look, curve.parameter, "error")
        self.curve, self.map = curve, None
        xs, training = self.place(np.array(curve.values, dtype=float)), 100 * (1 - curve.train)
        highest = training.max()
        self.line(xs, training, self.pen(look.quiet, 2, Qt.PenStyle.DashLine))
        if curve.validation is not None and curve.spread is not None:
            errors, spread = 100 * (1 - curve.validation), 100 * curve.spread
            limits = (self.line(xs, (errors + sign * spread).clip(0), None) for sign in (-1, 1))
            self.plotItem.addItem(pg.FillBetweenItem(*limits, brush=faded(look.accent, 0.16)))
            self.line(xs, errors, self.pen(look.accent, 2.5))
            highest = max(highest, (errors + spread).max())
            if curve.parameter in _SETTINGS and curve.best_index is not None:
                self.dot(xs[curve.best_index], errors[curve.best_index], look.accent)
        top, slack = 1.45 * max(highest, 4), 0.03 * (np.ptp(xs) or 1)
        left, right = xs[0] - slack, xs[-1] + slack
        self.set_limits(left, right, -0.02 * top, top)
        step = next(step for step in (1, 2, 5, 10, 20, 50) if top / step <= 6)
        self.set_ticks("left", [(y, f"{y}%") for y in range(0, 101, step) if y < top])
        self.set_ticks("bottom", self._ticks(curve))
        self._name_parts(curve, left, right, top)
        self._marker = self.upright(look.ink)
        self.mark(None)

    def _ticks(self, curve: Curve) -> list[tuple[float, str]]:
        """The roundest values that leave each other room."""
        first, last = curve.values[0], curve.values[-1]
        whole: list[int] = [] if isinstance(first, float) else [0, *range(2, 21, 2)]
        rounds = [lead * 10.0**power for lead in (1, 5, 2) for power in range(-12, 13)]
        gap = 0.15 * float(self.place(last) - self.place(first))
        ticks: list[tuple[float, str]] = []
        for value in (each for each in (*rounds, *whole) if first <= each <= last):
            if isinstance(first, float) or value == int(value):
                x = float(self.place(value))
                if all(abs(x - other) > gap for other, _ in ticks):
                    ticks.append((x, _short(value)))
        return ticks

    def _name_parts(self, curve: Curve, left: float, right: float, top: float) -> None:
        look = self.look
        if curve.parameter in _SETTINGS:
            ends = ("overfitting", "underfitting")[:: 1 if curve.overfitting_end == "low" else -1]
            self.words(f"← {ends[0]}", left, top, (0, 0.1), look.ink)
            self.words(f"{ends[1]} →", right, top, (1, 0.1), look.ink)
        middle = (left + right) / 2
        self.words("– – training", middle, top, (1.3, -0.7), look.quiet)
        if curve.validation is not None:
            self.words("— cross-validated", middle, top, (0.15, -0.7), look.accent)

    def show_map(self, heat: CGammaMap, look: Look) -> None:
        """A cell for each pair, with its error written in."""
        self.begin(look, "C", "gamma")
        self.curve, self.map = None, heat
        assert heat.validation is not None
        errors = 1 - heat.validation
        merit = (errors.max() - errors) / (np.ptp(errors) or 1)
        shades = [[mix(look.paper, look.accent, 0.6 * m**3) for m in line] for line in merit]
        pixels = np.array(
            [[(c.red(), c.green(), c.blue()) for c in line] for line in shades], np.uint8
        )
        image = pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255))
        image.setRect(-0.5, -0.5, len(heat.Cs), len(heat.gammas))
        self.plotItem.addItem(image)
        for (j, i), error in np.ndenumerate(errors):
            self.words(percent(round(error, 2)).removesuffix("%"), i, j, (0.5, 0.5), look.ink)
        self.set_limits(-0.5, len(heat.Cs) - 0.5, -0.5, len(heat.gammas) - 0.5)
        self.set_ticks("bottom", [(i, _short(value)) for i, value in enumerate(heat.Cs)][::2])
        self.set_ticks("left", [(j, _short(value)) for j, value in enumerate(heat.gammas)])
        self._marker = self.dot(0, 0, look.ink, filled=False)
        self._marker.setSize(look.pixels(24))

    def mark_cell(self, C: float, gamma: float) -> None:
        if self._marker is not None and self.map is not None:
            x, y = (
                np.interp(np.log(value), np.log(values), range(len(values)))
                for value, values in ((C, self.map.Cs), (gamma, self.map.gammas))
            )
            self._marker.setPos(float(x), float(y))

    def nearest_cell(self, x: float, y: float) -> tuple[float, float]:
        assert self.map is not None
        Cs, gammas = self.map.Cs, self.map.gammas
        return Cs[np.clip(round(x), 0, len(Cs) - 1)], gammas[np.clip(round(y), 0, len(gammas) - 1)]
