"""A second table, brought to the column names, kinds and classes of a first one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from explorer.core.arrays import Array
from explorer.core.dataset import Column, Dataset, Kind, new_dataset
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress
from explorer.core.wording import counted, exact, listed
from explorer.tables.columns.assembly import assemble
from explorer.tables.columns.class_names import likely_typos
from explorer.tables.columns.kinds import holds_numbers, is_named_as_documents, is_predictions
from explorer.tables.columns.labels import name_rank
from explorer.tables.columns.missing import spellings_for
from explorer.tables.columns.numerals import (
    Notation,
    guess_notation,
    is_missing_number,
    number,
    parse_numbers,
    without_unit,
)
from explorer.tables.columns.quantities import cut_into_classes, cuts_of
from explorer.tables.columns.spellings import respelt
from explorer.tables.formats.sheet_names import is_test_name
from explorer.tables.options import NO_LABEL, ReadOptions
from explorer.tables.quoting import shown
from explorer.tables.raw import CELL, RawTable, cells_of, distinct_names, tidy

_UNNAMED = re.compile(r"column (\d+)")
_SPARSE_FEATURE = re.compile(r"feature \d+")
_SAMPLE_SIZE = 200
_CLOSE = 0.25  # misfits that differ by less settle nothing


def _plain(name: str) -> str:
    """Equal for 'cod', 'Cod' and 'cod.', and for '1', '+1' and '1.0'."""
    name = tidy(name).casefold().removesuffix(".")
    return name if (value := number(name, ".")) is None else exact(value)


def _names(first: Dataset) -> list[str]:
    return [column.name for column in first.columns] + ([first.label] if first.label else [])


def _sample(raw: Array) -> list[str]:
    cells = cells_of(raw[:: len(raw) // _SAMPLE_SIZE + 1])
    return [cell for cell in cells if cell.strip() not in ("", "?")]


def _unknown_share(cells: list[str], known: set[str]) -> float:
    return sum(_plain(cell) not in known for cell in cells) / len(cells) if cells else 0.5


def second_thoughts(table: RawTable, first: Dataset, options: ReadOptions) -> ReadOptions:
    """The options to read the file again with, where the first table shows a guess to be wrong."""
    tests = [name for name in table.sheets if is_test_name(name)]
    if tests and table.sheet not in tests:
        return replace(options, sheet=tests[0])
    names = {name.casefold() for name in _names(first)}
    top = table.names if table.header else [tidy(cells_of(raw[:1])[0]) for raw in table.columns]
    naming = 2 * sum(cell.casefold() in names for cell in top) > len(top)
    if table.header is False and naming and len(set(top)) == len(top) and len(table.columns[0]) > 1:
        return replace(options, header=True, skip_rows=table.skip_rows)
    if table.header and not any(cell.casefold() in names for cell in top):
        known = {_plain(style.name) for style in first.classes}
        for column in first.select(first.names("category")):
            known |= set(map(_plain, set(column.values)))
        is_name = any(name_rank(cell) or is_named_as_documents(cell) for cell in top)
        is_document = len(top) == 1 and first.text_column is not None
        if not is_name and (is_document or (known - {""}) & set(map(_plain, top))):
            return replace(options, header=False, skip_rows=table.skip_rows)
    return options


@dataclass(frozen=True)
class _Order:
    """Columns of the first table, and where among them the class stands, if anywhere."""

    misfit: float
    columns: Sequence[Column]
    class_place: int | None


def _misfit(cells: list[str], column: Column) -> float:
    """From 0 for cells like the column's own, to about 1 for those that it could never hold."""
    present = column.values[~column.missing()]
    if column.kind == "category":
        return _unknown_share(cells, set(map(_plain, set(present))))
    if column.kind != "number" or not len(present) or not cells:
        return 0.0
    values = parse_numbers(without_unit(cells), Notation())
    low, high = present.min(), present.max()
    margin = (high - low) / 2
    inside = values[(values >= low - margin) & (values <= high + margin)]
    shift = abs(inside.mean() - present.mean()) / (high - low) if len(inside) and margin else 0
    return float(1 - len(inside) / len(values) + min(shift, 1))


