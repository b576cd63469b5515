"""`handout` and `mark`."""

import re
import shutil
import subprocess
import unicodedata

import pytest

from explorer.cli.main import main
from explorer.teaching.homework.students import students_copy
from explorer.teaching.homework.typed_marks import keep_typed_mark
from explorer.teaching.lessons.file import save_lesson
from tests.scene.test_file import FIXTURES
from tests.teaching.homework.test_marking import GOOD, SMALL, hand_in, marked


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # its thread would count as a leak
    monkeypatch.setattr("explorer.ui.own_folder.own_folder", lambda: tmp_path / ".home")
    save_lesson(tmp_path / "week.json", SMALL)
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


def pages_of(path):
    """The text of each."""
    count = len(re.findall(rb"/Type /Page\b", path.read_bytes()))
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout.decode()
    text = unicodedata.normalize("NFKC", text)  # ligatures
    return [" ".join(page.split()) for page in text.split("\f")][:count]


def test_a_handout_has_a_page_per_step_with_its_figures(run, tmp_path, qtbot):
    assert run("handout", FIXTURES / "lesson-v2.json", "-o", "notes.pdf") == (0, "", "")
    pages = pages_of(tmp_path / "notes.pdf")
    assert [re.search(r"(\d) of 7", page)[1] for page in pages] == list("1234567")
    assert "kNN, k = 5" in pages[0]
    assert "The vote is 1 for A, 2 for B." in pages[1]
    assert "probe: B" in pages[1]
    assert "*Plain* $text$" in pages[6]
    run("handout", FIXTURES / "lesson-v2.json", "-o", "notes.pdf", "--unrevealed")
    asked = pages_of(tmp_path / "notes.pdf")[1]
    assert "The vote is ?." in asked
    assert not re.search("probe: B|It is|✓", asked)


def test_a_handout_of_homework_gives_no_answer(run, tmp_path, qtbot):
    assert run("handout", "homework-neighbours-and-margins", "-o", "sheet.pdf")[0] == 0
    text = " ".join(pages_of(tmp_path / "sheet.pdf"))
    assert "(to within 0.01; 2 marks)" in text
    assert not re.search("probe: [AB]|✓|The width is|scatter", text)


def test_mark_prints_or_writes_the_gradebook(run, tmp_path):
    hand_in(tmp_path / "ann.json", SMALL, "Åsa", {0: GOOD, 1: "Because."})
    (tmp_path / "notes.txt").write_text("Hello")
    status, out, err = run("mark", "week.json", ".", "gone.json")
    assert (status, out.splitlines()[1]) == (0, "Åsa,3,,3,5,Because.,ann.json,")
    assert err.splitlines() == [
        "Cannot read gone.json: No such file or directory.",
        "notes.txt is not a hand-in.",
        "Q1 Tune: 1 of 1 right.",
        "Q2 Say: 0 of 1 right, 1 to mark.",
        "Marked 1 student; 1 answer for you to mark; 2 files left out.",
    ]
    for _ in range(2):  # the second time, its own CSV lies in the folder
        assert "marks.csv" not in run("mark", "week.json", ".", "ann.json", "-o", "marks.csv")[2]
    assert (tmp_path / "marks.csv").read_text("utf-8-sig") == out


def test_mark_takes_a_roster_and_the_typed_marks_and_writes_feedback(run, tmp_path):
    hand_in(tmp_path / "in" / "a.json", SMALL, "Ann", {0: GOOD, 1: "So."}, student_id="a@x.org")
    marking = marked(SMALL, tmp_path / "in")
    typed = marking.students[0].marks[1].with_points(1).with_comment("<Why?>")
    keep_typed_mark(tmp_path / ".home", marking.with_mark(0, 1, typed), 0, 1)
    (tmp_path / "in" / "r.csv").write_text("Name,Email address\nAnn Lee,a@x.org\nBo,b@x.org")
    for _ in range(2):  # the second time, the sheets lie among the hand-ins
        status, out, err = run("mark", "week.json", "in", "--roster=in/r.csv", "--feedback=in/back")
        assert out.splitlines()[1:] == ["Ann Lee,a@x.org,4,Q2: &lt;Why?&gt;", "Bo,b@x.org,,"]
        assert (status, err.splitlines()[0]) == (0, "Handed nothing in: Bo (b@x.org).")
    (sheet,) = (tmp_path / "in" / "back").iterdir()
    assert "4 of 5" in sheet.read_text("utf-8")
    assert run("mark", "week.json", "in", "--roster=in/r.csv", "-o", "in/r.csv")[0] == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("handout week.json", "required: -o"),
        ("handout week.json -o week.json", "an input of this command"),
        ("handout week.json -o week.txt", "must end in .pdf"),
        ("handout week.json -o no/a.pdf", "no folder"),
        ("handout knitting -o a.pdf", "the lessons are 01-similar-things"),
        ("handout gone.json -o a.pdf", "Cannot read gone.json"),
        ("mark week.json", "required: HAND_IN"),
        ("mark week.json . -o marks.txt", "must end in .csv"),
        ("mark week.json copy.json", "no hand-in to mark. copy.json is not a"),
        ("mark week.json week.json", "no files"),
        ("mark copy.json .", "students' copy"),
    ],
)
def test_refusals_are_one_line(run, tmp_path, words, cause):
    save_lesson(tmp_path / "copy.json", students_copy(SMALL))
    status, out, err = run(*words.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
