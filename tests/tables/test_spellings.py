"""One word typed in several ways is one class or category, unless letter case may matter."""

import pytest

from explorer.tables.reading import read_pasted, read_second_table
from explorer.tables.writing import csv_text
from tests.tables.plants import said, text_of


def table(words, names=("x", "soil", "class")):
    return text_of([names, *([f"{row}.5", word, word] for row, word in enumerate(words))])


@pytest.mark.parametrize(
    "usual, other",
    [
        ("oak", "OAK"),
        ("oak", "oak."),
        ("oak", "\uff4f\uff41\uff4b"),
        ("No", "no"),
        ("red oak", "Red Oak"),
    ],
)
def test_the_most_frequent_spelling_is_taken(usual, other):
    data = read_pasted(table([other, *[usual, "elm"] * 10])).data
    assert data.class_names().tolist() == [usual, *[usual, "elm"] * 10]
    assert data.column("soil").texts() == data.class_names().tolist()
    assert said(data).count(f"{other!r} as {usual!r}") == 2


@pytest.mark.parametrize("words", ["AA Aa aa", "a A", "CO Co", "AaBb aabb AABB", "AAA Aaa"])
def test_symbols_stay_apart(words):
    data = read_pasted(table(words.split() * 10)).data
    assert data.class_names().tolist() == data.column("soil").texts() == words.split() * 10


def test_marks_keep_spellings_apart_in_an_export_and_a_test_file(tmp_path):
    words = ["oak", "Oak", "oak"] * 10
    first = read_pasted(table(words, ("x", "soil [category]", "class [class]"))).data
    (path := tmp_path / "test.csv").write_text(table(words))
    for data in (first, read_pasted(csv_text(first)).data, read_second_table(path, first)):
        assert data.class_names().tolist() == data.column("soil").texts() == words


def test_a_test_file_takes_the_first_tables_spellings(tmp_path):
    first = read_pasted(table(["oak", "elm"] * 10)).data
    (path := tmp_path / "test.csv").write_text(table(["OAK", "Oak", "elm."]))
    data = read_second_table(path, first)
    assert data.class_names().tolist() == data.column("soil").texts() == ["oak", "oak", "elm"]
