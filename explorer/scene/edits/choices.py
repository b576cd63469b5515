"""Edits to what is plotted and to the models."""

import math
from dataclasses import replace

from explorer.core.settings import Knn, Recipe, Settings, Svm
from explorer.scene.edits.holdout import hold_out
from explorer.scene.opening import default_settings
from explorer.scene.scene import Scene
from explorer.tables.generators import generate

_SVM_ANSWER = frozenset({"regions", "margin", "support-vectors", "mistakes"})


def choose_axis(scene: Scene, axis: int, name: str) -> Scene:
    """Choosing the other axis's column swaps the two."""
    names = [scene.features.x, scene.features.y]
    if name == names[1 - axis]:
        names[1 - axis] = names[axis]
    names[axis] = name
    return scene.with_features(replace(scene.features, x=names[0], y=names[1]))


def choose_algorithm(scene: Scene, side: int, algorithm: str, earlier: Settings | None) -> Scene:
    """`earlier` is how that algorithm was last set. The normalization carries over."""
    present = scene.models[side]
    if present.algorithm == algorithm:
        return scene
    settings = earlier or default_settings(algorithm, scene.features)
    if scene.features.text is None:
        settings = replace(settings, normalize=present.normalize)
    return scene.with_model(side, settings)


def side_by_side(scene: Scene, shown: bool, kept: int = 0) -> Scene:
    """The second half starts with the other headline model; closing keeps side `kept`."""
    if not shown:
        return replace(scene, models=(scene.models[kept],))
    first = scene.models[0]
    other = "svm" if isinstance(first, Knn) else "knn"
    scene = choose_algorithm(replace(scene, models=(first, first)), 1, other, None)
    second = scene.models[1]
    if isinstance(second, Svm) and scene.features.text is None:
        return scene.with_model(1, replace(second, kernel="rbf"))
    return scene


def show_overfitting(scene: Scene) -> Scene:
    """k = 1 beside the usual rule of thumb, an odd k near the root of the number of rows."""
    known = [model for model in scene.models if isinstance(model, Knn)]
    base = known[0] if known else choose_algorithm(scene, 0, "knn", None).models[0]
    assert isinstance(base, Knn)
    calm = max(3, math.isqrt(int((~scene.data.held_out).sum())) | 1)
    models = tuple(replace(base, k=k, votes="uniform") for k in (1, calm))
    layers = (scene.layers | {"regions", "mistakes"}) - {"disagreement"}
    return replace(scene, models=models, layers=layers)


def regenerate(scene: Scene, recipe: Recipe) -> Scene:
    data = generate(recipe)
    x, y = (column.name for column in data.columns[:2])
    features = replace(scene.features, x=x, y=y, columns=(x, y), use_all=False)
    scene = replace(scene.with_features(features, data), recipe=recipe, view=None)
    return hold_out(scene, scene.test_share) if scene.test_share else scene


def start_guess(scene: Scene) -> Scene:
    """Hide the SVM's answer, and lay a line across the view to be dragged."""
    x0, x1, y0, y1 = scene.view or (0.0, 1.0, 0.0, 1.0)
    across, y = (x1 - x0) / 4, (y0 + y1) / 2
    return replace(scene, guess=(x0 + across, y, x1 - across, y), layers=scene.layers - _SVM_ANSWER)


def reveal_answer(scene: Scene) -> Scene:
    return replace(scene, layers=scene.layers | _SVM_ANSWER)


def answer_is_hidden(scene: Scene) -> bool:
    return scene.guess is not None and not scene.layers & {"margin", "regions"}
