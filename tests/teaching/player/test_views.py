"""A step is a scene and a view, whatever the captions say."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabWidget, QWidget

import explorer.teaching
from explorer.core.settings import Recipe
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.teaching.lessons.file import (
    HOMEWORK,
    LECTURE,
    LESSON,
    bundled_lesson,
    bundled_lessons,
)
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.lessons.migrations import ENLARGED, SECTIONS
from explorer.ui.widgets.ids import id_of, widgets_with_id
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.window.enlarger import can_be_enlarged
from explorer.view.controls import tab_names
from explorer.view.view import END, View
from tests.driving import wait_until
from tests.fitting import classifiers

MOONS = sample_scene("moons")


def build_every_tab(app):
    for name in tab_names():
        app.workspace.inspector.panel(name)
    app.build_every_section()


def reword(app):
    """Every caption and accessible name becomes another."""
    for number, widget in enumerate(app.workspace.findChildren(QWidget)):
        widget.setAccessibleName(f"name {number}")
        if isinstance(widget, QAbstractButton | QLabel) and widget.text():
            widget.setText(f"Caption {number}")
        for place in range(widget.count()) if isinstance(widget, QTabWidget) else ():
            widget.setTabText(place, f"Tab {place}")


def assert_shows(app, view):
    """Read off the widgets, and not the store."""
    workspace, inspector = app.workspace, app.workspace.inspector
    if not workspace.isVisible():
        return
    assert not view.tab or (inspector.isVisible() and inspector.current == view.tab)
    assert workspace.data.isVisibleTo(workspace.controls) == view.shows("data")
    assert app.window.menus.actions[f"tool-{view.tool}"].isChecked()
    if view.hidden:
        assert view.hidden <= app.store.hidden
        app.teaching.player.click(1)
        app.settle()
    for name, opened in view.sections.items():
        (section,) = widgets_with_id(workspace, name)
        assert section.content.isVisible() == opened
    wait_until(lambda: app.window.enlarger.isVisible() or not view.enlarged)  # it polls for a table
    source = app.window.enlarger.source
    assert (id_of(source) if app.window.enlarger.isVisible() else "") == view.enlarged
    for place in view.places.values():
        (player,) = inspector.page.findChildren(WalkPlayer)
        assert player.slider.value() == min(place - 1, player.slider.maximum()) > 0
    if view.scroll:
        assert inspector.page.verticalScrollBar().value() > 0
    if kind := view.choices.get("kd-tree-shows"):
        assert (
            inspector.panel("kd-tree")
            .views.findChildren(QAbstractButton)[["tree", "build", "hand", "search"].index(kind)]
            .isChecked()
        )
    if against := view.choices.get("curve-against"):
        assert inspector.panel("scores").curve.against.value() == against


def test_with_every_caption_changed_each_bundled_step_reaches_its_view(app):
    build_every_tab(app)
    names = (name for kind in (LESSON, LECTURE, HOMEWORK) for name, _ in bundled_lessons(kind))
    played = []
    for step in (step for name in names for step in bundled_lesson(name).steps):
        if step.view in played:  # a step with the same view would show nothing new
            continue
        played.append(step.view)
        reword(app)
        app.teaching.player.show(Lesson("", (replace(step, text="", question=None),)), None, 0)
        app.settle()
        app.settle()
        assert_shows(app, step.view)
    assert {"word-pairs", "geometry-diagram"} <= {view.enlarged for view in played}


def test_every_section_chart_and_table_of_version_2_has_its_id(launch):
    app = launch(replace(generated_scene(Recipe("gaussians")), probe=Probe()))
    build_every_tab(app)
    for name in classifiers():
        app.store.choose_algorithm(name)
    app.settle()
    found = widgets_with_id(app.workspace)
    sections = {id_of(each) for each in found if isinstance(each, CollapsibleSection)}
    assert sections >= set(SECTIONS.values())
    assert {id_of(each) for each in found if can_be_enlarged(each)} >= set(ENLARGED.values())
    assert not sections & {*ENLARGED.values(), *tab_names()}
    assert [w for w in app.workspace.findChildren(QWidget) if can_be_enlarged(w)] == [
        each for each in found if can_be_enlarged(each)
    ]


def test_a_scrolled_tab_stays_on_its_section_when_what_is_above_it_grows(app):
    opened = {"validation": True, "experiments": True}
    view = View(frozenset({"scores"}), tab="scores", sections=opened, scroll={"validation": 0})
    app.teaching.player.show(Lesson("", (Step("", "Text", MOONS, view),)), None, 0)
    page, scores = app.workspace.inspector.page, app.workspace.inspector.panel("scores")
    tops = []
    for height in (500, 800):
        scores.curve.setMinimumHeight(height)
        for _ in range(3):
            app.settle()
        tops.append(page.verticalScrollBar().value())
        assert tops[-1] == scores.sections["validation"].y()
    assert tops[1] == tops[0] + 300


def test_panels_send_their_edits_to_the_view_and_draw_it(app):
    app.menu("build-tree")
    tree = app.workspace.inspector.panel("kd-tree")
    app.push("More layers")
    app.press("End", tree.player.slider)
    view = app.store.view
    assert (view.tab, view.choices, view.places) == (
        "kd-tree",
        {"kd-tree-shows": "build"},
        {"kd-tree": END},
    )
    assert view.sections["more-layers"]
    app.store.edit_view(sections={}, places={"kd-tree": 3})
    assert (app.workspace.layers.switches["grid"].isVisible(), tree.player.slider.value()) == (
        False,
        2,
    )


@pytest.mark.parametrize("value", ["nonsense", -5, 1e300])
@pytest.mark.usefixtures("short_curves")
def test_ids_and_choices_that_make_no_sense_are_ignored(app, value):
    build_every_tab(app)
    names = ("kd-tree-shows", "curve-against", "roc-kind", "geometry-turn", "shared-documents")
    view = View(tab="scores", walk="?", enlarged="?", sections={"?": True}, scroll={"?": 3})
    view = replace(view, choices=dict.fromkeys(names, value), selection=(10**9,), side=5, label=9)
    app.teaching.player.show(Lesson("", (Step("", "", MOONS, view),) * 2), None, 0)
    app.settle()
    assert app.workspace.inspector.panel("scores").curve.against.value() == "k"
    assert (app.store.view.side, app.store.view.label, app.store.view.selection) == (0, 1, ())
    app.press("PgDown")
    assert app.teaching.player.index == 1


def test_teaching_looks_up_no_widget():
    for path in Path(explorer.teaching.__file__).parent.rglob("*.py"):
        assert not re.search(r"findChild|widgets_with_id", path.read_text("utf-8")), path
