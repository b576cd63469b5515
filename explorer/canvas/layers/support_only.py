"""The boundary of an SVM trained again on its support vectors alone."""

import numpy as np
from PySide6.QtGui import QColor

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.rasters import edges
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp, as_image
from explorer.canvas.tinting import Tinted
from explorer.core.settings import Svm
from explorer.qt.look import Look
from explorer.qt.worker import Task
from explorer.scene.margins import support_only
from explorer.scene.scene import Scene


class SupportOnly(Layer):
    name = "support-only"
    title = "Keep only support vectors"
    tip = "Drops every other point and trains again, to show that the boundary stays put."
    order = 29
    models = (Svm,)

    def key(self, subject: Subject) -> object:
        return (subject.picture_key, subject.look)

    def compute(self, subject: Subject, task: Task) -> tuple[Tinted, str]:
        model, sentence = support_only(subject.fit)
        raster = model.raster(subject.plane, subject.viewport, task.progress)
        line = edges(raster.winners, thickness=round(2 * subject.ratio * subject.look.scale))
        colour = np.uint32(QColor(subject.look.accent).rgb())
        return Tinted(as_image(line[::-1] * colour), subject.viewport.bounds), sentence

    def paint(self, sheet: Sheet, subject: Subject, result: tuple[Tinted, str]) -> None:
        result[0].paint(sheet)
        sheet.captions.append(result[1])

    def legend(self, scene: Scene, side: int, look: Look) -> list[tuple[Stamp, str]]:
        return [
            (Stamp("dash", 5 * look.scale, "", look.accent, 4 * look.scale), "retrained boundary")
        ]


LAYERS = (SupportOnly(),)
