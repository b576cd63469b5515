"""The regions of an SVM, and its decision values on a grid."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, blocks, portion
from explorer.core.viewport import Plane, Viewport
from explorer.learn.pixels.pixel_grid import aligned_grid
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels, first_of, pixel_labels
from explorer.learn.pixels.wedges import TURN_NOISE, Wedges
from explorer.learn.vectors.space import lengths, unit_rows

from .closed_forms import ClosedForm, closed_form
from .predictor import SvmPredictor

STRIP = 1 << 19  # pixels at once
WEDGES = 1 << 12


def _strips(viewport: Viewport) -> list[slice]:
    return list(blocks(viewport.height, STRIP // viewport.width))


def _wedges_of(model: SvmPredictor, plane: Plane, viewport: Viewport) -> Wedges | None:
    axes = aligned_grid(model.space, plane, viewport) if model.space.radial else None
    if axes is None or axes.others or viewport.width * viewport.height <= WEDGES:
        return None
    return Wedges(axes, WEDGES)


def paint_svm(
    model: SvmPredictor, plane: Plane, viewport: Viewport, progress: Progress
) -> PixelLabels:
    """A pixel is left OPEN where a value is so near 0 that the model might see another sign."""
    if (wedges := _wedges_of(model, plane, viewport)) is not None:
        return wedges.spread(
            _wedges(model, wedges, portion(progress, 0, 2)), portion(progress, 1, 2)
        )
    labels = np.full((viewport.height, viewport.width), OPEN, np.uint8)
    if (form := closed_form(model, plane, viewport)) is not None:
        strips = _strips(viewport)
        for index, lines in enumerate(strips):
            _vote(model, form, lines, labels[lines], portion(progress, index, len(strips)))
    return labels


def _vote(
    model: SvmPredictor, form: ClosedForm, lines: slice, labels: PixelLabels, progress: Progress
) -> None:
    wins = np.zeros((len(model.classes), *labels.shape), np.uint8)
    clear = np.ones(labels.shape, bool)
    for pair, (first, second) in enumerate(model.pairs):
        progress(pair / len(model.pairs))
        values = form.values(pair, lines, portion(progress, pair, len(model.pairs)))
        if model.machines.flat[pair]:
            wins[second] += 1
            continue
        earlier, later = values < -form.error_bound, values > form.error_bound
        wins[first] += earlier.view(np.uint8)
        wins[second] += later.view(np.uint8)
        clear &= earlier | later
    labels[:] = wins[1] if len(wins) == 2 else first_of(wins == wins.max(axis=0))
    if not clear.all():
        labels[~clear] = OPEN


def _wedges(model: SvmPredictor, wedges: Wedges, progress: Progress) -> PixelLabels:
    """A value keeps its sign across a wedge if at both edges it exceeds what it can sag."""
    machines = model.machines
    if model.settings.kernel == "rbf":
        curvature = 4 * model.gamma
    else:  # Bernstein's inequality, for a trigonometric polynomial
        degree = model.settings.degree if model.settings.kernel == "poly" else 1
        curvature = degree**2 * float(machines.kernel_ceiling(np.ones(1))[0])
    angle = 2 * (wedges.step + 2 * TURN_NOISE)
    drift = 4 * TURN_NOISE * (curvature + 1)
    weight = machines.dual_sum if machines.normals is None else lengths(machines.normals).max()
    rounding = 2 * (machines.rounding(np.ones(1))[0] + machines.largest_tie)
    sag = weight * (curvature * angle**2 / 8 + drift) + rounding
    edges = unit_rows(wedges.directions(wedges.edges))
    labels = np.empty(wedges.count, np.uint8)
    for part in blocks(wedges.count, model.machines.block, progress):
        values = model.pair_values(edges[part.start : part.stop + 1])
        signs = np.sign(values) * (abs(values) > sag)
        steady = (signs[:-1] * signs[1:] > 0).all(axis=1)
        labels[part] = np.where(steady, pixel_labels(*model.top_class(values[:-1])), OPEN)
    return labels


def pair_grid(
    model: SvmPredictor, plane: Plane, viewport: Viewport, pair: int, progress: Progress
) -> Floats:
    grid = np.zeros((viewport.height, viewport.width))
    if model.machines.flat[pair]:
        return grid
    if (wedges := _wedges_of(model, plane, viewport)) is not None:
        at_edges = model.pair_values(wedges.directions(wedges.edges), portion(progress, 0, 2))[
            :, pair
        ]
        rises = np.diff(at_edges)
        for lines, places in wedges.strips(portion(progress, 1, 2)):
            wedge_labels = places.astype(np.intp).clip(0, wedges.count - 1)
            grid[lines] = at_edges[wedge_labels] + rises[wedge_labels] * (places - wedge_labels)
        grid[wedges.hub] = model.pair_values(np.zeros((1, 2)))[0, pair]
    elif (form := closed_form(model, plane, viewport)) is not None:
        strips = _strips(viewport)
        for index, lines in enumerate(strips):
            progress(index / len(strips))
            grid[lines] = form.values(pair, lines, portion(progress, index, len(strips)))
    else:
        xs, ys = viewport.xs, viewport.ys
        for part in blocks(grid.size, min(model.machines.block, 1 << 14), progress):
            down, across = np.divmod(np.arange(part.start, part.stop), viewport.width)
            queries = plane.lift(np.column_stack([xs[across], ys[down]]))
            grid[down, across] = model.pair_values(queries)[:, pair]
    return grid
