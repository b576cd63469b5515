"""Every action, in one table from which the menus, the toolbar and the help are made."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from explorer.canvas.layer import Layer, switchable_layers
from explorer.canvas.switches import MODEL_VIEW_TITLE, show_layer, show_model_view
from explorer.canvas.tool import Stroke
from explorer.canvas.tools import TOOLS
from explorer.core.settings import ALGORITHMS, Knn, NaiveBayes, Shape, Svm
from explorer.panels.data import set_features
from explorer.panels.experiments import add_noise, flip_some
from explorer.qt.text import shortened
from explorer.scene.lens import why_no_model_view, why_no_partitions
from explorer.scene.lessonfile import bundled_lessons
from explorer.tables.generators import SHAPE_TITLES
from explorer.tables.samples import SAMPLES
from explorer.window import commands
from explorer.window.actions import Action, Menu
from explorer.window.help import show_about, show_shortcuts
from explorer.window.inspector import TABS

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow

RECENT = "Open &recent"


def _has_selection(w: "MainWindow") -> bool:
    return len(w.store.marks.selection) > 0


def _has_classes(w: "MainWindow") -> bool:
    return len(w.store.scene.data.classes) > 0


def _has_points(w: "MainWindow") -> bool:
    return w.store.scene.features.text is None


def _has_more_columns(w: "MainWindow") -> bool:
    return _has_points(w) and len(w.store.scene.data.columns) > 2


def _in_lesson(w: "MainWindow") -> bool:
    return w.lessons.playing is not None


def _can_sweep(w: "MainWindow") -> bool:
    return not isinstance(w.store.settings, NaiveBayes)


def _has_tab(name: str) -> Callable[["MainWindow"], bool]:
    return lambda w: w.workspace.inspector.applies(name)


def _file() -> Menu:
    def picture(suffix: str) -> Action:
        title = f"Picture as {suffix.upper()}…"
        keys = ("Ctrl+E",) if suffix == "png" else ()
        return Action(f"export-{suffix}", title, lambda w: w.exporter.picture(f".{suffix}"), keys)

    export = (
        *map(picture, ("png", "svg", "pdf")),
        None,
        Action("export-points", "Points as CSV…", lambda w: w.exporter.points(False)),
        Action("export-predictions", "Points with predictions…", lambda w: w.exporter.points(True)),
        None,
        Action(
            "export-sweep", "Sweep as GIF…", lambda w: w.exporter.sweep_gif(), enabled=_can_sweep
        ),
        Action(
            "export-search",
            "kd-tree search as GIF…",
            lambda w: w.exporter.search_gif(),
            enabled=lambda w: not why_no_partitions(w.store.scene, w.store.mode.side),
        ),
    )
    return Menu(
        "&File",
        (
            Action("new", "&New canvas", lambda w: w.opener.new_canvas(), ("Ctrl+N",)),
            Action("new-documents", "New &documents", lambda w: w.opener.new_documents()),
            Action("open", "&Open…", lambda w: w.opener.choose_file(), ("Ctrl+O",)),
            Menu(RECENT, ()),
            Action("import", "&Import with options…", lambda w: w.opener.choose_import()),
            None,
            Action("save", "&Save scene", lambda w: w.saver.save(), ("Ctrl+S",)),
            Action("save-as", "Save scene &as…", lambda w: w.saver.save(True), ("Ctrl+Shift+S",)),
            Menu("&Export", export),
            None,
            Action("quit", "&Quit", lambda w: w.close(), ("Ctrl+Q",)),
        ),
    )


def _tool(tool: type[Stroke]) -> Action:
    return Action(
        f"tool-{tool.name}",
        tool.title,
        lambda w: w.store.set_mode(tool=tool.name),
        (tool.key,),
        tool.tip,
        tool.name,
        lambda w: w.store.mode.tool == tool.name,
        lambda w: not tool.places_points or w.store.scene.features.plots_columns,
    )


def _class(label: int) -> Action:
    def title(w: "MainWindow") -> str:
        classes = w.store.scene.data.classes
        return shortened(classes[label].name, 40) if label < len(classes) else ""

    return Action(
        f"class-{label + 1}",
        f"Class {label + 1}",
        lambda w: w.classes.choose(label),
        (str(label + 1),),
        checked=lambda w: w.store.mode.label == label,
        retitled=title,
    )


def _step(verb: str, label: str | None) -> str:
    return f"{verb}: {label}" if label else verb


def _edit() -> Menu:
    classes = (
        *map(_class, range(9)),
        None,
        Action("add-class", "Add a class", lambda w: w.classes.add_class()),
        Action("rename-class", "Rename…", lambda w: w.classes.rename(), enabled=_has_classes),
        Action("recolour-class", "Recolour…", lambda w: w.classes.recolour(), enabled=_has_classes),
        Action(
            "remove-class",
            "Remove, with its points",
            lambda w: w.classes.remove(),
            enabled=_has_classes,
        ),
    )
    return Menu(
        "&Edit",
        (
            Action(
                "undo",
                "Undo",
                lambda w: w.store.undo(),
                ("Ctrl+Z",),
                "Takes back the last edit.",
                "undo",
                enabled=lambda w: w.store.history.undo_label is not None,
                retitled=lambda w: _step("Undo", w.store.history.undo_label),
            ),
            Action(
                "redo",
                "Redo",
                lambda w: w.store.redo(),
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                "Makes the edit again.",
                "redo",
                enabled=lambda w: w.store.history.redo_label is not None,
                retitled=lambda w: _step("Redo", w.store.history.redo_label),
            ),
            None,
            Menu("&Tool", tuple(map(_tool, TOOLS.values()))),
            Menu("&Class", classes),
            None,
            Action("select-all", "Select all", lambda w: commands.select_all(w.store), ("Ctrl+A",)),
            Action("let-go", "Deselect, or unpin the probe", commands.let_go, ("Esc",)),
            Action(
                "relabel",
                "Give the selection the current class",
                lambda w: commands.relabel_selected(w.store),
                ("L",),
                enabled=lambda w: _has_selection(w) and _has_classes(w),
            ),
            Action(
                "delete",
                "Delete the selection",
                lambda w: commands.delete_selected(w.store),
                ("Del", "Backspace"),
                enabled=_has_selection,
            ),
            Action("clear", "Delete all points", lambda w: commands.clear_points(w.store)),
            None,
            Action("paste", "Paste a table", lambda w: w.opener.paste(), ("Ctrl+V",)),
            Action(
                "copy-picture", "Copy picture", lambda w: w.exporter.copy_picture(), ("Ctrl+C",)
            ),
            Action(
                "copy-script",
                "Copy as Python",
                lambda w: w.exporter.copy_script(),
                ("Ctrl+Shift+C",),
            ),
        ),
    )


def _data() -> Menu:
    def sample(name: str) -> Action:
        title, tip = SAMPLES[name].title, SAMPLES[name].description
        return Action(f"sample-{name}", title, lambda w: w.opener.open_sample(name), tip=tip)

    def shape(name: Shape) -> Action:
        return Action(f"generate-{name}", SHAPE_TITLES[name], lambda w: w.opener.generate(name))

    def feature_switch(field: str, title: str) -> Action:
        def chosen(w: "MainWindow") -> bool:
            return bool(getattr(w.store.scene.features, field))

        return Action(
            field.replace("_", "-"),
            title,
            lambda w: set_features(w.store, **{field: not chosen(w)}),
            checked=chosen,
            enabled=_has_more_columns,
        )

    return Menu(
        "&Data",
        (
            Menu("&Samples", tuple(map(sample, SAMPLES))),
            Menu("&Generate", tuple(map(shape, SHAPE_TITLES))),
            Action(
                "read-again",
                "Import options…",
                lambda w: w.opener.read_again(),
                enabled=lambda w: w.opener.can_read_again,
            ),
            None,
            Action(
                "pairs",
                "Best pairs…",
                lambda w: w.workspace.data.pick_pair(),
                enabled=lambda w: _has_points(w) and len(w.store.scene.data.names("number")) > 2,
            ),
            Action(
                "columns",
                "Columns…",
                lambda w: w.workspace.data.pick_columns(),
                enabled=_has_more_columns,
            ),
            feature_switch("use_all", "Use all features"),
            feature_switch("projection", "Principal components"),
            None,
            Action(
                "hold-out",
                "Hold out test points",
                lambda w: commands.toggle_held_out(w.store),
                checked=lambda w: w.store.scene.data.held_out.any(),
            ),
            Action("test-file", "Test on another file…", lambda w: w.opener.choose_test_file()),
            Action(
                "add-noise", "Add noise features", lambda w: add_noise(w.store), enabled=_has_points
            ),
            Action("flip", "Flip some labels", lambda w: flip_some(w.store)),
        ),
    )


def _model() -> Menu:
    def algorithm(place: int, name: str) -> Action:
        return Action(
            name,
            ALGORITHMS[name].title,
            lambda w: w.workspace.model.choose_algorithm(name),
            (f"Ctrl+{place + 1}",),
            checked=lambda w: w.store.settings.algorithm == name,
        )

    def nudge(name: str, step: int, key: str) -> Action:
        return Action(
            name.lower(),
            f"{name} k or C",
            lambda w: commands.nudge(w.store, step),
            (key,),
            enabled=lambda w: isinstance(w.store.settings, Knn | Svm),
        )

    return Menu(
        "&Model",
        (
            *(algorithm(place, name) for place, name in enumerate(ALGORITHMS)),
            None,
            nudge("Raise", 1, "]"),
            nudge("Lower", -1, "["),
            Action(
                "best",
                "Take the best value",
                lambda w: commands.press_on_curve(w, "best"),
                enabled=_can_sweep,
            ),
            Action(
                "sweep",
                "Play the sweep",
                lambda w: commands.press_on_curve(w, "play"),
                enabled=_can_sweep,
            ),
            None,
            Action(
                "compare",
                "Side by side",
                lambda w: commands.compare(w.store),
                ("Ctrl+B",),
                "Splits the canvas, to compare two models on the same points.",
                "compare",
                lambda w: len(w.store.scene.models) == 2,
            ),
            Action(
                "overfit",
                "Show overfitting",
                commands.show_overfitting,
                ("O",),
                "Puts k = 1 beside a larger k: perfect on its own points, and worse on new ones.",
            ),
            None,
            Action(
                "guess",
                "Guess the separator",
                commands.guess,
                enabled=lambda w: w.store.scene.features.plots_columns,
            ),
            Action(
                "learn-weights",
                "Learn feature weights",
                commands.learn_weights,
                enabled=_has_tab("weights"),
            ),
            Action(
                "build-tree",
                "Build the kd-tree",
                lambda w: commands.walk_kd_tree(w, "build"),
                enabled=_has_tab("kd-tree"),
            ),
            Action(
                "search-tree",
                "Search the kd-tree",
                lambda w: commands.walk_kd_tree(w, "search"),
                enabled=_has_tab("kd-tree"),
            ),
        ),
    )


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


def _view() -> Menu:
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
            enabled=_has_tab(name),
        )

    def theme(name: str, title: str) -> Action:
        return Action(
            f"theme-{name}",
            title,
            lambda w: w.choose_theme(name),
            checked=lambda w: w.theme == name,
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


def _lessons() -> Menu:
    def lesson(number: int, name: str, title: str) -> Action:
        return Action(
            f"lesson-{number}", f"{number}. {title}", lambda w: w.lessons.play_bundled(name)
        )

    def step(name: str, title: str, by: int, *keys: str) -> Action:
        return Action(
            name,
            title,
            lambda w: w.lessons.step_by(by),
            keys,
            enabled=lambda w: w.lessons.can_step_by(by),
        )

    return Menu(
        "&Lessons",
        (
            *(lesson(number, *named) for number, named in enumerate(bundled_lessons(), start=1)),
            None,
            step("next-step", "Next step", 1, "PgDown"),
            step("previous-step", "Previous step", -1, "PgUp"),
            step("restart-step", "Start this step again", 0),
            Action(
                "leave-lesson", "Leave the lesson", lambda w: w.lessons.leave(), enabled=_in_lesson
            ),
            None,
            Action("open-lesson", "Open lesson…", lambda w: w.opener.choose_lesson()),
            Action(
                "add-step", "Add this scene as a step", lambda w: w.author.add_step(), ("Ctrl+L",)
            ),
            Action("edit-lesson", "Edit lesson…", lambda w: w.author.edit()),
        ),
    )


@cache
def menu_table() -> tuple[Menu, ...]:
    help_entries = (
        Action("shortcuts", "Keys and mouse", lambda w: show_shortcuts(w, menu_table()), ("F1",)),
        Action("about", "About", show_about),
    )
    return (_file(), _edit(), _data(), _model(), _view(), _lessons(), Menu("&Help", help_entries))
