"""The clicker's keys, the pen, the speaker notes, and how a lesson is left and taken up again."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from explorer.scene.opening import sample_scene
from explorer.teaching.homework.students import students_copy
from explorer.teaching.lessons.file import (
    HOMEWORK,
    LECTURE,
    LESSON,
    bundled_after,
    bundled_lesson,
    bundled_lessons,
    load_lesson,
    save_lesson,
)
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.teaching.presenting.notes import clock_time
from explorer.view.view import View
from tests.driving import LEFT, PLAIN, pixels_of

MOONS = sample_scene("moons")
PLAIN_STEP = Step("Plain", "k is {k}.", MOONS, View(frozenset({"k", "tools"})))
CHOICE = Question("Which?", "choice", choices=("This", "That"), answer=2)
LEAVE, STAY = "Leave the lesson", "Stay"


def lecture(app, *steps, present=True):
    app.teaching.player.play(Lesson("Lecture", steps))
    app.window.display.present(present)
    app.settle()
    return app.teaching.player


def test_a_clickers_keys_move_and_blank_only_a_presented_lesson(app):
    player, k = lecture(app, *[PLAIN_STEP] * 6, present=False), MOONS.models[0].k
    app.press(".")
    app.press("Right")
    app.press("Space")
    assert (player.index, app.scene.models[0].k > k, bool(app.scene.probe)) == (0, True, True)
    app.press("F5")
    for key, index in [("Right", 1), ("Space", 2), ("Return", 3), ("Left", 2)]:
        app.press(key)
        assert (player.index, app.scene.data, app.scene.probe) == (index, MOONS.data, None)
    for blank, back in [(".", "."), ("B", "B"), ("B", "PgDown"), (".", "]"), ("B", "Esc")]:
        app.press(blank)
        assert not pixels_of(app.window.grab().toImage()).any()
        app.press(back)
        assert not app.teaching.presenter.blackout.isVisible()
        assert (player.index, app.scene.models[0].k, player.presented) == (2, k, True)
    (slider,) = [each for each in app.window.findChildren(QSlider) if each.isVisible()]
    slider.setFocus()
    app.press("Right")
    assert (player.index, app.scene.models[0].k) == (3, k)
    while not slider.hasFocus():
        app.press("Tab")
    app.press("Right")
    assert (player.index, app.scene.models[0].k > k) == (3, True)


def test_typing_goes_into_the_answer_and_an_empty_one_lets_the_clicker_pass(app):
    number = replace(PLAIN_STEP, question=Question("How much?", "number", answer=0.5))
    prose = replace(PLAIN_STEP, question=Question("Why?", "prose"))
    player, words = lecture(app, number, number, prose, PLAIN_STEP), app.teaching.strip.words
    app.press("Right")
    QTest.keyClicks(words.number, ".5")
    app.press("Left")
    assert (player.index, words.number.text(), words.number.cursorPosition()) == (1, ".5", 1)
    app.press("Return")
    for key in ["B", "Space", "W", ".", "Return", "X", "C", "Right"]:
        app.press(key)
    assert (player.index, words.prose.toPlainText().lower()) == (2, "b w.\nxc")
    assert not app.teaching.presenter.ink.isVisible()
    app.press("PgDown")
    assert player.index == 3


def test_the_pen_draws_without_editing_and_one_key_clears_it(app):
    player, ink = lecture(app, PLAIN_STEP, PLAIN_STEP), app.teaching.presenter.ink

    def stroke():
        QTest.mousePress(ink, LEFT, PLAIN, QPoint(300, 300))
        QTest.mouseMove(ink, QPoint(400, 300))
        QTest.mouseRelease(ink, LEFT, PLAIN, QPoint(400, 300))

    def is_red(x, y):
        return pixels_of(app.window.grab().toImage())[y, x].tolist() == [240, 24, 24]

    for clear in ("C", "Esc"):
        app.press("W")
        assert app.window.childAt(350, 300) is ink
        stroke()
        app.press("X")
        QTest.mouseMove(ink, QPoint(500, 200))
        assert (is_red(350, 300), is_red(500, 200)) == (True, True)
        app.press(clear)
        assert (is_red(350, 300), is_red(500, 200), player.presented) == (False, False, True)
    assert app.scene.data is MOONS.data
    app.press("W")
    stroke()
    onward = app.teaching.strip.next
    QTest.mouseClick(ink, LEFT, PLAIN, onward.mapTo(app.window, onward.rect().center()))
    assert (player.index, ink.strokes, ink.in_hand) == (1, [], "pen")


def test_nothing_ends_a_lecture_unasked_and_it_goes_on_where_it_was_left(app, launch, replies):
    player = lecture(app, *[PLAIN_STEP] * 4)
    lesson = player.playing
    app.press("Right")
    ways_out = [
        lambda: app.push("Leave"),
        app.window.opener.new_canvas,
        lambda: app.menu("lesson-1"),
        app.window.close,
    ]
    for way_out in ways_out:
        replies(STAY)
        way_out()
        assert (player.playing, player.index, len(replies.waiting)) == (lesson, 1, 0)
    replies(LEAVE)
    app.push("Leave")
    assert player.playing is None
    later = launch()
    player = lecture(later, *lesson.steps, present=False)
    assert player.index == 1
    player.go_to(3)
    later.push("Leave")
    player.play(lesson)
    assert player.index == 0


def test_a_choice_is_revealed_though_its_step_hides_nothing(app):
    player = lecture(app, replace(PLAIN_STEP, question=CHOICE), PLAIN_STEP, present=False)
    words = app.teaching.strip.words
    app.push("Choice (a)")
    assert (words.verdict.text(), app.teaching.strip.next.text()) == (
        "That is not right.",
        "Reveal",
    )
    app.press("PgDown")
    assert (player.index, words.choices[1].text.text()) == (0, "(b) ✓ That")
    assert not replace(player.playing, homework=True).can_reveal(0)


def test_the_notes_tell_the_lecturer_the_answer_and_the_next_step(app, tmp_path):
    hidden = View(frozenset(), frozenset({"scores"}))
    first = Step("One", "Guess.", MOONS, hidden, CHOICE, reveal="It is {cv_accuracy}.")
    first = replace(first, notes="Say **{k}**.")
    player = lecture(app, first, PLAIN_STEP)
    assert not app.teaching.presenter.shows_notes  # one screen
    app.menu("speaker-notes")
    notes, k = app.teaching.presenter.notes, MOONS.models[0].k
    assert (notes.notes.text(), notes.next_text.text()) == (f"Say {k}.", f"k is {k}.")
    assert notes.thumbnail.picture is not None
    told = notes.answer.text()
    app.push("Next", notes)
    assert told == f"The right choice is (b).\n{app.teaching.strip.words.reveal.text()}"
    assert [clock_time(s) for s in (5, 425, 4025)] == ["0:05", "7:05", "1:07:05"]
    save_lesson(tmp_path / "a.json", player.playing)
    assert load_lesson(tmp_path / "a.json").steps[0].notes == first.notes
    assert [step.notes for step in students_copy(player.playing).steps] == ["", ""]


ON_TWO_SCREENS = """
import sys
from pathlib import Path
from explorer.extensions import load_for_window
from explorer.scene.opening import blank_scene
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.ui.application import application
from explorer.ui.window.main_window import MainWindow

