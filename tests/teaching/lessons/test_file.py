"""Lesson files: whole after a round trip, small, and refused clearly when damaged."""

import json
import subprocess
import sys
from base64 import b64encode
from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.kdtree.options import KdOptions
from explorer.algorithms.knn.learner import Knn
from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.scene.edits import rows as edits
from explorer.scene.features import usable_rows
from explorer.scene.opening import blank_scene, generated_scene, sample_scene
from explorer.scene.storage.file import load_scene
from explorer.teaching.lessons import file as lessonfile
from explorer.teaching.lessons.file import (
    HOMEWORK,
    LECTURE,
    LESSON,
    LESSON_FORMAT,
    bundled_lesson,
    bundled_lessons,
    load_lesson,
    save_lesson,
)
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.view.view import View
from tests.scene.test_file import FIXTURES, assert_same_scene, unusual_scene
from tests.scene.test_history import random_edit


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lesson.json"


def lesson_of(*scenes):
    return Lesson("Title", tuple(Step("Step", "Text", scene) for scene in scenes))


def assert_same_lesson(got, wanted):
    assert replace(got, steps=()) == replace(wanted, steps=())
    for step, other in zip(got.steps, wanted.steps, strict=True):
        assert replace(step, scene=other.scene) == other
        assert_same_scene(step.scene, other.scene)


def written(path, *steps, **entries):
    lesson = {"format": LESSON_FORMAT, "version": 2, "title": "Title", "steps": steps}
    path.write_text(json.dumps(lesson | entries))
    return path


@pytest.mark.parametrize(
    "name", [name for kind in (LESSON, LECTURE, HOMEWORK) for name, _ in bundled_lessons(kind)]
)
def test_a_bundled_lesson_is_saved_whole_without_leaning_on_samples(path, name):
    lesson = bundled_lesson(name)
    save_lesson(path, lesson)
    assert_same_lesson(load_lesson(path), lesson)
    for step in json.loads(path.read_text("utf-8"))["steps"]:
        assert not {"sample", "generate", "reuse"} & step.keys()


@pytest.mark.parametrize("seed", range(6))
def test_randomly_edited_and_reordered_steps_come_back(path, seed):
    random = np.random.default_rng(seed)
    scenes = [sample_scene("penguins") if seed % 2 else blank_scene()]
    for _ in range(30):
        scenes.append(random_edit(scenes[-1], random))
    lesson = lesson_of(unusual_scene(), *(scenes[i] for i in random.permutation(len(scenes))))
    save_lesson(path, lesson)
    assert_same_lesson(load_lesson(path), lesson)


def test_only_changes_are_written(path):
    moons = sample_scene("moons")
    added = edits.add_points(moons, np.array([[9.0, 8.0]]), 1)
    again = sample_scene("moons").with_model(0, Knn(1))
    save_lesson(path, lesson_of(moons, moons, added, sample_scene("iris"), again))
    _, same, point, iris, back = json.loads(path.read_text("utf-8"))["steps"]
    assert same.keys() == {"title", "text", "view"}
    assert [c["values"] for c in point["data_change"]["rows"]["columns"]] == [[9], [8]]
    assert "data" in iris
    assert (back["from_step"], list(back["scene"]), "data" in back) == (2, ["models"], False)
    assert 50 < len(path.read_text("utf-8").splitlines()) < 250


def dropping(scene):
    return scene.with_features(replace(scene.features, missing="drop"))


@pytest.mark.parametrize(("version", "rows", "columns"), [(1, 333, 5), (2, 333, 5), (3, 342, 7)])
def test_an_older_step_keeps_its_rows_and_columns(path, version, rows, columns):
    features = {"x": "body_mass_g", "columns": ["body_mass_g", "sex"], "use_all": True}
    steps = ({"sample": "penguins"}, {"scene": {"features": features}})
    first, second = load_lesson(written(path, *steps, version=version)).steps
    assert len(first.scene.features.columns) == columns
    assert usable_rows(second.scene.data, second.scene.features).sum() == rows


