import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel, QWidget
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.bayes.ui.why import BayesPanel
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.tree.learner import DecisionTree
from explorer.algorithms.tree.ui.rules import RulesPanel
from explorer.scene.opening import blank_scene
from explorer.scene.scene import Probe
from explorer.view.controls import tab_names
from tests.scene.small_fits import at, documents_scene, points_scene
from tests.ui.panels.working import click_cell, cloud, numbers


def test_bayes_multiplies_the_prior_by_a_bell_per_feature(launch):
    scene, points, labels = cloud(NaiveBayes(), classes="ABC")
    app = launch(scene)
    why, model = app.tab("why"), GaussianNB().fit(points, labels)
    heights = norm.pdf([0.3, -0.2], model.theta_, np.sqrt(model.var_))
    lines = why.findChild(BayesPanel).products.text_table().rows[1:]
    assert numbers(lines, 1) == pytest.approx(model.class_prior_, rel=5e-3)
    assert numbers(lines, 2) == pytest.approx(heights.prod(axis=1), rel=5e-3)
    assert numbers(lines, 3) == pytest.approx(heights.prod(axis=1) * model.class_prior_, rel=5e-3)
    click_cell(app, why.findChild(BayesPanel).products, 1)
    chance = model.predict_proba([(0.3, -0.2)])[0, 1]
    text = why.findChild(BayesPanel).working.text()
    products = re.findall(r"= (\S+) × (\S+) = (\S+)", text)
    assert np.array(products[0][:2], float) == pytest.approx(heights[1], rel=5e-3)
    for first, second, product in products:  # a calculator gives the digits that are printed
        digits = len(product.replace(".", "").lstrip("0"))
        assert float(f"{float(first) * float(second):.{digits}g}") == float(product)
    assert why.findChild(BayesPanel).working.text().endswith(f"= {chance:.1%}")
    assert f"B {chance:.1%}" in why.tally.accessibleDescription()


def test_bayes_keeps_its_digits_far_from_the_points(launch):
    scene, points, labels = cloud(NaiveBayes(), probe=(80, 0))
    logarithms = GaussianNB().fit(points, labels).predict_joint_log_proba([(80, 0)])[0]
    products = [
        line[3].split("e")
        for line in launch(scene).tab("why").findChild(BayesPanel).products.text_table().rows[1:]
    ]
    shown = [np.log10(float(digits)) + int(power) for digits, power in products]
    assert shown == pytest.approx(logarithms / np.log(10), abs=0.01)


def test_bayes_on_documents_multiplies_the_chances_of_the_terms(launch):
    scene = documents_scene(["good good film", "bad film", "bad bad"], "ABB")
    app = launch(replace(scene, models=(NaiveBayes(),), probe=Probe(text="good good film")))
    model = MultinomialNB().fit([(0, 1, 2), (1, 1, 0), (2, 0, 0)], list("ABB"))
    products = np.exp(model.predict_joint_log_proba([(0, 1, 2)])[0])
    assert numbers(
        app.tab("why").findChild(BayesPanel).products.text_table().rows[1:], 3
    ) == pytest.approx(products, rel=5e-3)


def test_the_rules_tint_the_lines_that_the_probe_follows(launch):
    scene, points, labels = cloud(DecisionTree(), classes="ABC")
    app = launch(scene)
    text = app.tab("why").findChild(RulesPanel).text
    tree = DecisionTreeClassifier(random_state=0).fit(points, labels)
    assert text.toPlainText().count("if ") == tree.get_n_leaves() - 1
    for point in points[:8]:
        app.store.set("Pin the probe", probe=at(*point))
        app.settle()
        lit = [each.cursor.block().text() for each in text.extraSelections()]
        nodes = tree.decision_path([point]).indices
        assert [len(line) - len(line.lstrip()) for line in lit] == [
            4 * n for n in range(len(nodes))
        ]
        went_right = [child in tree.tree_.children_right for child in nodes[1:]]
        assert [line.strip() == "else:" for line in lit[:-1]] == went_right
        assert lit[-1].split()[0] == tree.predict([point])[0]


AWKWARD = {
    "no points": blank_scene(),
    "one point": points_scene([(1, 1)], "A", Knn()),
    "stacked": points_scene([(1, 1)] * 9, "ABABABABA", Knn(votes="distance")),
    "zero vectors": points_scene([(0, 0), (0, 1), (0, 2)], "ABB", Knn(metric="cosine")),
    "long names": cloud(classes=["<b>" + "x" * 300, "=1+1\na&b", "<=50K"], count=12)[0],
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gets_an_answer_or_a_hint_that_fits_the_panel(launch, name):
    app = launch(replace(AWKWARD[name], probe=at(0, 0)))
    app.menu("table")
    why = app.tab("why")
    for algorithm in ("svm", "dt", "nb", "knn"):
        app.menu(algorithm)
        assert why.verdict.isVisible() != why.hint.isVisible()
        assert why.width() <= why.parentWidget().width()
        labels = why.findChildren(QLabel)
        assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    for action in ("build-tree", "search-tree"):
        app.menu(action)
        panel = app.tab("kd-tree")
        panel.grab()
        assert panel.sentence.text()
    app.menu("learn-weights")
    learning = app.tab("weights").learning
    assert learning.result or "rows" in learning.summary.text()


def test_building_a_panel_shows_no_other_window(app, qapp):
    """One that shows for a moment takes the keys from the main window."""
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(watched)
            return False

    qapp.installEventFilter(watcher := Watcher())
    for name in tab_names():
        app.workspace.inspector.panel(name)
    app.build_every_section()
    qapp.removeEventFilter(watcher)
    assert shown == []


def test_every_control_has_a_name_and_a_tooltip(launch):
    app = launch(cloud()[0])
    panels = [*map(app.tab, ("why", "kd-tree", "weights")), app.workspace.model]
    app.build_every_section()
    for panel in (*panels, app.workspace.table, app.window.classes):
        for widget in panel.findChildren(QWidget):
            own = widget.window() is app.window and not widget.isHidden()
            if own and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                assert widget.accessibleName(), widget
                assert widget.toolTip(), widget.accessibleName()
