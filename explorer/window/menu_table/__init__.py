"""Every action, in one table from which the menus, the toolbar and the help are made."""

from functools import cache

from explorer.window.actions import Action, Menu
from explorer.window.help import show_about, show_shortcuts
from explorer.window.menu_table.data import data_menu
from explorer.window.menu_table.edit import edit_menu
from explorer.window.menu_table.file import file_menu
from explorer.window.menu_table.lessons import lessons_menu
from explorer.window.menu_table.model import model_menu
from explorer.window.menu_table.view import view_menu


@cache
def menu_table() -> tuple[Menu, ...]:
    help_entries = (
        Action("shortcuts", "Keys and mouse", lambda w: show_shortcuts(w, menu_table()), ("F1",)),
        Action("about", "About", show_about),
    )
    return (
        file_menu(),
        edit_menu(),
        data_menu(),
        model_menu(),
        view_menu(),
        lessons_menu(),
        Menu("&Help", help_entries),
    )
