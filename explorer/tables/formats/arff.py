"""Weka's ARFF files, dense or sparse, with KEEL's ranges and its list of outputs."""

import math
import re
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.core.dataset import Column
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress
from explorer.core.wording import counted
from explorer.tables.cells.dialect import numbered_lines, reported
from explorer.tables.columns.kinds import marks_split, names_rows
from explorer.tables.columns.labels import name_rank
from explorer.tables.columns.quantities import is_quantity
from explorer.tables.limits import MOST_ROWS, require_bytes, require_line, require_shape
from explorer.tables.quoting import shown
from explorer.tables.raw import CELL, RawTable, tidy

# A quote closes only where a value can end, so an apostrophe inside one need not be escaped.
_TOKEN = re.compile(
    r"""(['"])(?:\\.|(?!\1(?:[\s,{}%]|$))[^\\])*+\1 | [%'"].* | [{},] | [^\s,{}%]+""", re.VERBOSE
)
_NEEDS_TOKENS = re.compile(r"""['"%{]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = re.compile(r"(numeric|real|integer)\b")
_MISSING = "?"
_MOST_STRAY_LINES = 50

Lines = Iterator[tuple[int, str]]


@dataclass
class _Attribute:
    """While the rows are read every value is a number: a word is its place in `codes`."""

    name: str
    type: str  # numeric, nominal or string
    codes: dict[str, int] = field(default_factory=dict)

    def value(self, token: str) -> float:
        if token in (_MISSING, "<null>"):  # the second is KEEL's
            return math.nan
        text = _unquoted(token)
        if self.type == "string":
            return self.codes.setdefault(text, len(self.codes))
        try:
            return float(text) if self.type == "numeric" else self.codes[text]
        except ValueError:
            raise InputError(f"{shown(self.name)} is numeric, but has {shown(text)}") from None
        except KeyError:
            raise InputError(f"{shown(self.name)} declares no value {shown(text)}") from None

    def column(self, values: Floats) -> Array:
        if self.type == "numeric":
            return values
        return np.asarray(np.array([*self.codes, ""], dtype=CELL)[self._places(values)])

    def characters(self, values: Floats) -> int:
        if self.type == "numeric":
            return 0
        return int(np.array([*map(len, self.codes), 0])[self._places(values)].sum())

    @staticmethod
    def _places(values: Floats) -> Array:
        return np.nan_to_num(values, nan=-1).astype(np.intp)


def is_arff(text: str) -> bool:
    """It starts with a declaration, or has some below a few lines that should be comments."""
    lines = (line for _, line in islice(numbered_lines(text, "%"), _MOST_STRAY_LINES))
    keywords = [line[:12].split()[0].lower() for line in lines]
    opens = keywords[:1] in (["@relation"], ["@attribute"])
    return opens or ("@relation", "@attribute") in pairwise(keywords)


def _tokens(line: str) -> list[str]:
    """Values as written, braces and commas, without the comment."""
    require_line(line, ", \t{}")
    tokens = []
    for match in _TOKEN.finditer(line):
        if match[0][0] in "'\"" and not match[1]:
            raise InputError("a quote mark is never closed")
        if match[0][0] != "%":
            tokens.append(match[0])
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _invalid(line_number: int, cause: object) -> InputError:
    return InputError(f"line {line_number:,} is not valid ARFF: {str(cause).rstrip('.')}.")


def _declarations(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """Each runs from one keyword to the next, over however many lines, until @data."""
    start, words = 0, list[str]()
    for number, line in lines:
        if not words and not line.startswith("@"):  # a comment without its mark
            continue
        try:
            tokens = ["@relation"] if line[:9].lower() == "@relation" else _tokens(line)
        except InputError as error:
            raise _invalid(number, error) from None
        in_list = "{" in words[2:3] and words[-1] != "}"
        if tokens and tokens[0].startswith("@"):
            keyword = tokens[0].lower()
            if not in_list or keyword in ("@attribute", "@data"):
                if words:
                    yield start, words
                if keyword == "@data":
                    return
                start, words = number, []
        words += [token for token in tokens if token != ","]
    raise InputError("it is not valid ARFF: there is no @data line.")


def _attribute(words: list[str]) -> _Attribute:
    if len(words) < 2:
        raise InputError("an attribute needs a name and a type")
    name, kind = _unquoted(words[0]), words[1].lower()
    if kind == "{":
        if "}" not in words[2:]:
            raise InputError(f"the values of {shown(name)} have no closing brace")
        values = dict.fromkeys(map(_unquoted, words[2 : words.index("}", 2)]))
        return _Attribute(name, "nominal", {value: code for code, value in enumerate(values)})
    if _NUMERIC.match(kind):
        return _Attribute(name, "numeric")
    if kind in ("string", "date"):
        return _Attribute(name, "string", {"": 0})  # what a sparse row leaves out
    if kind == "relational":
        raise InputError(f"{shown(name)} is relational, which a flat table cannot hold")
    raise InputError(f"{shown(name)} has the unknown type {shown(words[1])}")


def _header(lines: Lines) -> tuple[list[_Attribute], list[str]]:
    """The attributes, and the names of those that are declared as outputs."""
    attributes: list[_Attribute] = []
    outputs: list[str] = []
    for number, (keyword, *words) in _declarations(lines):
        try:
            if keyword.lower() == "@attribute":
                attributes.append(_attribute(words))
            elif keyword.lower() in ("@output", "@outputs"):
                outputs += map(_unquoted, words)
            elif keyword.lower() not in ("@relation", "@input", "@inputs"):
                raise InputError(f"{shown(keyword)} is not a keyword")
        except InputError as error:
            raise _invalid(number, error) from None
        require_shape(0, len(attributes))
    if not attributes:
        raise InputError("it is not valid ARFF: it declares no attribute.")
    return attributes, outputs


def _without_weight(tokens: list[str]) -> tuple[list[str], bool]:
    """The row's own tokens, and whether a weight other than 1 followed them."""
    if len(tokens) < 4 or (tokens[-3], tokens[-1]) != ("{", "}"):
        return tokens, False
    return tokens[: -4 if tokens[-4] == "," else -3], not re.fullmatch(r"1(\.0*)?", tokens[-2])


def _dense_row(tokens: list[str], readers: list[Callable[[str], float]]) -> list[float]:
    values = [token for token in tokens if token != ","]
    if len(values) < len(readers):  # nothing between two commas is a missing value
        pairs = zip([",", *tokens], [*tokens, ","], strict=True)
        values = [_MISSING if b == "," else b for a, b in pairs if b != "," or a == ","]
    if len(values) != len(readers):
        found, declared = counted(len(values), "value"), counted(len(readers), "attribute")
        raise InputError(f"it has {found} for {declared}")
    return [read(value) for read, value in zip(readers, values, strict=True)]


def _sparse_row(tokens: list[str], readers: list[Callable[[str], float]]) -> "array[float]":
    entries = [token for token in tokens[1:-1] if token != ","]
    if tokens[-1] != "}" or len(entries) % 2:
        raise InputError("a sparse row is pairs of an index and a value, in braces")
    row = array("d", bytes(8 * len(readers)))
    for index, token in zip(entries[::2], entries[1::2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(readers):
            raise InputError(f"no attribute has the index {shown(index)}")
        row[int(index)] = readers[int(index)](token)
    return row


def _rows(lines: Lines, attributes: list[_Attribute]) -> tuple[Floats, int]:
    """A matrix of the values, and how many rows carry a weight."""
    readers: list[Callable[[str], float]] = [attribute.value for attribute in attributes]
    values, weighted = array("d"), 0
    for number, line in lines:
        try:
            plain = len(line) < 100_000 and not _NEEDS_TOKENS.search(line)
            tokens = line.replace(",", " , ").split() if plain else _tokens(line)
            tokens, has_weight = _without_weight(tokens)
            read_row = _sparse_row if tokens[:1] == ["{"] else _dense_row
            values.extend(read_row(tokens, readers))
        except InputError as error:
            raise _invalid(number, error) from None
        weighted += has_weight
    if not values:
        raise InputError("it has column names but no rows of data.")
    return np.frombuffer(values).reshape(-1, len(attributes)), weighted


def _class_place(attributes: list[_Attribute], outputs: list[str], last_cells: Array) -> int | None:
    """As in Weka the last attribute is the class, unless another is called so or it names rows."""
    nominal = [place for place, each in enumerate(attributes) if each.type == "nominal"]
    named = [place for place in nominal if attributes[place].name in outputs]
    named = named or [place for place in nominal if name_rank(attributes[place].name) == 2]
    if named:
        return named[-1]
    last = attributes[-1]
    is_class = last.type == "nominal" and not marks_split(last.name, last.codes)
    if is_class and not name_rank(last.name):
        is_class = not names_rows(last.name, last_cells.astype(object))
    return len(attributes) - 1 if is_class else None


def _quantity_place(
    attributes: list[_Attribute], outputs: list[str], table: RawTable
) -> int | None:
    """The output or the last attribute, if it is a quantity and no other is named like a class."""
    names = [each.name for each in attributes]
    place = next((at for at, name in enumerate(names) if name in outputs), len(names) - 1)
    values, rivals = table.columns[place], names[:place] + names[place + 1 :]
    if values.dtype != float or not rivals or any(map(name_rank, rivals)):
        return None
    return place if is_quantity(Column(names[place], "number", values)) else None


def read_arff(text: str, most_rows: int | None, progress: Progress) -> RawTable:
    lines = numbered_lines(text, "%")
    attributes, outputs = _header(lines)
    rows = list(islice(lines, most_rows or MOST_ROWS + 1))
    require_shape(len(rows), len(attributes))  # before a few sparse bytes become a large matrix
    matrix, weighted = _rows(reported(rows, progress), attributes)
    pairs = list(zip(attributes, matrix.T, strict=True))
    require_bytes(sum(each.characters(values) for each, values in pairs), unpacked=True)
    table = RawTable(
        [tidy(each.name) for each in attributes], [each.column(values) for each, values in pairs]
    )
    table.declared = {i: "category" for i, each in enumerate(attributes) if each.type == "nominal"}
    if (place := _class_place(attributes, outputs, table.columns[-1])) is not None:
        table.declared[place] = "class"
        table.literal.add(place)
    elif (place := _quantity_place(attributes, outputs, table)) is not None:
        table.declared[place] = "quantity"
    if weighted:
        text = f"The weights of {counted(weighted, 'row')} are ignored: every row counts once."
        table.notices.append(Notice(text))
    return table
