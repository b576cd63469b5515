"""A class's name, colour and marker, and the order of classes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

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
_RED = "#d7301f"  # the palette's red would pass for orange
_BY_NAME = COLOURS | {"red": _RED, "gray": COLOURS["grey"]}


@dataclass(frozen=True)
class ClassStyle:
    name: str
    colour: str  # "#rrggbb"
    marker: str  # one of MARKERS


PLAIN = ClassStyle("", "#0072b2", "circle")  # of a row whose value is shown by its place


@cache
def _further_colours() -> tuple[str, ...]:
    """After the palette, each is the mid-tone that lies farthest from all before it."""
    levels = np.arange(0, 256, 17)
    offers = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    lightness = offers @ (0.3, 0.59, 0.11)
    offers = offers[(lightness > 65) & (lightness < 180)]
    chosen = [np.array(list(bytes.fromhex(colour[1:]))) for colour in (_RED, *COLOURS.values())]
    gaps = np.full(len(offers), np.inf)
    for place in range(MAX_CLASSES + 1):
        gaps = np.minimum(gaps, (offers - chosen[place]) ** 2 @ (3, 4, 2))  # as the eye weighs them
        if place + 1 == len(chosen):
            chosen.append(offers[gaps.argmax()])
    return tuple("#" + bytes(each.tolist()).hex() for each in chosen[len(COLOURS) + 1 :])


def _free_colour(existing: Sequence[ClassStyle]) -> str:
    used = {COLOURS["red"] if style.colour == _RED else style.colour for style in existing}
    free = (colour for colour in COLOURS.values() if colour not in used)
    return next(free, None) or next(each for each in _further_colours() if each not in used)


def new_class(name: str, existing: Sequence[ClassStyle]) -> ClassStyle:
    """A class with a colour of its own and the least used marker. No other class changes."""
    named, markers = _BY_NAME.get(name.casefold()), [style.marker for style in existing]
    if named is None or any(style.colour == named for style in existing):
        named = _free_colour(existing)
    return ClassStyle(name, named, min(MARKERS, key=markers.count))


def coloured_by_name(styles: Sequence[ClassStyle], label: int) -> tuple[ClassStyle, ...]:
    """If that class is named after a colour it takes it, and a class that had it gets another."""
    colour, result = _BY_NAME.get(styles[label].name.casefold()), list(styles)
    if colour is not None:
        result[label] = replace(styles[label], colour=colour)
        for place, style in enumerate(styles):
            if place != label and style.colour == colour:
                result[place] = replace(style, colour=_free_colour(result))
    return tuple(result)


def styled(names: Iterable[str]) -> tuple[ClassStyle, ...]:
    styles: list[ClassStyle] = []
    for name in names:
        styles = list(coloured_by_name([*styles, new_class(name, styles)], len(styles)))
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
