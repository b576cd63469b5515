"""Nearest centroid. scikit-learn's would make the documents dense, and has no rule for ties."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.glossary import definition
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.settings import Normalize
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier
from explorer.learn.parameters import normalization
from explorer.learn.registry import register
from explorer.learn.tallies import against_the_rest
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense, lengths, recentred_space

TIE_TOLERANCE = 1e-12  # squared distances that differ by no more than this share are equal


class CentroidModel(Classifier):
    """The class whose mean is nearest, by Euclidean distance in model space."""

    recentring = "each"
    score_name, score_is_share = "decision value", False

    def __init__(self, rows: TrainingRows, settings: Learner) -> None:
        space = recentred_space(rows.vectors, settings.normalize, self.recentring)
        super().__init__(rows, space, settings.threshold)
        points = self.space.transform(self.vectors)
        self.centroids: Floats = np.vstack(
            [
                np.asarray(points[self.codes == code].mean(axis=0))
                for code in range(len(self.classes))
            ]
        )
        if settings.class_weights == "balanced":
            text = (
                "Class weights change nothing here: each class has one centroid, whatever its size."
            )
            self.notices = (Notice(text),)

    def _squares(self, queries: Matrix, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """The squared distances, (classes, queries), for a few queries at a time."""
        from scipy.spatial.distance import cdist

        centroids = self.centroids
        cost = centroids.size if is_dense(queries) else 100 * len(centroids)
        for part in blocks(queries.shape[0], (1 << 19) // cost, progress):
            points = self.space.transform(queries[part])
            if is_dense(points):
                yield part, cdist(centroids, points, "sqeuclidean")
            else:
                sizes = lengths(centroids)[:, None] ** 2 + lengths(points) ** 2
                yield part, (sizes - 2 * (points @ centroids.T).T).clip(0)

    def distances(self, query: Matrix) -> Floats:
        """From one query to each centroid."""
        return np.sqrt(next(self._squares(query, unwatched))[1][:, 0])

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        winners, tied = np.empty(queries.shape[0], np.intp), np.empty(queries.shape[0], bool)
        for part, squares in self._squares(queries, progress):
            nearest = squares <= squares.min(axis=0) * (1 + TIE_TOLERANCE)
            winners[part], tied[part] = nearest.argmax(axis=0), nearest.sum(axis=0) > 1
        return winners, tied

    def class_scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """The place along the line between the centroids, which are at −1 and 1."""
        apart, scores = np.sum(np.diff(self.centroids, axis=0) ** 2), np.empty(queries.shape[0])
        for part, (first, later) in self._squares(queries, progress):
            with np.errstate(over="ignore"):
                scores[part] = np.nan_to_num((first - later) / (apart or 1))
        return scores

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """How far a query is from the nearest boundary, against how far the centroid is."""
        from scipy.spatial.distance import cdist

        apart = cdist(self.centroids, self.centroids, "sqeuclidean")
        sure = np.empty(queries.shape[0])
        for part, squares in self._squares(queries, progress):
            winners = squares.argmin(axis=0)
            with np.errstate(all="ignore"):
                leads = np.nan_to_num((squares - squares.min(axis=0)) / apart[:, winners])
            leads[winners, np.arange(len(winners))] = 1
            sure[part] = leads.min(axis=0)
        return sure

    def _plane(self) -> tuple[Floats, float]:
        """That of `class_scores`."""
        step = self.centroids[1] - self.centroids[0]
        w = 2 * step / (step @ step or 1)
        return w, float(-w @ self.centroids.mean(axis=0))

    def term_weights(self) -> tuple[str, Floats]:
        meaning = "its weight in the class's centroid, minus its mean weight in the other centroids"
        return meaning, against_the_rest(self.centroids)


@register
@dataclass(frozen=True)
class NearestCentroid(Learner):
    """Nearest centroid: the class whose mean is nearest."""

    title = "Nearest centroid"
    tip = definition("centroid")
    order = 80
    measures_distances = True
    heeds_class_sizes = False
    imports = ("scipy.spatial",)
    default_layers = ("centroids",)

    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> CentroidModel:
        return CentroidModel(rows, self)

    @property
    def is_linear(self) -> bool:
        return True
