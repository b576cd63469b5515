"""k-nearest neighbours."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.core.arrays import Array, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.glossary import definition
from explorer.core.progress import Progress, portion
from explorer.core.row_kinds import RowKind
from explorer.core.settings import Validation
from explorer.core.targets import Classes, Quantity
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import counted, figure
from explorer.learn.evaluation.cross_validation import score_predictions
from explorer.learn.model import Model, Raster
from explorer.learn.pixels.pixel_labels import OPEN, TIED, PixelLabels
from explorer.learn.registry import register
from explorer.learn.scoring import CrossValidation, SettingScores
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.scene.stages.fit import Fit

from .condensing import hart_prototypes
from .evaluation import k_values, score_each_k, validate_knn
from .multi_k import predict_each_k
from .predictor import KnnPredictor
from .regions.paint import PREPARED_ROWS, kept_sweeps, paint_knn, prepare_regions
from .regressor import KnnRegressor
from .search import is_shared
from .settings import DEFAULT_K, KnnSettings

_MOST_ASKED = 1_000_000  # neighbours or coordinates, in a draft that asks at every pixel


class KnnModel(KnnPredictor):
    """Fitted kNN, with regions that are proved in bulk."""

    prototypes: Ints | None = None  # the training rows that it keeps, if it is condensed

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        if self.threshold is None:
            return paint_knn(self, plane, viewport, progress, previous)
        labels = paint_knn(self._weighted_by(self.threshold), plane, viewport, progress, None)
        labels[labels >= TIED] = OPEN
        return labels

    @property
    def preparation_key(self) -> object:
        if len(self.codes) in PREPARED_ROWS and len(self.classes) > 1 and is_shared(self.points):
            return self.search, self.settings.votes == "uniform"
        return None

    def prepare(
        self, plane: Plane, viewport: Viewport, queries: Matrix, progress: Progress
    ) -> None:
        if self._is_within_reach(plane, viewport):
            prepare_regions(self, plane, viewport, portion(progress, 0, 2))
        self.search.prepare(self.space.transform(queries), portion(progress, 1, 2))

    def inherit(self, earlier: Model) -> None:
        super().inherit(earlier)
        if isinstance(earlier, KnnModel):  # it lives on in recent pictures, and they are large
            kept_sweeps(earlier).clear()

    def _paints_threshold(self) -> bool:
        threshold = self.threshold or 0.0
        return 0 < threshold < 1 or (threshold == 1 and self._counts_votes)

    @property
    def _counts_votes(self) -> bool:
        return self.settings.votes == "uniform" and not self.balanced

    def _weighted_by(self, threshold: float) -> Self:
        """A share reaches t where it outvotes the rest with class weights of t and 1 - t."""
        if self._counts_votes:  # midway between two counts, so that no whole region is a tie
            threshold = (np.sum(np.arange(self.k + 1) / self.k < threshold) - 0.5) / self.k
        weighted = copy(self.with_threshold(None))
        weighted.class_weights = self.class_weights * (threshold, 1 - threshold)
        weighted.balanced = True
        return weighted

    def is_like(self, other: Model) -> bool:
        return isinstance(other, KnnModel) and other.settings == self.settings

    def draft(self, plane: Plane, viewport: Viewport, progress: Progress) -> Raster:
        """Proving a few pixels among many rows takes nearly as long as proving all of them."""
        if viewport.width * viewport.height * max(self.k, len(plane.origin)) > _MOST_ASKED:
            return self.raster(plane, viewport, progress)
        winners = self.winners(plane.lift(viewport.positions), progress)
        return Raster(self, plane, viewport, winners.reshape(viewport.height, -1), None)


class CondensedModel(KnnModel):
    """kNN on Hart's prototypes alone, in the space that was learnt from all the rows."""

    prototypes: Ints

    def __init__(self, rows: TrainingRows, settings: KnnSettings) -> None:
        space = settings.space_for(rows.vectors)
        kept = hart_prototypes(
            space.transform(rows.vectors), rows.labels, settings.distance, rows.progress
        )
        super().__init__(
            replace(rows, vectors=rows.vectors[kept], labels=rows.labels[kept]), settings, space
        )
        self.prototypes, self._offered, self.next_step = kept, len(rows.labels), ""
        if settings.k != 1:
            text = (
                f"Hart's prototypes are chosen for k = 1. At k = {settings.k} they can do far "
                "worse."
            )
            self.notices += (Notice(text),)

    def training_notes(self, wrong: Ints) -> tuple[str, ...]:
        rows = counted(self._offered, "training row")
        notes = [
            f"Condensing keeps {len(self.prototypes):,} of the {rows}. Each fold condenses its "
            "own training rows."
        ]
        if len(wrong) and self.settings.k == 1 and self.threshold is None:
            lost = counted(len(wrong), "training row")
            notes.append(
                f"No prototypes can get {lost} right: an earlier row of another class is as near."
            )
        return tuple(notes)


