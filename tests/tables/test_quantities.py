"""Which column is a quantity to predict, and how one is written and read back."""

import numpy as np
import pytest

from explorer.core.dataset import Column, quantity_dataset
from explorer.tables.columns.quantities import is_quantity
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted
from explorer.tables.writing import csv_text

ROWS = 60


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.arange(101).repeat(9), True),
        (np.arange(100).repeat(9), False),
        (np.arange(21).repeat(9) / 2, True),
        (np.arange(20) / 2, False),
        (np.arange(21), True),
        (np.arange(30).repeat(2), False),
    ],
)
def test_the_rule(values, expected):
    assert is_quantity(Column("y", "number", values.astype(float))) == expected


def read(header, **options):
    """A prefix gives the values: ? is 0 or 1, # is 1 to 3, $ is words, and none a measure."""
    random = np.random.default_rng(0)
    cells = {
        "?": lambda: random.integers(0, 2, ROWS),
        "#": lambda: random.integers(1, 4, ROWS),
        "$": lambda: random.choice(["oak", "ash"], ROWS),
    }
    names = header.split()
    columns = [cells.get(name[0], lambda: random.normal(20, 5, ROWS).round(2))() for name in names]
    lines = [[name.lstrip("?#$") for name in names], *zip(*columns, strict=True)]
    return read_pasted(
        "\n".join(",".join(map(str, line)) for line in lines), ReadOptions(**options)
    )


@pytest.mark.parametrize(
    ("header", "label", "task", "offered"),
    [
        ("TV Radio Sales", "Sales", "regress", False),
        ("x y", "y", "regress", False),
        ("crim ?chas nox rm lstat medv", "medv", "regress", False),
        ("a ?b c d e", "e", "regress", False),
        ("age $smoker bmi charges", "charges", "regress", False),
        ("mpg weight year #origin", "mpg", "regress", False),
        ("$vendor cache class", "class", "regress", False),
        ("Sales Income Price $US", "US", "classify", True),
        ("price size ?flag", "flag", "classify", True),
        ("$species weight price", "species", "classify", False),
        ("$colour x y", "colour", "classify", False),
        ("#kind a b c", "kind", "classify", False),
        ("a b ?outcome score", "outcome", "classify", False),
    ],
)
def test_the_target_is_guessed(header, label, task, offered):
    data = read(header).data
    assert (data.label, data.target.task) == (label, task)
    assert any(notice.remedy == "quantity" for notice in data.notices) == offered


def test_the_task_overrides_the_guess():
    assert read("a b c", task="classify").data.label is None
    assert read("Sales Income $US", task="regress").data.label == "Sales"
    assert read("a b #quality", task="regress").data.target.task == "regress"
    assert len(read("a b", label="b", task="classify").data.classes) > 50


@pytest.mark.parametrize("values", [[1, -1, np.nan], np.arange(30) / 7])
def test_a_quantity_reads_back_as_one(values):
    values = np.array(values, float)
    columns = [Column("x", "number", np.arange(len(values)) / 3)]
    data = read_pasted(
        csv_text(quantity_dataset("table", columns, Column("y", "number", values)))
    ).data
    assert (data.label, data.classes) == ("y", ())
    np.testing.assert_array_equal(data.labels, values)


def test_in_an_arff_file_the_last_attribute_is_the_target():
    head = (
        "@relation r\n@attribute maker {a,b}\n@attribute size real\n@attribute speed real\n@data\n"
    )
    text = head + "".join(f"{'ab'[n % 2]},{n / 3},{n / 7}\n" for n in range(30))
    assert read_pasted(text).data.label_column().name == "speed"
    assert read_pasted(text, ReadOptions(task="classify")).data.label == "maker"
