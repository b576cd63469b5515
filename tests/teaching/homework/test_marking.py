"""Students' copies, hand-ins and marks, for honest, careless and cheating students."""

import csv
import io
import json
import os
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.options import with_margins
from explorer.core.errors import InputError
from explorer.core.settings import Recipe, Validation
from explorer.scene.edits import rows as edits
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.storage.data import encode_data
from explorer.scene.storage.file import save_scene
from explorer.teaching.homework.asked import questions_as_asked
from explorer.teaching.homework.downloads import files_in
from explorer.teaching.homework.gradebook import gradebook_text
from explorer.teaching.homework.hand_in import Answer, HandIn, encode_answer, save_hand_in
from explorer.teaching.homework.kept_work import KeptWork
from explorer.teaching.homework.marking import mark
from explorer.teaching.homework.students import personal_step, students_copy
from explorer.teaching.lessons.file import bundled_lesson, load_lesson, save_lesson
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.teaching.lessons.written import judge_written
from explorer.view.view import View
from tests.teaching.lessons.test_text import png

EXAMPLE = bundled_lesson("homework-neighbours-and-margins")
MOONS = sample_scene("moons").with_model(0, Knn(1))
TUNE = Step(
    "Tune", "", MOONS, View(frozenset({"k"})), question=Question("", "cv-accuracy", 90, points=3)
)
PROSE = Step("Say", "", MOONS, question=Question("", "prose", points=2))
SMALL = Lesson("Week 1", (TUNE, PROSE), homework=True)
GOOD = MOONS.with_model(0, Knn(15))


def hand_in(path, lesson, student, answers, **entries):
    """`answers` holds a text or a scene for each of some steps, by index."""
    encoded = {lesson.step_names[index]: {} for index in lesson.questions()}
    for index, given in answers.items():
        step = personal_step(lesson.steps[index], student)
        answer = Answer(given, step.scene) if isinstance(given, str) else Answer("", given)
        encoded[lesson.step_names[index]] = encode_answer(step, answer)
    path.parent.mkdir(parents=True, exist_ok=True)
    entries = {"lesson_id": lesson.id, "asked": questions_as_asked(lesson)} | entries
    save_hand_in(path, HandIn(lesson.title, student, encoded, **entries))
    return path


def tampered(path, change):
    entries = json.loads(path.read_text("utf-8"))
    change(entries)
    path.write_text(json.dumps(entries))


def marked(lesson, folder):
    return mark(lesson, files_in([folder]))


def points(student):
    return [each.points for each in student.marks.values()]


def points_and_labels(scene):
    return np.column_stack([c.values for c in scene.data.columns]), scene.data.labels


def worked_answers(student):
    """The example's answers, by NumPy and scikit-learn."""
    X, y = points_and_labels(personal_step(EXAMPLE.steps[1], student).scene)
    distances = np.linalg.norm(X - [0.5, 0.25], axis=1)
    vote = np.bincount(y[np.argsort(distances)[:3]]).argmax()
    noisy = personal_step(EXAMPLE.steps[3], student).scene
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = {
        k: cross_val_score(KNeighborsClassifier(k), *points_and_labels(noisy), cv=folds).mean()
        for k in [*range(1, 51), 60, 72, 86]
    }
    return {
        1: f"{distances.min():.2f}",
        2: str(vote + 1),
        3: noisy.with_model(0, Knn(max(scores, key=scores.get))),
        4: with_margins(EXAMPLE.steps[4].scene, guess=(2.5, 1.5, 6.2, 5.5)),
        5: "2/5",
        6: "Room for error.",
    }


def test_the_example_is_marked_by_each_students_own_points(tmp_path):
    answers = worked_answers("Ann Lee")
    hand_in(tmp_path / "ann.json", EXAMPLE, "Ann Lee", answers)
    tampered(
        hand_in(tmp_path / "bo.json", EXAMPLE, "Ann Lee", answers), lambda e: e.update(student="Bo")
    )
    hand_in(tmp_path / "cy.json", EXAMPLE, "Cy", {})
    ann, bo, cy = marked(EXAMPLE, tmp_path).students
    assert (points(ann), ann.total) == ([2, 1, 2, 2, 1, None], 8)
    assert [bo.marks[index].points for index in (1, 3, 4, 5)] == [0, 0, 2, 1]
    assert points(cy) == [0] * 6
    assert sum(question.points for question in EXAMPLE.questions().values()) == 10


def test_own_points_follow_the_name_but_not_its_spelling():
    def own(student, index=1):
        return points_and_labels(personal_step(EXAMPLE.steps[index], student).scene)[0].tolist()

    assert own("Zoë O'Neil") == own("  zoe\u0308 o’neil\u200b") == own("Zoë O'Neil", 2)
    assert own("Zoë O'Neil") != own("Zoë O'Neill")
    assert own("Ann Lee")[:2] == [[-0.1662, 0.4896], [1.5247, -0.0754]]  # in every release


