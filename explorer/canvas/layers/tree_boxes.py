"""A decision tree's cuts."""

import numpy as np

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.sheet import Sheet
from explorer.core.settings import DecisionTree
from explorer.learn.tree import Splits, TreeModel
from explorer.qt.look import faded
from explorer.qt.worker import Task
from explorer.scene.lens import is_radial
from explorer.scene.scene import Scene


class TreeBoxes(Layer):
    name = "tree-boxes"
    title = "The tree's boxes"
    tip = "Each line is one yes-or-no question; the earlier questions are drawn heavier."
    order = 24
    models = (DecisionTree,)

    def unavailable(self, scene: Scene, side: int) -> str:
        bent = "At unit length the leaves are not boxes." if is_radial(scene, side) else ""
        return super().unavailable(scene, side) or bent

    def key(self, subject: Subject) -> object:
        return subject.picture_key

    def compute(self, subject: Subject, task: Task) -> Splits:
        assert isinstance(subject.model, TreeModel)
        return subject.model.boxes(subject.plane, subject.viewport.bounds)

    def paint(self, sheet: Sheet, subject: Subject, result: Splits) -> None:
        look = sheet.look
        for depth in np.unique(result.depths):
            pen = look.pen(faded(look.ink, 0.7), max(0.7, 2.6 * 0.72**depth))
            sheet.segments(sheet.frame.pixels(result.segments[result.depths == depth]), pen)


LAYERS = (TreeBoxes(),)
