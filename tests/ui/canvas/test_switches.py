"""The check boxes under "Show"."""

import pytest

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.kdtree.options import KdOptions
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.by_type import ByType
from explorer.ui.canvas.layer import switchable_layers
from tests.ui.canvas.drawn import LABELS, POINTS, TWO, Shot, scene_of, shrink


@pytest.mark.parametrize(
    ("models", "labels", "names"),
    [
        ((Knn(2),), LABELS, "shading ties resample kd-tree mistakes neighbours"),
        ((Knn(1), Knn(5)), LABELS, "disagreement voronoi"),
        ((Svm(0.05),), TWO, "support-only margin slack support-vectors"),
        ((DecisionTree(),), LABELS, "tree-boxes"),
        ((NaiveBayes(),), LABELS, "densities samples"),
    ],
)
def test_a_click_draws_the_layer_and_another_takes_it_away(launch, models, labels, names):
    app = launch(scene_of(POINTS, labels, *models, layers=["regions"], at=(5, 5)))
    shrink(app)
    app.push("More layers")
    titles = {layer.name: layer.title for layer in switchable_layers()}
    plain = app.screenshot()
    above_legend = slice(0, 250)
    for name in names.split():
        app.push(titles[name])
        assert app.scene.layers == {"regions", name}
        assert (app.screenshot() != plain)[above_legend].any()
        app.push(titles[name])
        assert (app.screenshot() == plain).all()


def test_the_model_view_has_a_switch(launch):
    app = launch(scene_of(POINTS * (1, 10), LABELS))
    app.push("As the model sees it")
    across, up = Shot(app).step
    assert across == pytest.approx(up)


def test_regions_neighbours_support_vectors_and_partitions_show_on_penguins(launch):
    app = launch("penguins")
    shrink(app)
    app.menu("tool-probe")
    app.click((55, 15))
    assert set(Shot(app).names()) >= {"Adelie", "Chinstrap", "Gentoo"}
    for model, title in (
        ("knn", "Neighbourhood"),
        ("knn", "kd-tree partitions"),
        ("svm", "Support vectors"),
    ):
        app.menu(model)
        before = app.screenshot()
        app.push(title)
        assert (app.screenshot() != before)[:250].any(axis=2).sum() > 100


def test_the_depth_slider_adds_partitions(launch):
    app = launch(
        scene_of(POINTS, LABELS, layers=["kd-tree"], options=ByType().with_value(KdOptions(1)))
    )
    one_line = Shot(app).inked().sum()
    app.control("kd-tree depth").setFocus()
    app.press("Right")
    assert app.scene.options[KdOptions].kd_depth == 2
    assert Shot(app).inked().sum() > one_line + 500
