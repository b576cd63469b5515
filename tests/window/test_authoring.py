import pytest

from explorer.lessons.file import load_lesson


@pytest.fixture
def editor(app, qtbot):
    """On two steps with one scene, the second of them chosen."""
    app.menu("add-step")
    app.menu("add-step")
    qtbot.waitUntil(app.window.author.editor.isActiveWindow)
    return app.window.author.editor


def k_of_steps(app):
    return [step.scene.models[0].k for step in app.window.author.draft.steps]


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
    for change, place in [("Use this scene", 1), ("Up", 0), ("Add this scene as a step", 0)]:
        app.push(change, within=editor)
        assert (app.window.strip.title.text(), app.window.lessons.index) == ("Step 2", place)
    assert k_of_steps(app) == [1, 5, 1]


def test_a_step_does_not_lose_its_scene_to_one_stray_click(app, editor, replies):
    app.store.tune("k", k=1)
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
    app.menu("edit-lesson")
    assert editor.steps.count() == len(load_lesson(tmp_path / "mine.json").steps) == 3
