from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Recipe
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.stages.truth import EDITED, fresh_samples
from explorer.tables.generators import draw_points
from explorer.ui.canvas.offscreen.animation import sample_frames
from explorer.ui.canvas.offscreen.export import layout_for
from explorer.ui.panels.scores import bias_variance
from tests.driving import wait_until
from tests.truth.independent import large_sample, log_joint
from tests.ui.canvas.drawn import Shot, captions, points_of, shrink, written
from tests.ui.panels.scoring import click_on, on_chart, shown

FEW = Recipe(size=24)


def showing(launch, recipe, *layers, k=1):
    app = launch(replace(generated_scene(recipe), models=(Knn(k),), layers=frozenset(layers)))
    shrink(app)
    shot = Shot(app)
    return app, shot, ~shot.near(points_of(app), 11)


def error_of(recipe, k):
    model = KNeighborsClassifier(k).fit(*draw_points(recipe))
    return 1 - model.score(*large_sample(recipe, 150_000))


def test_the_first_screen_shows_nothing_of_the_truth(app):
    switches = app.workspace.layers.switches
    names = ("bayes-boundary", "true-densities", "against-truth", "large-errors", "handles")
    assert not any(switches[name].isVisible() or name in app.scene.layers for name in names)
    assert not app.workspace.data.samples.isVisible()
    assert "true" not in " ".join(written(app))


@pytest.mark.parametrize("shape", ["moons", "blobs"])
def test_the_bayes_boundary_is_drawn_where_the_likeliest_class_changes(launch, shape):
    recipe = replace(FEW, shape=shape)
    app, shot, clear = showing(launch, recipe, "bayes-boundary")
    winners = log_joint(recipe, shot.positions, power=8).argmax(axis=0)
    assert shot.traces(shot.coloured(app.store.theme.truth, 40), winners, clear, gap=5)


def test_the_tint_lies_where_model_and_truth_differ_and_deepens_with_the_density(launch):
    _, shot, clear = showing(launch, FEW, "against-truth")
    logs = log_joint(FEW, shot.positions, power=8)
    model = KNeighborsClassifier(1).fit(*draw_points(FEW))
    differ, density = model.predict(shot.positions) != logs.argmax(axis=0), np.exp(logs).sum(axis=0)
    clear &= ~shot.borders(differ)
    assert not (shot.inked() & ~differ & clear).any()
    depth = 255 - shot.flat[differ & clear, 1]
    assert len(depth) > 1000
    assert np.corrcoef(depth, density[differ & clear])[0, 1] > 0.99


def test_the_densities_are_ringed_at_levels_that_halve(launch):
    recipe = Recipe("gaussians", 2)
    app, shot, _ = showing(launch, recipe, "true-densities")
    peak = log_joint(recipe, np.array([[-1, 0], [1, 0]])).max()
    for code, rings in enumerate(app.canvas.picture().results["true-densities"].rings):
        for halvings, (ring,) in enumerate(rings):
            inside = ring[shot.mapping.holds(shot.mapping.pixels(ring), -2)]
            shares = np.exp(log_joint(recipe, inside)[code] - peak)
            np.testing.assert_allclose(shares, 0.7 / 2**halvings, rtol=0.01)
    assert shot.inked().mean() > 0.3


def test_fresh_boundaries_and_their_average(launch):
    app, shot, clear = showing(launch, FEW, "resample", k=3)
    samples = fresh_samples(app.scene, app.store.fit)
    each = (samples.rows(index) for index in range(25))
    answers = [
        KNeighborsClassifier(3).fit(r.vectors, r.labels).predict(shot.positions) for r in each
    ]
    clear &= np.arange(len(clear)) > 55 * shot.pixels.shape[1]  # above the caption
    assert shot.traces(
        shot.coloured(app.store.theme.visited), np.mean(answers, axis=0) > 0.5, clear
    )
    assert not (shot.inked() & ~np.any([shot.borders(a, 3) for a in answers], axis=0) & clear).any()
    assert "25 fresh samples" in captions(app)


