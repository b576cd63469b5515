"""The canvas or the report as a file."""

from pathlib import Path

from explorer.algorithms import load_algorithms_with_ui
from explorer.cli.terminal import watched
from explorer.core.errors import Notice
from explorer.scene.scene import Scene
from explorer.ui.canvas.offscreen.rendering import headless_layout, notices_of, with_layers
from explorer.ui.widgets.pictures import save_picture
from explorer.ui.window.report import PICTURE_SIZE, report_body, save_report


def render(
    scene: Scene,
    out: Path,
    size: tuple[int, int] | None,
    layers: list[str] | None,
    dark: bool = False,
) -> tuple[Notice, ...]:
    """Without a size, the report."""
    load_algorithms_with_ui()
    notices: list[Notice] = []
    if layers is not None:
        scene = with_layers(scene, layers, notices)
    layout = headless_layout(scene, out.suffix, size or PICTURE_SIZE, dark)
    picture = watched("Drawing", lambda progress: layout.picture(scene, (), progress))
    if size is None:
        save_report(out, picture, watched("Writing the report", lambda _: report_body(picture)))
    else:
        save_picture(out, picture.paint, picture.size)
    return tuple(dict.fromkeys(notices + notices_of(picture)))
