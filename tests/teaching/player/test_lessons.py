import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.core.wording import percent
from explorer.teaching.lessons.file import bundled_lessons, load_lesson
from tests.driving import wait_until


@pytest.mark.parametrize("number", range(1, len(bundled_lessons()) + 1))
def test_every_step_plays_in_a_small_window(app, number):
    app.menu(f"lesson-{number}")
    strip = app.teaching.strip
    for index, step in enumerate(app.teaching.player.playing.steps):
        assert strip.words.title.text() == step.title, index
        assert not {"{", "…", "–"} & set(strip.words.text.text())
        assert not strip.solved
        wait_until(lambda: strip.words.height() <= strip.words.parentWidget().height())
        wait_until(lambda: strip.words.text.height() >= strip.words.text.document().size().height())
        for canvas in app.workspace.area.canvases[: len(step.scene.models)]:
            picture = canvas.picture()
            if captions := "\n".join(picture.captions()):
                assert not picture.caption_place(captions).covered
        assert app.window.size().toTuple() == (1280, 720)
        assert app.workspace.area.width() >= 640
        assert app.workspace.inspector.isVisible() == bool(step.view.tab)
        assert not step.view.tab or app.workspace.inspector.current == step.view.tab
        assert app.workspace.data.isVisible() == ("data" in step.view.controls)
        app.press("Shift+PgDown")


def test_figures_follow_the_model(app):
    app.menu("lesson-2")
    app.type_into("k value", "15")
    assert (
        f"k = 15, kNN gets {percent(app.store.score.train_score)}"
        in app.teaching.strip.words.text.text()
    )


def test_a_question_is_answered_on_the_canvas(app):
    app.menu("lesson-1")
    for _ in range(3):
        app.push("Next")
    x, y = app.store.explanation.position
    app.click((x + 2, y), Qt.MouseButton.RightButton)
    assert not app.teaching.strip.solved
    app.press("Ctrl+Z")
    app.click((x + 0.2, y), Qt.MouseButton.RightButton)
    assert app.teaching.strip.words.verdict.text().startswith("✓")
    app.menu("restart-step")
    assert not app.teaching.strip.solved


def test_leaving_restores_the_work_and_its_undo(app):
    app.click((0, 1.8))
    app.press("E")
    app.tab("scores")
    own, picture = app.scene, app.screenshot()
    app.menu("lesson-8")
    app.menu("lesson-5")
    app.menu("sample-iris")
    app.push("Leave")
    assert app.scene == own
    assert (app.store.view.tool, app.workspace.inspector.current) == ("erase", "scores")
    assert app.screenshot().shape == picture.shape
    app.press("Ctrl+Z")
    assert len(app.scene.data) == 200


def test_closing_during_a_lesson_asks_about_the_own_work(app, replies):
    app.click((0, 1.8))
    app.menu("lesson-1")
    replies("Cancel")
    assert not app.window.close()
    assert replies.asked == ["Save your changes to Moons?"]


def test_a_lecturer_writes_a_lesson_and_a_student_opens_it(launch, replies, tmp_path):
    app = launch()
    app.menu("add-step")
    editor = app.teaching.author.editor
    app.type_into("Title", "<b>Five", within=editor)
    app.store.tune("k", k=1)
    app.settle()
    app.push("Add this scene as a step", within=editor)
    QTest.keyClicks(editor.form.text, "k is ")
    app.choose("Insert a figure", "k", within=editor)
    editor.form.pages.setCurrentIndex(3)
    app.choose("Question", "cv-accuracy", within=editor)
    app.type_into("Prompt", "Reach 90%", within=editor)
    app.type_into("Target", "90%", within=editor)
    editor.form.controls.item(2).setCheckState(Qt.CheckState.Unchecked)
    app.push("Up", within=editor)
    replies("Cancel")
    assert not app.window.close()
    replies(tmp_path / "mine")
    app.push("Save…", within=editor)
    assert app.window.close()

    student = launch("iris")
    replies(tmp_path / "mine.lesson.json")
    student.menu("open-lesson")
    strip = student.teaching.strip
    assert (strip.words.text.text(), strip.words.prompt.text()) == ("k is 1", "Reach 90%")
    assert not student.workspace.data.isVisible()
    student.type_into("k value", "15")
    assert strip.solved
    student.push("Next")
    assert (strip.words.title.text(), student.scene.models[0].k) == ("<b>Five", 5)


def test_a_bundled_lesson_can_be_edited_while_it_plays(app, replies, tmp_path):
    app.menu("lesson-3")
    app.menu("edit-lesson")
    editor = app.teaching.author.editor
    app.type_into("Title", "Mine", within=editor)
    assert app.teaching.strip.words.title.text() == "Mine"
    replies("Remove", tmp_path / "mine.json")
    app.push("Remove", within=editor)
    app.push("Save…", within=editor)
    steps = load_lesson(tmp_path / "mine.json").steps
    assert (len(steps), steps[0].title) == (5, app.teaching.strip.words.title.text())
