"""How well the model does, and the experiments that show why."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea

from explorer.core.wording import percent
from explorer.panels.confusion_grid import ConfusionGrid
from explorer.panels.curve import CurvePanel
from explorer.panels.experiments import ExperimentsPanel
from explorer.panels.validation import ValidationPanel
from explorer.qt.controls import Choice, Fold, row
from explorer.qt.form import stack
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import describe, paragraph, plain_label, say
from explorer.scene.scores import Scores

_FIGURES = {
    "train_accuracy": ("training", "Right on the points that it learnt from, which flatters it."),
    "cv_accuracy": ("cross-val.", "Right on each fold, after learning from the other folds."),
    "test_accuracy": ("test", "Right on the held-out points, which it never saw."),
    "baseline": ("baseline", "What always guessing the most frequent class would score."),
}


class ScoresPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.scored, store.changed, margin=10)
        self.figures: dict[str, QLabel] = {}
        tiles = []
        for field, (title, tip) in _FIGURES.items():
            self.figures[field], name = plain_label(), plain_label(title, quiet=True)
            self.figures[field].setProperty("role", "title")
            for label in (self.figures[field], name):
                label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            tiles.append(stack(self.figures[field], name, spacing=0))
            describe(tiles[-1], title, tip)
        self.notes = paragraph(quiet=True)
        self.curve = CurvePanel(store)
        self.rows = Choice("Rows of the confusion matrix", "Which predictions are counted.")
        self.rows.chosen.connect(self._choose_rows)
        self._chosen_rows = ""
        self.grid = ConfusionGrid()
        self.grid.picked.connect(self._select)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self.grid)
        self._matrix = stack(self.rows, self._scroll)
        self._counted: tuple[object, ...] = ()
        self.validation = ValidationPanel(store)
        self.experiments = ExperimentsPanel(store)
        self.folds = [
            Fold("Held-out points and folds", "How the model is tested.", self.validation),
            Fold("Experiments", "Ways to make the model fail.", self.experiments),
            Fold("Confusion matrix", "Which classes are taken for which.", self._matrix, True),
        ]
        self.add(row(*tiles), self.notes, self.curve, *self.folds)
        self.column.addStretch()

    def refresh(self) -> None:
        scores = self.store.score
        for field, label in self.figures.items():
            value = getattr(scores, field, None)
            label.setText("–" if value is None else percent(value))
        say(self.notes, *((scores.hint, *scores.notes) if scores else ()))
        kinds = scores.available if scores else ()
        self.rows.setVisible(bool(kinds))
        self._scroll.setVisible(bool(kinds))
        if scores is not None and kinds:
            self.rows.offer((kind, f"On the {kind} predictions") for kind in kinds)
            self.rows.show_value(self._chosen_rows if self._chosen_rows in kinds else kinds[-1])
            self._count(scores)

    def _count(self, scores: Scores) -> None:
        look, kind = self.store.look, self.rows.value()
        if (scores, kind, look) != self._counted:
            self._counted = (scores, kind, look)
            self.grid.show_confusion(scores.confusion(kind), scores.fit.problem.classes, look)
            self._scroll.setFixedHeight(self.grid.height() + 16)

    def _choose_rows(self, kind: str) -> None:
        self._chosen_rows = kind
        self.refresh_soon()

    def _select(self, true: int, predicted: int) -> None:
        if scores := self.store.score:
            rows = scores.cell_rows(self.rows.value(), true, predicted)
            self.store.mark(selection=scores.fit.problem.data.row_numbers[rows])
