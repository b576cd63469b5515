"""The banner, title, legend, ticks and captions, on awkward data too."""

from dataclasses import replace
from threading import Event
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QHelpEvent, QImage, QPainter, QTextLayout
from PySide6.QtWidgets import QApplication, QToolTip

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.scene.history import History
from explorer.scene.opening import blank_scene, sample_scene
from explorer.ui.canvas.layer import switchable_layers
from explorer.ui.canvas.offscreen.export import layout_for
from explorer.ui.jobs import stage_jobs
from explorer.ui.widgets.pictures import picture_bytes
from explorer.ui.widgets.text import left_to_right
from explorer.view.view import View
from tests.driving import pause
from tests.ui.canvas.drawn import LABELS, POINTS, Shot, captions, legend, scene_of, shrink, written

AWKWARD = {
    "no points": (np.empty((0, 2)), ""),
    "one point": ([(1, 1)], "A"),
    "one class": (POINTS, "A" * 18),
    "stacked": ([(2, 2)] * 6, "ABABAC"),
    "constant column": ([(x, 7) for x in range(8)], "AAAABBBB"),
    "zero vector": ([(0, 0), (1, 2), (-1, 1), (0, 0)], "ABAB"),
}
MODELS = (Knn(1), Knn(99, "distance", "cosine"), Svm(kernel="rbf"), DecisionTree(), NaiveBayes())


@pytest.mark.parametrize("name", AWKWARD)
def test_every_layer_copes_with_awkward_data(launch, name):
    points, labels = AWKWARD[name]
    layers = {layer.name for layer in switchable_layers()} - {"resample"}
    app = launch(scene_of(points, labels, layers=layers, at=(0, 0), guess=(0, 1, 3, 2)))
    shrink(app)
    for model in MODELS:
        for model_view in (False, True):
            app.store.set("Change", models=(model,), model_view=model_view)
            app.settle()
            assert "could not be computed" not in captions(app)
            assert Shot(app).inked().any()
    assert app.failures == []


def test_an_empty_canvas_says_what_to_do(launch):
    assert "Click to add a point" in " ".join(written(launch(blank_scene())))


def test_notices_that_come_with_the_data_hide_no_point(launch):
    app = launch("penguins")
    banner = app.workspace.area.banner
    assert "2 rows left out" in app.banner
    assert banner.line.height() >= banner.line.label.fontMetrics().height()
    pushed = app.canvas.mapping.top
    assert banner.geometry().bottom() <= pushed
    app.push("Dismiss", banner.line)
    assert app.banner == ""
    assert app.canvas.mapping.top < pushed


def test_a_later_notice_leaves_the_plot_where_it_is(launch):
    app = launch()
    mapping = app.canvas.mapping
    app.store.tune("k", k=500)
    app.settle()
    assert "k = 500 is above" in app.banner
    assert app.canvas.mapping == mapping


def test_the_banner_offers_min_max_where_one_feature_swamps(launch):
    app = launch(scene_of(POINTS * (1, 1000), LABELS))
    assert "y dominates the distances" in app.banner
    app.push("Use min-max")
    assert app.banner == ""
    assert "kNN, k = 5, min-max" in written(app)


def test_the_old_picture_keeps_its_own_title_until_it_fades(launch, monkeypatch):
    app, release, fit_scene = launch(), Event(), stage_jobs.fit_scene
    monkeypatch.setattr(stage_jobs, "fit_scene", lambda *a: release.wait(60) and fit_scene(*a))
    app.store.set("Change", models=(Svm(),))
    at_first = written(app)
    while not app.store.fit_worker.overdue:
        pause(30)
    during = written(app)
    release.set()
    app.settle()
    assert "kNN, k = 5" in at_first
    assert {"SVM, linear, C = 1", "fitting…"} <= set(during)
    assert "SVM, linear, C = 1" in written(app)


def test_side_by_side_all_three_scores_fit(app):
    app.menu("hold-out")
    app.menu("compare")
    (line,) = [text for text in written(app) if text.startswith("acc")]
    assert line.count("%") == 3


