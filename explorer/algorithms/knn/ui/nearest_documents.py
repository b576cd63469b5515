"""The documents nearest to a typed sentence, and the terms that they share with it."""

from functools import partial

from explorer.core.wording import figure, listed
from explorer.explain.explanation import Explanation
from explorer.explain.terms import shared_terms
from explorer.ui.panels.registry import DOCUMENT_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import paragraph, say, shortened

from ..explanation import KnnExplanation
from ..learner import Knn
from ..votes import Vote
from .why import label_cell


class NearestDocuments(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.highlighted)
        self.nearest = ReadOnlyTable(
            "nearest-documents", "Nearest documents", 5, "Click one to see what it has in common."
        )
        self.nearest.picked.connect(self._pick)
        self.shared = paragraph("working")
        self.add(self.nearest, self.shared)
        self._shown: KnnExplanation | None = None

    def refresh(self) -> None:
        why = self.store.explanation
        self._shown = why = why if isinstance(why, KnnExplanation) else None
        voted = why is not None and why.vote is not None and why.fit.problem.kind.sparse
        self.nearest.setVisible(voted)
        if why is not None and why.vote is not None and voted:
            self._show_nearest(why, why.vote)
        else:
            say(self.shared)

    def _show_nearest(self, explanation: Explanation, vote: Vote) -> None:
        problem = explanation.fit.problem
        numbers = problem.data.row_numbers[vote.rows].tolist()
        lit = self.store.highlights.neighbour
        place = numbers.index(lit) if lit in numbers else 0
        headers = ["Nearest", "Shared terms", "Distance" if vote.similarities is None else "Cosine"]
        line = partial(_line, explanation, vote, self.store.theme)
        self.nearest.fill(headers, len(numbers), line, picked=place)
        row = int(vote.rows[place])
        shared = shared_terms(explanation, row)
        terms = [f"“{each.term}” {figure(each.weight, 2)}" for each in shared]
        say(
            self.shared,
            f"Row {numbers[place]}: {shortened(str(problem.inputs[row]), 120)}",
            f"Shared terms add to the cosine: {listed(terms)}." if terms else "They share no term.",
        )

    def _pick(self, place: int) -> None:
        if self._shown is not None and self._shown.vote is not None:
            numbers = self._shown.fit.problem.data.row_numbers
            self.store.edit_view(neighbour=int(numbers[self._shown.vote.rows[place]]))


def _line(explanation: Explanation, vote: Vote, theme: Theme, place: int) -> list[Cell]:
    measure = vote.distances if vote.similarities is None else vote.similarities
    row = int(vote.rows[place])
    shared = ", ".join(each.term for each in shared_terms(explanation, row, most=3))
    label, text = (
        label_cell(explanation.fit.problem, row, theme),
        explanation.fit.problem.inputs[row],
    )
    named = f"{label}: {text}" if isinstance(label, str) else (label[0], str(text))
    return [named, shared, f"{measure[place]:.4f}"]


DOCUMENT_SECTIONS.append(Section(NearestDocuments, lambda store: isinstance(store.settings, Knn)))
