"""A class, from a course system's download to its gradebook."""

import csv
import io
import shutil
import zipfile
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.core.errors import InputError
from explorer.teaching.homework.asked import changes_to_marks, with_identity
from explorer.teaching.homework.course_import import import_text, roster_report
from explorer.teaching.homework.downloads import files_in
from explorer.teaching.homework.feedback import write_feedback
from explorer.teaching.homework.gradebook import gradebook_text, notes_on
from explorer.teaching.homework.marking import mark
from explorer.teaching.homework.roster import read_roster
from explorer.teaching.homework.statistics import question_statistics
from explorer.teaching.homework.students import students_copy
from explorer.teaching.homework.typed_marks import keep_typed_mark, with_typed_marks
from explorer.teaching.lessons.file import load_lesson, save_lesson
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from tests.teaching.homework.test_marking import GOOD, MOONS, SMALL, hand_in, marked, points

COUNT = Step(
    "Count", "", MOONS, name="n", question=Question("2 + 2?", "number", answer=4, points=2)
)
QUIZ = Lesson("Week 1", (COUNT,), homework=True)
FIRST, LATER = (datetime(2030, 1, day, tzinfo=UTC) for day in (1, 2))


def give(path, name, student_id="", text="4", **entries):
    return hand_in(path, QUIZ, name, {0: text}, student_id=student_id, **entries)


def totals(marking):
    return [(each.student, each.student_id, each.total) for each in marking.students]


def imported(tmp_path, roster, lesson=QUIZ, encoding="utf-8-sig"):
    """The rows to import and the report, for the zip of the folder "in"."""
    (tmp_path / "roster.csv").write_text(roster, encoding)
    shutil.make_archive(tmp_path / "download", "zip", tmp_path / "in")
    files = files_in([tmp_path / "download.zip"])
    marking = mark(lesson, files, roster=read_roster(tmp_path / "roster.csv"))
    rows = list(csv.reader(io.StringIO(import_text(marking, marking.matching))))
    return rows, "\n".join(roster_report(marking))


def test_only_a_students_own_later_work_replaces_a_hand_in(tmp_path):
    give(tmp_path / "a.json", "Ann Lee", "s1", "3", written=FIRST)
    give(tmp_path / "b.json", "ann lee", " S1", written=LATER)
    give(tmp_path / "c.json", "Ann Lee", "s2", "3")
    give(tmp_path / "d.json", "Bo", "s1", "3")  # a mistyped ID
    shutil.copy(give(tmp_path / "e.json", "Li Na", written=FIRST), tmp_path / "e copy.json")
    give(tmp_path / "f.json", "Li Na", text="3", written=LATER)
    give(tmp_path / "g.json", "Lin A")
    marking = marked(QUIZ, tmp_path)
    assert totals(marking) == [
        ("ann lee", "S1", 2),
        ("Ann Lee", "s2", 0),
        ("Bo", "s1", 0),
        ("Li Na", "", 2),
        ("Li Na", "", 0),
        ("Lin A", "", 2),
    ]
    assert len(marking.left_out) == 2
    assert "same ID" in notes_on(QUIZ, marking.students[2])
    assert "same name" in notes_on(QUIZ, marking.students[4])


def with_question(**changes):
    return replace(COUNT, question=replace(COUNT.question, **changes))


@pytest.mark.parametrize(
    ("step", "change"),
    [
        (replace(COUNT, scene=MOONS.with_model(0, Knn(7))), "k from 1 to 7"),
        (replace(COUNT, scene=MOONS.with_data(MOONS.data.take(list(range(50))))), "the data"),
        (replace(COUNT, personal=True), "the students' own points"),
        (with_question(prompt="2 + 3?", answer=5), "a number in the prompt"),
        (with_question(prompt="What is 2 + 2?", tolerance=0.5, hint="Count."), ""),
        (replace(COUNT, title="Add", scene=MOONS.with_layer("regions", False)), ""),
    ],
)
def test_an_answer_to_a_changed_question_is_left_for_the_lecturer(tmp_path, step, change):
    save_lesson(tmp_path / ".copy.json", students_copy(QUIZ))
    hand_in(tmp_path / "a.json", load_lesson(tmp_path / ".copy.json"), "Ann", {0: "4"})
    give(tmp_path / "released.json", "Bo", asked={})
    changed = with_identity(QUIZ).with_step(0, step)
    save_lesson(tmp_path / ".own.json", changed)
    ann, bo = marked(load_lesson(tmp_path / ".own.json"), tmp_path).students
    assert points(ann) == points(bo) == [None if change else 2]
    assert change in ann.marks[0].note
    assert (f"changed: {change}." in "".join(changes_to_marks(QUIZ, changed))) == bool(change)


