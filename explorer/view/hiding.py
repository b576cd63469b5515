"""The answers that a view can hide, and what is shown in their place."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import Notice
from explorer.explain.explanation import Explanation
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

# By id, with their titles.
HIDEABLE = {
    "prediction": "Prediction",
    "regions": "Regions",
    "scores": "Scores",
    "margin": "Margin",
}
# The best value on a curve and the banner's remedies, which would answer a question in one click.
ADVICE = "advice"
# Values for `gives_away`: the answers that could be read off a layer, a tab or a live figure.
# It is left out while the view hides any of them.
NOTHING = frozenset[str]()
EVERYTHING = frozenset(HIDEABLE)
PREDICTION = frozenset({"prediction"})
SCORES = frozenset({"scores"})
MARGIN = frozenset({"margin"})
BOUNDARY = frozenset({"regions", "margin"})
NOT_YET = "Hidden for now."


def hidden_by_guessing(scene: Scene, tool: str) -> frozenset[str]:
    """While the user guesses a separator, the model's scores and prediction are hidden."""
    guessing = scene.memo.get("hides answer", lambda: scene.hides_answer(tool), tool)
    return SCORES | PREDICTION if guessing else NOTHING


def shown_explanations(
    explanations: tuple[Explanation, ...], hidden: frozenset[str], scene: Scene
) -> tuple[Explanation, ...]:
    """The explanations, cut down to the probe's place if they would give something away.

    That includes a probe that follows the pointer, with which a hidden boundary could be traced.
    """
    if not (hidden & PREDICTION or (hidden & BOUNDARY and scene.probe is None)):
        return explanations
    return tuple(
        Explanation(each.fit, each.probe, each.vector, _place_alone(each), hint=NOT_YET)
        for each in explanations
    )


def _place_alone(why: Explanation) -> Floats:
    """On a curve the probe's height is its prediction, so it is put level with the rows' mean."""
    problem = why.fit.problem
    if not (problem.plots_target and len(problem.train)):
        return why.position
    return np.array([why.position[0], problem.labels[problem.train].mean()])


def shown_notices(fit: Fit, hidden: frozenset[str]) -> tuple[Notice, ...]:
    """Notices about the data, and those about the model that give nothing hidden away."""
    of_data = fit.problem.data.notices + fit.problem.notices
    if hidden & EVERYTHING:
        return of_data
    notices = fit.notices(in_window=True)
    return tuple(n for n in notices if n in of_data or not (n.remedy and ADVICE in hidden))
