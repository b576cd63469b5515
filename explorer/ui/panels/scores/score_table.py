"""The headline scores in large figures: a line per model, and the baseline."""

from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from explorer.core.glossary import definition
from explorer.core.targets import Quantity, Target
from explorer.core.wording import as_printed, brief, figure, percent
from explorer.scene.stages.scores import ScoredRows, Scores, r_squared_text, scores_table
from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import paint_focus
from explorer.ui.widgets.text import describe, paragraph, plain_label, say, shortened

SIDES = ("Left", "Right")
_FIGURES: dict[str, tuple[ScoredRows | Literal["true"], str]] = {
    "train_score": ("training", definition("training-error")),
    "cv_score": ("cross-validated", definition("cross-validation")),
    "test_score": ("test", definition("test-set")),
    "true_score": ("true", definition("true-error")),
}
# By the task: the name of the table, and the tips of it, the baseline and the best score.
_WORDS = {
    "classify": (
        "Accuracy",
        definition("accuracy"),
        definition("baseline"),
        definition("bayes-error"),
    ),
    "regress": (
        "Mean squared error",
        "The MSE is the mean of the squared errors. Its square root, the RMSE, is a typical "
        "error. R² is the share of the baseline's error that the model removes.",
        definition("baseline"),
        "Even the true function has errors, because the points have noise.",
    ),
}
_SHORTER = (
    ("validated", "val."),
    ("leave-one-out", "LOOCV"),
    (" of ", "/"),
    ("error ", "err. "),
    ("RMSE ", "√: "),
)
_CENTRE = Qt.AlignmentFlag.AlignCenter
_AT_TOP = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop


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
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for side, label in enumerate(self._sides):
            grid.addWidget(label, 1 + 2 * side, 0)
        for column, (field, (_, tip)) in enumerate(_FIGURES.items(), start=1):
            self._titles[field] = plain_label(quiet=True)
            labels = [self._titles[field]]
            for side in range(len(SIDES)):
                self.figures[side, field], self.counts[side, field] = (
                    plain_label(),
                    plain_label(quiet=True),
                )
                labels += [self.figures[side, field], self.counts[side, field]]
            for line, label in enumerate(labels):
                describe(label, "", tip)  # with a name, a screen reader would skip the figure
                label.setAlignment(_CENTRE if line % 2 else _AT_TOP)
                grid.addWidget(label, line, column)
        self.baseline = paragraph(quiet=True)
        self.baseline.setAlignment(_CENTRE)
        self.best = paragraph(quiet=True)
        self.best.setAlignment(_CENTRE)
        for line, label in enumerate((self.baseline, self.best), start=5):
            grid.addWidget(label, line, 0, 1, len(_FIGURES) + 1)

    def show_scores(
        self, scores: list[Scores | None], active: int, target: Target, theme: Theme, roomy: bool
    ) -> None:
        """`scores` has an entry per model. If `roomy`, each accuracy has its error under it."""
        self._scores, self._theme = [each for each in scores if each], theme
        name, *tips = _WORDS[target.task]
        describe(self, name, tips[0])
        describe(self.baseline, "", tips[1])
        describe(self.best, "", tips[2])
        shown = [
            field
            for place, field in enumerate(_FIGURES)
            if place < 2 or any(getattr(each, field) is not None for each in self._scores)
        ]
        one_out = any(each.validation and each.validation.folds == "loo" for each in self._scores)
        for column, (field, (rows, _)) in enumerate(_FIGURES.items(), start=1):
            title = "leave-one-out" if one_out and field == "cv_score" else rows
            self._titles[field].setText(f"{_shorter(title, len(shown))}\n{target.score_name}")
            self._titles[field].setVisible(field in shown)
            self._grid.setColumnStretch(column, int(field in shown))
        for side, label in enumerate(self._sides):
            label.setVisible(len(scores) > 1)
            _style(label, f"font-weight: {'bold' if side == active else 'normal'}")
        texts = {
            (side, field): _figure(scores[side] if side < len(scores) else None, field)
            for side, field in self.figures
        }
        usual = {2: 28, 3: 20, 4: 16}[len(shown)] + 3 * (len(shown) > 2 > len(scores))
        size = theme.pixels(usual * min(1, 5.5 / max(map(len, texts.values()))))
        colours = {"cv_score": theme.accent, "true_score": theme.truth}
        for (side, field), label in self.figures.items():
            own, count = scores[side] if side < len(scores) else None, self.counts[side, field]
            for each in (label, count):
                each.setVisible(side < len(scores) and field in shown)
            text = _count(own, _FIGURES[field][0], roomy) if own else ""
            count.setText(_shorter(text, len(shown)))
            label.setText(texts[side, field])
            colour = colours.get(field, theme.ink)
            _style(label, f"font-size: {size}px; font-weight: bold; color: {colour}")
        say(self.baseline, _baseline(scores[active]))
        say(self.best, _best_possible(self._scores))

    def text_table(self) -> TextTable:
        return scores_table(self._scores)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_focus(painter, self, self._theme)


def _shorter(text: str, columns: int) -> str:
    """Four columns leave no room for whole words."""
    for long, short in _SHORTER if columns > 3 else ():
        text = text.replace(long, short)
    return text


def _figure(scores: Scores | None, field: str) -> str:
    value = getattr(scores, field, None)
    if scores is None or value is None:
        return "–"
    return _fitting(scores.target.score_text(value), value)


def _fitting(text: str, value: float) -> str:
    """A longer figure would widen the whole tab."""
    return text if len(text) <= 7 else brief(value, 2)


def _style(label: QLabel, sheet: str) -> None:
    if label.styleSheet() != f"QLabel {{ {sheet} }}":
        label.setStyleSheet(f"QLabel {{ {sheet} }}")


def _baseline(scores: Scores | None) -> str:
    if scores is None or scores.baseline is None:
        return "Baseline: –"
    text_of = scores.target.score_text
    test = "" if scores.test_baseline is None else f", test {text_of(scores.test_baseline)}"
    name = shortened(scores.baseline_answer, 16)
    title = "No better than the baseline" if scores.beats_baseline is False else "Baseline"
    return f"{title} (always {name}): {text_of(scores.baseline)}{test}"


def _count(scores: Scores, kind: ScoredRows | Literal["true"], roomy: bool) -> str:
    if isinstance(scores.target, Quantity):
        error = scores.true_score if kind == "true" else scores.by_rows.get(kind)
        share = None if kind == "true" else scores.r_squared(kind)
        root = "" if error is None else f"RMSE {brief(error**0.5, 3)}"
        explained = "" if share is None else f"R² {_fitting(r_squared_text(share), share)}"
        return f"{root}\n{explained}"
    if kind == "true":
        return "" if scores.truth is None else f"error {percent(scores.truth.error)}"
    if not roomy or kind not in scores.by_rows:
        return scores.right(kind)
    return f"{scores.right(kind)}\nerror {percent(1 - as_printed(scores.by_rows[kind]))}"


def _best_possible(scores: list[Scores]) -> str:
    if not scores or scores[0].truth is None:
        return ""
    error, target = scores[0].truth.bayes_error, scores[0].target
    tested = (score for each in scores for score in (each.cv_score, each.test_score))
    lucky = any(score is not None and target.error(score) < error for score in tested)
    luck = "\nOn so few points, luck can beat that." if lucky else ""
    if isinstance(target, Quantity):
        return f"Best possible: {figure(error)} (the noise){luck}"
    return f"Best possible: {percent(1 - as_printed(error))} (Bayes error {percent(error)}){luck}"
