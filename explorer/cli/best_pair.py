"""`--features best`, and the note that points to it."""

from argparse import Namespace
from dataclasses import replace

from explorer.cli.columns import column_names
from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.scene.edits.pair import with_best_pair
from explorer.scene.features import best_pair, pair_candidates, plain_features
from explorer.scene.scene import Scene


def asks_for_best(scene: Scene, flags: Namespace) -> bool:
    """A column that is named "best" comes first."""
    is_column = "best" in map(str.casefold, column_names(scene.data))
    return (flags.features or "").strip().casefold() == "best" and not is_column


def with_usual_pair(scene: Scene) -> Scene:
    """The model learns from two axes, if the table has them, ready for `with_flagged_pair`."""
    features = plain_features(scene.data)
    if features.kind.own_columns or len(pair_candidates(scene.data)) < 2:
        return scene.with_features(features) if features.plots_columns and features.y else scene
    return scene.with_features(replace(features, use_all=False, projection=False))


def with_flagged_pair(scene: Scene, flags: Namespace, notes: list[str]) -> Scene:
    """Chooses the pair, once the test rows are known. New test rows undo an earlier choice."""
    if not asks_for_best(scene, flags):
        new_test_rows = flags.test_share is not None and scene.features.chooses_pair
        return with_best_pair(scene) if new_test_rows else scene
    chosen = with_best_pair(scene)
    if not chosen.features.chooses_pair:
        notes.append(
            "--features best has nothing to choose: that takes three columns and two classes."
        )
    elif getattr(flags, "feature_weights", None) is not None:
        raise InputError(
            "--feature-weights needs named columns, but with --features best each fold chooses "
            "its own."
        )
    return chosen


def unused_columns_note(scene: Scene) -> list[str]:
    """For a table without --features: the flags that would use its other columns."""
    features = scene.features
    if not features.plots_columns or set(features.columns) <= set(features.inputs):
        return []
    pair = best_pair(scene.data, pair_candidates(scene.data))
    flags = "--features all"
    if pair is not None and set(pair) != set(features.inputs):
        flags = f"--features best, which takes {listed(pair)}, or {flags}"
    return [
        f"The model uses only {listed(features.inputs)}, of {len(features.columns):,} columns. "
        f"Try {flags}."
    ]
