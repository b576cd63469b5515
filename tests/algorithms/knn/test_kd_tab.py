import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

from explorer.algorithms.knn.kdtree.options import KdOptions
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.ui.kd_highlight import KdHighlight
from explorer.core.by_type import ByType
from tests import reference
from tests.ui.panels.working import cloud


def test_building_starts_at_the_lower_median_and_adds_a_node_a_step(launch):
    scene, points, _ = cloud()
    app = launch(scene)
    panel = app.tab("kd-tree")
    app.push("Build")
    median = np.argsort(points[:, 0])[19]
    assert f"is row {median + 1}, so split at x = {points[median, 0]:g}:" in panel.sentence.text()
    for count in (1, 2, 3):
        assert len(panel.diagram.positions()) == count
        app.push("Next step")
    app.push("Previous step")
    assert len(panel.diagram.positions()) == 3


@pytest.mark.parametrize("settings", [Knn(3), Knn(4, "uniform", "manhattan", (1, 9), "minmax")])
def test_the_search_ends_on_the_neighbours_and_counts_its_distances(launch, settings):
    scene, points, _ = cloud(settings, count=120)
    app = launch(scene)
    panel = app.tab("kd-tree")
    app.push("Search")
    measured = 0
    while not panel.sentence.text().startswith("Done"):
        measured += bool(re.search(r": it is \S+ away", panel.sentence.text()))
        assert panel.counter.text().startswith(f"{measured} distance")
        assert panel.diagram.lit in [spot.node for spot in panel.diagram.positions()]
        panel.player.forward.click()
        app.settle()
    rows = reference.nearest_first(reference.distances(points, [(0.3, -0.2)], settings))[0]
    told = [int(number) for number in re.findall(r"\d+", panel.sentence.text())]
    assert told == [*(rows[: settings.k] + 1), measured, 120]
    assert measured < 60


def test_the_diagram_and_the_canvas_are_linked_by_pointing(launch):
    scene, points, _ = cloud(probe=None)
    app = launch(scene)
    panel = app.tab("kd-tree")
    app.push("Show its cells on the canvas")
    before = app.screenshot()
    QTest.mouseMove(panel.diagram, panel.diagram.positions()[1].centre.toPoint())
    app.settle()
    assert panel.sentence.text().startswith("Sort this cell's 19 rows by y")
    assert (app.screenshot() != before).any()
    panel.diagram.pointed.emit(None)
    app.settle()
    app.hover(points.min(axis=0))
    deepest = [spot for spot in panel.diagram.positions() if spot.level == 3]
    assert panel.diagram.lit == min(deepest, key=lambda spot: spot.centre.x()).node


def test_leaving_the_tab_stops_the_steps(launch):
    app = launch(cloud(probe=None)[0])
    app.menu("search-tree")
    app.push("Play or pause")
    assert app.scene.probe is not None
    assert app.store.highlights.others[KdHighlight].walk is not None
    app.tab("why")
    assert app.store.highlights.others[KdHighlight].walk is None


@pytest.mark.parametrize(("count", "shown", "folds"), [(15, 15, 0), (31, 7, 4)])
def test_a_single_level_is_not_folded_away(launch, count, shown, folds):
    app = launch(cloud(count=count)[0])
    app.store.set("Change the depth", options=ByType().with_value(KdOptions(3)))
    app.settle()
    spots = app.tab("kd-tree").diagram.positions()
    assert (len(spots), sum(spot.folded for spot in spots)) == (shown, folds)


def test_the_diagram_comes_with_a_tree_that_was_built_on_a_worker(launch):
    assert launch().tab("kd-tree").diagram.isVisible()
