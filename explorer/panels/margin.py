"""The SVM's pairwise votes for the probe, its margin in figures, and guessing the separator."""

from functools import partial

from explorer.core.settings import Svm
from explorer.core.wording import figure
from explorer.qt.controls import button, row
from explorer.qt.listing import Cell, Listing
from explorer.qt.look import Look
from explorer.qt.markers import class_icon
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import heading, paragraph, say
from explorer.qt.worker import Lane
from explorer.scene.choices import answer_is_hidden, reveal_answer, start_guess
from explorer.scene.explanation import Explanation
from explorer.scene.margins import Margin, margin_of


class MarginPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.fitted, store.changed)
        self.contests = Listing("Pairwise votes", most_lines=6)
        self.facts, self.equation = paragraph(), paragraph("working")
        self.guess = button(
            "Guess the separator",
            "Hides the SVM's line, so that you can drag your own.",
            self.start,
        )
        self.reveal = button("Reveal", "Shows the SVM's line beside yours.", self._reveal)
        self.finish = button("Finish", "Takes your line away.", self._finish)
        self.add(self.contests, heading("The margin"), self.facts, self.equation)
        self.add(row(self.guess, self.reveal, self.finish))
        self._lane = Lane(store.workers, "Measuring the margin", grace=0.2)
        self._lane.done.connect(self._show)
        self._lane.refused.connect(self._refuse)

    def refresh(self) -> None:
        store, scene, fit = self.store, self.store.scene, self.store.fit
        explanation, hidden = store.explanation, answer_is_hidden(scene)
        several = explanation is not None and len(explanation.contests) > 1
        self.contests.setVisible(several and not hidden)
        if explanation is not None and several:
            line = partial(_contest, explanation, store.look)
            self.contests.fill(
                ["Pair: the winner first", "Decision"], len(explanation.contests), line
            )
        self.guess.setVisible(scene.guess is None and scene.features.plots_columns)
        self.reveal.setVisible(hidden)
        self.finish.setVisible(scene.guess is not None)
        if hidden:
            self._lane.cancel()
            self._refuse(
                "Drag the line to where it leaves the widest margin, then reveal the SVM's."
            )
        elif fit is not None and isinstance(fit.settings, Svm):
            pair = scene.margin_pair
            self._lane.request((fit, pair), lambda task: margin_of(fit, pair, task.progress))

    def _show(self, margin: Margin) -> None:
        say(self.facts, *margin.sentences)
        say(self.equation, margin.equation)

    def _refuse(self, reason: str) -> None:
        say(self.facts, reason)
        say(self.equation)

    def start(self) -> None:
        begin_guess(self.store)

    def _reveal(self) -> None:
        self.store.edit("Reveal the SVM", reveal_answer)

    def _finish(self) -> None:
        self.store.edit("Finish guessing", reveal_answer, self)
        self.store.set("Finish guessing", self, guess=None)
        self.store.end_stroke()
        self.store.set_mode(tool="point")


def begin_guess(store: Store) -> None:
    store.edit("Guess the separator", start_guess)
    store.set_mode(tool="guess")


def _contest(explanation: Explanation, look: Look, place: int) -> list[Cell]:
    contest, classes = explanation.contests[place], explanation.fit.classes
    winner, loser = (
        classes[contest.winner],
        classes[contest.first + contest.second - contest.winner],
    )
    return [
        (class_icon(winner, look), f"{winner.name} over {loser.name}"),
        figure(contest.decision),
    ]
