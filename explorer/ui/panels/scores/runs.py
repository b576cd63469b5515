"""The table of results that were kept."""

import math
import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.core.wording import percent
from explorer.scene.runs import SCORED_ROWS, Run, runs_table, scored_runs
from explorer.scene.stages.scores import ScoredRows
from explorer.tables.text_table import TextTable
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import ReadOnlyTable
from explorer.ui.widgets.text import paragraph, say

KEEP_TITLE = "Keep this result"
KEEP_TIP = "Adds the model and its scores to a table, to compare with others and to go back to."
_HEADERS = ("#", "Model", "Train", "CV", "Test")


class RunsTable(ReadOnlyTable):
    """A click on a heading sorts by it. A copy has more columns than there is room to show."""

    def __init__(self) -> None:
        super().__init__(
            "results-table",
            "Kept results",
            8,
            "Click a result to go back to it, or a heading to sort.",
        )
        self.runs: list[Run] = []  # as they are listed
        self._present: Run | None = None
        self._column, self._descending = 0, False
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)

    def show_runs(self, runs: list[Run], present: Run | None) -> None:
        """Runs without the score that is sorted by come last."""
        tested = any("test" in run.by_rows for run in runs)
        headers = list(_HEADERS[: 4 + tested])
        if self._column >= len(headers):
            self._column, self._descending = 0, False
        runs = sorted(runs, key=lambda run: run.number)
        if self._column < 2:
            runs.sort(
                key=(_by_title if self._column else lambda run: [run.number]),
                reverse=self._descending,
            )
        else:
            runs.sort(key=partial(_by_score, SCORED_ROWS[self._column - 2], self._descending))
        headers[self._column] += " ▾" if self._descending else " ▴"
        self.runs, self._present = runs, present
        mixed = len({run.scene.data.name for run in runs}) > 1
        lines = [_line(run, mixed)[: len(headers)] for run in runs]
        self.fill(
            headers,
            len(lines),
            lines.__getitem__,
            1,
            None if present is None else runs.index(present),
        )

    def _sort_by(self, column: int) -> None:
        """Scores start with the best."""
        self._descending = not self._descending if column == self._column else column >= 2
        self._column = column
        self.show_runs(self.runs, self._present)

    def text_table(self) -> TextTable:
        return runs_table(self.runs)


def _by_title(run: Run) -> list[object]:
    """So that k = 3 comes before k = 15."""
    parts = re.split(r"(\d+(?:\.\d+)?)", run.title.casefold())
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]


def _by_score(rows: ScoredRows, descending: bool, run: Run) -> float:
    return run.by_rows[rows] * (-1 if descending else 1) if rows in run.by_rows else math.inf


def _line(run: Run, with_data: bool) -> list[str]:
    scores = (percent(run.by_rows[rows]) if rows in run.by_rows else "–" for rows in SCORED_ROWS)
    return [str(run.number), f"{run.scene.data.name}: " * with_data + run.title, *scores]


class RunsPanel(Panel):
    handled = Signal(QWidget)  # itself, before an edit that may move it from under the pointer

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        self.keep_button = button(KEEP_TITLE, KEEP_TIP, self.keep)
        self.remove = button("Remove", "Takes the selected result off the table.", self._remove)
        self.table = RunsTable()
        self.table.picked.connect(self._go_back)
        self.details = paragraph(quiet=True)
        self.add(row(self.keep_button, self.remove), self.table, self.details)
        self.runs: list[Run] = []
        self._kept_so_far = 0

    def _run_of(self, side: int) -> Run | None:
        return next((run for run in self.runs if run.is_of(self.store.scene, side)), None)

    def refresh(self) -> None:
        present = self._run_of(self.store.view.side)
        self.table.show_runs(self.runs, present)
        self.table.setVisible(bool(self.runs))
        self.remove.setEnabled(present is not None)
        say(self.details, present.description() if present else "")

    def keep(self) -> None:
        """Both models, if there are two. Scores that have not come yet are worked out apart."""
        store, history = self.store, self.store.history
        worker = Worker(store.workers, "Scoring the result to keep")
        worker.done.connect(self._add)
        worker.refused.connect(store.told)
        for signal in (worker.done, worker.refused):
            signal.connect(worker.retire)
        known = (store.scene, history.source, history.unsaved, store.fits, store.scores)
        worker.request(object(), lambda task: scored_runs(*known, task.progress))

    def _add(self, runs: list[Run]) -> None:
        told = "This result has been kept already."
        for run in runs:
            if not any(each.is_of(run.scene, run.side) for each in self.runs):
                self._kept_so_far += 1
                self.runs.append(replace(run, number=self._kept_so_far))
                told = f"Kept as result {self._kept_so_far}."
        self.store.announced.emit(told)
        self.refresh_soon()

    def _remove(self) -> None:
        present = self._run_of(self.store.view.side)
        self.runs = [run for run in self.runs if run is not present]
        self.refresh_soon()

    def _go_back(self, place: int) -> None:
        """One undo step. A scene of other work must not be saved over the present file."""
        store, run = self.store, self.table.runs[place]
        label = f"Go back to result {run.number}"
        self.handled.emit(self)
        if run.source is store.history.source:
            store.edit(label, lambda scene: run.scene, handmade=run.unsaved)
        else:
            store.open(label, run.scene, handmade=run.unsaved or store.history.unsaved)
        store.edit_view(side=run.side)
