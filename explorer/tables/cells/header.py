"""Where among the first rows the table starts, and whether it starts with column names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from explorer.tables.cells.dialect import COMMENT_MARKS
from explorer.tables.cells.numeric_header import judge_first_row
from explorer.tables.columns.kinds import is_named_as_documents
from explorer.tables.columns.labels import name_rank
from explorer.tables.columns.numerals import is_missing_number, is_number
from explorer.tables.quoting import how_to_choose, shown

Row = list[str]
_UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?m[²³23]?|[km]?g|m?[sl]|%|°[CF]?|years?|days?")
_MOST_TITLE_ROWS = 40
_ROWS_TO_JUDGE_BY = 30


def filled(row: Row) -> int:
    return len(row) - list(map(str.strip, row)).count("")


def is_comment(row: Row) -> bool:
    return bool(row) and row[0].startswith(COMMENT_MARKS)


@dataclass(frozen=True)
class Outline:
    """What the data rows look like."""

    width: int
    usually_filled: int
    numeric: tuple[int, ...]  # the columns that hold mostly numbers
    wordy: tuple[int, ...]  # the columns that hold mostly sentences

    def count(self, row: Row) -> tuple[int, int]:
        """How many words, and how many numbers, the row has where numbers belong."""
        cells = [row[i] for i in self.numeric if i < len(row) and not is_missing_number(row[i])]
        numbers = sum(map(is_number, cells))
        return len(cells) - numbers, numbers

    def is_wide_enough(self, row: Row) -> bool:
        return 2 * filled(row) > self.usually_filled


def outline_of(rows: Sequence[Row], separator: str | None) -> Outline:
    """Judged by the last rows given, which lie below any title."""
    rows = [row for row in rows if filled(row)]
    rows = [row for row in rows if not is_comment(row)] or rows
    lengths = Counter(map(len, reversed(rows)))
    width, votes = lengths.most_common(1)[0]
    if (
        len(rows[0]) == 2 < max(lengths)
        and separator in (",", ";")
        and any(map(name_rank, rows[0]))
    ):
        wordy = [index for index, name in enumerate(rows[0]) if is_named_as_documents(name)]
        if wordy:  # sentences typed without quotes, most of them with the separator inside
            return Outline(2, 2, (), tuple(wordy))
    if separator == "\t":  # tabs may be repeated to line the columns up
        fewer, more_votes = Counter(map(filled, reversed(rows))).most_common(1)[0]
        if more_votes == len(rows) > votes:
            width, rows = fewer, [[cell for cell in row if cell.strip()] for row in rows]
    regular = [row for row in rows if len(row) == width]
    regular = regular[len(regular) // 3 or int(len(regular) > 1) :][-_ROWS_TO_JUDGE_BY:]
    numeric, wordy = [], []
    for index, column in enumerate(zip(*regular, strict=True)):
        cells = [cell for cell in column if not is_missing_number(cell)]
        if cells and 2 * sum(map(is_number, cells)) >= len(cells):
            numeric.append(index)
        elif 2 * sum(len(cell.split()) > 2 for cell in cells) > len(cells):
            wordy.append(index)
    return Outline(width, median_low(map(filled, regular)), tuple(numeric), tuple(wordy))


def names_in(row: Row, outline: Outline) -> Row:
    """The row as column names, without the '# ' that NumPy puts before them."""
    if row and row[0] == "#" and len(row) > outline.width:
        return row[1:]
    return [re.sub(r"^# +(?=\S)(?!of )", "", cell) for cell in row[:1]] + row[1:]


@dataclass(frozen=True)
class TableStart:
    row: int  # the header's place, or else the first data row's
    header: bool
    doubt: str | None = None


def _could_be_names(row: Row, outline: Outline, separator: str | None) -> bool:
    names = names_in(row, outline)
    if separator == " " or is_comment(row):  # there, a sentence falls into cells too
        return outline.width - (not is_comment(row)) <= len(names) <= outline.width
    return outline.is_wide_enough(names)


def _start_without_numbers(
    rows: Sequence[Row], outline: Outline, separator: str | None
) -> TableStart:
    """Names do not recur in their columns, and are not sentences."""
    wide = [i for i, row in enumerate(rows) if _could_be_names(row, outline, separator)]
    place = next((i for i in wide if not is_comment(rows[i])), wide[0] if wide else 0)
    first, rest = rows[place], rows[place + 1 :]
    recurs = [
        bool(cell.strip()) and any(row[i].strip() == cell.strip() for row in rest if i < len(row))
        for i, cell in enumerate(first)
    ]
    if any(name_rank(cell) and not again for cell, again in zip(first, recurs, strict=True)):
        return TableStart(place, True)
    sentence = any(len(first[i].split()) > 3 for i in outline.wordy if i < len(first))
    return TableStart(place, not any(recurs) and not sentence)


def find_start(rows: Sequence[Row], outline: Outline, separator: str | None) -> TableStart:
    if not outline.numeric:
        return _start_without_numbers(rows, outline, separator)
    candidates: list[int] = []
    data: list[int] = []
    titles = 0
    for place, row in enumerate(rows):
        words, numbers = outline.count(names_in(row, outline))
        if words > numbers or (words == numbers > 0 and any(map(name_rank, row))):
            if _could_be_names(row, outline, separator):
                candidates.append(place)
        elif numbers and not (is_comment(row) and len(row) != outline.width):
            if outline.is_wide_enough(row) or not words:
                data.append(place)
            if filled(row) >= outline.usually_filled and not is_comment(row):
                break
        titles += bool(filled(row)) and not is_comment(row)
        if titles > _MOST_TITLE_ROWS:
            break
    if candidates:
        # A row of group names or of units has fewer different cells than the names have.
        def merit(place: int) -> tuple[bool, int, int, int]:
            names = {cell.strip() for cell in rows[place]} - {""}
            units = sum(bool(_UNIT.fullmatch(name)) for name in names)
            return not is_comment(rows[place]), len(names), -units, place

        return TableStart(max(candidates, key=merit), True)
    place = data[0] if data else 0
    verdict = judge_first_row(rows[place], rows[place + 1 :], outline.numeric)
    doubt = (
        f"The row that starts with {shown(rows[place][0])} is read as names, but may be data; "
        f"choose {how_to_choose('--header')}."
        if verdict == "probably names"
        else None
    )
    return TableStart(place, verdict != "data", doubt)
