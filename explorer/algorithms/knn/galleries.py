"""The images nearest to the probe, and how one of them differs from it."""

from explorer.core.wording import figure
from explorer.explain.explanation import Explanation
from explorer.explain.galleries import GALLERIES, MOST_TILES, Gallery, Tile, row_tile
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.image_problem import ImageProblem

from .learner import Knn
from .neighbours import distances
from .predictor import NeighbourModel


def _neighbours(
    scene: Scene, fit: Fit, why: Explanation | None, neighbour: int | None
) -> list[Gallery]:
    problem, model = fit.problem, fit.model
    assert isinstance(problem, ImageProblem) and isinstance(model, NeighbourModel)
    if why is None or not len(rows := why.deciding_rows[:MOST_TILES]):
        return []
    place = model.space.transform
    gaps = distances(place(problem.vectors[rows]), place(why.vector), model.search.metric)
    nearest = zip(rows, gaps, strict=True)
    tiles = [tile for row, far in nearest if (tile := row_tile(problem, row, figure(far, 3)))]
    voters = len(why.deciding_rows)
    which = f"The nearest {len(tiles)} of {voters:,}" if voters > len(tiles) else "The"
    # A training row's nearest neighbour is itself, with no difference to show.
    usual = tiles[min(len(tiles) - 1, int(gaps[0] == 0))]
    picked = next((tile for tile in tiles if tile.row == neighbour), usual)
    probe = problem.style.shades(why.vector.reshape(problem.shape))
    compared = [
        Tile(probe, "probe"),
        Tile(picked.shades, f"row {picked.row}"),
        Tile(probe - picked.shades, "difference", signed=True),
    ]
    return [
        Gallery(f"{which} neighbours, with their distances", tiles, lit=picked.row),
        Gallery(
            "What the distance adds up",
            compared,
            "Blue pixels have more ink in the probe. Striped red pixels have more in the "
            "neighbour.",
        ),
    ]


GALLERIES.register(Knn, _neighbours)
