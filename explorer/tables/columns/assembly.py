"""A raw table as a data set: each column gets its kind, and one becomes the target."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.core.dataset import LARGEST_VALUE, Column, new_dataset, quantity_dataset, strings
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress
from explorer.core.targets import Task
from explorer.core.wording import exact, listed
from explorer.tables.columns.class_names import class_names_of, likely_typos, rows_without_a_class
from explorer.tables.columns.kinds import (
    holds_numbers,
    is_predictions,
    names_rows,
    number_kind,
    text_kind,
)
from explorer.tables.columns.labels import LabelGuess, guess_label
from explorer.tables.columns.missing import blanked, spellings_for
from explorer.tables.columns.numerals import (
    MISSING_TEXT,
    Notation,
    guess_notation,
    is_missing_number,
    number,
    parse_numbers,
    without_unit,
)
from explorer.tables.columns.one_hot import OneHot, one_hot_groups
from explorer.tables.columns.quantities import is_quantity, not_a_number
from explorer.tables.columns.spellings import with_one_spelling
from explorer.tables.limits import require_shape
from explorer.tables.options import NO_LABEL, Reading, ReadOptions
from explorer.tables.quoting import how_to_choose, shown
from explorer.tables.raw import CELL, RawTable, cells_of, distinct_names, tidy

_MOST_COLUMN_NOTICES = 5


def _texts(cells: list[str], missing: frozenset[str] = frozenset()) -> Array:
    tidied = {cell: "" if (text := tidy(cell)) in missing else text for cell in set(cells)}
    return strings([tidied[cell] for cell in cells])


def _strays(raw: Array, values: Floats) -> list[tuple[str, int]]:
    """The cells that are neither usable numbers nor missing, each with its row from 1."""
    unread = np.flatnonzero(~(np.abs(values) <= LARGEST_VALUE))
    cells = zip(cells_of(raw[unread]), (unread + 1).tolist(), strict=True)
    return [(cell.strip(), row) for cell, row in cells if not is_missing_number(cell)]


def _numbers(name: str, raw: Array, values: Floats) -> tuple[Column, Notice | None]:
    usable = np.abs(values) <= LARGEST_VALUE
    strays = [f"{shown(cell)} in row {row}" for cell, row in _strays(raw, values)]
    column = Column(name, "number", np.where(usable, values, np.nan))
    if not strays:
        return column, None
    verdict = (
        "is not a usable number and counts" if len(strays) == 1 else "are not numbers and count"
    )
    return column, Notice(f"In {name!r}, {listed(strays, most=3)} {verdict} as missing.", "import")


def _without_words(raw: Array, words: set[str]) -> Array:
    """The cells with these words emptied, so that they do not hide a column of numbers."""
    if not words or raw.dtype != CELL:
        return raw
    named = np.isin(np.strings.strip(raw), np.array(list(words), dtype=CELL))
    return np.where(named, np.array("", dtype=CELL), raw)


def _column(
    table: RawTable, place: int, name: str, options: ReadOptions, notation: Notation
) -> tuple[Column, Notice | None]:
    """The kind is the user's choice, else what the file declares, else a guess."""
    role = options.kinds.get(name) or table.declared.get(place)
    kind = "category" if role == "class" else "number" if role == "quantity" else role
    raw = _without_words(table.columns[place], spellings_for(name, options.na_values))
    cells = without_unit(cells_of(raw)) if raw.dtype == CELL else None
    if kind == "number" or (kind is None and (cells is None or holds_numbers(cells, notation))):
        values = raw if cells is None else parse_numbers(cells, notation)
        kind = kind or number_kind(table.names[place], values, place, table.names)
        if kind == "number":
            return _numbers(name, raw, values)
    texts = _texts(cells_of(raw), frozenset() if place in table.literal else MISSING_TEXT)
    # A typed format says that a column holds words, but has no type for the names of the rows.
    type_alone = role in ("category", "text") and place not in table.literal
    if type_alone and name not in options.kinds and names_rows(name, texts):
        kind = "identifier"
    return Column(name, kind or text_kind(table.names[place], texts), texts), None


def _named(wanted: str, names: list[str]) -> str:
    """A name as typed on a command line may differ in letter case."""
    alike = [name for name in names if name.casefold() == tidy(wanted).casefold()]
    if wanted in names or len(alike) == 1:
        return wanted if wanted in names else alike[0]
    known = listed([shown(name) for name in names], most=12)
    raise InputError(f"there is no column {wanted!r}; the columns are {known}.")


def _label(
    table: RawTable, columns: list[Column], groups: list[OneHot], options: ReadOptions
) -> LabelGuess:
    wanted = options.label
    if wanted == NO_LABEL:
        return LabelGuess(None)
    if wanted:
        names = [column.name for column in columns] + [group.name for group in groups]
        return LabelGuess(_named(wanted, names))
    for place, role in table.declared.items():
        if role == "class" or (role == "quantity" and options.task != "classify"):
            return LabelGuess(columns[place].name)
    among = None if table.class_among is None else {columns[i].name for i in table.class_among}
    unmarked = [column for place, column in enumerate(columns) if place not in table.literal]
    if among is None and table.image_shape:
        return LabelGuess(None)
    return guess_label(unmarked, groups, among, options.task)


