"""Gradient descent against worked values and the exact solvers, and what it says of a bad run."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from explorer.algorithms.descent import run as run_module
from explorer.algorithms.descent.explanation import diagnosis, step_working
from explorer.algorithms.descent.learner import Descent
from explorer.algorithms.descent.objective_map import objective_map
from explorer.cli.main import main
from explorer.core.progress import unwatched
from explorer.scene.storage.file import save_scene
from explorer.teaching.homework.rules import judge_homework
from explorer.teaching.lessons.file import bundled_lesson
from tests.fitting import fit_model
from tests.ui.canvas.drawn import scene_of

SEVEN = scene_of([(3, 4), (2, 1), (2, 2), (4, 3), (4, 4), (4, 1), (1, 4)], "RBRBRBR", Descent())
POINTS, LABELS = make_moons(60, noise=0.3, random_state=0)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--steps", "3"], [-0.11428571428571428, 0.2088017492711371, 0, 0.735587707722001]),
        (["--loss", "log"], [-0.6403373862677, 0.88689380658, -0.1220249408619, 0.4340876914542]),
    ],
)
def test_the_worked_example(flags, expected, tmp_path, capsys):
    save_scene(path := tmp_path / "seven.json", SEVEN)
    assert main(["explain", str(path), "--at=1,1", "--json", *flags]) == 0
    said = json.loads(capsys.readouterr().out)
    assert [*said["w"], said["b"], said["objective"]] == pytest.approx(expected, abs=1e-11)


@pytest.mark.filterwarnings("ignore:'C' was deprecated:FutureWarning:sklearn")
@pytest.mark.parametrize(
    ("settings", "theirs", "within"),
    [
        (Descent("log", 1500, 1, C=2), LogisticRegression(C=2, tol=1e-10), 1e-5),
        (Descent("hinge", 4000, 0.02, C=0.2), SVC(kernel="linear", C=0.2, tol=1e-8), 0.02),
    ],
)
def test_it_reaches_scikit_learns_optimum_with_balanced_classes(settings, theirs, within):
    kept = (LABELS == 0) | (np.arange(60) % 2 == 0)
    theirs.set_params(class_weight="balanced").fit(POINTS[kept], LABELS[kept])
    model = fit_model(POINTS[kept], LABELS[kept], settings.with_values(class_weights="balanced"))
    expected = pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=within)
    assert np.append(*model.plane()) == expected
    (run,) = model.runs
    assert np.append(*run.objective.optimum(run.rows)) == expected


def test_a_stop_between_checkpoints_is_the_shorter_run(monkeypatch):
    monkeypatch.setattr(run_module, "CHECKPOINT_BYTES", 200)
    model = fit_model(POINTS, LABELS, Descent())
    assert model.runs[0].checkpoints.nbytes <= 200
    for steps in (1, 13, 37, 99):
        short, stopped = fit_model(POINTS, LABELS, Descent(steps=steps)), model.stopped(steps)
        assert np.append(*stopped.plane()).tolist() == np.append(*short.plane()).tolist()
        assert (stopped.summary, stopped.objective_value) == (short.summary, short.objective_value)


@pytest.mark.parametrize(
    ("stretch", "settings", "words", "remedies"),
    [
        (1, Descent("log", rate=1), "ends close", []),
        (1, Descent(rate=0.001), "ends before", []),
        (1, Descent("log", rate=40), "overshoots", []),
        (100, Descent("log"), "zigzags", ["zscore"]),
        (100, Descent("log", rate=1, normalize="zscore"), "ends close", []),
        (1, Descent(rate=100, C=0.001), "diverges", [None]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_run_is_explained(stretch, settings, words, remedies):
    model = fit_model(POINTS * (1, stretch), LABELS, settings)
    (run,) = model.runs
    best = run.objective.optimum(run.rows)
    assert words in diagnosis(model, run, run.objective.at(run.rows, *best))
    assert [notice.remedy for notice in model.notices] == remedies
    assert f"after {run.length} steps" in model.summary
    assert np.isfinite(objective_map(run, run.length, [0, 1], best, unwatched).values).all()
    assert not {"inf", "nan"} & set(" ".join(step_working(run, run.length)).split())


def test_the_map_has_the_objective_at_the_present_b():
    (run,) = fit_model(POINTS, LABELS, Descent("log", C=0.5)).runs
    shown, b = objective_map(run, 7, [1, 0], None, unwatched), run.weights_after(7)[1]
    w = shown.grid.positions[123][::-1]
    losses = np.log1p(np.exp(-(2 * LABELS - 1) * (POINTS @ w + b)))
    assert shown.values.ravel()[123] == pytest.approx(losses.mean() + w @ w / 60)
    assert shown.path[shown.travelled - 1].tolist() == shown.here.tolist()


def test_the_tab_and_the_gif(launch, tmp_path, monkeypatch):
    app = launch(SEVEN.with_model(0, Descent(steps=3)))
    app.menu("step-descent")
    app.push("Next step")
    panels = app.tab("training").sections._panels.values()
    (section,) = [panel for panel in panels if panel.isVisible()]
    assert section.verdict.text().startswith("The objective is 0.8")
    assert section.map.plotItem.getAxis("left").autoSIPrefixScale == 1
    app.type_into("Rate value", "0.5")
    assert app.store.fit.title == "Descent after 1 step, hinge, rate 0.5"
    monkeypatch.setattr(app.window.exporter, "choose_file", lambda *_: tmp_path / "steps.gif")
    app.menu("export-training")
    with Image.open(tmp_path / "steps.gif") as gif:
        assert gif.n_frames == 5  # the start, three steps and the end


def test_homework_counts_the_rate_and_the_stop_but_not_another_objective():
    step = bundled_lesson("14-how-a-line-is-learnt").steps[4]

    def judged(**values):
        return judge_homework(step, step.scene.with_model(0, replace(start, **values)))

    (start,) = step.scene.models
    assert judged(rate=0.2).solved
    early = judged(rate=0.2, stop_after=2)
    assert (early.solved, early.fault) == (False, "")
    assert judged(rate=0.2, C=0.1).fault == "changed C"
