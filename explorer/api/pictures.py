"""`explorer.picture`: the canvas as an image for a notebook or a file."""

import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

from explorer.api.scenes import scene_from
from explorer.core.child_process import in_child_process
from explorer.core.errors import InputError, Notice
from explorer.core.targets import Task
from explorer.scene.scene import Scene
from explorer.tables.writing import write_atomically

_LONGEST_SIDE = 16_384


class Image:
    """What `explorer.picture` returns. A notebook shows it."""

    def __init__(self, draw: Callable[[str], tuple[bytes, list[str]]]) -> None:
        self._draw = draw
        self._png, troubles = draw(".png")
        for trouble in troubles:
            warnings.warn(trouble, stacklevel=3)

    def _repr_png_(self) -> bytes:
        return self._png

    def __repr__(self) -> str:
        return "<Boundary Explorer picture>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as .png, .svg or .pdf."""
        path = Path(path)
        suffix = path.suffix.lower()
        if suffix not in (".png", ".svg", ".pdf"):
            raise InputError(f"{path.name} must end in .png, .svg or .pdf.")
        write_atomically(path, self._png if suffix == ".png" else self._draw(suffix)[0])


def picture(
    X: Any,
    y: Any = None,
    model: Any = None,
    layers: Sequence[str] | None = None,
    size: tuple[int, int] = (800, 600),
    theme: str = "light",
    *,
    image_shape: tuple[int, int] | str | None = None,
    task: Task | None = None,
) -> Image:
    """Draw the points and the model's regions, curve or colour map. It needs no display.

    Args:
        X, y, model, image_shape, task: As for `explorer.show`.
        layers: Names such as "regions" and "margin"; by default those that the window starts with.
        size: Width and height in pixels.
        theme: "light" or "dark".

    Example:
        >>> picture([[1, 1], [5, 4]], ["low", "high"], Knn(k=1)).save("a.svg")  # doctest: +SKIP
    """
    sides = tuple(size) if isinstance(size, Sequence) else ()
    if len(sides) != 2 or not all(
        isinstance(s, Integral) and 1 <= int(s) <= _LONGEST_SIDE for s in sides
    ):
        raise InputError(f"size must be a width and a height from 1 to {_LONGEST_SIDE:,} pixels.")
    if theme not in ("light", "dark"):
        raise InputError(f'theme must be "light" or "dark", not {theme!r}.')
    names = (
        None if layers is None else [layers] if isinstance(layers, str) else list(map(str, layers))
    )
    scene = scene_from(X, y, model, image_shape, task)
    drawing = partial(_drawn, scene, names, (int(size[0]), int(size[1])), theme == "dark")
    # In a process of its own, so that the caller's thread, Qt and display play no part.
    return Image(lambda suffix: in_child_process(partial(drawing, suffix)))


def _drawn(
    scene: Scene, layers: list[str] | None, size: tuple[int, int], dark: bool, suffix: str
) -> tuple[bytes, list[str]]:
    """The file's content, and why any layer is missing from it."""
    from explorer.algorithms import load_algorithms_with_ui
    from explorer.ui.canvas.offscreen.rendering import headless_layout, with_layers
    from explorer.ui.widgets.pictures import picture_bytes

    load_algorithms_with_ui()
    notices: list[Notice] = []
    scene = scene if layers is None else with_layers(scene, layers, notices)
    finished = headless_layout(scene, suffix, size, dark).picture(scene)
    for fit in finished.halves[0].state.fits:
        if fit.model is None and len(fit.problem.train):
            raise InputError(fit.hint)
    return picture_bytes(suffix, finished.paint, finished.size), [each.text for each in notices]