def test_users_text_stays_text(launch):
    names = ["<=50K", "<b>x", "=1+1", "a&b"]
    app = launch(scene_of(POINTS[:16], names * 4))
    assert set(names) <= set(written(app))
    at = app.point(POINTS[1])
    QApplication.sendEvent(app.canvas.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, at))
    assert "Row 2: &lt;b&gt;x" in QToolTip.text()
    QToolTip.hideText()


def test_with_a_hundred_classes_the_legend_still_explains_the_marks(launch):
    points = np.random.default_rng(0).random((100, 2))
    app = launch(scene_of(points, [f"class {n}" for n in range(100)], layers=["mistakes"]))
    *named, rest, mark = legend(app)
    assert (rest, mark) == (f"and {100 - len(named)} more", "mistake")


def test_stacked_rows_share_a_label(launch):
    assert {"1, 3", "2"} <= set(written(launch(scene_of([(1, 1), (2, 3), (1, 1)], "ABB"))))


@pytest.mark.parametrize(
    ("low", "high"), [(-0.3, 0.4), (-1e5, 1e5), (1e9, 1e9 + 7), (5, 5 + 1e-7), (-3e-12, 4e-12)]
)
def test_ticks_read_back_as_their_values(launch, low, high):
    app = launch(scene_of(POINTS, LABELS, view=(low, high, 0, 1e3 * (high - low))))
    axis, image = app.canvas.axes[0], QImage(8, 8, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        labels = axis.generateDrawSpecs(painter)[2]
    base = float(axis.labelText.partition("ticks ")[2].rstrip(")").replace(",", "") or 0)
    read = [float(text.replace("−", "-")) + base for _, _, text in labels]
    pixels = np.array([axis.mapToScene(box.center()).toTuple() for box, _, _ in labels])
    assert len(read) > 2
    assert read == pytest.approx(
        app.canvas.mapping.positions(pixels)[:, 0], abs=1e-4 * (high - low), rel=0
    )


def test_documents_on_two_terms_are_counted_arrows(launch):
    scene = sample_scene("reviews")
    app = launch(scene.with_features(replace(scene.features, projection=False, x="the", y="and")))
    texts = scene.data.column("text").values
    words = [text.lower().replace(",", " ").replace(".", " ").split() for text in texts]
    neither = ["the" not in each and "and" not in each for each in words]
    by_class = np.bincount(scene.data.labels[neither])
    assert "|".join(map(str, by_class)) in "|".join(written(app))
    assert "A projection" in app.banner
    shot = Shot(app)
    assert shot.inked()[shot.near((1, 0.5), 2)].any()  # on the way to (2, 1)
    assert not shot.inked()[shot.near((1.5, 0.3), 2)].any()


def test_the_label_of_the_probe_leaves_a_count_readable(launch):
    scene = sample_scene("reviews")
    terms = replace(scene.features, projection=False, x="terrible", y="well")
    app = launch(scene.with_features(terms))
    before = Shot(app)
    count = before.near(before.step * (0, -33), 8)  # below the documents at the origin
    assert before.inked()[count].any()
    app.type_into("Sentence", "a wonderful film, not dull")
    assert "probe: positive" in written(app)
    np.testing.assert_array_equal(Shot(app).flat[count], before.flat[count])


def test_a_crowd_hides_no_class_and_counts_only_large_stacks(launch):
    random = np.random.default_rng(0)
    lone = random.uniform(2, 9, (60, 2))
    tight = random.normal(0, 0.01, (50, 2))  # the first class, under five rows of the last
    points = [*tight, *random.normal(0, 0.01, (5, 2)), *lone, *lone[:5], *[(0, 9)] * 6]
    app = launch(scene_of(points, "A" * 50 + "B" * 76, layers=[]))
    assert [text for text in written(app) if "×" in text] == ["×6"]
    shot = Shot(app)
    first = shot.coloured(shot.theme.solid(shot.classes[0].colour))
    assert first[shot.near((0, 0), 3)].mean() > 0.5


def test_the_label_of_the_probe_covers_no_voter_and_a_view_can_leave_out_the_scores(launch):
    corners = [(x, y) for x in (-0.9, 0.9) for y in (-0.4, 0.4)]
    far = [(x, y) for x in range(-4, 5, 2) for y in (-4, 4)]
    app = launch(scene_of([*corners, *far], "AB" * 7, Knn(4), layers=[], at=(0, 0)))
    shot = Shot(app)
    colours = [shot.coloured(shot.theme.solid(style.colour)) for style in shot.classes]
    assert np.any(colours, axis=0)[shot.near(corners, 2)].all()

    def scores_shown():
        return ["accuracy" in text for text in (" ".join(written(app)), summary.text())]

    summary = app.window.status.summary
    assert scores_shown() == [True, True]
    app.store.visit(History(app.scene), View(choices={"score-line": "off"}))
    app.settle()
    assert scores_shown() == [False, False]


def test_documents_show_on_hover_and_offer_regions_only_of_a_second_model(launch):
    app = launch("reviews")
    row = int(np.argmax(app.store.positions[:, 1]))
    app.hover(app.store.positions[row])
    assert app.store.probe.text == app.scene.data.column("text").values[row]
    assert not app.window.menus.actions["layer-regions"].isVisible()
    app.menu("layer-two-axis-regions")
    assert "a second model" in captions(app)
    assert "on all terms" in captions(app)
    assert {"negative", "positive"} <= set(Shot(app).names())


@pytest.mark.parametrize("width", [1279, 1280, 1281])
def test_plots_side_by_side_line_up(app, width):
    app.menu("compare")
    app.workspace.area.setFixedWidth(width)
    app.settle()
    left, right = (canvas.picture().mapping.rect for canvas in app.workspace.area.canvases)
    assert left == right


def test_the_title_gives_a_gamma_that_was_chosen(launch):
    app = launch(scene_of(POINTS, LABELS, Svm(kernel="rbf", gamma=30)))
    assert "SVM, RBF, C = 1, gamma = 30" in written(app)
    app.store.tune("Change the kernel", kernel="linear")
    app.settle()
    assert "SVM, linear, C = 1" in written(app)


@pytest.mark.parametrize("inset", [40, -40])
def test_a_caption_takes_the_corner_without_points(launch, inset):
    app = launch(scene_of([(0, 0), (1, 1)], "AA", layers=[]))
    mapping = app.canvas.mapping
    edge = mapping.rect.left() if inset > 0 else mapping.rect.right()
    place = mapping.positions(np.array([edge + inset, mapping.rect.bottom() - 14]))
    app.click(place)
    assert "add a point of another class" in captions(app)
    assert app.colour_at(place) == app.scene.data.classes[0].colour


def test_two_terms_start_on_one_that_marks_each_class(launch):
    scene = sample_scene("reviews")
    app = launch(scene.with_features(replace(scene.features, projection=False)))
    problem = app.store.fit.problem
    for axis in (0, 1):
        labels = problem.labels[problem.positions[:, axis] > 0]
        assert len(labels) >= 10
        assert set(labels) == {axis}


def test_a_right_to_left_name_leaves_the_sentence_as_it_is(qapp):
    def places(text):
        layout = QTextLayout(text)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(2000)
        layout.endLayout()
        return [line.cursorToX(text.index(word))[0] for word in ("3", "of", "5")]

    sentence = "שלום 3 of עולם טוב 5."
    assert places(sentence) != sorted(places(sentence))
    assert places(left_to_right(sentence)) == sorted(places(left_to_right(sentence)))


def test_a_long_title_is_exported_whole(qapp):
    model = Svm(0.125, "poly", 0.25, 4, 1.5, "zscore", class_weights="balanced")
    scene = scene_of(POINTS, LABELS).with_model(0, model)
    picture = layout_for(scene, QSize(360, 500)).picture(scene)
    svg = ElementTree.fromstring(picture_bytes(".svg", picture.paint, picture.size))
    assert model.full_title() in " ".join("".join(svg.itertext()).split())
