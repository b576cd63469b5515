"""The one caption that says what a picture of more than two features shows."""

from explorer.core.row_kinds import ANY_TARGET
from explorer.core.wording import figure, listed
from explorer.scene.features import categories_of, one_hot_name
from explorer.scene.scene import Probe
from explorer.scene.stages.problem import Problem
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.widgets.text import shortened
from explorer.view.hiding import NOTHING

_MOST_NAMED = 6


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


def background_text(problem: Problem, pinned: Probe | None) -> str:
    """What the regions are, where the model has features that the canvas does not show."""
    if problem.features.projection:
        like = "the pinned probe" if pinned else "a typical row (the medians)"
        return (
            f"The background predicts for a new point that is like {like} in all other "
            "directions. The rows are not, so they may get other predictions."
        )
    held = listed(held_values(problem, pinned), _MOST_NAMED)
    whose = "as at the probe" if pinned else "typical values"
    return (
        f"The background predicts for a new point with {held} ({whose}). The rows have their own "
        "values, so they may get other predictions."
    )


class BackgroundCaption(Layer):
    name = "background"
    title = "What the picture shows"
    order = 6
    targets = ANY_TARGET
    gives_away = NOTHING

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        problem, pinned = state.fit.problem, state.scene.probe
        if not problem.is_slice:
            return ""
        sentences = [problem.projection_text()] if problem.features.projection else []
        if any(layer.name == "regions" for layer in state.layers):
            text = state.fit.memo.get(
                "background", lambda: background_text(problem, pinned), pinned
            )
            sentences.append(text)
        return " ".join(sentences)


add_layers(BackgroundCaption())
