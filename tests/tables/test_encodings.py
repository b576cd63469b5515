"""Bytes become the text that was written, however little of it there is."""

import pytest

from explorer.core.errors import InputError
from explorer.tables.reading import read_table


def classes_read(tmp_path, label, encoding, head="", repeats=1):
    path = tmp_path / "pets.csv"
    rows = f"1,2,{label}\n3,4,dog\n" * repeats
    path.write_bytes(f"{head}x,y,class\n{rows}".encode(encoding))
    return {style.name for style in read_table(path).data.classes}


@pytest.mark.parametrize("repeats", [1, 500])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("label", ["猫猫", "é", "ñÑñÑ", "αβ", "кот", "±§¶", "🙂🙂", "a猫bя"])
def test_unicode_is_read_as_written(tmp_path, label, encoding, repeats):
    assert classes_read(tmp_path, label, encoding, repeats=repeats) == {label, "dog"}


@pytest.mark.parametrize("label", ["café", "Größe", "€", "ñÑñÑ", "±§¶", "“œuf”"])
def test_windows_1252_is_read_as_written(tmp_path, label):
    assert classes_read(tmp_path, label, "cp1252") == {label, "dog"}


def test_a_mention_of_another_encoding_does_not_outrank_valid_utf_8(tmp_path):
    assert classes_read(tmp_path, "café", "utf-8", "# encoding: cp1252\n") == {"café", "dog"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32", "shift_jis"])
def test_bytes_that_fit_no_supported_encoding_are_refused(tmp_path, encoding):
    with pytest.raises(InputError, match="neither a spreadsheet nor text"):
        classes_read(tmp_path, "ねこ、", encoding)