def test_reordered_choices_are_followed_and_a_new_question_costs_nothing(tmp_path):
    asked = QUIZ.with_step(0, with_question(check="choice", choices=("3", "4"), answer=2))
    hand_in(tmp_path / "a.json", asked, "Ann", {0: "2"})
    turned = with_question(check="choice", choices=("4", "3"), answer=1)
    (ann,) = marked(replace(QUIZ, steps=(turned, replace(COUNT, name="new"))), tmp_path).students
    assert (points(ann), ann.marks[0].words) == ([2, None], "(a) 4")


@pytest.mark.parametrize(
    ("then", "now", "same"),
    [
        ({"id": "a"}, {"id": "a", "title": "Neighbours"}, True),
        ({}, {"id": "Week 1", "title": "Neighbours"}, True),  # as the editor saves a released one
        ({"title": "Wek 1"}, {}, True),
        ({"id": "a"}, {"id": "b"}, False),
        ({}, {"title": "Week 2"}, False),
        ({"title": "Homework A"}, {"title": "Homework B"}, False),
    ],
)
def test_a_lesson_is_not_known_by_its_title(tmp_path, then, now, same):
    hand_in(tmp_path / "a.json", replace(QUIZ, **then), "Ann", {0: "4"})
    assert len(marked(replace(QUIZ, **now), tmp_path).students) == same


def test_typed_marks_are_kept_and_flagged_once_the_answer_changes(tmp_path):
    home, folder = tmp_path / "home", tmp_path / "in"
    for name, student_id in [("a", "s1"), ("b", "s2")]:
        hand_in(folder / name, SMALL, "Ann", {0: GOOD, 1: "Because."}, student_id=student_id)
    marking = marked(SMALL, folder)
    typed = marking.students[0].marks[1].with_points(1.5).with_comment("=Say more")
    keep_typed_mark(home, marking.with_mark(0, 1, typed), 0, 1)
    (path,) = home.rglob("*.jsonl")
    path.write_bytes(path.read_bytes() + b'\n{"version":1,"per')  # as a crash may leave it
    keep_typed_mark(
        home, marking.with_mark(1, 0, marking.students[1].marks[0].with_points(1)), 1, 0
    )
    again = with_typed_marks(home, marked(SMALL, folder))
    assert list(map(points, again.students)) == [[3, 1.5], [1, None]]
    assert "1 of your typed marks" in again.left_out[0]
    row = next(csv.DictReader(io.StringIO(gradebook_text(again))))
    assert (row["id"], row["Q2 comment"]) == ("s1", "'=Say more")

    later = folder / "Ann_7_assignsubmission_file" / "a"
    hand_in(later, SMALL, "Ann", {0: GOOD, 1: "Because of this."}, student_id="s1")
    changed = with_typed_marks(home, marked(SMALL, folder)).students[0].marks[1]
    assert (changed.points, changed.comment) == (None, "")
    assert changed.note.startswith("The answer has changed since you gave 1.5 of 2")


