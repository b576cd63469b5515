"""The kinds of question that a lesson can ask, and whether a scene answers one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.lessons.figures import filled
from explorer.lessons.lesson import Question
from explorer.scene.scene import Scene

if TYPE_CHECKING:
    from explorer.scene.fit import Fit

CHECKS = {
    "flip-by-point": "Add points that flip the probe's class. Target: the most points (1).",
    "flip-by-settings": "Change the model so that the probe's class flips. No target.",
    "probe-class": "Move or type the probe into a class. Target: the class's place in the "
    "list of classes, from 1 (any class but the one it starts in).",
    "probe-tie": "Move the probe to where the vote is tied. No target.",
    "probe-disagreement": "Move the probe to where the two models disagree. No target.",
    "search-cost": "Move the probe to where the kd-tree search is dear. Target: the fewest "
    "distances computed (more than at the start).",
    "train-accuracy": "Change the model to fit the training rows. Target: percent (100).",
    "cv-accuracy": "Change the model to raise cross-validated accuracy. Target: percent "
    "(more than at the start).",
    "test-accuracy": "Change the model to raise accuracy on held-out rows. Target: percent "
    "(more than at the start).",
    "best-k": "Set k to a value with the best cross-validated accuracy. No target.",
    "separate": "Draw a line that makes no mistakes. Target: the least width of its margin (0).",
    "narrow-margin": "Add or move points to narrow the SVM's margin. Target: the greatest width "
    "(half of that at the start).",
    "support-vectors": "Change the model to need few support vectors. Target: the most "
    "(fewer than at the start).",
}


@dataclass(frozen=True)
class Judgement:
    solved: bool
    sentence: str


def require_check(name: str) -> None:
    if name not in CHECKS:
        raise InputError(f"There is no check {name!r}; the checks are {', '.join(CHECKS)}.")


def judge(
    question: Question,
    start: Scene,
    scene: Scene,
    fits: "tuple[Fit, ...]",
    progress: Progress = unwatched,
) -> Judgement:
    """`start` is the step's own scene, and `fits` are those of `scene`."""
    from explorer.lessons.attempt import JUDGES, Attempt  # brings in scikit-learn

    require_check(question.check)
    attempt = Attempt(question.target, start, scene, fits, portion(progress, 0, 2))
    try:
        solved, sentence = JUDGES[question.check](attempt)
    except InputError as error:
        return Judgement(False, str(error))
    if solved and question.success:
        sentence = filled(question.success, scene, fits, portion(progress, 1, 2))
    return Judgement(solved, sentence)
