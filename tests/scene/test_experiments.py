import numpy as np
import pytest

from explorer.classifiers.knn.learner import Knn
from explorer.core.errors import InputError
from explorer.scene.edits.experiments import add_noise_features, flip_labels
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.rows import add_points
from explorer.scene.fit import fit_scene
from explorer.scene.opening import blank_scene, sample_scene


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
    assert bootstrap_models(fit_scene(blank_scene())[0]) == []


def test_resampled_models_disagree_more_at_k_1_and_never_see_test_rows():
    scene = hold_out(sample_scene("moons"), 0.2)
    unsettled = []
    for k in (1, 25):
        (fit,) = fit_scene(scene.with_model(0, Knn(k)))
        models = bootstrap_models(fit)
        training = set(fit.problem.vectors[fit.problem.train, 0])
        assert [len(model.vectors) for model in models] == [160] * 20
        assert all(set(model.vectors[:, 0]) < training for model in models)
        votes = np.array([model.predict(fit.problem.vectors) for model in models])
        unsettled.append(votes.var(axis=0).mean())
    assert unsettled[0] > unsettled[1]
