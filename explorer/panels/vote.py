"""The neighbours of the probe, and the arithmetic for one of them."""

from functools import partial

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.settings import Knn
from explorer.core.wording import counted, figure
from explorer.panels.model import METRICS
from explorer.qt.listing import Cell, Listing
from explorer.qt.look import Look
from explorer.qt.markers import class_icon
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import heading, paragraph, say
from explorer.scene.explanation import Explanation, Vote
from explorer.scene.formulas import distance_formula, vote_formula

_COMBINING = {
    "uniform": "each has one vote",
    "distance": "each votes 1 / distance",
    "distance-squared": "each votes 1 / distance²",
    "gaussian": "votes fall off in a bell curve",
}


class VotePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.marked, store.changed)
        self.ingredients = paragraph()
        self.neighbours = Listing("Neighbours", most_lines=7)
        self.neighbours.picked.connect(self._pick)
        self.working = paragraph("working")
        self._tip = paragraph(quiet=True)
        self.add(heading("The two ingredients"), self.ingredients, self.neighbours)
        self.add(self.working, self._tip)
        self._shown: Explanation | None = None

    def refresh(self) -> None:
        settings, explanation = self.store.settings, self.store.explanation
        if not isinstance(settings, Knn):
            return
        who = (
            "all the points"
            if settings.k == "all"
            else f"the {counted(settings.k, 'nearest point')}"
        )
        say(
            self.ingredients,
            f"1. Similarity: {who}, by {METRICS[settings.metric]} distance.",
            f"2. Combining their labels: {_COMBINING[settings.votes]}.",
        )
        vote = explanation.vote if explanation else None
        self._shown = explanation
        self.neighbours.setVisible(vote is not None)
        if explanation is None or vote is None:
            say(self.working)
            say(self._tip)
            return
        numbers = explanation.fit.problem.data.row_numbers[vote.rows]
        place = next(map(int, np.flatnonzero(numbers == self.store.marks.neighbour)), None)
        headers = ["Row", "Class", *_measures(explanation, vote), "Vote"]
        line = partial(_line, explanation, vote, self.store.look)
        self.neighbours.fill(headers, len(vote.rows), line, wide=1, picked=place)
        if place is None:
            say(self.working)
        else:
            say(
                self.working,
                *distance_formula(explanation, place),
                *vote_formula(explanation, place),
            )
        pinned = self.store.scene.probe is not None
        tip = (
            "Click a neighbour to see its arithmetic."
            if pinned
            else "Press Space to pin the probe."
        )
        equivalence = "At unit length, distance² = 2 − 2 × cosine, so both rank the rows alike."
        say(
            self._tip,
            tip if place is None else "",
            "" if vote.similarities is None else equivalence,
        )

    def _pick(self, place: int) -> None:
        if self._shown is not None and self._shown.vote is not None:
            numbers = self._shown.fit.problem.data.row_numbers
            self.store.mark(neighbour=int(numbers[self._shown.vote.rows[place]]))


def _measures(explanation: Explanation, vote: Vote) -> dict[str, Floats]:
    """Under cosine the distance is 1 − cosine, so the Euclidean one takes its column."""
    if vote.similarities is None or vote.unit_distances is None:
        return {"Distance": vote.distances}
    settings = explanation.fit.settings
    if isinstance(settings, Knn) and settings.metric == "cosine":
        return {"Cosine": vote.similarities, "Euclid.": vote.unit_distances}
    return {"Cosine": vote.similarities, "Distance": vote.distances}


def _line(explanation: Explanation, vote: Vote, look: Look, place: int) -> list[Cell]:
    style = explanation.fit.classes[vote.codes[place]]
    numbers = [each[place] for each in _measures(explanation, vote).values()]
    return [
        str(explanation.fit.problem.data.row_numbers[vote.rows[place]]),
        (class_icon(style, look), style.name),
        *("–" if np.isnan(number) else figure(round(number, 4) or number) for number in numbers),
        figure(vote.weights[place]),
    ]
