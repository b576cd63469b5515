"""The controls for how the kd-tree is built."""

from functools import partial

import numpy as np

from explorer.learn.ranges import Choices
from explorer.qt.controls import DropDown, button
from explorer.qt.form import Form
from explorer.qt.panel import Panel
from explorer.qt.store import Store

from ..kdtree.options import KdOptions


def set_kd_option(store: Store, name: str, value: object) -> None:
    store.edit(
        "Change the kd-tree",
        lambda scene: scene.with_options(scene.options[KdOptions].with_values(**{name: value})),
    )


class KdRuleForm(Panel):
    """While `by_hand`, a row that is selected becomes the next one to split at."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        self.by_hand = False
        self._selection = store.highlights.selection
        self._form = Form()
        self.choices: dict[str, DropDown] = {}
        for each in KdOptions.parameters():
            if isinstance(each.values, Choices):
                choice = DropDown(
                    f"kd-tree {each.title.lower()}", each.tip, each.values.titles.items()
                )
                choice.chosen.connect(partial(set_kd_option, store, each.name))
                self.choices[each.name] = self._form.add(each.title, choice)
        self.start_over = button(
            "Forget my splits", "Goes back to splitting at medians.", self._forget
        )
        self.add(self._form, self.start_over)
        store.highlighted.connect(self._split_at_selection)

    def refresh(self) -> None:
        options = self.store.scene.options[KdOptions]
        for name, choice in self.choices.items():
            choice.show_value(getattr(options, name))
        self._form.show_row(self.choices["kd_median"], not self.by_hand)
        self.start_over.setVisible(bool(options.kd_splits))

    def _split_at_selection(self) -> None:
        selection, splits = (
            self.store.highlights.selection,
            self.store.scene.options[KdOptions].kd_splits,
        )
        fresh, self._selection = selection is not self._selection, selection
        if (
            fresh
            and self.by_hand
            and self.isVisible()
            and len(selection) == 1
            and selection[0] not in splits
        ):
            set_kd_option(self.store, "kd_splits", (*splits, int(selection[0])))

    def _forget(self) -> None:
        self.store.select(np.empty(0, np.intp))
        set_kd_option(self.store, "kd_splits", ())
