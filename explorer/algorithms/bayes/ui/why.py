"""Naive Bayes's arithmetic for the probe."""

from functools import partial

from explorer.ui.panels.registry import WHY_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import heading, paragraph, say

from ..learner import BayesModel, NaiveBayes
from ..likelihoods import Likelihoods, likelihoods


class BayesPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained)
        self.products = ReadOnlyTable(
            "likelihoods",
            "Priors and likelihoods",
            5,
            "Click a class to see how its likelihood is worked out.",
        )
        self.products.picked.connect(self._pick)
        self.working, naive = paragraph("working"), paragraph(quiet=True)
        self.add(heading("Prior × likelihood"), self.products, self.working, naive)
        say(
            naive,
            "Multiplying like this assumes that the features are independent. That is why the "
            "model is called naive.",
        )
        self._worker = self.new_worker("Explaining", grace=0.1)
        self._worker.done.connect(self._show)
        self._shown: Likelihoods | None = None
        self._picked: str | None = None  # a class's name; until one is clicked, the winner's

    def refresh(self) -> None:
        why = self.store.explanation
        if why is not None and why.winner is not None and isinstance(why.fit.model, BayesModel):
            self._worker.request((why, self.store.theme), lambda task: likelihoods(why))
        else:
            self._worker.cancel()
            self._shown = None
            say(self.working)
        self.products.setVisible(self._shown is not None)

    def _show(self, shown: Likelihoods) -> None:
        self._shown = shown
        names = [style.name for style in shown.explanation.fit.classes]
        code = names.index(self._picked) if self._picked in names else shown.explanation.winner
        assert code is not None
        line = partial(_line, shown, self.store.theme)
        self.products.fill(["Class", "Prior", "Likelih.", "Product"], len(names), line, 0, code)
        self.products.show()
        say(self.working, *shown.formula(code))

    def _pick(self, code: int) -> None:
        if self._shown is not None:
            self._picked = self._shown.explanation.fit.classes[code].name
            say(self.working, *self._shown.formula(code))


def _line(shown: Likelihoods, theme: Theme, code: int) -> list[Cell]:
    style = shown.explanation.fit.classes[code]
    return [(class_icon(style, theme), style.name), *shown.figures(code)]


def _applies(store: Store) -> bool:
    why, hidden = store.explanation, store.scene.hides_answer()
    answered = why is not None and why.winner is not None and not hidden
    return isinstance(store.settings, NaiveBayes) and answered


WHY_SECTIONS.append(Section(BayesPanel, _applies))