@register
@dataclass(frozen=True)
class Knn(KnnSettings):
    """k-nearest neighbours: a point gets the class that most of its neighbours have.

    For a quantity, it gets the mean of their values.

    Args:
        k: How many neighbours vote: from 1 up, or "all".
        votes: A neighbour's weight at distance d: "uniform", "distance" (1/d),
            "distance-squared" (1/d²) or "gaussian".
        metric: "euclidean", "manhattan", "chebyshev", "cosine" or "minkowski".
        feature_weights: A weight of 0 or more for each feature; None means all 1.
        normalize: "none", "minmax", "zscore" or "length" (each row to unit length).
        class_weights: "balanced" multiplies a row's vote by n / (classes × its class's n).
        threshold: Of two classes, the later wins where its share of the vote is at least this.
        p: The power in Minkowski's distance, from 1 up to `math.inf`.
        local: For a quantity: "mean", or "linear" for the neighbours' least-squares line.
        condense: Keep only Hart's prototypes, which are chosen for k = 1.

    Example:
        >>> Knn(k=3, votes="distance").summary()
        'kNN, k = 3, distance votes'
    """

    title = "kNN"
    tip = definition("knn")
    quantity_tip = definition("knn")
    targets = (Classes, Quantity)
    order = 10
    has_button = compares_rows = measures_distances = can_tie = True
    default_layers = ("neighbours",)
    tabs = ("kd-tree", "weights", "curse")

    def fit(self, rows: TrainingRows) -> KnnModel | KnnRegressor:
        if isinstance(rows.target, Quantity):
            return KnnRegressor(rows, self)
        return (CondensedModel if self.condense else KnnModel)(rows, self)

    def summary(self) -> str:
        votes = "" if self.votes == "uniform" else f", {self.votes} votes"
        metric = "" if self.metric == "euclidean" else f", {self.metric}"
        metric += f" p = {figure(self.p)}" if self.metric == "minkowski" else ""
        return (
            f"kNN, k = {self.k}{votes}{metric}"
            + ", condensed" * self.condense
            + ", local line" * (self.local == "linear")
        )

    def full_title(self) -> str:
        weighted = len(set(self.feature_weights or ())) > 1
        return super().full_title() + ", weighted features" * weighted

    def for_rows(self, kind: RowKind) -> Self:
        suited = super().for_rows(kind)
        return suited.with_values(metric="cosine") if kind.by_direction else suited

    def for_other_data(self, rows: int) -> Self:
        """Once most of the rows vote, the largest class takes nearly everything."""
        too_many = self.k == "all" or self.k > max(rows / 2, DEFAULT_K)
        return super().for_other_data(rows).with_values(k=DEFAULT_K if too_many else self.k)

    @property
    def radial(self) -> bool:
        return self.metric == "cosine" or super().radial

    def why_no_model_view(self) -> str:
        on_circle = self.normalize == "length" and self.metric != "cosine"
        if on_circle and 0 in (self.feature_weights or ()):
            return "A weight of 0 flattens the unit circle, so its regions cannot be drawn."
        return ""

    def ties_are_likely(self, class_count: int) -> bool:
        even = self.k == "all" or self.k % 2 == 0
        plain = self.votes == "uniform" and self.class_weights == "none" and self.threshold is None
        return plain and self.k != 1 and (class_count > 2 or even)

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        return k_values(examples, validation)

    def predict_each(
        self,
        label: str,
        values: Sequence[float],
        rows: TrainingRows,
        queries: Matrix,
        progress: Progress,
    ) -> Array:
        if self.threshold is not None:
            return super().predict_each(label, values, rows, queries, progress)
        model = self.with_values(k=int(values[-1])).fit(rows)
        ks, places = np.unique(np.minimum(values, model.k).astype(int), return_inverse=True)
        return np.asarray(
            predict_each_k(model, queries, ks.tolist(), progress).labels[places], rows.labels.dtype
        )

    def quick_sweep(
        self,
        label: str,
        values: Sequence[float],
        examples: Examples,
        validation: Validation,
        progress: Progress,
    ) -> SettingScores | None:
        if self.threshold is not None:
            return None
        if self.condense:  # once for each fold, and not once for each k too
            predict = partial(self.predict_each, label, values)
            return score_predictions(examples, len(values), predict, validation, progress)
        return score_each_k(examples, self, [int(k) for k in values], validation, progress)

    def quick_validation(
        self, examples: Examples, validation: Validation, progress: Progress
    ) -> CrossValidation | None:
        if self.condense or self.threshold is not None:
            return None
        return validate_knn(examples, self, validation, progress)


def model_rows(fit: Fit) -> Ints:
    """The rows of the data that the model holds: the training rows, or their prototypes."""
    kept = fit.model.prototypes if isinstance(fit.model, KnnModel) else None
    return fit.problem.train if kept is None else fit.problem.train[kept]
