"""libsvm's files: a label, then index:value pairs, with zeros left out."""

import io
import re
from itertools import islice

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.tables.dialect import lines_of
from explorer.tables.limits import require_shape
from explorer.tables.raw import RawTable

_PAIR = re.compile(r"(qid|\d+):[^\s:,;]+")
_LABEL = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?")
_LINES_PER_BLOCK = 5000


def is_libsvm(text: str) -> bool:
    lines = (line[:2000].partition("#")[0].split()[:20] for line in lines_of(text))
    rows = list(islice(filter(None, lines), 20))
    paired = [row for row in rows if len(row) > 1]
    regular = sum(
        bool(_LABEL.fullmatch(row[0])) and all(map(_PAIR.match, row[1:])) for row in paired
    )
    return 2 * regular > len(paired)


def read_libsvm(text: str, most_rows: int | None, progress: Progress) -> RawTable:
    from sklearn.datasets import load_svmlight_file

    lines = islice((line.strip() for line in lines_of(text) if line.strip()), most_rows)
    blocks, labels = [], []
    done = rows = width = 0
    while block := "\n".join(islice(lines, _LINES_PER_BLOCK)):
        try:
            matrix, block_labels = load_svmlight_file(io.BytesIO(block.encode()), zero_based=True)
        except (ValueError, OverflowError) as error:
            raise InputError(f"it is not valid libsvm: {str(error)[:200].rstrip('.')}.") from None
        blocks.append(matrix)
        labels.append(block_labels)
        done, rows, width = done + len(block), rows + matrix.shape[0], max(width, matrix.shape[1])
        require_shape(rows, width - 1)
        progress(done / len(text))

    values = np.zeros((rows, width), order="F")
    row = 0
    for matrix in blocks:
        values[row : row + matrix.shape[0], : matrix.shape[1]] = matrix.toarray()
        row += matrix.shape[0]
    # Features keep the file's own numbers, which start at 1 unless it uses 0.
    indices = range(0 if any(0 in matrix.indices for matrix in blocks) else 1, width)
    table = RawTable(
        ["class", *(f"feature {index}" for index in indices)],
        [np.concatenate(labels), *(values[:, index] for index in indices)],
    )
    table.declared = dict.fromkeys(range(1, len(table.names)), "number")
    return table
