from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.algorithms.knn.learner import Knn
from explorer.teaching.lessons.file import load_lesson, save_lesson
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.teaching.player.name_dialog import NameDialog
from tests.teaching.lessons.test_text import png


@pytest.fixture
def editor(app, qtbot):
    """On two steps with one scene, the second of them chosen."""
    app.menu("add-step")
    app.menu("add-step")
    qtbot.waitUntil(app.teaching.author.editor.isActiveWindow)
    return app.teaching.author.editor


def k_of_steps(app):
    return [step.scene.models[0].k for step in app.teaching.author.draft.steps]


def test_the_editor_steps_aside_only_when_it_hides_the_preview(app, editor):
    editor.move(app.window.geometry().center() - editor.rect().center())
    app.push("Show", within=editor)
    assert not editor.isVisible()
    app.menu("edit-lesson")
    assert editor.steps.currentRow() == 1
    editor.move(app.window.geometry().topRight())
    app.push("Show", within=editor)
    assert editor.isVisible()


def test_the_preview_stays_on_its_step_while_the_lesson_changes(app, editor):
    app.push("Show", within=editor)
    app.menu("edit-lesson")
    app.store.tune("k", k=1)
    app.settle()
    for change, place in [("Use this scene", 1), ("Up", 0), ("Add this scene as a step", 0)]:
        app.push(change, within=editor)
        assert (app.teaching.strip.words.title.text(), app.teaching.player.index) == (
            "Step 2",
            place,
        )
    assert k_of_steps(app) == [1, 5, 1]


def test_a_step_does_not_lose_its_scene_to_one_stray_click(app, editor, replies):
    app.store.tune("k", k=1)
    app.settle()
    replies("Keep", "Keep")
    app.push("Use this scene", within=editor)
    app.push("Remove", within=editor)
    assert k_of_steps(app) == [5, 5]
    replies("Replace")
    app.push("Use this scene", within=editor)
    assert k_of_steps(app) == [5, 1]


def test_the_keys_to_save_and_quit_work_in_the_editor(app, editor, replies, qtbot, tmp_path):
    replies(tmp_path / "mine.json")
    app.press("Ctrl+S", editor)
    editor.activateWindow()
    qtbot.waitUntil(editor.isActiveWindow)
    app.type_into("Title", "Mine", within=editor)
    app.press("Ctrl+S", editor)
    assert load_lesson(tmp_path / "mine.json").steps[1].title == "Mine"
    app.press("Ctrl+Q", editor)
    assert not app.window.isVisible()
    assert not editor.isVisible()


def test_an_older_copy_on_show_does_not_replace_the_lesson_just_saved(
    app, editor, replies, tmp_path
):
    replies(tmp_path / "mine.json", "Save")
    app.push("Save…", within=editor)
    app.menu("add-step")
    app.window.opener.open_path(tmp_path / "mine.json")
    app.settle()
    app.menu("edit-lesson")
    assert editor.steps.count() == len(load_lesson(tmp_path / "mine.json").steps) == 3


def height_on_screen(app, section):
    """A step has fewer controls above a section, so the scroll bar's own value differs."""
    inspector = app.workspace.inspector
    return inspector.panel("scores").sections[section].mapTo(inspector.page, QPoint()).y()


def test_a_step_keeps_what_its_author_saw(launch, replies, tmp_path):
    app = launch()
    app.menu("search-tree")
    app.workspace.inspector.panel("kd-tree").player.slider.setValue(5)
    app.menu("table")
    app.menu("controls")
    app.workspace.moveSplitter(860, 2)
    seen = app.workspace.sizes()
    app.menu("add-step")
    scores = app.tab("scores")
    app.choose("Error against", "training rows")
    scores.sections["validation"].set_open(True)
    bar = app.workspace.inspector.page.verticalScrollBar()
    app.settle()
    bar.setValue(90)
    assert bar.value() == 90
    height = height_on_screen(app, "confusion")
    app.menu("add-step")
    replies(tmp_path / "mine.json")
    app.push("Save…", within=app.teaching.author.editor)

    student = launch("iris")
    student.window.opener.open_path(tmp_path / "mine.json")
    student.settle()
    workspace = student.workspace
    tree = workspace.inspector.panel("kd-tree")
    assert (workspace.inspector.current, tree.view, tree.player.index) == ("kd-tree", "search", 5)
    assert (workspace.table.isVisible(), workspace.controls.isVisible()) == (True, False)
    assert workspace.sizes() == seen
    student.push("Next")
    scores = workspace.inspector.panel("scores")
    assert (scores.curve.against.value(), scores.sections["validation"].is_open) == (
        "training rows",
        True,
    )
    assert height_on_screen(student, "confusion") == height
    student.push("Leave")
    assert (scores.sections["validation"].is_open, tree.view, workspace.widths) == (
        False,
        "tree",
        [244, 330],
    )


def test_editing_a_playing_step_keeps_its_figures(app):
    app.menu("lesson-2")
    app.menu("edit-lesson")
    QTest.keyClicks(app.teaching.author.editor.form.text, "{rows} ")
    app.settle()
    assert app.teaching.strip.words.text.text().startswith("200 These")
    assert "…" not in app.teaching.strip.words.text.text()


