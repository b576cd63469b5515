"""Whether a column holds numbers, categories, documents or identifiers."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import Kind
from explorer.tables.numerals import Notation, is_missing_number, parse_numbers

PREDICTIONS = "predicted class"
_ID_WORDS = {"id", "uuid", "guid", "rowid", "rownames", "userid", "customerid", "passengerid"}
_COUNTER_WORDS = {"index", "idx", "no", "nr", "number", "row", "unnamed", "sno", "obs", "case"}
_TITLE_WORDS = {"name", "document", "title", "sample", "point"}
_DOCUMENT_WORDS = {"text", "sentence", "review", "document", "message", "tweet", "comment"}
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T][\d:.+ZAPM -]+)?")
_SAMPLE_SIZE = 2000


def words_of(name: str) -> list[str]:
    """'PassengerId', 'passenger_id' and 'Passenger ID' all give passenger, id."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_predictions(name: str) -> bool:
    return name.startswith(PREDICTIONS)


def is_named_as_documents(name: str) -> bool:
    words = set(words_of(name))
    return bool(words) and words <= _DOCUMENT_WORDS


def are_whole(values: Floats) -> bool:
    return bool(np.all(values == np.floor(values)))


def holds_numbers(cells: list[str], notation: Notation) -> bool:
    """Numbers with a stray word or two are numbers; ticket codes, though many are digits, not."""
    if len(cells) > _SAMPLE_SIZE:
        cells = list(filter(None, cells))
        cells = cells[:: len(cells) // _SAMPLE_SIZE + 1]
    values = parse_numbers(cells, notation)
    unread = np.isnan(values)
    strays = [cells[row] for row in np.flatnonzero(unread) if not is_missing_number(cells[row])]
    numbers = values[~unread]
    if not strays:
        return len(numbers) > 0 or not {"None", "none", "-"} & set(cells)
    if len(strays) >= len(numbers):
        return False
    if len(np.unique(numbers)) <= 10 and len(strays) > 2 * len(set(strays)):
        return False  # levels such as 0, 1, 2 and 3+
    return len(strays) <= max(2, len(cells) / 10) or len(set(strays)) <= 3


def _named_as_identifier(name: str) -> bool:
    words = words_of(name)
    return name.lower() in ("#", "date", "timestamp") or bool({*words[:1], *words[-1:]} & _ID_WORDS)


def number_kind(name: str, values: Floats, place: int, names: Sequence[str]) -> Kind:
    """`names` are the file's own, "" where it gives none."""
    if is_predictions(name):  # as a feature it would give the answer away
        return "category"
    present = values[~np.isnan(values)]
    if not len(present) or not are_whole(present):
        return "number"
    if _named_as_identifier(name):
        return "identifier"
    if place > 0 or len(names) < 3:
        return "number"
    distinct_share = len(np.unique(present)) / len(present)
    if any(names):
        words = words_of(name)
        counter = not name or bool(words and words[-1] in _COUNTER_WORDS)
        return "identifier" if counter and distinct_share == 1 else "number"
    if len(present) < 10 or len(names) < 4:
        return "number"
    counts_rows = present[0] in (0, 1) and bool(np.all(np.diff(present) == 1))
    # Prices and populations are as large as serial numbers, but tend to be round.
    serial = np.median(present) >= 1e5 and distinct_share > 0.8 and np.mean(present % 10 == 0) < 0.3
    return "identifier" if counts_rows or serial else "number"


def text_kind(name: str, texts: Array) -> Kind:
    present = texts[texts != ""]
    if is_predictions(name) or not len(present):
        return "category"
    if _named_as_identifier(name):
        return "identifier"
    sample = present[:: len(present) // _SAMPLE_SIZE + 1]
    if all(map(_DATE.fullmatch, sample)):
        return "identifier"
    distinct = len(set(present))
    varied = distinct > MAX_CLASSES or 2 * distinct > len(present)
    words = np.mean([len(text.split()) for text in sample])
    # Chinese, Japanese and Thai put no spaces between words.
    unspaced = np.mean([len(text) >= 8 and max(text) >= "\u0e00" for text in sample]) > 0.5
    said = set(words_of(name))
    if varied and (words >= 3 or unspaced) and "name" not in said:
        return "text"
    if words >= 6 or (words > 1 and is_named_as_documents(name)):
        return "text"
    names_rows = not name or bool(said & _TITLE_WORDS)
    unique = distinct > 0.9 * len(present) and (len(present) >= 10 or names_rows)
    return "identifier" if distinct > MAX_CLASSES or (unique and distinct > 2) else "category"
