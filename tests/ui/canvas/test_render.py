"""Pictures for slides."""

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.cli.render import render
from explorer.core.errors import InputError
from explorer.core.viewport import Plane, Viewport
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.ui.canvas.drawing.rasters import RecentRasters
from explorer.ui.canvas.drawing.region_colours import RegionColours
from explorer.ui.canvas.offscreen.export import layout_for
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme
from tests import reference
from tests.driving import pixels_of
from tests.ui.canvas.drawn import LABELS, POINTS, rgb, scene_of, texts_in

SIZE = (640, 480)
pytestmark = pytest.mark.usefixtures("qapp")


def test_a_png_has_the_right_tint_all_over(tmp_path):
    scene = scene_of(POINTS, LABELS, Knn(3))
    render(scene, tmp_path / "a.png", SIZE, ["regions"])
    pixels = pixels_of(QImage(str(tmp_path / "a.png")))
    assert pixels.shape == (480, 640, 3)
    mapping = layout_for(scene, QSize(*SIZE)).picture(scene).halves[0].mapping
    plot = mapping.rect.toRect()
    pixels = pixels[plot.top() : plot.bottom() + 1, plot.left() : plot.right() + 1][::-1]
    places = reference.pixel_centres(mapping.bounds, plot.width(), plot.height())
    expected = reference.knn_predict(POINTS, LABELS, places, Knn(3))
    for style in scene.data.classes:
        tinted = (pixels.reshape(-1, 3) == rgb(Theme().tint(style.colour))).all(axis=1)
        assert set(expected[tinted]) == {style.name}
        assert tinted.sum() > 0.8 * (expected == style.name).sum()


def test_an_svg_looks_like_the_png_and_keeps_its_words(tmp_path):
    scene = scene_of(POINTS, ["<=50K", "<b>x", "a&b"] * 6, Knn(3), Svm(kernel="rbf"), at=(5, 5))
    for suffix in ("png", "svg"):
        render(scene, tmp_path / f"a.{suffix}", (1040, 600), None)
    image = QImage(1040, 600, QImage.Format.Format_RGB32)
    image.fill("black")
    with QPainter(image) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    gaps = np.abs(pixels_of(image).astype(int) - pixels_of(QImage(str(tmp_path / "a.png"))))
    assert (gaps.max(axis=2) > 30).mean() < 0.06
    words = {"<=50K", "<b>x", "a&b", "x", "y", "kNN, k = 3", "SVM, RBF, C = 1"}
    assert words <= set(texts_in((tmp_path / "a.svg").read_bytes()))


def test_a_pdf_is_one_page_of_the_size_asked_for(tmp_path):
    render(scene_of(POINTS, LABELS), tmp_path / "a.pdf", SIZE, None)
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"/MediaBox [0 0 480.000000 360.000000]" in content
    assert b"/Count 1" in content
    assert b"DCTDecode" not in content  # JPEG would smear the boundary


def test_a_picture_of_documents_says_that_it_is_a_projection(tmp_path):
    notices = render(sample_scene("reviews"), tmp_path / "a.svg", SIZE, ["voronoi"])
    assert any("A projection of" in text for text in texts_in((tmp_path / "a.svg").read_bytes()))
    assert "The layer voronoi is not drawn" in notices[0].text


def test_an_unknown_layer_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"no layer 'hull'.*kd-tree"):
        render(scene_of(POINTS, LABELS), tmp_path / "a.png", SIZE, ["hull"])
    assert list(tmp_path.iterdir()) == []


def test_slow_regions_are_first_drafted_coarsely():
    (fit,) = fit_scene(scene_of(POINTS, LABELS, Knn(3)))
    drafts = []
    task = Task(None, lambda task, event, value: drafts.append(value))
    task.started -= 0.3
    viewport = Viewport((0, 10, 0, 10), 300, 300)
    final = RegionColours(fit.classes, Theme(), 1).regions(
        fit.model, Plane(), viewport, task, RecentRasters()
    )
    assert (drafts[0].exact, final.exact) == (False, True)
    places = reference.pixel_centres(viewport.bounds, 72, 72)
    tints = np.array([rgb(Theme().tint(style.colour)) for style in fit.classes])
    expected = tints[reference.knn_verdicts(POINTS, LABELS, places, Knn(3))[0]]
    assert (drafts[0].rgba[..., :3].reshape(-1, 3) == expected).all()
