import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.curse import (
    Experiment,
    as_shares,
    on_random_points,
    probe_distances,
    tree_work,
)
from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Recipe
from explorer.core.wording import percent
from explorer.learn.evaluation.curves import noise_curve
from explorer.scene.opening import generated_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.teaching.lessons.file import bundled_lesson
from tests import reference
from tests.ui.panels.scoring import arrays, validated

LESSON = bundled_lesson("13-the-curse-of-dimensionality")


def test_distances_start_as_the_models_own_and_then_concentrate():
    scene = LESSON.steps[0].scene
    settings = Knn(metric="manhattan", normalize="zscore", feature_weights=(4, 1))
    experiment = Experiment(fit_scene(scene)[0].problem)
    table = probe_distances(experiment, settings, scene.probe)
    own = reference.distances(arrays(scene)[0], [[-0.6, 0.7]], settings)[0]
    assert np.sort(table[0]) == pytest.approx(np.sort(own))
    # Between standard normal values the mean gap is 2 / sqrt(pi), and Manhattan adds the gaps up.
    assert (table[-1] - table[0]).mean() == pytest.approx(100 * 2 / np.sqrt(np.pi), rel=0.1)
    assert as_shares(np.zeros((1, 3))).tolist() == [[1, 1, 1]]


def test_what_the_lessons_say():
    scene = LESSON.steps[0].scene
    problem = fit_scene(scene)[0].problem
    nearest = as_shares(probe_distances(Experiment(problem), Knn(), scene.probe)).min(axis=1)
    assert nearest[0] < 0.05 and nearest[-1] > 0.5
    right = noise_curve(problem.examples, Knn(), scene.validation, counts=(0, 100)).validation
    assert right[0] > 0.9 and 0.5 < right[1] < 2 / 3
    assert tree_work(Experiment(problem, counts=(100,)), Knn()).tolist() == [1]
    random = on_random_points()
    assert random.dimensions == [1, 2, 3, 5, 10, 20, 50, 100]
    skipped = 1 - tree_work(Experiment(random.problem, counts=(1, 9, 19)), Knn(1))
    assert skipped[0] > 0.95 and 0.03 < skipped[1] < 0.5 and skipped[2] < 0.03
    assert probe_distances(random, Knn(), Probe()).shape == (8, 500)


def test_a_quantity_is_scored_by_its_mse(launch):
    app = launch(generated_scene(Recipe("sine", 20)))
    app.menu("curse")
    score = app.store.fit.problem.target.score_text(app.store.score.cv_score)
    assert app.workspace.inspector.panel("curse").headline.text() == f"1 dimension: MSE {score}"


def test_the_tab_comes_when_asked_for_and_follows_its_slider(app):
    app.store.edit("Fewer", lambda scene: scene.with_data(scene.data.take(np.arange(40))))
    inspector = app.workspace.inspector
    assert not inspector.offers("curse")
    app.tab("kd-tree")
    app.push("In more dimensions")
    panel = inspector.panel(inspector.current)
    right = validated(KNeighborsClassifier(5), *arrays(app.scene))
    assert panel.headline.text() == f"2 dimensions: accuracy {percent(right)}"
    app.press("End", panel.player.slider)
    assert panel.headline.text().startswith("102 dimensions")
    assert "With 100 noise features, the nearest of 40 rows" in panel.sentence.text()
    table = panel.histogram.text_table()
    counts = [float(table.line(place)[2]) for place in range(table.count)]
    assert sum(counts) == 40 and not any(counts[:20])
    app.menu("dt")
    assert panel.errors.curve.train.tolist() == [1] * 9
    app.store.edit_view(hidden=frozenset({"scores"}))
    app.settle()
    assert panel.headline.text() == "102 dimensions" and not panel.errors.isVisible()
    app.menu("curse")
    assert not inspector.offers("curse")
