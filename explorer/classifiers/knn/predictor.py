"""k-nearest neighbours."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.settings import Knn
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import counted
from explorer.learn.model import Model, Raster
from explorer.learn.pixel_labels import PixelLabels
from explorer.learn.space import learn_space
from explorer.learn.tallies import lead, tally, top_class

from .neighbours import Neighbours, NeighbourSearch, distance_table, fill, unfilled
from .regions.paint import paint_knn
from .votes import vote_weights


class KnnModel(Model):
    settings: Knn

    def __init__(self, vectors: Matrix, labels: Ints, settings: Knn) -> None:
        cosine = settings.metric == "cosine"
        space = learn_space(vectors, settings.normalize, settings.feature_weights, cosine)
        super().__init__(vectors, labels, space)
        self.settings = settings
        self.points: Matrix = space.transform(vectors)  # the training rows in model space
        self.search = NeighbourSearch(self.points, settings.metric)
        count = len(labels)
        self.k: int = count if settings.k == "all" else min(int(settings.k), count)
        if settings.k not in ("all", self.k):
            rows = counted(count, "training row")
            self.notices = (Notice(f"k = {settings.k} is above the {rows}, so k = {count}."),)

    def neighbours(
        self, queries: Matrix, k: int | None = None, progress: Progress = unwatched
    ) -> Neighbours:
        """The nearest training rows: `k` of them (at most all), by default the model's own k."""
        k = self.k if k is None else min(k, len(self.codes))
        found = unfilled(queries.shape[0], k)
        for part, some in self.search.blocks(self.space.transform(queries), k, progress):
            fill(found, part, some)
        return found

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        winners, tied = np.empty(queries.shape[0], np.intp), np.empty(queries.shape[0], bool)
        for part, tallies in self._tallies(queries, progress):
            winners[part], tied[part] = top_class(tallies)
        return winners, tied

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        leads = np.empty(queries.shape[0])
        for part, tallies in self._tallies(queries, progress):
            leads[part] = lead(tallies)
        return leads

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        return paint_knn(self, plane, viewport, progress, previous)

    def _tallies(self, queries: Matrix, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """A few queries at a time, so that memory does not grow with queries times k."""
        votes, class_count = self.settings.votes, len(self.classes)
        placed = self.space.transform(queries)
        if self.k < len(self.codes):
            for part, found in self.search.blocks(placed, self.k, progress):
                weights = vote_weights(found.distances, votes)
                yield part, tally(self.codes[found.rows], weights, class_count)
        elif votes == "uniform":
            # One row, which stands for every query.
            yield slice(None), np.bincount(self.codes)[None].astype(float)
        else:
            for part in blocks(placed.shape[0], self.search.table_block, progress):
                table = distance_table(self.points, placed[part], self.settings.metric)
                codes = np.broadcast_to(self.codes, table.shape)
                yield part, tally(codes, vote_weights(table, votes), class_count)
