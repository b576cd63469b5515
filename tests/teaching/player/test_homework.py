"""Doing homework in the window, handing it in, and marking it."""

import csv
import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from explorer.algorithms.svm.options import with_margins
from explorer.teaching.homework.hand_in import load_hand_in
from explorer.teaching.homework.kept_work import KeptWork
from explorer.teaching.homework.students import students_copy
from explorer.teaching.lessons.file import save_lesson
from explorer.teaching.player.hand_in_dialog import HandInDialog
from explorer.teaching.player.name_dialog import NameDialog
from tests.driving import wait_until
from tests.teaching.homework.test_marking import EXAMPLE, GOOD, SMALL, hand_in


@pytest.fixture
def sit(launch, tmp_path):
    """Opens the students' copy of the example in a new window, under a name."""
    save_lesson(tmp_path / "copy.json", students_copy(EXAMPLE))

    def sit(name=None):
        app = launch()
        app.window.opener.open_path(tmp_path / "copy.json")
        app.settle()
        if name is not None:
            give_name(app, name)
        return app

    return sit


def name_dialog(app):
    (dialog,) = [each for each in app.window.findChildren(NameDialog) if each.isVisible()]
    return dialog


def give_name(app, name, student_id="s1"):
    dialog = name_dialog(app)
    dialog.name.setText(name)
    dialog.student_id.setText(student_id)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    app.settle()


def review(app):
    """Presses "Hand in", and gives the dialog that shows the answers back."""
    app.menu("hand-in")
    (dialog,) = [each for each in app.window.findChildren(HandInDialog) if each.isVisible()]
    return dialog


def answer_some(app):
    go_to, words = app.teaching.player.go_to, app.teaching.strip.words
    go_to(1)
    app.type_into("Your number", "0.46")
    go_to(2)
    app.control("Choice (b)").click()
    app.settle()
    go_to(3)
    app.type_into("k value", "9")
    go_to(6)
    QTest.keyClicks(words.prose, "Room")
    app.settle()


def answers_shown(app):
    go_to, words, shown = app.teaching.player.go_to, app.teaching.strip.words, []
    for index, read in [
        (1, words.number.text),
        (2, lambda: words.choices[1].button.isChecked()),
        (3, lambda: app.scene.models[0].k),
        (6, words.prose.toPlainText),
    ]:
        go_to(index)
        shown.append(read())
    return shown


GIVEN, NONE = ["0.46", True, 9, "Room"], ["", False, 1, ""]


def test_answers_survive_moving_closing_and_a_crash(sit, tmp_path):
    app = sit("Ann Lee")
    answer_some(app)
    # Nothing is left or closed, as in a crash: the timer alone writes the last answer.
    wait_until(
        lambda: any("Room" in p.read_text() for p in tmp_path.glob("home/homework/*/*.json"))
    )
    assert answers_shown(app) == answers_shown(sit("Ann Lee")) == GIVEN
    QTest.keyClicks(app.teaching.strip.words.prose, " more")
    app.settle()
    assert app.window.close()
    assert answers_shown(sit("ann lee"))[-1] == "Room more"
    assert answers_shown(sit("Bo")) == NONE


def test_the_students_copy_says_nothing_of_right_and_wrong_but_names_a_broken_rule(sit):
    app = sit("Ann Lee")
    player, words = app.teaching.player, app.teaching.strip.words
    player.go_to(1)
    app.settle()
    for typed, said in [
        ("0.46", "Your answer is kept."),
        ("3", "Your answer is kept."),
        ("3 cm", "Type one"),
    ]:
        app.type_into("Your number", typed)
        assert words.verdict.text().startswith(said)
    assert not words.hint.text()
    app.push("Hint")
    assert words.hint.text().startswith("Hint: The numbers")
    app.push("Next")
    assert (player.index, app.store.explanation.winner) == (2, None)
    app.store.set("Move", probe=None)
    app.settle()
    assert "as they were at the start" in words.verdict.text()
    player.go_to(4)
    app.store.edit("Draw", lambda scene: with_margins(scene, guess=(2.5, 1.5, 6.2, 5.5)))
    app.settle()
    assert words.verdict.text() == "Your answer is the canvas as you leave it."
    app.store.tune("C", C=2)
    app.settle()
    assert words.verdict.text().startswith("You changed C")


def test_the_lesson_with_its_answers_gives_a_verdict(app):
    app.menu("lesson-homework-neighbours-and-margins")
    give_name(app, "Ann Lee")
    app.push("Next")
    for typed, solved in [("0.5", False), ("0.46", True)]:
        app.type_into("Your number", typed)
        assert app.teaching.strip.solved == solved


