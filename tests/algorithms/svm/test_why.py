import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.ui.why import MarginPanel
from tests.scene.small_fits import points_scene
from tests.ui.panels.working import click_cell, cloud, numbers


def figures(text):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def test_the_facts_are_those_of_scikit_learn_with_w_in_data_units(launch):
    scene, points, labels = cloud(Svm(C=2, normalize="zscore"))
    margin = launch(scene).tab("why").findChild(MarginPanel)
    scaled = (points - points.mean(axis=0)) / points.std(axis=0)
    svc = SVC(C=2, kernel="linear").fit(scaled, labels)
    leads = svc.decision_function(scaled) * np.where(labels == "B", 1, -1)
    assert figures(margin.facts.text()) == pytest.approx(
        [
            2 / np.linalg.norm(svc.coef_),
            len(svc.support_),
            np.isclose(np.abs(svc.dual_coef_), 2).sum(),
            np.sum((leads > 0) & (leads < 0.999)),
            np.sum(leads < 0),
        ],
        rel=2e-3,
    )
    w = svc.coef_[0] / points.std(axis=0)
    b = svc.intercept_[0] - w @ points.mean(axis=0)
    assert figures(margin.equation.text().splitlines()[1]) == pytest.approx([*w, b], abs=3e-3)


def test_pairwise_votes_are_listed_and_choose_the_margin(launch):
    scene, points, labels = cloud(Svm(), classes="ABC")
    app = launch(scene)
    margin = app.tab("why").findChild(MarginPanel)
    svc = SVC(kernel="linear", decision_function_shape="ovo").fit(points, labels)
    values, lines = -svc.decision_function([(0.3, -0.2)])[0], margin.contests.text_table().rows[1:]
    assert numbers(lines, 1) == pytest.approx(values, abs=3e-3)
    winners = [pair[int(value > 0)] for pair, value in zip(("AB", "AC", "BC"), values, strict=True)]
    assert [line[0][0] for line in lines] == winners
    click_cell(app, margin.contests, 2)
    assert margin.facts.text().startswith("The margin between B and C")


@pytest.fixture
def guessing(launch):
    points = [(0, -1), (1, -2), (4, -1), (0, 1), (3, 2), (4, 1)]
    scene = points_scene(points, "AAABBB", Svm(C=100, kernel="rbf"))
    app = launch(replace(scene, view=(-1, 5, -2.5, 3.5)))
    app.push("Guess the separator")
    return app


def test_a_guess_is_judged_before_the_answer_is_revealed(guessing):
    app, margin = guessing, guessing.tab("why").findChild(MarginPanel)
    assert margin.judgement.text() == "Your line makes no mistakes, and its margin is 1 wide."
    assert not margin.equation.isVisible()
    x0, y0, _, _ = app.scene.drawn_line
    app.drag((x0, y0), (x0, 1.4))
    assert margin.judgement.text().startswith("Your line makes 1 mistake.")
    app.push("Reveal")
    assert figures(margin.facts.text())[0] == pytest.approx(2, abs=0.01)
    assert margin.judgement.isVisible()


def test_a_guess_can_be_finished_under_another_classifier(guessing):
    guessing.menu("knn")
    guessing.push("Finish")
    assert guessing.scene.drawn_line is None
    assert "regions" in guessing.scene.layers
