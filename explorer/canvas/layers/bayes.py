"""What naive Bayes believes: a bell for each class, and points drawn from the bells."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp
from explorer.core.arrays import Floats, Ints
from explorer.core.settings import NaiveBayes
from explorer.learn.bayes import BayesModel
from explorer.qt.controls import button
from explorer.qt.look import Look
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.scene.lens import is_radial
from explorer.scene.problem import Problem
from explorer.scene.scene import Scene

_SAMPLE_SIZE = 200
_TURN = np.linspace(0, 2 * np.pi, 120)


def _on_canvas(problem: Problem, vectors: Floats) -> Floats:
    """Linear but for a shift. An axis that is not a feature reads 0."""
    if problem.project is not None:
        return problem.project(vectors)
    picks: Floats = np.array([[n == axis for axis in problem.axis_names] for n in problem.names])
    return vectors @ picks


class _OfBells(Layer):
    models = (NaiveBayes,)

    def unavailable(self, scene: Scene, side: int) -> str:
        bent = "At unit length the bells are not in data units." if is_radial(scene, side) else ""
        return super().unavailable(scene, side) or bent


class Densities(_OfBells):
    name = "densities"
    title = "Each class's bell"
    tip = "The Gaussian fitted to each class, at one and two standard deviations."
    order = 26

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        model, problem, look = subject.model, subject.fit.problem, sheet.look
        assert isinstance(model, BayesModel)
        circle = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
        for code, style in enumerate(subject.fit.classes):
            mean = model.means[code] * model.space.spread + model.space.offset
            centre = _on_canvas(problem, mean[None])
            steps = _on_canvas(problem, mean + np.diag(model.deviations[code] * model.space.spread))
            if not np.isfinite(steps).all():
                continue
            variances, axes = np.linalg.eigh((steps - centre).T @ (steps - centre))
            ring = circle * np.sqrt(variances.clip(0)) @ axes.T
            for size, line in ((1, Qt.PenStyle.SolidLine), (2, Qt.PenStyle.DashLine)):
                pen = look.pen(look.solid(style.colour), 2, line)
                sheet.curves([sheet.frame.pixels(centre + size * ring)], pen)


class _DrawAgain(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.add(button("Draw again", "Takes a new sample from the same bells.", self._draw))

    def refresh(self) -> None:
        pass

    def _draw(self) -> None:
        self.store.mark(draw=self.store.marks.draw + 1)


class Samples(_OfBells):
    name = "samples"
    title = "Sample from the model"
    tip = "Invents points from the fitted bells. Being able to do so makes a model generative."
    order = 27

    def key(self, subject: Subject) -> object:
        return (subject.fit, subject.marks.draw)

    def compute(self, subject: Subject, task: object) -> tuple[Floats, Ints, Subject]:
        assert isinstance(subject.model, BayesModel)
        seed = (subject.fit.seed + subject.marks.draw) % 2**32
        vectors, codes = subject.model.sample(_SAMPLE_SIZE, seed)
        return _on_canvas(subject.fit.problem, vectors), codes, subject

    def paint(self, sheet: Sheet, subject: Subject, result: tuple[Floats, Ints, Subject]) -> None:
        positions, codes, drawn_from = result
        stamps = [_invented(style.colour, sheet.look) for style in drawn_from.fit.classes]
        sheet.markers(sheet.frame.spots(positions), stamps, codes)

    def legend(self, scene: Scene, side: int, look: Look) -> list[tuple[Stamp, str]]:
        return [(_invented(look.quiet, look), "invented by the model")]

    def options(self, store: Store) -> QWidget:
        return _DrawAgain(store)


def _invented(colour: str, look: Look) -> Stamp:
    return Stamp("star", 3.5 * look.scale, look.paper, look.solid(colour), look.scale)


LAYERS = (Densities(), Samples())
