"""Why the probe gets its class."""

from explorer.classifiers.bayes.ui.why import BayesPanel
from explorer.classifiers.knn.ui.why import VotePanel
from explorer.classifiers.svm.ui.why import MarginPanel
from explorer.classifiers.tree.learner import TreeModel
from explorer.classifiers.tree.ui.rules import RulesPanel
from explorer.core.settings import DecisionTree, Knn, NaiveBayes, Svm
from explorer.panels.model.probe_fields import ProbeFields
from explorer.panels.model.tally import TallyBars
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import paragraph, say
from explorer.scene.edits.choices import answer_is_hidden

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
        self.bayes, self.rules = BayesPanel(store), RulesPanel(store)
        self.add(self.probe, self.verdict, self.hint, self._tally_title, self.tally, self.notes)
        self.add(self.path, self.vote, self.margin, self.bayes)
        self.add(self.rules, stretch=1000)  # when shown, it takes the room of the stretch below
        self.column.addStretch(1)

    def refresh(self) -> None:
        store, settings, fit = self.store, self.store.settings, self.store.fit
        documents, hidden = store.scene.features.text is not None, answer_is_hidden(store.scene)
        explanation = None if hidden else store.explanation
        answered = explanation is not None and explanation.winner is not None
        self.probe.setVisible(not documents)
        self.vote.setVisible(isinstance(settings, Knn) and not hidden)
        self.margin.setVisible(isinstance(settings, Svm) or store.scene.guess is not None)
        self.bayes.setVisible(isinstance(settings, NaiveBayes) and answered)
        self.rules.setVisible(fit is not None and isinstance(fit.model, TreeModel))
        # With two classes an SVM holds a single contest, which the verdict has told.
        tallied = explanation is not None and answered and len(explanation.contests) != 1
        self.tally.setVisible(tallied)
        if explanation is None:
            where = "a document, or type one in the Documents tab," if documents else "the canvas"
            hint = f"Point at {where} to see which class it gets there, and why."
            say(self.hint, "" if hidden else (fit.hint if fit else "") or hint)
            for label in (self.verdict, self._tally_title, self.notes, self.path):
                say(label)
            return
        explained = explanation.fit.settings  # for a moment, the model before the newest
        say(self._tally_title, _TALLIES.get(type(explained), "") if tallied else "")
        say(self.hint, explanation.hint)
        say(self.verdict, explanation.verdict)
        say(self.notes, *explanation.notes)
        say(self.path, *explanation.path)
        if tallied:
            shares = isinstance(explained, DecisionTree | NaiveBayes)
            self.tally.show_tally(explanation.fit.classes, explanation.tally, store.theme, shares)
