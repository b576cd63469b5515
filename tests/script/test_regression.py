"""The script of a regression scene gives our predictions and scores."""

import io
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.linear.learner import Linear
from explorer.algorithms.svm.learner import Svm
from explorer.core.settings import Validation
from explorer.scene.edits.choices import choose_axis
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.pair import with_best_pair
from explorer.scene.opening import sample_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from explorer.script.program import python_script
from tests.fitting import regressors, usual
from tests.script.test_program import small_pictures_off_screen  # noqa: F401


def run_and_compare(scene, settings, **validation):
    scene = replace(scene, models=(settings,), validation=Validation(3, **validation))
    source, variables, [fit] = python_script(scene), {}, fit_scene(scene)
    with redirect_stdout(io.StringIO()) as output:
        exec(compile(source, "script.py", "exec"), variables)
    scores = cross_validated(training_scores(fit), scene.validation)
    printed = [float(word) for word in output.getvalue().split() if not word.endswith(":")]
    expected = (scores.train_score, scores.test_score, scores.cv_score)
    assert printed == pytest.approx([each for each in expected if each is not None], rel=1e-4)
    drawn = variables["curve" if fit.problem.plots_target else "values"].ravel()
    np.testing.assert_allclose(drawn, fit.model.predict(variables["grid"]), rtol=1e-3, atol=1e-3)
    return source


def patients(x, y):
    scene = sample_scene("diabetes")
    return choose_axis(choose_axis(scene.with_data(scene.data.take(np.arange(70))), 0, x), 1, y)


@pytest.mark.parametrize("kind", regressors().values(), ids=list(regressors()))
def test_every_regressor_is_plain_scikit_learn(kind):
    scene = replace(hold_out(sample_scene("sine"), 0.2), probe=Probe({"x": 0.5}))
    assert "BaseEstimator" not in run_and_compare(scene, usual(kind), max_train_size=15)


@pytest.mark.parametrize(
    ("settings", "own"),
    [
        (Knn(4, "distance"), "StableKnnRegressor"),
        (Knn(6, "gaussian", local="linear", normalize="zscore"), "StableKnnRegressor"),
        (Linear(6), "ExactPolynomial"),
        (Svm(1000), "ExactSvr"),
    ],
)
def test_where_scikit_learn_would_differ_the_script_has_its_own(settings, own):
    assert own in run_and_compare(patients("age", "s1"), settings)


def test_each_fold_chooses_its_own_pair():
    assert "BestPair" in run_and_compare(with_best_pair(patients("age", "s1")), Linear())