def test_moodles_worksheet_is_filled_in_by_uploader_and_scaled(tmp_path):
    folder = tmp_path / "in"
    give(folder / "Ann Lee_11_assignsubmission_file" / "a.json", "Ann Lee")
    give(folder / "Ann Lee_12_assignsubmission_file_a.json", "Ann Lee", text="3")
    give(folder / ". Bo_13_assignsubmission_file_" / "b.json", "Bobby", "typo")
    give(folder / "Cy_14_assignsubmission_file" / "a.json", "Ann Lee", "ann@x.org")
    (folder / "Di_15_assignsubmission_file_essay.pdf").write_text("%PDF")
    header = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)"
    people = ["Ann Lee,ann", "Ann Lee,lee", ". Bo,bo", "Cy,cy", "Di,di", "Ed,ed"]
    lines = [f"Participant {n},{who}@x.org,,100.00,-" for n, who in enumerate(people, start=11)]
    rows, report = imported(tmp_path, "\n".join([header, *lines]))
    assert [row.pop(3) for row in rows] == ["Grade", "100", "0", "100", "", "", ""]
    assert [",".join(row) for row in rows[1:]] == [line.replace(",,", ",") for line in lines]
    assert "was uploaded by Cy (cy@x.org), has the ID of Ann Lee (ann@x.org)" in report
    assert "matched no one: Di (di@x.org)" in report
    assert report.count("Handed nothing in") == report.count("Handed nothing in: Ed") == 1
    assert "scaled" in report


@pytest.mark.parametrize(
    ("assignment", "heading", "grades"),
    [
        ("Week 1 (77)", "Week 1 (77)", ["20", "20", "0", "EX"]),
        ("Essay (78)", "Week 1", ["2", "2", "0", ""]),
    ],
)
def test_canvas_gets_its_own_columns_and_one_assignment(tmp_path, assignment, heading, grades):
    give(tmp_path / "in" / "leeann_101_9001_a.json", "A. Lee")
    give(tmp_path / "in" / "leeann_LATE_102_9002_a-1.json", "Ann Lee", "007", "5")
    rows, report = imported(
        tmp_path,
        f"Student,ID,SIS User ID,SIS Login ID,Section,{assignment},Final Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,20.00,(read only)\n"
        '"Lee, Ann",101,006,al,A,,1\n"Lee, Ann",102,007,al2,A,,1\n"=1, Bo",103,008,bo,B,EX,1\n',
    )
    assert rows[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]
    assert [row[5] for row in rows[1:]] == grades
    assert [row[0].strip() for row in rows[1:]] == ["Points Possible", *["Lee, Ann"] * 2, "'=1, Bo"]
    assert rows[2][1:5] == ["101", "006", "al", "A"]
    assert "late" in report


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_hand_in_is_never_guessed_between_two_students(tmp_path, separator, encoding):
    given = [
        ("Ann Lee", ""),
        ("Öz, Zoë", ""),
        ("Bo Li", "BO@x.org"),
        ("Cy Ng", "9"),
        ("Nobody", "8"),
    ]
    for number, (name, student_id) in enumerate([*given, ("Di Wu", ""), ("Di Wu", "")]):
        give(tmp_path / "in" / f"{number}.json", name, student_id)
    people = ["Ann,Lee", "Ann,Lee", "Zoë,Öz", "Bo,Li", "Cy,Ng", "Di,Wu"]
    lines = [f"{who},0{n},{who[:2].lower()}@x.org,-" for n, who in enumerate(people)]
    roster = "\n".join(["First name,Last name,ID number,Email address,Course total (Real)", *lines])
    rows, report = imported(tmp_path, roster.replace(",", separator), encoding=encoding)
    assert rows[0][3:] == ["Email address", "Week 1", "Feedback: Week 1"]
    assert [row[4] for row in rows[1:]] == ["", "", "2", "2", "", ""]
    assert report.count("Matched no one") == 5
    assert "Handed nothing in" not in report


