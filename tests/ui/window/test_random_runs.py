"""Long seeded runs of whatever a user might do."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from explorer.scene.storage.data import encode_data
from explorer.scene.storage.file import encode_choices
from explorer.ui.state.highlights import Highlights
from tests.driving import LEFT, RIGHT, pause

ENTRIES = [
    *("undo", "undo", "redo", "add-class", "remove-class", "select-all", "delete", "relabel"),
    *("knn", "svm", "dt", "nb", "raise", "lower", "compare", "overfit", "model-view"),
    *("logistic", "lda", "qda", "centroid", "condense", "fold-steps", "roc", "keep-result"),
    *("hold-out", "flip", "add-noise", "use-all", "projection", "zoom-in", "zoom-out", "fit"),
    *(
        "table",
        "tab-why",
        "tab-diagram",
        "tab-kd-tree",
        "tab-weights",
        "search-tree",
        "let-go",
        "class-1",
        "class-2",
    ),
    *("layer-kd-tree", "layer-shading", "layer-voronoi", "layer-slack", "layer-support-only"),
]
LOADS = ["new", "sample-iris", "sample-novels", "sample-min-max", "generate-xor", "generate-blobs"]
SETTINGS = {
    "normalize": ["none", "minmax", "zscore", "length"],
    "votes": ["uniform", "distance", "distance-squared", "gaussian"],
    "metric": ["euclidean", "manhattan", "chebyshev", "cosine"],
    "kernel": ["linear", "rbf", "poly"],
    "k": [1, 2, 7],
    "threshold": [None, 0.3],
}


def act(app, rng, replies, path):
    def somewhere():
        x0, x1, y0, y1 = app.canvas.mapping.bounds
        return x0 + (x1 - x0) * rng.uniform(0.05, 0.95), y0 + (y1 - y0) * rng.uniform(0.05, 0.95)

    def menu(name):
        app.window.menus.refresh()
        action = app.window.menus.actions[name]
        if action.isEnabled() and action.isVisible():
            app.menu(name)

    kind = rng.choices(["mouse", "menu", "setting", "load", "save"], [8, 8, 3, 1, 0.5])[0]
    if kind == "mouse":
        menu(
            "tool-" + rng.choice(["point", "point", "spray", "select", "erase", "relabel", "probe"])
        )
        start = somewhere()
        app.drag(start, rng.choice([start, somewhere()]), rng.choice([LEFT, LEFT, RIGHT]), steps=2)
    elif kind == "menu":
        menu(rng.choice(ENTRIES))
    elif kind == "setting":
        field = rng.choice([name for name in SETTINGS if hasattr(app.store.settings, name)])
        app.store.tune("Change", **{field: rng.choice(SETTINGS[field])})
    elif kind == "save":
        replies(path)
        menu("save-as")
    elif path.exists() and rng.random() < 0.3:
        app.window.opener.open_path(path)
    else:
        menu(rng.choice(LOADS))
    app.settle()


@pytest.mark.parametrize(("seed", "hasty"), [(0, False), (1, False), (2, True)])
@pytest.mark.usefixtures("short_curves")
def test_a_random_run_ends_with_the_right_picture_and_undoes_to_the_start(
    launch, replies, tmp_path, seed, hasty
):
    app, rng = launch(), random.Random(seed)
    app.window.resize(1000, 560)
    start = app.scene
    app.window.saver.confirm_discard = lambda *_: True  # a load that ends late would ask late
    if hasty:  # no waiting: results arrive late, and out of order
        app.settle = lambda: pause(rng.choice([0, 2, 15]))
    for _ in range(120):
        act(app, rng, replies, tmp_path / "run.json")
    vars(app).pop("settle", None)
    app.settle()
    assert_the_picture_is_that_of_a_fresh_window(app, launch)
    history = app.store.history
    while history.undo_label:
        history.undo()
    assert encode_data(history.scene.data) == encode_data(start.data)
    assert encode_choices(history.scene) | {"view": 0} == encode_choices(start) | {"view": 0}


def assert_the_picture_is_that_of_a_fresh_window(app, launch):
    """Whatever was kept or patched on the way must equal what is worked out from nothing."""
    app.store.set("Plain", model_view=False)
    app.store.highlight(**vars(Highlights()))
    app.workspace.want("tabs", False)
    fresh = launch(app.scene)
    fresh.store.edit_view(side=app.store.view.side)
    for each in (app, fresh):
        each.store.edit_view(tool="point")
        each.workspace.area.setFixedSize(500, 400)
    for each in (app, fresh):
        each.settle()
    for each in (app, fresh):
        for canvas in each.workspace.area.canvases:
            QApplication.sendEvent(canvas.viewport(), QEvent(QEvent.Type.Leave))
        each.settle()
    # Only the notices that a scene opens with push the plot down.
    fresh.canvas.headroom = app.canvas.headroom
    fresh.canvas.refresh()
    fresh.settle()
    assert np.array_equal(app.screenshot(), fresh.screenshot())
