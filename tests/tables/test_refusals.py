"""Limits, files that are no tables, progress and cancelling."""

import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted, read_table
from tests.tables.workbooks import write_workbook


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "it is empty"),
        (b" \n,,\n", "it is empty"),
        (b"x,y,class\n", "no rows of data"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "a picture"),
        (bytes(range(256)) * 4, "neither a spreadsheet nor text"),
        (b"\0" * 500, "neither a spreadsheet nor text"),
        (b"<!DOCTYPE html><html><p>Not found</p></html>", "web page"),
        (b"1," * 10_000 + b"1\n", "10,001 columns; the limit is 10,000"),
        (b"1 1:1 2000000000:1\n", "columns; the limit is 10,000"),
        (b"1 9000:1\n" * 12_000, "limit of 100,000,000 cells"),
        (b"x,class\n" + b"".join(b"1.5,c%d\n" % i for i in range(101)), "limit is 100 classes"),
        (b"PAR1\x15\x04\x15", "a Parquet file; save the table as CSV with pandas"),
        (b"\x80\x04\x95", "a pickle"),
        (b"MATLAB 7.3 MAT-file", "-v7"),
        (b'[{"x": 1},\n{"x": }]', "damaged JSON: expecting value at line 2"),
        (b"[[1, [2]]]", "not a list of records"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[%s]" % b",".join(b'{"k%d":1}' % i for i in range(9000)), "nearly all of them empty"),
        (b"@attribute x real\n" * 9000 + b"@data\n" + b"{}\n" * 12_000, "100,000,000 cells"),
        (b"," * 2_000_000, "limit of 10,000 columns"),
        (b"\n" * 4_000_001, "over 4,000,000 lines"),
        (b"1,2\n" * 1_000_200, "limit of 1,000,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_in_one_line_that_names_the_file_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "table.csv"
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"^Cannot read table\.csv: [^\n]*{cause}[^\n]*$"):
        read_table(path)


def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setattr("explorer.tables.limits.MOST_ROWS", 50)
    assert len(read_pasted("x,y\n" + "1.5,2\n" * 50).data) == 50
    with pytest.raises(InputError, match="limit of 50 rows"):
        read_pasted("x,y\n" + "1.5,2\n" * 51)


def test_a_first_row_with_more_digits_than_python_converts():
    assert len(read_pasted("9" * 5000 + ",1\n" + "2,3\n" * 4).data) == 5


def test_first_rows_that_are_shorter_than_the_rest():
    assert len(read_pasted("1,2\n" * 3 + "2,3,4\n" * 9).data) == 12


def test_paths_that_are_no_files(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="it is a folder"):
        read_table(tmp_path)


def test_too_many_bytes(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(201_000_000)
    with pytest.raises(InputError, match=r"201\.0 MB; the limit is 200 MB"):
        read_table(path)


def test_too_many_bytes_once_unpacked(tmp_path):
    path = tmp_path / "large.xlsx"
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
        for _ in range(201):
            sheet.write(b" " * 1_000_000)
    with pytest.raises(InputError, match=r"201\.0 MB unpacked"):
        read_table(path)


def test_a_stray_cell_in_a_sheets_far_corner(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"S": {"A1": 1, "B1": 2, "XFD1048576": 3}})
    with pytest.raises(InputError, match="limit"):
        read_table(path)


@pytest.mark.parametrize(
    "fields", [{"separator": ", "}, {"decimal": ";"}, {"skip_rows": -1}, {"kinds": {"x": "date"}}]
)
def test_options_that_mean_nothing(fields):
    with pytest.raises(InputError, match="must be"):
        ReadOptions(**fields)


LONG = {
    "csv": "1.5,2.5,a\n" * 50_000,
    "libsvm": "1 1:2\n" * 12_000,
    "arff": "@relation r\n@attribute x real\n@attribute c {a}\n@data\n" + "1,a\n" * 2000,
}


@pytest.mark.parametrize("name", LONG)
def test_progress_rises_and_can_cancel(name):
    shares = []
    read_pasted(LONG[name], progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert any(0 < share < 0.5 for share in shares)

    def cancel(share):
        if share > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_pasted(LONG[name], progress=cancel)


PIECES = [
    *",;\t|\n\n\n \"'#%-.?01",
    "\r",
    "\0",
    "2.5",
    "1:2",
    "class",
    "a b c",
    "c",
    "²",
    "x [class]",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        data = read_pasted(text).data
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(data) > 0
        assert all(len(column.values) == len(data) for column in data.columns)
