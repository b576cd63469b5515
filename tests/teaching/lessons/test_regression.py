"""The lesson on regression: its figures by scikit-learn, and answers to its questions."""

import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from explorer.algorithms.knn.learner import Knn
from explorer.measures.checks import judge
from explorer.measures.figures import filled
from explorer.scene.stages.fit import fit_scene
from explorer.teaching.lessons.file import bundled_lesson
from explorer.teaching.lessons.written import judge_written

STEPS = bundled_lesson("16-predicting-a-number").steps
WAVE = STEPS[2].scene
X, Y = WAVE.data.column("x").values[:, None], WAVE.data.labels


def shown(scene, name):
    return float(filled(f"{{{name}}}", scene, fit_scene(scene)))


def validated(k):
    folds = KFold(5, shuffle=True, random_state=0)
    return np.mean((cross_val_predict(KNeighborsRegressor(k), X, Y, cv=folds) - Y) ** 2)


def test_the_means_are_those_worked_out_by_hand():
    first, second = STEPS[:2]
    assert "70 and 50. That gives 60." in filled(first.text, first.scene, fit_scene(first.scene))
    assert second.scene.data.labels.tolist() == [30, 45, 50, 70, 75, 90]
    assert "30, 45, 50, 70, 75 and 90" in second.text
    values = {"prediction": filled("{prediction}", second.scene, fit_scene(second.scene))}
    assert judge_written(second.question, "195/3", values).solved
    assert not judge_written(second.question, "75", values).solved


def test_the_errors_are_those_of_scikit_learn():
    grid = np.linspace(0, 1, 20_001)[:, None]
    one, nine = (KNeighborsRegressor(k).fit(X, Y) for k in (1, 9))
    true = [
        0.09 + np.mean((m.predict(grid) - np.sin(2 * np.pi * grid[:, 0])) ** 2) for m in (one, nine)
    ]
    assert shown(WAVE, "train_mse") == pytest.approx(np.mean((nine.predict(X) - Y) ** 2), 1e-3)
    assert [shown(STEPS[3].scene, n) for n in ("true_mse", "right_true_mse")] == pytest.approx(
        true, 3e-3
    )
    assert true[0] > 1.5 * true[1]
    assert shown(STEPS[4].scene, "cv_mse") == pytest.approx(validated(1), 1e-3)
    assert shown(STEPS[4].scene, "baseline_mse") == pytest.approx(Y.var(), 1e-3)


def test_the_questions_on_k_start_open_and_can_be_solved():
    for step, k in ((STEPS[2], 1), (STEPS[4], min(range(1, 33), key=validated))):
        question, start = step.question, step.scene
        for scene, solved in ((start, False), (start.with_model(0, Knn(k)), True)):
            assert (
                judge(question.check, question.target, start, scene, fit_scene(scene)).solved
                == solved
            )


def test_a_large_k_trades_variance_for_bias():
    wild, stiff = STEPS[5].scene, STEPS[5].scene.with_model(0, Knn(20))
    assert shown(stiff, "variance") < shown(wild, "variance")
    assert shown(stiff, "bias") > shown(wild, "bias")
