"""Names of columns that are hard to tell from data, and columns that name the rows."""

import numpy as np
import pytest

from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted
from tests.tables.plants import text_of

ANIMALS = [f"animal{'x' * (row % 5)}{chr(97 + row // 5)}" for row in range(29)] + ["animala"]


def spectra(classes=("oak", "elm"), seed=0, digits=3):
    values = np.random.default_rng(seed).normal(0.6, 0.1, (30, 3)).round(digits)
    return [[*map(str, row), classes[at % 2]] for at, row in enumerate(values)]


@pytest.mark.parametrize(
    "names, classes, sure",
    [
        ("450,550,650,tree", ("oak", "elm"), True),
        ("712.5,433.1,980.4,tree", ("oak", "elm"), True),
        ("2019,2020,2021,won", ("0", "1"), True),
        ("450,550,650,750", ("0", "1"), True),
        ("0,1,2,3", ("0", "1"), True),
        ("1,2,3,4", ("0", "1"), False),
        ("0.5,0.6,0.7,tree", ("oak", "elm"), False),
    ],
)
def test_numbers_can_be_names(names, classes, sure):
    text = text_of([names.split(","), *spectra(classes)])
    reading = read_pasted(text)
    assert (len(reading.data), reading.column_names) == (30, tuple(names.split(",")))
    assert ["--header" in doubt for doubt in reading.doubts] == ([] if sure else [True])
    assert len(read_pasted(text, ReadOptions(header=False)).data) == 31


@pytest.mark.parametrize(
    "first",
    ["450,550,650,oak", "0.61,0.52,0.66,ash", "-999,-999,-999,oak", "0,0,0,elm", "0.6,x,0.5,oak"],
)
def test_an_unusual_first_row_is_still_data(first):
    assert len(read_pasted(text_of([first.split(","), *spectra()])).data) == 31


@pytest.mark.parametrize("classes", [("oak", "elm"), ("0", "1")])
def test_an_ordinary_first_row_is_always_data(classes):
    for seed in range(40):
        assert len(read_pasted(text_of(spectra(classes, seed, 1))).data) == 30


def test_a_header_with_a_space_among_its_tabs_over_aligned_rows():
    rows = [
        f'{18 + row}.0   {130 + row}.0      3504.   {row % 3}\t"car no {row}"' for row in range(30)
    ]
    reading = read_pasted("\n".join(["mpg\tpower weight\torigin\tname", *rows]))
    assert reading.column_names == ("mpg", "power", "weight", "origin", "name")
    assert (reading.data.label, reading.doubts) == ("mpg", ())
    (notice,) = reading.data.notices
    assert "'mpg'" in notice.text and "header" not in notice.text


def test_a_header_with_a_space_among_its_tabs_over_tabbed_rows():
    rows = text_of(spectra(), "\t")
    assert read_pasted("a\tb c\ttype\n" + rows).column_names == ("a", "b", "c", "type")
    rows = text_of(spectra(("red oak", "elm")), "\t")
    assert read_pasted("a\tb c\ttype\n" + rows).column_names == ("a", "b", "c", "type")
    assert "if 'b c' is two names" in read_pasted("a\tb c\td\n" + rows).doubts[0]


def arff(*order):
    columns = {
        "animal": ("{" + ",".join(dict.fromkeys(ANIMALS)) + "}", ANIMALS),
        "hair": ("{no,yes}", ["no", "yes"] * 15),
        "type": ("{p,q,r}", list("pqr") * 10),
    }
    head = "".join(f"@attribute {name} {columns[name][0]}\n" for name in order)
    return head + "@data\n" + text_of(zip(*(columns[name][1] for name in order), strict=True))


def orange(name_type, flag=""):
    rows = zip(ANIMALS, ["no", "yes"] * 15, "pqr" * 10, strict=True)
    head = [["animal", "hair", "type"], [name_type, "d", "d"], [flag, "", "class"]]
    return text_of([*head, *rows], "\t")


@pytest.mark.parametrize(
    "text",
    [
        arff("animal", "hair", "type"),
        arff("hair", "type", "animal"),
        orange("d"),
        orange("string", "meta"),
    ],
    ids=["arff", "arff, names last", "orange", "orange string"],
)
def test_a_column_that_names_each_row_is_an_identifier_whatever_its_type(text):
    data = read_pasted(text).data
    assert (data.names("identifier"), data.names("category")) == (("animal",), ("hair",))
    assert (data.label, data.text_column) == ("type", None)
    chosen = read_pasted(text, ReadOptions(kinds={"animal": "category"}, label="type")).data
    assert "animal" in chosen.names("category")


def test_a_mark_keeps_such_a_column_a_category():
    rows = zip(ANIMALS, ["1.5", "2.5"] * 15, "pqr" * 10, strict=True)
    data = read_pasted(text_of([["animal [category]", "mass", "type"], *rows])).data
    assert data.names("category") == ("animal",)


@pytest.mark.parametrize("rows", [5, 15])
def test_a_lone_first_point_of_its_class_is_data(rows):
    text = "1,2,A\n" + "".join(f"{8 + row % 2},{9 + row % 3},B\n" for row in range(rows))
    assert len(read_pasted(text).data) == rows + 1
