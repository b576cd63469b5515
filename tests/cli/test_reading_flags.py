"""The flags that say how a table is read, and the refusal to write over an input."""

import os
import shutil
from pathlib import Path

import pytest

ROWS = [
    f"{-999 if row % 10 == 3 else 5 + row % 2 + row / 100},{row % 7}.5,{'ab'[row % 2]}\n"
    for row in range(30)
]
TABLE = "girth,height,tree\n" + "".join(ROWS)
HAND_IN = '{"format": "boundary-explorer-hand-in", "version": 1}'


@pytest.fixture(autouse=True)
def trees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("trees.csv", "more.csv", "table.png", "table.pdf"):
        Path(name).write_text(TABLE)


def test_the_header_is_overruled(run):
    assert run("describe trees.csv --header no --json").json["rows"] == 31
    Path("bare.csv").write_text("".join(ROWS))
    assert run("describe bare.csv --header yes --json").json["rows"] == 29
    assert "--header has no effect" in run("describe iris --header no").err


def test_the_decimal_mark_settles_a_doubt(run):
    Path("marks.csv").write_text("x\ty\tclass\n1,234\t2\ta\n2,345\t3\tb\n")
    assert "--decimal" in run("describe marks.csv").err
    outcome = run("describe marks.csv --decimal comma --json")
    assert (outcome.json["features"]["x"]["max"], outcome.err) == (2.345, "")


def test_missing_values_apply_to_every_table(run):
    flags = "--na-values -999 --missing drop --json"
    assert run(f"evaluate trees.csv {flags}").json["rows_used"] == 27
    assert "6 rows left out" in run(f"evaluate trees.csv --test more.csv {flags}").err
    predictions = run(f"predict trees.csv --new more.csv {flags}").json["predictions"]
    assert [row for row, name in enumerate(predictions) if name is None] == [3, 13, 23]


def test_missing_values_apply_to_a_sample(run):
    facts = run("describe penguins --na-values year=2007 --na-values Gentoo --json").json
    assert (facts["features"]["year"]["missing"], facts["unlabelled"]) == (110, 124)


def assert_refused(run, line):
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    outcome = run(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert "an input of this command" in outcome.err
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    "line",
    [
        "predict trees.csv --new more.csv -o trees.csv",
        "predict trees.csv --new more.csv -o ./more.csv",
        "predict --csv trees.csv --new more.csv -o folder/../trees.csv",
        "script trees.csv --test more.csv -o more.csv",
        "render table.png -o table.png",
        "report iris --test table.pdf -o table.pdf",
        "evaluate table.png --plot table.png",
        "handout table.pdf -o table.pdf",
        "mark trees.csv folder -o trees.csv",
        "mark homework-neighbours-and-margins trees.csv more.csv -o more.csv",
    ],
)
def test_an_input_is_never_the_output(run, line):
    Path("folder").mkdir()
    assert_refused(run, line)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_nor_is_a_link_to_it(run, link):
    try:
        link("trees.csv", "link.csv")
    except OSError:
        pytest.skip("links need a privilege here")
    assert_refused(run, "script trees.csv -o link.csv")
    assert_refused(run, "script link.csv -o trees.csv")


def test_a_hand_in_within_a_folder_is_an_input_but_old_marks_are_not(run):
    Path("week").mkdir()
    Path("week/ann.csv").write_text(HAND_IN)
    assert_refused(run, "mark homework-neighbours-and-margins week -o week/ann.csv")
    shutil.copy("trees.csv", "week/marks.csv")
    outcome = run("mark homework-neighbours-and-margins week -o week/marks.csv")
    assert "no hand-in to mark" in outcome.err


def test_another_existing_file_is_replaced(run):
    assert run("script trees.csv -o more.csv").status == 0
    assert "import" in Path("more.csv").read_text()


@pytest.mark.parametrize("command", ["describe", "evaluate"])
def test_a_code_is_pointed_out_with_the_flag_that_ends_it(run, command):
    said = run(f"{command} trees.csv").err
    assert "'girth' has -999 in 3 rows" in said
    assert "Try --na-values=-999." in said
    assert "999" not in run(f"{command} trees.csv --na-values=-999").err
