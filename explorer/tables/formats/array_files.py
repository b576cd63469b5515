"""Reads the arrays of a MATLAB or NumPy file as plain matrices. It runs in a child process.

Nothing in the file is ever unpickled.
"""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.arrays import Array
from explorer.core.errors import InputError
from explorer.tables.formats.archives import Zip
from explorer.tables.formats.signatures import signature_of
from explorer.tables.limits import MOST_CELLS, require_bytes, require_shape
from explorer.tables.quoting import shown

_DEEPEST = 4
_MOST_OBLONG = 3  # a longer item is more likely a signal with several channels
_MOST_ARRAYS = 10_000

Named = Iterator[tuple[str, Any]]


def _require_size(shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MOST_CELLS:
        size = " by ".join(f"{length:,}" for length in shape[:4])
        raise InputError(f"it has an array of {size}, over the limit of {MOST_CELLS:,} cells.")


def _from_npy(name: str, content: bytes) -> Named:
    """The header is checked first, since NumPy makes room for whatever it declares."""
    file, npy = io.BytesIO(content), np.lib.format
    first_version = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0)(
        file
    )
    _require_size(shape)
    if dtype.hasobject:
        raise InputError(
            f"{shown(name) if name else 'it'} holds Python objects, which could run any code if "
            "they were loaded; save it with .astype(float) or .astype(str), or as CSV."
        )
    if math.prod(shape) * dtype.itemsize > len(content) - file.tell():
        raise ValueError("it is cut short")
    array = np.load(io.BytesIO(content), allow_pickle=False)
    if array.dtype.names is None:
        yield name, array
    else:
        yield from ((field, array[field]) for field in array.dtype.names)


def _within(name: str, value: Any, depth: int = 0) -> Named:
    """A struct's fields, and the columns of a cell array, are arrays of their own."""
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        value = {key: np.array([each[key] for each in value], dtype=object) for key in value[0]}
    if isinstance(value, dict) and depth < _DEEPEST:
        for key, inner in value.items():
            yield from _within(f"{name}.{key}" if name else key, inner, depth + 1)
    elif hasattr(value, "toarray"):  # a sparse matrix
        _require_size(value.shape)
        yield name, value.toarray()
    elif isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 2:
        require_shape(0, value.shape[1])
        yield from ((f"{name} {place}", column) for place, column in enumerate(value.T, 1))
    else:
        yield name, value


def _from_mat(content: bytes) -> Named:
    from scipy.io import loadmat

    variables = loadmat(io.BytesIO(content), simplify_cells=True)
    return _within("", {name: each for name, each in variables.items() if name[:2] != "__"})


def _arrays(content: bytes) -> Named:
    signature = signature_of(content)
    if signature == "zip":
        archive = Zip(content)
        for name in archive.names:
            yield from _from_npy(name.removesuffix(".npy"), archive.read(name))
    else:
        yield from _from_npy("", content) if signature == "npy" else _from_mat(content)


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.size:
            raise TypeError
        return ""
    if not isinstance(value, str | bytes | int | float | np.number):
        raise TypeError
    text = value.decode() if isinstance(value, bytes) else str(value)
    return text.encode(errors="replace").decode()


def _holds_images(shape: tuple[int, ...]) -> bool:
    """Whether an array is (images, height, width), perhaps with an axis for its one colour."""
    if len(shape) < 3 or shape[3:] not in ((), (1,)):
        return False
    shorter, longer = sorted(shape[1:3])
    return shorter > 3 and longer <= _MOST_OBLONG * shorter


def _matrix(value: Any) -> Array | None:
    """Numbers or text, with a row for each item; None for anything else."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biufSUOM":
        return None
    _require_size(value.shape)
    if value.dtype.kind in "biuf" and _holds_images(value.shape):
        return value.reshape(value.shape[:3])
    # A row vector becomes a column, and any other item a row of its values.
    matrix = value.reshape(value.size if value.size == max(value.shape) else len(value), -1)
    if matrix.dtype.kind in "biuf":
        return matrix
    require_bytes(8 * matrix.size, unpacked=True)
    cells = matrix.astype(str) if matrix.dtype.kind == "M" else matrix
    try:
        return np.array([list(map(_text, row)) for row in cells.tolist()], dtype=object)
    except (TypeError, UnicodeDecodeError):
        return None


def read_matrices(content: bytes) -> Iterator[tuple[str, Array | None]]:
    """Each array's name, with its matrix of numbers or of `str` objects, or None if it is neither.

    Images keep their three axes. Single values and empty arrays are left out.
    """
    size = 0
    for count, (name, value) in enumerate(_arrays(content)):
        if count > _MOST_ARRAYS:
            raise InputError(f"it has more than the limit of {_MOST_ARRAYS:,} arrays.")
        if isinstance(value, str | int | float) or getattr(value, "size", None) == 0:
            continue
        if isinstance(value, np.ndarray) and value.size == 1 and value.dtype.names is None:
            continue  # a setting or a remark
        matrix = _matrix(value)
        if matrix is not None:
            texts = matrix.flat if matrix.dtype == object else None
            # A text also counts the 4 bytes of quotes, comma and space that it takes in a file.
            size += matrix.nbytes if texts is None else sum(len(text) + 4 for text in texts)
            require_bytes(size, unpacked=True)
        yield _text(name), matrix
