"""The list of layers, each with its switch and its own controls."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from explorer.scene.scene import default_layers
from explorer.scene.stages.axis_units import why_no_model_view
from explorer.ui.canvas.layer import Layer, switchable_layers
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import switch
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.text import heading

MODEL_VIEW_TITLE = "As the model sees it"
MODEL_VIEW_TIP = "Draws both axes to one scale, after normalization and feature weights."


def show_layer(store: Store, layer: Layer, shown: bool) -> None:
    label = f"{'Show' if shown else 'Hide'} {layer.title[0].lower()}{layer.title[1:]}"
    store.edit(label, lambda scene: scene.with_layer(layer.switch, shown))


def show_model_view(store: Store, shown: bool) -> None:
    store.set("Change the units", model_view=shown)


def _switcher(store: Store, layer: Layer) -> Callable[[bool], None]:
    """Not a partial: PySide cannot count its arguments, and would call it with none."""
    return lambda shown: show_layer(store, layer, shown)


class LayerSwitches(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        self.column.setSpacing(3)
        self.add(heading("Show"))
        rarer = QWidget()
        inside = QVBoxLayout(rarer)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.setSpacing(3)
        self.switches: dict[str, QCheckBox] = {}
        self._options: dict[str, QWidget] = {}
        for layer in switchable_layers():
            place = inside if layer.rare else self.column
            box = switch(layer.title, layer.tip, _switcher(store, layer))
            self.switches[layer.name] = box
            place.addWidget(box)
            if options := layer.options(store):
                options.setContentsMargins(20, 0, 0, 0)
                self._options[layer.name] = options
                place.addWidget(options)
        self.model_view = switch(MODEL_VIEW_TITLE, MODEL_VIEW_TIP, self._show_model_view)
        self._more = CollapsibleSection(
            store, "more-layers", "More layers", "Layers that are needed less often.", rarer
        )
        self._seen = default_layers()
        self.add(self.model_view, self._more)

    def _show_model_view(self, shown: bool) -> None:
        show_model_view(self.store, shown)

    def refresh(self) -> None:
        scene, side = self.store.scene, self.store.view.side
        for layer in switchable_layers():
            box, on = self.switches[layer.name], layer.is_on(scene, side)
            box.setVisible(not layer.why_absent(scene, side))
            box.setChecked(on)
            if layer.name in self._options:
                self._options[layer.name].setVisible(on)
            if (
                on and layer.rare and layer.switch not in default_layers()
            ):  # so that it can be found
                self._more.suggest(True, insist=layer.switch not in self._seen)
        self._seen = scene.layers
        self.model_view.setVisible(not why_no_model_view(scene, side))
        self.model_view.setChecked(scene.model_view)
