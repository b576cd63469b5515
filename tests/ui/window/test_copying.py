import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QWidget
from sklearn.neighbors import KNeighborsClassifier

from explorer.scene.scene import Probe
from explorer.ui.widgets.exportable import Drawable, Tabular, chart_painting
from explorer.ui.widgets.pictures import painted_image
from tests.driving import pixels_of
from tests.ui.window.conftest import picture_options


def pasted():
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


def test_ctrl_c_copies_what_has_the_focus(app, table):
    app.window.opener.open_path(table)
    app.store.tune("k", k=1)
    app.settle()
    app.menu("table")
    app.workspace.table.view.setFocus()
    app.press("Ctrl+C")
    assert pasted()[0] == ["row", "width", "height", "kind", "predicted"]
    assert pasted()[-1] == ["6", "9", "2", "'=1+1", "'=1+1"]
    app.store.select(np.array([1, 2]))
    app.settle()
    app.press("Ctrl+C")
    assert [line[0] for line in pasted()] == ["row", "2", "3"]
    app.canvas.setFocus()
    app.press("Ctrl+C")
    assert QApplication.clipboard().image().height() == 1080


def test_a_right_click_offers_the_formats(app):
    app.store.set("Pin", probe=Probe({"x": 0.0, "y": 0.0}))
    app.settle()
    neighbours = app.control("Neighbours").viewport()
    spot = QPoint(20, 20)
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(
        neighbours, QContextMenuEvent(reason, spot, neighbours.mapToGlobal(spot))
    )
    app.settle()
    menu = QApplication.activePopupWidget()
    actions = {action.text(): action for action in menu.actions()}
    assert list(actions) == ["Copy as cells", "Copy as Markdown", "Copy as LaTeX", "Save as CSV…"]
    menu.close()
    actions["Copy as Markdown"].trigger()
    assert QApplication.clipboard().text().startswith("| ")


def test_the_curve_is_saved_with_its_numbers(app, replies, tmp_path):
    app.menu("export-chart")
    assert "No chart is showing" in app.banner
    app.store.choose("scores-first", "curve")  # the uppermost chart is the one that is offered
    app.tab("scores")
    app.canvas.setFocus()  # a click on the chart would change k
    replies(picture_options(".svg", (900, 600), dark=True), tmp_path / "curve", tmp_path / "curve")
    app.menu("export-chart")
    app.menu("export-numbers")
    root = ElementTree.parse(tmp_path / "curve.svg").getroot()
    assert root.get("viewBox") == "0 0 900 600"
    assert {"k = 5", "cross-validated"} <= {text.strip() for text in root.itertext()}
    with (tmp_path / "curve.csv").open() as file:
        lines = {line["k"]: line for line in csv.DictReader(file)}
    problem = app.store.fit.problem
    right = KNeighborsClassifier(7).fit(problem.vectors, problem.labels)
    assert float(lines["7"]["training error"]) == pytest.approx(
        1 - right.score(problem.vectors, problem.labels)
    )


@pytest.mark.parametrize("tab", ["why", "scores", "kd-tree", "weights", "diagram"])
def test_every_table_and_chart_can_be_taken_out(app, tab):
    if entry := {"scores": "roc", "diagram": "dt"}.get(tab):
        app.menu(entry)
    app.store.set("Pin", probe=Probe({"x": 0.0, "y": 0.0}))
    app.settle()
    panel = app.tab(tab)
    app.build_every_section()
    for widget in panel.findChildren(QWidget):
        if isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
            assert isinstance(widget, Tabular) or widget.window() is not app.window
        if isinstance(widget, Drawable) and widget.isVisible():
            assert widget.text_table().count
            image = pixels_of(painted_image(*chart_painting(widget, QSize(600, 400), True)))
            assert tuple(image[0, 0]) == (0x1B, 0x1E, 0x23)
            assert len(np.unique(image.reshape(-1, 3), axis=0)) > 20
