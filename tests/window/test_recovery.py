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
    assert len(later.scene.data) == len(later.window.author.draft.steps[0].scene.data) == 201


def test_an_exception_becomes_a_message_and_a_log_entry(app, monkeypatch):
    def broken(*arguments):
        raise ZeroDivisionError("<b>oops")

    app.click((0, 1.8))
    with monkeypatch.context() as patch:
        patch.setattr("explorer.qt.store.fit_scene", broken)
        app.press("]")
    assert isinstance(app.failures.pop(), ZeroDivisionError)
    assert "ZeroDivisionError: <b>oops" in app.banner
    assert "Traceback" in app.window.failures.path.read_text()
    app.press("]")
    assert (len(app.scene.data), app.store.fit.settings.k) == (201, 7)
