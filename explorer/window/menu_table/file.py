"""The File menu."""

from explorer.scene.axis_units import why_no_partitions
from explorer.window.actions import Action, Menu
from explorer.window.menu_table.conditions import can_sweep

RECENT = "Open &recent"


def file_menu() -> Menu:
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
            "export-sweep", "Sweep as GIF…", lambda w: w.exporter.sweep_gif(), enabled=can_sweep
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
