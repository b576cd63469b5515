"""Steps through the folds of cross-validation on the canvas."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from explorer.core.arrays import Floats, Ints
from explorer.core.settings import Validation
from explorer.core.targets import Classes, Target
from explorer.learn.evaluation.folds import fold_count, fold_hint, fold_of_each_row
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.problem import Problem
from explorer.scene.stages.scores import Scores
from explorer.scene.stages.shown_fold import ShownFold, shown_fold
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.table_view import ReadOnlyTable
from explorer.ui.widgets.text import paragraph, say

_STEP_MILLISECONDS = 1500
WALKS["folds"] = Walk("The folds, one by one", "scores", "fold-by-fold", ends_on_result=False)


@dataclass(frozen=True, eq=False)
class _FoldStep:
    problem: Problem
    validation: Validation
    folds: Ints  # per training row, the fold that tests it
    shown: ShownFold | None  # None at the last step, which is the model of all the rows


class FoldStepsPanel(Panel):
    """A step for each fold, and a last one for their total. The canvas follows while it is seen."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.scored, store.changed)
        self.player = WalkPlayer(store, "folds", "fold", _STEP_MILLISECONDS)
        self.player.last_word = "all"
        self.player.moved.connect(self.refresh_soon)
        store.replaced.connect(self._forget_points)
        self.table = ReadOnlyTable(
            "fold-scores", "Scores of the folds", 6, "Click a fold to see it on the canvas."
        )
        self.table.picked.connect(self.player.go_to)
        self.sentence = paragraph()
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.add(self.player, self.table, self.sentence)
        self._points: tuple[object, ...] = ()
        self._step: _FoldStep | None = None
        self._hint = ""
        self._worker = self.new_worker("Fitting the fold", grace=0.2)
        self._worker.done.connect(self._take)
        self._worker.refused.connect(self._refuse)

    def refresh(self) -> None:
        store, fit, validation = self.store, self.store.fit, self.store.scene.validation
        hint = "" if fit is None else fit.hint or fold_hint(fit.problem.examples, validation)
        if fit is None or hint:
            self._worker.cancel()
            self.player.set_length(0)
            self._refuse(hint)
            return
        last = fold_count(fit.problem.examples, validation)
        # New points deal the folds anew, and whoever edits them needs to see them all.
        points = (store.scene.data, store.scene.features)
        edited, self._points = self._points not in ((), points), points
        self.player.set_length(last + 1)
        if edited:
            self.player.go_to(last)
        key = (store.fits, validation, self.player.index)
        self._worker.request(key, partial(_step, *key))
        self._show()

    def _forget_points(self) -> None:
        """The points of a scene that comes with its own view are no edit."""
        self._points = ()

    def _take(self, step: _FoldStep) -> None:
        self._step, self._hint = step, ""
        self._show()

    def _refuse(self, reason: str) -> None:
        self._step, self._hint = None, reason
        self._show()

    def _show(self) -> None:
        step, scores = self._step, self.store.score
        self._put_on_canvas(step.shown if step else None)
        self.player.setVisible(self.player.isEnabled())
        if step is None or scores is None:
            self.table.hide()
            say(self.sentence, self._hint)
            return
        if scores.fit.problem is step.problem and scores.validation == step.validation:
            self._show_scores(step, scores)

    def _show_scores(self, step: _FoldStep, scores: Scores) -> None:
        self.table.setVisible(scores.cv_predictions is not None)
        if scores.cv_predictions is None:
            say(self.sentence, scores.hint)
            return
        problem, count = step.problem, int(step.folds.max()) + 1
        target, rows = problem.target, problem.train
        own = target.row_scores(scores.cv_predictions[rows], problem.labels[rows])
        sums, sizes = (np.bincount(step.folds, weights, count) for weights in (own, None))
        line = partial(_line, target, np.append(sums, sums.sum()), np.append(sizes, sizes.sum()))
        headers = ["Right", "Accuracy"] if problem.classes else ["Rows", target.score_name]
        self.table.fill(["Fold", *headers], count + 1, line, picked=self.player.index)
        if self.store.row_fold is not None:
            say(self.sentence, "The canvas shows the fold of the probed row until you unpin it.")
        elif step.shown is not None:
            say(
                self.sentence,
                "The canvas shows this fold's model, which never saw the hollow points.",
            )
        else:
            say(
                self.sentence,
                "Each point was held out once. The canvas shows the model that learnt from all of "
                "them.",
            )

    def _put_on_canvas(self, shown: ShownFold | None) -> None:
        if shown is not self.store.highlights.fold and self.store.row_fold is None:
            self.store.highlight(fold=shown)

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()
        self._points, self._step = (), None
        self._put_on_canvas(None)


def _step(fits: tuple[Fit, ...], validation: Validation, index: int, task: Task) -> _FoldStep:
    problem = fits[0].problem
    folds = fold_of_each_row(problem.examples, validation)
    shown = (
        shown_fold(fits, validation, folds, index, task.progress) if index <= folds.max() else None
    )
    return _FoldStep(problem, validation, folds, shown)


def _line(target: Target, sums: Floats, sizes: Ints, index: int) -> list[str]:
    name = "All folds" if index == len(sizes) - 1 else f"Fold {index + 1:,}"
    right = f"{sums[index]:,.0f} of " if isinstance(target, Classes) else ""
    return [name, f"{right}{sizes[index]:,}", target.score_text(sums[index] / sizes[index])]