def _orders(
    samples: list[list[str]], columns: Sequence[Column], first: Dataset
) -> Iterator[_Order]:
    if len(samples) not in (len(columns), len(columns) + bool(first.label)):
        return
    before = [0.0, *accumulate(map(_misfit, samples, columns))]
    if len(samples) == len(columns):
        yield _Order(before[-1], columns, None)
        return
    after = [0.0, *accumulate(map(_misfit, samples[::-1], columns[::-1]))][::-1]
    classes = {_plain(style.name) for style in first.classes}
    numbered = _UNNAMED.fullmatch(first.label or "")
    for place, cells in enumerate(samples):
        # Between equals: where the first table has its class, if its name tells; else at an end.
        as_in_first = numbered is not None and int(numbered[1]) == place + 1
        unlikely = -1.0 if as_in_first else 0 if place == len(columns) else 0.2 if place else 0.1
        strange = (
            _unknown_share(cells, classes) if classes else _misfit(cells, first.label_column())
        )
        misfit = before[place] + after[place] + 2 * strange + unlikely
        yield _Order(misfit, columns, place)


def _name_by_place(table: RawTable, first: Dataset) -> None:
    columns = list(first.columns)
    if all(_UNNAMED.fullmatch(column.name) for column in columns):  # as they stood in the file
        columns.sort(key=lambda column: int(column.name.split()[1]))
    features = [column for column in columns if column.kind != "identifier"]
    samples = list(map(_sample, table.columns))
    orders = list(_orders(samples, columns, first))
    if len(features) < len(columns):
        orders += _orders(samples, features, first)
    if not orders:
        raise InputError(
            f"its {counted(len(samples), 'column')} must be matched by position, because names "
            f"are missing, but {first.name} has {len(columns):,} besides the class."
        )
    best, *others = sorted(orders, key=lambda order: order.misfit)
    had_names, table.names = any(table.names), [column.name for column in best.columns]
    if best.class_place is not None:
        table.names.insert(best.class_place, first.label or "")
    if had_names or not all(map(_UNNAMED.fullmatch, table.names[: len(best.columns)])):
        names = listed([shown(name) for name in table.names])
        table.notices.append(Notice(f"The columns are matched by position, and taken as {names}."))
    if others and others[0].misfit - best.misfit < _CLOSE:
        table.doubts.append(
            "The columns would fit in another order too; add a row of column names to be sure."
        )


def _name_by_name(table: RawTable, first: Dataset) -> None:
    """Names match in any letter case, unless two differ by case alone."""
    exact_names = set(_names(first))
    alike: dict[str, list[str]] = {}
    for name in exact_names - set(table.names):
        alike.setdefault(name.casefold(), []).append(name)
    table.names = distinct_names(table.names)
    for place, name in enumerate(table.names):
        if name not in exact_names and len(alike.get(name.casefold(), ())) == 1:
            table.names[place] = alike.pop(name.casefold())[0]
    if not first.label or first.label in table.names:
        return
    classes = {_plain(style.name) for style in first.classes}
    for place, name in reversed(list(enumerate(table.names))):
        cells = _sample(table.columns[place])
        if name in exact_names or is_predictions(name) or _unknown_share(cells, classes) >= 0.2:
            continue
        table.names[place] = first.label
        table.notices.append(Notice(f"{shown(name)} is taken as the class column."))
        return


def _join_one_hot(table: RawTable, first: Dataset) -> None:
    """Where the first table's classes are named after columns, and this one has those columns."""
    names = distinct_names(table.names)
    classes = {style.name for style in first.classes} - set(_names(first))
    places = [place for place, name in enumerate(names) if name in classes]
    if len(places) < 2 or not first.label or first.label in names:
        return
    labels = np.full(len(table.columns[0]), "", dtype=CELL)
    for place in places:
        hot = [_plain(cell) in ("1", "true") for cell in cells_of(table.columns[place])]
        labels[hot] = names[place]
    table.names = names
    table.keep([place for place in range(len(names)) if place not in places])
    table.names.append(first.label)
    table.columns.append(labels)


def _add_unused_features(table: RawTable, first: Dataset) -> None:
    """A sparse file is only as wide as the last feature that it uses."""
    own, known = set(table.names), set(_names(first))
    for name in first.names("number"):
        if _SPARSE_FEATURE.fullmatch(name) and name not in own:
            table.names.append(name)
            table.columns.append(np.zeros(len(table.columns[0])))
    if extra := [name for name in table.names[1:] if name not in known]:
        names = listed([shown(name) for name in extra], most=3)
        table.notices.append(Notice(f"{first.name} never uses {names}, so no model does."))
    if np.isnan(table.columns[0]).all():  # no line has a label
        table.keep(range(1, len(table.columns)))
        table.class_among = None


