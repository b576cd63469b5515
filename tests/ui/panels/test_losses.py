"""The losses of a model's line and of a drawn one, by other means, and the Loss tab."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from sklearn.metrics import hinge_loss, log_loss
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.options import with_margins
from explorer.explain.losses import LineCost, separations
from explorer.learn.losses import Objective
from explorer.learn.registry import learners
from explorer.measures.figures import filled
from explorer.measures.lines import drawn_cost, own_cost
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from tests.driving import LEFT, PLAIN
from tests.ui.canvas.drawn import scene_of

# Manning, Raghavan and Schütze's example 15.1: w = (0.4, 0.8) and b = −2.2.
BOOK = scene_of([(1, 1), (2, 0), (2, 3)], "NNP", Svm(C=10), view=(-1, 5, -1, 4))
LINEAR = [kind for kind in learners().values() if kind().is_linear]


@pytest.mark.parametrize("kind", LINEAR, ids=lambda kind: kind.name)
@pytest.mark.parametrize("normalize", ["none", "zscore"])
def test_every_linear_model_has_the_losses_of_its_w_and_b(kind, normalize):
    (fit,) = fit_scene(sample_scene("moons").with_model(0, kind(normalize=normalize)))
    (separation,), (w, b) = separations(fit), fit.model.plane()
    scores, labels, line = fit.problem.vectors @ w + b, fit.problem.labels, separation.own_line
    expected = {
        "hinge": hinge_loss(labels, scores),
        "log": log_loss(labels, 1 / (1 + np.exp(-scores))),
        "zero-one": np.mean(fit.predictions() != labels),
    }
    for loss, mean in expected.items():
        cost = LineCost.of(separation, Objective(loss), line.w, line.b)
        assert cost.losses.mean() == pytest.approx(mean)


def test_the_objective_of_the_chosen_pair_is_that_of_svc():
    scene = with_margins(sample_scene("iris"), margin_pair=("versicolor", "virginica"))
    (fit,) = fit_scene(scene := scene.with_model(0, Svm(C=2)))
    points, labels = fit.problem.vectors[50:], fit.problem.labels[50:]
    svc = SVC(kernel="linear", C=2, tol=1e-8).fit(points, labels)
    summed = 100 * hinge_loss(labels, svc.decision_function(points))
    assert own_cost(scene, fit).value == pytest.approx(np.sum(svc.coef_**2) / 2 + 2 * summed, 1e-5)


@pytest.mark.parametrize("C", [10, math.inf])
def test_a_drawn_line_gets_its_best_scale_whichever_way_it_runs(C):
    scene, figures = BOOK.with_model(0, Svm(C=C)), "{drawn_objective} {least_objective}"
    for line, expected in [((5.5, 0, 1.5, 2), "0.4"), ((0, 2, 4, 2), "0.5"), ((4, 2, 0, 2), "0.5")]:
        drawn = with_margins(scene, guess=line)
        assert filled(figures, drawn, fit_scene(drawn)) == f"{expected} 0.4"
    wrong = with_margins(scene, guess=(1.5, 0, 1.5, 1))
    assert math.isinf(drawn_cost(wrong, fit_scene(wrong)[0]).value) == math.isinf(C)


def test_a_drawn_line_on_normalized_and_swapped_axes():
    scene = sample_scene("moons").with_model(0, Svm(normalize="minmax"))
    features = replace(scene.features, x=scene.features.y, y=scene.features.x, use_all=True)
    (fit,) = fit_scene(scene := scene.with_features(features))
    (up, across), b = fit.model.plane()
    drawn = with_margins(scene, guess=(-b / across, 0, 0, -b / up))
    assert drawn_cost(drawn, fit).value == pytest.approx(own_cost(scene, fit).value)


def test_the_tab_links_dots_to_points_and_follows_a_drawn_line(launch):
    app = launch(BOOK)
    tab = app.tab("losses")
    assert "= 0.4 + 10 × 0 = 0.4" in tab.working.text().replace("\xa0", " ")
    app.hover((2, 0))
    assert (app.store.highlights.pointed, tab.point.text()[:23]) == (2, "Row 2 has y·f(x) = 1.4,")
    app.hover((4, 3))
    assert app.store.highlights.pointed is None
    before = app.screenshot()
    dot = tab.chart.mapFromScene(tab.chart.plotItem.vb.mapViewToScene(QPointF(1.4, 0)))
    QTest.mouseMove(tab.chart.viewport(), dot)
    app.settle()
    assert app.store.highlights.pointed == 2
    x, y = app.point((2, 0)).toTuple()
    assert (before != app.screenshot())[y - 15 : y + 15, x - 15 : x + 15].any()
    QTest.mouseClick(tab.chart.viewport(), LEFT, PLAIN, dot)
    assert app.store.view.selection == (2,)
    app.push("Log")
    assert "no support vectors" in tab.notes.text()
    app.push("Hinge")
    app.store.edit_view(hidden=frozenset({"regions"}), tool="guess")
    app.settle()
    assert not tab.chart.isVisible()
    app.drag((0, 2), (4, 2))
    assert tab.verdict.text().startswith("Your line.")
    assert tab.verdict.text().endswith("The best line has 0.4.")
