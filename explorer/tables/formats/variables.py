"""The arrays of a .mat, .npy or .npz file as a table: a matrix, and the vectors that go with it."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Array, ImageShape
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress
from explorer.core.wording import listed
from explorer.tables.formats.archives import Zip
from explorer.tables.formats.array_files import read_matrices
from explorer.tables.formats.isolation import read_isolated
from explorer.tables.formats.sheet_names import chosen_sheet, is_test_name, sheet_notice
from explorer.tables.limits import require_shape
from explorer.tables.options import ReadOptions
from explorer.tables.quoting import shown
from explorer.tables.raw import CELL, RawTable, distinct_names, tidy

_CLASS_PART = r"labels?|targets?|class(es)?|gnd|(?<![a-z])y|y(?![a-z])"
_FEATURE_PART = r"data|features?|images?|inputs?|(?<![a-z])x|x(?![a-z])"
_CLASS_NAME = re.compile(
    r"(.*\.)?((train|test|val)[a-z]*?_?)?(labels?|targets?|class(es)?|gnd|y|t)"
    r"(_?(tr|te|val)[a-z]*|_?\d+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class _Variable:
    name: str
    values: Array  # a matrix of numbers or of CELL; a vector is one column
    image_shape: ImageShape | None = None  # if each row of the matrix is an image

    @property
    def is_vector(self) -> bool:
        return bool(self.values.shape[1] == 1)

    @property
    def is_named_as_class(self) -> bool:
        return bool(_CLASS_NAME.fullmatch(self.name))

    @property
    def part(self) -> str:
        """What X_test and y_test have in common."""
        return re.sub(rf"{_CLASS_PART}|{_FEATURE_PART}|[\W_]", "", self.name.lower())


def is_npz(archive: Zip) -> bool:
    return bool(archive.names) and all(name.endswith(".npy") for name in archive.names)


def _variables(content: bytes, progress: Progress) -> tuple[list[_Variable], list[str]]:
    """The arrays of numbers or text, and the names of the others."""
    found, others = [], []
    for name, matrix in read_isolated(read_matrices, content, "MATLAB or NumPy file", progress):
        if matrix is None:
            others.append(name)
        else:
            found.append((name, matrix.astype(CELL) if matrix.dtype == object else matrix))
    names = distinct_names([tidy(name) or "array" for name, _ in found])
    return [_variable(n, values) for n, (_, values) in zip(names, found, strict=True)], others


def _variable(name: str, values: Array) -> _Variable:
    shape = (values.shape[1], values.shape[2]) if values.ndim == 3 else None
    return _Variable(name, values.reshape(len(values), -1), shape)


def _without_one_hot(variable: _Variable) -> _Variable:
    """A matrix of one-hot targets as a vector of classes, numbered from 1."""
    values = variable.values
    if not variable.is_named_as_class or variable.is_vector or values.dtype == CELL:
        return variable
    values = values.T if values.shape[1] > len(values) else values
    if np.isin(values, (-1, 0, 1)).all() and np.all((values == 1).sum(axis=1) == 1):
        return _Variable(variable.name, values.argmax(axis=1)[:, None] + 1)
    return variable


def _are_names(vector: _Variable) -> bool:
    return vector.values.dtype == CELL and len(set(vector.values[:, 0])) == len(vector.values)


def _columns(values: Array) -> list[Array]:
    if values.dtype == CELL:
        return list(values.T)
    with np.errstate(over="ignore", invalid="ignore"):
        return list(values.astype(float, order="F").T)


def _side_by_side(vectors: list[_Variable], most_rows: int | None) -> RawTable:
    require_shape(len(vectors[0].values[:most_rows]), len(vectors))
    columns = [_columns(vector.values[:most_rows])[0] for vector in vectors]
    return RawTable([vector.name for vector in vectors], columns)


def _around(
    matrix: _Variable, variables: list[_Variable], most_rows: int | None
) -> tuple[RawTable, list[_Variable]]:
    """The table, and the variables that went into it."""
    other_parts = {each.part for each in variables if not each.is_vector} - {matrix.part}
    vectors = [each for each in variables if each.is_vector]
    vectors = [each for each in vectors if each.part not in other_parts] or vectors
    values = matrix.values
    # MATLAB's toolboxes keep an example in each column. The classes tell which way round it is.
    data = [each for each in vectors if not _are_names(each)]
    lengths = {len(each.values) for each in [v for v in data if v.is_named_as_class] or data}
    if len(values) not in lengths and values.shape[1] in lengths and values.shape[1] > len(values):
        values = values.T
    beside = [each for each in vectors if len(each.values) == len(values)]
    heads = [v for v in vectors if len(v.values) == values.shape[1] and _are_names(v)]
    heads = [v for v in heads if not re.search("target|class|label", v.name, re.IGNORECASE)][:1]
    beside = [each for each in beside if each not in heads]

    require_shape(len(values[:most_rows]), values.shape[1] + len(beside))
    names = list(map(tidy, heads[0].values[:, 0])) if heads else [""] * values.shape[1]
    table = RawTable(names, _columns(values[:most_rows]), image_shape=matrix.image_shape)
    if beside:
        table.class_among = set(range(len(names), len(names) + len(beside)))
        if values.dtype != CELL:
            table.declared = dict.fromkeys(range(len(names)), "number")
        extra = _side_by_side(beside, most_rows)
        table.names, table.columns = names + extra.names, table.columns + extra.columns
    return table, [matrix, *beside, *heads]


def _main_matrix(matrices: list[_Variable], wanted: str | None) -> _Variable:
    names = [each.name for each in matrices]
    if wanted:
        return matrices[names.index(chosen_sheet(wanted, names))]
    return max(
        matrices,
        key=lambda each: (
            not each.is_named_as_class,
            not is_test_name(each.name),
            each.values.size,
        ),
    )


def read_variables(
    content: bytes, options: ReadOptions, most_rows: int | None, progress: Progress
) -> RawTable:
    variables, others = _variables(content, progress)
    if not variables:
        raise InputError(
            "it has no plain array of numbers or text; save the table as CSV "
            "(in MATLAB, with writetable)."
        )
    variables = list(map(_without_one_hot, variables))
    if matrices := [each for each in variables if not each.is_vector]:
        matrix = _main_matrix(matrices, options.sheet)
        table, used = _around(matrix, variables, most_rows)
        if len(matrices) > 1 or options.sheet:
            table.sheet, table.sheets = matrix.name, tuple(each.name for each in matrices)
    else:
        lengths = Counter(len(each.values) for each in variables)
        rows = max(lengths, key=lambda length: length * lengths[length])
        used = [each for each in variables if len(each.values) == rows]
        table = _side_by_side(used, most_rows)
    taken = {each.name for each in used}
    if rest := [each.name for each in variables if each.name not in taken] + others:
        read = listed([shown(each.name) for each in used])
        left = listed([shown(name) for name in rest])
        choice = len(matrices) > 1
        table.notices.append(
            sheet_notice(read, rest) if choice else Notice(f"Read {read}, not {left}.")
        )
    return table
