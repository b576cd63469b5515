import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression

import explorer
from explorer.algorithms.logistic.learner import Logistic
from explorer.core.wording import percent
from explorer.explain.explanation import explain
from tests.fitting import fit_model
from tests.scene.small_fits import at, points_fit
from tests.ui.canvas.drawn import POINTS, TWO, Shot, scene_of, written

IRIS = load_iris(return_X_y=True)


@pytest.mark.filterwarnings("ignore:'C' was deprecated:FutureWarning:sklearn")
@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("first_row", [0, 50])
def test_it_is_the_optimum_that_another_solver_finds(C, first_row):
    rows, labels = (each[first_row:] for each in IRIS)
    rival = LogisticRegression(C=C, solver="newton-cg", tol=1e-10, max_iter=10_000).fit(
        rows, labels
    )
    model = fit_model(rows, labels, Logistic(C))
    assert model.probabilities(rows) == pytest.approx(rival.predict_proba(rows), abs=1e-5)


def test_it_converges_on_raw_features_of_very_different_scales():
    rows, labels = load_breast_cancer(return_X_y=True)
    model = fit_model(rows, labels, Logistic())
    gradient = rows.T @ (model.probabilities(rows)[:, 1] - labels) + model.estimator.coef_[0]
    assert abs(gradient).max() < 1e-3


@pytest.mark.parametrize("shift", [0, 5e6])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_equation_works_out_on_a_calculator(classes, shift):
    rows, labels = (each[: 50 * classes] for each in IRIS)
    fit = points_fit(rows[:, :2] + shift, labels.astype(str), Logistic())
    why = explain(fit, at(5.6 + shift, 3.1 + shift))
    *lines, last = [line.replace("−", "-").replace("×", "*") for line in why.working]
    for filled, result in zip(lines[1::3], lines[2::3], strict=True):
        assert eval(filled[2:]) == pytest.approx(float(result[2:]), rel=5e-4)
    *_, formula, chance = last.split(" = ")
    assert percent(eval(formula, {"exp": np.exp})) == chance
    assert chance in map(percent, fit.model.probabilities(why.vector)[0])


def test_a_copy_of_the_folder_is_another_classifier(tmp_path):
    folder = Path(explorer.__file__).parent / "algorithms" / "logistic"
    shutil.copytree(folder, tmp_path / "twin", ignore=shutil.ignore_patterns("__pycache__"))
    learner = tmp_path / "twin" / "learner.py"
    learner.write_text(
        learner.read_text("utf-8").replace('"Logistic regression"', '"Twin"'), "utf-8"
    )
    code = (
        "import sys, explorer.algorithms, explorer.cli.main\n"
        f"explorer.algorithms.__path__.append({str(tmp_path)!r})\n"
        "sys.exit(explorer.cli.main.main())"
    )
    words = ["evaluate", "moons", "--algorithms", "twin", "logistic", "--sweep", "C", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", code, *words], capture_output=True, check=True, timeout=120
    )
    results = json.loads(done.stdout)["results"]
    assert results["twin"] == results["logistic"]


def test_the_contours_lie_at_their_probabilities(launch):
    app = launch(scene_of(POINTS, TWO, Logistic(), layers={"contours"}))
    shot, rival = Shot(app), LogisticRegression(tol=1e-10).fit(POINTS, TWO)
    inside = (abs(shot.positions - 5) < 3).all(axis=1)  # the labels are at the edges
    chances = rival.predict_proba(shot.positions[shot.inked() & inside & ~shot.near(POINTS, 12)])
    gaps = abs(chances.max(axis=1)[:, None] - [0.75, 0.9, 0.99])
    assert gaps.min(axis=1).max() < 0.01 and set(gaps.argmin(axis=1)) == {0, 1, 2}
    assert {"75%", "90%", "99%"} <= set(written(app))
