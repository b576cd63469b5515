"""The mistakes and the margin of a line drawn by hand: a student's guess, or a candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.wording import counted, figure, listed
from explorer.scene.options import Line
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .options import CANDIDATE_LETTERS, margins, with_margins


@dataclass(frozen=True, eq=False)
class Guess:
    left: int  # the class on the left, going from the line's first point to its second
    mistakes: Ints  # indices into the data set; a row on the line counts as one
    width: float  # of the empty band along the line: twice the distance to the nearest row
    margin_lines: tuple[Line, Line]  # the band's left and right edges
    nearest: Ints  # the rows that touch the band
    units: str  # of the width, as the end of a sentence; "" for data units
    sentence: str


def chosen_pair(fit: Fit, pair_names: tuple[str, str] | None) -> tuple[int, int]:
    """Two indices into `fit.classes`, ascending; the first two unless both names are classes."""
    names = [style.name for style in fit.classes]
    if len(names) < 2:
        raise InputError(fit.hint or "A margin needs two classes.")
    wanted = [index for index, name in enumerate(names) if name in (pair_names or ())]
    return (wanted[0], wanted[1]) if len(wanted) == 2 else (0, 1)


def judge_guess(fit: Fit, pair_names: tuple[str, str] | None, line: Line) -> Guess:
    """Each class gets the side of the line that makes for fewer mistakes."""
    first, second = chosen_pair(fit, pair_names)
    assert fit.classifier is not None
    ends = np.array(line, dtype=float).reshape(2, 2)
    stretch = _axis_stretch(fit)
    scale = np.ones(2) if stretch is None else stretch
    along = (ends[1] - ends[0]) * scale
    length = np.hypot(*along)
    if not 0 < length < np.inf:
        raise InputError("A separator needs two different points.")
    normal = np.array([-along[1], along[0]]) / length

    codes = np.searchsorted(fit.classifier.classes, fit.problem.labels[fit.problem.train])
    in_pair = np.isin(codes, (first, second))
    rows, is_second = fit.problem.train[in_pair], codes[in_pair] == second
    leftward = (fit.problem.positions[rows] - ends[0]) * scale @ normal
    agreement = np.where(is_second, leftward, -leftward)
    second_on_left = np.sum(agreement > 0) >= np.sum(agreement < 0)
    mistakes = rows[agreement <= 0 if second_on_left else agreement >= 0]
    clearance = float(np.abs(leftward).min())
    left, right = ((ends + side * clearance * normal / scale).ravel().tolist() for side in (1, -1))
    units = _units(fit, stretch is not None)
    return Guess(
        left=second if second_on_left else first,
        mistakes=mistakes,
        width=2 * clearance,
        margin_lines=(tuple(left), tuple(right)),
        nearest=rows[np.abs(leftward) <= clearance * (1 + 1e-9)],
        units=units,
        sentence=_judgement(len(mistakes), f"{figure(2 * clearance, 3)} wide{units}"),
    )


def judge_candidates(scene: Scene, fit: Fit) -> dict[str, Guess]:
    """By letter."""
    lettered = zip(CANDIDATE_LETTERS, margins(scene).candidates, strict=False)
    return {letter: judge_guess(fit, scene.chosen_classes, line) for letter, line in lettered}


def best_candidate(judged: dict[str, Guess]) -> str:
    """The letter of the widest margin without mistakes; several if they read alike, or ""."""
    widths = {
        letter: float(figure(each.width, 3))
        for letter, each in judged.items()
        if not len(each.mistakes)
    }
    return listed([letter for letter in widths if widths[letter] == max(widths.values())])


def with_candidate(scene: Scene, place: int, line: Line | None) -> Scene:
    """None removes the candidate at that place."""
    new: Sequence[Line] = () if line is None else (line,)
    old = margins(scene).candidates
    return with_margins(scene, candidates=(*old[:place], *new, *old[place + 1 :]))


def _axis_stretch(fit: Fit) -> Floats | None:
    """Model units per unit of each axis, if a line on the canvas is straight for the model too."""
    problem, model = fit.problem, fit.classifier
    if model is None or model.space.radial or problem.project is not None:
        return None
    if len(set(problem.axis_names) & set(problem.names)) < 2:
        return None
    stretch = model.space.stretch[[problem.names.index(name) for name in problem.axis_names]]
    return stretch if stretch.all() else None


def _units(fit: Fit, in_model_space: bool) -> str:
    if not in_model_space:
        return " in the units of the axes"
    return "" if fit.settings.normalize == "none" else " after normalization"


def _judgement(mistakes: int, wide: str) -> str:
    if not mistakes:
        return f"Your line makes no mistakes, and its margin is {wide}."
    return f"Your line makes {counted(mistakes, 'mistake')}. The empty band along it is {wide}."
