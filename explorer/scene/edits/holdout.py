"""Edits that set rows aside for testing."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.checks import require_number
from explorer.core.dataset import UNLABELLED
from explorer.scene.features import usable_rows
from explorer.scene.scene import Scene


def hold_out(scene: Scene, share: float) -> Scene:
    """A seeded, stratified `share` of the labelled rows becomes the test set; 0 clears it.

    A larger share only adds rows, and every class keeps a row to train on.
    """
    require_number("The test share", share, 0, 1)
    data = scene.data
    takes_part = usable_rows(data, scene.features) & data.labelled
    labels = np.where(takes_part, data.target.strata(data.labels), UNLABELLED)
    held_out = _stratified_share(labels, share, scene.validation.seed)
    if not np.array_equal(held_out, data.held_out):
        scene = scene.with_data(replace(data, held_out=held_out))
    return scene if share == scene.test_share else replace(scene, test_share=float(share))


def _stratified_share(labels: Ints, share: float, seed: int) -> Bools:
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    shuffled = shuffled[labels[shuffled] != UNLABELLED]
    # Each class is spread evenly over 0 to 1, so any first few turns hold them in proportion.
    turns = np.empty(len(shuffled))
    for label in np.unique(labels[shuffled]):
        members = np.flatnonzero(labels[shuffled] == label)
        turns[members] = (np.arange(len(members)) + 0.5) / len(members)
        turns[members[-1]] = np.inf
    wanted = max(round(share * len(shuffled)), int(share > 0))
    first = np.argsort(turns, kind="stable")[: min(wanted, int(np.isfinite(turns).sum()))]
    held_out = np.zeros(len(labels), dtype=bool)
    held_out[shuffled[first]] = True
    return held_out
