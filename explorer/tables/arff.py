"""Weka's ARFF files."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.tables.dialect import lines_of
from explorer.tables.labels import name_rank
from explorer.tables.layout import gather_columns
from explorer.tables.limits import require_shape
from explorer.tables.raw import RawTable, Role, tidy

_PLAIN_TYPE = re.compile(
    r"""(@attribute\s+(?:'[^']*'|"[^"]*"|\S+))\s+(date|integer|real|numeric)\b.*""", re.IGNORECASE
)


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in lines_of(text))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def _as_the_library_wants(line: str) -> str:
    """Weka allows more in a declaration than the library does."""
    if line.lower().startswith("@relation"):
        return "@relation table"
    line = re.sub(r"\s+%[^'\"{}]*$", "", line.replace("\t", " "))
    if match := _PLAIN_TYPE.fullmatch(line):  # it knows no dates or ranges, and cuts fractions
        return f"{match[1]} {'string' if match[2].lower() == 'date' else 'numeric'}"
    return line.replace("{", " {", 1) if line.endswith("}") else line


def read_arff(text: str, most_rows: int | None, progress: Progress) -> RawTable:
    # scikit-learn's copy of liac-arff. SciPy's reader takes neither text columns nor sparse rows.
    from sklearn.externals import _arff

    line_number = 0

    def lines() -> Iterator[str]:
        nonlocal line_number
        done = 0
        for line in lines_of(text):
            line_number, done = line_number + 1, done + len(line)
            if line_number % 500 == 0:
                progress(done / len(text))
            line = line.strip()
            yield _as_the_library_wants(line) if line.startswith("@") else line

    try:
        content = _arff.load(lines(), return_type=_arff.DENSE_GEN)
        attributes = content["attributes"]
        require_shape(0, len(attributes))
        rows = (["" if cell is None else str(cell) for cell in row] for row in content["data"])
        columns = gather_columns(islice(rows, most_rows), len(attributes))
    except InputError:
        raise
    except (_arff.ArffException, ValueError) as error:
        cause = " ".join(_explain(error, line_number).split())[:200].rstrip(".")
        raise InputError(f"it is not valid ARFF: {cause}.") from None

    table = RawTable([tidy(name) for name, _ in attributes], columns)
    nominal = [place for place, (_, kind) in enumerate(attributes) if isinstance(kind, list)]
    for place, (_, kind) in enumerate(attributes):
        if kind in ("NUMERIC", "REAL"):
            columns[place] = np.where(columns[place] == "", "nan", columns[place]).astype(float)
    roles: dict[int, Role] = dict.fromkeys(nominal, "category")
    # As in Weka the last attribute is the class, unless another one is called so.
    named = [place for place in nominal if name_rank(table.names[place]) == 2]
    for place in named[-1:] or {len(attributes) - 1} & set(nominal):
        roles[place] = "class"
        table.literal.add(place)
    table.declared = roles
    return table


def _explain(error: Exception, line_number: int) -> str:
    """The library's own message has no line number once it has reached the data."""
    message = str(getattr(error, "message", None) or f"{error}, at line %d")
    return message.replace("%d", str(line_number), 1)
