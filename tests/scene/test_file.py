"""Scene files keep everything, refuse damage clearly, and stay readable."""

import json
import math
import os
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.kdtree.options import KdOptions
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.options import MarginOptions, with_margins
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.by_type import ByType
from explorer.core.classes import ClassStyle
from explorer.core.dataset import Column, Dataset, strings
from explorer.core.errors import InputError, Notice
from explorer.core.settings import Recipe, Terms, Validation
from explorer.scene.features import Features
from explorer.scene.opening import blank_documents_scene, blank_scene, sample_scene
from explorer.scene.scene import KeptResult, Probe, ReportOptions, Scene
from explorer.scene.storage import file as scenefile
from explorer.scene.storage.file import load_scene, save_scene
from explorer.tables.samples import SAMPLES

FIXTURES = Path(__file__).parents[1] / "fixtures"


def unusual_scene():
    """No field has its default. It is what fixtures/scene-v1.json holds."""
    data = Dataset(
        name='Blåbær "and" {braces}',
        columns=(
            Column("a", "number", np.array([0.1, 1 / 3, np.nan, -1e100])),
            Column("b\nc", "number", np.array([1.0, 5e-324, 3.0, 4.0])),
            Column("site", "category", strings(["north", "", "south", "north"])),
            Column("note", "text", strings(["one two", "日本語", "", "a\tb"])),
            Column("id", "identifier", strings(["007", "008", "009", "010"])),
        ),
        label="kind",
        classes=(ClassStyle("z", "#123456", "star"), ClassStyle("1", "#e69f00", "plus")),
        labels=np.array([1, 0, -1, 1]),
        row_numbers=np.array([1, 2, 5, 9]),
        held_out=np.array([False, False, False, True]),
        notices=(Notice("Read with semicolons.", "import"),),
    )
    return Scene(
        data=data,
        features=Features(
            "a", "b\nc", ("a", "site"), True, True, None, Terms(2, 3, "tfidf"), "drop"
        ),
        models=(
            Knn("all", "gaussian", "manhattan", (1, 0, 2.5), "zscore"),
            Svm(0.5, "poly", 2.0, 4, -1.0, "minmax"),
        ),
        validation=Validation("loo", 7, 3),
        probe=Probe({"a": 0.25}, "a sentence"),
        layers=frozenset({"voronoi", "slack"}),
        model_view=True,
        view=(-1.0, 1.0, 2.0, 4.0),
        recipe=Recipe("xor", 4, 0.1, 0.2, 3),
        test_share=0.25,
        options=ByType(frozenset({KdOptions(2), MarginOptions(("1", "z"), (0.0, 1.0, 2.0, 3.5))})),
    )


def newest_scene():
    """With the entries that format 1 lacks. It is what fixtures/scene-v2.json holds."""
    scene = with_margins(unusual_scene(), candidates=((0.0, 1.0, 2.0, 3.5), (1.0, 1.0, 1.0, 2.0)))
    return replace(
        scene,
        features=replace(scene.features, missing="fill-all"),
        models=(scene.models[0], Svm(math.inf, class_weights="balanced")),
        sweep_values={"C": (0.5, 2.0)},
        geometry="arrows",
        geometry_axes=("a", "b\nc", "site"),
        options=scene.options.with_value(KdOptions(2, kd_axis="second", kd_median="lower")),
    )


