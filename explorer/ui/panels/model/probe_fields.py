"""The probe's values, which can be typed."""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.core.wording import figure
from explorer.scene.edits.rows import parse_number
from explorer.scene.features import axis_categories, categories_of, one_hot_name
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.problem import Problem
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, Field, button
from explorer.ui.widgets.form import Form, order_tabs
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.text import describe, plain_label, shortened, tooltip

_NAME_WIDTH = 80
_ELIDED = Qt.TextElideMode.ElideRight
_MOST_FIELDS = 60
_FEW_FIELDS = 2  # up to so many, their section starts open
# By name. A column of categories has its options, as (one-hot feature, category).
_Others: TypeAlias = dict[str, list[tuple[str, str]]]


def _other_features(problem: Problem) -> _Others:
    """The first of the model's features that are not on the canvas's axes."""
    categories = {
        one_hot_name(column, category): (column.name, category)
        for column in problem.data.select(problem.features.inputs)
        if column.kind != "number"
        for category in categories_of(column)
    }
    others: _Others = {}
    for name in problem.names:
        if name in categories:
            column, category = categories[name]
            others.setdefault(column, []).append((name, category))
        elif name not in problem.axis_names:
            others[name] = []
    return dict(islice(others.items(), _MOST_FIELDS))


class ProbeFields(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.fitted, store.changed)
        self.axes = [self._field(axis) for axis in "xy"]
        self.unpin = button("Unpin", "Lets the probe follow the pointer again.", self._unpin)
        self._hidden = Form()
        self._pinned_before: Probe | None = None
        self._entered = False  # so that an entry that was refused is replaced
        self.hidden: dict[str, Field] = {}
        self.categories: dict[str, DropDown] = {}
        self._others: _Others = {}
        self._section = CollapsibleSection(
            store,
            "probe-features",
            "More values of the probe",
            "The probe's values for categories, and for features that are not on the axes.",
            self._hidden,
        )
        self._names = [plain_label(axis, quiet=True) for axis in "xy"]
        line = QWidget()
        grid = QGridLayout(line)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.addWidget(plain_label("Probe"), 1, 0)
        for place, (label, field) in enumerate(zip(self._names, self.axes, strict=True), start=1):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(label, 0, place)
            grid.addWidget(field, 1, place)
            grid.setColumnStretch(place, 1)
        grid.addWidget(self.unpin, 1, 3)
        self.add(line, self._section)

    def _field(self, name: str) -> Field:
        field = Field()
        describe(field, f"Probe {name}", "Type a value to pin the probe there.")
        field.setMinimumWidth(40)
        field.editingFinished.connect(self._typed)
        return field

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab goes from one value to the next, so it opens the section that holds the others."""
        if next and self._others and self.axes[self.axes[1].isVisible()].hasFocus():
            self._section.set_open(True)
        return super().focusNextPrevChild(next)

    def refresh(self) -> None:
        fit, probe = self.store.shown_fit, self.store.probe
        self.unpin.setEnabled(self.store.scene.probe is not None)
        if fit is None or not fit.problem.names or fit.problem.kind.own_columns:
            self._section.hide()
            for field in self.axes:
                field.show_text("")
            return
        problem, pinned = fit.problem, self.store.scene.probe
        chosen = self._entered or pinned != self._pinned_before
        self._entered, self._pinned_before = False, pinned
        others = problem.memo.get("probe's other features", partial(_other_features, problem))
        if changed := list(others.items()) != list(self._others.items()):
            self._rebuild(others)
        bands = axis_categories(problem.data, problem.features)
        self._section.suggest(0 < len(others) <= _FEW_FIELDS or any(bands), insist=changed)
        self._section.setVisible(bool(others))
        for field, label, name, own in zip(
            self.axes, self._names, problem.axis_names, bands, strict=True
        ):
            for each in (field, label):  # a category is chosen from a list, among the others
                each.setVisible(not own)
            room = self.store.theme.pixels(_NAME_WIDTH)
            label.setText(self.fontMetrics().elidedText(shortened(name, 60), _ELIDED, room))
            field.setToolTip(tooltip(f"Type a value of {name} to pin the probe there."))
        for part in (self.axes[1], self._names[1]):  # the target is predicted, not typed
            part.setVisible(not problem.plots_target)
        position = problem.probe_position(probe) if probe else (None, None)
        vector = dict(zip(problem.names, problem.probe_vector(probe or Probe())[0], strict=True))
        values = [*position, *(vector[name] for name in self.hidden)]
        for field, value in zip([*self.axes, *self.hidden.values()], values, strict=True):
            field.show_text("" if value is None else figure(value, 6), chosen)
        for choice in self.categories.values():
            choice.show_value(next((name for name, _ in choice.options if vector[name] == 1), None))

    def _rebuild(self, others: _Others) -> None:
        self._others, self.hidden, self.categories = others, {}, {}
        self._hidden.clear()
        for name, options in others.items():
            if options:
                choice = DropDown(
                    f"Probe {name}", "Choose a value to pin the probe there.", options
                )
                choice.chosen.connect(self._choose_category)
                self.categories[name] = self._hidden.add(shortened(name, 22), choice)
            else:
                self.hidden[name] = self._hidden.add(shortened(name, 22), self._field(name))
        order_tabs(*self.axes, self._hidden, self.unpin)

    def _choose_category(self, feature: str) -> None:
        """Set that one-hot feature to 1, and the others of its column to 0."""
        group = next(each for each in map(dict, self._others.values()) if feature in each)
        values = {name: float(name == feature) for name in group}
        if (fit := self.store.shown_fit) is not None:
            self.store.edit("Pin the probe", partial(self._pinned, fit.problem, values))

    def _typed(self) -> None:
        fields, fit = [*self.axes, *self.hidden.values()], self.store.shown_fit
        if fit is not None and any(field.isModified() for field in fields):
            self.store.edit("Pin the probe", partial(self._pinned, fit.problem, {}))
        for field in fields:
            field.setModified(False)
        self._entered = True
        self.refresh_soon()

    def _pinned(self, problem: Problem, chosen: dict[str, float], scene: Scene) -> Scene:
        """Values that were not typed keep all their digits."""
        probe = self.store.probe or Probe()
        typed = {name: parse_number(f.text()) for name, f in self.hidden.items() if f.isModified()}
        probe = Probe(probe.values | typed | chosen)
        if any(field.isModified() for field in self.axes) or not self.store.probe:
            x, y = (
                parse_number(field.text()) if field.isModified() else value
                for field, value in zip(self.axes, problem.probe_position(probe), strict=True)
            )
            probe = problem.probe_at(x, y, probe)
        return replace(scene, probe=probe)

    def _unpin(self) -> None:
        self.store.set("Unpin the probe", probe=None)
