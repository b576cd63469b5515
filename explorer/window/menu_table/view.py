"""The View menu."""

from typing import TYPE_CHECKING

from explorer.plot.layer import Layer, switchable_layers
from explorer.plot.switches import MODEL_VIEW_TITLE, show_layer, show_model_view
from explorer.scene.axis_units import why_no_model_view
from explorer.window import commands
from explorer.window.actions import Action, Menu
from explorer.window.inspector import TABS
from explorer.window.menu_table.conditions import has_tab

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow


def _layer(layer: Layer) -> Action:
    def on(w: "MainWindow") -> bool:
        return layer.is_on(w.store.scene, w.store.mode.side)

    def usable(w: "MainWindow") -> bool:
        where = (w.store.scene, w.store.mode.side)
        return layer.concerns(*where) and not layer.unavailable(*where)

    return Action(
        f"layer-{layer.name}",
        layer.title,
        lambda w: show_layer(w.store, layer, not on(w)),
        tip=layer.tip,
        checked=on,
        enabled=usable,
    )


def view_menu() -> Menu:
    def part(name: str, title: str, key: str, tip: str = "", icon: str = "") -> Action:
        return Action(
            name,
            title,
            lambda w: w.workspace.want(name, not w.workspace.shows(name)),
            (key,),
            tip,
            icon,
            lambda w: w.workspace.shows(name),
        )

    def tab(place: int, name: str) -> Action:
        return Action(
            f"tab-{name}",
            f"{TABS[name][0]} tab",
            lambda w: w.workspace.open_tab(name),
            (f"Alt+{place + 1}",),
            enabled=has_tab(name),
        )

    def theme(name: str, title: str) -> Action:
        return Action(
            f"theme-{name}",
            title,
            lambda w: w.choose_theme(name),
            checked=lambda w: w.theme_name == name,
        )

    return Menu(
        "&View",
        (
            Action("zoom-in", "Zoom in", lambda w: commands.zoom(w, 1.5), ("+", "=", "Ctrl++")),
            Action("zoom-out", "Zoom out", lambda w: commands.zoom(w, 1 / 1.5), ("-", "Ctrl+-")),
            Action(
                "fit",
                "Fit the points",
                lambda w: w.workspace.area.active.set_view(None),
                ("F", "Ctrl+0"),
                "Brings every point into view.",
                "fit",
            ),
            Action(
                "model-view",
                MODEL_VIEW_TITLE,
                lambda w: show_model_view(w.store, not w.store.scene.model_view),
                ("N",),
                checked=lambda w: w.store.scene.model_view,
                enabled=lambda w: not why_no_model_view(w.store.scene, w.store.mode.side),
            ),
            Menu("&Layers", tuple(map(_layer, switchable_layers()))),
            None,
            part("controls", "Controls", "F7", "Shows the data, model and layers.", "controls"),
            part(
                "tabs",
                "Tabs",
                "F8",
                "Shows the working, the scores and more beside the canvas.",
                "tabs",
            ),
            part(
                "table",
                "Data table",
                "Ctrl+T",
                "Shows the rows, and edits their values and labels.",
                "table",
            ),
            Menu(
                "&Go to",
                (
                    Action(
                        "canvas", "Canvas", lambda w: w.workspace.area.active.setFocus(), ("F6",)
                    ),
                    *(tab(place, name) for place, name in enumerate(TABS)),
                ),
            ),
            None,
            Menu(
                "&Theme",
                (
                    theme("system", "Follow the system"),
                    theme("light", "Light"),
                    theme("dark", "Dark"),
                ),
            ),
            Action(
                "present",
                "Present",
                lambda w: w.present(not w.presenting),
                ("F5",),
                "Full screen with large type, for a projector. Esc ends it.",
                "present",
                lambda w: w.presenting,
            ),
        ),
    )
