"""Small scenes, independent scores and clicks on charts, for the tests of the score panels."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from explorer.core.dataset import Column, new_dataset
from explorer.scene.opening import table_scene
from tests.driving import LEFT, PLAIN

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def scene_of(points, labels):
    points = np.array(points, dtype=float).reshape(-1, 2)
    columns = [Column(name, "number", points[:, axis].copy()) for axis, name in enumerate("xy")]
    return table_scene(new_dataset("Points", columns, "class", labels))


def arrays(scene, names=None):
    columns = scene.data.select(names or scene.features.inputs)
    return np.column_stack([c.values for c in columns]), np.array(scene.data.class_names())


def validated(model, X, y, folds=FOLDS):
    return np.mean(cross_val_predict(model, X, y, cv=folds) == y)


def shown(app, field, side=0):
    """A figure of the Scores tab, as a share."""
    label = app.tab("scores").table.figures[side, field]
    assert label.isVisible()
    return float(label.text().removesuffix("%")) / 100


def on_chart(chart, x, y):
    return chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(x, y)))


def click_on(app, widget, point):
    QTest.mouseClick(widget, LEFT, PLAIN, point)
    app.settle()


def open_dialog(app):
    (dialog,) = [each for each in app.window.findChildren(QDialog) if each.isVisible()]
    return dialog


def press_ok(app, dialog):
    ok = dialog.buttons.button(dialog.buttons.StandardButton.Ok)
    click_on(app, ok, ok.rect().center())
