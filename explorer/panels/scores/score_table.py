"""The headline scores in large figures: a line per model, and the baseline."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from explorer.core.wording import percent
from explorer.qt.exportable import paint_focus
from explorer.qt.text import describe, paragraph, plain_label, say, shortened
from explorer.qt.theme import Theme
from explorer.scene.scores import ScoredRows, Scores, scores_table
from explorer.tables.text_table import TextTable

SIDES = ("Left", "Right")
_FIGURES: dict[str, tuple[ScoredRows, str]] = {
    "train_accuracy": ("training", "Right on the points that it learnt from, which flatters it."),
    "cv_accuracy": ("cross-validated", "Right on each fold, after learning from the other folds."),
    "test_accuracy": ("test", "Right on the held-out points, which it never saw."),
}
_CENTRE = Qt.AlignmentFlag.AlignCenter


class ScoreTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(2)
        grid.setVerticalSpacing(0)
        self._sides = [plain_label(side) for side in SIDES]
        self._titles: dict[str, QLabel] = {}
        self.figures: dict[tuple[int, str], QLabel] = {}
        self.counts: dict[tuple[int, str], QLabel] = {}
        self._scores: list[Scores] = []
        self._theme = Theme()
        describe(self, "Accuracy", "The share of rows that get the right class.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for side, label in enumerate(self._sides):
            grid.addWidget(label, 1 + 2 * side, 0)
        for column, (field, (title, tip)) in enumerate(_FIGURES.items(), start=1):
            self._titles[field] = plain_label(f"{title}\naccuracy", quiet=True)
            labels = [self._titles[field]]
            for side in range(len(SIDES)):
                self.figures[side, field], self.counts[side, field] = (
                    plain_label(),
                    plain_label(quiet=True),
                )
                labels += [self.figures[side, field], self.counts[side, field]]
            for line, label in enumerate(labels):
                describe(label, "", tip)  # with a name, a screen reader would skip the figure
                label.setAlignment(_CENTRE)
                grid.addWidget(label, line, column)
        self.baseline = paragraph(quiet=True)
        self.baseline.setAlignment(_CENTRE)
        describe(self.baseline, "", "A model must beat always guessing the most frequent class.")
        grid.addWidget(self.baseline, 5, 0, 1, 4)

    def show_scores(self, scores: list[Scores | None], active: int, theme: Theme) -> None:
        """`scores` has an entry per model."""
        self._scores, self._theme = [each for each in scores if each], theme
        tested = any(each and each.test_accuracy is not None for each in scores)
        self._titles["test_accuracy"].setVisible(tested)
        for column in (1, 2, 3):
            self._grid.setColumnStretch(column, int(tested or column < 3))
        for side, label in enumerate(self._sides):
            label.setVisible(len(scores) > 1)
            _style(label, f"font-weight: {'bold' if side == active else 'normal'}")
        size = theme.pixels(20 if tested else 28)
        for (side, field), label in self.figures.items():
            own, count = scores[side] if side < len(scores) else None, self.counts[side, field]
            for each in (label, count):
                each.setVisible(side < len(scores) and (tested or field != "test_accuracy"))
            count.setText(own.right(_FIGURES[field][0]) if own else "")
            value = getattr(own, field, None)
            label.setText("–" if value is None else percent(value))
            colour = theme.accent if field == "cv_accuracy" else theme.ink
            _style(label, f"font-size: {size}px; font-weight: bold; color: {colour}")
        say(self.baseline, _baseline(scores[active]))

    def text_table(self) -> TextTable:
        return scores_table(self._scores)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_focus(painter, self, self._theme)


def _style(label: QLabel, sheet: str) -> None:
    if label.styleSheet() != f"QLabel {{ {sheet} }}":
        label.setStyleSheet(f"QLabel {{ {sheet} }}")


def _baseline(scores: Scores | None) -> str:
    if scores is None or scores.baseline is None:
        return "Baseline: –"
    test = "" if scores.test_baseline is None else f", test {percent(scores.test_baseline)}"
    name = shortened(scores.baseline_class, 16)
    return f"Baseline (always {name}): {percent(scores.baseline)}{test}"
