"""The program's choice of two columns, and the scores that come with it."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from explorer.algorithms.knn.learner import Knn
from explorer.core.dataset import Column, new_dataset
from explorer.core.settings import Validation
from explorer.explain.rows import explain_row
from explorer.learn.evaluation.curves import noise_curve, sweep
from explorer.learn.evaluation.folds import fold_of_each_row
from explorer.scene.edits.choices import choose_axis
from explorer.scene.edits.classes import choose_class_column
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.pair import with_best_pair
from explorer.scene.edits.rows import delete_rows
from explorer.scene.opening import table_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.pairs import ranked_pairs
from explorer.scene.stages.scores import cross_validated, training_scores
from explorer.scene.stages.shown_fold import shown_fold
from explorer.scene.storage.file import load_scene, save_scene
from tests.learn.labelled import splitter


def scene_of(table, labels):
    columns = [Column(f"col {i}", "number", each.astype(float)) for i, each in enumerate(table.T)]
    return table_scene(new_dataset("table", columns, "class", [str(each) for each in labels]))


def coin_flips(seed=0, rows=60, columns=20):
    return np.random.default_rng(seed).normal(size=(rows, columns)), np.arange(rows) % 2


def chosen(table, labels):
    return [int(name[4:]) for name in with_best_pair(scene_of(table, labels)).features.inputs]


def scores_of(scene):
    return cross_validated(training_scores(fit_scene(scene)[0]), scene.validation)


@pytest.mark.parametrize(("rows", "columns"), [(200, 40), (5000, 12)])
def test_a_pair_is_found_whose_columns_say_nothing_alone(rows, columns):
    table, _ = coin_flips(0, rows, columns)
    labels = (table[:, 3] * table[:, 9] > 0).astype(int)
    order = np.argsort(labels)  # a file that is sorted by class
    assert chosen((table * 10.0 ** (np.arange(columns) % 7))[order], labels[order]) == [3, 9]


def test_a_wide_table_with_gaps_and_constant_columns():
    table, labels = coin_flips(1, 150, 400)
    table[:, [250, 399]] += 2 * labels[:, None]
    table[::9, 250], table[:, 0], table[:, 1] = np.nan, 7, np.nan
    assert chosen(table, labels) == [250, 399]


def test_many_values_are_preferred_unless_few_tell_far_more():
    table, labels = coin_flips(2, 400, 4)
    table[:, :3] += labels[:, None]
    table[:, 0] = table[:, 0] > 0.5
    assert chosen(table, labels) == [1, 2]
    table[:, 0] = labels
    assert 0 in chosen(table, labels)


def test_a_column_that_numbers_the_rows_is_not_chosen():
    table, labels = coin_flips(columns=5)
    table[:, 2] = np.arange(60)
    assert 2 not in chosen(table, np.sort(labels))


@pytest.mark.parametrize(("columns", "classes"), [(2, 2), (5, 1)])
def test_with_nothing_to_choose_the_scene_stays(columns, classes):
    scene = scene_of(coin_flips(columns=columns)[0], np.arange(60) % classes)
    assert with_best_pair(scene) is scene


def test_the_ratings_are_scikit_learns_and_the_first_pair_is_the_chosen_one():
    table, labels = coin_flips(columns=4)
    table *= [1, 3, 10, 30]
    scene = scene_of(table, labels)
    pairs = ranked_pairs(scene.data)
    assert (pairs[0].x, pairs[0].y) == with_best_pair(scene).features.inputs
    for pair in pairs:
        points = table[:, [int(pair.x[4:]), int(pair.y[4:])]]
        both = [  # given None, it scores each training row by the others
            KNeighborsClassifier().fit(each, labels).score(None, labels)
            for each in (points, scale(points))
        ]
        assert pair.accuracy == pytest.approx(np.mean(both))


def test_each_fold_is_scored_on_the_pair_that_its_training_rows_choose():
    table, labels = coin_flips()
    scene = with_best_pair(scene_of(table, labels))
    scores, expected = scores_of(scene), np.empty(60, int)
    folds = fold_of_each_row(scores.fit.problem.examples, scene.validation)
    for index, (train, test) in enumerate(splitter(scene.validation).split(table, labels)):
        points = table[:, chosen(table[train], labels[train])]
        model = KNeighborsClassifier().fit(points[train], labels[train])
        expected[test] = model.predict(points[test])
        fold = shown_fold([scores.fit], scene.validation, folds, index)
        assert fold.scores[0].test_score == np.mean(expected[test] == labels[test])
        assert fold.fits[0].problem.axis_names == scene.features.inputs
    assert scores.cv_predictions.tolist() == expected.tolist()
    examples = scores.fit.problem.examples
    curve = sweep(examples, Knn(), "k", scene.validation, values=[5])
    assert (curve.train[0], curve.validation[0]) == (scores.train_score, scores.cv_score)
    noisy = noise_curve(examples, Knn(), scene.validation, counts=[0, 2])
    assert noisy.validation[0] == scores.cv_score


def test_on_coin_flips_the_choice_gains_nothing_and_the_note_says_why():
    honest, kept = [], []
    for seed in range(8):
        scene = with_best_pair(scene_of(*coin_flips(seed)))
        scores = scores_of(scene)
        own = scores_of(choose_axis(scene, 0, scene.features.x))
        honest.append(scores.cv_score)
        kept.append(own.cv_score)
        assert f"every fold gives {100 * own.cv_score:.3g}%" in " ".join(scores.notes)
    assert np.mean(honest) == pytest.approx(0.5, abs=0.05)
    assert np.mean(kept) > 0.63


def test_rows_held_out_afterwards_score_the_pair_that_the_others_choose():
    table, labels = coin_flips()
    opened = with_best_pair(scene_of(table, labels))
    scene = hold_out(opened, 0.4)
    test = scene.data.held_out
    points = table[:, chosen(table[~test], labels[~test])]
    assert scene.features == opened.features != with_best_pair(scene).features
    model = KNeighborsClassifier().fit(points[~test], labels[~test])
    scores = scores_of(scene)
    assert scores.predictions[test].tolist() == model.predict(points[test]).tolist()
    problem = scores.fit.problem
    curve = sweep(
        problem.examples, Knn(), "k", Validation(), values=[5], test=problem.test_examples
    )
    assert curve.test[0] == scores.test_score == model.score(points[test], labels[test])
    assert "The training rows alone choose" in " ".join(scores.notes)


def test_edits_leave_the_axes_and_the_users_own_choice_ends_the_programs(tmp_path):
    table, labels = coin_flips()
    table[:, 19] = np.arange(60) % 3
    scene = with_best_pair(scene_of(table, labels))
    x, y = scene.features.inputs
    fewer = delete_rows(scene, np.arange(30))
    save_scene(tmp_path / "scene.json", fewer)
    assert load_scene(tmp_path / "scene.json").features == scene.features
    assert choose_axis(scene, 0, y).features.chooses_pair  # only swapped
    for own in (
        choose_axis(scene, 0, x),
        choose_class_column(scene, "col 19"),
        scene.with_model(0, Knn(feature_weights=(1, 2))),
    ):
        assert own.features == replace(own.features, x=x, y=y, chosen_from=())
    assert choose_class_column(scene, x).features.y == y


def test_a_row_is_explained_by_the_pair_that_scored_it():
    scene = hold_out(with_best_pair(scene_of(*coin_flips())), 0.4)
    scores = scores_of(scene)
    counted = np.where(scene.data.held_out, scores.predictions, scores.cv_predictions)
    assert scores.fit.problem.test_pair
    for row in range(60):
        (why,) = explain_row([scores.fit], scene.validation, row + 1).explanations
        assert why.winner == counted[row]
