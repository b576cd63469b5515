"""`handout` and `mark`."""

import re
import shutil
import subprocess
import unicodedata

import pytest

from explorer.cli.main import main
from explorer.teaching.homework.students import students_copy
from explorer.teaching.lessons.file import save_lesson
from tests.scene.test_file import FIXTURES
from tests.teaching.homework.test_marking import GOOD, SMALL, hand_in


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # its thread would count as a leak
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
    assert "(to within 0.01; 2 points)" in text
    assert not re.search("probe: [AB]|✓|The width is|scatter", text)


def test_mark_prints_or_writes_the_gradebook(run, tmp_path):
    hand_in(tmp_path / "ann.json", SMALL, "Åsa", {0: GOOD, 1: "Because."})
    (tmp_path / "notes.txt").write_text("Hello")
    status, out, err = run("mark", "week.json", ".", "gone.json")
    assert (status, out.splitlines()[1]) == (0, "Åsa,3,,3,5,Because.,ann.json,")
    assert err.splitlines() == [
        "Cannot read gone.json: No such file or directory.",
        "notes.txt is not a hand-in.",
        "Marked 1 student; 1 answer for you to mark; 2 files left out.",
    ]
    for _ in range(2):  # the second time, its own CSV lies in the folder
        assert "marks.csv" not in run("mark", "week.json", ".", "ann.json", "-o", "marks.csv")[2]
    assert (tmp_path / "marks.csv").read_text("utf-8-sig") == out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("handout week.json", "required: -o"),
        ("handout week.json -o week.json", "must end in .pdf"),
        ("handout week.json -o no/a.pdf", "no folder"),
        ("handout knitting -o a.pdf", "the lessons are 01-similar-things"),
        ("handout gone.json -o a.pdf", "Cannot read gone.json"),
        ("mark week.json", "required: HAND_IN"),
        ("mark week.json . -o week.json", "must end in .csv"),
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