def test_awkward_recipes_and_views_fail_no_layer(launch):
    layers = ("bayes-boundary", "true-densities", "against-truth", "large-errors", "handles")
    app, _, _ = showing(launch, FEW, *layers)
    for recipe in (Recipe("blobs", 2, 10, 1), Recipe("xor", 3, 0), Recipe("gaussians", 2)):
        app.store.open("Open", replace(generated_scene(recipe), layers=frozenset(layers)))
        app.settle()
        for reach in (1e-9, 5e5, 1e90):
            app.store.set_viewport((-reach, reach, -reach, reach))
            app.settle()
            assert ("so far" in captions(app)) == (reach > 1e6)
    app.store.open(
        "Open", replace(generated_scene(Recipe(label_noise=0.5)), layers=frozenset(layers))
    )
    app.settle()
    assert "pure chance" in captions(app)
    assert app.failures == []


def test_show_overfitting_fills_the_window_and_writes_three_errors(app):
    app.press("O")
    left, right = app.workspace.area.canvases
    assert left.width() + right.width() >= 1279
    for side, (canvas, k) in enumerate([(left, 1), (right, 15)]):
        app.store.edit_view(side=side)
        app.settle()
        words = written(app)
        true = float(words[words.index("true error") - 1][:-1]) / 100
        assert true == pytest.approx(error_of(Recipe(), k), abs=0.003)
        assert {"training error", "cross-validated error", "Bayes error 8.6%"} <= set(words)
        pixels = canvas.mapping.point_pixels(points_of(app))
        assert canvas.mapping.holds(pixels).all()
        assert (np.ptp(pixels, axis=0) > 0.8 * np.array(canvas.mapping.rect.size().toTuple())).all()
        assert Shot(app, canvas).coloured(app.store.theme.truth, 40).sum() > 1000
    app.press("Ctrl+Z")
    assert app.workspace.shows("tabs") and app.workspace.shows("controls")


def test_a_score_above_the_best_possible_is_called_luck(app):
    best = app.tab("scores").table.best
    for k, lucky in ((17, True), (1, False)):  # at k = 1 only the training score is above it
        app.store.tune("k", k=k)
        app.settle()
        assert ("luck" in best.text()) == lucky == (shown(app, "cv_score") > 0.915)


def test_the_scores_and_the_curve_follow_the_recipe_and_note_edits(launch):
    app = launch(generated_scene(Recipe(size=40)))
    panel = app.tab("scores")
    app.push("Size and noise")
    app.type_into("Flipped value", "0.1")
    error = error_of(app.scene.recipe, 5)
    assert 1 - shown(app, "true_score") == pytest.approx(error, abs=0.004)
    assert panel.table.best.text().splitlines()[0] == "Best possible: 83.1% (Bayes error 16.9%)"
    headers, *rows = panel.curve.chart.text_table().rows
    assert float(rows[4][headers.index("true error")]) == pytest.approx(error, abs=0.004)
    assert float(rows[4][headers.index("Bayes error")]) == pytest.approx(0.168, abs=0.001)
    app.menu("layer-bayes-boundary")
    assert EDITED not in captions(app) + panel.notes.text()
    app.click((0.5, 1.3))
    assert EDITED in captions(app) and EDITED in panel.notes.text()


def test_a_table_has_no_truth_and_says_why(launch):
    app = launch("iris")
    app.press("V")
    panel, box = app.tab("scores"), app.workspace.layers.switches["bayes-boundary"]
    assert not panel.table.figures[0, "true_score"].isVisible()
    assert "needs generated points" in panel.sections["bias-variance"].content.note.text()
    (entry,) = [e for m in app.window.menus.table for e in m.actions() if e.title == box.text()]
    assert box.isHidden() and "needs generated points" in entry.why_absent(app.scene)
    assert "random halves" in captions(app)
    assert not app.window.menus.actions["another-sample"].isEnabled()


def test_one_key_draws_another_sample_in_the_same_view(app):
    view = app.scene.view
    app.press("D")
    np.testing.assert_array_equal(points_of(app), draw_points(Recipe(seed=1))[0])
    assert app.scene.view == view and not app.store.history.unsaved


