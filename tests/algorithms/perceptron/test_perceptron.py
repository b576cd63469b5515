"""The perceptron against the textbook's loop, and its walk in the window."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn import linear_model
from sklearn.datasets import load_iris, make_moons

from explorer.algorithms.perceptron import run as run_module
from explorer.algorithms.perceptron.explanation import ending, update_working
from explorer.algorithms.perceptron.guarantee import guarantee_of
from explorer.algorithms.perceptron.learner import Perceptron
from explorer.cli.main import main
from explorer.measures.figures import filled
from explorer.scene.stages.fit import fit_scene
from explorer.scene.storage.file import save_scene
from tests.fitting import fit_model
from tests.ui.canvas.drawn import captions, scene_of

POINTS = [(3, 4), (2, 1), (2, 2), (4, 3), (4, 4), (4, 1), (1, 4)]
SEVEN = scene_of(POINTS, "RBRBRBR", Perceptron(), view=(-2, 7, -1, 6))
IRIS = load_iris()


def by_hand(points, later, epochs):
    """After each update: its pass, its row, w and b."""
    w, b, updates = [0.0] * points.shape[1], 0.0, []
    for number in range(1, epochs + 1):
        for row, (x, y) in enumerate(zip(points.tolist(), 2 * later - 1, strict=True)):
            score = 0.0
            for weight, value in zip(w, x, strict=True):
                score += weight * value
            if y * (score + b) <= 0:
                w, b = [weight + y * value for weight, value in zip(w, x, strict=True)], b + y
                updates.append((number, row, w, b))
    return updates


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], ([-15, 20], -2, 58)), (["--epochs", "1"], ([-3, 3], -1, 5))],
)
def test_the_worked_example(flags, expected, tmp_path, capsys):
    save_scene(path := tmp_path / "seven.json", SEVEN)
    assert main(["explain", str(path), "--at=1,1", "--json", *flags]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["w"], said["b"], said["updates"]) == expected


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_every_update_is_the_textbooks_in_any_order_of_asking(form, monkeypatch):
    monkeypatch.setattr(run_module, "CHECKPOINT_BYTES", 2000)
    points, labels = make_moons(30, noise=0.3, random_state=0)
    points = points.round(1)  # which makes scores of exactly 0, or nearly
    (run,) = fit_model(form(points), labels, Perceptron(epochs=12)).runs
    expected = by_hand(points, labels, 12)
    assert (run.length, run.settled) == (len(expected), False)
    for step in np.random.default_rng(0).permutation(len(expected))[:25]:
        update = run.update(step + 1)
        w, b = update.after
        assert (update.pass_number, update.row, w.tolist(), b) == expected[step]
    assert run.mistakes_by_pass() == np.bincount([each[0] for each in expected])[1:].tolist()
    assert len(run._kept) == 3


def test_more_classes_are_each_against_the_rest_as_in_scikit_learn():
    theirs = linear_model.Perceptron(max_iter=100, tol=None, shuffle=False)
    theirs.fit(IRIS.data, IRIS.target)
    ours = fit_model(IRIS.data, IRIS.target, Perceptron())
    assert [line.w.tolist() for line in ours.linear_scores()] == theirs.coef_.tolist()
    assert ours.predict(IRIS.data).tolist() == theirs.predict(IRIS.data).tolist()


def test_a_stop_is_reached_without_a_refit_and_named_in_the_title():
    fits = fit_scene(SEVEN.with_model(0, Perceptron(threshold=2)))
    assert fits[0].title == "Perceptron, converged after 58 updates, threshold 2"
    (stopped,) = fit_scene(SEVEN.with_model(0, Perceptron(stop_after=3)), fits)
    assert stopped.model.runs is fits[0].model.runs
    assert (stopped.title, stopped.model.threshold) == ("Perceptron, stopped after 3 updates", None)
    assert filled("{line_w_x} {line_w_y} {line_b} {updates}", SEVEN, (stopped,)) == "−3 0 −1 3"
    assert fits[0].model.plane()[0].tolist() == [-15, 20]
    working = update_working(stopped, 0, stopped.model.runs[0].update(3))
    assert "f(x) = 1 × 4 + 3 × 3 + 0 = 13" in working
    assert "= (1, 3) − (4, 3) = (−3, 0)" in working
    (cut,) = fit_scene(SEVEN.with_model(0, Perceptron(epochs=2)))
    assert cut.title == "Perceptron, stopped after 2 passes"
    assert "with more epochs it converges" in ending(cut, 0)[1]


def test_the_bound_and_the_margins():
    (fit,) = fit_scene(SEVEN)
    signed = np.column_stack([POINTS, np.ones(7)]) * np.array([[1, -1, 1, -1, 1, -1, 1]]).T
    apart = {"type": "ineq", "fun": lambda v: signed @ v - 1}
    squared = minimize(lambda v: v @ v, [-15, 20, -2], constraints=apart).fun
    assert guarantee_of(fit, 0).bound == pytest.approx(33 * squared, rel=1e-4)
    assert "after 58 updates. Its margin is 0.16 wide, and the SVM's is 0.707." in ending(fit, 0)[0]
    (crossed,) = fit_scene(scene_of([(0, 0), (1, 1), (0, 1), (1, 0)], "AABB", Perceptron()))
    assert "no straight line separates" in ending(crossed, 0)[1]


def test_the_walk_follows_edits_and_is_one_undo_step(launch):
    app = launch(replace(SEVEN, models=(Perceptron(),)))
    app.menu("step-perceptron")
    assert "there is no line yet" in captions(app)
    for name in ["Next step"] * 4 + ["Previous step"]:
        app.push(name)
    panels = app.tab("training").sections._panels.values()
    (section,) = [panel for panel in panels if panel.isVisible()]
    assert section.verdict.text() == "Pass 1: row 4 is a mistake, after 1 row that was right."
    assert app.store.fit.model.plane()[0].tolist() == [-3, 0]
    app.drag((4, 3), (5, 3))
    assert app.store.fit.model.plane()[0] == pytest.approx([-4, 0], abs=0.05)
    app.store.undo()
    app.store.undo()
    assert app.scene.models == (Perceptron(),)
    app.settle()
    assert "after 58 updates" in section.verdict.text()
