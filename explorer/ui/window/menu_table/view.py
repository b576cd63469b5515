"""The View menu."""

from explorer.scene.scene import GeometryKind
from explorer.scene.stages.axis_units import why_no_model_view
from explorer.ui.actions import Action, Menu, in_any_view, needing, with_control
from explorer.ui.canvas.geometry.panel import DIAGRAMS, show_diagram
from explorer.ui.canvas.layer import Layer, switchable_layers
from explorer.ui.canvas.switches import MODEL_VIEW_TITLE, show_layer, show_model_view
from explorer.ui.panels.registry import TABS
from explorer.ui.state.store import Store
from explorer.ui.window.display import Display
from explorer.ui.window.enlarger import Enlarger
from explorer.ui.window.workspace import Workspace
from explorer.view.controls import tab_names


def view_menu(store: Store, workspace: Workspace, display: Display, enlarger: Enlarger) -> Menu:
    def _layer(layer: Layer) -> Action:
        def on() -> bool:
            return layer.is_on(store.scene, store.view.side)

        return Action(
            f"layer-{layer.name}",
            layer.title,
            lambda: show_layer(store, layer, not on()),
            tip=layer.tip,
            checked=on,
            needs=lambda: layer.why_absent(store.scene, store.view.side),
            targets=layer.targets,
        )

    def part(name: str, title: str, keys: tuple[str, ...], tip: str = "", icon: str = "") -> Action:
        return Action(
            name,
            title,
            lambda: workspace.toggle(name),
            keys,
            tip,
            icon,
            lambda: workspace.shows(name),
        )

    def tab(place: int, name: str) -> Action:
        return Action(
            f"tab-{name}",
            f"{TABS[name].title} tab",
            lambda: workspace.open_tab(name),
            (f"Alt+{(place + 1) % 10}",) if place < 10 else (),
            needs=needing(
                "a model or data that has this tab", lambda: workspace.inspector.applies(name)
            ),
            row_kinds=TABS[name].row_kinds,
            targets=TABS[name].targets,
        )

    def diagram(kind: GeometryKind) -> Action:
        def toggle() -> None:
            shown = store.scene.geometry == kind
            show_diagram(store, None if shown else kind)
            if not shown:
                workspace.open_tab("geometry")

        return Action(
            f"geometry-{kind}",
            DIAGRAMS[kind].title,
            toggle,
            tip=DIAGRAMS[kind].tip,
            checked=lambda: store.scene.geometry == kind,
            targets=TABS["geometry"].targets,
        )

    def theme(name: str, title: str) -> Action:
        return Action(
            f"theme-{name}",
            title,
            lambda: display.choose_theme(name),
            checked=lambda: display.theme_name == name,
            enabled=lambda: not display.guest,
        )

    zoom = (
        Action(
            "zoom-in",
            "Zoom in",
            lambda: workspace.area.active.zoom(1.5),
            ("+", "=", "Ctrl++", "Ctrl+="),
            typed_keys_work=in_any_view,
        ),
        Action(
            "zoom-out",
            "Zoom out",
            lambda: workspace.area.active.zoom(1 / 1.5),
            ("-", "Ctrl+-"),
            typed_keys_work=in_any_view,
        ),
        Action(
            "fit",
            "Fit the points",
            lambda: workspace.area.active.set_view(None),
            ("F", "Ctrl+0"),
            "Brings every point into view.",
            "fit",
            typed_keys_work=in_any_view,
        ),
    )
    layers = switchable_layers()
    return Menu(
        "&View",
        (
            Menu("&Zoom", zoom),
            Action(
                "model-view",
                MODEL_VIEW_TITLE,
                lambda: show_model_view(store, not store.scene.model_view),
                ("N",),
                checked=lambda: store.scene.model_view,
                needs=lambda: why_no_model_view(store.scene, store.view.side),
                typed_keys_work=with_control("layers"),
            ),
            Menu("&Layers", tuple(_layer(each) for each in layers if not each.rare)),
            Menu("&More layers", tuple(_layer(each) for each in layers if each.rare)),
            Menu("Ge&ometry", tuple(map(diagram, DIAGRAMS))),
            None,
            part(
                "controls",
                "Controls",
                ("F7", "Ctrl+Shift+L"),
                "Shows the data, model and layers.",
                "controls",
            ),
            part(
                "tabs",
                "Tabs",
                ("F8", "Ctrl+Shift+R"),
                "Shows the calculation, the scores and more beside the canvas.",
                "tabs",
            ),
            part(
                "table",
                "Data table",
                ("Ctrl+T",),
                "Shows the rows, and edits their values and labels.",
                "table",
            ),
            Action(
                "enlarge",
                "Enlarge the chart or table",
                lambda: enlarger.toggle(),
                ("F9", "Z"),
                "Fills the window with the one under the pointer.",
                checked=lambda: store.view.enlarged,
                typed_keys_work=in_any_view,
            ),
            Menu(
                "&Go to",
                (
                    Action(
                        "canvas",
                        "Canvas",
                        lambda: workspace.area.active.setFocus(),
                        ("F6", "Ctrl+G"),
                    ),
                    *(tab(place, name) for place, name in enumerate(tab_names())),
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
                lambda: display.present(not display.presenting),
                ("F5", "Ctrl+Shift+P"),
                "Full screen with large text, for a projector. Esc ends it.",
                "present",
                lambda: display.presenting,
                also=("full screen", "slides", "bigger text", "font size"),
            ),
        ),
    )
