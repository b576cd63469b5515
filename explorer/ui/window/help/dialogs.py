"""The list of keys, and the credits."""

from collections.abc import Sequence
from importlib.resources import files

from PySide6.QtWidgets import QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from explorer.ui.actions import Menu
from explorer.ui.application import NAME
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.keys import key_name, shortcuts, with_modifier


def _on_the_canvas() -> list[tuple[str, str]]:
    return [
        ("Use the tool", "Click or drag"),
        ("Use it with the other class", "Right-click"),
        ("Pin the probe while adding points", with_modifier("Shift", "click")),
        ("Pan", "Middle button, or two fingers"),
        ("Zoom", "Wheel, or pinch"),
        ("Move the cursor", "Arrow keys"),
        ("Move it by a pixel", with_modifier("Shift", "arrow keys")),
        ("Use the tool at the cursor", key_name("Return")),
        ("Use it with the other class", key_name("Shift+Return")),
        ("Start a drag with the arrow keys, or end it", key_name("Ctrl+Return")),
        ("Pin the probe at the cursor", key_name("Space")),
    ]


def _keys(keys: Sequence[str]) -> str:
    return "  or  ".join(key_name(each.toString()) for each in shortcuts(keys))


def show_shortcuts(parent: QWidget, menus: Sequence[Menu]) -> None:
    groups = {"On the canvas": _on_the_canvas()} | {
        menu.title: [(each.title, _keys(each.keys)) for each in menu.actions() if each.keys]
        for menu in menus
    }
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setAlternatingRowColors(True)
    tree.setAccessibleName("Keys and mouse")
    for title, lines in groups.items():
        if lines:
            group = QTreeWidgetItem(tree, [title.replace("&", "")])
            font = group.font(0)
            font.setBold(True)
            group.setFont(0, font)
            group.addChildren(
                [QTreeWidgetItem([what.replace("&", ""), keys]) for what, keys in lines]
            )
    tree.expandAll()
    tree.resizeColumnToContents(0)
    _show("Keys and mouse", tree, parent, 620)


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    credit = files("explorer.data").joinpath("CREDITS.md").read_text("utf-8")
    page = QTextBrowser(openExternalLinks=True)
    page.setAccessibleName("About")
    page.setMarkdown(
        f"# {NAME} {version('boundary-explorer')}\n\n"
        f"See how classifiers decide. Free software under the MIT licence.\n\n#{credit}"
    )
    _show(f"About {NAME}", page, parent, 960)


def _show(title: str, content: QWidget, parent: QWidget, width: int) -> None:
    dialog = Dialog(title, parent)
    dialog.lay_out(content)
    dialog.resize(width, 560)
    dialog.show()
