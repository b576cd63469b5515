"""Linear classifiers that are learnt a step at a time, and can be stopped after any step."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.progress import Progress, blocks, portion, unwatched
from explorer.core.viewport import Plane, Viewport
from explorer.learn.learner import Learner
from explorer.learn.losses import TwoSides, Weights
from explorer.learn.model import Classifier, LinearScore, Model, Raster
from explorer.learn.parameters import parameter
from explorer.learn.pixels.linear_regions import linear_regions
from explorer.learn.pixels.pixel_labels import OPEN, TIED, PixelLabels
from explorer.learn.ranges import WholeRange
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense, learn_space

CHECKPOINT_BYTES = 4_000_000  # the most that a run keeps of the weights along its way
_SCALE_RATIO = 20


class Run(ABC):
    """The training of one line, from w = 0 and b = 0. Threads may share it."""

    rows: TwoSides
    length: int  # the number of its steps
    nbytes: int  # roughly, apart from the rows

    @abstractmethod
    def weights_after(self, step: int, progress: Progress = unwatched) -> Weights:
        """For a step from 0 to `length`. It starts from a checkpoint, not from the beginning."""


@dataclass(frozen=True)
class StepwiseLearner(Learner):
    """A subclass gets the Steps tab, its walk and GIF, and the layer of earlier lines.

    Its `fit` returns a `StepwiseModel`, and its `ui/` adds a `Section` to `TRAINING_SECTIONS`.
    """

    can_tie = True

    _: KW_ONLY
    stop_after: int | None = parameter(
        None,
        WholeRange(0, 100, words={"end": None}),
        "Stops the training early, after this many updates of w and b.",
        label="stopping point",
        control="training",
        rare=True,
        in_form=False,
    )

    @property
    def is_linear(self) -> bool:
        return True

    def ties_are_likely(self, class_count: int) -> bool:
        return self.stop_after == 0

    def for_other_data(self, rows: int) -> Self:
        return super().for_other_data(rows).with_values(stop_after=None)

    def without_refit(self, earlier: Learner, model: Model, progress: Progress) -> Model | None:
        """Every stop lies on the same run."""
        if not (isinstance(model, StepwiseModel) and isinstance(earlier, StepwiseLearner)):
            return None
        if earlier.stop_after == self.stop_after:
            return super().without_refit(earlier, model, progress)
        if earlier.with_values(stop_after=self.stop_after, threshold=self.threshold) != self:
            return None
        return model.stopped(self.stop_after, progress).with_threshold(self.threshold)


class StepwiseModel(Classifier):
    """One run for the later of two classes, or one for each class against the rest.

    The class with the highest score wins. A subclass writes `_trained` and `_title`.
    """

    score_name, score_is_share = "decision value", False
    step: int  # how many steps each run has taken, unless it ended sooner
    has_ended: bool  # False while it is stopped at a step, even the last

    def __init__(self, rows: TrainingRows, settings: StepwiseLearner) -> None:
        # Moving the features to 0 would change every step, so they are not recentred.
        super().__init__(rows, learn_space(rows.vectors, settings.normalize), settings.threshold)
        count, points = len(self.classes), self.space.transform(self.vectors)
        self.run_codes = range(count) if count > 2 else range(1, count)  # each run's own class
        row_weights = settings.weights_of(self.codes)[self.codes]
        self.runs: Sequence[Run] = [
            self._trained(
                TwoSides(points, np.where(self.codes == code, 1.0, -1.0), row_weights),
                portion(rows.progress, place, count),
            )
            for place, code in enumerate(self.run_codes)
        ]
        self.length = max((run.length for run in self.runs), default=0)
        self._stop(settings.stop_after, portion(rows.progress, count - 1, count))

    @abstractmethod
    def _trained(self, rows: TwoSides, progress: Progress) -> Run:
        """The whole run on those rows."""

    @abstractmethod
    def _title(self) -> str:
        """The settings' summary, with the number of steps that were really taken."""

    def _stop(self, step: int | None, progress: Progress) -> None:
        self.has_ended = step is None or step > self.length
        self.step = self.length if step is None else min(step, self.length)
        lines = [run.weights_after(self.steps_of(run), progress) for run in self.runs]
        self._lines = [
            LinearScore(None if len(lines) > 1 else 0, code, *line)
            for code, line in zip(self.run_codes, lines, strict=True)
        ]
        own = np.array([np.append(w, b) for w, b in lines])
        if len(lines) == 1:
            own = np.vstack([-own, own])
        own = own if lines else np.zeros((1, self.vectors.shape[1] + 1))
        self._w, self._b = own[:, :-1], own[:, -1]  # a row for each class
        self.summary = self._title()

    def stopped(self, step: int | None, progress: Progress = unwatched) -> Self:
        """The same runs after so many steps, or at their end; without a threshold."""
        model = self.unshared_copy()
        model._stop(step, progress)
        return model

    def steps_of(self, run: Run) -> int:
        return min(self.step, run.length)

    @property
    def is_badly_scaled(self) -> bool:
        """Whether raw features differ so much in size, or lie so far from 0, that steps go awry."""
        if self.space.normalize != "none" or not is_dense(self.vectors):
            return False
        spreads, sizes = self.vectors.std(axis=0), np.sqrt(np.square(self.vectors).mean(axis=0))
        # b is the weight of a feature that is always 1.
        return bool(sizes.max() > _SCALE_RATIO * spreads[spreads > 0].min(initial=1))

    def scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """(queries, classes). Of two classes, they are −f(x) and f(x)."""
        scores = np.empty((queries.shape[0], len(self._b)))
        for part in blocks(len(scores), 1 << 14, progress):
            scores[part] = self.space.transform(queries[part]) @ self._w.T + self._b
        return scores

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        scores = self.scores(queries, progress)
        leading = scores == scores.max(axis=1, keepdims=True)
        return leading.argmax(axis=1), leading.sum(axis=1) > 1

    def class_scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return self.scores(queries, progress)[:, -1]

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """Half the lead over the next class, so of two it is the size of f(x); at most 1."""
        if not self.runs:
            return np.ones(queries.shape[0])
        return np.asarray(np.diff(np.sort(self.scores(queries, progress))[:, -2:])[:, 0] / 2).clip(
            0, 1
        )

    def linear_scores(self) -> list[LinearScore]:
        return self._lines

    def _plane(self) -> Weights:
        return self._lines[0].w, self._lines[0].b

    def term_weights(self) -> tuple[str, Floats]:
        return "its weight in the class's score", self._w

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(run.nbytes for run in self.runs)

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        is_blank = not (self._w.any() or self._b.any())
        if is_blank or self.space.radial:
            return np.full((viewport.height, viewport.width), TIED if is_blank else OPEN, np.uint8)
        scores = np.array(
            [self.space.on_plane(w, b, plane) for w, b in zip(self._w, self._b, strict=True)]
        )
        corners = plane.lift(np.reshape(viewport.bounds, (2, 2)).T)
        reach = (abs(corners).max(axis=0) + abs(self.space.offset)) * self.space.stretch
        noise = 1e-12 * float((abs(self._w) @ reach + abs(self._b)).max())
        return linear_regions(scores, noise, viewport, progress)
