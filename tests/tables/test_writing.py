import csv
import errno
import io
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.dataset import Column, new_dataset, strings
from explorer.core.errors import InputError
from explorer.tables.reading import read_pasted, read_table
from explorer.tables.samples import SAMPLES, load_sample
from explorer.tables.writing import csv_text, write_atomically, write_csv

AWKWARD = [
    *("a", "b", "NA", "None", "?", "-", "-1", "+1", "1", "1.0", "05", "1,5", "=1+1", "'=1", "@x"),
    *("<=50K", "<b>x", "'tis", "'a'", '"', 'a "b"', "a;b", "a\tb", "a\nb", "a\r\nb", "é", "程"),
    *("#1", "# a", "% b", "---", "Total", "class", "id", "x", "y", "c", "d", "1:2", "a\\", "3 kg"),
    *("predicted class", "a [class]", "cD#a", "sep=;", "@relation", "<html", "one two three four"),
]
WORDS = st.sampled_from(AWKWARD)
NUMBERS = st.one_of(st.integers(-2, 5), st.floats(-1e100, 1e100), st.just(np.nan), st.just(1.234))


@st.composite
def datasets(draw):
    rows = draw(st.integers(1, 12))
    *names, label = draw(st.lists(WORDS, min_size=2, max_size=5, unique=True))

    def cells(values):
        return draw(st.lists(values, min_size=rows, max_size=rows))

    columns = []
    for name in names:
        kind = draw(st.sampled_from(["number", "number", "category", "text", "identifier"]))
        if kind == "number":
            columns.append(Column(name, kind, np.array(cells(NUMBERS), dtype=float)))
        else:
            columns.append(Column(name, kind, strings(cells(WORDS | st.just("")))))
    if draw(st.booleans()):
        return new_dataset("t", columns, label, cells(WORDS | st.just("")))
    return new_dataset("t", columns, None, [""] * rows)


def assert_same(read, data):
    assert (read.label, read.label_column().texts()) == (data.label, data.label_column().texts())
    for column in data.columns:
        assert read.column(column.name).kind == column.kind
        np.testing.assert_array_equal(read.column(column.name).values, column.values)


@settings(max_examples=300)
@given(datasets(), st.booleans())
def test_any_export_reads_back(data, predicted):
    reading = read_pasted(csv_text(data, ["1"] * len(data) if predicted else None))
    assert_same(reading.data, data)
    assert len(reading.data.columns) == len(data.columns) + predicted
    assert not reading.doubts


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_export_with_plain_names(tmp_path, name):
    data = load_sample(name)
    path = tmp_path / "out.csv"
    write_csv(path, data, predicted := data.label_column().texts()[::-1])
    read = read_table(path).data
    assert_same(read, data)
    assert read.column(f"predicted {data.target.noun}").texts() == predicted
    assert "[" not in path.read_text("utf-8").partition("\n")[0]


def test_a_comma_in_a_category_does_not_turn_decimals_into_thousands():
    columns = [Column("a", "number", np.array([1.234])), Column("b", "category", strings(["1,5"]))]
    data = new_dataset("t", columns, None, [""])
    assert_same(read_pasted(csv_text(data)).data, data)


def test_formulas_are_guarded_and_numbers_are_not():
    names = ["=1+1", "-1", "@SUM(A1)", "-a", "+2.5", "<=50K"]
    data = new_dataset("t", [Column("=x", "number", -np.arange(1.5, 7))], "class", names)
    header, *rows = csv.reader(io.StringIO(csv_text(data)))
    assert header == ["'=x", "class"]
    assert [row[1] for row in rows] == ["'=1+1", "-1", "'@SUM(A1)", "'-a", "+2.5", "<=50K"]
    assert rows[0][0] == "-1.5"


def test_a_class_column_that_would_not_be_guessed_is_marked():
    columns = [Column("class", "category", strings(["first", "third", "first"]))]
    data = new_dataset("t", columns, "rescued", ["yes", "no", "no"])
    assert next(csv.reader(io.StringIO(csv_text(data)))) == ["class", "rescued [class]"]


def test_a_full_disk_keeps_the_old_file(tmp_path, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "work.json"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(InputError, match=r"work\.json: No space left on device"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_places_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="its folder does not exist"):
        write_atomically(tmp_path / "gone" / "a.csv", b"")
    with pytest.raises(InputError, match="it is a folder"):
        write_atomically(tmp_path, b"")


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )
