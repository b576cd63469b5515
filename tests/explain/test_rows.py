from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from explorer.algorithms.forest.learner import RandomForest
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.core.dataset import Column, new_dataset
from explorer.core.errors import InputError
from explorer.core.settings import Validation
from explorer.explain.rows import explain_row
from explorer.scene.edits.holdout import hold_out
from explorer.scene.features import best_pair
from explorer.scene.opening import sample_scene, table_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from tests.ui.panels.scoring import scene_of

POINTS = np.random.default_rng(1).normal(size=(30, 2)) * (1, 50)
POINTS[[3, 11, 20], [0, 1, 0]] = np.nan
LABELS = np.array(list("ABC") * 10)


def gappy(settings, missing="fill", **features):
    scene = scene_of(POINTS, LABELS.tolist())
    features = replace(scene.features, missing=missing, **features)
    return replace(scene, models=(settings,), features=features)


def test_a_row_has_the_neighbours_and_distances_of_a_pipeline_fitted_to_the_other_folds():
    fits = fit_scene(gappy(Knn(3, normalize="zscore")))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(POINTS, LABELS):
        steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        knn = KNeighborsClassifier(3).fit(steps.fit_transform(POINTS[train]), LABELS[train])
        answers = knn.kneighbors(steps.transform(POINTS[test]))
        for row, distances, near in zip(test, *answers, strict=True):
            (why,) = explain_row(fits, Validation(), row + 1).explanations
            numbers = why.fit.problem.data.row_numbers[why.deciding_rows]
            assert numbers.tolist() == (train[near] + 1).tolist()
            assert why.vote.distances == pytest.approx(distances)


def documents():
    scene = sample_scene("reviews")
    return scene.with_data(scene.data.take(np.arange(0, len(scene.data), len(scene.data) // 30)))


def choosing_a_pair():
    """On coin flips, the folds choose different pairs."""
    names = tuple("abcde")
    values = np.random.default_rng(2).normal(size=(5, 30))
    columns = [Column(name, "number", each) for name, each in zip(names, values, strict=True)]
    scene = table_scene(new_dataset("Flips", columns, "class", LABELS.tolist()))
    x, y = best_pair(scene.data, names)
    return replace(scene, features=replace(scene.features, x=x, y=y, chosen_from=names))


@pytest.mark.parametrize(
    ("scene", "validation"),
    [
        (gappy(Knn(1, normalize="minmax")), Validation("loo")),
        (gappy(Knn(2), missing="drop"), Validation(3, seed=4, max_train_size=9)),
        (gappy(Knn(1, condense=True), projection=True), Validation()),
        (hold_out(gappy(Svm(kernel="rbf", normalize="zscore")), 0.2), Validation(4)),
        (replace(gappy(RandomForest(3)), validation=Validation(seed=2)), Validation(seed=2)),
        (documents(), Validation()),
        (choosing_a_pair(), Validation()),
    ],
)
def test_every_row_gets_the_prediction_that_was_counted(scene, validation):
    (fit,) = fit_scene(scene)
    scores, problem = cross_validated(training_scores(fit), validation), fit.problem
    for rows, counted in (
        (problem.train, scores.cv_predictions),
        (problem.test, scores.predictions),
    ):
        for row in rows:
            (why,) = explain_row([fit], validation, problem.data.row_numbers[row]).explanations
            if not why.hint:  # a document may share no term with the others
                assert why.fit.class_names[why.winner] == scores.class_names[counted[row]]


@pytest.mark.parametrize(
    ("number", "reason"), [(31, "no row 31: the rows run from 1 to 30"), (4, "Row 4 is left out")]
)
def test_a_row_that_has_no_prediction_is_refused(number, reason):
    with pytest.raises(InputError, match=reason):
        explain_row(fit_scene(gappy(Knn(), missing="drop")), Validation(), number)
