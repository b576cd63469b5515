"""The Edit menu."""

from typing import TYPE_CHECKING

from explorer.plot.tool import Tool
from explorer.plot.tools import TOOLS
from explorer.qt.text import shortened
from explorer.window import commands
from explorer.window.actions import Action, Menu

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow


def _has_selection(w: "MainWindow") -> bool:
    return len(w.store.highlights.selection) > 0


def _has_classes(w: "MainWindow") -> bool:
    return len(w.store.scene.data.classes) > 0


def _tool(tool: type[Tool]) -> Action:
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


def edit_menu() -> Menu:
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
            Action("let-go", "Deselect, or unpin the probe", commands.deselect, ("Esc",)),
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
