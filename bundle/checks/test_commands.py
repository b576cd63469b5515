"""The app's command line, and its files. These need no display, so they run on every system."""

import bz2
import csv
import gzip
import json
import lzma
import re
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from bundle.contents import CHECKOUT, dependencies
from explorer.cli.names import COMMANDS, PROGRAM
from explorer.core.targets import Classes
from explorer.learn.registry import learners
from explorer.teaching.homework.hand_in import Answer, HandIn, encode_answer, save_hand_in
from explorer.teaching.homework.students import personal_step
from explorer.teaching.lessons.file import bundled_lesson, bundled_lessons
from explorer.ui.canvas.layer import switchable_layers
from tests.desktop import BLUE_TINT, ORANGE_TINT

HOMEWORK = "homework-neighbours-and-margins"


def describe(built, table):
    assert json.loads(built.run("describe", table, "--json"))["classes"] == {"épi": 20, "Ж": 20}


def explain(built, table):
    assert {"−", "Ж"} <= set(built.run("explain", table, "--at=3,3"))


def evaluate(built, table):
    out = table.with_name("courbe é.svg")
    assert "100%" in built.run("evaluate", table, "--sweep", "k", "--plot", out)
    assert "<svg" in out.read_text("utf-8")


def predict(built, table):
    new = table.with_name("new.csv")
    new.write_text("größe,poids\n3,2\n-2,-3\n", encoding="utf-8")
    assert json.loads(built.run("predict", table, "--new", new, "--json"))["predictions"] == [
        "Ж",
        "épi",
    ]


def report(built, table):
    built.run("report", table, "--at=0,1", "-o", out := table.with_suffix(".pdf"))
    assert out.read_bytes().startswith(b"%PDF") and b"/FontFile" in out.read_bytes()


def render(built, table):
    built.run("render", table, "-o", out := table.with_suffix(".png"))
    with Image.open(out) as picture:
        pixels = np.asarray(picture.convert("RGB"), dtype=int)
    for tint in (BLUE_TINT, ORANGE_TINT):
        assert (abs(pixels - tint).max(axis=2) <= 2).mean() > 0.25


def script(built, table):
    raw = table.with_name("raw.csv")  # libsvm cannot solve it, so the script carries our solver
    raw.write_text("x,y,class\n" + "".join(f"{n % 7},{n}e7,{'ab'[n % 7 > 3]}\n" for n in range(60)))
    for arguments in ([table], [raw, "--algorithms", "svm", "--kernel", "linear"]):
        built.run("script", *arguments, "-o", out := table.with_name("figure.py"))
        code = f"import matplotlib, runpy; matplotlib.use('agg'); runpy.run_path({str(out)!r})"
        assert subprocess.check_output([sys.executable, "-c", code], text=True).split()[-1] == "1.0"


def handout(built, table):
    built.run("handout", HOMEWORK, "-o", out := table.with_suffix(".pdf"))
    assert len(re.findall(rb"/Type /Page\b", out.read_bytes())) >= len(
        bundled_lesson(HOMEWORK).steps
    )


def mark(built, table):
    lesson, path = bundled_lesson(HOMEWORK), table.with_name("Zoë.hand-in.json")
    index, question = next(each for each in lesson.questions().items() if each[1].answer == 0.4)
    step = personal_step(lesson.steps[index], "Zoë")
    answers = {lesson.step_names[index]: encode_answer(step, Answer("0.4", step.scene))}
    save_hand_in(path, HandIn(lesson.title, "Zoë", answers))
    (row,) = csv.DictReader(built.run("mark", HOMEWORK, path).splitlines())
    assert (row["student"], float(row["total"])) == ("Zoë", question.points)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command(built, table, command):
    assert command in globals(), "a new command needs a function of its name here"
    globals()[command](built, table)


@pytest.mark.parametrize("name", [n for n, kind in learners().items() if Classes in kind.targets])
def test_every_classifier_scores_and_explains_with_every_layer(built, table, name):
    chosen, out = ("--algorithms", name), table.with_suffix(".html")
    scored = json.loads(built.run("evaluate", table, *chosen, "--json"))
    assert scored["results"][name]["cv_accuracy"] == 1
    layers = ",".join(layer.name for layer in switchable_layers())
    built.run("report", table, *chosen, "--at=3,3", "--layers", layers, "-o", out)
    assert "Ж" in out.read_text("utf-8")


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_every_curved_kernel(built, table, kernel):
    chosen = ("--algorithms", "svm", "--kernel", kernel)
    assert (
        json.loads(built.run("explain", table, *chosen, "--at=3,3", "--json"))["prediction"] == "Ж"
    )


@pytest.mark.parametrize("name", [name for name, _ in bundled_lessons()])
def test_every_step_of_every_lesson_is_drawn(built, folder, name):
    """Between them, they reach most of what a library imports only when it is used."""
    built.run("handout", name, "-o", out := folder / "handout.pdf")
    assert len(re.findall(rb"/Type /Page\b", out.read_bytes())) >= len(bundled_lesson(name).steps)


def test_documents(built):
    said = built.run(
        "explain", "languages", "--nchars", 2, "--text", "the cat is on the mat", "--json"
    )
    assert json.loads(said)["prediction"] == "English"


@pytest.mark.parametrize("kind", ["xlsx", "mat", "npz", "gz", "bz2", "xz", "utf-16"])
def test_every_reader(built, table, workbook, rows, kind):
    path, matrix = table.with_suffix(f".{kind}"), np.array([row[:2] for row in rows[1:]])
    if kind in ("mat", "npz"):
        arrays = {"X": matrix, "y": np.arange(40) % 2}
        savemat(path, arrays) if kind == "mat" else np.savez(path, **arrays)
    elif kind == "utf-16":
        path.write_text(table.read_text("utf-8"), encoding=kind)
    elif kind != "xlsx":
        path.write_bytes({"gz": gzip, "bz2": bz2, "xz": lzma}[kind].compress(table.read_bytes()))
    assert list(json.loads(built.run("describe", path, "--json"))["classes"].values()) == [20, 20]


def test_its_version_and_a_refusal(built):
    assert built.run("--version").split() == [PROGRAM, version(PROGRAM)]
    assert "no file or sample '温度'" in built.run("describe", "温度", status=2)


def test_it_holds_the_samples_lessons_and_licences(built):
    held = {path.name: path for path in built.folder.rglob("*")}
    for folder in ("assets", "data", "docs"):
        own = {path.name for path in (CHECKOUT / folder).rglob("*.*") if path.suffix != ".pyc"}
        assert own <= set(held)
    licences = held["Licences.txt"].read_text("utf-8")
    for name in ("PYTHON SOFTWARE FOUNDATION", "GNU LESSER", "Palmer", "OpenBLAS"):
        assert name in licences
    for library in dependencies():
        assert f"\n{library.name} ".lower() in licences.lower()
    assert held.keys().isdisjoint({"matplotlib", "pandas", "pytest", "tkinter"})


def test_on_windows_only_the_command_line_has_a_console(built):
    if not built.window[-1].endswith(".exe"):
        pytest.skip("only a Windows program says whether it wants a console")

    def subsystem(program):
        with open(program[-1], "rb") as file:  # noqa: PTH123
            head = file.read(1024)
        return {2: "window", 3: "console"}[head[head.index(b"PE\0\0") + 92]]

    assert (subsystem(built.window), subsystem(built.command_line)) == ("window", "console")
