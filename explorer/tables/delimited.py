"""Text with a separator, as rows of cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from explorer.core.progress import Progress
from explorer.tables.dialect import WIDE_GAP, aligned_width_of, guess_quote_mark, lines_of
from explorer.tables.limits import MOST_BYTES, MOST_ROWS, require_shape

_CHARACTERS_PER_REPORT = 200_000

csv.field_size_limit(MOST_BYTES)  # a document may be longer than the module's 128 KB


def refuse_too_many_lines(text: str) -> None:
    """Without quotes a line is a row, so an overlong file need not be parsed to be refused."""
    if text.count("\n") > MOST_ROWS and '"' not in text:
        filled = sum(1 for _ in islice(re.finditer(r"\n *[\w+.-]", text), 2 * MOST_ROWS))
        require_shape(filled - 100, 0)  # titles and notes are lines, but not rows


def _split_loosely(line: str, separator: str, quote: str) -> list[str]:
    """A line that breaks the quoting rules: spaces after a quote, \\" for "", or a stray quote."""
    line = line.rstrip("\r\n")
    trimmed = line if separator == " " else line.replace(f"{quote} {separator}", quote + separator)
    with suppress(csv.Error):
        return next(
            csv.reader(
                [trimmed.rstrip(" ").replace("\\" + quote, 2 * quote)],
                delimiter=separator,
                quotechar=quote,
                skipinitialspace=True,
                strict=True,
            )
        )
    return line.split() if separator == " " else line.split(separator)


def _spaced(line: str, aligned_width: int | None, quote: str) -> str:
    """A line of space-separated text as the csv module can read it."""
    line = line.replace("\xa0", " ").strip()  # as copied from a web page
    if aligned_width and quote not in line and len(cells := WIDE_GAP.split(line)) == aligned_width:
        line = " ".join(quote + cell + quote for cell in cells)
    return line.replace("\t", " ") + "\n"


def split_rows(text: str, separator: str, progress: Progress) -> Iterator[list[str]]:
    """Every row, blank ones too. A quote that is never properly closed is ordinary text."""
    quote = guess_quote_mark(text, separator)
    aligned = aligned_width_of(text) if separator == " " else None
    position = reported = 0

    def feed() -> Iterator[str]:
        nonlocal position
        for line in lines_of(text, position):
            position += len(line)
            yield _spaced(line, aligned, quote) if separator == " " else line

    while position < len(text):
        start = position
        reader = csv.reader(
            feed(), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                yield row
                start = position
                if position > reported + _CHARACTERS_PER_REPORT:
                    reported = position
                    progress(position / len(text))
        except csv.Error:
            line = next(lines_of(text, start))
            position = start + len(line)
            yield _split_loosely(line, separator, quote)
