"""What looks finished belongs to the current scene, and unwanted work delays nothing."""

import itertools
import random
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.ui.canvas import canvas
from explorer.ui.canvas.drawing.images import packed
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.layers.points import Mistakes
from explorer.ui.canvas.picture import SCORE_LINE, TITLE, score_line
from explorer.ui.jobs import stage_jobs, worker
from explorer.ui.jobs.staleness import is_veiled
from tests.driving import pause, wait_until


def slowed(monkeypatch, name, wait):
    """As a library call is, it is deaf to cancelling."""
    real = getattr(stage_jobs, name)
    monkeypatch.setattr(
        stage_jobs, name, lambda *arguments: (wait(*arguments), real(*arguments))[1]
    )


def is_current(fit, scene):
    return fit.settings == scene.models[0] and fit.problem.data is scene.data


def shows(image, picture, winners):
    theme, classes = picture.state.theme, picture.state.scene.data.classes
    tints = np.array([packed(theme.tint(style.colour, 0.22)) for style in classes])
    return np.array_equal(image.colours == tints[winners], ~edges(winners))


def wrongly_finished(app):
    """The parts of the window that are neither faded nor of the current scene."""
    scene, picture, wrong = app.scene, app.canvas.picture(), set()
    if TITLE not in picture.stale and not is_current(picture.state.fit, scene):
        wrong.add("title")
    if picture.scores and SCORE_LINE not in picture.stale:
        wrong |= set() if is_current(picture.scores.fit, scene) else {"scores"}
    summary = app.window.statusBar().summary
    if not is_veiled(summary) and "accuracy" in summary.text():
        scores = app.store.score
        if not (is_current(scores.fit, scene) and score_line(scores) in summary.text()):
            wrong.add("status bar")
    if not is_veiled(app.workspace.inspector.panel("why")):
        wrong |= set() if is_current(app.store.explanation.fit, scene) else {"working"}
    image = picture.results["regions"]
    if "regions" not in picture.stale and image.exact:
        (fit,) = fit_scene(scene)
        winners = fit.model.raster(fit.problem.plane(None), picture.mapping.viewport).winners
        if winners.shape != image.colours.shape or not shows(image, picture, winners):
            wrong.add("regions")
    return wrong


@pytest.mark.parametrize("seed", range(2))
def test_whatever_looks_finished_belongs_to_the_current_scene(launch, monkeypatch, seed):
    monkeypatch.setattr(worker, "_OVERDUE_MILLISECONDS", 0)  # so that no clock is needed
    scene = sample_scene("moons")
    app, rng = launch(replace(scene, layers=scene.layers - {"ties"})), random.Random(seed)
    app.window.resize(1000, 500)
    app.menu("tool-probe")
    app.click((0.5, 0.25))
    app.tab("why")
    delays = itertools.cycle([rng.choice([0, 0, 0.03, 0.1, 0.5]) for _ in range(50)])
    for name in ("fit_scene", "cross_validated"):
        slowed(monkeypatch, name, lambda *_: time.sleep(next(delays)))
    actions, faded = app.window.menus.actions, []
    for _ in range(30):
        edit = rng.choice(["raise", "raise", "lower", "lower", "undo", "svm", "knn", "dt", "data"])
        if edit == "data":
            app.store.select(np.array([rng.randrange(len(app.scene.data))]))
        app.window.menus.refresh()
        actions["delete" if edit == "data" else edit].trigger()
        for _ in range(rng.randint(1, 4)):
            pause(rng.choice([1, 20, 80]))
            # Fading takes a turn of the event loop.
            turns = (QApplication.processEvents() or wrongly_finished(app) for _ in range(4))
            assert not all(turns), wrongly_finished(app)
            faded.append("regions" in app.canvas.picture().stale)
    assert any(faded)
    app.settle()
    wait_until(lambda: not app.canvas.picture().stale)
    assert not wrongly_finished(app) and not is_veiled(app.window.statusBar().summary)


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


