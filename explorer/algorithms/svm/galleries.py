"""The weights and the support vectors of one pair of classes, as pictures."""

import numpy as np

from explorer.core.wording import counted
from explorer.explain.explanation import Explanation
from explorer.explain.galleries import GALLERIES, Gallery, model_galleries, row_tiles, signed_tiles
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.image_problem import ImageProblem

from .drawn_lines import chosen_pair
from .learner import Svm, SvmModel

_SHOWN_OF_EACH_CLASS = 5


def _closest_pair(model: SvmModel, why: Explanation) -> int:
    """Of the winner's contests, the one that went least well for it."""
    values, (firsts, seconds) = model.pair_values(why.vector)[0], model.machines.pair_classes
    leads = np.where(seconds == why.winner, values, np.where(firsts == why.winner, -values, np.inf))
    return int(leads.argmin())


def _pair(scene: Scene, fit: Fit, why: Explanation | None, neighbour: int | None) -> list[Gallery]:
    problem, model = fit.problem, fit.model
    if not (isinstance(problem, ImageProblem) and isinstance(model, SvmModel)):
        return model_galleries(scene, fit, why, neighbour)
    pair, note = model.pairs.index(chosen_pair(fit, scene.chosen_classes)), ""
    if why and why.winner is not None and len(model.pairs) > 1 and not scene.chosen_classes:
        pair, note = (
            _closest_pair(model, why),
            " For the probe, this pair of classes is the closest to a tie.",
        )
    first, second = (fit.classes[code].name for code in model.pairs[pair])
    support, coefficients = model.pair_support(pair)
    order = np.argsort(-abs(coefficients), kind="stable")
    sides = (order[side[order]] for side in (coefficients < 0, coefficients > 0))
    strongest = np.concatenate([side[:_SHOWN_OF_EACH_CLASS] for side in sides])
    galleries = [
        Gallery(
            f"Support vectors of {first} against {second}",
            row_tiles(problem, problem.train[support[strongest]]),
            f"The margin depends on {counted(len(support), 'image')}. These have the largest "
            f"α.{note}",
        )
    ]
    if (normals := model.machines.normals) is not None:
        note = f"Ink on a blue pixel counts for {second}, and on a striped red one for {first}."
        weights = signed_tiles(problem, normals[[pair]], [None])
        galleries.append(Gallery(f"The weights of {first} against {second}", weights, note))
    return galleries


GALLERIES.register(Svm, _pair)
