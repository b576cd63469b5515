"""The terms that pull a linear SVM hardest, and the documents that hold its margin."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Ints
from explorer.core.targets import Classes
from explorer.core.wording import counted
from explorer.explain.terms import TermWeight
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.problem import Problem
from explorer.ui.panels.registry import DOCUMENT_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import shortened

from ..learner import Svm, SvmModel
from ..margin import weightiest_terms


class WeightiestPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted)
        self.table = ReadOnlyTable(
            "term-weights",
            "Most important terms",
            10,
            "A term with a larger weight counts more for its class.",
        )
        self.documents = ReadOnlyTable(
            "support-documents",
            "Support vectors",
            4,
            "The documents that the boundary depends on.",
        )
        self.documents.picked.connect(self._select_one)
        self.support = button("Select them all", "Selects the support vectors.", self._select)
        self._lists = stack(self.table, self.documents, row(self.support, stretch=True))
        self.add(self._lists)
        self._lists.hide()
        self._worker = self.new_worker("Ranking the terms")
        self._worker.done.connect(self._show)
        self._support: Ints = np.empty(0, dtype=np.intp)  # row numbers

    def refresh(self) -> None:
        fit = self.store.shown_fit
        if fit is not None and isinstance(fit.model, SvmModel):
            self._worker.request((fit, self.store.theme), lambda _: (fit, weightiest_terms(fit, 5)))
        else:
            self._worker.cancel()
            self._lists.hide()

    def _show(self, result: tuple[Fit, tuple[tuple[TermWeight, ...], ...]]) -> None:
        (fit, weightiest), theme = result, self.store.theme
        assert isinstance(fit.model, SvmModel)
        lines: list[list[Cell]] = [
            [
                (class_icon(style, theme), f"{shortened(style.name, 12)}: {each.term}"),
                f"{each.weight:.3f}",
            ]
            for style, terms in zip(fit.classes, weightiest, strict=False)
            for each in terms
        ]
        self.table.fill(["Class and term", "Weight"], len(lines), lines.__getitem__)
        rows = np.sort(fit.problem.train[fit.model.support])
        self._support = fit.problem.data.row_numbers[rows]
        headers = [counted(len(rows), "support vector"), "Row"]
        self.documents.fill(headers, len(rows), partial(_document_line, fit.problem, rows, theme))
        self._lists.show()

    def _select_one(self, place: int) -> None:
        self.store.select_numbers(self._support[place : place + 1])

    def _select(self) -> None:
        self.store.select_numbers(self._support)


def _document_line(problem: Problem, rows: Ints, theme: Theme, place: int) -> list[Cell]:
    icon = class_icon(problem.classes[problem.labels[rows[place]]], theme)
    return [(icon, str(problem.inputs[rows[place]])), str(problem.data.row_numbers[rows[place]])]


def _panel(store: Store) -> QWidget:
    tip = "The terms with the largest weights in a linear SVM."
    return CollapsibleSection(
        store, "weightiest-terms", "Most important terms", tip, WeightiestPanel(store), opened=True
    )


def _is_linear(store: Store) -> bool:
    return isinstance(store.settings, Svm) and store.settings.kernel == "linear"


DOCUMENT_SECTIONS.append(Section(_panel, _is_linear, targets=(Classes,)))
