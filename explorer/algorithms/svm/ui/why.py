"""The SVM's pairwise votes for the probe, its margin in figures, and guessing the separator."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.targets import Classes
from explorer.core.wording import figure
from explorer.explain.formulas import MOST_TERMS
from explorer.scene.features import plots_numbers
from explorer.scene.stages.fit import Fit
from explorer.ui.actions import Action, needing
from explorer.ui.panels.registry import MODEL_ACTIONS, WHY_SECTIONS, Section, TabHost
from explorer.ui.state.store import Change, Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import heading, paragraph, say, unbroken_terms

from ..drawn_lines import chosen_pair, judge_guess
from ..explanation import SvmExplanation
from ..guessing import add_candidate, finish_guessing, reveal_answer, start_guess
from ..learner import Svm
from ..margin import Margin, margin_of
from ..options import margins, with_margins
from ..working import ROW_HEADERS, objective, probe_sum, row_line

_IN_TABLE_ORDER = 20


class MarginPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.fitted, store.changed)
        self.contests = ReadOnlyTable(
            "pairwise-votes", "Pairwise votes", 6, "Each pair of classes has its own SVM."
        )
        self.contests.picked.connect(self._choose_pair)
        self._signs = paragraph(quiet=True)
        self.judgement = paragraph("verdict")
        self.facts, self.equation = paragraph("working"), paragraph("working")
        self.guess = button(
            "Guess the separator",
            "Hides the SVM's line, so that you can drag your own.",
            self.start,
        )
        self.reveal = button("Reveal", "Shows the SVM's line beside yours.", self._reveal)
        self.finish = button("Finish", "Takes your lines away.", self._finish)
        self.add(self.contests, self._signs, heading("The margin"), self.judgement)
        tip = (
            "Role says if a row is outside the margin, on its edge, inside it, or on the wrong "
            "side of the boundary. α is the row's coefficient, and f(x) its decision value. "
            "Click a row to select its point."
        )
        self.rows = ReadOnlyTable("svm-rows", "Rows of the SVM", 8, tip)
        self.rows.picked.connect(self._select)
        self.probe_sum = paragraph("working")
        self._margin: Margin | None = None
        self.add(self.facts, self.equation, self.rows, self.probe_sum)
        self.add(row(self.guess, self.reveal, self.finish))
        self._worker = self.new_worker("Measuring the margin", delay=0.12)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._refuse)
        self._judging = self.new_worker("Judging your line", 0.2, needs_scikit_learn=False)
        self._judging.done.connect(self._judge)
        self._judging.refused.connect(self._judge)

    def refresh(self) -> None:
        store, scene, fit = self.store, self.store.scene, self.store.shown_fit
        explanation, hidden = _explanation(store), scene.hides_answer()
        several = explanation is not None and len(explanation.contests) > 1 and not hidden
        self.contests.setVisible(several)
        signs = (
            "Below 0, the class whose name sorts first gets the vote. Click a pair to see its "
            "margin."
        )
        say(self._signs, signs if several else "")
        if explanation is not None and several:
            line = partial(_contest, explanation, store.theme)
            pairs = [(contest.first, contest.second) for contest in explanation.contests]
            picked = pairs.index(chosen_pair(explanation.fit, scene.chosen_classes))
            self.contests.fill(["Pair", "Decision"], len(pairs), line, picked=picked)
        if fit is None or scene.drawn_line is None:
            self._judging.cancel()
            self._judge("")
        else:
            guessed = (fit, scene.chosen_classes, scene.drawn_line)
            self._judging.request(guessed, lambda task: judge_guess(*guessed).sentence)
        self.guess.setVisible(
            scene.drawn_line is None and plots_numbers(scene.data, scene.features)
        )
        self.reveal.setVisible(hidden)
        self.finish.setVisible(margins(scene).has_separators)
        if hidden:
            self._worker.cancel()
            self._refuse(_challenge(fit, scene.chosen_classes))
        elif fit is not None and isinstance(fit.settings, Svm):
            pair = scene.chosen_classes
            self._worker.request((fit, pair), lambda task: margin_of(fit, pair, task.progress))
            self._show_probe_sum()
        else:
            self._worker.cancel()
            self._refuse("")

    def _choose_pair(self, place: int) -> None:
        explanation = _explanation(self.store)
        if explanation is not None and place < len(explanation.contests):
            contest, classes = explanation.contests[place], explanation.fit.classes
            pair = (classes[contest.first].name, classes[contest.second].name)
            self.store.edit("Choose a margin", lambda scene: with_margins(scene, margin_pair=pair))

    def _judge(self, sentence: str) -> None:
        say(self.judgement, sentence)

    def _show(self, margin: Margin) -> None:
        say(self.facts, *margin.sentences)
        say(
            self.equation,
            *map(unbroken_terms, (margin.boundary, _w_and_b(margin), *objective(margin))),
        )
        self._margin, order = margin, _listed_order(margin)
        self.rows.show()
        self.rows.fill(
            ROW_HEADERS,
            len(order),
            lambda at: _short_line(margin, order[at]),
            wide=1,
            typical=("", "on edge", "0.123", "−0.123", "0.123"),
        )
        self._show_probe_sum()

    def _show_probe_sum(self) -> None:
        margin, explanation = self._margin, _explanation(self.store)
        if margin is None or explanation is None or explanation.winner is None:
            say(self.probe_sum)
        elif explanation.fit is margin.fit:
            say(self.probe_sum, *map(unbroken_terms, probe_sum(margin, explanation.vector)))

    def _select(self, place: int) -> None:
        if (margin := self._margin) is not None:
            row = margin.rows[_listed_order(margin)[place]]
            self.store.select_numbers(margin.fit.problem.data.row_numbers[[row]])

    def _refuse(self, reason: str) -> None:
        say(self.facts, reason)
        say(self.equation)
        say(self.probe_sum)
        self._margin = None
        self.rows.hide()

    def start(self) -> None:
        begin_guess(self.store)

    def _reveal(self) -> None:
        self.store.edit("Reveal the SVM", reveal_answer)

    def _finish(self) -> None:
        _finish(self.store)


def _finish(store: Store) -> None:
    store.edit("Finish guessing", finish_guessing)
    store.edit_view(tool="point")


def begin_guess(
    store: Store, label: str = "Guess the separator", lay_line: Change = start_guess
) -> None:
    """A straight line is compared with a linear SVM's."""
    side, settings = store.view.side, store.settings
    linear = replace(settings, kernel="linear") if isinstance(settings, Svm) else settings
    store.edit(label, lambda scene: lay_line(scene.with_model(side, linear)))
    store.edit_view(tool="guess")


