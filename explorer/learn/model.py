"""What every fitted model offers, and what a classifier adds."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress, blocks, portion, unwatched
from explorer.core.viewport import Plane, Viewport
from explorer.learn.pixels.pixel_labels import OPEN, TIED, PixelLabels, pixel_labels
from explorer.learn.pixels.score_images import ScoreImages
from explorer.learn.tallies import lead
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import FURTHEST, ModelSpace, Recentring


def as_class_targets(points: Matrix, codes: Ints) -> tuple[Matrix, Ints, Floats | None]:
    """Arguments for a scikit-learn `fit` that does not warn of a regression problem.

    It would where most rows have a class of their own. Copies of weight 0 change no result.
    """
    count = len(codes)
    if count <= 20 or 2 * (codes.max() + 1) <= count:
        return points, codes, None
    twice = np.tile(np.arange(count), 2)
    return points[twice], codes[twice], np.repeat([1.0, 0.0], count)


@dataclass(frozen=True, eq=False)
class Raster:
    """The class at every pixel of a viewport."""

    model: "Classifier"
    plane: Plane
    viewport: Viewport
    winners: Array  # uint8 (height, width), indices into `model.classes`
    tied: Bools | None  # (height, width) where the vote was tied; None if nowhere


@dataclass(frozen=True, eq=False)
class LinearScore:
    """w · x + b in model space: above 0 for class `later`, and below 0 for class `earlier`.

    Both are indices into the model's classes. An `earlier` of None stands for all the others.
    """

    earlier: int | None
    later: int
    w: Floats
    b: float


class Model(ABC):
    """What `Learner.fit` returns: a `Classifier` or a `Regressor`. It never changes, so threads may
    share it.

    Everywhere, `queries` has shape (queries, features) and is in data units: the model applies
    `space.transform` itself. It is a CSR matrix if the kind of row is `sparse`. A slow method calls
    `progress` with the share that is done, which is where it can be cancelled.
    """

    space: ModelSpace
    vectors: Matrix  # the training rows in data units
    notices: tuple[Notice, ...] = ()
    next_step: str = ""  # for someone who has placed too few points for this model
    recentring: Recentring | None = None  # how `space` came to be, if by `recentred_space`
    sample_size: int | None = None  # how many rows it learnt from, if it took a sample of them
    summary: str = ""  # in place of the settings' summary in a title, if the fit tells more

    @abstractmethod
    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Array:
        """A label for each query, of the kind that the training rows have."""

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds apart from the data, for the size of a cache."""
        return int(8 * (3 * self.vectors.size + 4 * self.vectors.shape[0]))

    def inherit(self, earlier: "Model") -> None:
        """Take over work from the model that it replaces after an edit. No result may change."""
        return

    def fitted_value(self, name: str) -> float | None:
        """The number that a parameter's word, such as "all" or "scale", came to in this fit."""
        return None

    def _plane(self) -> tuple[Floats, float] | None:
        """As `plane`, in model space."""
        return None

    def plane(self) -> tuple[Floats, float] | None:
        """w and b in data units, if the model is flat in those.

        w · x + b is a regressor's prediction. Of two classes, the later wins where it is above 0.
        """
        plane = None if self.space.radial else self._plane()
        if plane is None:
            return None
        w = plane[0] * self.space.stretch
        return w, float(plane[1] - w @ self.space.offset)

    def importances(self) -> Floats | None:
        """Each feature's share of the model's work, if it has such a measure."""
        return None

    def training_notes(self, wrong: Ints) -> tuple[str, ...]:
        """What may surprise about the training score; `wrong` are the rows that it misses."""
        return ()


