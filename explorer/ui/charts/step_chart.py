"""A figure over the course of a run, with a dot at the present step."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.wording import figure
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart, round_numbers
from explorer.ui.theme import Theme

_MOST_DRAWN = 1000
_WIDEST_RATIO = 30  # values that rise further above the first get a logarithmic axis


@dataclass(frozen=True, eq=False)
class Course:
    """`values` belong to the steps `first`, `first` + 1 and so on. `floor` is the best possible."""

    x_name: str
    y_name: str
    values: Floats
    first: int
    floor: float | None = None


def _power_of_ten(exponent: int) -> str:
    raised = str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return figure(10.0**exponent) if abs(exponent) < 3 else f"10{raised}"


class StepChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._shown: tuple[Course, Theme] | None = None
        self._marker: Any = None

    def show_course(self, course: Course, step: int, theme: Theme) -> None:
        steps = range(course.first, course.first + len(course.values))
        table = TextTable.of_numbers({course.x_name: steps, course.y_name: course.values})
        first, now, last = map(figure, course.values[[0, step - course.first, -1]])
        summary = (
            f"A line of {course.y_name} against {course.x_name}, which goes from {first} to "
            f"{last}. At {course.x_name} {step:,} it is {now}."
        )
        self.show_drawing(
            lambda chart, theme: chart._draw(course, step, theme), table, theme, summary
        )

    def _draw(self, course: Course, step: int, theme: Theme) -> None:
        values, floor = course.values, course.floor
        logarithmic = bool(values.min() > 0 and values.max() > _WIDEST_RATIO * values[0])
        if logarithmic:
            values, floor = np.log10(values), floor and math.log10(floor)
        if self._shown != (course, theme):
            self._shown = (course, theme)
            self._draw_curve(course, values, floor, logarithmic, theme)
        self._marker.setData([step], [values[step - course.first]])

    def _draw_curve(
        self, course: Course, values: Floats, floor: float | None, logarithmic: bool, theme: Theme
    ) -> None:
        self.begin(theme, course.x_name, course.y_name)
        first, last = course.first, course.first + max(1, len(values) - 1)
        low, high = min(0, values.min(), floor or 0), values.max()
        across, up = 0.03 * (last - first), 0.08 * (high - low or 1)
        self.set_limits(first - across, last + across, low - up, high + up)
        self.set_ticks("bottom", [(n, f"{n:,}") for n in round_numbers(first, last)])
        if logarithmic:
            self.set_ticks("left", [(n, _power_of_ten(n)) for n in round_numbers(low, high)])
        if floor is not None:
            self.line([first, last], [floor] * 2, self.pen(theme.quiet, 1, Qt.PenStyle.DashLine))
        drawn = np.arange(0, len(values), 1 + 2 * (len(values) // _MOST_DRAWN))  # odd, for zigzags
        self.line(first + drawn, values[drawn], self.pen(theme.accent, 1.8))
        self._marker = self.dot(first, values[0], theme.ink)
