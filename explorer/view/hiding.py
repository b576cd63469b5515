"""What a step can keep from the room until it is revealed."""

from explorer.core.errors import Notice
from explorer.explain.explanation import Explanation
from explorer.scene.edits.choices import answer_is_hidden
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

# By name, with their titles in the editor.
HIDEABLE = {
    "prediction": "Prediction",
    "regions": "Regions",
    "scores": "Scores",
    "margin": "Margin",
}
# The best value on a curve and the banner's remedies, which would answer a question in one click.
ADVICE = "advice"
# For `gives_away`, by which layers, tabs and live figures say what could be read off them.
NOTHING = frozenset[str]()
EVERYTHING = frozenset(HIDEABLE)
PREDICTION = frozenset({"prediction"})
SCORES = frozenset({"scores"})
MARGIN = frozenset({"margin"})
BOUNDARY = frozenset({"regions", "margin"})
NOT_YET = "Hidden for now."


def hidden_by_guessing(scene: Scene, tool: str) -> frozenset[str]:
    """While a separator is being guessed, the model's own is not scored or asked."""
    about_to = tool == "guess" and not scene.layers & BOUNDARY
    return SCORES | PREDICTION if about_to or answer_is_hidden(scene) else NOTHING


def shown_explanations(
    explanations: tuple[Explanation, ...], hidden: frozenset[str], scene: Scene
) -> tuple[Explanation, ...]:
    """The probe keeps its place. One that follows the pointer would trace a hidden boundary."""
    if not (hidden & PREDICTION or (hidden & BOUNDARY and scene.probe is None)):
        return explanations
    return tuple(
        Explanation(each.fit, each.probe, each.vector, each.position, hint=NOT_YET)
        for each in explanations
    )


def shown_notices(fit: Fit, hidden: frozenset[str]) -> tuple[Notice, ...]:
    """What was done to the data is always said; what is wrong with the model may have to wait."""
    of_data = fit.problem.data.notices + fit.problem.notices
    if hidden & EVERYTHING:
        return of_data
    notices = fit.notices(in_window=True)
    return tuple(n for n in notices if n in of_data or not (n.remedy and ADVICE in hidden))
