from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.tree.learner import DecisionTree
from explorer.algorithms.tree.nodes import node_lines, placed_nodes, telling_part
from explorer.core.wording import percent
from explorer.scene.opening import sample_scene
from tests.calculator import sums_checked
from tests.scene.small_fits import points_fit, sample_fit
from tests.ui.canvas.drawn import Shot
from tests.ui.panels.scoring import arrays, click_on

MOONS = sample_scene("moons").with_model(0, DecisionTree())
X, Y = arrays(MOONS)
RIVAL = DecisionTreeClassifier(random_state=0).fit(X, Y)


def reach(points, node):
    return RIVAL.decision_path(points)[:, node].toarray().ravel() > 0


@pytest.fixture
def app(launch):
    return launch(MOONS)


@pytest.mark.parametrize("ends", [2, 7, 1000])
def test_the_ends_of_a_diagram_share_out_all_the_rows(ends):
    model = sample_fit("moons", DecisionTree()).model
    placed = {each.node: each for each in placed_nodes(model, 0, ends, 100)}
    last = [node for node, each in placed.items() if each.folded or not model.children(node)]
    assert len(last) == min(ends, RIVAL.get_n_leaves())
    assert sorted(np.concatenate([model.rows_at(node) for node in last])) == list(range(200))
    for node in placed.keys() - last:
        yes, no = model.children(node)
        assert placed[yes].across < placed[node].across < placed[no].across


@pytest.mark.parametrize("weights", ["none", "balanced"])
@pytest.mark.parametrize("classes", [2, 6])
def test_each_nodes_gini_survives_a_calculator(classes, weights):
    labels = np.arange(200) ** 2 % 13 % classes
    fit = points_fit(X, labels.astype(str), DecisionTree(3, class_weights=weights))
    for node, impurity in enumerate(fit.model.estimator.tree_.impurity):
        gini = node_lines(fit, node)[2]
        assert sums_checked([gini]) == 1
        assert float(gini.rpartition(" = ")[2]) == pytest.approx(impurity, abs=1e-4)


def test_the_words_for_a_box_pick_out_its_rows():
    fit = sample_fit("moons", DecisionTree())
    for node in range(1, 12):
        words = node_lines(fit, node)[0].removeprefix("Where ").removesuffix(":")
        test = words.replace("≤", "<=").replace("−", "-")
        assert [eval(test, {"x": x, "y": y}) for x, y in X] == reach(X, node).tolist()


def test_pointing_at_a_node_lights_its_box_and_a_click_selects_its_points(app):
    diagram, before = app.tab("diagram").diagram, Shot(app)
    node = next(
        each.node for each in diagram.placed.values() if each.level == 2 and not each.folded
    )
    QTest.mouseMove(diagram, diagram.centre(node).toPoint())
    app.settle()
    shot, inside = Shot(app), reach(before.positions, node)
    changed, clear = (
        (shot.flat != before.flat).any(axis=1),
        ~shot.borders(inside, 4) & ~shot.near(X, 9),
    )
    assert inside.sum() > 1000 and not (changed & clear & ~inside).any()
    assert changed[clear & inside].mean() > 0.99
    click_on(app, diagram, diagram.centre(node).toPoint())
    assert app.store.selected_rows().tolist() == np.flatnonzero(reach(X, node)).tolist()


def test_pointing_at_the_canvas_lights_its_leaf(app):
    tab = app.tab("diagram")
    app.hover((-1, 1.2))
    assert tab.diagram.lit == RIVAL.apply([[-1, 1.2]])[0]
    assert f"This leaf predicts {RIVAL.predict([[-1, 1.2]])[0]}." in tab.sentence.text()
    shown = tab.importances.table.text_table()
    assert dict(map(shown.line, range(2))) == dict(
        zip("xy", map(percent, RIVAL.feature_importances_), strict=True)
    )


def test_a_folded_branch_opens_and_closes(app):
    diagram = app.tab("diagram").diagram
    node = next(each.node for each in diagram.placed.values() if each.folded)
    click_on(app, diagram, diagram.centre(node).toPoint())
    assert min(diagram.placed) == node and node + 1 in diagram.placed
    click_on(app, diagram, diagram.centre(node).toPoint())
    assert diagram.placed[node].folded and diagram.text_table().count == RIVAL.tree_.node_count


def test_the_keys_reach_the_deepest_leaf_and_come_back(app):
    diagram = app.tab("diagram").diagram
    paths = RIVAL.decision_path(X)
    path = paths[int(np.argmax(paths.sum(axis=1)))].indices.tolist()
    diagram.setFocus()
    app.press("Down")
    for above, below in pairwise(path):
        app.press("Left" if below == above + 1 else "Right")
        assert diagram.lit == below and below in diagram.placed
    for _ in path:
        app.press("Up")
    assert diagram.lit == 0 and not diagram.is_opened


def test_a_name_without_room_keeps_what_tells_it_from_the_others():
    names = ["bill_length_mm", "bill_depth_mm"]
    assert [telling_part(name, names) for name in names] == ["length", "depth"]
    assert telling_part(names[0], names[:1]) == names[0]
