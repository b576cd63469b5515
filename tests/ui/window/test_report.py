from dataclasses import replace

from PySide6.QtTest import QTest

from explorer.core.settings import Recipe
from explorer.scene.opening import generated_scene
from explorer.scene.scene import ReportOptions


def test_the_report_has_the_words_the_edits_and_the_tuning_of_a_model_that_was_left(
    launch, replies, tmp_path
):
    def write(dialog):
        QTest.keyClicks(dialog.name, "Ann")
        QTest.keyClicks(dialog.notes, "<b>k</b>")

    app, out = launch(generated_scene(Recipe("moons", 30))), tmp_path / "report.html"
    app.menu("flip")
    app.press("Ctrl+K")
    app.menu("nb")
    replies(write, out)
    app.menu("export-report")
    page = out.read_text("utf-8")
    for part in ("&lt;b&gt;k", "commands: Flip some labels.", "Kept result 1: kNN", "Choosing k"):
        assert part in page
    assert app.scene.report == ReportOptions("Ann", notes="<b>k</b>") and app.store.history.unsaved

    app.store.show(app.store.history, replace(app.store.view, hidden=frozenset({"scores"})))
    replies(lambda dialog: None, out)
    app.menu("export-report")
    assert "cross-validated" not in out.read_text("utf-8")
