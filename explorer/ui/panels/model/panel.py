"""The choice of classifier, and its settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from explorer.learn.learner import Learner
from explorer.learn.registry import learners
from explorer.ui.panels.model.parameter_form import ParameterForm
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, SegmentedButtons
from explorer.ui.widgets.form import order_tabs
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import heading, tooltip


class ModelPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted)
        self.side = SegmentedButtons(
            [
                (side, name, f"Set up the model on the {name.lower()}.")
                for side, name in enumerate(("Left", "Right"))
            ]
        )
        self.side.chosen.connect(self._choose_side)
        kinds = learners().values()
        self.algorithm = SegmentedButtons([(k.name, k.title, k.tip) for k in kinds if k.has_button])
        self.more = DropDown("More classifiers", "Other models, to compare with.")
        self.more.setPlaceholderText("More")
        self._others = [kind for kind in kinds if not kind.has_button]
        for control in (self.algorithm, self.more):
            control.chosen.connect(store.choose_algorithm)
        self._choosers = QWidget()
        line = QHBoxLayout(self._choosers)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(2)
        line.addWidget(self.algorithm, 4)
        line.addWidget(self.more, 5)
        self._heading = heading("Model")
        self._forms: dict[type[Learner], ParameterForm] = {}
        self.add(self._heading, self.side, self._choosers)

    @property
    def form(self) -> ParameterForm:
        """That of the present classifier, built when it is first chosen."""
        kind = type(self.store.settings)
        if kind not in self._forms:
            self._forms[kind] = ParameterForm(self.store, kind)
            self._forms[kind].setParent(self)
            self.add(self._forms[kind])
            order_tabs(self.more, self._forms[kind])
        return self._forms[kind]

    def refresh(self) -> None:
        store, view, name = self.store, self.store.view, self.store.settings.name
        self.side.setVisible(len(store.scene.models) == 2)
        self.side.show_value(view.side)
        self._choosers.setVisible(view.shows("algorithm"))
        self.algorithm.show_value(name)
        kind = type(store.settings)
        if not kind.has_button and kind not in self._others:  # the user's own estimator
            self._others.append(kind)
        self.algorithm.show_only([k.name for k in learners().values() if store.scene.offers(k)])
        for each in learners().values():
            if each.has_button:
                self.algorithm.set_tip(each.name, each.tip_for(store.scene.data.target))
        offered = [each for each in self._others if store.scene.offers(each)]
        self.more.offer((kind.name, kind.title) for kind in offered)
        for place, kind in enumerate(offered):
            self.more.setItemData(
                place, tooltip(kind.tip_for(store.scene.data.target)), Qt.ItemDataRole.ToolTipRole
            )
        self.more.show_value(name)
        present = self.form
        for form in sorted(self._forms.values(), key=lambda form: form is present):
            form.setVisible(form is present)
        self._heading.setVisible(present.show_settings() or view.shows("algorithm"))

    def _choose_side(self, side: int) -> None:
        self.store.edit_view(side=side)
