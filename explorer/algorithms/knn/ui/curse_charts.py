"""The histogram of the probe's distances, and the chart of what more dimensions do to them."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart
from explorer.ui.theme import Theme, faded

from ..curse import Experiment

_EDGES = np.linspace(0, 1, 41)
_PERCENTS = [(share, f"{share:.0%}") for share in (0, 0.5, 1)]


def places(experiment: Experiment) -> Floats:
    """Where each count lies along a chart's axis: as on the error curve, so that they line up."""
    return np.asarray(np.log10(1 + np.array(experiment.counts)))


def show_histogram(chart: Chart, shares: Floats, step: int, theme: Theme) -> None:
    """Of line `step` of `shares`, in front of the outline of the first line."""
    first, now = (np.histogram(shares[line], _EDGES)[0].astype(float) for line in (0, step))
    columns = {"share of the farthest, from": _EDGES[:-1], "to": _EDGES[1:], "rows": now}
    table = TextTable.of_numbers(columns | {"rows without noise": first})
    nearest = float(shares[step].min())
    summary = (
        "A histogram of the rows' distances from the probe. The nearest is "
        f"{nearest:.0%} as far away as the farthest."
    )
    chart.show_drawing(partial(_draw_histogram, first, now, nearest), table, theme, summary)


def _draw_histogram(first: Floats, now: Floats, nearest: float, chart: Chart, theme: Theme) -> None:
    chart.begin(theme, "distance (the farthest is 100%)", "rows")
    xs, top = _EDGES.repeat(2), 1.3 * max(first.max(), now.max())
    outline = chart.line(xs, np.pad(now.repeat(2), 1), chart.pen(theme.accent, 1.5))
    ground = chart.line([0, 1], [0, 0], None)
    chart.plotItem.addItem(pg.FillBetweenItem(outline, ground, brush=faded(theme.accent, 0.45)))
    if not np.array_equal(first, now):
        chart.line(xs, np.pad(first.repeat(2), 1), chart.pen(theme.quiet, 1, Qt.PenStyle.DotLine))
    chart.upright(theme.ink).setValue(nearest)
    chart.words("nearest", nearest, top, (nearest > 0.5, 0.1), theme.ink)
    chart.set_limits(-0.02, 1.07, 0, top)
    chart.set_ticks("bottom", _PERCENTS)
    chart.set_ticks("left", [(count, f"{count:,}") for count in (0, int(now.max()))])


def show_trends(
    chart: Chart,
    experiment: Experiment,
    ratios: Floats,
    work: Floats | None,
    step: int,
    theme: Theme,
) -> None:
    """`ratios` are nearest ÷ farthest, and `work` is as from `tree_work`, once that is known."""
    lines = {"nearest ÷ farthest": ratios} | ({} if work is None else {"kd-tree's work": work})
    table = TextTable.of_numbers({"dimensions": experiment.dimensions, **lines})
    counts = experiment.dimensions
    now = " and ".join(f"{name} is {shares[step]:.0%}" for name, shares in lines.items())
    summary = f"Lines from {counts[0]:,} to {counts[-1]:,} dimensions. At {counts[step]:,}, {now}."
    chart.show_drawing(partial(_draw_trends, experiment, lines, step), table, theme, summary)


def _draw_trends(
    experiment: Experiment, lines: dict[str, Floats], step: int, chart: Chart, theme: Theme
) -> None:
    chart.begin(theme, "dimensions", "")
    xs = places(experiment)
    looks = ((theme.accent, Qt.PenStyle.SolidLine), (theme.visited, Qt.PenStyle.DashLine))
    for side, ((name, shares), look) in enumerate(zip(lines.items(), looks, strict=False)):
        colour, style = look
        chart.line(xs, shares, chart.pen(colour, 2.5, style))
        key = "╌" if side else "━"
        chart.words(f"{key} {name}", xs[-side], 1.3, (side, 0.15), colour)
    chart.line([xs[step]] * 2, [0, 1], chart.pen(theme.ink, 1.5))
    chart.set_limits(xs[0] - 0.03 * xs[-1], 1.03 * xs[-1], -0.03, 1.3)
    chart.set_ticks("left", _PERCENTS)
    # Numbers of three digits need more room than the first counts leave.
    ticks = list(zip(xs.tolist(), map(str, experiment.dimensions), strict=True))
    chart.set_ticks("bottom", ticks if experiment.dimensions[0] < 10 else ticks[::2])
