"""The perceptron's updates. scikit-learn makes the passes, and any one of them can be replayed.

Its `Perceptron` does not tell which rows were mistakes. So each row gets a feature of its own, of
the value `_MARK`, whose weight then counts the updates that the row caused.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Array, Floats, Ints, Matrix
from explorer.core.memo import Memo
from explorer.core.progress import Progress, unwatched
from explorer.learn.losses import TwoSides, Weights
from explorer.learn.stepwise import CHECKPOINT_BYTES, Run
from explorer.learn.vectors.space import is_dense

_MARK = 2.0**-600  # its square is exactly 0 in floating point, so no score feels it
_FIRST_PASSES = 8  # many runs have settled by then
_VALUES_AT_ONCE = 10_000_000  # gone through between two reports of progress
_PASS_OVERHEAD = 600  # bytes


def marked_rows(points: Matrix) -> Matrix:
    """The features, a 1 for b, and each row's mark, as a CSR matrix."""
    from scipy import sparse

    count = points.shape[0]
    ones, marks = (
        sparse.csr_matrix(np.ones((count, 1))),
        _MARK * sparse.identity(count, format="csr"),
    )
    return sparse.hstack([sparse.csr_matrix(points), ones, marks], "csr")


@dataclass(frozen=True, eq=False)
class Pass:
    """One way through all the rows."""

    index: int  # from 0
    earlier_updates: int
    start: Floats  # w, with b last
    end: Floats
    bits: Array  # one for each row, which is set if the row caused an update

    @property
    def mistakes(self) -> Ints:
        return np.flatnonzero(np.unpackbits(self.bits))


@dataclass(frozen=True, eq=False)
class Update:
    pass_number: int  # from 1
    row: int  # among the run's rows
    right_before: int  # how many rows just before it, in this pass, were no mistakes
    before: Weights
    after: Weights


class PerceptronRun(Run):
    """A step is one update. Of the passes that it replays, it keeps evenly spaced ones.

    Attributes:
        settled: Whether its last line makes no mistake.
    """

    def __init__(self, rows: TwoSides, marked: Matrix, epochs: int, progress: Progress) -> None:
        self.rows, self.epochs, self._marked = rows, epochs, marked
        weights = np.zeros(rows.points.shape[1] + 1)
        self._kept: dict[int, Pass] = {}  # by index
        whole = epochs * (2 * weights.nbytes + len(rows.sides) // 8 + _PASS_OVERHEAD)
        self._stride, self.nbytes = 1 + whole // CHECKPOINT_BYTES, min(whole, CHECKPOINT_BYTES)
        self._memo = Memo()
        self._latest: Pass | None = None
        self.length, self.settled, done = 0, False, 0
        while done < epochs and not self.settled:
            progress(done / epochs)
            most = max(1, _VALUES_AT_ONCE // marked.nnz)
            passes = min(epochs - done, most, 16 * done or _FIRST_PASSES)
            weights, updates = self._learn(weights, passes)
            self.length, done = self.length + int(updates.sum()), done + passes
            self.settled = bool(rows.margins(weights[:-1], weights[-1]).min() > 0)
        self._end = weights

    def _learn(self, start: Floats, passes: int) -> tuple[Floats, Floats]:
        """The weights after so many more passes, and the number of updates for each row."""
        from sklearn.linear_model import Perceptron

        estimator = Perceptron(fit_intercept=False, max_iter=passes, tol=None, shuffle=False)
        first = np.concatenate([start, np.zeros(len(self.rows.sides))])
        learnt = estimator.fit(self._marked, self.rows.sides, coef_init=first).coef_[0]
        return learnt[: len(start)].copy(), abs(learnt[len(start) :]) / _MARK

    def _replay(self, first: int, progress: Progress) -> Iterator[Pass]:
        """From a pass that is kept, or 0, to the last or to the first without a mistake."""
        earlier, weights = 0, np.zeros(len(self._end))
        for index in range(first, self.epochs):
            progress(index / self.epochs)
            if (made := self._kept.get(index)) is None:
                end, updates = self._learn(weights, 1)
                made = Pass(index, earlier, weights, end, np.packbits(updates > 0))
                if index % self._stride == 0:
                    self._kept[index] = made
            yield made
            if not len(made.mistakes):
                return
            earlier, weights = made.earlier_updates + len(made.mistakes), made.end

    def mistakes_by_pass(self, progress: Progress = unwatched) -> list[int]:
        return self._memo.get(
            "mistakes", lambda: [len(each.mistakes) for each in self._replay(0, progress)]
        )

    def _pass_with(self, step: int, progress: Progress) -> Pass:
        def holds(each: Pass) -> bool:
            return 0 < step - each.earlier_updates <= len(each.mistakes)

        if (found := self._latest) is None or not holds(found):
            kept = self._kept.copy().values()
            first = max((each.index for each in kept if each.earlier_updates < step), default=0)
            found = self._latest = next(filter(holds, self._replay(first, progress)))
        return found

    def update(self, step: int, progress: Progress = unwatched) -> Update:
        """For a step from 1 to `length`."""
        within = self._pass_with(step, progress)
        *earlier, row = within.mistakes[: step - within.earlier_updates].tolist()
        before = self._added(within.start, earlier)
        right = row - (earlier[-1] + 1 if earlier else 0)
        return Update(
            within.index + 1, row, right, _split(before), _split(self._added(before, [row]))
        )

    def _added(self, start: Floats, mistakes: list[int]) -> Floats:
        """One row after another, so that it is rounded as the run was."""
        points, sides, weights = self.rows.points[mistakes], self.rows.sides[mistakes], start.copy()
        if is_dense(points):
            weights[:-1] = np.vstack([start[:-1], sides[:, None] * points]).cumsum(axis=0)[-1]
        else:
            signs = np.repeat(sides, np.diff(points.indptr))
            np.add.at(weights, points.indices, signs * points.data)
        weights[-1] += sides.sum()
        return weights

    def weights_after(self, step: int, progress: Progress = unwatched) -> Weights:
        if step == self.length:
            return _split(self._end)
        return self.update(step, progress).after if step else _split(np.zeros(len(self._end)))


def _split(weights: Floats) -> Weights:
    return weights[:-1], float(weights[-1])
