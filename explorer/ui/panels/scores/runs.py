"""The table of results that were kept."""

import math
import re
from functools import partial

from PySide6.QtCore import QItemSelectionModel, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from explorer.core.wording import counted, listed
from explorer.scene.history import Document
from explorer.scene.results import (
    SCORED_ROWS,
    back_to,
    is_result_of,
    results_table,
    score_text,
    scored_results,
    setting_text,
    table_text,
    with_results,
)
from explorer.scene.scene import KeptResult
from explorer.scene.stages.scores import ScoredRows
from explorer.tables.text_table import TextTable
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.keys import ENTER
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import ReadOnlyTable
from explorer.ui.widgets.text import paragraph, say

KEEP_TITLE = "Keep this result"
KEEP_TIP = "Adds the model and its scores to a table that is saved with the scene."
_HEADERS = ("#", "Model", "Train", "CV", "Test")


class RunsTable(ReadOnlyTable):
    """A click on a heading sorts by it. A copy has more columns than there is room to show."""

    def __init__(self) -> None:
        super().__init__(
            "results-table",
            "Kept results",
            8,
            "Click a result to go back to it. To sort, click a heading or press Enter in a column.",
        )
        self.runs: list[KeptResult] = []  # as they are listed
        self._present: KeptResult | None = None
        self._column, self._descending = 0, False
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)

    def show_runs(self, runs: list[KeptResult], present: KeptResult | None) -> None:
        """Runs without the score that is sorted by come last."""
        tested = any("test" in run.scores for run in runs)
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
        lines = [_line(run, runs)[: len(headers)] for run in runs]
        self.fill(
            headers,
            len(lines),
            lines.__getitem__,
            1,
            None if present is None else runs.index(present),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.runs:
            self._sort_by(column := max(0, self.currentIndex().column()))
            there = self.model().index(max(0, self.currentIndex().row()), column)
            self.selectionModel().setCurrentIndex(there, QItemSelectionModel.SelectionFlag.NoUpdate)
        else:
            super().keyPressEvent(event)

    def _sort_by(self, column: int) -> None:
        """Scores start with the best."""
        best_is_high = column >= 2 and self.runs[0].scene.data.target.is_better(1, 0)
        self._descending = not self._descending if column == self._column else best_is_high
        self._column = column
        self.show_runs(self.runs, self._present)

    def text_table(self) -> TextTable:
        return results_table(self.runs)


def _by_title(run: KeptResult) -> list[object]:
    """So that k = 3 comes before k = 15."""
    parts = re.split(r"(\d+(?:\.\d+)?)", run.settings.full_title().casefold())
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]


def _by_score(rows: ScoredRows, descending: bool, run: KeptResult) -> float:
    return run.scores[rows] * (-1 if descending else 1) if rows in run.scores else math.inf


def _line(run: KeptResult, among: list[KeptResult]) -> list[str]:
    """The title names the target and counts the columns, where those tell the results apart."""
    title, scene = run.settings.full_title(), run.scene
    if any(table_text(each.scene) != table_text(scene) for each in among):
        title = f"{scene.data.label or scene.data.name}: {title}"
    elif any(each.scene.features.inputs != scene.features.inputs for each in among):
        title = f"{title}; {counted(len(scene.features.inputs), 'column')}"
    return [str(run.number), title, *(score_text(run, rows) or "–" for rows in SCORED_ROWS)]


class RunsPanel(Panel):
    handled = Signal(QWidget)  # itself, before an edit that may move it from under the pointer

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        self.keep_button = button(KEEP_TITLE, KEEP_TIP, self.keep)
        self.remove = button("Remove", "Takes the selected result off the table.", self._remove)
        self.table = RunsTable()
        self.table.picked.connect(self._go_back)
        self.details = paragraph(quiet=True)
        self.source = paragraph(quiet=True)
        self.add(row(self.keep_button, self.remove), self.source, self.table, self.details)

    def _present(self) -> KeptResult | None:
        scene, side = self.store.scene, self.store.view.side
        return next((each for each in scene.results if is_result_of(each, scene, side)), None)

    def refresh(self) -> None:
        present, results = self._present(), self.store.scene.results
        self.table.show_runs(list(results), present)
        self.table.setVisible(bool(results))
        self.remove.setEnabled(present is not None)
        say(self.source, *dict.fromkeys(f"On {table_text(each.scene)}" for each in results))
        told = (present.settings.full_title(), setting_text(present)) if present else ()
        say(self.details, *told)

    def keep(self) -> None:
        """Both models, if there are two. Scores that have not come yet are worked out apart."""
        store = self.store
        worker = Worker(store.workers, "Scoring the result to keep")
        worker.done.connect(self._add)
        worker.refused.connect(store.told)
        for signal in (worker.done, worker.refused):
            signal.connect(worker.retire)
        source, known = store.history.source, (store.scene, store.fits, store.scores)
        worker.request(object(), lambda task: (source, scored_results(*known, task.progress)))

    def _add(self, scored: tuple[Document, list[KeptResult]]) -> None:
        store, (source, new) = self.store, scored
        if source is not store.history.source:
            store.told.emit("The result was not kept, because other work was opened meanwhile.")
            return
        count = len(store.scene.results)
        store.edit("Keep the result", lambda scene: with_results(scene, new))
        numbers = [each.number for each in store.scene.results[count:]]
        kept = f"Kept as {'result' if len(numbers) == 1 else 'results'} {listed(numbers)}."
        store.announced.emit(kept if numbers else "This result has been kept already.")

    def _remove(self) -> None:
        present = self._present()
        others = tuple(each for each in self.store.scene.results if each is not present)
        self.store.set("Remove the result", results=others)

    def _go_back(self, place: int) -> None:
        result = self.table.runs[place]
        self.handled.emit(self)
        if self.store.edit(f"Go back to result {result.number}", partial(back_to, result)):
            self.store.edit_view(side=result.side)
