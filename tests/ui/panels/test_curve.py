from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtTest import QTest
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Validation
from explorer.learn.evaluation.nested import nested_sweep
from tests.driving import LEFT, PLAIN
from tests.reference import knn_predict
from tests.ui.panels.scoring import FOLDS, arrays, click_on, on_chart, scene_of, validated


@pytest.fixture
def small():
    random = np.random.default_rng(3)
    points = random.normal(size=(40, 2)) + np.repeat([[0], [1.2]], 20, axis=0)
    return scene_of(points, ["A"] * 20 + ["B"] * 20)


def drawn(chart):
    """The training errors and the cross-validated ones, in per cent."""
    lines = [item for item in chart.plotItem.items if isinstance(item, pg.PlotCurveItem)]
    return lines[0].yData, lines[1].yData


def marks(chart):
    return [item.toPlainText() for item in chart.marks if isinstance(item, pg.TextItem)]


def best_k(scene):
    X, y = arrays(scene)
    folds = list(FOLDS.split(X, y))

    def right(k):
        return sum(np.sum(knn_predict(X[a], y[a], X[b], Knn(k)) == y[b]) for a, b in folds)

    return max(range(1, int(0.8 * len(y)) + 1), key=lambda k: (right(k), k))


def test_the_drawn_errors_are_scikit_learns_and_follow_an_edit(app):
    chart = app.tab("scores").curve.chart
    for _ in range(2):
        X, y = arrays(app.scene)
        training, errors = drawn(chart)
        for k in (1, 2, 9, 50):
            model = KNeighborsClassifier(k).fit(X, y)
            assert training[k - 1] == pytest.approx(100 * (1 - model.score(X, y)))
            assert errors[k - 1] == pytest.approx(100 * (1 - validated(model, X, y)))
        app.click((2, -0.8))
    assert len(app.scene.data) == 202


def test_the_axis_is_not_spent_on_the_error_at_k_equal_to_all_rows(app):
    chart = app.tab("scores").curve.chart
    errors, top = drawn(chart)[1], chart.plotItem.viewRange()[1][1]
    assert errors[:50].max() < top < errors[-1]


def test_a_drag_sets_k_in_one_undo_step_and_the_chart_holds_still(app):
    chart = app.tab("scores").curve.chart
    place = chart.mapTo(app.window, chart.pos())
    QTest.mousePress(chart.viewport(), LEFT, PLAIN, on_chart(chart, 0, 10))
    app.settle()
    assert app.store.settings.k == 1
    QTest.mouseMove(chart.viewport(), on_chart(chart, np.log10(12), 10))
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, on_chart(chart, np.log10(12), 10))
    app.settle()
    assert (app.store.settings.k, marks(chart)) == (12, ["k = 12"])
    assert chart.mapTo(app.window, chart.pos()) == place
    app.menu("undo")
    assert marks(chart) == ["k = 5"]


def test_both_models_are_marked_only_where_they_share_the_curve(app):
    app.menu("overfit")
    chart = app.tab("scores").curve.chart
    assert marks(chart) == ["k = 1", "k = 15"]
    app.menu("controls")
    app.choose("Metric", "manhattan")
    assert marks(chart) == ["k = 1"]
    app.type_into("k value", "all")
    assert marks(chart) == ["k = 200 →"]


def test_best_from_the_menu_waits_for_the_curve_over_k(launch, small):
    app = launch(small)
    app.menu("best")
    assert app.store.settings.k == best_k(small) != 5
    app.type_into("k value", "5")
    app.choose("Error against", "training rows")
    app.menu("best")
    assert app.store.settings.k == best_k(small)


def test_best_just_after_an_edit_is_that_of_the_new_points(launch, small):
    app = launch(small)
    curve = app.tab("scores").curve
    fewer = small.with_data(small.data.take(np.r_[0:10, 20:30]))
    assert best_k(fewer) != best_k(small)
    app.store.edit("Delete points", lambda _: fewer)
    QTest.mouseClick(curve.best, LEFT)
    app.settle()
    assert app.store.settings.k == best_k(fewer)


def test_play_steps_through_k_until_the_user_takes_over(launch, small, qtbot):
    app = launch(small)
    curve, seen = app.tab("scores").curve, []
    app.store.changed.connect(lambda: seen.append(app.store.settings.k))
    app.push("Play")
    assert curve.play.text() == "Stop"
    qtbot.waitUntil(lambda: len(seen) >= 3, timeout=30_000)
    assert seen[:3] == [1, 2, 3]
    app.type_into("k value", "20")
    qtbot.waitUntil(lambda: curve.play.text() == "Play", timeout=30_000)
    assert app.store.settings.k == 20
    app.menu("undo")
    app.menu("undo")
    assert app.store.settings.k == 5


def test_a_cell_of_the_heat_map_shows_its_error_and_sets_c_and_gamma(launch, small):
    app = launch(replace(small, validation=Validation(2)))  # nested scores cost folds²
    app.menu("svm")
    app.choose("Kernel", "rbf")
    chart = app.tab("scores").curve.chart
    app.choose("Error against", "map")
    click_on(app, chart.viewport(), on_chart(chart, 4, 5))
    C, gamma = app.store.settings.C, app.store.settings.gamma
    assert (C, gamma) == (10, chart.map.ys[5])
    texts = [item for item in chart.plotItem.items if isinstance(item, pg.TextItem)]
    (written,) = [item.toPlainText() for item in texts if item.pos().toTuple() == (4, 5)]
    folds = StratifiedKFold(2, shuffle=True, random_state=0)
    error = 100 * (1 - validated(SVC(C=C, gamma=gamma), *arrays(small), folds))
    assert float(written) == pytest.approx(error, abs=0.501)
    (frame,) = chart.marks
    assert (frame.xData[:4].mean(), frame.yData[:4].mean()) == (4, 5)
    app.type_into("C value", "100000")
    assert not chart.marks


def test_the_learning_curve_ends_at_the_score(launch, small):
    app = launch(small)
    curve = app.tab("scores").curve
    error = 100 * (1 - validated(KNeighborsClassifier(5), *arrays(small)))
    app.choose("Error against", "training rows")
    assert drawn(curve.chart)[1][-1] == pytest.approx(error)
    assert not curve.best.isEnabled()
    app.menu("dt")
    assert curve.chart.curve.parameter == "training rows"


def test_the_best_value_is_offered_with_its_nested_error(launch, small):
    app = launch(small)
    curve, examples = app.tab("scores").curve, app.store.fit.problem.examples
    nested = nested_sweep(examples, Knn(), "k", range(1, 33), small.validation)
    assert f"its own k, the error is {100 * (1 - nested.score):g}%" in curve.note.text()