def test_a_question_that_cannot_be_met_is_not_saved_unawares(app, editor, replies, tmp_path):
    editor.form.pages.setCurrentIndex(3)
    app.choose("Question", "separate", within=editor)
    assert "cannot be solved" in editor.note.text()
    editor.steps.setCurrentRow(0)
    app.settle()
    replies("Go to the step")
    app.push("Save…", within=editor)
    assert replies.asked[-1].startswith("Step 2: The question cannot be solved. No straight line")
    assert editor.steps.currentRow() == 1
    replies("Save anyway", tmp_path / "mine.json")
    app.push("Save…", within=editor)
    assert load_lesson(tmp_path / "mine.json").steps[1].question.check == "separate"


def test_the_editor_writes_formulas_pictures_reveals_and_walks(app, editor, replies, tmp_path):
    form = editor.form
    (tmp_path / "my cat.png").write_bytes(png())
    app.type_into("Section", "Start", within=editor)
    app.choose("Place of the text", "beside", within=editor)
    QTest.keyClicks(form.text, "$k = ")
    app.choose("Insert a figure", "k", within=editor)
    QTest.keyClicks(form.text, "$")
    replies(tmp_path / "my cat.png")
    app.choose("Insert", "Picture…", within=editor)
    form.pages.setCurrentIndex(2)
    app.push("Scores", within=editor)
    app.choose("Insert a figure", "cv_accuracy", within=editor)
    app.choose("Walk", "sweep", within=editor)
    app.type_into("Stops", "9, 25", within=editor)
    replies(tmp_path / "mine.json")
    app.push("Save…", within=editor)
    step = load_lesson(tmp_path / "mine.json").steps[1]
    assert step.text.split() == ["$k", "=", "\\live{k}$", "![my", "cat](picture-1)"]
    assert (step.section, step.text_place, list(step.pictures)) == (
        "Start",
        "beside",
        ["picture-1"],
    )
    assert (step.view.hidden, step.reveal) == ({"scores"}, "{cv_accuracy}")
    assert (step.view.walk, step.view.tab, step.stops) == ("sweep", "scores", (9, 25))


def test_the_editor_writes_homework_and_its_students_copy(app, editor, replies, message, tmp_path):
    asking = editor.form.asking
    app.push("Homework", within=editor)
    editor.form.pages.setCurrentIndex(3)
    app.choose("Question", "choice", within=editor)
    asking.choices.setPlainText("one\ntwo")
    app.choose("Right choice", 2, within=editor)
    asking.choices.setPlainText("none\none\ntwo")
    app.type_into("Marks", "2.5", within=editor)
    app.type_into("Hint", "Count.", within=editor)
    app.push("Each student gets their own generated data", within=editor)
    replies(tmp_path / "mine.json", tmp_path / "mine.json")
    app.push("Students' copy…", within=editor)
    assert "mine.json is the lesson that is open" in message(app)
    replies(tmp_path / "theirs.json")
    app.push("Students' copy…", within=editor)
    mine, theirs = (load_lesson(tmp_path / f"{name}.json") for name in ("mine", "theirs"))
    asked = Question("", "choice", points=2.5, hint="Count.", choices=("none", "one", "two"))
    assert (mine.steps[1].question, theirs.steps[1].question) == (replace(asked, answer=3), asked)
    assert (theirs.homework, theirs.steps[1].personal) == (True, True)
    assert theirs.step_names == mine.step_names


def test_saved_homework_keeps_its_identity_and_its_changes_are_told(app, replies, tmp_path):
    author, path = app.teaching.author, tmp_path / "one.json"
    step = Step("Count", "", app.scene, name="n", question=Question("2 + 2?", "number", answer=4))
    save_lesson(path, Lesson("Wek 1", (step,), homework=True))  # as released, without an id
    app.teaching.player.play(load_lesson(path), path)
    app.settle()
    app.window.findChild(NameDialog).reject()
    app.menu("edit-lesson")
    seven = replace(step, scene=app.scene.with_model(0, Knn(7)))
    author.editor.edited.emit(replace(author.draft, title="Neighbours", steps=(seven,)))
    replies("Yes, the same", "Save")
    assert author.save(choose_file=False)
    assert "Step 1 has changed: k from 5 to 7." in replies.asked[-1]
    saved = load_lesson(path)
    assert (saved.identity, saved.first_asked["n"]["model1.k"]) == ("Wek 1", 5)

    author.editor.edited.emit(replace(author.draft, title="Week 2"))
    replies("No, new homework", tmp_path / "two.json")
    assert author.save(choose_file=False)
    assert load_lesson(tmp_path / "two.json").identity not in ("Wek 1", "Week 2")
    assert load_lesson(path).title == "Neighbours"


def test_a_handout_is_printed_from_the_menu_and_the_theme_comes_back(app, replies, tmp_path):
    app.menu("theme-dark")
    app.menu("lesson-4")
    sheet = QApplication.instance().styleSheet()
    replies(tmp_path / "notes.pdf")
    app.menu("export-handout")
    assert (tmp_path / "notes.pdf").read_bytes().count(b"/Type /Page\n") == 5
    assert QApplication.instance().styleSheet() == sheet
