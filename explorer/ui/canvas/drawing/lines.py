"""Straight lines right across the plot, and arrows that fit in it."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.wording import figure
from explorer.ui.canvas.drawing.mapping import PlotMapping


def line_ends(mapping: PlotMapping, score: Floats) -> Floats:
    """Where `score[0] × x + score[1] × y + score[2]` is 0, as segments in pixels.

    Returns:
        Shape (1, 2, 2), reaching past the plot and centred on the line's point nearest to the
        plot's middle; or (0, 2, 2) if the score is the same everywhere.
    """
    middle = np.array([mapping.left + mapping.width / 2, mapping.top + mapping.height / 2])
    slope = score[:2] * mapping.per_pixel
    if not (steepness := np.hypot(*slope)):
        return np.empty((0, 2, 2))
    normal = slope / steepness
    foot = middle - normal * (score[:2] @ mapping.positions(middle) + score[2]) / steepness
    along = normal[::-1] * (-1, 1) * (mapping.width + mapping.height)
    return np.array([[foot - along, foot + along]])


def arrow_scale(mapping: PlotMapping, tail: Floats, w: Floats) -> float:
    """1 if an arrow of w can be seen whole; otherwise a round factor that makes it so."""
    length = float(np.hypot(*(w / mapping.per_pixel)))
    if length >= 25 and mapping.holds(mapping.pixels(tail + w)):
        return 1
    wanted = 0.3 * min(mapping.width, mapping.height) / length
    power = 10.0 ** np.floor(np.log10(wanted))
    return float(max(lead * power for lead in (1, 2, 5) if lead * power <= wanted))


def arrow_caption(mapping: PlotMapping, scale: float) -> str:
    """Says why an arrow of w may not look as expected, or is ""."""
    across, up = np.abs(mapping.per_pixel)
    scaled = f"The arrow is {figure(scale)} × w. " * (scale != 1)
    askew = "w looks perpendicular to the boundary only when both axes have the same scale."
    return (scaled + askew * bool(abs(across / up - 1) >= 0.05)).strip()
