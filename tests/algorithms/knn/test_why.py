from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.ui.why import VotePanel
from tests import reference
from tests.driving import pixels_of
from tests.scene.small_fits import at, points_scene
from tests.ui.panels.working import click_cell, cloud, numbers


@pytest.mark.parametrize(
    "settings",
    [
        Knn(),
        Knn(7, "distance", "manhattan", (1, 4), "minmax"),
        Knn("all", "gaussian", "chebyshev", normalize="zscore"),
    ],
)
def test_the_neighbours_and_the_tally_are_those_of_brute_force(launch, settings):
    scene, points, labels = cloud(settings, classes="ABC")
    why = launch(scene).tab("why")
    table = reference.distances(points, [(0.3, -0.2)], settings)
    rows = reference.nearest_first(table)[0, : None if settings.k == "all" else settings.k]
    lines = why.findChild(VotePanel).neighbours.text_table().rows[1:]
    assert [line[:2] for line in lines] == [[str(row + 1), labels[row]] for row in rows]
    assert numbers(lines, 2) == pytest.approx(table[0, rows], rel=1e-3, abs=5e-5)
    votes = reference.weights(table[:, rows], settings.votes)[0]
    assert numbers(lines, 3) == pytest.approx(votes, rel=1e-3)
    tally = reference.knn_tallies(points, labels, [(0.3, -0.2)], settings)[0]
    assert why.verdict.text().startswith("ABC"[tally.argmax()] + " wins")
    picture = pixels_of(why.tally.grab().toImage())
    lengths = [
        (picture == list(bytes.fromhex(style.colour[1:]))).all(axis=2)[:, 20:].sum(axis=1).max()
        for style in scene.data.classes
    ]
    assert np.divide(lengths, max(lengths)) == pytest.approx(tally / tally.max(), abs=0.02)


def test_a_clicked_neighbour_is_lit_and_spelt_out(launch):
    scene = points_scene([(3, 4), (6, 8), (9, 9)], "ABB", Knn(2, "distance"))
    app = launch(replace(scene, probe=at(0, 0)))
    vote, before = app.tab("why").findChild(VotePanel), app.screenshot()
    click_cell(app, vote.neighbours, 1)
    assert "= √((0 − 6)² + (0 − 8)²)\n= √(36 + 64)\n= 10\n" in vote.working.text()
    assert vote.working.text().endswith("1 / 10 = 0.1")
    assert (app.screenshot() != before).any()
    click_cell(app, vote.neighbours, 2)
    assert vote.working.text().endswith("= 12.73\nnot used: it is not among the k nearest")


def test_a_tie_names_its_rule(launch):
    scene = points_scene([(0, 1), (0, -1)], ["<b>x", "<=50K"], Knn(2))
    verdict = launch(replace(scene, probe=at(0, 0))).tab("why").verdict
    assert verdict.text().endswith("comes first in order: <=50K.")


def test_the_novels_show_the_cosines_of_the_textbook(launch):
    app = launch("novels")
    why = app.tab("why")
    lines = why.findChild(VotePanel).neighbours.text_table().rows[1:]
    assert [(line[0], line[2], line[4]) for line in lines] == [
        ("3", "0.5093", "1"),
        ("2", "0.0847", "none"),
        ("1", "0.0735", "none"),
    ]
    assert np.square(numbers(lines, 3)) == pytest.approx(2 - 2 * np.array(numbers(lines, 2)), 1e-3)
    assert why.verdict.text().startswith("B wins")
    app.menu("table")
    click_cell(app, app.workspace.table.view, 0)
    app.push("Probe this row")
    assert [line[2] for line in why.findChild(VotePanel).neighbours.text_table().rows[1:]] == [
        "1",
        "0.9993",
        "0.8889",
    ]


def test_cosine_is_said_to_rank_alike_only_where_it_does(launch):
    app = launch(cloud(Knn(normalize="length"))[0])
    vote = app.tab("why").findChild(VotePanel)
    assert "the same neighbours" in vote.tip.text()
    app.choose("Metric", "manhattan")
    assert "the same neighbours" not in vote.tip.text()


def test_no_number_in_the_list_is_cut_short(launch):
    scene = points_scene([(0, 1e-7), (123456789, 0), (5, 5)], "ABA", Knn(3, "distance-squared"))
    listing = launch(replace(scene, probe=at(0, 0))).tab("why").findChild(VotePanel).neighbours
    for line in listing.text_table().rows[1:]:
        for column in (0, 2, 3):
            assert listing.fontMetrics().horizontalAdvance(line[column]) < listing.columnWidth(
                column
            )


def test_close_values_keep_the_digits_in_which_they_differ(launch):
    app = launch(replace(points_scene([(44.1, 18), (0, 0)], "AB", Knn(1)), probe=at(44, 18.002)))
    vote = app.tab("why").findChild(VotePanel)
    click_cell(app, vote.neighbours, 0)
    assert "(44 − 44.1)² + (18.002 − 18)²" in vote.working.text()
