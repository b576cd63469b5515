"""Text with a separator, as rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.tables.cells.dialect import WIDE_GAP, aligned_width_of, guess_quote_mark, lines_of
from explorer.tables.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, require_line, require_shape
from explorer.tables.quoting import one_line

_CHARACTERS_PER_REPORT = 200_000

csv.field_size_limit(MOST_BYTES)  # a document may be longer than the module's 128 KB


def refuse_too_many_lines(text: str) -> None:
    """Without quotes a line is a row, so an overlong file need not be parsed to be refused."""
    if text.count("\n") > MOST_ROWS and '"' not in text:
        filled = sum(1 for _ in islice(re.finditer(r"\n *[\w+.-]", text), 2 * MOST_ROWS))
        require_shape(filled - 100, 0)  # titles and notes are lines, but not rows


@cache
def _cell_pattern(separator: str, quote: str) -> re.Pattern[str]:
    """A cell: in quotes with "" inside, in quotes with \\" inside, or up to the next separator."""
    edge = re.escape(separator)
    end = f"{quote}(?= |$)" if separator == " " else f"{quote} *(?={edge}|$)"
    doubled = f"{quote}((?:[^{quote}]|{quote}{quote})*+){end}"
    escaped = rf"{quote}((?:[^{quote}\\]|\\.)*+){end}"
    return re.compile(f"(?<![^{edge}]) *+(?:{doubled}|{escaped}|([^{edge}]+))")


def _well_quoted(line: str, separator: str, quote: str) -> str:
    """The line as valid CSV. A quote that does not close at a cell's end is ordinary text."""

    def requoted(cell: re.Match[str]) -> str:
        doubled, escaped, plain = cell.groups("")
        inside = doubled or escaped.replace("\\" + quote, quote) or plain
        return quote + (inside if doubled else inside.replace(quote, 2 * quote)) + quote

    return _cell_pattern(separator, quote).sub(requoted, line.rstrip("\r\n"))


def _reader(lines: Iterable[str], separator: str, quote: str) -> Iterator[list[str]]:
    return csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )


def split_line(line: str, separator: str) -> list[str]:
    """The cells of a line that was itself a cell."""
    require_line(line, separator)
    line = " ".join(line.split() if separator == " " else re.split(r"[\r\n]+", line))
    return next(
        _reader([_well_quoted(line, separator, '"') if '"' in line else line], separator, '"')
    )


def _spaced(line: str, aligned_width: int | None, quote: str) -> str:
    """A line of space-separated text as the csv module can read it."""
    line = line.replace("\xa0", " ").strip()  # as copied from a web page
    if aligned_width and quote not in line and len(cells := WIDE_GAP.split(line)) == aligned_width:
        line = " ".join(quote + cell + quote for cell in cells)
    return line.replace("\t", " ") + "\n"


def split_rows(text: str, separator: str, progress: Progress) -> Iterator[list[str]]:
    """Every row, blank ones too."""
    quote = guess_quote_mark(text, separator)
    aligned = aligned_width_of(text) if separator == " " else None
    separators = " \t\xa0" if separator == " " else separator
    position = latest = reported = broken_until = 0

    def feed() -> Iterator[str]:
        nonlocal position, latest
        for line in lines_of(text, position):
            latest, position = position, position + len(line)
            if position - latest > MOST_COLUMNS:
                require_line(line, separators)
            if separator == " ":
                line = _spaced(line, aligned, quote)
            yield _well_quoted(line, separator, quote) if latest < broken_until else line

    while position < len(text):
        start = position
        try:
            for row in _reader(feed(), separator, quote):
                yield row
                start = position
                if position > reported + _CHARACTERS_PER_REPORT:
                    reported = position
                    progress(position / len(text))
        except csv.Error as error:
            if start < broken_until:
                raise InputError(f"it is not valid CSV ({one_line(error)}).") from None
            # All the lines that a stray quote ran over are mended, so that none is read thrice.
            position, broken_until = start, max(latest, start + 1)
