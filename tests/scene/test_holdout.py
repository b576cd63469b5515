from dataclasses import replace

import numpy as np
import pytest

from explorer.core.dataset import Column, new_dataset, strings
from explorer.core.errors import InputError
from explorer.core.settings import Validation
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.second_table import with_test_table
from explorer.scene.opening import blank_scene, sample_scene, table_scene


def table(classes, **columns):
    made = [
        Column(name, "category", strings(values))
        if isinstance(values[0], str)
        else Column(name, "number", np.array(values, dtype=float))
        for name, values in columns.items()
    ]
    return new_dataset("test.csv", made, "class", classes)


def test_the_split_is_stratified_seeded_and_grows_with_the_share():
    scene = sample_scene("wine")
    earlier = scene.data.held_out
    for share in (0.1, 0.25, 0.5, 0.9):
        split = hold_out(scene, share)
        held = split.data.held_out
        assert (split.test_share, held.sum()) == (share, round(share * 178))
        sizes = np.bincount(scene.data.labels[held])
        assert np.abs(sizes - share * scene.data.class_sizes()).max() <= 1
        assert np.all(held[earlier])
        earlier = held
    assert hold_out(split, 0.9) is split
    reseeded = hold_out(replace(scene, validation=Validation(seed=1)), 0.9)
    assert np.any(reseeded.data.held_out != held)
    assert not hold_out(split, 0).data.held_out.any()


def test_every_class_keeps_a_training_row_and_unlabelled_rows_stay():
    scene = table_scene(table(["A", "B", "B", "B", ""], x=range(5), y=range(5)))
    held = hold_out(scene, 1).data.held_out
    assert (held[0], held[1:4].sum(), held[4]) == (False, 2, False)
    assert hold_out(scene, 0.01).data.held_out.sum() == 1
    assert hold_out(blank_scene(), 0.5).test_share == 0.5
    with pytest.raises(InputError, match="test share"):
        hold_out(scene, 1.5)


def test_a_second_table_is_matched_by_names_and_replaces_the_share():
    scene = hold_out(table_scene(table(list("AABB"), x=range(4), y=range(4), z=range(4))), 0.5)
    tested = with_test_table(scene, table(["C", "B", ""], Y=[7, 8, 9], x=[4, 5, 6], w=[0, 0, 0]))
    data = tested.data
    assert data.held_out.tolist() == [False] * 4 + [True] * 3
    assert data.class_names()[4:].tolist() == ["C", "B", ""]
    assert data.column("y").values[4:].tolist() == [7, 8, 9]
    assert data.column("z").missing()[4:].all()
    assert tested.test_share == 0
    assert "never predicts: C" in data.notices[-1].text


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (table(["A"], x=[1]), "no column 'y'"),
        (table(["A"], x=[1], y=["tall"]), "'y' holds numbers"),
        (table(["0"], x=[1], y=[1]), "shares no class"),
        (table([""], x=[1], y=[1]), "no row with a class"),
    ],
)
def test_a_table_that_does_not_match_is_refused(other, cause):
    with pytest.raises(InputError, match=cause):
        with_test_table(table_scene(table(list("AB"), x=[1, 2], y=[1, 2])), other)
