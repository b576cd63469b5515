"""One small table that the tests write in many ways, and what reading it must give."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.core.dataset import Dataset

NAMES = ["height", "mass", "kind"]
HEIGHTS = [round(0.25 + 1.5 * row, 2) * (-1) ** row for row in range(24)]
MASSES = [900.0 + 137 * ((row * 7) % 24) for row in range(24)]
KINDS = ["fern", "café", "moss"] * 8
ROWS = [[f"{h:g}", f"{m:g}", kind] for h, m, kind in zip(HEIGHTS, MASSES, KINDS, strict=True)]


def text_of(rows: Sequence[Sequence[str]], separator: str = ",", end: str = "\n") -> str:
    return "".join(separator.join(row) + end for row in rows)


def changed(column: int, change: Callable[[str], str]) -> list[list[str]]:
    return [[change(cell) if i == column else cell for i, cell in enumerate(row)] for row in ROWS]


CLEAN = text_of([NAMES, *ROWS])


def assert_is_plants(data: Dataset, names: Sequence[str] = NAMES) -> None:
    assert [*data.names("number"), data.label] == list(names)
    np.testing.assert_array_equal(data.column(names[0]).values, HEIGHTS)
    np.testing.assert_array_equal(data.column(names[1]).values, MASSES)
    assert data.class_names().tolist() == KINDS
    assert data.row_numbers.tolist() == list(range(1, 25))


def said(data: Dataset) -> str:
    return " ".join(notice.text for notice in data.notices)
