from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.forest.learner import RandomForest
from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Validation
from explorer.core.wording import percent
from explorer.learn.evaluation.folds import fold_of_each_row
from explorer.scene.edits.holdout import hold_out
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from explorer.scene.stages.shown_fold import shown_fold
from tests.driving import pixels_of
from tests.ui.canvas.drawn import Shot, captions, legend, scene_of
from tests.ui.panels.scoring import FOLDS, arrays
from tests.ui.panels.working import click_cell

pytestmark = pytest.mark.usefixtures("short_curves")

MOONS = sample_scene("moons")
X, Y = arrays(MOONS)


def penguins(**features):
    scene = sample_scene("penguins")
    columns = (*scene.features.columns[:3], "island", "sex")
    return scene.with_features(replace(scene.features, columns=columns, missing="fill", **features))


@pytest.mark.parametrize(
    ("scene", "validation"),
    [
        (
            hold_out(MOONS.with_model(0, Knn(1, normalize="zscore", condense=True)), 0.3),
            Validation(3, 4, 50),
        ),
        (penguins(use_all=True).with_model(0, RandomForest(3)), Validation(3, 1)),
        (penguins(projection=True), Validation(3)),
        (sample_scene("reviews"), Validation(3)),
        (scene_of(X[:8], Y[:8], Knn(3, threshold=0.2)), Validation("loo")),
    ],
)
def test_the_folds_that_are_shown_are_those_that_are_scored(scene, validation):
    fits = fit_scene(replace(scene, validation=validation))
    problem, scores = fits[0].problem, cross_validated(training_scores(fits[0]), validation)
    folds, predicted = fold_of_each_row(problem.examples, validation), {}
    for index in range(folds.max() + 1):
        (fit,) = shown_fold(fits, validation, folds, index).fits
        own = fit.problem
        predicted |= zip(own.data.row_numbers[own.test], fit.predictions()[own.test], strict=True)
        assert not set(own.data.row_numbers) & set(problem.data.row_numbers[problem.test])
    rows = problem.train
    assert predicted == dict(
        zip(problem.data.row_numbers[rows], scores.cv_predictions[rows], strict=True)
    )


def assert_regions_of(app, rows, k):
    shot = Shot(app)
    sample = np.arange(0, len(shot.positions), 7)
    names = shot.names()[sample]
    expected = KNeighborsClassifier(k).fit(X[rows], Y[rows]).predict(shot.positions[sample])
    assert (names != "").mean() > 0.7 and (names == expected)[names != ""].all()


def test_each_fold_has_its_own_boundary_hollow_points_and_score(launch):
    app = launch(MOONS.with_model(0, Knn(1)))
    app.menu("fold-steps")
    steps, expected = (
        app.tab("scores").sections["fold-by-fold"].content,
        cross_val_score(KNeighborsClassifier(1), X, Y, cv=FOLDS),
    )
    table = steps.table.text_table()
    assert [table.line(n)[2] for n in range(6)] == list(map(percent, [*expected, expected.mean()]))
    app.push("Next fold")
    train, test = list(FOLDS.split(X, Y))[1]
    assert_regions_of(app, train, 1)
    assert app.canvas.state().scene.data.held_out.nonzero()[0].tolist() == test.tolist()
    assert "Fold 2 of 5" in captions(app) and f"({percent(expected[1])})" in captions(app)
    assert "test point" in legend(app) and app.store.history.undo_label is None
    app.type_into("k value", "9")
    assert_regions_of(app, train, 9)
    click_cell(app, steps.table, 5)
    assert_regions_of(app, slice(None), 9)
    assert not captions(app)


def test_an_export_shows_the_fold(app):
    pictures = []
    for step in (lambda: None, lambda: app.menu("fold-steps"), lambda: app.tab("why")):
        step()
        app.canvas.setFocus()
        app.press("Ctrl+C")
        pictures.append(pixels_of(QApplication.clipboard().image()))
    before, fold, after = pictures
    assert np.array_equal(before, after) and (before != fold).any(axis=2).mean() > 0.01


def test_editing_the_points_goes_back_to_them_all(app):
    app.menu("fold-steps")
    app.click((2, 1.8))
    assert len(app.scene.data) == 201 and app.canvas.state().scene is app.scene
    assert (
        app.tab("scores")
        .sections["fold-by-fold"]
        .content.table.text_table()
        .line(5)[1]
        .endswith("of 201")
    )


def test_too_few_rows_are_told(launch):
    app = launch(scene_of(X[:6], "AAABBB"))
    app.menu("fold-steps")
    steps = app.tab("scores").sections["fold-by-fold"].content
    assert "too few for 5 folds" in steps.sentence.text() and not steps.player.isVisible()
    app.push("Use leave-one-out")
    assert "Fold 1 of 6" in captions(app)
