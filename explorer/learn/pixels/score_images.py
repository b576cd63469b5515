"""A model's score at every pixel, kept so that a threshold can be dragged."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.progress import Progress, blocks, portion
from explorer.core.viewport import Plane, Viewport

_MOST_KEPT = 3  # the picture and its drafts


class ScoreImages:
    """Work that is cancelled is kept too, since each move of the threshold cancels the last."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Plane, Viewport], tuple[Floats, set[int]]] = {}

    def image(
        self,
        scores_at: Callable[[Matrix, Progress], Floats],
        plane: Plane,
        viewport: Viewport,
        progress: Progress,
    ) -> Floats:
        """(height, width). Threads that meet here write the same values."""
        key, kept = (plane, viewport), self._kept.copy()
        fresh: tuple[Floats, set[int]] = np.empty(viewport.height * viewport.width), set()
        scores, done = kept.pop(key, fresh)
        self._kept = dict([*kept.items(), (key, (scores, done))][-_MOST_KEPT:])
        parts = list(blocks(len(scores), (1 << 15) // len(plane.origin)))
        for index, part in enumerate(parts):
            if index not in done:
                down, across = np.divmod(np.arange(part.start, part.stop), viewport.width)
                queries = plane.lift(np.column_stack([viewport.xs[across], viewport.ys[down]]))
                scores[part] = scores_at(queries, portion(progress, index, len(parts)))
                done.add(index)
        return scores.reshape(viewport.height, viewport.width)
