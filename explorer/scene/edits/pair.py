"""Lets the program choose the two plotted columns."""

from dataclasses import replace

from explorer.scene.features import best_pair, pair_candidates
from explorer.scene.scene import Scene


def with_pair(scene: Scene, x: str, y: str, chosen_from: tuple[str, ...] = ()) -> Scene:
    """Plots x and y. `chosen_from` names their rivals if it was the program that chose them."""
    if chosen_from:  # a weight belongs to one column, and other folds may choose others
        scene = replace(scene, models=tuple(each.without_feature_lists() for each in scene.models))
    return scene.with_features(
        replace(scene.features, x=x, y=y, projection=False, chosen_from=chosen_from)
    )


def with_best_pair(scene: Scene) -> Scene:
    """The scene on its most telling pair; unchanged unless its model learns from two axes."""
    if not scene.features.plots_columns or scene.features.use_all:
        return scene
    candidates = pair_candidates(scene.data)
    pair = best_pair(scene.data, candidates)
    return scene if pair is None else with_pair(scene, *pair, candidates)
