"""The data rows of a table, brought to one width, without the rows that are not data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from explorer.core.errors import InputError, Notice
from explorer.core.wording import counted, listed
from explorer.tables.cells.header import Outline, Row, filled, is_comment
from explorer.tables.cells.resplitting import resplit
from explorer.tables.columns.numerals import is_missing_number
from explorer.tables.limits import require_filled
from explorer.tables.quoting import shown

RULE = re.compile(r"[\s:|+=-]*(---|===)[\s:|+=-]*")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)

_MOST_REMEMBERED = 1000


class DataRows:
    def __init__(self, outline: Outline, width: int, names: Row | None, separator: str | None):
        self._outline = outline
        self._width = width
        self._names = names
        self._separator = separator
        self._count = self._padding = 0
        self._first_cells: set[str] = set()
        self._left_out: list[str] = []
        self._mended: defaultdict[str, list[int]] = defaultdict(list)

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        last: Row | None = None  # held back, since only the last row can be a total
        for row in rows:
            plain = len(row) == self._width and row[0][-1:].isalnum() and row[-1] != ""
            if not plain or is_comment(row) or row == self._names:
                if len(row) < self._width and self._separator:
                    row = resplit(row, self._outline, self._separator)
                if self._is_not_data(row):
                    continue
                row = self._fitted(row)
            if last is not None:
                yield last
                if len(self._first_cells) < _MOST_REMEMBERED:
                    self._first_cells.add(last[0])
            last = row
            self._count += 1
        if last is not None and self._is_total(last):
            self._left_out.append(last[0])
        elif last is not None:
            yield last

    def every_row(self, rows: Iterable[Row]) -> Iterator[Row]:
        """All but empty lines, whatever they look like."""
        for row in filter(None, rows):
            yield row if len(row) == self._width else self._fitted(row)
            self._count += 1

    def _is_total(self, row: Row) -> bool:
        """Unless 'average', say, is a category that other rows have too."""
        named_so = bool(_TOTAL.fullmatch(row[0].strip())) and row[0] not in self._first_cells
        return named_so and bool(self._outline.numeric) and self._count > 3

    def _is_not_data(self, row: Row) -> bool:
        joined = "".join(row).strip()
        if not joined or RULE.fullmatch(joined):
            return True
        outline = self._outline
        if is_comment(row) and not is_missing_number(row[0]):
            # A document may start with a hashtag, and a spreadsheet's error value with '#'.
            hidden_number = 0 in outline.numeric and not re.match("#[A-Z/0]+[!?]$", row[0])
            if len(row) != self._width or hidden_number or filled(row) == 1 < self._width:
                return True
        lone = filled(row) == 1 and outline.usually_filled > 2
        is_note = lone and bool(row[0].strip()) and not outline.count(row)[1]
        is_note = is_note and (len(row) == 1 or outline.count(row)[0] > 0)
        if self._separator == " " and len(row) != self._width and len(outline.numeric) > 1:
            words, numbers = outline.count(row)
            is_note = words > numbers
        if is_note or (row == self._names and outline.numeric):
            self._left_out.append(" ".join(row).strip())
            return True
        return False

    def _fitted(self, row: Row) -> Row:
        width, surplus = self._width, len(row) - self._width
        if surplus < 0:
            self._mended["too few cells; the last ones count as missing"].append(self._count + 1)
            self._padding -= surplus
            cells = (self._count + 1) * width
            require_filled(cells - self._padding, cells)
            return row + [""] * -surplus
        if not filled(row[width:]):
            return row[:width]
        if self._separator == "\t" and filled(row) == width:
            return [cell for cell in row if cell.strip()]
        if self._separator in (",", ";") and len(self._outline.wordy) == 1 and width <= 3:
            text = self._outline.wordy[0]
            self._mended["separators outside quotes, kept in the text"].append(self._count + 1)
            end = text + surplus + 1
            return [*row[:text], f"{self._separator} ".join(row[text:end]), *row[end:]]
        raise InputError(
            f"row {self._count + 1:,} ({shown((self._separator or ' ').join(row))}) has "
            f"{len(row):,} cells where the others have {width:,}; "
            "a cell that holds the separator needs quotes."
        )

    def notices(self) -> list[Notice]:
        notices = [
            Notice(f"{counted(len(rows), 'row')} had {what}: {listed(rows)}.", "import")
            for what, rows in self._mended.items()
        ]
        if self._left_out:
            lines = listed([shown(line) for line in self._left_out], most=3)
            notices.append(Notice(f"Skipped as notes, totals or repeated names: {lines}."))
        return notices
