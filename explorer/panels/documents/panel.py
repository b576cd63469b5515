"""Classify a sentence as it is typed, and see which terms decided it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHeaderView

from explorer.core.wording import figure, listed
from explorer.panels.documents.term_tables import CollocationsPanel, TermTablePanel, WeightiestPanel
from explorer.qt.controls import Collapsible, Field, button, row
from explorer.qt.form import stack
from explorer.qt.markers import class_icon
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.table_view import Cell, ReadOnlyTable
from explorer.qt.text import describe, literal, paragraph, say, shortened
from explorer.qt.theme import Theme
from explorer.scene.edits.rows import add_document
from explorer.scene.explanation import Explanation, Vote
from explorer.scene.scene import Probe, Scene
from explorer.scene.terms import shared_terms

_TO_CLASSIFY = "It is classified as you type, by the terms that it shares with the documents."
_TO_BEGIN = "There are no documents yet. Pick a class on the toolbar, type a sentence and add it."


class DocumentsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.explained, store.highlighted, margin=10)
        self.sentence = Field(placeholderText="Type a sentence…", clearButtonEnabled=True)
        describe(self.sentence, "Sentence", "It becomes the probe, and is classified as you type.")
        self.sentence.textEdited.connect(self._typed)
        self.sentence.editingFinished.connect(store.end_gesture)
        self.keep = button(
            "Add", "Adds the sentence as a document of the current class.", self._keep
        )
        self.verdict, self.notes = paragraph("verdict"), paragraph(quiet=True)
        self.nearest = ReadOnlyTable(
            "Nearest documents", 5, "Click one to see what it has in common."
        )
        self.nearest.picked.connect(self._pick)
        self.shared = paragraph("working")
        self._classifying = stack(
            self.sentence,
            row(self.keep, stretch=True),
            self.verdict,
            self.notes,
            self.nearest,
            self.shared,
        )
        self.table = TermTablePanel(store)
        self.weightiest = WeightiestPanel(store)
        self.pairs = CollocationsPanel(store)
        self.folds = [
            Collapsible(
                "Term-document table", "The arithmetic of the cosine, term by term.", self.table
            ),
            Collapsible(
                "Weightiest terms", "The terms that pull a linear SVM hardest.", self.weightiest
            ),
            Collapsible(
                "Are terms independent?", "Words that keep each other company.", self.pairs
            ),
        ]
        self.add(self._classifying, *self.folds)
        self.column.addStretch(1)
        self._linear = False
        self._shown: Explanation | None = None

    def refresh(self) -> None:
        store, scene = self.store, self.store.scene
        documents = scene.features.text is not None
        self._classifying.setVisible(documents)
        linear = documents and getattr(store.settings, "kernel", "") == "linear"
        self.folds[1].setVisible(linear)
        if linear and not self._linear:
            self.folds[1].set_open(True)
        self._linear = linear
        self.folds[2].setVisible(documents)
        if not documents:
            self.folds[0].set_open(True)
            return
        text = scene.probe.text if scene.probe else ""
        if self.sentence.text().strip() != text.strip():
            self.sentence.setText(text)
        name = scene.data.classes[store.mode.label].name if scene.data.classes else ""
        self.keep.setText(literal(f"Add to class {shortened(name, 20)}"))
        self.keep.setVisible(bool(text and name))
        advice = _TO_CLASSIFY if len(scene.data) else _TO_BEGIN
        self._shown = explanation = store.explanation if len(scene.data) else None
        say(self.verdict, explanation.verdict if explanation else "")
        say(self.notes, *((explanation.hint, *explanation.notes) if explanation else (advice,)))
        vote = explanation.vote if explanation else None
        self.nearest.setVisible(vote is not None)
        if explanation is None or vote is None or explanation.fit.problem.vocabulary is None:
            say(self.shared)
        else:
            self._show_nearest(explanation, vote)

    def _show_nearest(self, explanation: Explanation, vote: Vote) -> None:
        problem = explanation.fit.problem
        numbers = problem.data.row_numbers[vote.rows].tolist()
        lit = self.store.highlights.neighbour
        place = numbers.index(lit) if lit in numbers else 0
        headers = ["Nearest", "Shared terms", "Distance" if vote.similarities is None else "Cosine"]
        line = partial(_line, explanation, vote, self.store.theme)
        self.nearest.fill(headers, len(numbers), line, picked=place)
        self.nearest.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        row = int(vote.rows[place])
        shared = shared_terms(explanation, row)
        terms = [f"“{each.term}” {figure(each.weight, 2)}" for each in shared]
        say(
            self.shared,
            f"Row {numbers[place]}: {shortened(str(problem.inputs[row]), 120)}",
            f"Shared terms add to the cosine: {listed(terms)}." if terms else "They share no term.",
        )

    def _typed(self, text: str) -> None:
        self.store.set("Type a sentence", self, probe=Probe(text=text) if text.strip() else None)

    def _keep(self) -> None:
        text, label = self.sentence.text(), self.store.mode.label

        def kept(scene: Scene) -> Scene:
            return replace(add_document(scene, text, label), probe=None, view=None)

        self.store.edit("Add a document", kept)
        self.sentence.setModified(False)
        self.sentence.setFocus()

    def _pick(self, place: int) -> None:
        if self._shown is not None and self._shown.vote is not None:
            numbers = self._shown.fit.problem.data.row_numbers
            self.store.highlight(neighbour=int(numbers[self._shown.vote.rows[place]]))


def _line(explanation: Explanation, vote: Vote, theme: Theme, place: int) -> list[Cell]:
    measure = vote.distances if vote.similarities is None else vote.similarities
    icon = class_icon(explanation.fit.classes[vote.codes[place]], theme)
    row = int(vote.rows[place])
    shared = ", ".join(each.term for each in shared_terms(explanation, row))
    return [(icon, str(explanation.fit.problem.inputs[row])), shared, f"{measure[place]:.4f}"]
