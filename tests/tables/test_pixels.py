"""Which tables are images, in the shapes in which people have them."""

import io

import numpy as np
import pytest
from scipy.ndimage import zoom
from sklearn.datasets import load_digits

from explorer.tables.arrays import from_arrays
from explorer.tables.columns.pixels import images_in
from explorer.tables.reading import read_pasted, read_table

DIGITS = load_digits()
IMAGES, LABELS = DIGITS.images[:60], DIGITS.target[:60]
SMALL = IMAGES.reshape(60, -1)
POSTAL = zoom(IMAGES, (1, 2, 2), order=1).reshape(60, -1) / 8 - 1
MNIST = np.pad(zoom(IMAGES, (1, 2.5, 2.5), order=1), ((0, 0), (4, 4), (4, 4)))
MNIST = (MNIST * 255 / 16).round().reshape(60, -1)
NUMBERED = ",".join(f"pixel{place}" for place in range(784))
BY_LINE = ",".join(f"{down}x{across}" for down in range(1, 29) for across in range(1, 29))
RANDOM = np.random.default_rng(0)


def text(*blocks, header="", fmt="%g", delimiter=","):
    file = io.StringIO()
    np.savetxt(file, np.column_stack(blocks), fmt, delimiter, header=header, comments="")
    return file.getvalue()


@pytest.mark.parametrize(
    "content, label, shape",
    [
        (text(LABELS, MNIST, header=f"label,{NUMBERED}"), "label", (28, 28)),
        (text(LABELS, MNIST, header=f"label,{BY_LINE}"), "label", (28, 28)),
        (text(LABELS, MNIST), "column 1", (28, 28)),
        (text(LABELS, 255 - MNIST), "column 1", (28, 28)),
        (text(MNIST, header=NUMBERED), None, (28, 28)),
        (text(LABELS, POSTAL, fmt="%.4f", delimiter=" "), "column 1", (16, 16)),
        (text(SMALL, LABELS), "column 65", (8, 8)),
        (text(LABELS, SMALL), "column 1", (8, 8)),
        (text(SMALL), None, (8, 8)),
        (
            text(MNIST.reshape(60, 28, 28)[:, :, 4:24].reshape(60, -1), LABELS),
            "column 561",
            (28, 20),
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_tables_of_pixels_are_images_with_the_right_class(content, label, shape):
    reading = read_pasted(content)
    assert (reading.data.label, reading.doubts) == (label, ())
    assert images_in(reading.data).shape == shape
    assert label is None or reading.data.class_names().tolist() == list(map(str, LABELS))


@pytest.mark.parametrize(
    "rows",
    [
        RANDOM.normal(size=(80, 64)),
        (RANDOM.normal(size=(80, 1)) + RANDOM.normal(size=(80, 49)) + 3).round().clip(1, 5),
        RANDOM.normal(size=(80, 100)).cumsum(axis=1),
        np.sin(np.arange(144) * np.pi / 6 + RANDOM.uniform(0, 6, (80, 1)))
        + RANDOM.normal(0, 0.2, (80, 144)),
        np.zeros((5, 64)),
        {f"{400 + place} nm": column for place, column in enumerate(SMALL.T)},
    ],
    ids=["noise", "questionnaire", "spectra", "seasons", "constant", "wavelengths"],
)
def test_a_square_number_of_columns_is_not_enough(rows):
    assert images_in(from_arrays(rows)) is None


def test_arrays_of_images_keep_their_shape(tmp_path):
    oblong = RANDOM.integers(4, size=(60, 5, 9))
    np.save(tmp_path / "a.npy", oblong)
    np.savez(tmp_path / "b.npz", x_train=oblong[..., None], y_train=LABELS)
    alone, labelled = (read_table(tmp_path / name).data for name in ("a.npy", "b.npz"))
    assert (alone.label, labelled.label) == (None, "y_train")
    for data in (alone, labelled, from_arrays(oblong, LABELS), from_arrays(list(oblong))):
        images = images_in(data)
        assert images.shape == (5, 9)
        assert [each.values[7] for each in data.select(images.columns)] == [*oblong[7].flat]
