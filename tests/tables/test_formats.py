"""Workbooks, ARFF, libsvm and Orange files."""

from pathlib import Path

import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted, read_table
from tests.tables.plants import HEIGHTS, KINDS, MASSES, NAMES, assert_is_plants, said
from tests.tables.workbooks import cells_of, write_workbook

FIXTURES = Path(__file__).parent.parent / "fixtures" / "tables"
PLANTS = [NAMES, *zip(HEIGHTS, MASSES, KINDS, strict=True)]


def test_a_workbook_with_a_cover_a_title_and_a_margin(tmp_path):
    rows = [[], [None, "Plants"], [], *([None, *row] for row in PLANTS)]
    sheets = {"Read me": {"A1": "See the next sheet"}, "Data": cells_of(rows), "Blank": {}}
    path = write_workbook(tmp_path / "plants.dat", sheets)
    reading = read_table(path)
    assert_is_plants(reading.data)
    assert (reading.sheets, reading.options.sheet) == (("Read me", "Data", "Blank"), "Data")
    assert_is_plants(read_table(path, reading.options).data)


def test_choosing_a_sheet(tmp_path):
    sheets = {"Old": cells_of(PLANTS[:13]), "New": cells_of(PLANTS), "Blank": {}}
    path = write_workbook(tmp_path / "plants.xlsx", sheets)
    assert "Read the sheet 'Old', not 'New'" in said(read_table(path).data)
    assert_is_plants(read_table(path, ReadOptions(sheet="New")).data)
    with pytest.raises(InputError, match="no sheet 'Newer'; the sheets are 'Old', 'New'"):
        read_table(path, ReadOptions(sheet="Newer"))
    with pytest.raises(InputError, match="the sheet 'Blank' is empty"):
        read_table(path, ReadOptions(sheet="Blank"))


def test_typed_commas_do_not_turn_a_sheets_decimals_into_thousands(tmp_path):
    rows = [["a", "b", "class"], [1.234, "0,5", 1], [2.345, "1,5", 2]]
    data = read_table(write_workbook(tmp_path / "a.xlsx", {"S": cells_of(rows)})).data
    assert [column.values.tolist() for column in data.columns] == [[1.234, 2.345], [0.5, 1.5]]
    assert data.class_names().tolist() == ["1", "2"]


def test_a_workbook_cut_short(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"S": cells_of(PLANTS)})
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match=r"a\.xlsx: it is a damaged"):
        read_table(path)


def test_arff():
    data = read_table(FIXTURES / "weather.arff").data
    np.testing.assert_array_equal(data.column("wind speed").values, [3.5, np.nan, 12, 1.5, 7])
    assert data.column("guests").values.tolist() == [4, 2.5, 0, 0, 1]
    assert data.column("sky").values.tolist() == ["clear", "très couvert", "", "clear", "clear"]
    assert data.column("note").values[0] == "warm, dry and calm"
    assert [c.kind for c in data.columns] == ["number", "number", "category", "identifier", "text"]
    assert (data.label, data.class_names().tolist()) == ("went", ["yes", "no", "None", "no", ""])


@pytest.mark.parametrize(
    "rows, cause",
    [
        ("1,a\n2,c", "value c not found in nominal declaration, at line 6"),
        ("1,a\n2", "line 6"),
        ("1,a\n2,5%,3", "line 6"),
        ("x,a", "numerical value, at line 5"),
        ("", "no rows"),
    ],
)
def test_damaged_arff(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_pasted(f"@relation r\n@attribute x real\n@attribute c {{a,b}}\n@data\n{rows}")


def test_libsvm():
    data = read_table(FIXTURES / "sparse.libsvm").data
    assert {column.name: column.values.tolist() for column in data.columns} == {
        "feature 1": [0.5, 0, 0, 0.01],
        "feature 2": [0, 4, 0, 1],
        "feature 3": [-2, 0, 0, 7],
    }
    assert data.class_names().tolist() == ["1", "-1", "1", "-1"]


def test_libsvm_counted_from_zero_and_wider_further_down():
    data = read_pasted("1 0:2\n" * 6000 + "2 2:5\n").data
    assert data.names("number") == ("feature 0", "feature 1", "feature 2")
    assert [column.values.sum() for column in data.columns] == [12000, 0, 5]


def test_damaged_libsvm():
    with pytest.raises(InputError, match=r"not valid libsvm.*oops"):
        read_pasted("1 1:2 2:3\n-1 1:oops\n")


def test_orange():
    data = read_table(FIXTURES / "fruit.tab").data
    assert (data.label, data.class_names().tolist()) == ("fruit", ["apple", "lime", "apple"])
    assert [c.kind for c in data.columns] == ["category", "number", "number", "category", "text"]
    np.testing.assert_array_equal(data.column("weight").values, [150, np.nan, 170])


def test_oranges_prefixes():
    reading = read_pasted("C#size,cD#fruit,D#box\n7.5,apple,1\n4,lime,2\n")
    assert reading.column_names == ("size", "fruit", "box")
    assert (reading.data.label, reading.data.names("category")) == ("fruit", ("box",))


def test_single_letters_are_data_not_oranges_types():
    assert len(read_pasted("cap,stem,class\nc,s,e\nw,m,e\nc,s,p\nw,c,p\n").data) == 4
    assert len(read_pasted("cap,stem,class\nc,s,d\nw,m,c\nc,s,d\nw,c,c\n").data) == 4