def test_a_hand_in_is_one_file_that_another_computer_can_go_on_from(
    sit, replies, message, tmp_path
):
    app = sit("Ann Lee")
    answer_some(app)
    dialog = review(app)
    assert dialog.heading.text().endswith("Ann Lee (s1)? There is no answer yet to 2 questions.")
    assert "Step 4: Choose k\nk = 9" in dialog.answers.toPlainText()
    replies(tmp_path / "copy.json")
    dialog.accept()
    assert "copy.json is the lesson that is open" in message(app)
    replies(tmp_path / "ann")
    review(app).accept()
    assert "Nothing has been sent" in message(app)
    assert load_hand_in(tmp_path / "ann.hand-in.json", EXAMPLE).student == "Ann Lee"
    app.window.close()
    shutil.rmtree(tmp_path / "home" / "homework")
    other = sit()
    replies(tmp_path / "ann.hand-in.json")
    other.push("From a hand-in…")
    assert answers_shown(other) == GIVEN


def test_answers_follow_a_late_or_corrected_name_where_the_points_are_the_same(sit, replies):
    app = sit()
    give_name(app, "?")
    assert "needs a letter" in name_dialog(app).problem.text()
    name_dialog(app).reject()
    answer_some(app)
    assert "Nothing is kept" in app.teaching.strip.words.verdict.text()
    app.menu("hand-in")
    give_name(app, "Ann Le")
    assert answers_shown(app) == [*NONE[:3], "Room"]
    app.push("Change the name…", within=review(app))
    replies("Yes, they are mine")
    give_name(app, "Ann Lee")
    assert answers_shown(app) == [*NONE[:3], "Room"]
    assert app.window.windowTitle().startswith("Neighbours and margins – Ann Lee")


def test_answers_that_the_disk_will_not_take_are_not_lost_in_silence(
    sit, replies, message, tmp_path
):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "homework").touch()
    app = sit("Ann Lee")
    assert "cannot be kept" in message(app)
    answer_some(app)
    replies("Cancel")
    assert not app.window.close()
    assert app.teaching.homework.work.read().answers["why-wide"] == {"text": "Room"}


