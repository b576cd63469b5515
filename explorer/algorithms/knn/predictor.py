"""The predictions of k-nearest neighbours."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.wording import counted, percent
from explorer.learn.model import Classifier, Model
from explorer.learn.tallies import lead, tally, top_class
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import ModelSpace, lengths

from .neighbours import Neighbours, distance_table, fill, unfilled
from .search import search_among
from .settings import KnnSettings
from .votes import vote_weights

_FEW_CLASSES = 4  # up to this many, counting each class in turn is the quickest


class NeighbourModel(Model):
    """What kNN is for any target: the training rows, and the search among them."""

    settings: KnnSettings

    def _hold(self, rows: TrainingRows, settings: KnnSettings) -> None:
        """Call it once `space` is set."""
        self.settings = settings
        self.points: Matrix = self.space.transform(rows.vectors)  # the training rows in model space
        self.memo = rows.memo
        self.search = search_among(self.points, settings.distance, self.memo)
        count = len(rows.labels)
        self.k: int = count if settings.k == "all" else min(int(settings.k), count)
        if settings.k not in ("all", self.k):
            limit = counted(count, "prototype" if settings.condense else "training row")
            self.notices = (Notice(f"k = {settings.k} is above the {limit}, so k = {count}."),)
        if settings.k != "all" and settings.k >= count:
            self.next_step = (
                f"So far all {count} points are neighbours everywhere, since k = {settings.k}. "
                "Add more, or lower k."
            )

    def neighbours(
        self, queries: Matrix, k: int | None = None, progress: Progress = unwatched
    ) -> Neighbours:
        """The nearest training rows: `k` of them (at most all), by default the model's own k."""
        k = self.k if k is None else min(k, self.points.shape[0])
        found = unfilled(queries.shape[0], k)
        for part, some in self.search.blocks(self.space.transform(queries), k, progress):
            fill(found, part, some)
        return found

    def inherit(self, earlier: Model) -> None:
        if isinstance(earlier, NeighbourModel):
            self.search.inherit(earlier.search, self.k)

    def fitted_value(self, name: str) -> float | None:
        return self.k if name == "k" else None


class KnnPredictor(NeighbourModel, Classifier):
    """Classifies rows by the vote of their neighbours."""

    score_name = "share of the vote"

    def __init__(
        self, rows: TrainingRows, settings: KnnSettings, space: ModelSpace | None = None
    ) -> None:
        """`space` is learnt from the rows unless it is given."""
        super().__init__(rows, space or settings.space_for(rows.vectors), settings.threshold)
        self._hold(rows, settings)
        self.class_weights = settings.weights_of(self.codes)  # they multiply each row's vote
        self.balanced = bool(np.any(self.class_weights != 1))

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

    def class_scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        shares = np.empty(queries.shape[0])
        for part, tallies in self._tallies(queries, progress):
            shares[part] = tallies[:, 1] / tallies.sum(axis=1)
        return shares

    def training_notes(self, wrong: Ints) -> tuple[str, ...]:
        settings = self.settings
        notes = []
        by_distance = settings.votes in ("distance", "distance-squared")
        if by_distance and settings.k != 1:
            score = "hardly depends on k" if len(wrong) else "is 100% at every k"
            notes.append(
                "With distance votes, each training row is at distance 0 from itself and takes "
                f"the whole vote. So the training score {score}."
            )
        if len(wrong) and (by_distance or settings.k == 1):
            blank = 0
            if self.space.cosine:
                blank = int(np.sum(lengths(self.space.weighted(self.vectors[wrong])) == 0))
            causes = []
            if stacked := len(wrong) - blank:
                where = "in line with" if self.space.radial else "stacked on"
                causes.append(
                    f"{counted(stacked, 'row is', 'rows are')} {where} rows of another class"
                )
            if blank:
                causes.append(
                    f"{counted(blank, 'row is', 'rows are')} all zeros, with no direction"
                )
            score = percent(1 - len(wrong) / len(self.codes))
            notes.append(
                f"The training score is {score}, not 100%, because {' and '.join(causes)}."
            )
        return tuple(notes)

    def _tallies(self, queries: Matrix, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """A few queries at a time, so that memory does not grow with queries times k."""
        votes, class_count = self.settings.votes, len(self.classes)
        placed = self.space.transform(queries)
        if self.k < len(self.codes):
            for part, rows, distances in self.search.nearest_rows(placed, self.k, progress):
                if votes == "uniform" and class_count <= _FEW_CLASSES:
                    codes = self.codes.astype(np.uint8).take(rows)
                    sums = np.array([(codes == code).sum(axis=1) for code in range(class_count)]).T
                else:
                    sums = tally(self.codes[rows], vote_weights(distances, votes), class_count)
                yield part, sums * self.class_weights
        elif votes == "uniform":
            # One row, which stands for every query.
            yield slice(None), np.bincount(self.codes)[None] * self.class_weights
        else:
            for part in blocks(placed.shape[0], self.search.table_block, progress):
                table = distance_table(self.points, placed[part], self.settings.distance)
                codes = np.broadcast_to(self.codes, table.shape)
                yield (
                    part,
                    tally(codes, vote_weights(table, votes), class_count) * self.class_weights,
                )
