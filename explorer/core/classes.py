"""A class's name, colour and marker, and the order of classes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# The first six are Okabe and Ito's, which colour-blind viewers can tell apart.
COLOURS = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "pink": "#cc79a7",
    "red": "#d55e00",
    "sky blue": "#56b4e9",
    "purple": "#7b52ab",
    "yellow": "#c9bb1c",
    "brown": "#8c5a3c",
    "grey": "#7a8088",
}
MARKERS = (
    "circle",
    "triangle",
    "square",
    "diamond",
    "plus",
    "wedge",
    "star",
    "pentagon",
    "hourglass",
    "hexagon",
)
MAX_CLASSES = len(COLOURS) * len(MARKERS)


@dataclass(frozen=True)
class ClassStyle:
    name: str
    colour: str  # "#rrggbb"
    marker: str  # one of MARKERS


def new_class(name: str, existing: Sequence[ClassStyle]) -> ClassStyle:
    """A class with the first look that is still free, so that no other class changes."""
    taken = {(style.colour, style.marker) for style in existing}
    used_markers = {style.marker for style in existing}
    looks = [
        (colour, MARKERS[(place + shift) % len(MARKERS)])
        for shift in range(len(MARKERS))
        for place, colour in enumerate(COLOURS.values())
    ]
    used_colours = {style.colour for style in existing}
    colour, marker = min(
        looks, key=lambda look: (look in taken, look[0] in used_colours, look[1] in used_markers)
    )
    return ClassStyle(name, colour, marker)


def styled(names: Iterable[str]) -> tuple[ClassStyle, ...]:
    styles: list[ClassStyle] = []
    for name in names:
        styles.append(new_class(name, styles))
    return tuple(styles)


def in_class_order(names: Iterable[str]) -> list[str]:
    """The distinct names as `numpy.unique` orders them, or by value if all are numbers."""
    distinct = sorted(set(names))
    try:
        values = {name: float(name) for name in distinct}
    except ValueError:
        return distinct
    if not all(map(math.isfinite, values.values())):
        return distinct
    return sorted(distinct, key=values.__getitem__)