def assert_same_scene(got, wanted):
    assert replace(got, data=wanted.data) == wanted
    for name in ("name", "label", "classes", "notices"):
        assert getattr(got.data, name) == getattr(wanted.data, name)
    for name in ("labels", "row_numbers", "held_out"):
        assert getattr(got.data, name).tolist() == getattr(wanted.data, name).tolist()
    for column, other in zip(got.data.columns, wanted.data.columns, strict=True):
        assert (column.name, column.kind) == (other.name, other.kind)
        np.testing.assert_array_equal(column.values, other.values, strict=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scene.json"


def test_every_field_comes_back(path):
    scene = replace(newest_scene(), data_edits=("Relabel",))
    plain = Scene(blank_scene().data, Features())
    relabelled = replace(scene, data=replace(scene.data, labels=np.array([0, 0, -1, 1])))
    earlier = (relabelled, scene, sample_scene("novels"), relabelled)
    results = [KeptResult(at, each, 0, 3, {"test": 0.5}, None) for at, each in enumerate(earlier)]
    scene = replace(scene, results=tuple(results), report=ReportOptions("Zoë", "<b>", "a\nb", True))
    assert all(getattr(scene, each.name) != getattr(plain, each.name) for each in fields(Scene))
    save_scene(path, scene)
    loaded = load_scene(path)
    assert_same_scene(replace(loaded, results=scene.results), scene)
    for got, wanted in zip(loaded.results, results, strict=True):
        assert_same_scene(got.scene, wanted.scene)
        assert vars(got) | {"scene": None} == vars(wanted) | {"scene": None}
    tables = json.loads(path.read_bytes())["results"]["tables"]
    assert [list(each) for each in tables] == [["data_change"], ["data"]]


def test_samples_blank_scenes_and_the_other_models_come_back(path):
    baselines = replace(blank_scene(), models=(DecisionTree(3, 2, "length"), NaiveBayes("zscore")))
    from_numpy = replace(
        blank_scene(),
        models=(Knn(np.int64(3)),),
        options=ByType().with_value(KdOptions(np.int64(2))),
    )
    for scene in (*map(sample_scene, SAMPLES), blank_documents_scene(), baselines, from_numpy):
        save_scene(path, scene)
        assert_same_scene(load_scene(path), scene)


def test_a_version_1_file_opens_forever():
    assert_same_scene(load_scene(FIXTURES / "scene-v1.json"), unusual_scene())


def test_a_version_2_file_opens_forever():
    assert_same_scene(load_scene(FIXTURES / "scene-v2.json"), newest_scene())


def rewritten(path, place, value):
    entries = inner = json.loads((FIXTURES / "scene-v1.json").read_text("utf-8"))
    for key in place[:-1]:
        inner = inner[key]
    inner[place[-1]] = value
    path.write_text(json.dumps(entries))
    return path


def test_defaults_that_a_file_left_out_are_written_on_saving(path):
    save_scene(path, load_scene(rewritten(path, ["models"], [{"algorithm": "knn"}])))
    assert json.loads(path.read_text("utf-8"))["models"][0]["votes"] == "uniform"


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (["version"], 4, "newer Boundary Explorer"),
        (["version"], "1", "no version"),
        (["format"], "boundary-explorer-lesson", "not a Boundary Explorer scene"),
        (["colour"], 1, "'colour' is not part of a scene"),
        (["models"], [], "one model or two"),
        (["models", 0, "algorithm"], "jungle", "'jungle' is not an algorithm"),
        (["models", 0, "k"], 0, "k must be"),
        (["models", 0, "kk"], 1, "unknown entry, 'kk'"),
        (["models", 0, "feature_weights"], [1], "weights do not match"),
        (["features", "x"], "gone", "no column 'gone'"),
        (["features", "x"], "note", "neither numbers nor categories"),
        (["features", "text"], "a", "documents are numbers"),
        (["probe", "values", "a"], 1e200, "The probe"),
        (["view"], [1, 0, 0, 1], "backwards"),
        (["kd_depth"], -1, "kd_depth"),
        (["test_share"], 2, "test_share"),
        (["data", "labels"], [0], "differ in length"),
        (["data", "labels", 0], 2, "names no class"),
        (["data", "row_numbers", 0], 7, "out of order"),
        (["data", "row_numbers", 3], 2**70, "out of order"),
        (["data", "columns", 1, "name"], "a", "share a name"),
        (["data", "columns", 0, "values", 0], "one", "column 'a'"),
        (["data", "columns", 0, "values", 0], 1e101, "too large"),
        (["data", "classes", 0, "name"], "1", "blank or repeated"),
        (["data", "classes", 0, "colour"], "red", "unknown colour"),
    ],
)
def test_damage_is_named_in_one_line(path, place, value, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load_scene(rewritten(path, place, value))
    assert str(refusal.value).startswith("scene.json ")
    assert "\n" not in str(refusal.value)


def test_a_file_cut_short_or_of_another_kind_is_refused(path):
    whole = (FIXTURES / "scene-v1.json").read_bytes()
    cut = [whole[:length] for length in range(0, len(whole) - 2, 37)]
    for content in (*cut, b"[]", b"\xff\xfe\x00", b"[" * 100_000):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"scene\.json is"):
            load_scene(path)


def test_missing_and_oversized_files_are_refused(path, monkeypatch):
    with pytest.raises(InputError, match="Cannot read"):
        load_scene(path)
    monkeypatch.setattr(scenefile, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        load_scene(FIXTURES / "scene-v1.json")


def test_a_failed_write_keeps_the_old_file(path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    save_scene(path, unusual_scene())
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        save_scene(path, blank_scene())
    assert_same_scene(load_scene(path), unusual_scene())
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "view", [(0, 1e-300, 0, 1), (-1e300, 1e300, 0, 1), (1e9, 1e9 + 1e-6, 0, 1)]
)
def test_a_view_that_cannot_be_drawn_gives_way_to_all_the_points(tmp_path, view):
    save_scene(tmp_path / "a.json", replace(sample_scene("moons"), view=view))
    scene = load_scene(tmp_path / "a.json")
    assert (scene.view, len(scene.data)) == (None, 200)
    assert "saved view" in scene.data.notices[-1].text
