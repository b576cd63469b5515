"""The live figures that the perceptron brings."""

from explorer.core.progress import Progress
from explorer.core.wording import figure
from explorer.measures.figures import live_figure
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .guarantee import guarantee_of, margin_width
from .learner import PerceptronModel


@live_figure("updates", "The number of updates that the perceptron has made")
def _updates(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    return f"{fit.model.updates:,}" if isinstance(fit.model, PerceptronModel) else None


@live_figure("update_bound", "The most updates that the perceptron can need: (R/γ)²")
def _update_bound(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    if not isinstance(fit.model, PerceptronModel) or len(fit.model.runs) != 1:
        return None
    guarantee = guarantee_of(fit, 0, progress)
    return None if guarantee is None else figure(guarantee.bound, 3)


@live_figure("perceptron_margin", "The width of the perceptron's margin, if it makes no mistakes")
def _perceptron_margin(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    if not isinstance(fit.model, PerceptronModel) or len(fit.model.runs) != 1:
        return None
    (line,), rows = fit.model.linear_scores(), fit.model.runs[0].rows
    separates = rows.margins(line.w, line.b).min() > 0
    return figure(margin_width(rows, (line.w, line.b)), 3) if separates else None