def test_a_version_1_file_opens_forever():
    always = frozenset({"notices", "sections"})  # which no step could leave out then
    first = load_scene(FIXTURES / "scene-v1.json")
    question = Question("Flip it.", "flip-by-point", 2, "Now {prediction}.")
    edited = edits.delete_rows(edits.type_cell(first, 1, "a", "7"), np.array([0]))
    steps = (
        Step(
            "Own data",
            "k is {k}.",
            first,
            View(always | {"k", "why"}, tab="why", tool="probe"),
            question,
        ),
        Step(
            "A change",
            "Två\nrader",
            edited.with_options(KdOptions(5)),
            View(always),
        ),
        Step("Back", "", first),
        Step("A sample", "", dropping(sample_scene("novels")).with_model(0, Knn(2))),
        Step("A recipe", "", dropping(generated_scene(Recipe("xor", 4, 0.1, 0, 1)))),
    )
    lesson = load_lesson(FIXTURES / "lesson-v1.json")
    assert_same_lesson(lesson, Lesson("Version 1", tuple(replace(s, plain=True) for s in steps)))
    assert lesson.steps[3].scene.data.column("affection").values.tolist() == [115, 58, 20]
    assert lesson.steps[4].scene.data.column("x").values.tolist() == [
        -0.4454,
        1.2558,
        -2.1676,
        -0.8445,
    ]


def test_version_1_stays_plain_through_a_save(path):
    save_lesson(path, load_lesson(written(path, MOONS | {"text": "*$5*"}, version=1)))
    assert json.loads(path.read_text("utf-8"))["version"] == 3
    (step,) = load_lesson(path).steps
    assert (step.text, step.plain) == ("*$5*", True)
    assert not load_lesson(written(path, MOONS)).steps[0].plain


def test_a_version_2_file_is_read_and_saved_whole(path):
    lesson = load_lesson(FIXTURES / "lesson-v2.json")
    page, star, sweep, curve, search, margin, matrix = lesson.steps
    assert (page.text_place, page.pictures["shapes"][:4]) == ("alone", b"\x89PNG")
    assert (star.view.hidden, star.question.choices) == ({"prediction"}, ("A", "B", "A tie"))
    assert (sweep.view.walk, sweep.stops, curve.view.enlarged) == (
        "sweep",
        (3, 15, 120),
        "error-curve",
    )
    assert (search.view.places, search.view.choices) == (
        {"kd-tree": 2},
        {"kd-tree-shows": "search"},
    )
    assert (matrix.view.scroll, matrix.view.sections) == ({"scores": 10}, {"experiments": True})
    assert [lesson.section_of(i) for i in (3, 5)] == ["Neighbours", "Trees and margins"]
    assert margin.reveal
    save_lesson(path, lesson)
    assert_same_lesson(load_lesson(path), lesson)


def test_a_reused_step_is_the_lessons_own_but_for_what_is_given(path):
    original = bundled_lesson("03-choosing-k").steps[2]
    reused = {"reuse": "03-choosing-k/an-even-k-can-tie"}
    changed = reused | {"title": "Mine", "question": None, "scene": {"layers": []}}
    same, other, after = load_lesson(written(path, reused, changed, {})).steps
    assert same == replace(original, name="")
    scene = replace(original.scene, layers=frozenset())
    assert other == replace(same, title="Mine", question=None, scene=scene)
    assert (after.scene, after.text) == (scene, "")


def test_lectures_are_listed_apart_by_their_names(monkeypatch):
    found = lessonfile._bundled_files() | {"lecture-two": FIXTURES / "lesson-v2.json"}
    monkeypatch.setattr(lessonfile, "_bundled_files", lambda: found)
    assert ("lecture-two", "Version 2") in bundled_lessons(LECTURE)
    assert len(bundled_lessons()) == 16


