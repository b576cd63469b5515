from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from explorer.algorithms.knn.learner import Knn
from explorer.core.dataset import UNLABELLED
from explorer.core.settings import Validation
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.rows import add_points, relabel, set_values
from explorer.scene.opening import blank_scene, sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from tests.scene.small_fits import points_fit

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def scored(scene, settings):
    return cross_validated(
        training_scores(fit_scene(scene.with_model(0, settings))[0]), Validation()
    )


def test_iris_at_k_1_follows_the_tie_rule_in_exact_arithmetic():
    scores = scored(sample_scene("iris"), Knn(1))
    problem = scores.fit.problem
    millimetres, labels = np.rint(problem.vectors * 10).astype(int), problem.labels
    expected = np.empty_like(labels)
    for train, test in FOLDS.split(millimetres, labels):
        squares = ((millimetres[test, None] - millimetres[train]) ** 2).sum(axis=2)
        expected[test] = labels[train][squares.argmin(axis=1)]
    assert scores.cv_predictions.tolist() == expected.tolist()
    assert (scores.train_score, scores.cv_score, scores.baseline) == (0.92, 0.74, 1 / 3)
    assert "92%, not 100%, because 12 rows are stacked" in scores.notes[0]
    assert scores.ties_met
    assert "Some rows tie" in scores.notes[1]


def test_k_1_overfits_the_moons_without_any_surprise():
    one, many = (scored(sample_scene("moons"), Knn(k)) for k in (1, 15))
    assert one.train_score == 1
    assert one.cv_score < many.cv_score
    assert one.notes == many.notes == ()


def test_distance_votes_are_perfect_in_training_and_say_why():
    scores = scored(sample_scene("moons"), Knn(25, "distance"))
    assert scores.train_score == 1
    assert "100% at every k" in scores.notes[0]


def test_a_zero_vector_is_not_blamed_on_stacking():
    scene = add_points(blank_scene(), np.array([[1.0, 0]]), 0)
    scene = add_points(scene, np.array([[0.0, 1], [0, 0]]), 1)
    (note,) = scored(scene, Knn(1, metric="cosine")).notes
    assert "1 row is all zeros" in note
    assert "in line" not in note


def test_held_out_missing_and_unlabelled_rows_reach_no_fit():
    scene = hold_out(sample_scene("moons"), 0.25)
    outlier = np.flatnonzero(scene.data.held_out)[:1]
    scene = set_values(scene, outlier, {"x": 1000.0})
    scene = relabel(set_values(scene, np.array([5]), {"y": np.nan}), np.array([9]), UNLABELLED)
    scene = scene.with_features(replace(scene.features, missing="drop"))
    scores = scored(scene, Knn(3, normalize="minmax"))
    problem = scores.fit.problem
    assert not {5, 9} & {*problem.train, *problem.test}
    train = problem.vectors[problem.train], problem.labels[problem.train]
    twin = make_pipeline(MinMaxScaler(), KNeighborsClassifier(3)).fit(*train)
    assert scores.train_score == twin.score(*train)
    assert scores.test_score == twin.score(
        problem.vectors[problem.test], problem.labels[problem.test]
    )
    expected = cross_val_predict(twin, *train, cv=FOLDS)
    assert scores.cv_predictions[problem.train].tolist() == expected.tolist()
    assert set(np.delete(scores.cv_predictions, problem.train)) == {UNLABELLED}


@pytest.mark.parametrize("kind", ["training", "cross-validated", "test"])
def test_every_cell_leads_back_to_its_rows(kind):
    scores = scored(hold_out(sample_scene("penguins"), 0.3), Knn(9))
    confusion, problem = scores.confusion(kind), scores.fit.problem
    accuracies = (scores.train_score, scores.cv_score, scores.test_score)
    assert confusion.accuracy == accuracies[scores.available.index(kind)]
    predictions = scores.cv_predictions if kind == "cross-validated" else scores.predictions
    for (true, predicted), count in np.ndenumerate(confusion.counts):
        rows = scores.cell_rows(kind, true, predicted)
        assert len(rows) == count
        assert np.all((problem.labels[rows] == true) & (predictions[rows] == predicted))
        assert np.all(problem.data.held_out[rows] == (kind == "test"))


def test_new_folds_replace_the_old_results():
    scores = scored(sample_scene("iris"), Knn(1))
    assert cross_validated(scores, Validation(10)).notes == scores.notes
    impossible = cross_validated(scores, replace(scores.validation, folds=51))
    assert (impossible.cv_score, impossible.available) == (None, ("training",))
    assert "too few for 51 folds" in impossible.hint


def test_a_k_above_the_rows_of_a_fold_is_mentioned():
    assert "only 160 rows" in scored(sample_scene("moons"), Knn(180)).notes[-1]


def test_an_empty_scene_has_a_hint_and_no_scores():
    scores = scored(blank_scene(), Knn())
    assert (scores.train_score, scores.baseline, scores.available) == (None, None, ())
    assert scores.confusion("training").counts.size == 0
    assert scores.hint == scores.fit.hint != ""


@pytest.mark.parametrize(("k", "beats"), [(1, True), ("all", False)])
def test_a_score_no_better_than_the_baseline_is_called_that(k, beats):
    fit = points_fit([(x, 0) for x in [*range(10), *range(50, 55)]], "A" * 10 + "B" * 5, Knn(k))
    scores = cross_validated(training_scores(fit), Validation())
    assert scores.beats_baseline is beats
    assert any("no better than the baseline" in note for note in scores.notes) is not beats
