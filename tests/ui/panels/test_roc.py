from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from sklearn import metrics
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Validation
from explorer.scene.edits.holdout import hold_out
from explorer.scene.opening import sample_scene
from tests.driving import LEFT, PLAIN, wait_until
from tests.ui.canvas.drawn import Shot, legend, shrink, written
from tests.ui.panels.scoring import FOLDS, arrays, on_chart

pytestmark = pytest.mark.usefixtures("short_curves")

MOONS = sample_scene("moons").with_model(0, Knn(15))
X, Y = arrays(MOONS)
RIVAL = KNeighborsClassifier(15)
POOLED = cross_val_predict(RIVAL, X, Y, cv=FOLDS, method="predict_proba")[:, 1]


def matrix(threshold):
    return metrics.confusion_matrix(Y == "B", threshold <= POOLED).tolist()


@pytest.mark.parametrize("kind", ["ROC", "Precision-recall"])
def test_a_drag_moves_the_boundary_and_the_matrix_as_one_undo_step(launch, kind):
    app = launch(MOONS)
    app.menu("roc")
    app.push(kind)
    tab = app.tab("scores")
    chart, ((_, wrong_yes), (_, right_yes)) = tab.roc.chart, matrix(0.17)
    end = (
        (wrong_yes / 100, right_yes / 100)
        if kind == "ROC"
        else (right_yes / 100, right_yes / (right_yes + wrong_yes))
    )
    QTest.mousePress(chart.viewport(), LEFT, PLAIN, on_chart(chart, 0.1, 0.5))
    QTest.mouseMove(chart.viewport(), on_chart(chart, *end))
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, on_chart(chart, *end))
    app.settle()
    shrink(app)
    assert app.store.settings.threshold == 0.17
    assert tab.grid.confusion.counts.tolist() == matrix(0.17)
    assert np.ravel(chart.marker.getData()) == pytest.approx(end)
    shot = Shot(app)
    names, shares = shot.names(), RIVAL.fit(X, Y).predict_proba(shot.positions)[:, 1]
    assert (names != "").mean() > 0.7
    assert (names == np.where(shares >= 0.17, "B", "A"))[names != ""].all()
    assert "share of the vote is at least 0.17" in app.banner
    assert "kNN, k = 15, threshold 0.17" in written(app)
    assert "boundary without the threshold" in legend(app)
    app.canvas.setFocus()
    app.press("Ctrl+Z")
    assert app.scene.models == MOONS.models and not app.banner


def test_a_threshold_is_typed_and_the_banner_removes_it(launch):
    app = launch(MOONS)
    app.menu("roc")
    app.type_into("Threshold value", "0.8")
    assert app.tab("scores").grid.confusion.counts.tolist() == matrix(0.8)
    app.push("Remove it")
    assert app.scene.models == MOONS.models
    assert app.control("Threshold value").text() == "none"


def test_the_matrix_does_not_wait_for_the_scores_and_the_chart_holds_still(launch):
    app = launch(MOONS)
    app.menu("roc")
    tab = app.tab("scores")
    place, scores = tab.roc.chart.mapTo(app.window, QPoint()), app.store.scores
    tab.roc.threshold.slider.setValue(10)
    tab.refresh()
    assert app.store.scores is scores and tab.grid.confusion.counts.tolist() == matrix(0.1)
    app.settle()
    tab.roc.threshold.slider.setValue(11)
    height = tab.height()
    tab.table.setMinimumHeight(tab.table.height() + 60)  # as notes above it come and go
    wait_until(lambda: tab.height() != height)
    wait_until(lambda: tab.roc.chart.mapTo(app.window, QPoint()) == place, 5)


def test_the_curve_is_of_the_rows_that_the_matrix_counts(launch):
    app = launch(scene := hold_out(MOONS, 0.3))
    app.menu("roc")
    held, roc = scene.data.held_out, app.tab("scores").roc
    for rows, kind in ((held, "test"), (~held, "training")):
        app.choose("Rows of the confusion matrix", kind)
        shares = RIVAL.fit(X[~held], Y[~held]).predict_proba(X[rows])[:, 1]
        false, true, thresholds = metrics.roc_curve(Y[rows] == "B", shares, drop_intermediate=False)
        table = roc.chart.text_table()
        shown = np.array([table.line(n)[:5] for n in range(table.count)], float)
        assert shown[:, [0, 3, 4]] == pytest.approx(
            np.column_stack([thresholds, false, true]), abs=1e-6
        )
        assert f"Positive: B ({kind})" in roc.reading.text()


def test_three_classes_are_told_why_there_is_no_curve(launch):
    app = launch("iris")
    app.menu("roc")
    roc = app.tab("scores").roc
    assert not roc.chart.isVisible() and "exactly two classes" in roc.hint.text()


def test_under_leave_one_out_the_curve_is_of_five_folds_and_says_so(launch):
    app = launch(replace(MOONS, validation=Validation("loo")))
    app.menu("roc")
    roc, ((_, wrong_yes), (_, right_yes)) = app.tab("scores").roc, matrix(0.5)
    assert "from 5 folds" in roc.hint.text()
    assert np.ravel(roc.chart.marker.getData()) == pytest.approx((wrong_yes / 100, right_yes / 100))