MOONS = {"sample": "moons"}
NO_ROWS = {"name": "", "label": "class", "classes": [], "labels": [], "row_numbers": []} | {
    "held_out": [],
    "columns": [{"name": name, "kind": "number", "values": []} for name in "xy"],
}


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([], "from 1 to 500 steps"),
        ([MOONS] * 501, "from 1 to 500 steps"),
        ([3], "Expected `object`"),
        ([{}], "step 1: the first step needs"),
        ([{"sample": "../pyproject.toml"}], "no sample"),
        ([MOONS | {"generate": {}}], "only one of"),
        ([{"generate": {"size": 1}}], "The size must be"),
        ([{"data": NO_ROWS}], "'features' is missing"),
        ([MOONS, {"file": "other.csv"}], "step 2: the step has an unknown entry, 'file'"),
        ([MOONS, {"from_step": 2}], "earlier step"),
        ([MOONS, {"from_step": 0}], "earlier step"),
        ([MOONS, {"text": 4}], "Expected `str`"),
        ([MOONS, {"controls": ["kk"]}], "no control 'kk'"),
        ([MOONS | {"hides": ["k"]}], "but not 'k'"),
        ([MOONS | {"text_place": "above"}], "text_place"),
        ([MOONS | {"name": "a"}, {"name": "a"}], "Two steps have the name 'a'"),
        ([MOONS | {"arrangement": {"widths": [1, -1]}}], "width"),
        ([MOONS | {"arrangement": {"zoom": 2}}], "unknown entry, 'zoom'"),
        ([MOONS | {"pictures": {"a": "/etc/passwd"}}], "base64"),
        ([MOONS | {"pictures": {"a": b64encode(b"<svg/>").decode()}}], "not a PNG or JPEG"),
        ([MOONS | {"question": {"prompt": "", "check": "prose", "points": -1}}], "marks"),
        ([{"reuse": "../../pyproject/x"}], "must name a bundled lesson"),
        ([{"reuse": "homework-neighbours-and-margins/vote"}], "must name a bundled lesson"),
        ([{"reuse": "03-choosing-k/tie"}], "no step 'tie'; its steps are too-many-neighbours"),
        ([MOONS | {"reuse": "03-choosing-k/too-many-neighbours"}], "brings its own scene"),
        ([MOONS, {"tab": "k"}], "no tab 'k'"),
        ([MOONS, {"tool": "saw"}], "no tool 'saw'"),
        ([MOONS, {"scene": {"data": {}}}], "not part of a scene"),
        ([MOONS, {"scene": {"features": {"x": "z"}}}], "no column 'z'"),
        ([MOONS, {"question": {"prompt": "", "check": "luck"}}], "no check 'luck'"),
        ([MOONS, {"question": {"prompt": "", "check": "separate", "target": -1}}], "target"),
        ([MOONS, {"data_change": {"rows": NO_ROWS}}], "names no class"),
        ([MOONS, {"data_change": {"rows": NO_ROWS, "removed": [2**70]}}], "not there"),
        ([{"sample": "iris", "data_change": {"rows": NO_ROWS}}], "other columns"),
    ],
)
def test_damage_is_named_in_one_line(path, steps, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load_lesson(written(path, *steps))
    assert str(refusal.value).startswith("lesson.json is damaged: ")
    assert "\n" not in str(refusal.value)


def test_newer_files_scenes_and_unknown_names_are_refused(path):
    with pytest.raises(InputError, match="newer Boundary Explorer"):
        load_lesson(written(path, MOONS, version=4))
    with pytest.raises(InputError, match="not a Boundary Explorer lesson"):
        load_lesson(FIXTURES / "scene-v1.json")
    with pytest.raises(InputError, match="no lesson 'knitting'"):
        bundled_lesson("knitting")


def test_many_huge_recipes_are_refused_before_any_is_generated(path, monkeypatch):
    monkeypatch.delattr("explorer.scene.storage.step_scenes.generated_scene")
    with pytest.raises(InputError, match="over the limit of 20,000,000 values"):
        load_lesson(written(path, *[{"generate": {"size": 1_000_000}}] * 400))


def test_what_is_too_large_to_open_is_not_saved_either(path, monkeypatch):
    moons = sample_scene("moons")
    shorter = [edits.delete_rows(moons, np.array([row])) for row in range(2)]
    save_lesson(path, lesson_of(moons, *shorter))
    monkeypatch.setattr(lessonfile, "MOST_VALUES", 1500)
    with pytest.raises(InputError, match="over the limit"):
        load_lesson(path)
    save_lesson(path, lesson_of(*[moons] * 9, shorter[0]))
    for lesson in (lesson_of(moons, *shorter), lesson_of()):
        with pytest.raises(InputError):
            save_lesson(path, lesson)
    assert len(load_lesson(path).steps) == 10


def test_listing_the_lessons_imports_nothing_heavy():
    code = (
        "import sys, explorer.teaching.lessons.file as f; f.bundled_lessons();"
        "print([m for m in ('scipy', 'sklearn', 'pandas', 'PySide6') if m in sys.modules])"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, timeout=120
    )
    assert result.stdout.strip() == b"[]"
