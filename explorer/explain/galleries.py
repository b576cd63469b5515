"""Rows of images, and what a model makes of them, as small pictures with captions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.core.wording import figure
from explorer.explain.explanation import Explanation
from explorer.learn.registry import PerLearner
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.image_problem import ImageProblem
from explorer.scene.stages.problem import Problem

MOST_TILES = 15  # of rows, in one gallery
_FULL_COLOUR = 3  # at so many times the size of a fairly large weight


@dataclass(frozen=True, eq=False)
class Tile:
    """One small picture.

    Attributes:
        shades: Of shape (height, width), from 0 for paper to 1 for ink; from −1 to 1 if `signed`.
        caption: A word or a number to write under it.
        label: Its class or its value of the target, or "".
        style: Of its class, if it has one.
        row: The number of the row that it shows, if any.
    """

    shades: Floats
    caption: str = ""
    label: str = ""
    style: ClassStyle | None = None
    row: int | None = None
    signed: bool = False


@dataclass(frozen=True, eq=False)
class Gallery:
    """Tiles under a `title`, and a `note` on how to read them. `lit` is a row to be outlined."""

    title: str
    tiles: Sequence[Tile]
    note: str = ""
    lit: int | None = None


def row_tile(problem: Problem, row: int, caption: str = "") -> Tile | None:
    """The picture of the row at that index, or None if the rows are not images."""
    if not isinstance(problem, ImageProblem):
        return None
    data, number = problem.data, int(problem.data.row_numbers[row])
    label, known = data.labels[row], data.target.known(data.labels[row : row + 1])[0]
    return Tile(
        problem.style.shades(problem.image(row)),
        caption or f"row {number}",
        label=data.target.value_text(label) if known else "",
        style=data.classes[label] if known and data.classes else None,
        row=number,
    )


def row_tiles(problem: Problem, rows: Iterable[int]) -> list[Tile]:
    return [tile for row in rows if (tile := row_tile(problem, row))]


def signed_tiles(
    problem: ImageProblem, weights: Floats, styles: Sequence[ClassStyle | None]
) -> list[Tile]:
    """A tile for each row of `weights`, (tiles, pixels), all on one scale.

    Above 0 stands for ink, even in a table in which ink has the lower values.
    """
    towards_ink = np.sign(problem.style.ink - problem.style.paper)
    # One weight of a pixel that is nearly always empty must not make all others look like 0.
    sizes = abs(weights[weights != 0]) if weights.any() else np.ones(1)
    reach = min(sizes.max(), _FULL_COLOUR * np.quantile(sizes, 0.75))
    shades = (towards_ink * weights / reach).clip(-1, 1).reshape(-1, *problem.shape)
    return [
        Tile(each, label=style.name if style else "", style=style, signed=True)
        for each, style in zip(shades, styles, strict=True)
    ]


def model_galleries(
    scene: Scene, fit: Fit, why: Explanation | None, neighbour: int | None
) -> list[Gallery]:
    """The weights of a linear model, or else the importance of each pixel."""
    problem, model = fit.problem, fit.model
    assert isinstance(problem, ImageProblem) and model is not None
    if fit.classifier is None and (plane := model.plane()) is not None:
        note = "Ink on a blue pixel raises the prediction, and ink on a striped red one lowers it."
        return [Gallery("The weights", signed_tiles(problem, plane[0][None], [None]), note)]
    if fit.classifier and (weights := fit.classifier.linear_weights()) is not None:
        note = "Ink on a blue pixel raises that class's score. On a striped red one it lowers it."
        tiles = signed_tiles(problem, weights, fit.classes)
        return [Gallery("The weights of each class", tiles, note)]
    if (shares := model.importances()) is not None and shares.any():
        tile = Tile(np.reshape(shares / shares.max(), problem.shape))
        note = f"The darkest pixel has {figure(100 * shares.max(), 2)}% of the importance."
        return [Gallery("The pixels that the model asks about", [tile], note)]
    return []


# Called for a fitted model of an `ImageProblem`, with the probe's explanation if there is one, and
# the number of the row that the user has picked, if any. It must be quick.
Galleries: TypeAlias = Callable[[Scene, Fit, Explanation | None, int | None], list[Gallery]]
GALLERIES = PerLearner[Galleries](model_galleries)


def galleries_of(
    scene: Scene, fit: Fit, why: Explanation | None, neighbour: int | None = None
) -> list[Gallery]:
    """The pictures that show how the model decides; none if the rows are not images."""
    if not isinstance(fit.problem, ImageProblem) or fit.model is None or len(fit.classes) == 1:
        return []
    return GALLERIES[fit.settings](scene, fit, why, neighbour)


def examples_of(problem: Problem) -> Gallery:
    """The first image of each class, or without classes the first images."""
    firsts = np.unique(problem.target.strata(problem.labels[problem.train]), return_index=True)[1]
    rows = problem.train[firsts] if len(firsts) > 1 else np.flatnonzero(problem.usable)
    return Gallery("Some of the images", row_tiles(problem, rows[:MOST_TILES]))
