"""The canvas or the report as a file."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from explorer.algorithms import load_algorithms_with_ui
from explorer.cli.model_flags import needed_for
from explorer.cli.terminal import watched
from explorer.core.errors import InputError, Notice
from explorer.scene.scene import ReportOptions, Scene
from explorer.ui.canvas.offscreen.export import FinishedPicture
from explorer.ui.canvas.offscreen.rendering import headless_layout, notices_of, with_layers
from explorer.ui.widgets.pictures import save_picture
from explorer.ui.window.report.contents import MOST_TUNED_ROWS, is_tuned, report_of
from explorer.ui.window.report.document import picture_size, save_report


def _drawn(
    scene: Scene, suffix: str, size: tuple[int, int], layers: list[str] | None, dark: bool
) -> tuple[FinishedPicture, tuple[Notice, ...]]:
    load_algorithms_with_ui()
    notices: list[Notice] = []
    if layers is not None:
        scene = with_layers(scene, layers, notices)
    layout = headless_layout(scene, suffix, size, dark)
    picture = watched("Drawing", lambda progress: layout.picture(scene, (), progress))
    return picture, tuple(dict.fromkeys(notices + notices_of(picture)))


def render(
    scene: Scene, out: Path, size: tuple[int, int], layers: list[str] | None, dark: bool = False
) -> tuple[Notice, ...]:
    picture, notices = _drawn(scene, out.suffix, size, layers, dark)
    save_picture(out, picture.paint, picture.size)
    return notices


def write_report(scene: Scene, out: Path, flags: Namespace) -> tuple[Notice, ...]:
    """What the flags do not mention is as the scene was saved."""
    swept = [label for model in scene.models for label in model.sweeps()]
    if flags.sweep is not None and flags.sweep not in swept:
        needed = needed_for(lambda each: each.label == flags.sweep)
        raise InputError(f"--sweep {flags.sweep} needs {needed}.")
    tuning = flags.tuning != "no" if flags.tuning or flags.sweep else None
    given = {"name": flags.name, "title": flags.title, "notes": flags.notes, "tuning": tuning}
    options = replace(scene.report, **{k: v for k, v in given.items() if v is not None})
    if options == ReportOptions() and not scene.results:  # a plain report stays quick
        options = ReportOptions(tuning=False)
    scene = replace(scene, report=options)
    picture, notices = _drawn(scene, out.suffix, picture_size(scene), flags.layers, False)
    save_report(out, watched("Writing the report", partial(report_of, picture, flags.sweep)))
    if options.tuning is None and not is_tuned(scene):
        large = f"The table has over {MOST_TUNED_ROWS:,} rows, so the report has no tuning charts"
        return (*notices, Notice(f"{large}; --tuning yes adds them."))
    return notices
