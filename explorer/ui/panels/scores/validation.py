"""How the model is tested: held-out points and folds."""

from dataclasses import replace
from functools import partial
from typing import Any

from explorer.core.glossary import definition
from explorer.core.wording import counted
from explorer.learn.ranges import log_stops
from explorer.scene.edits.holdout import hold_out
from explorer.scene.scene import Scene
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, button
from explorer.ui.widgets.form import Form, editing_slider
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say

_ALL = 1_000_000  # the last stop of the training size


class ValidationPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted)
        form = Form()
        tip = (
            "The percentage of points that the model does not learn from. They are used to test it."
        )
        share = editing_slider(store, "Held-out share", tip, range(0, 95, 5), self._hold_out, True)
        self.share = form.add("Hold out, %", share)
        tip = definition("cross-validation")
        self.folds = form.add("Folds", DropDown("Folds", tip))
        self.folds.chosen.connect(partial(set_validation, store, "folds"))
        self.folds.chosen.connect(store.end_gesture)
        tip = "Each fold trains on at most this many rows."
        stops = [*(int(stop) for stop in log_stops(10, 10_000)), _ALL]
        size = partial(set_validation, store, "max_train_size")
        self.size_limit = form.add(
            "Train on", editing_slider(store, "Training rows", tip, stops, size, True, ["all"])
        )
        tip = "Another seed gives another split and other folds."
        seed = editing_slider(
            store, "Seed", tip, range(100), partial(set_validation, store, "seed"), True
        )
        self.seed = form.add("Seed", seed)
        tip = "Tests on the rows of a second file with the same columns."
        form.add("", button("Test on another file…", tip, self._ask_for_file))
        self.counts = paragraph(quiet=True)
        self.add(form, self.counts)

    def refresh(self) -> None:
        scene = self.store.scene
        validation = scene.validation
        counts = sorted({2, 3, 5, 10, 20, validation.folds} - {"loo"})
        self.folds.offer([*((n, f"{n} folds") for n in counts), ("loo", "Leave one out")])
        self.folds.show_value(validation.folds)
        self.share.show_value(round(100 * scene.test_share))
        self.size_limit.show_value(validation.max_train_size or "all")
        self.seed.show_value(validation.seed)
        fit = self.store.fit
        if fit is not None and len(fit.problem.test):
            train, test = counted(len(fit.problem.train), "row"), len(fit.problem.test)
            say(self.counts, f"{train} to train on, {test:,} to test on.")
        else:
            say(self.counts)

    def _hold_out(self, share: float) -> None:
        if 0 <= share < 100:
            self.store.edit("Hold out points", partial(hold_out, share=share / 100), self, False)
        else:
            self.store.told.emit("The held-out share must be from 0 to 99 per cent.")

    def _ask_for_file(self) -> None:
        self.store.action_wanted.emit("test-file")


def set_validation(store: Store, field: str, value: Any) -> None:
    if field == "max_train_size" and value in ("all", _ALL):
        value = None

    def change(scene: Scene) -> Scene:
        scene = replace(scene, validation=replace(scene.validation, **{field: value}))
        return hold_out(scene, scene.test_share) if field == "seed" and scene.test_share else scene

    store.edit("Change the folds", change, field, handmade=False)
