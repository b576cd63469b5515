"""A control for each declared parameter."""

from contextlib import suppress
from functools import partial
from typing import Any

from explorer.core.errors import InputError
from explorer.core.settings import NORMALIZATION_NAMES
from explorer.learn.learner import Learner
from explorer.learn.parameters import Alias, Parameter
from explorer.learn.ranges import Choices, NumberRange, PerFeature
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, NumberSlider
from explorer.ui.widgets.form import Form, editing_slider


class ParameterForm(Form):
    """The controls of one kind of classifier. They edit the model that the panels are about."""

    def __init__(self, store: Store, kind: type[Learner]) -> None:
        super().__init__()
        self._store, self._kind = store, kind
        self._parameters = [
            p for p in kind.parameters() if p.in_form and not isinstance(p.values, PerFeature)
        ]
        groups = [each.control for each in self._parameters]  # such as the metric and its p
        self._parameters.sort(key=lambda each: groups.index(each.control))
        self.controls: dict[str, DropDown | NumberSlider] = {}
        for each in self._parameters:
            self.controls[each.name] = self.add(each.title, self._control(each))
            if alias := each.alias:
                changed = partial(_tune_by_alias, store, kind, each, alias)
                slider = editing_slider(
                    store, alias.title, alias.tip, alias.values.stops(0), changed
                )
                self.controls[alias.name] = self.add(f"or as {alias.title}", slider)

    def _control(self, parameter: Parameter) -> DropDown | NumberSlider:
        store, values, changed = (
            self._store,
            parameter.values,
            partial(_tune, self._store, self._kind, parameter),
        )
        if isinstance(values, NumberRange):
            slider = editing_slider(
                store,
                parameter.title,
                parameter.tip,
                values.stops(2),
                changed,
                values.whole,
                list(values.words),
            )
            slider.last_word = values.last
            slider.heading_for.connect(partial(_expect, store, self._kind, parameter))
            return slider
        choice = DropDown(parameter.title, parameter.tip)
        choice.chosen.connect(changed)
        choice.chosen.connect(store.end_gesture)
        return choice

    def show_settings(self) -> bool:
        """Whether any control is shown."""
        store, settings, fit = self._store, self._store.settings, self._store.fit
        rows = len(fit.problem.train) if fit else len(store.scene.data)
        model = fit.model if fit and type(fit.settings) is self._kind else None
        any_shown = False
        for each in self._parameters:
            control, value, values = (
                self.controls[each.name],
                getattr(settings, each.name),
                each.values,
            )
            shown = settings.uses(each) and store.view.shows(each.control)
            shown &= each.suits(store.scene.data.target)
            shown &= not (each.rare and value == each.default)
            self.show_row(control, shown)
            self.retitle(control, title := each.shown_title(store.scene.data.target))
            any_shown |= shown
            if isinstance(control, NumberSlider) and isinstance(values, NumberRange):
                word = values.word_for(value)
                near = model.fitted_value(each.name) if model else None
                control.set_stops(values.stops(rows))
                control.show_value(word or value, None if word == values.last else near or 1)
                if alias := each.alias:
                    other = self.controls[alias.name]
                    assert isinstance(other, NumberSlider)
                    self.show_row(other, shown and settings.uses(alias))
                    known = alias.from_parameter((near or 1) if word else value)
                    other.show_value(known, chosen=not word)
            elif isinstance(control, DropDown) and isinstance(values, Choices):
                unfit = set(NORMALIZATION_NAMES) - set(store.scene.features.kind.normalizations)
                control.offer(option for option in values.titles.items() if option[0] not in unfit)
                control.show_value(value)
                control.setAccessibleName(title)
        return any_shown


def _entry(parameter: Parameter, value: object) -> dict[str, Any]:
    if isinstance(value, str) and isinstance(parameter.values, NumberRange):
        value = parameter.values.words[value]
    return {parameter.name: value}


def _tune(store: Store, kind: type[Learner], parameter: Parameter, value: object) -> None:
    # A field gives up its half-typed text as it is hidden, when another classifier has come.
    if type(store.settings) is kind:
        store.tune(f"Change {parameter.phrase}", parameter.name, **_entry(parameter, value))


def _expect(store: Store, kind: type[Learner], parameter: Parameter, values: list[object]) -> None:
    if type(store.settings) is not kind:
        return
    with suppress(InputError):  # it will be said if the slider gets there
        store.expect([store.settings.with_values(**_entry(parameter, each)) for each in values])


def _tune_by_alias(
    store: Store, kind: type[Learner], parameter: Parameter, alias: Alias, value: float
) -> None:
    try:
        _tune(store, kind, parameter, alias.to_parameter(alias.values.checked(alias.title, value)))
    except InputError as error:
        store.told.emit(str(error))