app = application()
load_for_window()
window = MainWindow(blank_scene(), Path(sys.argv[1]))
window.start()
(teaching,) = window.extensions

def report():
    app.processEvents()
    shown = [window, *[teaching.presenter.notes] * teaching.presenter.shows_notes]
    print(*(app.screenAt(w.geometry().center()).name() for w in shown), window.store.theme.scale)

teaching.player.play(Lesson("", (Step("", "", blank_scene()),)))
window.display.present(True)
report()
teaching.presenter.notes.swap.click()
report()
teaching.presenter.notes.swap.click()
window.display.present(False)
report()
window.shut_down()
"""


def test_with_two_screens_the_room_gets_the_lesson_and_the_lecturer_the_notes(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1280, "height": 720},
        {"name": "projector", "x": 1280, "y": 0, "width": 1920, "height": 1080},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    result = subprocess.run(
        [sys.executable, "-c", ON_TWO_SCREENS, str(tmp_path)],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    expected = ["projector laptop 2.0", "laptop projector 1.33", "laptop 1.0"]
    assert result.stdout.splitlines() == expected, result.stderr


BUNDLED = [each for kind in (LESSON, LECTURE, HOMEWORK) for each in bundled_lessons(kind)]


@pytest.mark.parametrize("place", range(len(BUNDLED)))
def test_a_bundled_lesson_ends_with_a_summary_and_knows_the_next(place):
    lesson = bundled_lesson(BUNDLED[place][0])
    assert (lesson.steps[-1].name, lesson.steps[-1].text_place) == ("summary", "alone")
    assert bundled_after(lesson) == [*BUNDLED, None][place + 1]


def test_the_last_step_offers_the_next_lesson_but_the_clicker_does_not_start_it(app):
    app.menu("lesson-1")
    player, offer = app.teaching.player, app.teaching.strip.next_lesson
    assert not offer.isVisible()
    player.go_to(len(player.playing.steps) - 1)
    app.press("PgDown")
    assert offer.text() == f"Next lesson: {BUNDLED[1][1]}"
    app.push("Next lesson")
    assert (player.playing.title, player.index) == (BUNDLED[1][1], 0)
