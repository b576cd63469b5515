"""Decision regions, with their hatching and shading."""

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp
from explorer.canvas.tinting import Tinted, Tinting
from explorer.core.settings import Knn, Svm
from explorer.qt.look import Look
from explorer.qt.worker import Task
from explorer.scene.scene import Scene


class Regions(Layer):
    name = "regions"
    title = "Decision regions"
    tip = "Tints every pixel with the class that a new point there would get."
    order = 10

    def key(self, subject: Subject) -> object:
        return (subject.picture_key, _tinting(subject))

    def compute(self, subject: Subject, task: Task) -> Tinted:
        return _tinting(subject).regions(subject.model, subject.plane, subject.viewport, task)

    def paint(self, sheet: Sheet, subject: Subject, result: Tinted) -> None:
        result.paint(sheet)
        problem = subject.fit.problem
        if problem.is_slice:
            through = "the pinned probe" if subject.scene.probe else "the medians"
            sheet.captions.append(
                f"A slice of {len(problem.names):,} features through {through}. "
                "The points do not lie in it."
            )


def _tinting(subject: Subject) -> Tinting:
    layers = subject.scene.layers
    return Tinting(
        subject.fit.classes,
        subject.look,
        subject.ratio,
        Ties.name in layers,
        Shading.name in layers,
    )


class _PartOfRegions(Layer):
    def unavailable(self, scene: Scene, side: int) -> str:
        hidden = "" if Regions.name in scene.layers else "This is drawn on the decision regions."
        return super().unavailable(scene, side) or hidden


class Shading(_PartOfRegions):
    name = "shading"
    title = "Shade by certainty"
    tip = "Deeper where the winner has more of the vote, or the SVM a larger decision value."
    order = 11


class Ties(_PartOfRegions):
    name = "ties"
    title = "Hatch tied votes"
    tip = "Hatches the places where the vote is level, and the first class wins by rule."
    order = 12
    models = (Knn, Svm)
    rare = True

    def legend(self, scene: Scene, side: int, look: Look) -> list[tuple[Stamp, str]]:
        settings, several = scene.models[side], len(scene.data.classes) > 2
        likely = several
        if isinstance(settings, Knn):
            even = settings.k == "all" or settings.k % 2 == 0
            likely = settings.votes == "uniform" and settings.k != 1 and (several or even)
        hatch = Stamp("hatch", 5 * look.scale, line=look.quiet, line_width=look.scale)
        return [(hatch, "tied vote")] if likely else []


LAYERS = (Regions(), Shading(), Ties())
