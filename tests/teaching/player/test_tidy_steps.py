"""A step, and its page of a handout, show only what the step is about."""

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QLabel, QWidget

from explorer.scene.opening import sample_scene
from explorer.teaching.handouts.pdf import write_handout
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.whole_rows import row_at
from explorer.ui.window import printing
from explorer.view.view import View

SCORES = Step("", "", sample_scene("moons"), View(frozenset({"scores"}), tab="scores"))


def with_view(**entries):
    return replace(SCORES, view=replace(SCORES.view, **entries))


def show(app, step):
    app.teaching.player.show(Lesson("", (step,)), None, 0)
    app.settle()


def test_a_step_shows_the_sections_that_it_names_and_can_set_its_chart_beside_the_canvas(app):
    def sections():
        found = app.workspace.inspector.findChildren(CollapsibleSection)
        return {each.name for each in found if each.findChild(QAbstractButton).isVisible()}

    show(app, SCORES)
    assert sections() == set()
    show(app, with_view(sections={"confusion": True}, scroll={"confusion": 0}))
    assert sections() == {"confusion"}
    page = app.workspace.inspector.page
    assert page.widget().sections["confusion"].mapTo(page, QPoint()).y() == 0
    show(app, with_view(controls=frozenset({"scores", "sections"})))
    assert len(sections()) > 2
    show(app, with_view(enlarged="error-curve", beside=True))
    enlarger, canvas = app.window.enlarger, app.canvas
    assert enlarger.width() > 1.5 * enlarger.source.width()
    assert enlarger.x() >= canvas.mapTo(app.window.stage, QPoint(canvas.width(), 0)).x() > 600


def test_a_new_step_offers_the_main_setting_and_the_tab_in_use(app, replies):
    app.menu("add-step")
    app.tab("scores")
    app.menu("add-step")
    offered = [step.view.controls for step in app.teaching.author.draft.steps]
    assert offered == [{"k"}, {"k", "scores"}]
    show(app, app.teaching.author.draft.steps[1])
    assert not app.workspace.inspector.panel("scores").grid.visibleRegion().isEmpty()


def test_an_edge_is_moved_to_the_gap_between_two_lines(qtbot):
    content = QWidget()
    qtbot.addWidget(content)
    label = QLabel("one\ntwo\nthree", content, wordWrap=True)
    line = label.fontMetrics().lineSpacing()
    label.setGeometry(0, 10, 200, label.heightForWidth(200))
    content.resize(200, 200)
    content.show()
    assert row_at(content, 10 + line + 4) == range(10 + line, 10 + 2 * line)
    assert not row_at(content, 10 + line)
    assert row_at(content, 150).start == 150


def test_a_handout_has_no_button_slider_or_scroll_bar(qtbot, tmp_path, monkeypatch):
    painted, paint = [], printing.paint_widget

    def watched(panel, painter):
        painted.extend(each for each in panel.findChildren(QWidget) if each.isVisible())
        kinds = (QAbstractButton, QAbstractSlider)  # a scroll bar is a slider
        controls = [each for each in painted if isinstance(each, kinds) and each.isVisible()]
        assert {each.property("role") for each in controls} <= {"section", "segment"}
        paint(panel, painter)

    monkeypatch.setattr(printing, "paint_widget", watched)
    step = with_view(sections={"roc": True, "fold-by-fold": True})
    write_handout(tmp_path / "notes.pdf", Lesson("", (step,)))
    assert len(painted) > 10
