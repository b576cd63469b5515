"""Where the data comes from, and which of its columns are in use."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import Qt, Signal

from explorer.core.row_kinds import Documents
from explorer.core.settings import Recipe
from explorer.core.targets import Quantity, Task
from explorer.core.wording import counted
from explorer.learn.ranges import even_stops, log_stops
from explorer.scene.edits.choices import choose_axis, regenerate
from explorer.scene.edits.classes import choose_class_column
from explorer.scene.edits.pair import with_pair
from explorer.scene.features import axis_columns, column_axes, plots_target
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_predictions
from explorer.tables.generators import SHAPE_TITLES
from explorer.tables.samples import SAMPLES
from explorer.ui.panels.data.column_dialog import ColumnDialog
from explorer.ui.panels.data.gaussian_form import GaussianForm
from explorer.ui.panels.data.pair_dialog import PairDialog
from explorer.ui.panels.data.samples import SampleButtons
from explorer.ui.panels.data.task import TASK_TITLES, ask_for_cuts, choose_task, has_numeric_target
from explorer.ui.panels.data.terms_form import TermsForm
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, button, row, switch
from explorer.ui.widgets.form import Form, editing_slider, order_tabs, stack
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.text import heading, tooltip

_RECIPE = (
    ("size", "Size", "How many points are generated.", log_stops(10, 100_000)),
    ("noise", "Noise", "How far the points scatter around their shape.", even_stops(0, 1, 0.02)),
    (
        "label_noise",
        "Flipped",
        "The share of points given a wrong label.",
        even_stops(0, 0.5, 0.01),
    ),
    ("seed", "Seed", "Another seed gives other points of the same shape.", range(100)),
)


class DataPanel(Panel):
    sample_wanted = Signal(str)
    shape_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        self.source = DropDown(
            "Data", "Your own points or file, a bundled sample or a generated shape."
        )
        self.source.chosen.connect(self._choose_source)
        self._form = form = Form()
        self.axes = [
            form.add(name, DropDown(f"{name} axis", f"The column plotted {way}."))
            for name, way in (("x", "across"), ("y", "upward"))
        ]
        for axis, choice in enumerate(self.axes):
            choice.chosen.connect(partial(_choose_axis, store, axis))
        self.label = form.add(
            "Class", DropDown("Column to predict", "The column that is to be predicted.")
        )
        self.label.chosen.connect(self._choose_label)
        tip = "Whether the model predicts the number itself, or a class."
        self.task = form.add("As", DropDown("Predict it as", tip, TASK_TITLES.items()))
        self.task.chosen.connect(self._choose_task)
        self._terms: TermsForm | None = None

        self._recipe_form = recipe = Form()
        self.recipe = {
            field: recipe.add(
                title,
                editing_slider(
                    store,
                    title,
                    tip,
                    stops,
                    partial(_regenerate, store, field),
                    field in ("size", "seed"),
                ),
            )
            for field, title, tip, stops in _RECIPE
        }
        self.samples = SampleButtons(store)
        self.generator = CollapsibleSection(
            store,
            "generator",
            "Size and noise",
            "Generates these points again.",
            stack(recipe, self.samples),
        )
        self._gaussians: CollapsibleSection | None = None

        self.use_all = switch(
            "Use all features",
            "The model learns from every chosen column, and the canvas shows a slice of it.",
            self._set_use_all,
        )
        self.projection = switch(
            "Principal components",
            "Plots the two directions in which the chosen columns vary most.",
            self._set_projection,
        )
        self.pairs = button(
            "Best pairs…",
            "Shows the pairs of columns that predict the target best.",
            self.pick_pair,
        )
        columns = button(
            "Columns…", "Chooses the columns that “Use all features” uses.", self.pick_columns
        )
        more = stack(self.use_all, self.projection, row(self.pairs, columns))
        self.more = CollapsibleSection(
            store, "more-features", "More than two features", "Ways to use the other columns.", more
        )
        self._used_more = False
        self.add(heading("Data"), self.source, form, self.generator, self.more)

    def refresh(self) -> None:
        scene = self.store.scene
        data, features = scene.data, scene.features
        self.source.offer(
            [
                (None, f"{data.name}, {counted(len(data), 'row')}"),
                (("action", "new"), "Empty canvas"),
                (("action", "new-regression"), "Empty canvas for regression"),
                (("action", "open"), "Open…"),
                *((("sample", name), sample.title) for name, sample in SAMPLES.items()),
                *((("shape", name), f"Generate: {title}") for name, title in SHAPE_TITLES.items()),
            ]
        )
        for place, sample in enumerate(SAMPLES.values(), start=4):
            self.source.setItemData(place, tooltip(sample.description), Qt.ItemDataRole.ToolTipRole)
        self.source.show_value(None)
        columns = axis_columns(data)
        chooses = not features.kind.own_columns
        others = len(data.names("number", "category")) - (2 if chooses else 0)
        quantity = isinstance(data.target, Quantity)
        others += plots_target(data, features)
        placed = features.plots_columns and not plots_predictions(scene)
        for axis, name in enumerate(column_axes(data, features)):
            choice, target = self.axes[axis], [data.label] if axis and quantity else []
            choice.offer((each, each) for each in (*target, *columns) if each)
            choice.show_value(name)
            self._form.show_row(choice, placed and (not scene.recipe or others > 0))
        labels = [name for name in (data.label, *data.names("category", "number")) if name]
        self.label.offer((name, name) for name in labels)
        self.label.show_value(data.label)
        self._form.show_row(self.label, (others > 0 or quantity) and scene.recipe is None)
        self._form.retitle(self.label, "Predict" if quantity else "Class")
        self.task.show_value(data.target.task)
        self._form.show_row(self.task, scene.recipe is None and has_numeric_target(data))
        self._recipe_form.show_row(self.recipe["label_noise"], not quantity)
        self._show_terms(isinstance(features.kind, Documents))
        self.generator.setVisible(scene.recipe is not None)
        for field, slider in self.recipe.items():
            slider.show_value(getattr(scene.recipe or Recipe(), field))
        self._show_gaussians(bool(scene.recipe and scene.recipe.gaussians))
        uses_more = chooses and (features.use_all or features.projection)
        self.more.setVisible(chooses and (others > 0 or uses_more))
        if uses_more:
            self.more.suggest(True, insist=not self._used_more)
        self._used_more = uses_more
        self.use_all.setChecked(features.use_all)
        self.projection.setChecked(features.projection)
        self.projection.setEnabled(bool(features.x))
        self.pairs.setEnabled(len(columns) > 2)

    def _show_terms(self, shown: bool) -> None:
        """Their form is built when it is first needed."""
        if shown and self._terms is None:
            self._terms = TermsForm(self.store)
            self.column.insertWidget(self.column.indexOf(self.generator), self._terms)
            order_tabs(self._form, self._terms)
        if self._terms is not None:
            self._terms.setVisible(shown)

    def _show_gaussians(self, shown: bool) -> None:
        """They have spreads in place of noise. Their form is built when it is first needed."""
        self._recipe_form.show_row(self.recipe["noise"], not shown)
        if shown and self._gaussians is None:
            tip = "The numbers behind the handles on the canvas."
            self._gaussians = CollapsibleSection(
                self.store, "gaussians", "Means and spreads", tip, GaussianForm(self.store)
            )
            self.column.insertWidget(self.column.indexOf(self.more), self._gaussians)
            order_tabs(self.generator, self._gaussians)
        if self._gaussians is not None:
            self._gaussians.setVisible(shown)

    def _choose_source(self, source: tuple[str, str] | None) -> None:
        if source is not None:
            signals = {"sample": self.sample_wanted, "shape": self.shape_wanted}
            signals.get(source[0], self.store.action_wanted).emit(source[1])
        self.refresh_soon()

    def _choose_label(self, name: str) -> None:
        change = partial(choose_class_column, name=name)
        self.store.edit("Choose the target", change, handmade=False)
        self.refresh_soon()

    def _choose_task(self, task: Task | Literal["cut"]) -> None:
        if task == "cut":
            ask_for_cuts(self.store, self)
        else:
            choose_task(self.store, task)
        self.refresh_soon()

    def _set_use_all(self, chosen: bool) -> None:
        set_features(self.store, use_all=chosen)

    def _set_projection(self, chosen: bool) -> None:
        set_features(self.store, projection=chosen)

    def pick_pair(self) -> None:
        dialog = PairDialog(self.store, self)
        dialog.chosen.connect(self._plot_pair)
        dialog.open()

    def _plot_pair(self, x: str, y: str, chosen_from: tuple[str, ...]) -> None:
        self.store.edit("Choose features", lambda scene: with_pair(scene, x, y, tuple(chosen_from)))

    def pick_columns(self) -> None:
        dialog = ColumnDialog(self.store.scene, self)
        dialog.chosen.connect(self._use_columns)
        dialog.open()

    def _use_columns(self, columns: tuple[str, ...]) -> None:
        features = self.store.scene.features
        set_features(
            self.store, columns=columns, use_all=features.use_all or not features.projection
        )


def set_features(store: Store, **entries: Any) -> None:
    store.edit("Choose features", lambda s: s.with_features(replace(s.features, **entries)))


def _choose_axis(store: Store, axis: int, name: str) -> None:
    store.edit("Choose an axis", partial(choose_axis, axis=axis, name=name))


def _regenerate(store: Store, field: str, value: Any) -> None:
    def change(scene: Scene) -> Scene:
        return regenerate(scene, replace(scene.recipe or Recipe(), **{field: value}))

    store.edit("Generate points", change, field, handmade=False)
