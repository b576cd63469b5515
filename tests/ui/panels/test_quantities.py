"""The panels and menus for a quantity."""

import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from explorer.core.wording import figure
from explorer.scene.edits.typed_rows import add_rows
from explorer.scene.opening import blank_regression_scene

ROWS = [(1, -1), (2, 3), (4, 2), (7, 8), (11, 6), (16, 9), (22, 12), (29, 10)]
X, Y = np.array(ROWS, float)[:, :1], np.array(ROWS, float)[:, 1]


@pytest.fixture
def app(launch):
    return launch(add_rows(blank_regression_scene(), [list(map(str, row)) for row in ROWS]))


def validated(k):
    folds = KFold(5, shuffle=True, random_state=0)
    return cross_val_predict(KNeighborsRegressor(k), X, Y, cv=folds)


def test_the_scores_the_charts_and_the_table_give_errors_and_values(app):
    app.type_into("k value", "2")
    tab, error = app.tab("scores"), np.mean((validated(2) - Y) ** 2)
    assert tab.table.figures[0, "cv_score"].text() == figure(error)
    assert tab.table.counts[0, "cv_score"].text() == (
        f"RMSE {figure(error**0.5, 3)}\nR² {1 - error / Y.var():.3f}"
    )
    assert tab.table.baseline.text().endswith(figure(Y.var()))
    head, *lines = tab.curve.chart.text_table().rows
    charted = [float(line[head.index("cross-validated MSE")]) for line in lines[:3]]
    assert charted == pytest.approx([np.mean((validated(k) - Y) ** 2) for k in (1, 2, 3)], 1e-4)
    paired = [float(line[2]) for line in list(tab.paired.text_table().rows)[1:]]
    assert paired == pytest.approx(validated(2))
    assert not tab.sections["roc"].isVisible()
    assert not tab.sections["confusion"].isVisible()
    app.menu("fold-steps")
    assert list(tab.sections["fold-by-fold"].content.table.text_table().rows)[-1] == [
        "All folds",
        "8",
        figure(error),
    ]
    app.menu("table")
    assert list(app.workspace.table.model.text_table().rows)[1] == ["1", "1", "-1", "1"]


def test_the_task_changes_and_takes_its_controls_with_it(app, monkeypatch):
    for_classes = ("tool-relabel", "balanced", "roc", "condense", "layer-mistakes", "add-class")
    actions = app.window.menus.actions
    assert not any(actions[name].isVisible() for name in for_classes)
    assert not app.window.classes.isVisible()
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("median", True))
    app.choose("Predict it as", "cut")
    assert app.scene.data.labels.tolist() == (np.median(Y) < Y).tolist()
    assert all(actions[name].isVisible() for name in for_classes)
    assert app.canvas.images["regions"].isVisible()
    app.menu("tool-relabel")
    app.menu("undo")
    assert app.store.view.tool == "point"
    assert app.canvas.picture().results["fitted"] is not None
    app.menu("regress")
    assert len(app.scene.data.classes) == 8
