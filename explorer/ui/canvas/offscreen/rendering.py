"""What it takes to draw a scene with no window."""

from dataclasses import replace

from PySide6.QtCore import QSize

from explorer.core.errors import InputError, Notice
from explorer.scene.scene import Scene
from explorer.ui.application import application
from explorer.ui.canvas.layer import switchable_layers
from explorer.ui.canvas.offscreen.export import (
    FinishedPicture,
    PictureLayout,
    layout_for,
    sampling_ratio,
)
from explorer.ui.widgets.pictures import VECTOR_SUFFIXES


def headless_layout(scene: Scene, suffix: str, size: tuple[int, int], dark: bool) -> PictureLayout:
    application(headless=True)
    return layout_for(
        scene, QSize(*size), sampling_ratio(QSize(*size), suffix.lower() in VECTOR_SUFFIXES), dark
    )


def notices_of(picture: FinishedPicture) -> list[Notice]:
    fits = picture.halves[0].state.fits
    return [notice for fit in fits for notice in (*fit.notices(), Notice(fit.hint)) if notice.text]


def with_layers(scene: Scene, names: list[str], notices: list[Notice]) -> Scene:
    known = {layer.name: layer for layer in switchable_layers()}
    # The points are always drawn, and the neighbours have two spellings.
    names = [name.lower().replace("neighbors", "neighbours") for name in names if name != "points"]
    for name in names:
        if name not in known:
            raise InputError(f"There is no layer {name!r}; the layers are {', '.join(known)}.")
    scene = replace(scene, layers=frozenset(known[name].switch for name in names))
    for name in names:
        alike = [layer for layer in known.values() if layer.switch == known[name].switch]
        sides = range(len(scene.models))
        listed = [
            (layer, side) for layer in alike for side in sides if layer.is_listed(scene, side)
        ]
        if listed:
            reason = listed[0][0].unavailable(scene, listed[0][1])
        elif not any(isinstance(scene.data.target, layer.targets) for layer in alike):
            reason = f"It does not apply when the task is to {scene.data.target.task}."
        else:
            reason = f"It is for another model{'' if scene.data.classes else ' or other axes'}."
        if known[name].needs_probe and scene.probe is None:
            reason = reason or "It needs a probe: give --at=X,Y."
        if reason:
            notices.append(Notice(f"The layer {name} is not drawn. {reason}"))
    return scene
