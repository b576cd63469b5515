import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.core.wording import percent
from explorer.scene.opening import blank_scene
from explorer.scene.storage.file import save_scene
from tests.ui.panels.scoring import arrays, click_on, validated
from tests.ui.panels.working import click_cell

pytestmark = pytest.mark.usefixtures("short_curves")

KS = (15, 1, 3)


@pytest.fixture
def runs(app):
    for k in KS:
        app.store.tune("k", k=k)
        app.settle()
        app.press("Ctrl+K")
    return app.tab("scores").sections["kept-results"].content


def expected(app, k):
    return percent(validated(KNeighborsClassifier(k), *arrays(app.scene)))


def sort_by(app, table, column):
    header = table.horizontalHeader()
    click_on(app, header.viewport(), QPoint(header.sectionPosition(column) + 12, 8))
    return [run.scene.models[0].k for run in table.runs]


def test_the_table_is_sorted_and_copied(app, runs):
    assert sort_by(app, runs.table, 1) == [1, 3, 15]
    best_first = sorted(KS, key=lambda k: expected(app, k), reverse=True)
    assert sort_by(app, runs.table, 3) == best_first
    assert sort_by(app, runs.table, 3) == best_first[::-1]
    runs.table.setFocus()
    app.press("Ctrl+C")
    head, *lines = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    copied = [dict(zip(head, line, strict=True)) for line in lines]
    assert [(each["model"], each["cross-validated accuracy"]) for each in copied] == [
        (f"kNN, k = {k}", expected(app, k)) for k in best_first[::-1]
    ]


def test_a_click_goes_back_to_the_points_too_and_can_be_undone(app, runs):
    data = app.scene.data
    app.click((2, 1.8))
    click_cell(app, runs.table, 0)
    assert app.scene.data is data and app.scene.models == (Knn(15),)
    app.menu("undo")
    assert len(app.scene.data) == 201 and not runs.table.selectionModel().hasSelection()


def test_results_are_saved_with_their_own_table_and_not_listed_under_another(app, runs, tmp_path):
    assert runs.source.text() == "On Moons, predicting class"
    score = expected(app, 1)
    app.click((2, 1.8))
    app.store.history.mark_saved(tmp_path / "mine.json")
    save_scene(tmp_path / "mine.json", app.scene)
    app.window.opener.open_sample("iris")
    app.settle()
    assert not runs.table.runs and not app.store.history.unsaved
    app.press("Ctrl+K")
    assert runs.source.text().startswith("On Iris") and app.store.history.unsaved
    app.menu("undo")
    app.window.opener.open_path(tmp_path / "mine.json")
    app.settle()
    assert runs.table.model().index(1, 3).data() == score and len(app.scene.data) == 201
    click_cell(app, runs.table, 1)
    assert app.scene.models == (Knn(1),) and len(app.scene.data) == 200
    assert len(app.scene.results) == 3


def test_a_result_is_kept_once_and_can_be_removed(app, runs):
    app.press("Ctrl+K")
    assert [run.number for run in app.scene.results] == [1, 2, 3]
    app.push("Remove", runs)
    app.menu("compare")
    app.push("Keep this result")
    assert [(run.number, run.side) for run in app.scene.results] == [(1, 0), (2, 0), (3, 0), (4, 1)]


def test_what_is_kept_is_what_was_asked_for_however_soon_it_changes(launch):
    app = launch()
    keep = app.window.menus.actions["keep-result"].trigger
    app.store.tune("k", k=1)
    keep()
    app.store.tune("k", k=99)
    app.settle()
    (run,) = app.scene.results
    assert (run.settings.full_title(), percent(run.scores["cross-validated"])) == (
        "kNN, k = 1",
        expected(app, 1),
    )


def test_without_a_model_there_is_a_reason(launch):
    app = launch(blank_scene())
    app.menu("keep-result")
    assert "no result to keep" in app.banner and not app.scene.results