def _challenge(fit: Fit | None, pair: tuple[str, str] | None) -> str:
    between = ""
    if fit is not None and len(fit.classes) > 2:
        first, second = (fit.classes[code].name for code in chosen_pair(fit, pair))
        between = f" between {first} and {second}"
    return f"Drag the line to where it leaves the widest margin{between}, then reveal the SVM's."


def _listed_order(margin: Margin) -> Ints:
    """Places in `margin.rows`: as in the table if they are few, and else support vectors first."""
    others = ~np.isin(margin.rows, margin.support) & (len(margin.rows) > _IN_TABLE_ORDER)
    return np.argsort(others, kind="stable")


def _short_line(margin: Margin, place: int) -> tuple[str, ...]:
    """Five columns fit the tab only with short words and three digits."""
    number, role, *figures = row_line(margin, place, digits=3)
    return number, {"on the margin": "on edge", "wrong side": "wrong"}.get(role, role), *figures


def _w_and_b(margin: Margin) -> str:
    if (plane := margin.plane()) is None:
        return ""
    w, b = plane
    parts = [*map(str, w[:MOST_TERMS]), *["…"] * (len(w) > MOST_TERMS)]
    return f"w = ({', '.join(parts)}), b = {b}"


def _contest(explanation: SvmExplanation, theme: Theme, place: int) -> list[Cell]:
    contest, classes = explanation.contests[place], explanation.fit.classes
    winner, loser = (
        classes[contest.winner],
        classes[contest.first + contest.second - contest.winner],
    )
    return [
        (class_icon(winner, theme), f"{winner.name} over {loser.name}"),
        figure(contest.decision),
    ]


def _explanation(store: Store) -> SvmExplanation | None:
    return store.explanation if isinstance(store.explanation, SvmExplanation) else None


def _applies(store: Store) -> bool:
    return isinstance(store.settings, Svm) or margins(store.scene).has_separators


def _actions(store: Store, tabs: TabHost) -> list[Action]:
    def guess() -> None:
        store.choose_algorithm(Svm.name)
        begin_guess(store)
        tabs.open_tab("why")

    def candidate() -> None:
        store.choose_algorithm(Svm.name)
        begin_guess(store, "Add a candidate separator", add_candidate)

    plane = needing(
        "two columns of numbers as the axes",
        lambda: plots_numbers(store.scene.data, store.scene.features),
    )
    return [
        Action(
            "guess",
            "Guess the separator",
            guess,
            needs=plane,
            goal="lines",
            targets=(Classes,),
        ),
        Action(
            "add-candidate",
            "Add a candidate separator",
            candidate,
            ("Shift+G",),
            "Adds a line with a letter, for students to vote on. Drag a letter to move it; "
            "right-click to remove it.",
            needs=plane,
            goal="lines",
            targets=(Classes,),
            typed_keys_work=lambda view: view.shows("tools") or view.tool == "guess",
        ),
        Action(
            "remove-candidates",
            "Remove the candidates",
            partial(_finish, store),
            needs=needing("a candidate separator", lambda: margins(store.scene).candidates),
            goal="lines",
            targets=(Classes,),
        ),
    ]


WHY_SECTIONS.append(Section(MarginPanel, _applies, targets=(Classes,)))
MODEL_ACTIONS.append(_actions)
