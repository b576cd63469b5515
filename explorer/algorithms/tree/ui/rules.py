"""A decision tree's rules as text, with the way that the probe takes through them."""

from functools import partial

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit

from explorer.scene.stages.fit import Fit
from explorer.ui.jobs.task import Task
from explorer.ui.panels.registry import WHY_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe, heading, shortened

from ..learner import FittedTree


class RulesPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.explained)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        set_id(self.text, "tree-rules")
        describe(self.text, "The tree's rules", "The highlighted lines are the probe's path.")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.add(heading("The tree's rules"))
        self.add(self.text, stretch=1)
        self._worker = self.new_worker("Writing out the rules", grace=0.2)
        self._worker.done.connect(self._take)
        self._fit: Fit | None = None
        self._lit: object = None

    def refresh(self) -> None:
        fit = self.store.shown_fit
        self.text.setMinimumHeight(self.store.theme.pixels(150))
        if fit is not None and isinstance(fit.model, FittedTree):
            self._worker.request(fit, partial(_rules, fit, fit.model))
        self._light_path()

    def _take(self, result: tuple[Fit, str]) -> None:
        self._fit, rules = result
        self.text.setPlainText(rules)
        self._lit = None
        self._light_path()

    def _light_path(self) -> None:
        why, theme, lines = self.store.explanation, self.store.theme, []
        why = None if why is None or not why.prediction_text else why
        if why is not None and why.fit is self._fit and isinstance(why.fit.model, FittedTree):
            lines = why.fit.model.rule_lines(why.vector)
        if (lines, theme) == self._lit:
            return
        self._lit, tints = (lines, theme), []
        for line in lines:
            tint = QTextEdit.ExtraSelection()
            tint.cursor = QTextCursor(self.text.document().findBlockByNumber(line))
            tint.format.setBackground(QColor(theme.tint(theme.accent)))
            tint.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            tints.append(tint)
        self.text.setExtraSelections(tints)
        if tints:
            self.text.setTextCursor(tints[-1].cursor)
            self.text.centerCursor()


def _rules(fit: Fit, model: FittedTree, task: Task) -> tuple[Fit, str]:
    """Names are put on one line, so that a line of text is a line of the rules."""
    features = [shortened(name, 60) for name in fit.problem.names]
    return fit, model.rules(features, [shortened(style.name, 60) for style in fit.classes])


def _applies(store: Store) -> bool:
    return store.shown_fit is not None and isinstance(store.shown_fit.model, FittedTree)


WHY_SECTIONS.append(Section(RulesPanel, _applies, stretch=True))
