"""The Bayes boundary, the true error and the chart of bias and variance, against the regions.

Run as `python -m benchmarks.truth`.
"""

import statistics
from itertools import count

from threadpoolctl import threadpool_limits

from benchmarks.timing import duration, print_header, print_row, timed
from explorer.algorithms.knn.learner import Knn
from explorer.core.progress import unwatched
from explorer.core.settings import Recipe
from explorer.core.viewport import Plane, Viewport
from explorer.scene.opening import generated_scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.stages.framing import fitted_view
from explorer.scene.stages.truth import fresh_samples, true_error
from explorer.truth.bias_variance import over_values
from explorer.truth.recipes import population_of
from explorer.ui.canvas.layers.truth import bayes_boundary

SIDE = 1024
_nudges = count(1)


def compare(k: int) -> None:
    scene = generated_scene(Recipe()).with_model(0, Knn(k))
    view = Viewport(fitted_view(scene, ()), SIDE, SIDE)

    def fit() -> Fit:
        return fit_scene(scene)[0]

    def truth(recipe: Recipe) -> None:
        bayes_boundary(population_of(recipe), view, unwatched)
        true_error(recipe, fit())

    samples = fresh_samples(scene, fit())
    works = [
        lambda: fit().model.raster(Plane(), view),
        lambda: truth(Recipe()),
        lambda: truth(Recipe(noise=0.3 + 1e-9 * next(_nudges))),  # so that nothing is remembered
        lambda: over_values(samples, Knn(), "k"),
    ]
    # In turns, so that a busy moment on the machine slows them all alike.
    rounds = [[timed(work) for work in works] for _ in range(15)]
    regions, *others = map(statistics.median, zip(*rounds, strict=True))
    cells = (f"{duration(each)}, {each / regions:.2g}×" for each in others)
    print_row(f"k = {k}", duration(regions), *cells)


def main() -> None:
    print(f"200 moons, {SIDE} x {SIDE} pixels\n")
    print_header(
        "kNN",
        "regions",
        "boundary and true error (target 1×)",
        "the same after a change of noise",
        "chart over k (target 50×)",
    )
    with threadpool_limits(1):  # as in the window
        for k in (1, 5, 15):
            compare(k)


if __name__ == "__main__":
    main()
