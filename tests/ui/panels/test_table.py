import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.learner import Knn
from explorer.ui.panels.data.table_model import TableModel
from tests import reference
from tests.ui.panels.working import click_cell, cloud


@pytest.fixture
def opened(launch):
    def opened(scene):
        app = launch(scene)
        app.menu("table")
        return app, app.workspace.table

    return opened


def cells(table, row, kind):
    places = [place for place, field in enumerate(table.model.fields) if field.kind == kind]
    return [table.model.index(row, place).data() for place in places]


def start_typing(app, table, row, column, text):
    click_cell(app, table.view, row, column)
    QTest.keyClicks(table.view, text[0])
    QTest.keyClicks(QApplication.focusWidget(), text[1:])
    app.settle()


def type_over(app, table, row, column, text):
    start_typing(app, table, row, column, text)
    app.press("Return")


def test_min_max_shows_the_worked_figures_and_their_formula(opened):
    app, table = opened("min-max")
    worked = {
        1: [0.303, 0.150, 0.016, 0.269, 0.233, 0.630, 1, 0.250, 0.416, 0.513],
        5: [0.525, 0.300, 0.850, 1, 0.958, 0, 0.333, 0.423, 0.449, 0.382],
    }
    for row, figures in worked.items():
        shown = list(map(float, cells(table, row, "normalized")))
        assert shown == pytest.approx(figures, abs=5.1e-4)
    click_cell(app, table.view, 1, 2)
    assert table.formula.text().endswith("= (13.5 − 10.5) / (20.4 − 10.5) = 0.303")


def test_the_novels_are_shown_at_unit_length(opened):
    _, table = opened("novels")
    assert [cells(table, row, "normalized") for row in range(3)] == [
        ["0.9961", "0.0866", "0.0173"],
        ["0.9928", "0.1198", "0.0000"],
        ["0.8474", "0.4661", "0.2542"],
    ]


def test_predictions_are_those_of_brute_force(opened):
    scene, points, labels = cloud()
    _, table = opened(scene)
    shown = [cells(table, row, "predicted")[0] for row in range(40)]
    assert shown == reference.knn_predict(points, labels, points, Knn()).tolist()


def test_the_selection_is_shared_both_ways(opened):
    scene, points, _ = cloud(probe=None)
    app, table = opened(scene)
    click_cell(app, table.view, 3)
    click_cell(app, table.view, 30, modifier=Qt.KeyboardModifier.ControlModifier)
    assert app.store.selected_rows().tolist() == [3, 30]
    header = table.view.verticalHeader()
    point = header.rect().topLeft()
    point.setY(header.sectionViewportPosition(29) + 8)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)
    app.settle()
    assert app.store.selected_rows().tolist() == [29]
    app.menu("select-all")
    assert len(table.view.selectionModel().selectedRows()) == 40
    app.store.select(np.array([5, 6, 20]))
    app.settle()
    assert sorted(each.row() for each in table.view.selectionModel().selectedRows()) == [5, 6, 20]
    app.press("Del", table.view)
    assert app.store.positions.tolist() == np.delete(points, [5, 6, 20], axis=0).tolist()
    assert table.model.headerData(5, Qt.Orientation.Vertical) == "8"


def test_typing_edits_values_and_classes(opened):
    scene, points, _ = cloud()
    app, table = opened(scene)
    type_over(app, table, 2, 0, "1.75")
    assert app.store.positions[2].tolist() == [1.75, points[2, 1]]
    assert app.store.view.label == 0
    type_over(app, table, 2, 0, "many")
    assert cells(table, 2, "raw")[0] == "1.75"
    type_over(app, table, 4, 2, "<=50K")
    assert app.scene.data.class_names()[4] == cells(table, 4, "class")[0] == "<=50K"
    app.menu("undo")
    app.menu("undo")
    assert app.store.positions.tolist() == points.tolist()
    assert app.scene.data.classes == scene.data.classes


def test_new_results_do_not_wipe_out_typing(opened):
    app, table = opened(cloud()[0])
    start_typing(app, table, 2, 0, "1.7")
    app.store.scored.emit()
    QTest.keyClicks(QApplication.focusWidget(), "5")
    app.settle()
    app.press("Return")
    assert cells(table, 2, "raw")[0] == "1.75"


def test_a_large_table_shows_any_selection_and_reads_only_the_rows_in_view(opened, monkeypatch):
    asked, flags = set(), TableModel.flags
    monkeypatch.setattr(
        TableModel, "flags", lambda model, index: asked.add(index.row()) or flags(model, index)
    )
    app, table = opened(cloud(NaiveBayes(), count=30_000)[0])
    app.menu("select-all")
    table.grab()
    assert len(asked) < 100
    app.store.select(np.arange(0, 30_000, 2))
    app.settle()
    tints = [table.model.index(r, 0).data(Qt.ItemDataRole.BackgroundRole) for r in (29_998, 29_999)]
    assert [tint is not None for tint in tints] == [True, False]
    type_over(app, table, 29_999, 1, "8")
    assert app.store.positions[-1, 1] == 8
