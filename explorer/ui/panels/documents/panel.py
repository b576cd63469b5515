"""Classify a sentence as it is typed, and see which terms decided it."""

from dataclasses import replace

from explorer.core.row_kinds import Documents
from explorer.scene.edits.rows import add_document
from explorer.scene.scene import Probe, Scene
from explorer.ui.panels.documents.telling_terms import TELLING_TERMS
from explorer.ui.panels.documents.term_tables import CollocationsPanel, TermTablePanel
from explorer.ui.panels.registry import DOCUMENT_SECTIONS, Sections
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import Field, button, row
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.text import describe, literal, paragraph, say, shortened

_TO_CLASSIFY = "It gets a prediction as you type, by the terms that it shares with the documents."
_TO_BEGIN = "There are no documents yet. Pick a class on the toolbar, type a sentence and add it."


class DocumentsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(
            store, store.changed, store.fitted, store.explained, store.highlighted, margin=10
        )
        self.depend_on(store.explain_worker)
        self.sentence = Field(placeholderText="Type a sentence…", clearButtonEnabled=True)
        describe(
            self.sentence, "Sentence", "It becomes the probe, and gets a prediction as you type."
        )
        self.sentence.textEdited.connect(self._typed)
        self.sentence.editingFinished.connect(store.end_gesture)
        self.keep = button(
            "Add", "Adds the sentence as a document of the current class.", self._keep
        )
        self.verdict, self.notes = paragraph("verdict"), paragraph(quiet=True)
        self._classifying = stack(
            self.sentence, row(self.keep, stretch=True), self.verdict, self.notes
        )
        self.sections = Sections(store, [*DOCUMENT_SECTIONS, TELLING_TERMS])
        self.table = TermTablePanel(store)
        self.pairs = CollocationsPanel(store)
        self.collapsing = [
            CollapsibleSection(
                store,
                "term-document",
                "Term-document table",
                "The arithmetic of the cosine, term by term.",
                self.table,
            ),
            CollapsibleSection(
                store,
                "independence",
                "Are terms independent?",
                "Words that often appear in the same document.",
                self.pairs,
            ),
        ]
        self.add(self._classifying, self.sections, *self.collapsing)
        self.column.addStretch(1)

    def refresh(self) -> None:
        store, scene = self.store, self.store.scene
        documents = isinstance(scene.features.kind, Documents)
        self._classifying.setVisible(documents)
        self.sections.setVisible(documents)
        self.sections.refresh()
        self.collapsing[1].setVisible(documents)
        if not documents:
            self.collapsing[0].set_open(True)
            return
        text = scene.probe.text if scene.probe else ""
        if self.sentence.text().strip() != text.strip():
            self.sentence.setText(text)
        name = scene.data.classes[store.view.label].name if scene.data.classes else ""
        self.keep.setText(literal(f"Add to class {shortened(name, 20)}"))
        self.keep.setVisible(bool(text and name))
        advice = _TO_CLASSIFY if len(scene.data) else _TO_BEGIN
        explanation = store.explanation if len(scene.data) else None
        say(self.verdict, explanation.verdict if explanation else "")
        say(self.notes, *((explanation.hint, *explanation.notes) if explanation else (advice,)))

    def _typed(self, text: str) -> None:
        self.store.set("Type a sentence", self, probe=Probe(text=text) if text.strip() else None)

    def _keep(self) -> None:
        text, label = self.sentence.text(), self.store.view.label

        def kept(scene: Scene) -> Scene:
            return replace(add_document(scene, text, label), probe=None, view=None)

        self.store.edit("Add a document", kept)
        self.sentence.setModified(False)
        self.sentence.setFocus()


def has_terms(store: Store) -> bool:
    return store.scene.features.kind.by_direction or store.settings.radial
