"""The class column is guessed right, or else the doubt names it."""

import numpy as np
import pandas as pd
import pytest

from explorer.tables.arrays import from_arrays
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted
from tests.tables.plants import said, text_of

ROWS = 120
DRAWS = {
    "size": lambda random: random.normal(5, 2, ROWS).round(2),
    "digit": lambda random: random.integers(0, 10, ROWS),
    "three": lambda random: random.integers(1, 4, ROWS),
    "flag": lambda random: random.integers(0, 2, ROWS),
    "rare": lambda random: (np.arange(ROWS) % 40 == 7).astype(int),
    "count": lambda random: random.integers(0, 6, ROWS),
    "mark": lambda random: random.integers(0, 16, ROWS),
    "zero": lambda random: np.zeros(ROWS, int),
    "pixel": lambda random: random.integers(0, 256, ROWS) * (random.random(ROWS) < 0.5),
    "edge": lambda random: random.integers(1, 256, ROWS) * (np.arange(ROWS) % 30 == 3),
    "fish": lambda random: random.choice(["cod", "ray"], ROWS),
    "site": lambda random: random.choice(["north", "south", "west"], ROWS),
    "vote": lambda random: random.choice(["y", "n"], ROWS),
    "shape": lambda random: random.choice(list("bfxks"), ROWS),
    "letter": lambda random: random.choice(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), ROWS),
    "split": lambda random: random.choice(["Train", "Test"], ROWS),
    "truth": lambda random: random.choice(["T", "F"], ROWS),
}


def table(columns, names=None, seed=0):
    random = np.random.default_rng(seed)
    rows = list(zip(*(DRAWS[name](random).astype(str) for name in columns.split()), strict=True))
    return text_of([names.split(","), *rows] if names else rows)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "columns, names, label",
    [
        (
            "digit " + "zero " * 3 + "edge " + "pixel " * 20 + "edge " + "zero " * 3,
            None,
            "column 1",
        ),
        ("digit " + "pixel " * 20, None, "column 1"),
        ("zero " + "pixel " * 20 + "edge zero digit", None, "column 24"),
        ("letter " + "mark " * 16, None, "column 1"),
        ("size fish size", None, "column 2"),
        ("size size fish split", "a,b,c,d", "c"),
        ("size size three split", None, "column 3"),
        ("size size flag truth", "a,b,c,train", "c"),
        ("size size fish count", "a,b,c,fold", "c"),
        ("size size flag", "a,b,test", "test"),
        ("flag site size flag flag shape fish", "a,b,c,d,e,f,g", "g"),
        ("fish size size flag", "sex,a,b,c", "c"),
        ("site size three size", "a,b,class_id,c", "class_id"),
        ("flag three size site", "Survived,Pclass,Fare,Port", "Survived"),
        ("size flag size count", "a,Outcome,b,c", "Outcome"),
        ("size size rare", None, "column 3"),
        ("flag flag flag flag", "x1,x2,x3,y", "y"),
    ],
)
def test_a_clear_class_raises_no_doubt(columns, names, label, seed):
    reading = read_pasted(table(columns, names, seed))
    assert (reading.data.label, reading.doubts) == (label, ())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "columns, names, rivals",
    [
        ("fish shape vote site shape", None, ["column 1", "column 5"]),
        ("fish shape vote site shape", "a,cap,c,d,e", ["a", "e"]),
        ("fish " + "vote " * 8, None, ["column 1", "column 9"]),
        ("flag " * 9, None, ["column 1", "column 9"]),
        ("digit " + "flag " * 20, None, ["column 1", "column 21"]),
        ("size fish size count", "a,b,c,d", ["b", "d"]),
        ("size flag size count", "a,b,c,d", ["b", "d"]),
        ("size flag size mark", "a,b,c,d", ["b", "d"]),
        ("size site size flag", "a,b,c,d", ["b", "d"]),
        ("size site fish size", "a,b,c,d", ["b", "c"]),
        ("site size size three", None, ["column 1", "column 4"]),
        ("site size size mark", None, ["column 1", "column 4"]),
        ("three size size flag", None, ["column 1", "column 4"]),
        ("size site size flag", "a,group,c,d", ["group", "d"]),
        ("site size fish", "Class,a,Survived", ["Class", "Survived"]),
        ("size flag size site", "a,b,c,d", ["b", "d"]),
        ("size fish size site", "a,b,c,d", ["b", "d"]),
        ("flag size flag flag site", "a,b,c,d,e", ["a", "c", "d", "e"]),
        ("size flag size site", "a,b,c,group", ["b", "group"]),
        ("size flag size site", "a,b,c,blood type", ["b", "blood type"]),
        ("size flag size site", "a,died,c,type", ["died", "type"]),
        ("size flag size three", "a,b,c,marital status", ["b", "marital status"]),
        ("size flag size site", "a,default next month,c,d", ["default next month", "d"]),
        ("size flag size fish", "a,passed,c,d", ["passed", "d"]),
        ("size size flag flag", "a,b,c,training", ["c", "training"]),
        ("size flag size", "a,b,c", ["b", "c"]),
        ("size three size", "a,b,c", ["b", "c"]),
    ],
)
def test_a_doubt_names_the_rivals_and_the_flag(columns, names, rivals, seed):
    text = table(columns, names, seed)
    reading = read_pasted(text)
    (doubt,) = reading.doubts
    assert reading.data.label in rivals
    assert all(part in doubt for part in [*map(repr, rivals), "--label"])
    for name in rivals:
        chosen = read_pasted(text, ReadOptions(label=name))
        assert (chosen.data.label, chosen.doubts) == (name, ())


