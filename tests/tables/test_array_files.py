"""MATLAB and NumPy files."""

import io
import os

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from explorer.core.errors import InputError
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_second_table, read_table
from tests.tables.plants import HEIGHTS, KINDS, MASSES, NAMES, assert_is_plants, said

X = np.column_stack([HEIGHTS, MASSES])
Y = np.arange(24) % 3 + 1


def saved(tmp_path, suffix, arrays):
    path = tmp_path / f"plants.{suffix}"
    if suffix == "mat":
        savemat(path, arrays, do_compression=True)
    elif suffix == "npz":
        np.savez_compressed(path, **arrays)
    else:
        np.save(path, arrays)
    return path


def assert_holds(data, points=X, labels=Y):
    np.testing.assert_array_equal(np.transpose([column.values for column in data.columns]), points)
    assert data.class_names().tolist() == list(map(str, labels))


@pytest.mark.parametrize(
    "suffix, arrays",
    [
        ("npy", np.column_stack([X, Y])),
        ("npy", np.asfortranarray(np.column_stack([Y, X])).astype(">f8")),
        ("npz", {"y": Y, "X": X, "seed": 3}),
        ("npz", {"arr_0": X, "arr_1": Y.astype(float)}),
        ("npz", {"x": X[:, 0], "y": X[:, 1], "label": Y}),
        ("npz", {"images": X.reshape(24, 2, 1), "labels": np.eye(3)[Y - 1]}),
        ("mat", {"X": X, "y": Y[:, None].astype(np.uint8), "about": "plants"}),
        ("mat", {"inputs": X.T, "targets": np.eye(3)[Y - 1].T}),
        ("mat", {"set": {"X": sparse.csc_array(X), "y": Y}}),
    ],
)
def test_a_matrix_and_its_classes(tmp_path, suffix, arrays):
    reading = read_table(saved(tmp_path, suffix, arrays))
    assert_holds(reading.data)
    assert (reading.doubts, reading.data.notices) == ((), ())


def test_names_and_words(tmp_path):
    rows = list(zip(HEIGHTS, MASSES, KINDS, strict=True))
    fields = np.array(rows, dtype=list(zip(NAMES, ["f8", "i4", "U4"], strict=True)))
    assert_is_plants(read_table(saved(tmp_path, "npy", fields)).data)
    arrays = {"data": X, "kind": KINDS, "feature_names": NAMES[:2]}
    assert_is_plants(read_table(saved(tmp_path, "npz", arrays)).data)
    cells = {"meas": X, "species": np.array(KINDS, dtype=object)}
    assert_holds(read_table(saved(tmp_path, "mat", cells)).data, X, KINDS)


def test_a_measured_y_makes_no_feature_the_class(tmp_path):
    path = saved(tmp_path, "npz", {"X": np.column_stack([X, Y]), "y": X[:, 0]})
    data = read_table(path).data
    assert (data.label, data.target.task) == ("y", "regress")


def test_training_and_test_arrays_in_one_file(tmp_path):
    path = saved(tmp_path, "npz", {"Xval": -X, "yval": Y[::-1], "X": X, "y": Y})
    first = read_table(path).data
    assert_holds(first)
    assert "Read 'X' and 'y', not 'Xval' and 'yval'" in said(first)
    assert_holds(read_table(path, ReadOptions(sheet="xval")).data, -X, Y[::-1])
    assert_holds(read_second_table(path, first), -X, Y[::-1])


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("suffix", ["npy", "npz"])
def test_nothing_is_unpickled(tmp_path, suffix):
    objects = np.array([Trap(tmp_path / "ran")] * 24)
    with pytest.raises(InputError, match="holds Python objects"):
        read_table(saved(tmp_path, suffix, objects if suffix == "npy" else {"X": X, "y": objects}))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "shape, cause", [((10**9, 10**9), "limit of 100,000,000 cells"), ((10**6, 99), "cut short")]
)
def test_a_declared_shape_is_not_believed(tmp_path, shape, cause):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    (tmp_path / "a.npy").write_bytes(file.getvalue())
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a.npy")


@pytest.mark.parametrize(
    "suffix, arrays, cause",
    [
        ("mat", {"X": sparse.csc_array((2 * 10**9, 10))}, "limit of 100,000,000 cells"),
        ("npy", np.zeros((2, 10_001), np.uint8), "10,001 columns"),
        ("npy", X * 1j, "no plain array of numbers or text"),
    ],
)
def test_arrays_that_make_no_table(tmp_path, suffix, arrays, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, suffix, arrays))
