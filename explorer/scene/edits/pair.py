"""Lets the program choose the two plotted columns."""

from dataclasses import replace

from explorer.scene.features import best_pair, pair_candidates, plots_target
from explorer.scene.scene import Scene
from explorer.scene.stages.advice import MOST_ROWS_OF_AN_EXERCISE


def with_pair(scene: Scene, x: str, y: str, chosen_from: tuple[str, ...] = ()) -> Scene:
    """Plots x and y. `chosen_from` names their rivals if it was the program that chose them."""
    if chosen_from:  # a weight belongs to one column, and other folds may choose others
        scene = replace(scene, models=tuple(each.without_feature_lists() for each in scene.models))
    return scene.with_features(
        replace(scene.features, x=x, y=y, projection=False, chosen_from=chosen_from)
    )


def as_first_seen(scene: Scene) -> Scene:
    """A user's table as the window opens it: on its most telling pair of columns.

    A table as small as an exercise uses all its columns instead, since its author meant it to.
    """
    features = scene.features
    if features.kind.own_columns or not features.x:
        return scene
    is_exercise = len(scene.data) <= MOST_ROWS_OF_AN_EXERCISE and len(features.columns) > 2
    y = features.y
    if not y and not plots_target(scene.data, features):
        y = next(
            (
                name
                for name in features.columns
                if name in pair_candidates(scene.data) and name != features.x
            ),
            "",
        )
    return with_best_pair(
        scene.with_features(replace(features, y=y, use_all=is_exercise, projection=False))
    )


def with_best_pair(scene: Scene) -> Scene:
    """The scene on its most telling pair; unchanged unless its model learns from two axes."""
    if not scene.features.plots_columns or scene.features.use_all:
        return scene
    candidates = pair_candidates(scene.data)
    pair = best_pair(scene.data, candidates)
    return scene if pair is None else with_pair(scene, *pair, candidates)