def _task(table: RawTable, place: int, column: Column, options: ReadOptions) -> Task:
    """The user's choice, else what the file declares, else what the values suggest."""
    declared = table.declared.get(place) == "quantity"
    return options.task or ("regress" if declared or is_quantity(column) else "classify")


def _quantity(
    table: RawTable, place: int, name: str, options: ReadOptions, notation: Notation
) -> Column:
    """Unlike a feature, a target with a stray word is refused: its rows would drop out unseen."""
    column, _ = _column(table, place, name, replace(options, kinds={name: "number"}), notation)
    raw = _without_words(table.columns[place], spellings_for(name, options.na_values))
    for cell, row in _strays(raw, column.values):
        raise not_a_number(name, cell, row)
    return blanked(column, options.na_values)


def _classes(
    table: RawTable, place: int, name: str, options: ReadOptions
) -> tuple[list[str], list[Notice]]:
    column = Column(name, "category", _texts(cells_of(table.columns[place])))
    column = blanked(column, options.na_values)
    if place in table.literal:
        return column.values.tolist(), []
    names, notices = class_names_of(column.values.tolist())
    column, joined = _spelt_alike(table, place, replace(column, values=strings(names)))
    return column.values.tolist(), notices + joined


def _spelt_alike(table: RawTable, place: int, column: Column) -> tuple[Column, list[Notice]]:
    """Categories that the file declares are left as they are."""
    if column.kind != "category" or place in table.declared or table.keeps_spellings:
        return column, []
    return with_one_spelling(column)


def _with_documents(columns: list[Column], chosen: set[str]) -> list[Column]:
    """Single words, such as surnames, are documents when there is nothing else to learn from."""
    features = [column for column in columns if not is_predictions(column.name)]
    if not features or features[-1].name in chosen:
        return columns
    *others, last = features
    if last.kind != "identifier" or any(column.kind != "identifier" for column in others):
        return columns
    return [replace(column, kind="text") if column is last else column for column in columns]


def _notation(table: RawTable, options: ReadOptions) -> Notation:
    if options.decimal:
        return Notation(options.decimal, strict=True)
    if table.separator is None:  # the numbers of a sheet or of JSON always arrive with a point
        return Notation()
    places = range(len(table.columns))
    numeric = [table.columns[i] for i in places if table.declared.get(i, "number") == "number"]
    return guess_notation(numeric, table.separator, table.marks)


def assemble(table: RawTable, title: str, options: ReadOptions, progress: Progress) -> Reading:
    require_shape(len(table.columns[0]), len(table.columns))
    names = distinct_names(table.names)
    notation = _notation(table, options)
    columns: list[Column] = []
    strays: dict[str, Notice] = {}
    respellings: dict[str, list[Notice]] = {}
    for place, name in enumerate(names):
        progress(place / len(names))
        column, notice = _column(table, place, name, options, notation)
        column, respellings[name] = _spelt_alike(table, place, blanked(column, options.na_values))
        columns.append(column)
        if notice:
            strays[name] = notice

    notices, doubts = list(table.notices), list(table.doubts)
    groups = [] if table.class_among or table.literal else one_hot_groups(columns)
    label = _label(table, columns, groups, options)
    class_names, quantity = [""] * len(table.columns[0]), None
    if group := next((group for group in groups if group.name == label.name), None):
        columns = [column for column in columns if column not in group.members]
        class_names = group.column().values.tolist()
        notices.append(group.notice())
    elif label.name is not None:
        place = names.index(label.name)
        task = _task(table, place, columns.pop(place), options)
        strays.pop(label.name, None)
        del respellings[label.name]
        if task == "regress":
            quantity = _quantity(table, place, label.name, options, notation)
        else:
            class_names, remarks = _classes(table, place, label.name, options)
            notices += remarks
    identifiers = (names[i] for i, role in table.declared.items() if role == "identifier")
    columns = _with_documents(columns, {*options.kinds, *identifiers})

    notices += list(strays.values())[:_MOST_COLUMN_NOTICES]
    if more := [repr(name) for name in strays][_MOST_COLUMN_NOTICES:]:
        notices.append(Notice(f"Cells that are not numbers are also in {listed(more)}.", "import"))
    notices += [notice for each in respellings.values() for notice in each][:_MOST_COLUMN_NOTICES]
    notices += label.notices
    data = new_dataset(title, columns, label.name, class_names)
    data = data if quantity is None else quantity_dataset(title, columns, quantity)
    doubts += filter(None, [label.doubt(how_to_choose("--label"), data.target.task)])
    if notation.unproven:
        value = exact(number(notation.unproven, notation.decimal) or 0)
        doubts.append(
            f"{shown(notation.unproven)} is read as {value}, but nothing in the table shows "
            "whether its mark separates decimals or thousands; choose the decimal mark "
            f"{how_to_choose('--decimal')}."
        )
    data = replace(data, notices=(*notices, *rows_without_a_class(data), *likely_typos(data)))
    data = replace(data, image_shape=table.image_shape)
    resolved = replace(
        options,
        separator=table.separator,
        decimal=notation.decimal if table.header is not None else None,
        skip_rows=table.skip_rows,
        header=table.header,
        label=label.name or NO_LABEL,
        kinds={column.name: column.kind for column in columns},
        sheet=table.sheet,
        encoding=table.encoding,
        unnamed=table.unnamed,
    )
    progress(1.0)
    return Reading(
        data, resolved, (*names, *(group.name for group in groups)), table.sheets, tuple(doubts)
    )
