"""A change gives back the exact table, holds only what differs, and opens from released files."""

from dataclasses import replace
from functools import partial

import msgspec
import numpy as np
import pytest

from explorer.scene.data_change import difference, row_arrays, same_data
from explorer.scene.edits import rows as edits
from explorer.scene.opening import sample_scene
from explorer.scene.storage.changes import changed_data, encode_change
from explorer.scene.storage.file import SCENE_FORMAT, read_json
from explorer.scene.storage.large_scene import decode_autosaved
from tests.scene.test_file import FIXTURES, assert_same_scene
from tests.scene.test_history import random_edit


@pytest.mark.parametrize("seed", range(4))
def test_any_table_comes_back_from_its_change_in_memory_and_as_json(seed):
    random, scenes, stored = np.random.default_rng(seed), [sample_scene("penguins")], 0
    for _ in range(40):
        scenes.append(random_edit(scenes[-1], random))
        first, second = scenes[-1], scenes[-3:][0]
        for base, target in ((first, second), (second, first)):
            results = [difference(base.data, target.data).apply(base.data)]
            if entry := encode_change(base.data, target.data):
                entry = msgspec.json.decode(msgspec.json.encode(entry))
                results.append(changed_data(base.data, entry))
                stored += 1
            for data in results:
                assert_same_scene(replace(target, data=data), target)
    assert stored


def test_a_change_holds_only_the_cells_that_differ_and_shares_the_rest():
    scene = sample_scene("penguins")
    moved = edits.move_points(scene, np.array([7]), np.array([[1.0, 2.0]])).data
    change = difference(scene.data, moved)
    assert (len(change.removed), len(change.added)) == (0, 0)
    assert [values.tolist() for _, values in change.cells.values()] == [[1], [2]]
    pairs = zip(row_arrays(scene.data), row_arrays(change.apply(scene.data)), strict=True)
    assert sum(old is not new for old, new in pairs) == 2


def test_renumbered_rows_are_matched_by_number_though_their_arrays_are_shared():
    data = sample_scene("iris").data
    shifted = replace(data, row_numbers=data.row_numbers + 1)
    assert same_data(difference(data, shifted).apply(data), shifted)


def assert_is_the_edited_table(data):
    """Of six rows, the 1st was deleted, the 3rd moved, the 5th relabelled, and a 7th added."""
    assert data.row_numbers.tolist() == [2, 3, 4, 5, 6, 7]
    assert data.class_names().tolist() == list("babbba")
    assert [column.texts() for column in data.columns] == [
        ["2", "30", "4", "5", "6", "7"],
        ["", "25", "3.5", "4.5", "5.5", "8"],
        ["", "Oslo", "Oslo", "Århus", "Oslo", ""],
    ]


@pytest.mark.parametrize("form", ["small", "large", "large-changed"])
def test_an_autosave_of_version_2_opens(form):
    """The large ones were written with the size at which a table counts as large set to 10."""
    folder = FIXTURES / "autosave-v2" / form
    scene = read_json(folder / "scene.json", {SCENE_FORMAT: partial(decode_autosaved, folder)})
    assert_is_the_edited_table(scene.data)
    assert scene.features.missing == "drop"
