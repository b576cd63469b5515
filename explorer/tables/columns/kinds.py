"""Whether a column holds numbers, categories, documents or identifiers."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import LARGEST_VALUE, Kind
from explorer.tables.columns.numerals import Notation, is_missing_number, parse_numbers

PREDICTIONS = {"classify": "predicted class", "regress": "predicted value"}  # by task
_ID_WORDS = {"id", "uuid", "guid", "rowid", "rownames", "userid", "customerid", "passengerid"}
_COUNTER_WORDS = {
    *("index", "idx", "no", "nr", "num", "number", "nummer", "numero", "número", "numéro", "row"),
    *("unnamed", "sno", "serial", "seq", "obs", "observation", "case", "record", "key", "code"),
    *("sample", "specimen", "subject", "patient", "participant", "respondent", "student", "roll"),
}
_SPLIT_NAME = re.compile(
    r"(is |in )(train|test|val)\w*|train( ?test)?( split| set| flag)?|(cv |k ?)?fold|(data )?split"
)
_SPLIT_VALUE = re.compile(
    r"(train(ing)?|learn(ing)?|(public|private)? ?test(ing)?|val(id(ation)?)?|dev|hold.?out|eval"
    r"|tr|te|trn|tst)([ _-]?(set|data))?"
)
_TITLE_WORDS = {"name", "document", "title", "sample", "point"}
_DOCUMENT_WORDS = {"text", "sentence", "review", "document", "message", "tweet", "comment"}
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T][\d:.+ZAPM -]+)?")
_SAMPLE_SIZE = 2000


def words_of(name: str) -> list[str]:
    """'PassengerId', 'passenger_id' and 'Passenger ID' all give passenger, id."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_predictions(name: str) -> bool:
    return name.startswith(tuple(PREDICTIONS.values()))


def is_named_as_documents(name: str) -> bool:
    words = set(words_of(name))
    return bool(words) and words <= _DOCUMENT_WORDS


def is_named_as_title(name: str) -> bool:
    return bool(set(words_of(name)) & _TITLE_WORDS)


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


def is_named_as_serial(name: str) -> bool:
    """Unlike 'id', these names may also stand over measurements, such as a body mass index."""
    words = words_of(name)
    counter = bool(words) and (words[-1] in _COUNTER_WORDS or words[0] == "serial")
    return counter or _named_as_identifier(name) or name.upper() in ("№", "N°", "Nº", "S/N", "SN")


def _named_as_split(name: str) -> bool:
    return bool(_SPLIT_NAME.fullmatch(" ".join(words_of(name))))


def marks_split(name: str, values: Collection[object]) -> bool:
    """Whether a column with these distinct values tells training rows from test rows."""
    said = all(_SPLIT_VALUE.fullmatch(str(value).lower()) for value in values)
    return len(values) > 1 and (said or _named_as_split(name))


def counts_rows(values: Floats) -> bool:
    """Whether these are consecutive whole numbers, each once, in any order."""
    if len(values) < 10 or np.ptp(values) != len(values) - 1 or not are_whole(values):
        return False
    return len(np.unique(values)) == len(values)


def _distinct_share(values: Floats) -> float:
    return len(np.unique(values)) / len(values)


def _identifies(name: str, present: Floats, place: int, names: Sequence[str]) -> bool:
    """Whether a column of whole numbers only tells the rows apart."""
    if _named_as_identifier(name):
        return True
    if len(names) < 3:
        return False
    if _named_as_split(name):
        return 1 < len(np.unique(present)) <= 20
    if name and not is_named_as_serial(name):
        return False
    if name or (place == 0 and any(names)):
        # A few rows of a measurement may differ by chance, and a long register has some repeats.
        share = _distinct_share(present)
        if share == 1:
            return place == 0 or len(present) >= 10
        return bool(name) and len(present) >= 50 and share > 0.9
    if len(present) < 10 or len(names) < 4:
        return False
    # Prices and populations are as large as serial numbers, but tend to be round.
    large = place == 0 and np.median(present) >= 1e5 and np.mean(present % 10 == 0) < 0.3
    return counts_rows(present) or bool(large and _distinct_share(present) > 0.8)


def number_kind(name: str, values: Floats, place: int, names: Sequence[str]) -> Kind:
    """`names` are the file's own, "" where it gives none."""
    if is_predictions(name):  # as a feature it would give the answer away
        return "category"
    present = values[np.abs(values) <= LARGEST_VALUE]
    whole = len(present) > 0 and are_whole(present)
    return "identifier" if whole and _identifies(name, present, place, names) else "number"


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
    return "identifier" if distinct > MAX_CLASSES or _hardly_repeats(name, present) else "category"


def _hardly_repeats(name: str, present: Array) -> bool:
    distinct = len(set(present))
    titled = is_named_as_title(name) or _named_as_identifier(name)
    if len(present) < 10:
        return distinct == len(present) > 2 and (titled or not name)
    return distinct > (0.75 if titled else 0.9) * len(present)


def names_rows(name: str, texts: Array) -> bool:
    """Whether nearly every row has a short text of its own, such as a name or a serial number."""
    return _hardly_repeats(name, texts[texts != ""]) and text_kind(name, texts) == "identifier"
