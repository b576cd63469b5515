import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSlider, QLabel, QWidget
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from explorer.scene.opening import blank_scene
from explorer.ui.widgets.controls import DropDown, Field
from explorer.ui.widgets.section import CollapsibleSection
from tests.ui.panels.scoring import FOLDS, arrays, click_on, scene_of, shown, validated


def near(share):
    return pytest.approx(share, abs=0.00051)


@pytest.mark.usefixtures("short_curves")
def test_show_overfitting_scores_both_models_and_names_the_one_that_overfits(app):
    app.menu("overfit")
    X, y = arrays(app.scene)
    for side, k in enumerate((1, 15)):
        model = KNeighborsClassifier(k)
        assert shown(app, "train_score", side) == near(model.fit(X, y).score(X, y))
        assert shown(app, "cv_score", side) == near(validated(model, X, y))
    panel = app.tab("scores")
    assert panel.verdict.text().startswith("The left model overfits")
    assert panel.table.baseline.text() == "Baseline (always A): 50%"


def test_no_model_is_said_to_overfit_where_k_1_does_as_well(launch):
    points = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([[0], [20]], 20, axis=0)
    app = launch(scene_of(points, ["A"] * 20 + ["B"] * 20))
    app.menu("overfit")
    assert shown(app, "cv_score") == 1
    assert not app.tab("scores").verdict.isVisible()


@pytest.mark.usefixtures("short_curves")
def test_the_two_surprises_are_explained(launch):
    app = launch("iris")
    panel = app.tab("scores")
    app.type_into("k value", "1")
    assert shown(app, "train_score") == 0.92
    assert "12 rows are stacked" in panel.notes.text()
    app.menu("sample-moons")
    app.type_into("k value", "30")
    app.choose("Votes", "distance")
    assert shown(app, "train_score") == 1
    assert "100% at every k" in app.tab("scores").notes.text()


@pytest.mark.usefixtures("short_curves")
def test_the_figures_that_textbooks_ask_for_stand_under_their_names(app):
    app.menu("leave-one-out")
    panel, (X, y) = app.tab("scores"), arrays(app.scene)
    predicted = cross_val_predict(KNeighborsClassifier(5), X, y, cv=LeaveOneOut())
    (true_no, _), (_, true_yes) = confusion_matrix(y, predicted)  # of 100 rows each
    assert true_no != true_yes
    assert panel.rates.text() == (
        f"Sensitivity (recall of B): {true_yes}%\nSpecificity (recall of A): {true_no}%"
    )
    right = true_no + true_yes
    assert panel.table.counts[0, "cv_score"].text() == f"{right} of 200\nerror {100 - right / 2:g}%"
    assert "leave-one-out\naccuracy" in [each.text() for each in panel.table.findChildren(QLabel)]
    app.menu("sample-iris")
    assert not app.tab("scores").rates.isVisible()


@pytest.mark.usefixtures("short_curves")
def test_held_out_points_are_scored_and_kept_from_the_folds(app):
    panel = app.tab("scores")
    assert not panel.table.figures[0, "test_score"].isVisible()
    app.push("Held-out points and folds")
    app.type_into("Held-out share value", "30")
    (X, y), test = arrays(app.scene), app.scene.data.held_out
    assert np.unique(y[test], return_counts=True)[1].tolist() == [30, 30]
    model = KNeighborsClassifier(5).fit(X[~test], y[~test])
    assert shown(app, "test_score") == near(model.score(X[test], y[test]))
    assert shown(app, "cv_score") == near(validated(model, X[~test], y[~test]))
    assert (
        panel.sections["validation"].content.counts.text() == "140 rows to train on, 60 to test on."
    )
    app.choose("Folds", "loo")
    assert shown(app, "cv_score") == near(validated(model, X[~test], y[~test], LeaveOneOut()))
    app.type_into("Seed value", "7", panel)
    assert app.scene.data.held_out.sum() == 60
    assert (app.scene.data.held_out != test).any()


def test_a_share_of_over_a_hundred_is_refused_in_per_cent(app, qtbot):
    app.tab("scores")
    app.push("Held-out points and folds")
    with qtbot.waitSignal(app.store.told) as told:
        app.type_into("Held-out share value", "150")
    assert "per cent" in told.args[0]
    assert not app.scene.data.held_out.any()


