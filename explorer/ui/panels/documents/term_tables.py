"""Tables about terms: the cosine worked out, and words that go together."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHeaderView

from explorer.core.row_kinds import Documents
from explorer.core.wording import figure
from explorer.explain.terms import TermTable, term_table
from explorer.learn.vectors.collocations import Collocations, collocations
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, NumberSlider, row
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import paragraph, plain_label, say

_STAGES = (
    ("counts", "1. Counts"),
    ("weights", "2. Weights, and their length"),
    ("units", "3. Unit vectors: weight / length"),
    ("products", "4. Dot product with the first"),
    ("similarities", "5. Cosine of every pair"),
)
_FEW_ROWS = 4
_TERM_WIDTH = 64
_FEWEST_SHARED = 5


class TermTablePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(
            store, store.explained, store.fitted, store.highlighted, store.choices_changed
        )
        self.stage = DropDown("Stage", "Each stage of working out the cosine similarity.", _STAGES)
        self.stage.chosen.connect(self._choose)
        self.table = ReadOnlyTable(
            "term-table", "Term-document table", 9, "Each column is a document's vector."
        )
        self.note = paragraph(quiet=True)
        self.add(self.stage, self.table, self.note)

    def refresh(self) -> None:
        store, fit, explanation = self.store, self.store.shown_fit, self.store.explanation
        table, stage = None, store.view.option("term-stage", [name for name, _ in _STAGES])
        self.stage.show_value(stage)
        if fit is not None and fit.model is not None:
            data = fit.problem.data
            rows = store.highlights.selected_rows(data)
            if not len(rows) and len(data) <= _FEW_ROWS:
                rows = np.arange(len(data))
            elif not len(rows) and explanation is not None:
                rows = explanation.deciding_rows[:2]
            rows = rows[fit.problem.usable[rows]]
            if len(rows) or store.probe is not None:
                table = term_table(fit, rows, store.probe)
        self.table.setVisible(table is not None)
        self.stage.setVisible(table is not None)
        if table is None:
            say(
                self.note,
                "Select documents on the canvas or in the data table, or type a sentence.",
            )
            return
        with_idf = stage == "weights" and table.idf is not None
        headers = ["Term", *(["IDF"] if with_idf else []), *table.titles]
        if stage == "similarities":
            self.table.fill(["", *table.titles], len(table.titles), partial(_pair_line, table))
        else:
            line = partial(_term_line, table, stage, with_idf)
            self.table.fill(headers, len(table.terms) + 1, line)
        self._keep_terms_in_sight()
        say(self.note, *table.notes)

    def _choose(self, stage: str) -> None:
        self.store.choose("term-stage", stage)

    def _keep_terms_in_sight(self) -> None:
        """Where the numbers would squeeze the terms out, the table scrolls instead."""
        table, header = self.table, self.table.horizontalHeader()
        numbers = sum(map(header.sectionSize, range(1, header.count())))
        room = self.width() - table.verticalScrollBar().sizeHint().width() - numbers
        least = self.store.theme.pixels(_TERM_WIDTH)
        if header.sectionResizeMode(0) == QHeaderView.ResizeMode.Stretch and room < least:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(0, least)
            table.setFixedHeight(table.height() + table.horizontalScrollBar().sizeHint().height())


def _pair_line(table: TermTable, place: int) -> list[Cell]:
    return [table.titles[place], *(f"{value:.4f}" for value in table.similarities[place])]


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
    idf = [figure(table.idf[place - 1], 6) if place and table.idf is not None else ""] * with_idf
    # The weights and their length are divided in the next stage, to four places.
    return [name, *idf, *(figure(v, 7) if stage == "weights" else _number(v) for v in values)]


def _number(value: float) -> str:
    return figure(round(value, 4), 5)


class CollocationsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.choices_changed)
        tip = "A pair must share this many documents, since rare pairs score high by chance."
        self.least = NumberSlider("Fewest shared documents", tip, range(2, 31), whole=True)
        self.least.changed.connect(self._choose)
        self.least.refused.connect(store.told)
        tip = (
            "PMI is log2 of how many times more often two words share a document than independent "
            "words would."
        )
        self.table = ReadOnlyTable("word-pairs", "Pairs of words", 8, tip)
        self.sentence = paragraph(quiet=True)
        self.add(row(plain_label("Shared documents ≥"), self.least), self.sentence, self.table)
        self._worker = self.new_worker("Counting pairs", delay=0.2)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._refuse)
        self._refuse("Counting…")

    def _choose(self, least: float) -> None:
        self.store.choose("shared-documents", max(1, int(least)))

    def refresh(self) -> None:
        scene = self.store.scene
        least = int(self.store.view.number("shared-documents", _FEWEST_SHARED, 1, 2**31))
        self.least.show_value(least)
        if isinstance(kind := scene.features.kind, Documents):
            column, seed = scene.data.column(kind.column), scene.validation.seed
            self._worker.request(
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
