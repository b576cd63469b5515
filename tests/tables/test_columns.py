"""Numbers, kinds of column, and the class."""

import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.scene.features import default_features
from explorer.tables.description import describe, description_text
from explorer.tables.options import NO_LABEL, ReadOptions
from explorer.tables.reading import read_pasted
from tests.tables.plants import CLEAN, NAMES, ROWS, assert_is_plants, changed, said, text_of

COLUMNS = {
    "x": [f"{row * 0.37:.2f}" for row in range(40)],
    "y": [f"{(row * 7) % 11 + 0.5}" for row in range(40)],
    "word": ["oak", "elm"] * 20,
    "colour": ["red", "tan", "red", "sky"] * 10,
    "constant": ["checked"] * 40,
    "flag": ["0", "1"] * 20,
    "scale": [str(row % 14) for row in range(40)],
    "counter": [str(row + 1) for row in range(40)],
    "shuffled": [str((row * 13) % 40 + 1) for row in range(40)],
    "gappy": [str(100 + 3 * ((row * 13) % 40)) for row in range(40)],
    "zero": ["0"] * 40,
    "serial": [str(1_000_003 + 7919 * ((row * 13) % 40)) for row in range(40)],
    "price": [str(200_000 + 5000 * ((row * 13) % 40)) for row in range(40)],
    "sentence": [f"this is sentence number {row}" for row in range(40)],
    "surname": [f"Name{chr(97 + row % 26)}{chr(97 + row // 26)}" for row in range(40)],
    "date": [f"2024-03-{row % 5 + 10}" for row in range(40)],
}


def reading_of(columns, names=None):
    rows = list(zip(*(COLUMNS[name] for name in columns.split()), strict=True))
    return read_pasted(text_of([names.split(","), *rows] if names else rows))


@pytest.mark.parametrize(
    "column, change",
    [
        (1, lambda cell: f"{float(cell):,.0f}"),
        (1, lambda cell: f"{float(cell):,.2f}".replace(",", " ")),
        (1, lambda cell: f"{float(cell):,.0f}".replace(",", "\u202f")),
        (1, lambda cell: f"{float(cell):,.0f}".replace(",", "’")),
        (1, lambda cell: f"{float(cell):,.2f}".translate(str.maketrans(",.", ".,"))),
        (1, lambda cell: f"${float(cell):,.2f}"),
        (1, lambda cell: f"{cell} €"),
        (1, lambda cell: f"{cell} kg"),
        (0, lambda cell: f"{cell}%"),
        (0, lambda cell: f"{float(cell):.6E}"),
        (0, lambda cell: cell.replace("-", "−")),
        (0, lambda cell: f"({cell[1:]})" if cell[0] == "-" else cell),
        (0, lambda cell: f"{cell[1:]}-" if cell[0] == "-" else cell),
        (0, lambda cell: cell.replace("3.25", "3,25")),
    ],
)
def test_ways_to_write_a_number(column, change):
    reading = read_pasted(text_of([NAMES, *changed(column, change)], "\t"))
    assert_is_plants(reading.data)
    assert not reading.doubts


def test_other_columns_settle_what_a_point_means():
    data = read_pasted("a;b;class\n0,5;1.200;x\n1,5;3.400;y\n").data
    assert data.column("b").values.tolist() == [1200, 3400]


def test_a_mark_that_nothing_settles_is_a_doubt_until_the_user_chooses():
    text = "a\tb\tclass\n1,234\t5\tx\n2,500\t6\ty\n"
    assert "'1,234' is read as 1234" in read_pasted(text).doubts[0]
    chosen = read_pasted(text, ReadOptions(decimal=","))
    assert (chosen.data.column("a").values.tolist(), chosen.doubts) == ([1.234, 2.5], ())


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "NaN", " - ", "#N/A", "None"])
def test_missing_numbers_need_no_notice(cell):
    data = read_pasted(CLEAN.replace("0.25,900", f"{cell},900")).data
    assert np.flatnonzero(data.column("height").missing()).tolist() == [0]
    assert not data.notices


@pytest.mark.parametrize("cell", ["tall", "#DIV/0!", "inf", "1e200", "1_0", "1.2.3"])
def test_a_stray_word_is_missing_and_its_row_is_named(cell):
    data = read_pasted(CLEAN.replace("\n3.25,", f"\n\n{cell},")).data
    assert np.flatnonzero(data.column("height").missing()).tolist() == [2]
    assert f"'{cell}' in row 3" in said(data)


@pytest.mark.parametrize(
    "columns, names, label",
    [
        ("x y flag", None, "column 3"),
        ("flag x y", None, "column 1"),
        ("flag x scale", None, "column 1"),
        ("serial word x y", None, "column 2"),
        ("x word y", "a,b,c", "b"),
        ("x y word sentence", "a,b,c,d", "c"),
        ("word x y flag", "sex,a,b,bought", "bought"),
        ("word x colour", "Species,a,b", "Species"),
        ("x flag word", "a,class_label,b", "class_label"),
        ("word x scale", "a,b,year", "a"),
        ("x y word flag", "a,b,c,predicted class", "c"),
        ("sentence flag", None, "column 2"),
        ("word sentence", None, "column 1"),
        ("x y flag", "x,z,y", "y"),
        ("x y word constant", None, "column 3"),
        ("x y constant", None, "column 3"),
        ("x y flag colour", "a,b,c,Remarks", "c"),
        ("scale flag", "x,y", None),
        ("x y", None, None),
        ("x y date", "a,b,c", None),
        ("x y x", "a,b,target", "target"),
    ],
)
def test_the_class_column(columns, names, label):
    reading = reading_of(columns, names)
    assert (reading.data.label, len(reading.data), reading.doubts) == (label, 40, ())
    assert ("unlabelled" in said(reading.data)) == (label is None)