def test_samples_play_as_one_undo_step_until_a_point_is_edited(launch):
    app = launch(generated_scene(FEW))
    app.press("Shift+D")
    wait_until(lambda: app.scene.recipe.seed >= 2)
    app.click((0.5, 0.2))
    assert not app.workspace.data.samples.playing and len(app.scene.data) == 25
    app.menu("undo")
    app.menu("undo")
    assert app.scene.recipe == FEW


def test_the_frames_of_an_animation_are_fresh_samples_in_one_view(app):
    scene = generated_scene(FEW)
    frames = sample_frames(layout_for(scene, app.canvas.size()), scene, (), 0, lambda share: None)
    first, second = (next(frames).halves[0] for _ in range(2))
    assert first.mapping.bounds == second.mapping.bounds
    np.testing.assert_array_equal(second.state.positions, draw_points(replace(FEW, seed=1))[0])


def test_the_bias_and_variance_chart_sets_k_and_the_size(launch):
    app = launch(replace(generated_scene(Recipe(size=60)), models=(Knn(1),)))
    shrink(app)
    app.press("V")
    panel = app.tab("scores").sections["bias-variance"].content
    noise, bias, variance, whole = (float(each.text()[:-1]) for each in panel.sum.figures)
    assert noise == 8.6 and variance > 3 > bias and noise + bias + variance == pytest.approx(whole)
    headers, first, *_ = panel.chart.text_table().rows
    assert float(first[headers.index("variance")]) == pytest.approx(variance / 100, abs=0.003)
    chart = panel.result
    click_on(app, panel.chart.viewport(), on_chart(panel.chart, np.log10(3), 10))
    app.menu("another-sample")
    assert app.store.settings.k == 3 and panel.result is chart
    app.choose("Bias and variance against", "training rows")
    click_on(app, panel.chart.viewport(), on_chart(panel.chart, np.log10(20), 10))
    assert len(app.scene.data) == 20


def test_a_long_chart_is_cancelled_from_the_status_bar(launch, monkeypatch):
    real = bias_variance._curve

    def endless(*arguments):
        while True:
            real(*arguments)

    monkeypatch.setattr(bias_variance, "_curve", endless)
    app = launch(sample_scene("moons"))
    panel = app.tab("scores")
    panel.open_section("bias-variance")
    note, status = panel.sections["bias-variance"].content.note, app.window.status

    def cancelled():
        if status.cancel.isVisible():
            status.cancel.click()
        return "Charting bias and variance was cancelled" in note.text()

    wait_until(cancelled)
    assert panel.sections["bias-variance"].content.result is None


def test_gaussians_are_dragged_by_their_handles(app):
    app.menu("generate-gaussians")
    view = app.scene.view
    assert "is straight" in captions(app)
    app.drag((-1, 0), (-2, 0))
    across = (1 - 1.4 * np.sin(np.pi / 3), 1.4 * np.cos(np.pi / 3))
    app.drag(across, (1, 3))
    first, second = app.scene.recipe.gaussians
    assert (first.x, first.y, second.across) == pytest.approx((-2, 0, 1.5), abs=0.03)
    assert second.tilt == pytest.approx(0, abs=1)
    assert "is quadratic" in captions(app) and app.scene.view == view
    dial = 24 * app.canvas.mapping.per_pixel[0]
    app.drag((1, -dial), (1 + dial, 0))
    assert app.scene.data.class_sizes().tolist() == pytest.approx([150, 50], abs=2)
    app.drag((3.4, 0), (3, 0), modifier=Qt.KeyboardModifier.ShiftModifier)
    assert "is straight" in captions(app)
    assert app.scene.recipe.gaussians[0].along == pytest.approx(1, abs=0.03)
    for _ in range(4):
        app.menu("undo")
    assert app.scene.recipe == Recipe("gaussians")


def test_gaussians_can_be_typed(launch):
    app = launch(generated_scene(Recipe("gaussians")))
    app.push("Means and spreads")
    app.type_into("Classes value", "3")
    app.press("3", app.canvas)
    app.type_into("Along value", "2")
    assert [each.along for each in app.scene.recipe.gaussians] == [1.2, 1.2, 2]
    app.type_into("Across value", "0")
    assert "spread must be from 0.05" in app.banner
    app.push("Same spreads and tilt for all")
    assert [each.along for each in app.scene.recipe.gaussians] == [2, 2, 2]
