"""Spellings of a missing value that the user names, and codes that are pointed out."""

import numpy as np
import pytest

from explorer.core.dataset import Column
from explorer.tables.columns.missing import codes_flag, likely_codes, with_missing
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted, read_second_table
from explorer.tables.samples import SAMPLES, load_sample
from tests.tables.plants import said

TABLE = (
    "girth,height,soil,tree\n"
    "-999,unknown,clay,oak\n5.5,unknown,unknown,elm\n-999.0,unknown,sand,oak\n"
    "6.5,-999,clay,unknown\n7.5,3,sand,elm\n"
)
DRAWS = {
    "near 5": lambda random, n: random.normal(5, 1, n).round(2),
    "around 0": lambda random, n: random.normal(0, 8, n).round(1),
    "degrees": lambda random, n: random.normal(12, 6, n).round(),
    "age": lambda random, n: random.integers(18, 70, n),
    "income": lambda random, n: random.lognormal(10, 1, n).round(),
    "rating": lambda random, n: random.integers(1, 6, n),
    "years": lambda random, n: random.integers(0, 41, n),
    "per cent": lambda random, n: random.integers(0, 100, n),
    "pressure": lambda random, n: random.normal(72, 11, n).round(),
    "sign": lambda random, n: random.integers(-1, 2, n),
    "steps from -1": lambda random, n: random.integers(-1, 9, n),
    "price": lambda random, n: random.choice([99, 199, 299, 399, 999], n),
    "pixel": lambda random, n: random.integers(0, 256, n) * (random.random(n) < 0.95),
    "counts": lambda random, n: random.poisson(3, n),
    "scaled": lambda random, n: np.append(random.uniform(-1, 1, n - 2), [-1, 1]),
}


def read(text, *na_values):
    return read_pasted(text, ReadOptions(na_values=na_values)).data


def gaps(data):
    return [np.flatnonzero(column.missing()).tolist() for column in data.columns]


def codes_in(values):
    return likely_codes([Column("x", "number", np.asarray(values, float))]).get("x", ())


def test_words_and_numbers_are_missing_in_every_kind_of_column():
    data = read(TABLE, "-999", "unknown")
    assert data.names("number") == ("girth", "height")
    assert gaps(data) == [[0, 2], [0, 1, 2, 3], [1]]
    assert data.class_names().tolist() == ["oak", "elm", "oak", "", "elm"]
    assert "not numbers" not in said(data)


def test_a_value_can_be_missing_in_one_column_alone():
    data = read(TABLE, "Girth=-999", "height=unknown")
    assert gaps(data) == [[0, 2], [0, 1, 2], []]
    assert data.column("height").values[3] == -999
    assert gaps(with_missing(read(TABLE, "height=unknown"), ["girth=-999"])) == gaps(data)


@pytest.mark.parametrize(
    "text",
    [
        "x;y;class\n-999,0;1,5;a\n2,5;2,5;b\n",
        "@attribute x real\n@attribute y real\n@attribute c {a,b}\n@data\n-999,1,a\n2,2,b\n",
        '[{"x": -999, "y": 1.5, "class": "a"}, {"x": 2.5, "y": 2, "class": "b"}]',
        "1 1:-999 2:1\n-1 1:2 2:2\n",
    ],
)
def test_they_apply_to_every_format(text):
    assert gaps(read(text, "-999")) == [[0], []]


def test_they_apply_to_a_second_table(tmp_path):
    options = ReadOptions(na_values=("-999", "unknown"))
    (path := tmp_path / "new.csv").write_text("girth,height,soil\n-999,unknown,clay\n")
    new = read_second_table(path, read_pasted(TABLE, options).data, options)
    assert (gaps(new), new.names("number")) == ([[0], [0], []], ("girth", "height"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "draw, codes, count",
    [
        *(("near 5", (code,), 1) for code in (-999, -99, -9, -1, 99, 999, 9999, -99.9, -32768)),
        ("near 5", (-999, 999), 2),
        ("near 5", (-999, -99), 2),
        ("around 0", (-999,), 1),
        ("around 0", (-99,), 4),
        ("income", (-999,), 1),
        ("income", (-1,), 5),
        ("age", (-1,), 1),
        ("age", (999,), 1),
        ("rating", (-1,), 5),
        ("rating", (98, 99), 3),
        ("rating", (-9, -8), 3),
        ("years", (-1,), 40),
        ("pressure", (0,), 8),
    ],
)
def test_a_code_is_found(draw, codes, count, seed):
    values = DRAWS[draw](np.random.default_rng(seed), 200)
    assert codes_in([*values, np.nan, *codes * count]) == codes


@pytest.mark.parametrize("rows", [30, 300, 3000])
@pytest.mark.parametrize("draw", DRAWS)
def test_ordinary_columns_raise_no_alarm(draw, rows):
    for seed in range(20):
        assert codes_in(DRAWS[draw](np.random.default_rng(seed), rows)) == ()


@pytest.mark.parametrize("name", SAMPLES)
def test_the_samples_raise_no_alarm(name):
    assert likely_codes(load_sample(name).columns) == {}


def test_the_flag_names_the_column_only_where_the_code_means_something_elsewhere():
    rows = "".join(f"{-1 if row < 3 else 20 + row},{row % 2}\n" for row in range(20))
    data = read("age,class\n" + rows)
    assert codes_flag(data, likely_codes(data.columns)) == "--na-values=-1"
    data = read("age,class\n" + rows.replace(",0", ",-1"))
    assert codes_flag(data, likely_codes(data.columns)) == '--na-values "age=-1"'