class Classifier(Model):
    """A model of classes.

    A subclass calls `__init__` and writes `classify`. The regions, the working and the scores all
    come from that one method, so they cannot disagree. The other methods are optional: override
    `probabilities` or `class_scores` to say more, and `_paint` to draw the regions sooner.

    Args:
        rows: The training rows.
        space: The normalization and feature weights, learnt from those rows.
        threshold: With two classes, the later is predicted where `class_scores` reaches this.
    """

    classes: Ints  # the distinct training labels, ascending
    codes: Ints  # per training row, an index into `classes`

    # What `class_scores` gives: its name in a sentence, and whether it runs from 0 to 1.
    score_name, score_is_share = "probability", True

    def __init__(
        self, rows: TrainingRows, space: ModelSpace, threshold: float | None = None
    ) -> None:
        self.vectors = rows.vectors
        self.space = space
        self.classes = np.unique(rows.labels)
        self.codes = np.searchsorted(self.classes, rows.labels)
        self.is_binary = len(self.classes) == 2 and len(rows.class_names) <= 2
        self.threshold = threshold if self.is_binary else None
        self._score_images = ScoreImages()

    @abstractmethod
    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        """Apply the algorithm's own rule, without any threshold.

        Returns:
            Two arrays of shape (queries,): the winning class, as an index into `classes`; and
            whether another class did just as well. A tie goes to the earlier class.
        """

    def class_scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats | None:
        """Of two classes, how strongly each query is of the later; None if the model cannot say."""
        shares = self.probabilities(queries, progress)
        return None if shares is None else shares[:, 1]

    def _required_scores(self, queries: Matrix, progress: Progress) -> Floats:
        if (scores := self.class_scores(queries, progress)) is None:
            raise InputError("This model gives no scores to compare with a threshold.")
        return scores

    def verdicts(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        """As `classify`; but under a threshold, the later class wins where its score reaches it."""
        if self.threshold is None:
            return self.classify(queries, progress)
        later = self._required_scores(queries, progress) >= self.threshold
        return later.astype(np.intp), np.zeros(len(later), bool)

    @cached_property
    def _plain(self) -> Self:
        plain = copy(self)
        plain.threshold = None
        return plain

    def with_threshold(self, threshold: float | None) -> Self:
        """The same fit under another threshold. They share what has been worked out."""
        plain = self if self.threshold is None else self._plain
        if threshold is None or not self.is_binary:
            return plain
        moved = copy(plain)
        moved.threshold, moved._plain = threshold, plain
        return moved

    def unshared_copy(self) -> Self:
        """A copy without a threshold or any kept result, for a subclass to alter."""
        other = copy(self)
        other.threshold, other._score_images = None, ScoreImages()
        vars(other).pop("_plain", None)
        return other

    def probabilities(self, queries: Matrix, progress: Progress = unwatched) -> Floats | None:
        """Each class's probability, (queries, classes); None if the model has none."""
        return None

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """Per query, from 0 on a boundary to 1 where the winner is unopposed; for shading."""
        shares = self.probabilities(queries, progress)
        return np.ones(queries.shape[0]) if shares is None else lead(shares)

    def shading(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """As `confidence`, but measured from any threshold in force."""
        if self.threshold is None:
            return self.confidence(queries, progress)
        gaps = self._required_scores(queries, progress) - self.threshold
        room = np.where(gaps < 0, self.threshold, 1 - self.threshold) if self.score_is_share else 1
        return np.asarray(abs(gaps) / np.maximum(room, 1e-300).clip(abs(gaps)))

    def is_like(self, other: "Model") -> bool:
        """Whether a raster of `other` is worth passing to `raster` as `previous`."""
        return other is self

    def plane(self) -> tuple[Floats, float] | None:
        return super().plane() if len(self.classes) == 2 else None

    def linear_weights(self) -> Floats | None:
        """If each class has a score w · x + b, its w in model space: (classes, features)."""
        lines = self.linear_scores()
        if len(lines) == 1:
            return np.vstack([-lines[0].w, lines[0].w])
        against_the_rest = lines and all(line.earlier is None for line in lines)
        return np.vstack([line.w for line in lines]) if against_the_rest else None

    def linear_scores(self) -> list[LinearScore]:
        """The straight lines that it decides by, if each is a contest between two sides."""
        plane = self._plane() if len(self.classes) == 2 else None
        return [] if plane is None else [LinearScore(0, 1, *plane)]

    def term_weights(self) -> tuple[str, Floats] | None:
        """How strongly each term marks each class, (classes, terms), and what that measures."""
        return None

    def draft(self, plane: Plane, viewport: Viewport, progress: Progress) -> Raster:
        """The regions at a few pixels, to stand in while the full picture is worked out."""
        return self.raster(plane, viewport, progress)

    def winners(self, queries: Matrix, progress: Progress = unwatched) -> Ints:
        """Per query, an index into `classes`."""
        return self.verdicts(queries, progress)[0]

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Ints:
        return self.classes[self.winners(queries, progress)]

    def raster(
        self,
        plane: Plane,
        viewport: Viewport,
        progress: Progress = unwatched,
        previous: Raster | None = None,
    ) -> Raster:
        """The exact regions. `previous` is any earlier raster; it may save work, nothing more."""
        shape = (viewport.height, viewport.width)
        if len(self.classes) == 1:
            return Raster(self, plane, viewport, np.zeros(shape, np.uint8), None)
        if self.threshold is not None and not self._paints_threshold():
            scores = self._score_images.image(self._required_scores, plane, viewport, progress)
            return Raster(self, plane, viewport, (scores >= self.threshold).view(np.uint8), None)
        if previous is not None and previous.model.threshold != self.threshold:
            previous = None
        (xs, across), (ys, down) = plane.distinct(0, viewport.xs), plane.distinct(1, viewport.ys)
        is_flat = any(plane.across) and any(plane.up)
        if is_flat and self._is_within_reach(plane, viewport):
            labels = self._paint(plane, viewport, portion(progress, 0, 2), previous)
        else:
            labels = np.full((len(ys), len(xs)), OPEN, np.uint8)
        labels = np.ascontiguousarray(labels)
        if labels.max() == OPEN:
            self.settle(labels, plane, xs, ys, portion(progress, 1, 2))
        if not is_flat:  # one pixel has answered for a whole category, or for an unused axis
            labels = labels.take(across, axis=1).take(down, axis=0)
        if labels.max() < TIED:
            return Raster(self, plane, viewport, labels, None)
        return Raster(self, plane, viewport, labels & (TIED - 1), labels >= TIED)

    @property
    def preparation_key(self) -> object:
        """Equal for those models of one problem that `prepare` serves; None if it does nothing."""
        return None

    def prepare(
        self, plane: Plane, viewport: Viewport, queries: Matrix, progress: Progress
    ) -> None:
        """Do the work that these regions and predictions share with those of other settings.

        The window calls it while the user pauses, so that a slider is quick from its first move.
        It may keep results in the training rows' memo. They may save work, nothing more.
        """

    def _is_within_reach(self, plane: Plane, viewport: Viewport) -> bool:
        """Whether no pixel is so far out that the space clips it, which no proof allows for."""
        x0, x1, y0, y1 = viewport.bounds
        corners = plane.lift(np.array([[x0, y0], [x1, y0], [x0, y1], [x1, y1]], float))
        gains = np.sqrt(np.maximum(self.space.weights, 1))
        return bool((abs(corners - self.space.offset) * gains / FURTHEST < self.space.spread).all())

    def _paints_threshold(self) -> bool:
        """Whether `_paint` heeds the threshold in force. If not, every pixel is scored."""
        return False

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        """Label the pixels whose class can be proved without classifying each one.

        Returns:
            A uint8 array of shape (height, width), as `pixel_labels` encodes it. A pixel that is
            left as OPEN is classified by itself afterwards.
        """
        return np.full((viewport.height, viewport.width), OPEN, np.uint8)

    def settle(
        self, labels: PixelLabels, plane: Plane, xs: Floats, ys: Floats, progress: Progress
    ) -> None:
        """Replace each OPEN mark by the verdict at that pixel."""
        unsettled = np.flatnonzero(labels == OPEN)
        parts = list(blocks(len(unsettled), (1 << 16) // len(plane.origin)))
        for index, part in enumerate(parts):
            down, across = np.divmod(unsettled[part], labels.shape[1])
            queries = plane.lift(np.column_stack([xs[across], ys[down]]))
            labels[down, across] = pixel_labels(
                *self.verdicts(queries, portion(progress, index, len(parts)))
            )


def as_classifier(model: Model) -> Classifier:
    """A model that is known to have been fitted to classes."""
    assert isinstance(model, Classifier)
    return model
