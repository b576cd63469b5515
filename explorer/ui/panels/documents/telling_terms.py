"""The terms that a model has learnt to take as marks of each class."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.core.classes import ClassStyle
from explorer.core.row_kinds import Documents
from explorer.explain.terms import TermWeight, largest_weights
from explorer.learn.model import Classifier
from explorer.scene.stages.fit import Fit
from explorer.ui.jobs.task import Task
from explorer.ui.panels.registry import Section
from explorer.ui.state.store import Store
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import paragraph, say, shortened

_TERMS_PER_CLASS = 5
_Terms = tuple[str, list[tuple[ClassStyle, TermWeight]]]


class TellingTermsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted)
        self.table = ReadOnlyTable(
            "class-terms", "Most important terms", 10, "The terms that count most for each class."
        )
        self.meaning = paragraph(quiet=True)
        self.add(self.table, self.meaning)
        self._worker = self.new_worker("Ranking the terms")
        self._worker.done.connect(self._show)

    def refresh(self) -> None:
        self._worker.request(
            (self.store.shown_fit, self.store.theme), partial(_terms, self.store.shown_fit)
        )

    def _show(self, terms: _Terms) -> None:
        (meaning, found), theme = terms, self.store.theme
        lines: list[list[Cell]] = [
            [(class_icon(style, theme), f"{shortened(style.name, 12)}: {term}"), f"{weight:.3f}"]
            for style, term, weight in ((style, each.term, each.weight) for style, each in found)
        ]
        self.table.fill(["Class and term", "Weight"], len(lines), lines.__getitem__)
        say(self.meaning, meaning and f"A term's weight here is {meaning}.")


def _terms(fit: Fit | None, task: Task) -> _Terms:
    weighed = (
        fit.classifier.term_weights() if fit and fit.classifier and len(fit.classes) > 1 else None
    )
    if fit is None or weighed is None:
        return "", []
    return weighed[0], [
        (style, term)
        for style, own in zip(fit.classes, weighed[1], strict=True)
        for term in largest_weights(fit.problem.names, own, _TERMS_PER_CLASS)
    ]


def _panel(store: Store) -> QWidget:
    tip = "What the model has learnt: the terms that count most for each class."
    return CollapsibleSection(
        store, "telling-terms", "Most important terms", tip, TellingTermsPanel(store), opened=True
    )


def _applies(store: Store) -> bool:
    model = store.shown_fit.classifier if store.shown_fit else None
    return model is not None and type(model).term_weights is not Classifier.term_weights


TELLING_TERMS = Section(_panel, _applies, row_kinds=(Documents,))
