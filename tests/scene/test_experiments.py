import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.core.errors import InputError
from explorer.scene.edits.experiments import add_noise_features, flip_labels
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.rows import add_points
from explorer.scene.opening import blank_scene, sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.halves import disagreement, half_models


def test_noise_joins_the_features_in_use_on_their_scale():
    scene = sample_scene("iris").with_model(0, Knn(feature_weights=(1, 4)))
    noisy = add_noise_features(add_noise_features(scene, 2), 1)
    problem = fit_scene(noisy)[0].problem
    assert problem.names == (*scene.features.inputs, "noise 1", "noise 2", "noise 3")
    assert noisy.models[0].feature_weights == (1, 4, 1, 1, 1)
    spreads = problem.vectors.std(axis=0)
    assert np.all((spreads[1] < spreads[2:]) & (spreads[2:] < spreads[0]))
    correlations = np.corrcoef(np.column_stack([problem.vectors[:, 2:], problem.labels]).T)
    assert np.abs(correlations - np.eye(4)).max() < 0.3


def test_flipping_changes_that_share_of_the_training_rows_and_others_next_time():
    scene = hold_out(sample_scene("moons"), 0.5)
    once = flip_labels(scene, 0.1)
    first = once.data.labels != scene.data.labels
    second = flip_labels(once, 0.1).data.labels != once.data.labels
    assert first.sum() == second.sum() == 10
    assert np.any(first != second)
    assert not scene.data.held_out[first | second].any()
    assert flip_labels(scene, 0.1).data.labels.tolist() == once.data.labels.tolist()
    assert flip_labels(scene, 0) is scene


def test_experiments_that_cannot_be_done_say_why():
    with pytest.raises(InputError, match="not to documents"):
        add_noise_features(sample_scene("reviews"), 1)
    with pytest.raises(InputError, match="Add some points"):
        add_noise_features(blank_scene(), 1)
    with pytest.raises(InputError, match="two classes"):
        flip_labels(add_points(blank_scene(), np.eye(2), 0), 0.5)


def test_halves_share_no_row_never_see_test_rows_and_disagree_more_at_k_1():
    scene = hold_out(sample_scene("moons"), 0.2)
    shares = []
    for k in (1, 15):
        (fit,) = fit_scene(scene.with_model(0, Knn(k)))
        models, training = half_models(fit), fit.problem.vectors[fit.problem.train]
        assert [np.bincount(model.codes).tolist() for model in models] == [[40, 40]] * 24
        for first, second in zip(models[::2], models[1::2], strict=True):
            assert sorted([*first.vectors[:, 0], *second.vectors[:, 0]]) == sorted(training[:, 0])
        answers = [
            KNeighborsClassifier(k).fit(m.vectors, m.codes).predict(training) for m in models
        ]
        shares.append(disagreement(fit, models))
        assert shares[-1] == pytest.approx(np.not_equal(answers[::2], answers[1::2]).mean())
    assert shares[0] > 2 * shares[1]
