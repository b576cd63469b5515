"""The neighbours of the probe, and the arithmetic for one of them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer

from explorer.core.arrays import Floats
from explorer.core.targets import Classes, Target
from explorer.core.wording import figure
from explorer.explain.galleries import row_tile
from explorer.scene.stages.problem import Problem
from explorer.ui.charts.gallery import tile_icon
from explorer.ui.panels.registry import WHY_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.form import bring_into_view
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import heading, paragraph, say

from ..explanation import KnnExplanation
from ..learner import Knn
from ..predictor import NeighbourModel
from ..settings import METRICS
from ..votes import Vote

_COMBINING = {
    "uniform": "each has one vote",
    "distance": "each votes 1 / distance",
    "distance-squared": "each votes 1 / distance²",
    "gaussian": "votes shrink with distance, as a Gaussian",
}
_WEIGHING = {
    "uniform": "all with the same weight",
    "distance": "weighted by 1 / distance",
    "distance-squared": "weighted by 1 / distance²",
    "gaussian": "weighted by a Gaussian of the distance",
}


class VotePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.highlighted, store.changed)
        self.ingredients = paragraph()
        self.neighbours = ReadOnlyTable(
            "neighbours",
            "Neighbours",
            7,
            "The nearest rows first. Click one to see its arithmetic.",
        )
        self.neighbours.picked.connect(self._pick)
        self.working = paragraph("working")
        self.tip = paragraph(quiet=True)
        self.add(heading("The two steps"), self.ingredients, self.neighbours)
        self.add(self.working, self.tip)
        self._shown: KnnExplanation | None = None
        self._laid_out = QTimer(self, singleShot=True, interval=100)
        self._laid_out.timeout.connect(self._scroll_to_working)
        self.neighbours.clicked.connect(self._await_layout)

    def refresh(self) -> None:
        settings, explanation = self.store.settings, self.store.explanation
        if not isinstance(settings, Knn):
            return
        model = self.store.shown_fit.model if self.store.shown_fit else None
        k = model.k if isinstance(model, NeighbourModel) and settings.k != "all" else settings.k
        who = {"all": "all the rows", 1: "the nearest row"}.get(k) or f"the {k:,} nearest rows"
        metric = "cosine" if settings.metric == "cosine" else METRICS[settings.metric]
        weighted = "" if settings.feature_weights is None else "weighted "
        say(
            self.ingredients,
            f"1. Similarity: {weighted}{metric} distance picks {who}.",
            _combining(settings, self.store.scene.data.target),
        )
        explanation = explanation if isinstance(explanation, KnnExplanation) else None
        vote = explanation.ranking if explanation else None
        self._shown = explanation
        self.neighbours.setVisible(vote is not None)
        if explanation is None or vote is None:
            say(self.working)
            say(self.tip)
            return
        numbers = explanation.fit.problem.data.row_numbers[vote.rows]
        place = next(map(int, np.flatnonzero(numbers == self.store.highlights.neighbour)), None)
        noun, weight = (
            explanation.fit.problem.target.noun,
            "Vote" if explanation.fit.classes else "Weight",
        )
        headers = ["Row", noun.capitalize(), *_measures(explanation, vote), weight]
        line = partial(_line, explanation, vote, self.store.theme)
        self.neighbours.fill(
            headers, len(vote.rows), line, wide=int(bool(explanation.fit.classes)), picked=place
        )
        say(self.working, *(() if place is None else explanation.formula(place)))
        pinned = self.store.scene.probe is not None
        tip = "Click a row to see its arithmetic." if pinned else "Press Space to pin the probe."
        equivalence = (
            "At unit length, Euclidean distance² = 2 − 2 × cosine, so both give the same "
            "neighbours."
        )
        say(
            self.tip,
            tip if place is None else "",
            equivalence if _is_euclidean_at_unit_length(settings) else "",
        )

    def _await_layout(self) -> None:
        self._laid_out.start()

    def _scroll_to_working(self) -> None:
        bring_into_view(self.working)

    def _pick(self, place: int) -> None:
        if self._shown is not None and self._shown.ranking is not None:
            numbers = self._shown.fit.problem.data.row_numbers
            self.store.edit_view(neighbour=int(numbers[self._shown.ranking.rows[place]]))


def _combining(settings: Knn, target: Target) -> str:
    if isinstance(target, Classes):
        return f"2. Combining labels: {_COMBINING[settings.votes]}."
    how = "their mean" if settings.local == "mean" else "a straight line through them"
    return f"2. Combining values: {how}, {_WEIGHING[settings.votes]}."


def _is_euclidean_at_unit_length(settings: Knn) -> bool:
    """Other metrics, and weights applied to unit vectors, rank differently from the cosine."""
    plain = settings.distance == "euclidean" and settings.feature_weights is None
    return settings.metric == "cosine" or (plain and settings.normalize == "length")


def _votes(explanation: KnnExplanation, place: int) -> bool:
    return explanation.vote is not None and place < len(explanation.vote.rows)


def _measures(explanation: KnnExplanation, vote: Vote) -> dict[str, Floats]:
    """Under cosine the distance is 1 − cosine, so the Euclidean one takes its column."""
    if vote.similarities is None or vote.unit_distances is None:
        return {"Distance": vote.distances}
    settings = explanation.fit.settings
    if isinstance(settings, Knn) and settings.metric == "cosine":
        return {"Cosine": vote.similarities, "Euclid.": vote.unit_distances}
    return {"Cosine": vote.similarities, "Distance": vote.distances}


def label_cell(problem: Problem, row: int, theme: Theme) -> Cell:
    """A row's class with its marker, or its value."""
    if not problem.classes:
        return figure(problem.labels[row], 6)
    style = problem.classes[problem.labels[row]]
    return class_icon(style, theme), style.name


def _line(explanation: KnnExplanation, vote: Vote, theme: Theme, place: int) -> list[Cell]:
    numbers = [each[place] for each in _measures(explanation, vote).values()]
    problem, row = explanation.fit.problem, vote.rows[place]
    number, tile = str(problem.data.row_numbers[row]), row_tile(problem, row)
    return [
        number if tile is None else (tile_icon(tile), number),
        label_cell(problem, row, theme),
        *("–" if np.isnan(number) else _decimals(number) for number in numbers),
        figure(vote.weights[place]) if _votes(explanation, place) else "none",
    ]


def _decimals(number: float) -> str:
    """Four places keep a column of small numbers in line."""
    return f"{number:.4f}" if 0.01 <= abs(number) < 1 else figure(number)


def _applies(store: Store) -> bool:
    return isinstance(store.settings, Knn) and not store.scene.hides_answer()


WHY_SECTIONS.append(Section(VotePanel, _applies))
