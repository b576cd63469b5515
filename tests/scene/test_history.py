"""Undo and redo give back exactly what was there, and know what is unsaved."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.scene.edits import classes as class_edits
from explorer.scene.edits import rows as edits
from explorer.scene.edits.experiments import add_noise_features, flip_labels
from explorer.scene.edits.holdout import hold_out
from explorer.scene.history import History
from explorer.scene.opening import blank_scene, generated_scene, sample_scene
from tests.scene.test_file import assert_same_scene


def with_point(scene, x=0.0):
    return edits.add_points(scene, np.array([[x, 1.0]]), 0)


def random_edit(scene, random):
    data = scene.data
    rows = np.flatnonzero(random.random(len(data)) < 0.2)
    label = int(random.integers(len(data.classes)))
    cell = str(random.choice(["", "1.5", "-2"]))
    choices = [
        lambda: edits.add_points(scene, random.normal(size=(3, 2)), label),
        lambda: edits.move_points(scene, rows, random.normal(size=(len(rows), 2))),
        lambda: edits.delete_rows(scene, rows),
        lambda: edits.delete_rows(scene, np.arange(len(data))[-2:]),  # frees their numbers
        lambda: edits.relabel(scene, rows, label),
        lambda: edits.type_cell(scene, 0, data.columns[0].name, cell) if len(data) else scene,
        lambda: class_edits.add_class(scene),
        lambda: class_edits.rename_class(scene, label, f"name {random.integers(99)}"),
        lambda: class_edits.remove_class(scene, label) if len(data.classes) > 2 else scene,
        lambda: hold_out(scene, random.choice([0, 0.3])),
        lambda: flip_labels(scene, 0.2),
        lambda: add_noise_features(scene, 1),
        lambda: scene.with_model(0, Knn(int(random.integers(1, 9)))),
        lambda: generated_scene(Recipe("xor", int(random.integers(2, 30)))),
    ]
    try:
        return choices[random.integers(len(choices))]()
    except InputError:
        return scene


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_undo_to_the_start_and_redo_to_the_end(seed):
    random = np.random.default_rng(seed)
    scenes = [sample_scene("penguins") if seed % 2 else blank_scene()]
    history, place, last_stroke = History(scenes[0]), 0, None
    for _ in range(150):
        move = random.random()
        if move < 0.2 and place > 0:
            history.undo()
            place, last_stroke = place - 1, None
        elif move < 0.35 and place < len(scenes) - 1:
            history.redo()
            place, last_stroke = place + 1, None
        else:
            gesture = "drag" if random.random() < 0.4 else None
            history.edit("Edit", random_edit(history.scene, random), gesture)
            place += gesture is None or gesture != last_stroke
            scenes[place:], last_stroke = [history.scene], gesture
        assert_same_scene(history.scene, scenes[place])
    for scene in reversed(scenes[:place]):
        history.undo()
        assert_same_scene(history.scene, scene)
    assert history.undo_label is None
    for scene in scenes[1:]:
        history.redo()
        assert_same_scene(history.scene, scene)
    assert history.redo_label is None


def test_a_stroke_is_one_step_until_it_ends():
    history = History(blank_scene())
    for _ in range(2):
        for x in range(3):
            history.edit("Spray", with_point(history.scene, x), gesture="spray")
        history.end_gesture()
    history.undo()
    assert (len(history.scene.data), history.undo_label) == (3, "Spray")
    history.undo()
    history.undo()  # with nothing left to undo
    assert (len(history.scene.data), history.undo_label) == (0, None)
    assert history.redo_label == "Spray"
    history.edit("Add", with_point(history.scene))
    assert history.redo_label is None


def test_an_undo_ends_a_stroke_so_that_the_menus_offer_redo_at_once():
    history = History(blank_scene())
    for x in range(3):
        history.edit("Spray", with_point(history.scene, x), gesture="spray")
    assert history.mid_gesture
    history.undo()
    assert not history.mid_gesture


def test_settings_on_a_sample_are_not_unsaved_work_but_points_are():
    history = History(sample_scene("moons"))
    history.edit("Change k", history.scene.with_model(0, Knn(1)))
    history.edit("Generate", generated_scene(Recipe("xor")), handmade=False)
    assert not history.unsaved
    history.edit("Add", with_point(history.scene))
    assert history.unsaved
    history.undo()
    assert not history.unsaved


def test_a_saved_scene_is_unsaved_anywhere_but_at_the_step_saved():
    history = History(blank_scene())
    history.edit("Spray", with_point(history.scene), gesture="spray")
    history.mark_saved(Path("mine.json"))
    assert not history.unsaved
    history.edit("Spray", with_point(history.scene), gesture="spray")
    states = [history.unsaved]
    for travel in (history.undo, history.undo, history.redo):
        travel()
        states.append(history.unsaved)
    assert states == [True, False, True, False]


def test_undoing_an_opening_returns_to_the_earlier_file_and_its_unsaved_work():
    history = History(blank_scene(), Path("mine.json"))
    history.edit("Add", with_point(history.scene))
    history.open("Open", sample_scene("iris"), None)
    assert (history.path, history.unsaved) == (None, False)
    history.undo()
    assert (history.path, history.unsaved, len(history.scene.data)) == (Path("mine.json"), True, 1)


def test_panning_is_not_undone_unless_the_axes_change():
    panned = (0.0, 1.0, 0.0, 1.0)
    history = History(sample_scene("iris"))
    history.edit("Add", replace(with_point(history.scene), view=panned))
    history.undo()
    assert history.scene.view == panned
    other = history.scene.with_features(replace(history.scene.features, x="petal length"))
    history.edit("Change the axes", replace(other, view=(5.0, 6.0, 5.0, 6.0)))
    history.undo()
    assert history.scene.view == panned