def test_an_unfinished_total_is_not_imported_as_a_grade(tmp_path):
    hand_in(tmp_path / "in" / "a.json", SMALL, "Ann", {0: GOOD, 1: "Because."})
    rows, report = imported(tmp_path, "Name\nAnn", SMALL)
    assert rows[1] == ["Ann", "", "", "3"]
    assert "No grade yet for 1 student" in report


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n1,2", "no column of names"),
        ("Name\n", "no students"),
        ('Name\n"A', "not valid CSV"),
        ("Name\nLee, Ann\n", "more cells"),
        ("Section,ID,Student\n,,Points Possible\nA,7,Ann\n", "Canvas's order"),
    ],
)
def test_a_file_that_is_no_roster_is_refused(tmp_path, text, cause):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(InputError, match=f"r.csv as a roster: .*{cause}"):
        read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize(
    "roster",
    [
        'sep=,\nStudent,ID,SIS User ID,Section\n"Lee, Ann",7.0,12.0,A\n"Lee, Ann",70.0,13.0,A\n',
        "Class of 2030\nQuiz (Real);Name;ID number\npoints;;\n-;Ann Lee;12\n-;Ann Lee;13\n",
    ],
)
def test_a_roster_that_went_through_a_spreadsheet_gives_the_same_match(tmp_path, roster):
    (tmp_path / "in").mkdir()
    give(tmp_path / "in" / "leeann_7_1_work.json", "Ann Lee", "0012")
    rows, report = imported(tmp_path, roster)
    assert ["2" in row for row in rows[-2:]] == [True, False]
    assert report.count("Handed nothing in") == 1 and "Matched" not in report


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, held in files:
            archive.writestr(name, held)
    return content.getvalue()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_loses_nobody_and_its_bad_files_are_named(tmp_path):
    ann, bo, cy, di = (
        give(tmp_path / "made" / n, n).read_bytes() for n in ("Ann", "Bo", "Cy", "Di")
    )
    inner = zipped([("cy.json", cy), ("deep.zip", zipped([("x", "")]))])
    files = [
        ("../a.json", ann),
        ("same", bo),
        ("same", di),
        ("own.zip", inner),
        ("cut.zip", inner[:40]),
    ]
    files += [("__MACOSX/._a.json", "x"), ("big.json", bytes(20_000_001)), ("\x1b[2J", "x")]
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "all.zip").write_bytes(zipped(files))
    marking = marked(QUIZ, tmp_path / "in")
    assert [each.student for each in marking.students] == ["Ann", "Bo", "Cy", "Di"]
    causes = ["within two others", "damaged archive", "limit of 20 MB", "all.zip/?[2J is not"]
    assert all(cause in line for cause, line in zip(causes, marking.left_out, strict=True))
    assert not (tmp_path / "a.json").exists()


def test_each_student_gets_a_sheet_in_which_their_text_stays_text(tmp_path):
    for number, name in enumerate(["../<b>Ann", "../<b>ANN", "𠮷" * 100]):
        give(tmp_path / "in" / f"{number}.json", name, "𠮷" * 99 * (number == 2), "<script>")
    marking = marked(QUIZ, tmp_path / "in")
    marking = marking.with_mark(0, 0, marking.students[0].marks[0].with_comment("1 < 2"))
    assert write_feedback(tmp_path / "out", marking) == 3
    sheets = [path.read_text("utf-8") for path in (tmp_path / "out").iterdir()]
    assert sorted("1 &lt; 2" in sheet for sheet in sheets) == [False, False, True]
    for sheet in sheets:
        assert "&lt;script&gt;" in sheet
        assert "<b>A" not in sheet
        assert "Q1 Count: 0 of 2" in sheet


def test_statistics_count_equal_numbers_as_one_answer(tmp_path):
    for name, text in zip("abcdefg", ["4", "8/2", "0.5", "0,50", "1/2", "3", ""], strict=True):
        give(tmp_path / name, name, text=text)
    assert question_statistics(marked(QUIZ, tmp_path)) == [
        "Q1 Count: 2 of 7 right, 4 wrong, 1 not answered. "
        "Most common wrong answer: “0.5” by 3, “3” by 1."
    ]


def test_a_typed_mark_follows_an_account_to_another_id_and_a_stranger_is_pointed_out(tmp_path):
    path = tmp_path / "in" / "leeann_7_1_work.json"
    path.parent.mkdir()
    give(path, "Ann Lee", "s1")
    marking = marked(QUIZ, path.parent)
    marking = marking.with_mark(0, 0, marking.students[0].marks[0].with_points(0.5))
    keep_typed_mark(tmp_path, marking, 0, 0)
    give(path, "Annie", "annie@example.org")
    assert with_typed_marks(tmp_path, marked(QUIZ, path.parent)).students[0].total == 0.5
    _, report = imported(tmp_path, 'Student,ID,SIS User ID,Section\n"Lee, Ann",7,s1,A\n')
    assert "uploaded it: Annie (annie@example.org) as Lee, Ann (s1)." in report
    assert "no assignment called “Week 1”" in report
