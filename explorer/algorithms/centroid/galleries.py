"""Each class's centroid as a picture."""

from explorer.core.wording import figure
from explorer.explain.explanation import Explanation
from explorer.explain.galleries import GALLERIES, Gallery, Tile
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.image_problem import ImageProblem

from .learner import CentroidModel, NearestCentroid


def _centroids(
    scene: Scene, fit: Fit, why: Explanation | None, neighbour: int | None
) -> list[Gallery]:
    problem, model = fit.problem, fit.model
    assert isinstance(problem, ImageProblem) and isinstance(model, CentroidModel)
    means = model.centroids * model.space.spread + model.space.offset
    # Vectors of length 1 have lost their scale, so their darkest pixel gets the darkest value.
    if model.space.radial:
        means *= max(abs(problem.style.ink), abs(problem.style.paper)) / (abs(means).max() or 1)
    measured = why is not None and why.winner is not None
    captions = [figure(far, 3) for far in why.tally] if why and measured else [""] * len(means)
    tiles = [
        Tile(problem.style.shades(mean.reshape(problem.shape)), caption, style.name, style)
        for mean, caption, style in zip(means, captions, fit.classes, strict=True)
    ]
    title = "The centroids, with their distances" if measured else "The centroids"
    return [Gallery(title, tiles, "A centroid is the average of the images of its class.")]


GALLERIES.register(NearestCentroid, _centroids)
