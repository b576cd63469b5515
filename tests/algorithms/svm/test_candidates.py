"""Lettered separators: their margins against geometry by hand, and placing and hiding them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.options import margins, with_margins
from explorer.core.errors import InputError
from explorer.measures.figures import filled
from explorer.scene.stages.fit import fit_scene
from explorer.scene.storage.file import load_scene, save_scene
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.view.view import View
from tests.driving import RIGHT
from tests.ui.canvas.drawn import captions, scene_of, written

# Manning, Raghavan and Schütze's example 15.1, whose widest margin is √5, along x + 2y = 5.5.
BOOK = scene_of([(1, 1), (2, 0), (2, 3)], "NNP", Svm(C=1000), view=(-1, 5, -1, 4))
LINES = ((0, 1.5, 4, 1.5), (-0.5, 3, 4.5, 0.5), (1.5, -0.5, 1.5, 3.5))
VOTE = with_margins(replace(BOOK, layers=frozenset({"candidate-margins"})), candidates=LINES)
FIGURES = "{margin_A} {margin_B} {margin_C} {margin_D} {best_candidate}"


def test_margins_are_twice_the_distance_to_the_nearest_point():
    assert filled(FIGURES, VOTE, fit_scene(VOTE)) == "1 2.24 – – B"
    tied = with_margins(VOTE, candidates=(LINES[0], (0, 2.5, 4, 2.5)))
    assert filled("{best_candidate}", tied, fit_scene(tied)) == "A and B"


def test_candidates_are_saved_checked_and_dropped_with_their_axes(tmp_path):
    save_scene(path := tmp_path / "vote.json", VOTE)
    assert margins(load_scene(path)).candidates == LINES
    for lines, cause in [(LINES * 2, "5 candidate"), ([(1, 1, 1, 1)], "two different points")]:
        path.write_text(json.dumps(json.loads(path.read_text()) | {"candidates": lines}))
        with pytest.raises(InputError, match=cause):
            load_scene(path)
    assert not margins(VOTE.with_features(replace(VOTE.features, x="y", y="x"))).candidates


def test_they_are_placed_from_the_menu_and_with_the_mouse(launch):
    app = launch(BOOK)
    app.menu("add-candidate")
    assert "margin" not in app.scene.layers
    first, last = np.reshape(margins(app.scene).candidates[0], (2, 2))
    app.drag(first, (0, 1.5))
    app.drag(last, (4, 1.5))
    assert margins(app.scene).candidates[0] == pytest.approx(LINES[0], abs=0.02)
    app.drag((1.5, -0.5), (1.5, 3.5))
    app.menu("add-candidate")
    assert (app.scene.drawn_line, len(margins(app.scene).candidates)) == (None, 2)
    assert "Line B: 1 mistake" in captions(app)
    app.click((4, 1.5), RIGHT)
    assert margins(app.scene).candidates == (pytest.approx(LINES[2], abs=0.02),)
    app.menu("remove-candidates")
    assert not margins(app.scene).candidates
    assert "margin" in app.scene.layers


def test_a_step_shows_bare_lines_until_the_next_press(app):
    step = Step("", FIGURES, VOTE, View(frozenset(), hidden=frozenset({"margin"})))
    app.teaching.player.show(Lesson("Vote", (step,)), None, 0)
    app.settle()
    in_band, paper = (3.6, 1.9), app.store.theme.paper
    assert {"A", "B", "C"} <= set(written(app))
    assert (captions(app), app.colour_at(in_band)) == ("", paper)
    assert app.teaching.strip.words.text.text() == "? ? ? ? ?"
    app.press("PgDown")
    assert "Line B: margin 2.24 wide" in captions(app)
    assert app.colour_at(in_band) != paper
    assert app.colour_at((3.6, 2.5)) == paper
