"""The Help menu. The search and the manual are imported when they are first used."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.ui.actions import Action, Menu
from explorer.ui.state.store import Store
from explorer.ui.window.help.dialogs import show_about, show_shortcuts
from explorer.ui.window.help.examples import ExampleBar


def help_menu(window: QWidget, store: Store, examples: ExampleBar, menus: Sequence[Menu]) -> Menu:
    def manual(link: str = "using.md") -> None:
        from explorer.ui.window.help.manual import show_manual

        show_manual(window, store.theme, link)

    def search() -> None:
        from explorer.ui.window.help.results import all_results
        from explorer.ui.window.help.search import SearchDialog

        results = all_results(store, [*menus, own], examples.show_term, manual)
        SearchDialog(window, results, store.theme).open()

    own = Menu(
        "&Help",
        (
            Action(
                "search",
                "&Search and glossary…",
                search,
                ("Ctrl+F",),
                "Finds any command, layer, chart, lesson or term of a textbook.",
                also=("find", "definitions"),
            ),
            Action(
                "manual",
                "&Manual",
                manual,
                ("Shift+F1", "Ctrl+Shift+M"),
                also=("documentation", "help"),
            ),
            Action(
                "shortcuts",
                "&Keys and mouse",
                lambda: show_shortcuts(window, [*menus, own]),
                ("F1", "?"),
                also=("keyboard shortcuts", "hotkeys"),
            ),
            Action("about", "&About", partial(show_about, window), also=("version", "licence")),
        ),
    )
    return own
