"""What each row's class is called, and which names look like mistakes."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_high

import numpy as np

from explorer.core.dataset import Dataset
from explorer.core.errors import Notice
from explorer.core.wording import counted, exact, listed
from explorer.tables.columns.numerals import MISSING_TEXT, is_number
from explorer.tables.columns.spellings import spelling_groups
from explorer.tables.quoting import how_to_choose, shown

_WHOLE = re.compile(r"([+-]?\d+)[.,]0+|[+-]?\d\.\d+[eE][+-]\d+")


def _without_needless_decimals(name: str) -> str:
    match = _WHOLE.fullmatch(name)
    return name if not match else match[1] or exact(float(name))


def class_names_of(texts: Sequence[str]) -> tuple[list[str], list[Notice]]:
    """Among words, NA and None are classes; among numbers they mark rows without one."""
    counts = Counter(texts)
    real = counts.keys() - MISSING_TEXT
    renamed = {"?": ""}
    notices = []
    if real and all(map(is_number, real)):
        renamed = dict.fromkeys(MISSING_TEXT, "")
        if all(re.fullmatch(r"[+-]?\d+", _without_needless_decimals(name)) for name in real):
            renamed |= {name: _without_needless_decimals(name) for name in real}
    else:
        how = how_to_choose("--na-values")
        for name in sorted((counts.keys() & MISSING_TEXT) - {"", "?"}):
            text = f"{name!r} is read as a class, of {counted(counts[name], 'row')}."
            notices.append(Notice(f"{text} If it means no class, say so {how}.", "import"))
    return [renamed.get(text, text) for text in texts], notices


def likely_typos(data: Dataset) -> list[Notice]:
    """Classes of one row beside large ones, and names that differ in letter case alone."""
    sizes = data.class_sizes()
    others = [int(size) for size in sizes if size > 1]
    singles = np.flatnonzero(sizes == 1).tolist()
    if not others or median_high(others) < 8 or len(singles) > max(3, len(others)):
        singles = []
    notices = []
    for code in singles:
        row = data.row_numbers[np.argmax(data.labels == code)]
        name = shown(data.classes[code].name)
        notices.append(Notice(f"The class {name} has only one row, row {row}; is it a typo?"))
    rest = [style.name for code, style in enumerate(data.classes) if code not in singles]
    for group in spelling_groups(rest).values():
        names = listed([shown(name) for name in group])
        notices.append(Notice(f"{names} are read as different classes; is one a typo?"))
    return notices


def rows_without_a_class(data: Dataset) -> list[Notice]:
    rows = data.row_numbers[~data.labelled].tolist()
    if not 0 < len(rows) < len(data):
        return []
    text = (
        f"{counted(len(rows), 'row')} without a {data.target.noun}, left out of training and "
        f"scores: {'row' if len(rows) == 1 else 'rows'} {listed(rows)}."
    )
    if data.class_sizes().max(initial=0) == 1 < len(rows) and rows[0] > 1:
        text += " If a class is written only at the top of its group, fill it down."
    return [Notice(text)]
