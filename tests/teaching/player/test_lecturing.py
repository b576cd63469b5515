"""Ask, reveal and walk with the clicker; the overview; enlarging; and where the text goes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.ui.kd_highlight import KdHighlight
from explorer.scene.edits.rows import add_points
from explorer.scene.opening import blank_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.teaching.lessons.file import bundled_lesson, load_lesson
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.ui.canvas.layer import switchable_layers
from explorer.ui.state.walks import WALKS, Walk
from explorer.ui.widgets.player import WalkPlayer
from explorer.view.view import View
from tests.driving import LEFT, PLAIN, pixels_of, wait_until
from tests.fitting import classifiers, usual
from tests.scene.test_file import FIXTURES

LECTURE = load_lesson(FIXTURES / "lesson-v2.json")
CORNERS = np.array([(0, 0), (1, 0.3), (0.2, 1), (1.1, 1.2), (0.6, 0.5)])
GROUPS = add_points(add_points(blank_scene(), CORNERS, 0), CORNERS + 3, 1)


def play(app, *steps, at=0):
    app.teaching.player.show(Lesson("Lecture", steps) if steps else LECTURE, None, at)
    app.settle()
    return app.teaching.player


def with_notices(step):
    return replace(step, view=step.view.offering({"notices"}))


def on_screen(app):
    for _ in range(4):
        app.settle()
    wait_until(lambda: not app.window.status.progress.isVisible())
    return pixels_of(app.window.grab().toImage())


@pytest.mark.parametrize("name", classifiers())
def test_with_the_prediction_hidden_nothing_differs_between_two_answers(app, name):
    """Only the probe itself may move, so that is painted over."""
    layers = frozenset(layer.name for layer in switchable_layers())
    model = usual(classifiers()[name])
    scene = replace(GROUPS, models=(model,), layers=layers, view=(-1, 5, -1, 5))
    app.workspace.inspector.panel("why").probe.setFixedHeight(0)
    shots = []
    for place in (0.5, 3.5):
        probed = replace(scene, probe=Probe({"x": place, "y": 4.0 if place > 1 else 0.0}))
        step = Step(
            "", "{prediction} {tally}", probed, View(tab="why", hidden=frozenset({"prediction"}))
        )
        play(app, step)
        shots.append(on_screen(app))
        drawn = {layer.name for layer in app.canvas.picture().drawn_layers() if layer.needs_model}
        assert drawn <= {"probe", "support-vectors", "slack", "w"}
        assert app.teaching.strip.words.text.text() == "? ?"
    for shot, position in product(shots, [(0.5, 0), (3.5, 4)]):
        x, y = app.canvas.mapTo(app.window, app.point(position)).toTuple()
        shot[y - 55 : y + 55, x - 100 : x + 100] = 0
    assert np.array_equal(*shots)
    app.press("PgDown")
    assert app.teaching.strip.words.text.text().startswith("B")
    assert "regions" in {layer.name for layer in app.canvas.picture().drawn_layers()}


def test_hidden_scores_are_nowhere_until_the_next_press(app):
    scene = sample_scene("penguins")
    scene = scene.with_features(replace(scene.features, y="body_mass_g"))
    step = Step(
        "", "{cv_accuracy}", scene, View(tab="scores", hidden=frozenset({"scores"})), reveal="So."
    )
    player, words = play(app, step, step), app.teaching.strip.words
    app.menu("table")

    def told():
        picture, table = app.canvas.picture(), app.workspace.table.model
        return [
            "%" in words.text.text(),
            words.reveal.text() == "So.",
            "%" in app.window.status.summary.text(),
            "dominates" in app.banner,
            picture.scores is not None,
            "mistakes" in {layer.name for layer in picture.drawn_layers()},
            app.workspace.inspector.panel("scores").isVisible(),
            bool(table.data(table.index(0, 1), Qt.ItemDataRole.DisplayRole)),
        ]

    assert not any(told())
    assert "left out" in app.banner
    app.press("PgDown")
    assert (player.index, all(told())) == (0, True)
    app.press("PgUp")
    assert not any(told())
    for key, state in [("PgDown", (0, True)), ("PgDown", (1, False)), ("PgUp", (0, True))]:
        app.press(key)
        assert (player.index, player.revealed) == state
    app.press("PgUp")
    app.push("Leave")
    assert not app.store.hidden


def test_a_hidden_boundary_cannot_be_traced_with_the_pointer_or_copied(app):
    play(app, Step("", "", GROUPS, View(tab="why", hidden=frozenset({"regions"}))))
    app.hover((3, 3))
    assert app.store.explanation.winner is None
    assert not app.workspace.inspector.shows_panel
    app.window.exporter.copy_picture()
    app.settle()
    tint = app.store.theme.tint(GROUPS.data.classes[0].colour).getRgb()[:3]
    assert (pixels_of(QApplication.clipboard().image()) == tint).all(axis=2).mean() < 0.001


def test_a_question_is_not_answered_by_the_curve_or_the_banner(app):
    app.menu("lesson-3")
    app.press("PgDown")
    curve = app.workspace.inspector.panel("scores").curve
    assert "The least" not in curve.note.text()
    app.menu("best")
    assert app.scene.models[0].k == 1
    app.push("Leave")
    assert "The least" in app.tab("scores").curve.note.text()
    steps = bundled_lesson("05-why-normalize").steps
    play(app, steps[0])
    assert not app.banner
    play(app, *map(with_notices, steps))
    assert "dominates" in app.banner
    app.teaching.player.go_to(2)
    app.settle()
    assert "dominates" not in app.banner


def test_the_svm_is_not_scored_while_its_line_is_guessed(app):
    app.menu("guess")
    assert (app.canvas.picture().scores, "%" in app.window.status.summary.text()) == (None, False)
    app.push("Reveal")
    assert app.canvas.picture().scores is not None
    app.menu("lesson-8")
    assert app.canvas.picture().scores is None


def test_a_step_keeps_its_classifier_unless_it_offers_the_choice(app):
    app.menu("lesson-3")
    for key in ("Ctrl+2", "Ctrl+B", "O"):
        app.press(key)
        assert app.scene.models == (Knn(120),)
    assert "This step is about kNN" in app.banner
    app.menu("lesson-12")
    app.teaching.player.go_to(3)
    app.settle()
    app.press("Ctrl+2")
    assert app.scene.models[0].name == "svm"


def test_the_clicker_walks_a_sweep_and_a_search(launch):
    app = launch()
    player, places = play(app, at=2), []
    for key in ("PgDown",) * 3 + ("PgUp",) * 3:
        app.press(key)
        places.append(app.scene.models[0].k)
    assert (player.index, places) == (2, [3, 15, 120, 15, 3, 1])
    player.go_to(4)
    app.settle()
    places = []
    for key in ("PgDown", "PgUp", "PgDown", "PgDown"):
        places.append(app.store.highlights.others[KdHighlight].step + 1)
        app.press(key)
    assert places == [2, 4, 2, 4]
    assert app.workspace.inspector.panel("kd-tree").sentence.text().startswith("Done")
    app.press("PgDown")
    assert player.index == 5


def test_a_quick_press_does_not_skip_a_walk_that_is_being_worked_out(launch):
    player = launch().teaching.player
    player.show(LECTURE, None, 2)
    player.click(1)
    assert player.index == 2


def test_any_panel_can_offer_a_walk(app, monkeypatch):
    monkeypatch.setitem(WALKS, "rounds", Walk("Rounds", "scores"))
    rounds = WalkPlayer(app.store, "rounds", "round", 900)
    app.workspace.inspector.panel("scores").add(rounds)
    rounds.set_length(5)
    step = Step("", "", GROUPS, View(tab="scores", walk="rounds", places={"rounds": 3}))
    player, places = play(app, step, Step("", "", GROUPS)), []
    while player.index == 0:
        places.append(rounds.index + 1)
        app.press("PgDown")
    assert places == [3, 4, 5]


def test_a_kd_tree_walk_opens_the_view_that_it_needs(app):
    step = Step("", "", GROUPS, View(tab="kd-tree", walk="kd-tree"))
    player = play(app, step, replace(step, scene=replace(GROUPS, probe=Probe())))
    tree = app.workspace.inspector.panel("kd-tree")
    app.press("PgDown")
    assert (tree.view, tree.player.index) == ("build", 1)
    tree.choose_view("tree")
    app.settle()
    app.press("PgDown")
    assert (player.index, tree.view) == (1, "search")


def test_the_kd_tree_tab_belongs_to_the_step_on_show(app):
    app.menu("lesson-7")
    tree = app.workspace.inspector.panel("kd-tree")
    for index, view, place in [
        (0, "build", 0),
        (1, "search", 0),
        (2, "search", 10),
        (1, "search", 0),
    ]:
        app.teaching.player.go_to(index)
        app.settle()
        shown = app.store.highlights.others[KdHighlight]
        assert (tree.view, tree.player.index, shown.step) == (view, place, place)
        assert shown.walk.fit is app.store.fit
    play(app, Step("", "", GROUPS, View(tab="kd-tree")))
    assert (tree.view, app.store.highlights.stepping) == ("tree", False)


def test_a_searched_cell_is_green_even_while_it_is_the_steps_own(app):
    play(app, at=4)
    app.press("PgDown")
    red, green, blue = bytes.fromhex(app.colour_at((2.4, 0.2))[1:])
    assert green > max(red, blue) + 15


def test_work_on_a_step_is_there_on_coming_back(app):
    app.menu("lesson-2")
    app.type_into("k value", "15")
    app.push("Next")
    app.push("Back")
    assert app.scene.models[0].k == 15
    app.menu("restart-step")
    assert app.scene.models[0].k == 1
    app.menu("undo")
    assert app.scene.models[0].k == 15


def test_one_slider_gets_no_column_of_its_own(app):
    app.menu("lesson-2")
    assert app.teaching.strip.isAncestorOf(app.control("k value"))
    wait_until(lambda: app.workspace.area.width() == 1280)
    app.push("Leave")
    assert app.workspace.controls.isAncestorOf(app.control("k value"))


def test_text_goes_beside_the_canvas_or_in_its_place_and_never_grows_the_window(app):
    long = "\n".join(f"- line {number}" for number in range(200))
    steps = [Step("", long, GROUPS, text_place=place) for place in ("alone", "beside", "below")]
    player, page = play(app, *steps), app.teaching.strip.page
    for index, shown in enumerate([(True, False), (True, True), (False, True)]):
        player.go_to(index)
        app.settle()
        on_screen(app)
        assert (page.isVisible(), app.canvas.isVisible()) == shown
        assert app.window.size().toTuple() == (1280, 720)
    assert app.canvas.height() > 300


def test_a_formula_follows_the_model(app):
    play(app, Step("", r"$k = \live{k}$", sample_scene("moons")))
    text, shots = app.teaching.strip.words.text, []
    for k in ("5", "17", "5"):
        app.type_into("k value", k)
        on_screen(app)
        shots.append(pixels_of(text.grab().toImage()))
    assert [np.array_equal(shots[0], shot) for shot in shots[1:]] == [False, True]


def test_the_overview_jumps_to_a_section(app):
    player = play(app)
    app.press("F4")
    overview = app.control("Overview of the steps")
    titles = [overview.item(row).text() for row in range(overview.count())]
    assert titles[4:7] == ["4. The curve, enlarged", "Trees and margins", "5. Skip whole cells"]
    QTest.mouseClick(
        overview.viewport(), LEFT, PLAIN, overview.visualItemRect(overview.item(5)).center()
    )
    app.settle()
    assert player.index == 4


def test_a_key_enlarges_the_chart_in_hand_which_still_works(app):
    enlarger = app.window.enlarger
    app.press("F5")
    app.tab("scores").curve.chart.setFocus()
    app.press("Z")
    assert (app.store.view.enlarged, enlarger.geometry()) == (
        "error-curve",
        app.workspace.geometry(),
    )
    QTest.mouseClick(enlarger, LEFT, PLAIN, enlarger.rect().center() + QPoint(60, 0))
    app.settle()
    assert app.scene.models[0].k > 10
    app.press("Esc")
    assert (enlarger.isVisible(), app.window.isFullScreen()) == (False, True)


def test_a_table_is_enlarged_in_larger_type(app):
    app.menu("table")
    view = app.workspace.table.view
    view.setFocus()
    app.press("F9")
    table = app.window.enlarger.table
    assert table.model() is view.model()
    assert [table.isRowHidden(row) for row in (199, 200)] == [False, True]
    assert table.fontMetrics().height() > 1.8 * view.fontMetrics().height()


def test_a_narrow_window_leaves_room_for_text_beside_the_canvas(app):
    app.window.resize(760, 560)
    app.settle()
    play(app, Step("", "Text", GROUPS, View(frozenset()), text_place="beside"))
    on_screen(app)
    assert (app.window.width(), app.teaching.strip.page.width() > 300) == (760, True)


def test_a_notice_that_comes_with_a_reveal_is_given_room(app):
    steps = {step.name: step for step in bundled_lesson("lecture-instance-based").steps}
    player = play(app, with_notices(steps["grams-against-millimetres"]))
    banner = app.workspace.area.banner
    on_screen(app)
    player.click(1)
    on_screen(app)
    assert "dominates" in banner.line.label.text()
    assert app.canvas.headroom == banner.height()


def test_an_enlarged_table_cuts_no_column_short(app):
    play(app, bundled_lesson("lecture-instance-based").steps[-2])
    wait_until(lambda: app.window.enlarger.table is not None)
    on_screen(app)
    table = app.window.enlarger.table
    assert table.model().index(0, 0).data() == "highly, recommended"
    assert all(table.columnWidth(c) >= table.sizeHintForColumn(c) for c in range(4))


def test_only_a_narrow_window_loses_the_present_button_and_not_text_beside_the_canvas(app):
    play(app, Step("", "Beside", GROUPS, text_place="beside"))
    button = app.window.menus.toolbar.widgetForAction(app.window.menus.toolbar.actions()[-1])
    assert button.defaultAction() is app.window.menus.actions["present"]
    for width in (1280, 900, 1280):
        app.window.resize(width, 720)
        app.settle()
        on_screen(app)
        assert app.workspace.narrow
        assert button.isVisible() == (width == 1280)
