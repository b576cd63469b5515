"""Without sight, without a mouse, and without colour."""

import importlib
import inspect
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QInputDialog, QWidget

import explorer
from explorer.algorithms.descent.learner import Descent
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.settings import Recipe
from explorer.core.wording import percent
from explorer.scene.edits.rows import add_points
from explorer.scene.history import History
from explorer.scene.opening import blank_scene, generated_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.ui.charts.chart import EMPTY
from explorer.ui.charts.curve_chart import CurveChart
from explorer.ui.widgets.exportable import Drawable
from explorer.ui.widgets.section import CollapsibleSection
from explorer.view.controls import PARTS, tab_names
from explorer.view.view import View
from tests.driving import wait_until

MOONS = replace(generated_scene(Recipe("moons", size=30)), probe=Probe({"x": 0.5, "y": 0.2}))


def spoken(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Description)


def chart_classes():
    """Every kind of widget in the program that can be copied as a chart."""
    root = Path(explorer.__file__).parent
    files = (each.relative_to(root.parent) for each in root.rglob("ui/**/[!_]*.py"))
    names = [".".join(each.with_suffix("").parts) for each in files]
    return {
        kind
        for name in names
        for _, kind in inspect.getmembers(importlib.import_module(name), inspect.isclass)
        if issubclass(kind, QWidget) and issubclass(kind, Drawable)
    }


def show(app, scene, **view):
    app.store.show(History(scene), View(**view))
    app.settle()


def charts_of(app):
    """Goes through every tab, with all its sections open."""
    inspector = app.workspace.inspector
    for tab in filter(inspector.offers, tab_names()):
        app.store.edit_view(tab=tab)
        sections = inspector.page.findChildren(CollapsibleSection)
        opened = {each.name: each.name != "fold-by-fold" for each in sections}
        app.store.edit_view(sections=opened)
        app.settle()
        shown = (each for each in inspector.page.findChildren(QWidget) if each.isVisible())
        yield from (each for each in shown if isinstance(each, Drawable))


def test_every_chart_says_what_it_shows_now(launch):
    app, seen = launch(MOONS), set()
    digits = sample_scene("digits")
    tours = [
        (replace(MOONS, geometry="lift"), None),
        (MOONS.with_model(0, DecisionTree()), {"diagram"}),
        (MOONS.with_model(0, Descent(steps=10)), {"losses", "training"}),
        (generated_scene(Recipe("sine", size=20)), {"scores"}),
        (replace(digits, data=digits.data.take(np.arange(40))), {"images"}),
    ]
    for scene, tabs in tours:
        show(app, scene, controls=tabs and frozenset({*tabs, "sections"}))
        for chart in charts_of(app):
            said, tip = spoken(chart), chart.toolTip()
            if chart.text_table().count:
                assert said != EMPTY and said not in tip, chart
                assert len(said.split()) >= 3 and said.endswith("."), said
                seen.update(type(chart).__mro__)
    assert chart_classes() <= seen, "Add a scene to `tours` that shows the new kind of chart."


def test_the_sentences_follow_the_model_and_keep_hidden_answers_back(launch):
    app = launch(MOONS)
    for k in (1, 9):
        show(app, MOONS.with_model(0, Knn(k)), tab="scores")
        parts = (f"k = {k}.", f"cross-validated {percent(app.store.score.cv_score)}")
        wait_until(lambda parts=parts: all(part in spoken(app.canvas) for part in parts))
        said = spoken(app.canvas)
        assert said.startswith("A plot of 30 points, with x across and y up: 15 in class A and 15")
        assert app.store.explanation.verdict in said
    curve = app.workspace.inspector.panel("scores").curve.chart
    errors = 1 - curve.curve.validation
    assert f"with {percent(errors.min())}." in spoken(curve)
    show(app, MOONS, hidden=frozenset({"scores", "prediction"}))
    wait_until(lambda: "k = 9" not in spoken(app.canvas))
    assert "%" not in spoken(app.canvas) and "wins" not in spoken(app.canvas)


def test_the_keys_drag_whatever_the_mouse_can(launch):
    scene = add_points(add_points(blank_scene(), np.array([[5.0, 5]]), 0), np.array([[1.0, 9]]), 1)
    app = launch(replace(scene, view=(0, 10, 0, 10)))

    def drag(*arrows):
        for key in ("Ctrl+Return", *arrows, "Return"):
            app.press(key, app.canvas)

    drag("Right", "Right")
    moved = app.point(app.store.positions[0]) - app.point((5, 5))
    assert (moved.toTuple(), len(app.scene.data)) == ((20, 0), 2)
    app.press("Ctrl+Z")
    assert app.store.positions[0].tolist() == [5, 5]
    app.store.edit_view(tool="select")
    app.press("Up", app.canvas)
    drag(*["Left"] * 4, "Down", "Down")
    assert app.store.selected_rows().tolist() == [0]
    app.store.edit_view(tool="guess")
    drag("Up", "Up")
    assert app.scene.drawn_line is not None


def test_the_keys_pick_on_charts_and_draw_on_the_pad(launch):
    app = launch(MOONS.with_model(0, Knn(5)))
    curve = app.tab("scores").curve.chart
    assert isinstance(curve, CurveChart)
    for key, k in [("Right", 6), ("Left", 5), ("Left", 4)]:
        app.press(key, curve)
        assert app.scene.models[0].k == k
    diagram = app.tab("kd-tree").diagram
    for node in [each.node for each in diagram.positions()[:2]]:
        app.press("Right", diagram)
        assert (diagram.lit, "The marked node" in spoken(diagram)) == (node, True)
    digits = sample_scene("digits")
    show(app, replace(digits, data=digits.data.take(np.arange(40))), tab="images")
    pad = app.tab("images").pad
    for key in ["Up", "Return", "Down", "Down", "Down", "Return"]:
        app.press(key, pad)
    assert [stroke.shape for stroke in pad.strokes] == [(4, 2)]
    assert app.scene.probe is not None


def test_the_keys_sort_results_rename_a_column_and_choose_a_loss(launch, monkeypatch):
    app = launch(MOONS)
    for k in (9, 1):
        app.store.tune("k", k=k)
        app.settle()
        app.menu("keep-result")
    table = app.control(
        "Kept results", app.workspace.inspector.panel("scores").sections["kept-results"].content
    )
    table.setCurrentIndex(table.model().index(0, 0))
    app.press("Return", table)
    assert [run.number for run in table.runs] == [2, 1]
    show(app, MOONS.with_model(0, Descent(steps=10)), tab="losses", parts=frozenset(PARTS))
    chart = app.control("Loss chart")
    for key in ("Right", "Return"):
        app.press(key, chart)
    worst = min(chart.text_table().rows[1:], key=lambda line: float(line[1]))
    assert app.store.view.selection == (int(worst[0]),)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (f"{text} new", True))
    view = app.workspace.table.view
    column = [field.name for field in view.model().fields].index("x")
    view.setCurrentIndex(view.model().index(0, column))
    view.setFocus()
    app.press("Shift+F2", view)
    assert app.scene.features.x == "x new"


def test_a_region_is_named_after_the_class_that_is_predicted_there(launch):
    scene = sample_scene("iris")
    app = launch(replace(scene, layers=scene.layers | {"region-names"}))
    names = app.canvas.picture().results["region-names"]
    assert {each.name for each in names} == {each.name for each in scene.data.classes}
    for position, name in names:
        app.hover(position)
        assert app.store.explanation.verdict.startswith(name)
