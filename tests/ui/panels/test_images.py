"""Images in the window."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.datasets import load_digits

from explorer.api.scenes import scene_from
from explorer.ui.panels.data.table_model import TableModel
from explorer.ui.panels.images.shape_dialog import ImageShapeDialog
from tests.driving import LEFT, PLAIN, pixels_of

DIGITS = load_digits()


def open_digits(app):
    app.store.open("Open", scene_from(DIGITS.data[:150], DIGITS.target[:150], None))
    app.settle()
    assert app.workspace.inspector.current == "images"
    return app.workspace.inspector.panel("images")


def test_draw_nudge_add_and_undo(app):
    panel = open_digits(app)
    turns = np.linspace(0, 2 * np.pi, 12)
    first, *rest = (QPoint(int(50 + 22 * np.cos(t)), int(60 + 36 * np.sin(t))) for t in turns)
    QTest.mousePress(panel.pad, LEFT, PLAIN, first)
    for point in rest:
        QTest.mouseMove(panel.pad, point)
    app.settle()
    assert panel.verdict.text().startswith("Class 0 wins")  # with the button still down
    QTest.mouseRelease(panel.pad, LEFT, PLAIN, first)
    app.settle()
    drawn, neighbours = app.scene.probe, panel.galleries[0].chart
    QTest.mouseClick(neighbours, LEFT, PLAIN, neighbours.tile_rect(2).center().toPoint())
    app.settle()
    assert (
        panel.galleries[1].chart.gallery.tiles[1].caption
        == f"row {neighbours.gallery.tiles[2].row}"
    )

    app.push("Shift down")
    image, moved = (app.store.fit.problem.probe_image(each) for each in (drawn, app.scene.probe))
    assert np.array_equal(moved[1:], image[:-1]) and not moved[0].any()
    assert f"distance of {np.linalg.norm(moved - image):.3g}" in panel.notes.text()
    app.push("Shift up")
    assert app.scene.probe == drawn  # the line that left the frame is back

    app.push("Add")
    assert np.array_equal(app.store.fit.problem.image(150), image)
    assert app.scene.probe is None and not panel.pad.strokes
    for _ in range(3):
        app.menu("undo")
    assert len(app.scene.data) == 150 and app.scene.probe is None
    app.menu("redo")
    assert app.scene.probe == drawn


def test_rows_are_pictured_where_they_are_named_until_they_are_no_images(app):
    open_digits(app)
    app.menu("table")
    model = app.window.findChild(TableModel)
    icon = model.headerData(4, Qt.Orientation.Vertical, Qt.ItemDataRole.DecorationRole)
    shown = pixels_of(icon.pixmap(96, 96).toImage())[6::12, 6::12, 0]
    assert np.corrcoef(shown.ravel(), DIGITS.data[4])[0, 1] < -0.999

    scores = app.tab("scores")
    QTest.mouseClick(scores.grid, LEFT, PLAIN, scores.grid.cell_rect(6, 6).center().toPoint())
    app.settle()
    chart = scores.images.chart
    tiles = chart.gallery.tiles
    assert len(tiles) == 6 and {DIGITS.target[tile.row - 1] for tile in tiles} == {6}
    QTest.mouseClick(chart, LEFT, PLAIN, chart.tile_rect(1).center().toPoint())
    app.settle()
    panel = app.workspace.inspector.panel("images")
    assert panel.isVisible() and f"Row {tiles[1].row}, of class 6" in panel.notes.text()

    app.push("They are not images")
    assert app.scene.features.plots_columns and not app.workspace.inspector.offers("images")
    app.menu("image-shape")
    app.window.findChild(ImageShapeDialog).accept()
    app.settle()
    assert app.scene.features.image_shape == (8, 8)
