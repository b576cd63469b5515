"""'Probe this row', from a cell of the confusion matrix."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QSize

from explorer.algorithms.knn.learner import Knn
from explorer.scene.opening import sample_scene
from tests.ui.panels.scoring import click_on
from tests.ui.panels.working import click_cell

pytestmark = pytest.mark.usefixtures("short_curves")


def probe_a_mistake(app):
    """Returns the number of a row of class B that cross-validation gave to A."""
    app.menu("table")
    grid, table = app.tab("scores").grid, app.workspace.table
    click_on(app, grid, grid.cell_rect(1, 0).center().toPoint())
    row = int(app.store.selected_rows()[-1])
    click_cell(app, table.view, row)
    app.push("Probe this row")
    return app.scene.data.row_numbers[row]


def answer(app):
    why = app.store.explanation
    return why.fit.class_names[why.winner], why.fit.problem.data.row_numbers[why.deciding_rows[0]]


@pytest.fixture
def moons():
    return replace(sample_scene("moons"), models=(Knn(1),))


def test_the_table_the_canvas_and_the_tab_show_the_counted_prediction(launch, moons):
    app = launch(moons)
    number = probe_a_mistake(app)
    why = app.tab("why")
    assert why.verdict.text().startswith("A wins")
    assert f"Row {number}, of class B, is in fold" in why.notes.text()
    assert answer(app)[1] != number
    state = app.canvas.state()
    assert state.explanation.fit is state.fit is app.store.shown_fit
    assert len(state.fit.problem.train) == 160
    model = app.workspace.table.model
    assert model.text_table().headers[-1] == "cross-validated"
    assert model.index(number - 1, 3).data() == "A"


def test_the_fold_stays_through_settings_and_goes_with_the_probe(launch, moons):
    app = launch(moons)
    number = probe_a_mistake(app)
    app.menu("svm")
    assert app.canvas.state().fold.fits[0].settings.name == "svm"
    assert f"Row {number}," in app.tab("why").notes.text()
    app.menu("undo")
    app.push("Unpin")
    assert app.canvas.state().fold is None
    assert app.store.explanation is None
    app.menu("undo")
    assert answer(app)[0] == "A"
    app.click((0, 0))
    assert app.canvas.state().fold is None


def test_an_exported_picture_shows_the_same_fold_and_answer(launch, moons):
    app = launch(moons)
    probe_a_mistake(app)
    layout = app.window.exporter._layout(QSize(600, 400), dark=False)
    (picture,) = layout.picture(app.scene, app.store.fits).halves
    assert picture.state.explanation.fit is app.store.shown_fit
    assert picture.state.explanation.verdict == app.store.explanation.verdict


def test_from_the_training_matrix_the_row_votes_for_itself(launch, moons):
    app = launch(moons)
    number = probe_a_mistake(app)
    app.choose("Rows of the confusion matrix", "training")
    app.push("Probe this row")
    assert answer(app) == ("B", number)
    assert app.canvas.state().fold is None
