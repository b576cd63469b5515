"""Bytes become the text that was written, however little of it there is."""

import pytest

from explorer.core.errors import EncodingError, InputError
from explorer.tables.options import ENCODINGS, ReadOptions
from explorer.tables.reading import read_table
from tests.tables.plants import said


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


def pets(tmp_path, label, encoding):
    path = tmp_path / "pets.csv"
    path.write_bytes(f"x,y,class\n1,2,{label}\n3,4,dog\n".encode(encoding))
    return path


@pytest.mark.parametrize(
    "label, encoding",
    [
        ("треска", "windows-1251"),
        ("鳕鱼", "GBK"),
        ("ねこ、", "shift_jis"),
        ("łoś", "latin2"),
        ("猫", "utf-16-le"),
    ],
)
def test_a_named_encoding_is_followed_without_a_word(tmp_path, label, encoding):
    data = read_table(pets(tmp_path, label, encoding), ReadOptions(encoding=encoding)).data
    assert (data.class_names().tolist(), data.notices) == ([label, "dog"], ())


@pytest.mark.parametrize(
    "label, encoding, seen", [("café", "cp1252", "café"), ("кот", "cp1251", "êîò")]
)
def test_windows_1252_is_always_mentioned_with_the_remedy(tmp_path, label, encoding, seen):
    reading = read_table(pets(tmp_path, label, encoding))
    (notice,) = reading.data.notices
    assert all(part in notice.text for part in ("Windows-1252", repr(seen), "--encoding"))
    assert (notice.remedy, reading.options.encoding) == ("import", "cp1252")
    assert not said(read_table(pets(tmp_path, label, "utf-8")).data)


def test_text_that_does_not_fit_the_encoding_is_refused(tmp_path):
    path = pets(tmp_path, "ねこ、", "shift_jis")
    with pytest.raises(EncodingError, match="--encoding"):
        read_table(path)
    with pytest.raises(EncodingError, match="line 2 is not text in UTF-8"):
        read_table(path, ReadOptions(encoding="utf8"))


@pytest.mark.parametrize("name", ["klingon", "", "hex", "rot13", "unicode_escape", "a\0"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(InputError, match="The encoding must be"):
        ReadOptions(encoding=name)


def test_the_offered_encodings_go_by_the_names_that_a_reading_reports():
    assert [ReadOptions(encoding=name).encoding for name in ENCODINGS] == list(ENCODINGS)