def test_the_same_classes_under_two_names_are_no_doubt():
    rows = [[f"{row}.5", str(row % 2), ("cod", "ray")[row % 2]] for row in range(20)]
    reading = read_pasted(text_of([["a", "target", "species"], *rows]))
    assert (reading.data.label, reading.doubts) == ("target", ())


def test_a_column_of_training_and_test_marks_is_the_class_only_if_named():
    text = table("size size split", "a,b,c")
    data = read_pasted(text).data
    assert data.label is None
    assert "'c' marks training and test rows" in said(data)
    assert read_pasted(text, ReadOptions(label="c")).data.label == "c"


def one_hot(names, marks=("0", "1"), first=False):
    rows = []
    for row in range(30):
        sizes = [f"{row}.5", f"{row % 7}.25"]
        hot = [marks[row % len(names) == place] for place in range(len(names))]
        rows.append(hot + sizes if first else sizes + hot)
    return [[*names, "a", "b"] if first else ["a", "b", *names], *rows]


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("marks", [("0", "1"), ("0.0", "1.0"), ("False", "True")])
@pytest.mark.parametrize(
    "names, label",
    [
        (["is_p", "is_q", "is_r"], "class"),
        (["species_cod", "species_ray"], "species"),
        (["class_0", "class_1", "class_2"], "class"),
    ],
)
def test_one_hot_columns_become_the_classes(names, label, marks, first):
    text = text_of(one_hot(names, marks, first))
    reading = read_pasted(text)
    data = reading.data
    assert (data.label, reading.doubts) == (label, ())
    assert data.class_names().tolist() == (names * 15)[:30]
    assert [column.name for column in data.columns] == ["a", "b"]
    assert "one-hot" in said(data)
    assert read_pasted(text, reading.options).data.label == label
    single = read_pasted(text, ReadOptions(label=names[0])).data
    assert (len(single.classes), len(single.columns)) == (2, len(names) + 1)


@pytest.mark.parametrize("name, doubted", [("class", False), ("fate", True)])
def test_one_hot_features_do_not_displace_the_class_in_silence(name, doubted):
    head, *rows = one_hot(["site_n", "site_s", "site_w"])
    rows = [[str(place // 2 % 2), *row] for place, row in enumerate(rows)]
    reading = read_pasted(text_of([[name, *head], *rows]))
    assert bool(reading.doubts) == doubted
    assert "'fate'" in reading.doubts[0] if doubted else reading.data.label == name


def test_a_dataframe_is_weighed_alike():
    head, *rows = one_hot(["is_p", "is_q", "is_r"])
    data = from_arrays(pd.DataFrame(rows, columns=head).astype(float))
    assert data.class_names().tolist() == ["is_p", "is_q", "is_r"] * 10
    frame = pd.DataFrame({"a": list("pqpq"), "b": [0.5, 1, 2, 3], "c": list("uuvv")})
    assert "'c' is taken as the class column, but it could be 'a'" in said(from_arrays(frame))
