"""Tables about terms: the cosine worked out, an SVM's weights, and words that go together."""

from functools import partial

import numpy as np

from explorer.core.wording import counted, figure
from explorer.learn.collocations import Collocations, collocations
from explorer.learn.svm import SvmModel
from explorer.qt.controls import Choice, NumberSlider, button, row
from explorer.qt.listing import Cell, Listing
from explorer.qt.markers import class_icon
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import paragraph, plain_label, say
from explorer.qt.worker import Lane
from explorer.scene.terms import MOST_DOCUMENTS, TermTable, term_table, weightiest_terms

_STAGES = (
    ("counts", "1. Counts"),
    ("weights", "2. Weights, and their length"),
    ("units", "3. Unit vectors: weight / length"),
    ("products", "4. Dot product with the first"),
)
_FEW_ROWS = 4


class TermTablePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.fitted, store.marked)
        self.stage = Choice("Stage", "Each stage of working out the cosine similarity.", _STAGES)
        self.stage.chosen.connect(self.refresh_soon)
        self.table = Listing("Term-document table", most_lines=9)
        self.note = paragraph(quiet=True)
        self.add(self.stage, self.table, self.note)

    def refresh(self) -> None:
        store, fit, explanation = self.store, self.store.fit, self.store.explanation
        table = None
        if fit is not None and fit.model is not None:
            data = fit.problem.data
            rows = store.marks.selected_rows(data)
            if not len(rows) and len(data) <= _FEW_ROWS:
                rows = np.arange(len(data))
            elif not len(rows) and explanation is not None and explanation.vote is not None:
                rows = explanation.vote.rows[:2]
            rows = rows[fit.problem.usable[rows]][: MOST_DOCUMENTS + 1]
            table = term_table(fit, rows, store.probe) if len(rows) else None
        self.table.setVisible(table is not None)
        if table is None:
            say(
                self.note,
                "Select documents on the canvas or in the data table, or type a sentence.",
            )
            return
        stage = self.stage.value()
        with_idf = stage == "weights" and table.idf is not None
        headers = ["Term", *(["IDF"] if with_idf else []), *table.titles]
        self.table.fill(headers, len(table.terms) + 1, partial(_term_line, table, stage, with_idf))
        say(self.note, *table.notes)


def _term_line(table: TermTable, stage: str, with_idf: bool, place: int) -> list[Cell]:
    """The first line sums up, so that it is in sight however many terms follow."""
    if place:
        name, values = table.terms[place - 1], getattr(table, stage)[:, place - 1]
    else:
        name, values = {
            "counts": ("Σ shown", table.counts.sum(axis=1)),
            "weights": ("Length", table.lengths),
            "units": ("Length", (table.lengths > 0).astype(float)),
            "products": ("Σ = cosine", table.similarities[0]),
        }[stage]
    idf = [figure(table.idf[place - 1], 3) if place and table.idf is not None else ""] * with_idf
    return [name, *idf, *(figure(round(value, 4), 5) for value in values)]


class WeightiestPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted)
        self.table = Listing("Weightiest terms", most_lines=10)
        self.support = button("Select them", "Selects the support vectors.", self._select)
        self._count = plain_label()
        self.add(self.table, row(self._count, self.support))

    def refresh(self) -> None:
        fit = self.store.fit
        if fit is None or not isinstance(fit.model, SvmModel):
            return
        lines: list[list[Cell]] = [
            [
                (class_icon(style, self.store.look), f"{style.name}: {each.term}"),
                figure(each.weight, 3),
            ]
            for style, terms in zip(fit.classes, weightiest_terms(fit, 5), strict=False)
            for each in terms
        ]
        self.table.fill(["Class and term", "Weight"], len(lines), lines.__getitem__)
        self._count.setText(counted(len(fit.model.support), "support vector"))

    def _select(self) -> None:
        fit = self.store.fit
        if fit is not None and isinstance(fit.model, SvmModel):
            rows = fit.problem.train[fit.model.support]
            self.store.mark(selection=fit.problem.data.row_numbers[rows])


class CollocationsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        tip = "A pair must share this many documents, since rare pairs score high by chance."
        self.least = NumberSlider("Fewest shared documents", tip, range(2, 31), whole=True)
        self.least.show_value(5)
        self.least.changed.connect(self._choose)
        self.least.refused.connect(store.told)
        self.table = Listing("Pairs of words", most_lines=8)
        self.sentence = paragraph(quiet=True)
        self.add(row(plain_label("At least"), self.least), self.table, self.sentence)
        self._lane = Lane(store.workers, "Counting pairs", delay=0.2, optional=True)
        self._lane.done.connect(self._show)
        self._lane.refused.connect(self._refuse)
        self._refuse("Counting…")

    def _choose(self, least: float) -> None:
        self.least.show_value(max(1, int(least)))
        self.refresh_soon()

    def refresh(self) -> None:
        scene, least = self.store.scene, self.least.value()
        if scene.features.text is not None:
            column, seed = scene.data.column(scene.features.text), scene.validation.seed
            self._lane.request(
                (column, least, seed),
                lambda task: collocations(column.values, least, 20, seed, task.progress),
            )

    def _refuse(self, reason: str) -> None:
        self.table.hide()
        say(self.sentence, reason)

    def _show(self, found: Collocations) -> None:
        chance = "–" if found.shuffled_level is None else f"{found.shuffled_level:.2f}"
        lines: list[list[Cell]] = [
            [f"{pair.first}, {pair.second}", str(pair.together), f"{pair.pmi:.2f}", chance]
            for pair in found.pairs
        ]
        self.table.setVisible(bool(lines))
        self.table.fill(["Words", "Both", "PMI", "Shuffled"], len(lines), lines.__getitem__)
        say(self.sentence, found.sentence)
