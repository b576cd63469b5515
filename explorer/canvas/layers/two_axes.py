"""For documents: the regions of a second model that sees only the two plotted axes."""

from dataclasses import dataclass, replace

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.sheet import Sheet
from explorer.canvas.tinting import Tinted, Tinting
from explorer.core.viewport import Plane
from explorer.qt.worker import Task
from explorer.scene.plotted import SECOND_MODEL, plotted_model, plotted_sentence
from explorer.scene.scene import Scene


@dataclass(frozen=True)
class _Result:
    regions: Tinted
    sentence: str = SECOND_MODEL


class TwoAxes(Layer):
    name = "two-axis-regions"
    title = "Regions of the two axes"
    tip = "The regions of a second model that sees only the plotted axes, with its own score."
    order = 13
    on_documents = True

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.features.text is not None

    def key(self, subject: Subject) -> object:
        return (subject.fit, subject.viewport, subject.look, subject.scene.validation)

    def compute(self, subject: Subject, task: Task) -> _Result:
        fit = subject.fit
        tinting = Tinting(fit.classes, subject.look, subject.ratio, hatched=True)
        regions = tinting.regions(plotted_model(fit), Plane(), subject.viewport, task)
        task.publish(result := _Result(regions))
        sentence = plotted_sentence(fit, subject.scene.validation, task.progress)
        return replace(result, sentence=sentence)

    def paint(self, sheet: Sheet, subject: Subject, result: _Result | Tinted) -> None:
        result = _Result(result) if isinstance(result, Tinted) else result  # a coarse draft
        result.regions.paint(sheet)
        sheet.captions.append(result.sentence)


LAYERS = (TwoAxes(),)
