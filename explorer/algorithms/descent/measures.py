"""The check that gradient descent brings."""

from explorer.measures.attempt import Attempt, Outcome, forbid
from explorer.measures.checks import check
from explorer.measures.lines import near_optimum, own_cost
from explorer.measures.searches import other_models

from .learner import Descent


@check(
    "descend",
    "Change the rate, the steps or the normalization to bring gradient descent near its optimum. "
    "Target: the most by which the objective may exceed the least, in per cent (5).",
    other_models,
    target_is_limit=True,
)
def _descend(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    before, after = attempt.start.models[0], attempt.fit.settings
    if not isinstance(before, Descent):
        return False, "This question needs a step that starts with gradient descent."
    forbid(not isinstance(after, Descent), "changed the algorithm")
    forbid(attempt.scene.features.inputs != attempt.start.features.inputs, "changed the features")
    same = before.objective == after.objective and before.class_weights == after.class_weights
    forbid(not same, "changed the loss, C or the class weights")
    return near_optimum(attempt, own_cost(attempt.start, attempt.fit))
