"""The Edit menu."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.core.targets import Classes
from explorer.scene.edits.rows import delete_rows, relabel
from explorer.ui.actions import Action, Menu, needing, with_control
from explorer.ui.canvas.tool import Tool, all_tools
from explorer.ui.panels.data.class_bar import ClassBar
from explorer.ui.state.store import Store
from explorer.ui.widgets.text import shortened
from explorer.ui.window.display import Display
from explorer.ui.window.exporting.copying import Copier
from explorer.ui.window.exporting.exports import Exporter
from explorer.ui.window.files.opening import Opener
from explorer.ui.window.help.examples import ExampleBar


def _step(verb: str, label: str | None) -> str:
    return f"{verb}: {label}" if label else verb


def edit_menu(
    store: Store,
    class_bar: ClassBar,
    opener: Opener,
    exporter: Exporter,
    copier: Copier,
    display: Display,
    examples: ExampleBar,
) -> Menu:
    def _undo_label() -> str | None:
        """Once the edits within an example are undone, Undo leaves the example."""
        return store.history.undo_label or ("Show me" if examples.term else None)

    def _has_selection() -> bool:
        return len(store.highlights.selection) > 0

    def _has_classes() -> bool:
        return len(store.scene.data.classes) > 0

    def _tool(tool: type[Tool]) -> Action:
        return Action(
            f"tool-{tool.name}",
            tool.title,
            lambda: store.edit_view(tool=tool.name),
            (tool.key,),
            tool.tip,
            tool.icon,
            lambda: store.view.tool == tool.name,
            needs=needing("two columns of the table as the axes", lambda: tool.suits(store.scene)),
            also=tool.also,
            row_kinds=tool.row_kinds,
            quantity_tip=tool.quantity_tip,
            targets=tool.targets,
            typed_keys_work=with_control("tools"),
        )

    def _class(label: int) -> Action:
        def title() -> str:
            classes = store.scene.data.classes
            return shortened(classes[label].name, 40) if label < len(classes) else ""

        return Action(
            f"class-{label + 1}",
            f"Class {label + 1}",
            lambda: class_bar.choose(label),
            (str(label + 1),),
            checked=lambda: store.view.label == label,
            retitled=title,
            targets=(Classes,),
            typed_keys_work=with_control("classes"),
        )

    changes = (
        Action("add-class", "Add a class", lambda: class_bar.add_class()),
        Action(
            "rename-class", "Rename the class…", lambda: class_bar.rename(), enabled=_has_classes
        ),
        Action(
            "recolour-class",
            "Recolour the class…",
            lambda: class_bar.recolour(),
            enabled=_has_classes,
        ),
        Action(
            "remove-class",
            "Remove the class, with its points",
            lambda: class_bar.remove(),
            enabled=_has_classes,
        ),
    )
    selection = (
        Action("select-all", "Select all", lambda: select_all(store), ("Ctrl+A",)),
        Action(
            "let-go", "Deselect, or unpin the probe", lambda: deselect(store, display), ("Esc",)
        ),
        Action(
            "relabel",
            "Give the selection the current class",
            lambda: relabel_selected(store),
            ("L",),
            enabled=lambda: _has_selection() and _has_classes(),
            targets=(Classes,),
            typed_keys_work=with_control("tools"),
        ),
        Action(
            "delete",
            "Delete the selection",
            lambda: delete_selected(store),
            ("Del", "Backspace"),
            enabled=_has_selection,
            typed_keys_work=lambda view: view.shows("tools") or view.tool == "select",
        ),
    )
    return Menu(
        "&Edit",
        (
            Action(
                "undo",
                "Undo",
                lambda: store.undo() if store.history.undo_label else store.come_back(),
                ("Ctrl+Z",),
                "Takes back the last edit.",
                "undo",
                enabled=_undo_label,
                retitled=lambda: _step("Undo", _undo_label()),
            ),
            Action(
                "redo",
                "Redo",
                lambda: store.redo(),
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                "Makes the edit again.",
                "redo",
                enabled=lambda: store.history.redo_label is not None,
                retitled=lambda: _step("Redo", store.history.redo_label),
            ),
            None,
            Menu("&Tool", tuple(map(_tool, all_tools()))),
            Menu("&Class", tuple(map(_class, range(9)))),
            Menu(
                "C&hange the classes", tuple(replace(each, targets=(Classes,)) for each in changes)
            ),
            None,
            Menu("&Selection", selection),
            Action("clear", "Delete all points", lambda: clear_points(store), also=("clear",)),
            None,
            Action("paste", "Paste a table", lambda: opener.paste(), ("Ctrl+V",)),
            copier.copy_action(),
            Menu("Copy table &as", copier.format_actions()),
            Action(
                "copy-script",
                "Copy as Python",
                lambda: exporter.copy_script(),
                ("Ctrl+Shift+C",),
                also=("scikit-learn", "sklearn", "code", "script"),
            ),
        ),
    )


def select_all(store: Store) -> None:
    store.select(np.arange(len(store.scene.data)))


def delete_selected(store: Store) -> None:
    store.edit("Delete points", partial(delete_rows, rows=store.selected_rows()))


def relabel_selected(store: Store) -> None:
    store.edit("Relabel", partial(relabel, rows=store.selected_rows(), label=store.view.label))


def clear_points(store: Store) -> None:
    store.edit("Delete all points", partial(delete_rows, rows=np.arange(len(store.scene.data))))


def deselect(store: Store, display: Display) -> None:
    """Escape undoes the most recent kind of attention: a selection, full screen, a pinned probe."""
    if len(store.highlights.selection):
        store.select(np.empty(0, dtype=np.intp))
    elif display.presenting:
        display.present(False)
    elif store.put_aside is None:
        store.set("Unpin the probe", probe=None)
