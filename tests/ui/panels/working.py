"""Small scenes for the panels that show the working, and ways to click inside those panels."""

from dataclasses import replace

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.algorithms.knn.learner import Knn
from tests.driving import LEFT, PLAIN
from tests.scene.small_fits import at, points_scene


def cloud(settings=None, probe=(0.3, -0.2), classes="AB", count=40):
    """A scene, its points and its labels. The classes overlap, and y has the wider range."""
    codes = np.arange(count) % len(classes)
    points = (np.random.default_rng(4).normal(size=(count, 2)) + codes[:, None]) * (1, 3)
    labels = np.array(list(classes))[codes]
    scene = points_scene(points.round(3), labels.tolist(), settings or Knn())
    return replace(scene, probe=probe and at(*probe)), points.round(3), labels


def numbers(lines, column):
    return [float(line[column]) for line in lines]


def click_cell(app, view, row, column=0, modifier=PLAIN):
    index = view.model().index(row, column)
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())
    app.settle()


def tab_stops(app, first, count):
    """The accessible names of the controls that Tab reaches after `first`."""
    first.setFocus()
    names = []
    for _ in range(count):
        app.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    return names