def _kinds(table: RawTable, first: Dataset, na_values: Sequence[str]) -> dict[str, Kind]:
    """Words where numbers belong stay words, to be refused if the column is in use."""
    kinds = {column.name: column.kind for column in first.columns}
    for name, raw in zip(table.names, table.columns, strict=True):
        if kinds.get(name) == "number":
            named = spellings_for(name, na_values)
            cells = [cell for cell in _sample(raw) if cell.strip() not in named]
            cells = without_unit([cell for cell in cells if not is_missing_number(cell)])
            if cells and np.isnan(parse_numbers(cells, Notation())).all():
                kinds[name] = "category"
    return kinds


def _by_plain_form(names: Iterable[str]) -> dict[str, list[str]]:
    known: dict[str, list[str]] = {}
    for name in names:
        known.setdefault(_plain(name), []).append(name)
    return known


def _with_categories_of(first: Dataset, column: Column) -> Column:
    """The column with its categories spelt as in the first table."""
    if column.kind != "category" or column.name not in first.names("category"):
        return column
    known = _by_plain_form(set(first.column(column.name).values) - {""})
    matches = {text: known.get(_plain(text), []) for text in set(column.values)}
    return respelt(column, {text: own[0] for text, own in matches.items() if len(own) == 1})


def _with_classes_of(first: Dataset, data: Dataset) -> Dataset:
    known = _by_plain_form(style.name for style in first.classes)
    names = [style.name for style in data.classes]
    dotted = all(name.endswith(".") for name in names)
    dotted = dotted and not any(style.name.endswith(".") for style in first.classes)
    renamed = {}
    for name in names:
        matches = known.get(_plain(name), [])
        meant = matches[0] if len(matches) == 1 else name.removesuffix(".") if dotted else name
        if meant != name and name not in matches:
            renamed[name] = meant
    if not renamed:
        return data
    old, new = next(iter(renamed.items()))
    said = f"Classes are spelt as in {first.name}: {shown(old)} is read as {shown(new)}."
    class_names = [renamed.get(name, name) for name in data.class_names()]
    notices = (*data.notices, Notice(said))
    return new_dataset(data.name, data.columns, data.label, class_names, notices)


def _has_numbers(table: RawTable, name: str | None) -> bool:
    if name not in table.names:
        return False
    return holds_numbers(_sample(table.columns[table.names.index(name)]), Notation())


def assemble_like(
    first: Dataset, first_options: ReadOptions, table: RawTable, title: str, progress: Progress
) -> Dataset:
    if table.sparse:
        _add_unused_features(table, first)
    _join_one_hot(table, first)
    own = {name.casefold() for name in table.names if name}
    features = [column.name for column in first.columns]
    shares_names = any(name.casefold() in own for name in features)
    # An array file names its vector of classes, but not the columns of its matrix.
    nameless = 2 * sum(map(bool, table.names)) <= len(table.names) and not table.header
    if not shares_names and (nameless or all(map(_UNNAMED.fullmatch, features))):
        _name_by_place(table, first)
    else:
        _name_by_name(table, first)
    unsettled = table.separator and guess_notation(table.columns, table.separator).unproven
    cuts = cuts_of(first) if _has_numbers(table, first.label) else []
    options = ReadOptions(
        decimal=first_options.decimal if unsettled else None,
        label=first.label if first.label in table.names else NO_LABEL,
        kinds=_kinds(table, first, first_options.na_values),
        na_values=first_options.na_values,
        task="regress" if cuts else first.target.task,
    )
    table.keeps_spellings = True
    reading = assemble(table, title, options, progress)
    # A class of one row is no sign of a typo in a short table.
    idle = likely_typos(reading.data)
    notices = [notice for notice in reading.data.notices if notice not in idle]
    notices += map(Notice, reading.doubts)
    columns = tuple(_with_categories_of(first, column) for column in reading.data.columns)
    data = replace(reading.data, columns=columns, notices=tuple(notices))
    if data.label is None:
        data = replace(data, labels=first.target.blank(len(data)))
    return cut_into_classes(data, cuts) if cuts else _with_classes_of(first, data)
