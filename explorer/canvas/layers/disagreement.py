"""Side by side: where the two models give different classes."""

import numpy as np

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.rasters import raster_of
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp, as_image
from explorer.canvas.tinting import Tinted
from explorer.core.progress import portion
from explorer.qt.look import Look
from explorer.qt.worker import Task
from explorer.scene.scene import Scene

_VEIL = 0.28


class Disagreement(Layer):
    name = "disagreement"
    title = "Where they disagree"
    tip = "Darkens the places to which the two models give different classes."
    order = 15

    def concerns(self, scene: Scene, side: int) -> bool:
        return len(scene.models) == 2

    def draws(self, subject: Subject) -> bool:
        both = len(subject.fits) == 2 and all(fit.model for fit in subject.fits)
        return both and super().draws(subject)

    def key(self, subject: Subject) -> object:
        return (subject.fits, subject.picture_key, subject.look)

    def compute(self, subject: Subject, task: Task) -> Tinted:
        first, second = (
            raster_of(fit.model, subject.plane, subject.viewport, portion(task.progress, side, 2))
            for side, fit in enumerate(subject.fits)
            if fit.model is not None
        )
        veil = round(255 * _VEIL) * (0x01010101 if subject.look.dark else 0x01000000)
        differ = (first.winners != second.winners)[::-1]
        return Tinted(as_image(differ * np.uint32(veil)), subject.viewport.bounds)

    def paint(self, sheet: Sheet, subject: Subject, result: Tinted) -> None:
        result.paint(sheet)

    def legend(self, scene: Scene, side: int, look: Look) -> list[tuple[Stamp, str]]:
        return [(Stamp("square", 6 * look.scale, look.tint(look.ink, 0.38).name()), "disagree")]


LAYERS = (Disagreement(),)