def test_a_last_column_with_too_many_classes_is_passed_over_with_the_reason():
    data = read_pasted(text_of([["0.5", "1.5", f"k{row % 101}"] for row in range(303)])).data
    assert data.label is None
    assert "101 values, over the limit of 100 classes" in said(data)


@pytest.mark.parametrize(
    "columns, names, kind",
    [
        ("serial x y word", None, "identifier"),
        ("counter x y word", None, "identifier"),
        ("price x y word", None, "number"),
        ("counter y word", "x,y,class", "number"),
        ("counter x word", "CustomerID,x,class", "identifier"),
        ("counter x word", "Unnamed: 0,x,class", "identifier"),
        ("counter x word", "paid,x,class", "number"),
        ("surname x word", "town,x,class", "identifier"),
        ("surname word", "surname,language", "text"),
        ("sentence word", "a,b", "text"),
        ("colour x word", "a,b,class", "category"),
        ("shuffled x y word", None, "identifier"),
    ],
)
def test_the_kind_of_the_first_column(columns, names, kind):
    assert reading_of(columns, names).data.columns[0].kind == kind


@pytest.mark.parametrize(
    "columns, names, axes",
    [
        ("x gappy y word", "a,Serial No.,b,class", "a,b"),
        ("x gappy y word", "a,Patient,b,class", "a,b"),
        ("x gappy y word", "a,roll_number,b,class", "a,b"),
        ("x gappy y word", "a,salary,b,class", "a,salary"),
        ("x scale y word", "a,room number,b,class", "a,room number"),
        ("shuffled x y word", "fish,a,b,class", "a,b"),
        ("x counter y word", "a,Lfd,b,class", "a,b"),
        ("x shuffled y word", None, "column 1,column 3"),
        ("counter x word", "day,a,class", "day,a"),
        ("counter x y word", "x1,x2,x3,class", "x1,x2"),
        ("zero zero x zero y word", "p,q,a,r,b,class", "a,b"),
        ("zero x zero word", "p,a,q,class", "a,"),
        ("x zero word", "x,y,class", "x,y"),
        ("flag x y word", "is_train,a,b,class", "a,b"),
    ],
)
def test_the_default_features_are_measurements(columns, names, axes):
    features = default_features(reading_of(columns, names).data)
    assert [features.x, features.y] == axes.split(",")


def test_categories_are_the_features_where_no_number_varies():
    features = default_features(reading_of("zero colour word", "p,colour,class").data)
    assert features.inputs == ("colour",)


def test_rows_without_a_class_are_counted_and_named():
    data = read_pasted(CLEAN + "1.5,1000,\n2.5,1100,?\n").data
    assert said(data) == "2 rows without a class, left out of training and scores: rows 25 and 26."
    grouped = "x,y,class\n1.5,2,a\n2.5,3,\n3.5,4,b\n4.5,5,\n"
    assert "fill it down" in said(read_pasted(grouped).data)


@pytest.mark.parametrize("name", ["NA", "None", "null", "-", "<=50K"])
def test_a_class_keeps_a_name_that_looks_missing(name):
    assert describe(read_pasted(CLEAN.replace("moss", name)).data)["classes"][name] == 8


def test_numbered_classes():
    data = read_pasted(
        "x,y,class\n.1,1,1.0\n.2,2,1\n.3,3,NA\n.4,4,?\n.5,5,-1.000e+00\n.6,6,\n"
    ).data
    assert data.class_names().tolist() == ["1", "1", "", "", "-1", ""]


def test_likely_typos_are_pointed_out():
    assert "'mos' has only one row, row 3" in said(
        read_pasted(CLEAN.replace("moss", "mos", 1)).data
    )
    assert "'MoSS' and 'moss'" in said(read_pasted(CLEAN.replace("moss", "MoSS", 3)).data)
    assert not read_pasted(text_of([NAMES, *ROWS[:4]])).data.notices


def test_choosing_the_class_column():
    assert read_pasted(CLEAN, ReadOptions(label="MASS")).data.label == "mass"
    assert read_pasted(CLEAN, ReadOptions(label=NO_LABEL)).data.names("category") == ("kind",)
    with pytest.raises(InputError, match="no column 'colour'; the columns are 'height', 'mass'"):
        read_pasted(CLEAN, ReadOptions(label="colour"))


def test_description():
    data = read_pasted("id,x,y,z,class\n1,0.5,?,,a\n2,-3,4,,b\n3,2,8,,\n").data
    assert describe(data) == {
        "rows": 3,
        "label": "class",
        "task": "classify",
        "classes": {"a": 1, "b": 1},
        "unlabelled": 1,
        "features": {
            "x": {"min": -3, "max": 2, "missing": 0},
            "y": {"min": 4, "max": 8, "missing": 1},
            "z": {"min": None, "max": None, "missing": 3},
        },
        "categories": [],
        "identifiers": ["id"],
        "text": None,
        "image_shape": None,
    }
    lines = [line.split() for line in description_text(data).splitlines()]
    for line in (["y", "4", "8", "1"], ["(unlabelled)", "1"], ["Identifiers:", "id"]):
        assert line in lines
