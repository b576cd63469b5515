"""libsvm's files: a label, then index:value pairs in any order, with zeros left out."""

import re
from array import array
from itertools import islice

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.tables.cells.dialect import numbered_lines, reported
from explorer.tables.limits import MOST_ROWS, require_line, require_shape
from explorer.tables.quoting import shown
from explorer.tables.raw import RawTable

_PAIR = re.compile(r"(qid|\d+):[^\s:,;]+")
_LABEL = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?")
_TIME_OF_DAY = re.compile(r"\d\d?:[0-5]\d(:\d\d.*)?")


def feature_name(index: int) -> str:
    return f"feature {index}"


def _is_row(words: list[str]) -> bool:
    if _LABEL.fullmatch(words[0]):
        return all(map(_PAIR.match, words[1:]))
    # New rows have no label.
    return all(map(_PAIR.fullmatch, words)) and not all(map(_TIME_OF_DAY.fullmatch, words))


def is_libsvm(text: str) -> bool:
    lines = islice(numbered_lines(text, "#"), 20)
    rows = [line[:2000].partition("#")[0].split()[:20] for _, line in lines]
    paired = [row for row in rows if len(row) > 1 or ":" in row[0]]
    return 2 * sum(map(_is_row, paired)) > len(paired)


def _row(line: str) -> tuple[float, dict[int, float]]:
    """The label, NaN if there is none, and the values by index."""
    words = line.partition("#")[0].split()
    label, values = np.nan, {}
    word = words[0]
    try:
        if ":" not in word:
            label = float(words.pop(0))
        for word in words:
            index, _, value = word.partition(":")
            if index == "qid":
                continue
            if not index.isdecimal() or len(index) > 18:
                raise ValueError
            if int(index) in values:
                raise InputError(f"it gives feature {int(index)} twice")
            values[int(index)] = float(value)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{shown(word)} is neither one label nor index:value") from None
    return label, values


def read_libsvm(text: str, most_rows: int | None, progress: Progress) -> RawTable:
    lines = list(islice(numbered_lines(text, "#"), most_rows or MOST_ROWS + 1))
    require_shape(len(lines), 0)
    labels, counts, indices, values = array("d"), array("q"), array("q"), array("d")
    for number, line in reported(lines, progress):
        require_line(line, " \t")
        try:
            label, entries = _row(line)
        except InputError as error:
            raise InputError(f"line {number:,} is not valid libsvm: {error}.") from None
        labels.append(label)
        counts.append(len(entries))
        indices.extend(entries)
        values.extend(entries.values())

    # Features keep the file's own numbers, which start at 1 unless it uses 0.
    places = np.asarray(indices)
    features = range(int(places.min(initial=1)), int(places.max(initial=0)) + 1)
    require_shape(len(lines), len(features) + 1)
    matrix = np.zeros((len(lines), len(features)), order="F")
    matrix[np.repeat(np.arange(len(lines)), counts), places - features.start] = values
    table = RawTable(["class", *map(feature_name, features)], [np.array(labels), *matrix.T])
    table.declared = dict.fromkeys(range(1, len(table.names)), "number")
    table.class_among, table.sparse = {0}, True
    return table
