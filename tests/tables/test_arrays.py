import numpy as np
import pandas as pd
import pytest

from explorer.core.errors import InputError
from explorer.tables.arrays import from_arrays


def test_arrays_are_copied_and_labels_become_names():
    points = np.array([[1.0, 2.0], [3.0, np.nan], [5.0, 6.0]])
    data = from_arrays(points, np.array([10.0, 2.0, np.nan]))
    points[:] = 0
    assert data.column("column 1").values.tolist() == [1, 3, 5]
    assert data.column("column 2").missing().tolist() == [False, True, False]
    assert data.class_names().tolist() == ["10", "2", ""]
    assert [style.name for style in data.classes] == ["2", "10"]


def test_lists():
    data = from_arrays([[1, "red"], [None, "tan"]], [["a"], [None]])
    assert [column.kind for column in data.columns] == ["number", "category"]
    assert data.class_names().tolist() == ["a", ""]
    assert from_arrays([[1, 0], [2, 1]]).label is None
    assert from_arrays(["a fine film", "a dull film"], [True, False]).text_column == "column 1"


def test_dataframes():
    frame = pd.DataFrame(
        {
            "size": pd.array([1, None, 3], dtype="Int64"),
            "colour": pd.Categorical(["red", None, "red"]),
            "day": pd.to_datetime(["2024-01-01", None, "2024-01-03"]),
            "species": pd.array(["NA", "b", None], dtype="string"),
        }
    )
    features = frame.drop(columns="species")
    for data in (
        from_arrays(frame, "species"),
        from_arrays(frame),
        from_arrays(features, frame.species),
    ):
        assert (data.label, data.class_names().tolist()) == ("species", ["NA", "b", ""])
        assert [column.kind for column in data.columns] == ["number", "category", "identifier"]
        assert all(column.missing().tolist() == [False, True, False] for column in data.columns)


def test_a_label_named_like_a_column_is_renamed():
    assert from_arrays(pd.DataFrame({"class": [1.5, 2]}), ["a", "b"]).label == "class 2"


@pytest.mark.parametrize(
    "points, labels, cause",
    [
        ([[1, 2], [3]], None, "rows of X differ in length"),
        ([[1, 2], [3, 4]], ["a"], "X has 2 rows but y has 1 label"),
        ([[1, 2], [3, 4]], [[0, 1], [1, 0]], "one label per row"),
        ([], None, "no rows"),
        (np.zeros((2, 2, 2, 2)), None, "4 dimensions"),
        ("iris.csv", None, "type str"),
        ([[1, np.inf]], None, "inf in row 1"),
        ([[1j, 2]], None, "complex"),
        ([[1], [2], ["x"], [4]], None, "'x' in row 3, among numbers"),
        ({"x": [1], "y": [2]}, "z", "no column 'z'; the columns are 'x' and 'y'"),
        (np.zeros((101, 2)), [f"c{n}" for n in range(101)], "limit is 100 classes"),
    ],
)
def test_refusals(points, labels, cause):
    with pytest.raises(InputError, match=cause):
        from_arrays(points, labels)
