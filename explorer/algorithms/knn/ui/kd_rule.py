"""The controls for how the kd-tree is built."""

from functools import partial

import numpy as np

from explorer.learn.ranges import Choices
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, Field, button
from explorer.ui.widgets.form import Form
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe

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
        self.splits = self._form.add(
            "Split at", Field(placeholderText="click points, or type rows")
        )
        describe(self.splits, "Rows to split at", "Their numbers in order, the root's first: 4, 3.")
        self.splits.editingFinished.connect(self._typed)
        self.start_over = button(
            "Split at the medians", "Forgets the rows that were chosen by hand.", self._forget
        )
        self.add(self._form, self.start_over)
        store.highlighted.connect(self._split_at_selection)

    def refresh(self) -> None:
        options = self.store.scene.options[KdOptions]
        for name, choice in self.choices.items():
            choice.show_value(getattr(options, name))
        self._form.show_row(self.choices["kd_median"], not self.by_hand)
        self._form.show_row(self.splits, self.by_hand)
        self.splits.show_text(", ".join(map(str, options.kd_splits)), chosen=True)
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

    def _typed(self) -> None:
        if not self.splits.isModified():
            return
        self.splits.setModified(False)
        words, known = (
            self.splits.text().replace(",", " ").split(),
            self.store.scene.data.row_numbers,
        )
        if wrong := [word for word in words if not word.isdecimal() or int(word) not in known]:
            self.store.told.emit(f"{wrong[0]!r} is not the number of a row.")
        else:
            set_kd_option(self.store, "kd_splits", tuple(map(int, words)))
        self.refresh_soon()

    def _forget(self) -> None:
        self.store.select(np.empty(0, np.intp))
        set_kd_option(self.store, "kd_splits", ())