def test_a_cell_of_the_confusion_matrix_selects_its_points(app):
    grid, (X, y) = app.tab("scores").grid, arrays(app.scene)
    predicted = cross_val_predict(KNeighborsClassifier(5), X, y, cv=FOLDS)
    assert grid.confusion.counts.tolist() == confusion_matrix(y, predicted).tolist()
    click_on(app, grid, grid.cell_rect(1, 0).center().toPoint())
    rows = np.flatnonzero((y == "B") & (predicted == "A"))
    assert app.store.selected_rows().tolist() == rows.tolist()
    assert grid.accessibleDescription() == f"{len(rows)} rows of class B, predicted as A."
    QTest.keyClick(grid, Qt.Key.Key_Right)
    app.settle()
    assert len(app.store.selected_rows()) == np.sum((y == "B") & (predicted == "B"))
    app.choose("Rows of the confusion matrix", "training")
    on_training = KNeighborsClassifier(5).fit(X, y).predict(X)
    assert grid.confusion.counts.tolist() == confusion_matrix(y, on_training).tolist()


@pytest.mark.usefixtures("short_curves")
def test_flipped_labels_and_noise_features_reach_the_scores(app):
    app.tab("scores")
    app.push("Experiments")
    before, (_, labels) = shown(app, "cv_score"), arrays(app.scene)
    app.menu("add-noise")
    X, y = arrays(app.scene)
    assert X.shape == (200, 7)
    assert shown(app, "cv_score") == near(validated(KNeighborsClassifier(5), X, y))
    assert shown(app, "cv_score") < before
    app.menu("undo")
    app.push("Flip some labels")
    assert np.sum(arrays(app.scene)[1] != labels) == 10
    plain = app.screenshot()
    app.push("Resample", app.tab("scores"))
    assert (app.screenshot() != plain).any(axis=2).mean() > 0.01


@pytest.mark.parametrize(
    ("scene", "hint"),
    [
        (blank_scene(), "no rows"),
        (scene_of([1, 1], ["A"]), "at least two"),
        (scene_of(np.ones((8, 2)), ["<=50K", "<b>x", "=1+1", "a&b"] * 2), "too few for 5 folds"),
    ],
)
def test_too_few_points_give_one_hint_on_every_curve(launch, scene, hint):
    app = launch(scene)
    panel = app.tab("scores")
    assert (panel.curve.note.text() + panel.notes.text()).count(hint) == 1
    for algorithm in ("knn", "svm", "dt", "nb"):
        app.menu(algorithm)
        for kind, _ in panel.curve.against.options:
            app.choose("Error against", kind)
            panel.grab()
            assert panel.table.figures[0, "cv_score"].text() == "–"
            assert panel.curve.note.isVisible()
            assert not panel.curve.best.isEnabled()


def test_a_hundred_classes_scroll_without_widening_the_tab(launch):
    points = np.random.default_rng(0).normal(size=(200, 2))
    app = launch(scene_of(points, [f"a long class name {row % 100}" for row in range(200)]))
    panel = app.tab("scores")
    assert panel.grid.width() > panel.width()
    assert panel.width() <= panel.parentWidget().width()


@pytest.mark.parametrize(("sample", "tab"), [("penguins", "scores"), ("reviews", "documents")])
def test_controls_are_named_explained_and_reached_from_top_to_bottom(launch, sample, tab):
    app = launch(sample)
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, DropDown, Field)
    for panel in (app.tab(tab), app.workspace.data):
        for fold in panel.findChildren(CollapsibleSection):
            fold.set_open(True)
            app.settle()
        app.settle()
        app.settle()
        reached, widget = [], app.canvas.nextInFocusChain()
        while widget is not app.canvas:
            tabbed = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isVisible()
            if tabbed and panel.isAncestorOf(widget) and isinstance(widget, kinds):
                reached.append(widget)
            widget = widget.nextInFocusChain()
        assert len(reached) > 3
        assert all(each.accessibleName() and each.toolTip() for each in reached)
        heights = [QWidget.mapTo(each, panel, each.rect().center()).y() for each in reached]
        assert np.diff(heights).min() > -8, [each.accessibleName() for each in reached]