def test_the_students_copy_is_the_same_whatever_the_answers_were(tmp_path):
    def copy(secret):
        number = Question("How many?", "number", answer=secret, success=f"{secret} ![](key)")
        steps = (
            Step(
                "",
                "",
                MOONS,
                question=number,
                reveal=f"{secret}",
                pictures={"key": png((secret, 9))},
            ),
            Step("", "", MOONS, question=Question("", "choice", choices=("a", "b"), answer=secret)),
            Step("", "", MOONS, question=Question("", "prose", answer=f"Because {secret}")),
            Step("", "", MOONS, question=Question("", "probe-class", secret)),
            Step("", "", MOONS, question=Question("", "flip-by-point", 2, hint="Near.")),
        )
        save_lesson(tmp_path / "copy.json", students_copy(Lesson("T", steps, homework=True)))
        return (tmp_path / "copy.json").read_bytes()

    assert copy(1) == copy(2)
    lesson = load_lesson(tmp_path / "copy.json")
    assert lesson.steps[-1].question == Question("", "flip-by-point", 2, hint="Near.")
    with pytest.raises(InputError, match="students' copy"):
        marked(lesson, tmp_path)


@pytest.mark.parametrize(
    ("answer", "tolerance", "right", "wrong"),
    [
        (
            0.4,
            0.1,
            ["0.3", " .5 ", "0,45", "2/5", "4e-1", "40%", "\uff10.\uff14"],
            ["0.29", "0.51", "-0.4", "4"],
        ),
        (-1500, 0, ["−1500", "-1 500", "-1,500.0"], ["1500", "-1,500", "nan", "inf", "1/0", ""]),
        ("{cv_accuracy}", 0, ["86.5", "86.5 %", "0.865", "86.54"], ["86.6", "0.87", "86.5 or 90"]),
        ("{margin_width}", 0, ["2.8284", "2.83"], ["2.82", "2.84"]),
        ("{rows}", 0, ["1200"], ["1200.4", "1.2"]),
    ],
)
def test_numbers_as_people_type_them(answer, tolerance, right, wrong):
    question = Question("", "number", answer=answer, tolerance=tolerance)
    values = {"cv_accuracy": "86.5%", "margin_width": "2.83", "rows": "1,200"}
    assert [text for text in right + wrong if judge_written(question, text, values).solved] == right


EASY = generated_scene(Recipe("moons", 200, 0.01)).with_model(0, Knn(15))


@pytest.mark.parametrize(
    ("scene", "deed"),
    [
        (EASY, "changed the data"),
        (sample_scene("iris"), "changed the data"),
        (edits.delete_rows(GOOD, np.arange(3)), "changed the data"),
        (edits.add_points(GOOD, np.zeros((2001, 2)), 0), "added 2,001 points"),
        (replace(GOOD, validation=Validation(seed=4)), "changed the folds or the seed"),
        (MOONS.with_model(0, Svm(kernel="rbf")), "changed the algorithm"),
        (MOONS.with_model(0, Knn(15, votes="distance")), "changed the votes"),
    ],
)
def test_easier_data_and_hidden_controls_earn_nothing(tmp_path, scene, deed):
    hand_in(tmp_path / "a.json", SMALL, "Cheat", {0: scene})
    hand_in(tmp_path / "b.json", SMALL, "Honest", {0: GOOD})
    cheat, honest = marked(SMALL, tmp_path).students
    assert (cheat.total, honest.total) == (0, 3)
    assert cheat.marks[0].note == f"The student {deed}."


@pytest.mark.parametrize(
    "change",
    [
        lambda entries: entries.update(total=5),
        lambda entries: entries["answers"]["1"].update(points=3, solved=True),
        lambda entries: entries["answers"]["1"].update(
            question={"check": "cv-accuracy", "target": 1}
        ),
        lambda entries: entries["answers"]["1"].update(generate={"noise": 0}),
        lambda entries: entries["answers"]["1"].update(scene={"recipe": {"noise": 0}}),
        lambda entries: entries["answers"]["1"].update(data=encode_data(EASY.data)),
    ],
)
def test_nothing_written_into_a_hand_in_gives_a_mark(tmp_path, change):
    path = hand_in(tmp_path / "a.json", SMALL, "Cheat", {})
    entries = json.loads(path.read_text())
    change(entries)
    path.write_bytes(msgspec.json.encode(entries))
    marking = marked(SMALL, tmp_path)
    assert [student.total for student in marking.students] == [0] * (not marking.left_out)