def test_the_dialog_marks_a_folder_takes_points_for_prose_and_opens_an_answer(
    launch, replies, tmp_path
):
    save_lesson(tmp_path / "week.json", SMALL)
    hand_in(tmp_path / "in" / "a.json", SMALL, "<b>Ann", {0: GOOD, 1: "Because."})
    hand_in(tmp_path / "in" / "b.json", SMALL, "Bo", {1: "No idea."})
    (tmp_path / "in" / "c.json").write_text("{")
    app = launch()
    app.menu("mark")
    dialog = app.teaching.marker.dialog
    replies(tmp_path / "week.json", tmp_path / "in")
    app.push("Your lesson…", within=dialog)
    app.push("Hand-ins…", within=dialog)
    assert dialog.summary.text() == "Marked 2 students; 2 answers for you to mark; 1 file left out."
    assert dialog.left_out.toPlainText().startswith("c.json")

    dialog.pages.setCurrentWidget(dialog.prose)
    prose = dialog.prose.model()
    assert not prose.setData(prose.index(0, 2), "7")
    dialog.prose.setCurrentIndex(prose.index(0, 2))
    dialog.prose.edit(prose.index(0, 2))
    editor = dialog.prose.findChild(QLineEdit)
    QTest.keyClicks(editor, "1.5\r")
    wait_until(lambda: "Bo: No idea." in dialog.detail.toPlainText())
    dialog.set_hand_ins(tmp_path / "in")  # as when a late hand-in has come
    app.settle()

    dialog.pages.setCurrentWidget(dialog.marks)
    dialog.marks.setCurrentIndex(dialog.marks.model().index(0, 1))
    app.push("Open on the canvas", within=dialog)
    assert (app.scene.models[0].k, app.teaching.strip.solved) == (15, True)
    assert not (tmp_path / "home" / "homework").exists()
    QTest.keyClicks(dialog.comment, "Well done")
    wait_until(lambda: any("Well done" in p.read_text() for p in tmp_path.glob("home/marks/*")))
    app = launch()  # the first window is never closed, as in a crash
    app.menu("mark")
    app.teaching.marker.dialog.set_lesson(SMALL, None)
    app.teaching.marker.dialog.set_hand_ins(tmp_path / "in")
    app.settle()
    replies(tmp_path / "marks.csv")
    assert app.teaching.marker.save()
    rows = list(csv.reader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [row[:4] for row in rows[1:]] == [["<b>Ann", "3", "1.5", "4.5"], ["Bo", "0", "", "0"]]
    assert rows[1][-1] == "Well done"


def test_answers_are_kept_once_the_disk_takes_them_with_no_further_edit(
    sit, message, tmp_path, monkeypatch
):
    monkeypatch.setattr("explorer.teaching.player.homework_keeper._RETRY_MILLISECONDS", 10)
    (tmp_path / "home").mkdir()
    (blocker := tmp_path / "home" / "homework").touch()
    app = sit("Ann Lee")
    message(app)
    answer_some(app)
    app.teaching.player.leave()
    app.settle()
    blocker.unlink()
    wait_until(lambda: any(blocker.glob("*/*.json")))
    assert answers_shown(sit("Ann Lee")) == GIVEN
    assert app.window.close()


def test_the_marks_replace_neither_the_lesson_nor_a_hand_in(app, replies, message, tmp_path):
    save_lesson(lesson := tmp_path / "week.json", SMALL)
    hand_in(ann := tmp_path / "in" / "a.json", SMALL, "Ann", {0: GOOD})
    app.menu("mark")
    marker = app.teaching.marker
    marker.dialog.set_lesson(SMALL, lesson)
    marker.dialog.set_hand_ins(ann.parent)
    app.settle()
    for path in (lesson, ann):
        before = path.read_bytes()
        replies(path)
        assert not marker.save()
        assert ("being marked" in message(app), path.read_bytes()) == (True, before)
    for _ in range(2):
        replies(ann.with_name("marks.csv"))
        assert marker.save()


def test_a_second_student_is_offered_neither_the_firsts_name_nor_their_answers(sit, replies):
    answer_some(first := sit("Ann Lee"))
    first.teaching.homework.keep_now()
    second = sit()
    assert name_dialog(second).name.text() == name_dialog(second).student_id.text() == ""
    give_name(second, "Ann Lee", "")
    assert "ID" in name_dialog(second).problem.text()
    give_name(second, "Ann Lee", "s2")
    assert answers_shown(second) == NONE
    first.push("Change the name…", within=review(first))
    replies("No, start without them")
    give_name(first, "Bo", "s3")
    assert answers_shown(first) == NONE
    assert answers_shown(sit("Ann Lee")) == GIVEN


def test_work_that_was_kept_without_an_id_comes_back_on_request(sit, replies, tmp_path):
    # The names that the released version gives to the example's folder and to Ann Lee's file.
    kept = tmp_path / "home" / "homework" / "08ca1bc927213c54" / "c6bc22653915fbc7.json"
    hand_in(kept, EXAMPLE, "Ann Lee", {6: "Room"}, asked={})
    for answer, prose in [("No, start without them", ""), ("Yes, they are mine", "Room")]:
        replies(answer)
        assert answers_shown(sit("Ann Lee"))[-1] == prose


def test_what_is_handed_in_is_what_this_window_shows(sit, replies, message, tmp_path):
    first, second = sit("Ann Lee"), sit("Ann Lee")
    for app, typed in [(first, "0.1"), (second, "0.2")]:
        app.teaching.player.go_to(1)
        app.type_into("Your number", typed)
        app.teaching.homework.keep_now()
    dialog = review(first)
    assert "0.1\nAnother window" in dialog.answers.toPlainText()
    replies(tmp_path / "ann")
    dialog.accept()
    message(first)
    handed = load_hand_in(tmp_path / "ann.hand-in.json", EXAMPLE)
    assert handed.answers["distance"] == {"text": "0.1"}


def test_a_kept_answer_to_a_changed_question_is_pointed_out_until_it_is_seen(
    sit, message, tmp_path
):
    earlier = {"width": {"numbers": ["99"]}}
    work = KeptWork(
        tmp_path / "home" / "homework", replace(EXAMPLE, title="Old", id=EXAMPLE.title), "Bo", "s1"
    )
    work.keep({"width": {"text": "0.4"}}, earlier)
    app = sit("Bo")
    assert "Check step 6 again" in message(app)
    for pointed_out in (True, False):
        dialog = review(app)
        assert ("has changed" in dialog.answers.toPlainText()) == pointed_out
        dialog.reject()
        app.teaching.player.go_to(5)


def test_typing_goes_to_the_answer_and_keys_change_only_what_is_offered(sit):
    app = sit("Ann")
    app.window.activateWindow()  # which a window manager does when the dialog closes
    wait_until(app.window.isActiveWindow)
    go_to, words = app.teaching.player.go_to, app.teaching.strip.words
    for index, field in ((6, words.prose), (1, words.number)):
        go_to(index)
        app.settle()
        assert app.window.focusWidget() is field
    before = app.scene
    app.canvas.setFocus()
    for key in (".", ",", "]", "D", "E", "N", "O", "V", "2", "Shift+G", "Space"):
        app.press(key)
    assert app.scene == before and (app.store.view.tool, app.store.view.label) == ("pan", 0)
    go_to(3)  # which offers k
    app.settle()
    app.press("]")
    assert app.scene.models[0].k == 2
