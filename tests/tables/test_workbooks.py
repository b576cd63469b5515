"""Excel and OpenDocument files, and the process that reads them."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.tables.formats import isolation
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_table
from tests.tables.plants import CLEAN, HEIGHTS, KINDS, MASSES, NAMES, assert_is_plants, said
from tests.tables.workbooks import cells_of, write_ods, write_workbook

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


NOTES = {
    "sentences": [[f"Note {n} on the survey", f"It was taken on day {n}."] for n in range(40)],
    "numbered": [[n, f"It was taken on day {n}."] for n in range(12)],
    "codebook": [["name", "type", "min"], *([name, "number", 0] for name in NAMES)],
}


@pytest.mark.parametrize("name", NOTES)
def test_a_sheet_of_notes_gives_way_to_the_data(tmp_path, name):
    sheets = {"Sheet1": cells_of(NOTES[name]), "Sheet2": cells_of(PLANTS)}
    data = read_table(write_workbook(tmp_path / "a.xlsx", sheets)).data
    assert_is_plants(data)
    assert "not 'Sheet1'; choose another in the import options, or with --sheet" in said(data)


def test_a_sheet_of_documents_is_no_sheet_of_notes(tmp_path):
    reviews = [["text", "label"], *([f"film {n} was a joy", "ab"[n % 2]] for n in range(12))]
    sheets = {"One": cells_of(NOTES["sentences"]), "Two": cells_of(reviews)}
    path = write_workbook(tmp_path / "a.xlsx", sheets)
    assert read_table(path).options.sheet == "Two"
    assert read_table(path, ReadOptions(sheet="one")).options.sheet == "One"


def test_whole_lines_in_one_column_are_split(tmp_path):
    lines = [[line.replace(",", ";").replace(".", ",")] for line in CLEAN.splitlines()]
    sheets = {"Cover": {"A1": "Plants", "B1": 2024}, "S": cells_of(lines)}
    assert_is_plants(read_table(write_workbook(tmp_path / "a.xlsx", sheets)).data)


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    cells = {"B2:D2": "Catch", "B3:B4": "kind", "C3": "length", "D3": "mass", "C4": "cm", "D4": "g"}
    cells |= {"B5:B7": "cod", "B8:B9": "ray"}
    cells |= {f"{column}{row}": row + 0.5 for column in "CD" for row in range(5, 11)}
    data = read_table(write_workbook(tmp_path / "a.xlsx", {"S": cells})).data
    assert (data.label, data.names("number")) == ("kind", ("length", "mass"))
    assert data.class_names().tolist() == ["cod", "cod", "cod", "ray", "ray", ""]


def test_opendocument(tmp_path):
    assert_is_plants(read_table(write_ods(tmp_path / "a.ods", PLANTS)).data)
    rows = [["x", "class"], [1.5, ("cod", 2)], [2.5, None], [3.5, ("ray", 2)], [4.5, None]]
    data = read_table(write_ods(tmp_path / "a.ods", rows)).data
    assert data.class_names().tolist() == ["cod", "cod", "ray", "ray"]


def test_old_excel():
    data = read_table(FIXTURES / "catch.xls").data
    assert data.column("length").values.tolist() == [1.5, 2.5, 3.5, 4.5]
    assert data.class_names().tolist() == ["cod", "cod", "ray", "ray"]  # merged


@pytest.mark.parametrize("length", [8, 600, 2000, 5000])
def test_old_excel_cut_short(tmp_path, length):
    (tmp_path / "a.xls").write_bytes((FIXTURES / "catch.xls").read_bytes()[:length])
    with pytest.raises(InputError, match=r"a\.xls: it is a damaged"):
        read_table(tmp_path / "a.xls")


def test_a_few_bytes_that_stand_for_a_billion_rows(tmp_path):
    with pytest.raises(InputError, match=r"limit|damaged"):
        read_table(write_ods(tmp_path / "a.ods", [[1, 2]], row_repeats=10**9))


def run_reader(fault, progress=lambda share: None):
    """Runs a reader that does `fault` half-way, as a damaged file would make a library do."""

    def reader(content):
        yield "half"
        yield fault()

    return list(isolation.read_isolated(reader, b"", "workbook", progress))


def panic():
    raise BaseException("index\nout of range")


@pytest.mark.parametrize(
    "fault, cause",
    [
        (panic, r"workbook \(index out of range\)\.$"),
        (os.abort, "its reader ended with status"),
    ],
)
def test_a_panic_or_a_crash_is_a_refusal(fault, cause):
    with pytest.raises(InputError, match=cause):
        run_reader(fault)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
@pytest.mark.parametrize("size, cause", [(3e9, "MemoryError"), (1.2e9, "ran out of memory")])
def test_a_reader_that_wants_too_much_memory_is_refused(size, cause):
    with pytest.raises(InputError, match=rf"^it is a damaged .*{cause}\)\.$"):
        run_reader(lambda: bytes(int(size)))


def test_a_reader_that_cannot_start_is_not_blamed_on_the_file(monkeypatch):
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **k: start([*words[:-1], "absent"], **k))
    with pytest.raises(InputError, match="could not start"):
        run_reader(int)


def test_a_reader_that_hangs_is_ended(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        run_reader(lambda: time.sleep(600), cancel)
    monkeypatch.setattr(isolation, "_LEAST_SECONDS", 1)
    with pytest.raises(InputError, match="took too long"):
        run_reader(lambda: time.sleep(600))
    assert [process.poll() is not None for process in started] == [True, True]


def test_a_script_beside_the_data_is_not_imported(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "a.xlsx", {"S": cells_of(PLANTS)})
    (tmp_path / "json.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert_is_plants(read_table(path).data)