def test_bad_files_are_named_and_the_rest_are_marked(tmp_path):
    first, later = (datetime(2030, 1, day, tzinfo=UTC) for day in (1, 2))
    hand_in(
        tmp_path / "a" / "work.json", SMALL, "Ann Lee", {0: GOOD}, written=later, student_id="s1"
    )
    hand_in(tmp_path / "z" / "work.json", SMALL, "ann  lee", {}, written=first, student_id="S1")
    whole = hand_in(tmp_path / "renamed.txt", SMALL, "Bo", {0: GOOD, 1: "Så"})
    whole.write_bytes(b"\xef\xbb\xbf" + whole.read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "cut.json").write_bytes(whole.read_bytes()[:120])
    hand_in(tmp_path / "week2.json", replace(SMALL, title="Week 2"), "Cy", {})
    hand_in(tmp_path / "twin.json", replace(SMALL, steps=(replace(TUNE, name="x"),)), "Di", {})
    tampered(hand_in(tmp_path / "new.json", SMALL, "Ed", {}), lambda e: e.update(version=9))
    tampered(hand_in(tmp_path / "nameless.json", SMALL, "x", {}), lambda e: e.update(student=" ?"))
    save_scene(tmp_path / "scene.json", MOONS)
    (tmp_path / "essay.docx").write_bytes(b"PK\x03\x04\xff")
    (tmp_path / "empty.json").touch()
    (tmp_path / ".DS_Store").touch()
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
    marking = marked(SMALL, tmp_path)
    assert [(each.student, each.total) for each in marking.students] == [("Ann Lee", 3), ("Bo", 3)]
    causes = [
        "cut.json is damaged",
        "empty.json is empty",
        "essay.docx is not a hand-in",
        "nameless.json is damaged: A name needs",
        "new.json was saved by a newer",
        "scene.json is not a Boundary Explorer hand-in",
        "twin.json is for another lesson of the same title",
        "week2.json is for another lesson, “Week 2”",
        "z/work.json is a duplicate: it has other answers",
    ]
    assert [
        line[: len(cause)] for line, cause in zip(marking.left_out, causes, strict=True)
    ] == causes
    assert "z/work.json" in marking.students[0].submission.notes[0]


def test_the_lecturer_may_reorder_steps_and_mend_an_answer_afterwards(tmp_path):
    number = Step("", "", MOONS, name="n", question=Question("", "number", answer=1))
    given = Lesson("T", (replace(TUNE, name="t"), number), homework=True)
    hand_in(tmp_path / "a.json", students_copy(given), "Ann", {0: GOOD, 1: "2"})
    mended = replace(number, question=replace(number.question, answer=2))
    (ann,) = marked(replace(given, steps=(mended, given.steps[0])), tmp_path).students
    assert points(ann) == [1, 3]
    broken = replace(number, question=replace(number.question, answer=None))
    (ann,) = marked(given.with_step(1, broken), tmp_path).students
    assert (points(ann), ann.marks[1].note) == (
        [3, None],
        "Not marked. This question has no answer set.",
    )


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "a\r\n=1", 'a","=1', "a;=1", 'a;"=1', "\x1b[2J=1"],
)
def test_students_text_stays_text_in_the_gradebook(tmp_path, text):
    hand_in(tmp_path / "=1.json", SMALL, text, {1: text})
    gradebook = gradebook_text(marked(SMALL, tmp_path))
    header, row = csv.reader(io.StringIO(gradebook))
    assert header == [
        "student",
        "Q1 Tune",
        "Q2 Say",
        "total",
        "out of",
        "Q2 answer",
        "file",
        "notes",
    ]
    assert row[1:5] == ["0", "", "0", "5"]
    assert "1" in row[5]
    assert gradebook.replace("\n", "").isprintable()
    for delimiter in ",;\t":
        cells = [
            cell
            for line in csv.reader(io.StringIO(gradebook), delimiter=delimiter)
            for cell in line
        ]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_marking_reports_its_progress(tmp_path):
    for name in "abc":
        hand_in(tmp_path / f"{name}.json", SMALL, name, {0: GOOD})
    shares = []
    mark(SMALL, files_in([tmp_path]), shares.append)
    assert min(shares) == 0
    assert 2 / 3 < max(shares) <= 1


def test_two_windows_keep_each_others_answers_and_a_damaged_file_is_set_aside(tmp_path):
    first, second = (KeptWork(tmp_path, SMALL, name, "s1") for name in ("Ann", "ANN"))
    first.keep({"1": {"text": "a"}}, {})
    second.keep({"2": {"text": "b"}}, {})
    assert first.read().answers == {"1": {"text": "a"}, "2": {"text": "b"}}
    for other in [("Bo", "s1"), ("Ann", "s2"), ("Ann", "")]:
        assert KeptWork(tmp_path, SMALL, *other).read().answers == {}
    (path,) = tmp_path.rglob("*.json")
    path.write_text("boundary-explorer-")
    assert first.set_damaged_file_aside().read_text() == "boundary-explorer-"
