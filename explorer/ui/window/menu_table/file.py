"""The File menu."""

from collections.abc import Callable

from explorer.scene.opening import blank_regression_scene
from explorer.ui.actions import Action, Menu, needing
from explorer.ui.canvas.offscreen.animation import ANIMATIONS, Animation
from explorer.ui.state.store import Store
from explorer.ui.window.exporting.copying import Copier
from explorer.ui.window.exporting.exports import Exporter
from explorer.ui.window.files.opening import Opener
from explorer.ui.window.files.saving import Saver

RECENT = "Open &recent"


def file_menu(
    store: Store,
    opener: Opener,
    saver: Saver,
    exporter: Exporter,
    copier: Copier,
    quit: Callable[[], object],
) -> Menu:
    def gif(animation: Animation) -> Action:
        return Action(
            f"export-{animation.name}",
            f"{animation.title} as GIF…",
            lambda: exporter.gif(animation),
            needs=needing(animation.needs, lambda: animation.applies(store.scene, store.view.side)),
            also=("animation",),
            targets=animation.targets,
        )

    export = (
        Action(
            "export-picture",
            "Picture…",
            lambda: exporter.picture(),
            ("Ctrl+E",),
            also=("save image", "figure", "PNG", "SVG", "save as PDF", "screenshot"),
        ),
        Action(
            "export-report",
            "Report…",
            lambda: exporter.report(),
            tip="Your notes, the data, scores, tuning and kept results, as PDF or HTML.",
        ),
        *copier.save_actions(),
        None,
        Action("export-points", "Points as CSV…", lambda: exporter.points(False)),
        Action("export-predictions", "Points with predictions…", lambda: exporter.points(True)),
        Action(
            "export-new-rows",
            "New rows with predictions…",
            lambda: exporter.points(True, new_only=True),
            needs=needing(
                "rows from Data > Predict new rows", lambda: not store.scene.data.labelled.all()
            ),
        ),
        None,
        *map(gif, ANIMATIONS),
    )
    return Menu(
        "&File",
        (
            Action(
                "new",
                "&New canvas",
                lambda: opener.new_canvas(),
                ("Ctrl+N",),
                also=("blank", "empty"),
            ),
            Action(
                "new-regression",
                "New re&gression canvas",
                lambda: opener.new_canvas(blank_regression_scene),
                tip="An empty canvas on which the height of a point is the number to predict.",
            ),
            Action("new-documents", "New &documents", lambda: opener.new_documents()),
            Action(
                "open",
                "&Open…",
                lambda: opener.choose_file(),
                ("Ctrl+O",),
                also=("load data", "data set", "import spreadsheet", "CSV", "Excel", "ARFF"),
            ),
            Menu(RECENT, ()),
            Action("import", "&Import with options…", lambda: opener.choose_import()),
            None,
            Action("save", "&Save scene", lambda: saver.save(), ("Ctrl+S",)),
            Action("save-as", "Save scene &as…", lambda: saver.save(True), ("Ctrl+Shift+S",)),
            Menu("&Export", export),
            None,
            Action("quit", "&Quit", quit, ("Ctrl+Q",), also=("exit",)),
        ),
    )
