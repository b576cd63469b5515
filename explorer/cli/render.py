"""The canvas as a file."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize

from explorer.classifiers import load_classifiers_with_ui
from explorer.cli.terminal import watched
from explorer.core.errors import InputError, Notice
from explorer.plot.export import layout_for, sampling_ratio
from explorer.plot.layer import switchable_layers
from explorer.qt.application import application
from explorer.qt.pictures import VECTOR_SUFFIXES, save_picture
from explorer.scene.scene import Scene


def render(
    scene: Scene, out: Path, size: tuple[int, int], layers: list[str] | None
) -> tuple[Notice, ...]:
    load_classifiers_with_ui()
    notices: list[Notice] = []
    if layers is not None:
        scene = _with_layers(scene, layers, notices)
    application(headless=True)
    ratio = sampling_ratio(QSize(*size), out.suffix.lower() in VECTOR_SUFFIXES)
    layout = layout_for(scene, QSize(*size), ratio)
    picture = watched("Drawing", lambda progress: layout.picture(scene, (), progress))
    fits = picture.halves[0].state.fits
    for fit in fits:
        notices += [*fit.notices(), *([Notice(fit.hint)] if fit.hint else [])]
    save_picture(out, picture.paint, picture.size)
    return tuple(dict.fromkeys(notices))


def _with_layers(scene: Scene, names: list[str], notices: list[Notice]) -> Scene:
    known = {layer.name: layer for layer in switchable_layers()}
    # The points are always drawn, and the neighbours have two spellings.
    names = [name.lower().replace("neighbors", "neighbours") for name in names if name != "points"]
    for name in names:
        if name not in known:
            raise InputError(f"There is no layer {name!r}; the layers are {', '.join(known)}.")
    scene = replace(scene, layers=frozenset(names))
    for name in names:
        sides = [side for side in range(len(scene.models)) if known[name].concerns(scene, side)]
        reason = known[name].unavailable(scene, sides[0]) if sides else "It is for another model."
        if known[name].needs_probe and scene.probe is None:
            reason = reason or "It needs a probe: give --at=X,Y."
        if reason:
            notices.append(Notice(f"The layer {name} is not drawn. {reason}"))
    return scene
