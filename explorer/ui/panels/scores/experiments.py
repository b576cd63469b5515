"""Ways to make the model fail."""

from functools import partial

from explorer.core.targets import Classes
from explorer.scene.edits.experiments import add_noise_features, flip_labels
from explorer.scene.stages.axis_units import plots_curve
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, switch
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say


def add_noise(store: Store) -> None:
    store.edit("Add noise features", partial(add_noise_features, count=5), handmade=False)


def flip_some(store: Store) -> None:
    store.edit("Flip some labels", partial(flip_labels, share=0.05), handmade=False)


class ExperimentsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        tip = (
            "Gives one training point in twenty a wrong label. At k = 1, each gets a small region "
            "of its own."
        )
        self.flip = button("Flip some labels", tip, partial(flip_some, store))
        tip = "Overlays the models from fresh samples, or else from random halves of the rows."
        self.resample = switch("Resample", tip, self._resample)
        self.note = paragraph(quiet=True)
        self.add(self.flip, self.resample, self.note)

    def refresh(self) -> None:
        scene = self.store.scene
        kind = scene.features.kind
        points = not kind.own_columns
        classes = isinstance(scene.data.target, Classes)
        self.flip.setVisible(classes)
        self.resample.setEnabled(points and (classes or plots_curve(scene)))
        needs = "the target plotted against one feature" if points else f"points, not {kind.noun}s"
        say(self.note, "" if self.resample.isEnabled() else f"Resample needs {needs}.")
        self.resample.setChecked("resample" in scene.layers)

    def _resample(self, shown: bool) -> None:
        self.store.edit("Resample", lambda scene: scene.with_layer("resample", shown))
