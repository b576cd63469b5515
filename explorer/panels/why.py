"""Why the probe gets its class."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit

from explorer.core.settings import DecisionTree, Knn, NaiveBayes, Svm
from explorer.learn.tree import TreeModel
from explorer.panels.margin import MarginPanel
from explorer.panels.probe_fields import ProbeFields
from explorer.panels.tally import TallyBars
from explorer.panels.vote import VotePanel
from explorer.qt.form import stack
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import heading, paragraph, say
from explorer.scene.choices import answer_is_hidden
from explorer.scene.fit import Fit

_TALLIES = {
    Svm: "Pairwise votes won",
    DecisionTree: "Share of the points in its box",
    NaiveBayes: "Probability of each class",
}


class WhyPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.fitted, store.changed, margin=10)
        self.probe = ProbeFields(store)
        self.verdict, self.hint = paragraph("verdict"), paragraph(quiet=True)
        self._tally_title, self.tally = paragraph(quiet=True), TallyBars()
        self.notes, self.path = paragraph(quiet=True), paragraph("working")
        self.vote, self.margin = VotePanel(store), MarginPanel(store)
        self.rules = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.rules.setAccessibleName("The tree's rules")
        self.rules.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.rules.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.rules.setMinimumHeight(260)
        self._tree = stack(heading("The tree's rules"), self.rules)
        self._ruled: Fit | None = None
        self.add(self.probe, self.verdict, self.hint, self._tally_title, self.tally, self.notes)
        self.add(self.path, self.vote, self.margin, self._tree)
        self.column.addStretch()

    def refresh(self) -> None:
        store, settings, fit = self.store, self.store.settings, self.store.fit
        documents, hidden = store.scene.features.text is not None, answer_is_hidden(store.scene)
        explanation = None if hidden else store.explanation
        self.probe.setVisible(not documents)
        self.vote.setVisible(isinstance(settings, Knn))
        self.margin.setVisible(isinstance(settings, Svm))
        self._show_rules(fit)
        answered = explanation is not None and explanation.winner is not None
        # With two classes an SVM holds a single contest, which the verdict has told.
        tallied = explanation is not None and answered and len(explanation.contests) != 1
        self.tally.setVisible(tallied)
        say(self._tally_title, _TALLIES.get(type(settings), "") if tallied else "")
        if explanation is None:
            where = "a document, or type one in the Documents tab," if documents else "the canvas"
            hint = f"Point at {where} to see which class it gets there, and why."
            say(self.hint, "" if hidden else (fit.hint if fit else "") or hint)
            for label in (self.verdict, self.notes, self.path):
                say(label)
            return
        say(self.hint, explanation.hint)
        say(self.verdict, explanation.verdict)
        say(self.notes, *explanation.notes)
        say(self.path, *explanation.path)
        if tallied:
            self.tally.show_tally(explanation.fit.classes, explanation.tally, store.look)

    def _show_rules(self, fit: Fit | None) -> None:
        model = fit.model if fit else None
        self._tree.setVisible(isinstance(model, TreeModel))
        if fit is not None and isinstance(model, TreeModel) and fit is not self._ruled:
            names = [style.name for style in fit.classes]
            self.rules.setPlainText(model.rules(fit.problem.names, names))
        self._ruled = fit
