import numpy as np

from explorer.scene.data_change import same_data
from explorer.scene.opening import table_scene
from explorer.scene.storage.file import load_scene
from explorer.tables.arrays import from_arrays


def autosave(app):
    app.window.recovery.keep_now()
    app.window.recovery.autosave.flush()


def kill(app):
    """What a killed process leaves: its files, and no lock that is still held."""
    autosave(app)
    app.window.recovery.autosave._slot.release()


def test_work_is_autosaved_by_itself(app, qtbot, tmp_path):
    app.click((0, 1.8))
    qtbot.waitUntil(lambda: any(tmp_path.glob("home/autosave/*/scene.json")), timeout=30_000)


def test_each_killed_window_gets_its_own_work_back(launch):
    first, second = launch(), launch("iris")
    first.click((0, 1.8))
    second.click((6, 4.2))
    kill(first)
    kill(second)
    later = [launch(), launch()]
    for app in later:
        app.push("Recover")
        app.window.recovery.autosave.flush()
        assert app.store.history.unsaved
    assert {len(app.scene.data) for app in later} == {201, 151}
    assert not launch().window.recovery.isVisible()


def test_a_second_offer_does_not_pass_for_the_first(launch):
    for app in (launch(), launch()):
        app.click((0, 1.8))
        kill(app)
    later = launch()
    later.push("Recover")
    assert later.window.recovery.label.text().startswith("Other unsaved work from")


def test_the_work_of_a_running_window_is_not_offered(launch):
    running = launch()
    running.click((0, 1.8))
    autosave(running)
    assert not launch().window.recovery.isVisible()


def test_an_offer_stands_until_it_is_answered(launch, replies):
    killed = launch()
    killed.click((0, 1.8))
    kill(killed)
    later = launch()
    later.push("Later")
    later.window.close()
    last = launch()
    replies("Keep", "Delete")
    last.push("Discard")
    assert last.window.recovery.isVisible()
    last.push("Discard")
    last.window.close()
    assert not launch().window.recovery.isVisible()


def test_a_clean_exit_leaves_nothing(app, replies, tmp_path):
    app.click((0, 1.8))
    autosave(app)
    replies("Don't save")
    app.window.close()
    assert not list(tmp_path.glob("home/autosave/*"))


def test_own_work_and_a_draft_lesson_are_kept_during_a_lesson(launch):
    app = launch()
    app.click((0, 1.8))
    app.menu("add-step")
    app.menu("lesson-1")
    kill(app)
    later = launch()
    later.push("Recover")
    assert len(later.scene.data) == len(later.teaching.author.draft.steps[0].scene.data) == 201


def test_an_exception_becomes_a_message_and_a_log_entry(app, monkeypatch):
    def broken(*arguments):
        raise ZeroDivisionError("<b>oops")

    app.click((0, 1.8))
    with monkeypatch.context() as patch:
        patch.setattr("explorer.ui.jobs.stage_jobs.fit_scene", broken)
        app.press("]")
    assert isinstance(app.failures.pop(), ZeroDivisionError)
    assert "ZeroDivisionError: <b>oops" in app.banner
    assert "Traceback" in app.window.failures.path.read_text()
    app.press("]")
    assert (len(app.scene.data), app.store.fit.settings.k) == (201, 7)


def test_a_failed_autosave_is_told_with_no_further_edit(app, tmp_path):
    (tmp_path / "home" / "autosave").write_text("in the way")
    app.click((0, 1.8))
    autosave(app)
    app.settle()
    assert "cannot be autosaved" in app.banner


def test_a_large_table_is_written_once_and_comes_back_with_every_edit(launch, tmp_path):
    values = np.random.default_rng(0).normal(size=(300, 800))
    frame = {f"c{at}": column for at, column in enumerate(values.T)} | {"word": ["é", "b"] * 150}
    app = launch(table_scene(from_arrays(frame, ["p", "q", "r"] * 100)))
    written = []
    for position in ((0, 2), (1, 2)):
        app.click(position)
        autosave(app)
        written.append(list(tmp_path.glob("home/autosave/*/*.rows")))
    assert written[0] == written[1] != []
    kill(app)
    later = launch()
    later.push("Recover")
    assert len(later.scene.data) == 302
    assert same_data(later.scene.data, app.scene.data)


def test_work_left_under_another_host_name_is_offered(launch, tmp_path):
    app = launch()
    app.click((0, 1.8))
    kill(app)
    (folder,) = tmp_path.glob("home/autosave/*")
    folder.with_suffix(".lock").write_text("4321\nboundary-explorer\nlab-pc-17\nabcd\nef01\n")
    later = launch()
    assert "lab-pc-17" in later.window.recovery.label.text()
    later.push("Recover")
    assert len(later.scene.data) == 201


def test_saving_over_another_windows_save_asks_first(launch, replies, tmp_path):
    path, first, second = tmp_path / "both.scene.json", launch(), launch()
    replies(path)
    first.menu("save")
    second.window.opener.open_path(path)
    second.settle()
    first.click((0, 1.8))
    first.menu("save")
    replies("Cancel")
    second.menu("save")
    assert "has changed since" in replies.asked[-1]
    assert len(load_scene(path).data) == 201
    replies("Overwrite")
    second.menu("save")
    second.menu("save")
    assert len(load_scene(path).data) == 200