def test_abandoned_fits_do_not_hold_up_the_one_that_is_wanted(launch, monkeypatch, release):
    app, stuck = launch(), []

    def hold_svms(scene, *_):
        if scene.models[0].name == "svm":
            stuck.append(scene)
            release.wait(60)

    slowed(monkeypatch, "fit_scene", hold_svms)
    app.store.choose_algorithm("svm")
    for count, cost in enumerate((2, 4, 8), 1):
        wait_until(lambda count=count: len(stuck) == count)
        app.store.tune("Change C", C=cost)
    wait_until(lambda: {TITLE, SCORE_LINE, "regions"} <= app.canvas.picture().stale)
    app.store.choose_algorithm("knn")
    app.store.tune("Change k", k=7)
    wait_until(lambda: not app.canvas.picture().stale and not app.canvas.busy, 30)
    problem, scores = app.store.fit.problem, app.store.score
    expected = KNeighborsClassifier(7).fit(problem.vectors, problem.labels)
    assert scores.by_rows["training"] == expected.score(problem.vectors, problem.labels)
    release.set()
    app.settle()
    assert app.store.fit.settings == Knn(7)


def test_cancel_stops_everything_and_the_old_model_does_not_stand_in(launch, monkeypatch):
    app = launch()
    app.menu("layer-mistakes")

    def endless(scene, earlier, progress):
        while scene.models[0].k == 9:
            progress(0.5)
            time.sleep(0.01)

    slowed(monkeypatch, "fit_scene", endless)
    app.store.tune("Change k", k=9)
    cancel = app.window.statusBar().cancel
    wait_until(cancel.isVisible)
    cancel.click()
    app.settle()
    assert "Fitting was cancelled" in app.store.fit.hint and not cancel.isVisible()
    assert app.canvas.picture().results["regions"] is None
    assert "accuracy" not in app.window.statusBar().summary.text()
    app.store.tune("Change k", k=3)
    app.settle()
    assert app.canvas.picture().results["regions"].exact and not app.store.fit.hint


def test_a_slider_finds_the_values_behind_it_and_ahead_of_it_fitted(launch, monkeypatch):
    monkeypatch.setattr(worker, "QUICK_SECONDS", 60)
    app, fitted = launch(sample_scene("moons").with_model(0, Knn(3))), []
    slowed(monkeypatch, "fit_scene", lambda scene, *_: fitted.append(scene.models[0].k))
    slider = app.workspace.model.form.controls["k"].slider
    for step in (1, 1, -1, 1, 1):
        slider.setValue(slider.value() + step)
        assert app.store.fitting == (len(fitted) == 0 or fitted == [4])
        app.settle()
        assert app.store.fit.settings == app.scene.models[0]
    assert fitted.count(4) == fitted.count(5) == fitted.count(6) == fitted.count(7) == 1


def test_while_a_newer_model_is_fitted_the_last_one_is_shown_whole_in_one_frame(app, monkeypatch):
    monkeypatch.setattr(canvas, "_FRAME_WAIT_MILLISECONDS", 60_000)
    monkeypatch.setattr(worker, "_OVERDUE_MILLISECONDS", 60_000)
    fitted, crossed, frames = {7: threading.Event(), 9: threading.Event()}, threading.Event(), []
    slowed(monkeypatch, "fit_scene", lambda scene, *_: fitted[scene.models[0].k].wait(60))
    compute = Mistakes.compute
    monkeypatch.setattr(Mistakes, "compute", lambda *call: crossed.wait(60) and compute(*call))
    monkeypatch.setattr(app.store.fit_worker, "_grace", 60)
    old = app.canvas.picture().results["regions"]
    app.canvas.painted.connect(lambda: frames.append(app.canvas.picture().results))
    for k in fitted:
        app.store.tune("Change k", k=k)
    fitted[7].set()
    wait_until(lambda: app.canvas.picture().results["regions"] is not old)
    pause(30)
    crossed.set()
    wait_until(lambda: frames and frames[-1]["mistakes"].settings.k == 7)
    assert app.store.fitting
    assert all(each["mistakes"].settings.k == 7 for each in frames if each["regions"] is not old)
    fitted[9].set()
    app.settle()
