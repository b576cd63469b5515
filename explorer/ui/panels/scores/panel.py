"""How well the model does, and the experiments that show why."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from explorer.core.arrays import Ints
from explorer.core.errors import Remedy
from explorer.core.glossary import definition
from explorer.core.targets import Quantity
from explorer.core.wording import percent
from explorer.learn.evaluation.confusion import Confusion
from explorer.learn.evaluation.folds import fold_hint
from explorer.scene.edits.remedies import REMEDIES
from explorer.scene.stages.scores import Scores
from explorer.ui.charts.confusion_grid import ConfusionGrid
from explorer.ui.charts.predictions_chart import PredictionsChart
from explorer.ui.jobs.staleness import Veil
from explorer.ui.panels.images.selected import SelectedImages
from explorer.ui.panels.scores.bias_variance import BiasVariancePanel
from explorer.ui.panels.scores.curve import AGAINST, CurvePanel
from explorer.ui.panels.scores.experiments import ExperimentsPanel
from explorer.ui.panels.scores.fold_steps import FoldStepsPanel
from explorer.ui.panels.scores.roc import RocPanel
from explorer.ui.panels.scores.runs import RunsPanel
from explorer.ui.panels.scores.score_table import SIDES, ScoreTable
from explorer.ui.panels.scores.validation import ValidationPanel
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, button
from explorer.ui.widgets.form import order_tabs, stack
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.scrolling import ScrollKeeper
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.text import describe, heading, paragraph, say, shortened

_CLEAR_LEAD = 0.01  # in accuracy, or as a share of an MSE; less is not worth a sentence
_SECTIONS = (
    ("bias-variance", "Bias and variance", definition("bias-variance")),
    ("validation", "Held-out points and folds", "How the model is tested."),
    ("experiments", "Experiments", "Ways to make the model fail."),
    ("fold-by-fold", "Fold by fold", "Each fold's model, on the canvas."),
    ("kept-results", "Kept results", "Models that you kept, to compare."),
    ("roc", "ROC and threshold", definition("roc")),
    ("predictions", "Predicted against actual", "A point on the diagonal is predicted exactly."),
    ("confusion", "Confusion matrix", definition("confusion-matrix")),
)
_MISTAKES = ("confusion", "predictions", "roc")
_TUNING = ("bias-variance", "kept-results")
_TESTING = ("validation", "fold-by-fold", "experiments")


class ScoresPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.scored, store.changed, store.choices_changed, margin=10)
        self.table = ScoreTable()
        self.verdict = paragraph("verdict")
        self.notes = paragraph()
        self.remedy = button("Remedy", "", self._apply_remedy)
        self._remedy: Remedy | None = None
        self.curve = CurvePanel(store)
        self.curve.noted.connect(self._show_notes)
        self.rows = DropDown("Rows of the confusion matrix", "Which predictions are counted.")
        self.rows.chosen.connect(self._choose_rows)
        self.grid = ConfusionGrid()
        self.grid.picked.connect(self._select)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self.grid)
        self.images = SelectedImages(store)
        self.rates = paragraph()
        describe(self.rates, "", definition("sensitivity"))
        self._matrix = stack(self.rows, self.images, self._scroll, self.rates)
        self.paired_rows = DropDown("Rows of the chart", "Which predictions are drawn.")
        self.paired_rows.chosen.connect(self._choose_rows)
        self._paired = stack(self.paired_rows)
        self._counted: tuple[object, ...] = ()
        self._selected: Ints | None = None
        store.highlighted.connect(self._follow_selection)
        self.roc: RocPanel | None = None  # until its section is opened
        contents: dict[str, QWidget | Callable[[], QWidget]] = {
            "bias-variance": partial(BiasVariancePanel, store),
            "validation": partial(ValidationPanel, store),
            "experiments": partial(ExperimentsPanel, store),
            "fold-by-fold": partial(FoldStepsPanel, store),
            "kept-results": self._new_runs,
            "roc": self._new_roc,
            "predictions": self._paired,
            "confusion": self._matrix,
        }
        self.sections = {
            name: CollapsibleSection(
                store, name, title, tip, contents[name], name in ("predictions", "confusion")
            )
            for name, title, tip in _SECTIONS
        }
        self._headings = tune, test = heading("Tune and compare"), heading("Test it further")
        self._mistakes = stack(*(self.sections[name] for name in _MISTAKES), spacing=6)
        # What comes and goes lies below the curve, which must hold still while it is dragged.
        self.add(
            self.table, self.remedy, self._mistakes, tune, self.curve, self.verdict, self.notes
        )
        self.add(*(self.sections[name] for name in _TUNING), test)
        self.add(*(self.sections[name] for name in _TESTING))
        self.column.addStretch(1)
        for scored in (self.table, self.verdict, self.notes, self._matrix, self._paired):
            Veil(scored, store.score_worker)
        self._keeper = ScrollKeeper(self)
        self.curve.chart.picked.connect(self._hold_curve)

    def _new_runs(self) -> RunsPanel:
        runs = RunsPanel(self.store)
        runs.handled.connect(self._keeper.hold)
        return runs

    def _new_roc(self) -> RocPanel:
        self.roc = roc = RocPanel(self.store)
        Veil(roc, self.store.score_worker)
        roc.handled.connect(self._keeper.hold)
        if self.rows.value():
            roc.show_rows(self.rows.value())
        return roc

    @cached_property
    def paired(self) -> PredictionsChart:
        chart = PredictionsChart()
        set_id(chart, "predictions-chart")
        layout = self._paired.layout()
        assert layout is not None
        layout.addWidget(chart)
        order_tabs(self._paired)
        return chart

    def _hold_curve(self) -> None:
        """The scores above it may take another line for the value that was picked."""
        self._keeper.hold(self.curve)

    def refresh(self) -> None:
        store, scores = self.store, self.store.score
        self._arrange()
        both = [*store.scores, None, None][: len(store.scene.models)]
        roomy = len(both) == 1 and store.view.controls is None  # a step needs room for its chart
        self.table.show_scores(both, store.view.side, store.scene.data.target, store.theme, roomy)
        say(self.verdict, _overfitting(*both) if len(both) == 2 else "")
        self._show_notes()
        if store.scene.results:  # those of a scene that was opened must not go unseen
            self.sections["kept-results"].suggest(True, insist=False)
        kinds = scores.available if scores else ()
        self.images.setVisible(store.scene.offers(SelectedImages))
        quantity = isinstance(store.scene.data.target, Quantity)
        self.sections["roc"].setVisible(not quantity)
        self.sections["confusion"].setVisible(bool(kinds) and not quantity)
        self.sections["predictions"].setVisible(bool(kinds) and quantity)
        if scores is not None and kinds:
            whose = f"{SIDES[store.view.side]}:" if len(both) == 2 else "On the"
            for choice in (self.rows, self.paired_rows):
                choice.offer((kind, f"{whose} {kind} predictions") for kind in kinds)
                choice.show_value(store.view.option("scored-rows", kinds[::-1]))
            if quantity:
                self._pair(scores)
            else:
                if self.roc is not None:
                    self.roc.show_rows(self.rows.value())
                self._count(scores)

    def _arrange(self) -> None:
        """The matrix comes first, but last in a view with few controls. A view can choose."""
        view = self.store.view
        usual = "matrix" if view.controls is None else "curve"
        first = view.option("scores-first", (usual, "matrix", "curve")) == "matrix"
        place = self.column.indexOf(self.remedy) + 1 if first else self.column.count() - 2
        if self.column.indexOf(self._mistakes) != place:
            self.column.removeWidget(self._mistakes)
            self.column.insertWidget(place, self._mistakes)
            inside = self._mistakes.layout()
            assert isinstance(inside, QVBoxLayout)
            inside.removeWidget(self.sections["roc"])
            inside.insertWidget(-1 if first else 0, self.sections["roc"])
        for each in self._headings:
            each.setVisible(first)

    def open_curve(self, against: str) -> None:
        """Scroll to the error curve, drawn against that setting; "" is the usual one."""
        self.store.choose(AGAINST, against)
        self._keeper.reveal(self.curve)

    def press_on_curve(self, button: str) -> None:
        """Scroll to the error curve, and press its button "best" or "play" once it is drawn."""
        self._keeper.reveal(self.curve)
        self.curve.press_when_ready(button)

    def open_section(self, name: str) -> None:
        """Open a section by its id, and scroll to it."""
        # An open fold-by-fold section would keep its picture on the canvas.
        opened = self.store.view.sections | {"fold-by-fold": False} | {name: True}
        self.store.edit_view(sections=opened)
        wanted = ("confusion", name) if name == "roc" else (name,)  # it moves with the threshold
        self._keeper.reveal(*(self.sections[each] for each in wanted))

    def _apply_remedy(self) -> None:
        assert self._remedy is not None
        edit, sides = REMEDIES[self._remedy], [self.store.view.side]
        self.store.edit(edit.title, lambda scene: edit.change(scene, sides), handmade=False)

    def _show_notes(self) -> None:
        scores, said = self.store.score, self.curve.note.text()
        notes = (scores.hint, *scores.notes) if scores else ()
        say(self.notes, *(note for note in notes if note not in said))
        self._remedy = None if scores is None else _remedy_of(scores, self.curve.remedy)
        self.remedy.setVisible(self._remedy is not None)
        if self._remedy is not None:
            edit = REMEDIES[self._remedy]
            self.remedy.setText(edit.title)
            describe(self.remedy, edit.title, edit.tip)

    def _pair(self, scores: Scores) -> None:
        theme, kind = self.store.theme, self.rows.value()
        if (scores, kind, theme) != self._counted:
            self._counted = (scores, kind, theme)
            self.paired.setFixedHeight(theme.pixels(230))
            self.paired.show_predictions(scores, kind, theme)

    def _count(self, scores: Scores) -> None:
        theme, kind = self.store.theme, self.rows.value()
        dragged = None if self.roc is None else self.roc.confusion()
        if dragged or (scores, kind, theme) != self._counted:
            self._counted = () if dragged else (scores, kind, theme)
            confusion = dragged or scores.confusion(kind)
            self.grid.show_confusion(confusion, scores.fit.problem.classes, theme)
            self._scroll.setFixedHeight(self.grid.height() + 16)
            say(self.rates, *_rates(confusion))

    def _choose_rows(self, kind: str) -> None:
        self._selected = None
        self._follow_selection()
        self.store.choose("scored-rows", kind)

    def _select(self, true: int, predicted: int) -> None:
        if scores := self.store.score:
            rows = scores.cell_rows(self.rows.value(), true, predicted)
            self._selected = scores.fit.problem.data.row_numbers[rows]
            counted = self.rows.value() == "cross-validated"
            self.store.select_numbers(self._selected)
            self.store.highlight(cross_validated=counted)

    def _follow_selection(self) -> None:
        """The cell stays picked while the selection lies within it."""
        cell, highlights = self._selected, self.store.highlights
        chosen = highlights.selection
        if cell is None or not np.isin(chosen, cell).all() or (len(cell) and not len(chosen)):
            self._selected = None
            self.grid.deselect()
            if highlights.cross_validated:
                self.store.highlight(cross_validated=False)


def _rates(confusion: Confusion) -> list[str]:
    """For two classes, of which the second is the positive one, as on the ROC curve."""
    if len(confusion.class_names) != 2:
        return []
    return [
        f"{title} (recall of {shortened(confusion.class_names[label], 12)}): "
        + percent(confusion.recall[label])
        for title, label in (("Sensitivity", 1), ("Specificity", 0))
        if confusion.support[label]
    ]


def _remedy_of(scores: Scores, for_curve: Remedy | None) -> Remedy | None:
    """For a missing score, or else for the values that are missing from the curve."""
    return "loo" if _too_few_for_folds(scores) else scores.remedy or for_curve


def _too_few_for_folds(scores: Scores) -> bool:
    fit, validation = scores.fit, scores.validation
    if scores.cv_score is not None or validation is None or fit.model is None:
        return False
    return len(fit.problem.train) > 1 and bool(fold_hint(fit.problem.examples, validation))


def _overfitting(left: Scores | None, right: Scores | None) -> str:
    """Names the model that wins on its own points and loses on new ones, if there is one."""

    def lead(field: str) -> float:
        first, second = (getattr(each, field, None) for each in (left, right))
        if left is None or first is None or second is None:
            return 0.0
        if isinstance(left.target, Quantity):
            return float((second - first) / (max(first, second) or 1))
        return float(round(first - second, 9))

    for side, sign in zip(SIDES, (1, -1), strict=True):
        on_own, on_new = sign * lead("train_score"), sign * lead("cv_score")
        if on_own >= _CLEAR_LEAD and on_new <= -_CLEAR_LEAD and sign * lead("test_score") <= 0:
            return (
                f"The {side.lower()} model overfits: it is better on the points that it learnt "
                "from, and worse on new ones."
            )
    return ""
