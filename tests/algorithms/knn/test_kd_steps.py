import numpy as np
import pytest

from explorer.algorithms.knn.kdtree.steps import building_steps, distances_computed, search_steps
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.core.errors import InputError
from explorer.explain.explanation import explain
from explorer.scene.opening import blank_scene
from explorer.scene.stages.fit import fit_scene
from tests.scene.small_fits import at, points_fit, sample_fit

SIX = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]


def test_building_speaks_of_row_numbers_and_data_units():
    fit = points_fit([[np.nan, np.nan], *SIX], "AABABAB", Knn(1, normalize="minmax"))
    walk = building_steps(fit)
    assert [step.kind for step in walk] == ["split"] * 3 + ["leaf"] * 3
    assert "row 3, so split at x = 5: 2 rows on the low side and 3 on" in walk[0].sentence
    assert walk.rows[0] == 2
    assert [walk.state(index).built for index in (0, 2, -1)] == [1, 3, 6]


def test_a_search_worked_by_hand():
    walk = search_steps(points_fit(SIX, "ABABAB", Knn(1)), at(9, 5))
    assert [(step.kind, walk.rows[step.node] + 1) for step in list(walk)[:-1]] == [
        ("descend", 2),
        ("descend", 6),
        ("keep", 3),
        ("pass", 6),
        ("prune", 5),
        ("pass", 2),
        ("prune", 1),
    ]
    assert "across x = 5 is 4 away, so the ball of radius 1 does not reach it" in walk[-2].sentence
    assert "computed 3 distances; brute force computes 6" in walk[-1].sentence


@pytest.mark.parametrize(
    "settings",
    [Knn(1), Knn(6, metric="manhattan", feature_weights=[0, 2]), Knn(4, metric="cosine")],
)
def test_the_state_grows_to_the_classifiers_neighbours(settings):
    fit = sample_fit("penguins", settings)
    probe = fit.problem.probe_at(44, 17)
    walk = search_steps(fit, probe)
    states = [walk.state(index) for index in range(len(walk))]
    radii = [state.radius for state in states]
    assert radii == sorted(radii, reverse=True)
    for step, state in zip(walk, states, strict=True):
        assert step.sentence.endswith(".")
        assert state.measured.sum() == state.distances_computed
        assert not (state.visited & state.pruned).any()
        if len(state.best_rows) == settings.k:
            assert state.radius == pytest.approx(state.best_distances[-1])
    last, vote = states[-1], explain(fit, probe).vote
    assert last.best_rows.tolist() == vote.rows.tolist()
    assert (last.measured ^ last.pruned).all()
    assert last.distances_computed == distances_computed(fit, probe) < walk.brute_force
    reaches = vote.distances if vote.unit_distances is None else vote.unit_distances
    assert last.reach == pytest.approx(reaches[-1])


def test_other_models_get_the_tree_of_their_own_space():
    fit = points_fit(SIX, "ABABAB", Svm(normalize="minmax"))
    walk = search_steps(fit, at(9, 5))
    assert walk.tree.points.max() == 1
    assert walk.state(-1).best_rows.tolist() == [2]


def test_without_a_model_there_is_no_tree():
    with pytest.raises(InputError, match="no rows"):
        building_steps(fit_scene(blank_scene())[0])
