"""The one caption that says what a picture of more than two features shows."""

from functools import partial

from explorer.core.row_kinds import ANY_TARGET
from explorer.core.wording import figure, listed
from explorer.scene.features import categories_of, one_hot_name
from explorer.scene.scene import Probe
from explorer.scene.stages.problem import Problem
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.widgets.text import shortened

_MOST_NAMED = 6
_NARROW = 420  # pixels; on a narrower plot a long caption would hide too much


def held_values(problem: Problem, pinned: Probe | None) -> list[str]:
    """Such as "Sex = male", for each column in use that is not an axis. Categories come first."""
    values = dict(zip(problem.names, problem.probe_vector(pinned or Probe())[0], strict=True))
    others = [name for name in problem.features.inputs if name not in problem.axis_names]
    held = []
    for column in sorted(problem.data.select(others), key=lambda column: column.kind == "number"):
        if column.kind == "number":
            text = figure(values[column.name])
        else:
            chosen = (each for each in categories_of(column) if values[one_hot_name(column, each)])
            text = next(chosen, "none")
        held.append(f"{shortened(column.name, 24)} = {shortened(text, 24)}")
    return held


def background_text(problem: Problem, pinned: Probe | None, brief: bool) -> str:
    """What the regions are, where the model has features that the canvas does not show."""
    if problem.features.projection:
        through = "the probe" if pinned else "a typical row"
        text = f"Background: predictions on a flat slice through {through}."
        return text if brief else f"{text} The points are not on that slice."
    held = listed(held_values(problem, pinned), _MOST_NAMED // 2 if brief else _MOST_NAMED)
    drawn = "Curve" if problem.plots_target else "Background"
    if brief:
        return f"{drawn}: with {held}."
    whose = "as at the probe" if pinned else "typical values"
    return f"{drawn}: predictions with {held} ({whose}). The points have their own values."


class BackgroundCaption(Layer):
    name = "background"
    category_axes = True
    title = "What the picture shows"
    order = 6
    targets = ANY_TARGET
    needs_model = False

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        if state.side >= len(state.fits) or not state.fit.problem.is_slice:
            return ""
        problem, pinned = state.fit.problem, state.scene.probe
        sentences = [problem.projection_text()] if problem.features.projection else []
        if any(layer.switch == "regions" for layer in state.layers):
            asked = (problem, pinned, mapping.width < state.theme.pixels(_NARROW))
            sentences.append(
                problem.memo.get(self.name, partial(background_text, *asked), asked[1:])
            )
        return " ".join(sentences)


add_layers(BackgroundCaption())
