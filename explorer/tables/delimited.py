"""Text with a separator, as rows of cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from clevercsv import Detector

from explorer.core.progress import Progress
from explorer.tables.limits import MOST_BYTES, MOST_ROWS, require_shape
from explorer.tables.options import SEPARATORS

COMMENT_MARKS = ("#", "%", "//", "```")
# Not str.splitlines, which also breaks at characters that occur inside sentences.
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_SAMPLE_LINES = 80
_SAMPLE_CHARACTERS = 30_000
_CHARACTERS_PER_REPORT = 200_000

csv.field_size_limit(MOST_BYTES)  # a document may be longer than the module's 128 KB


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text, start))


def _sample(text: str, skip_rows: int) -> list[str]:
    lines = (line.strip(" \r\n") for line in islice(lines_of(text), skip_rows, None))
    wanted = (line for line in lines if line.strip() and not line.startswith(COMMENT_MARKS))
    sample: list[str] = []
    room = _SAMPLE_CHARACTERS
    for line in islice(wanted, _SAMPLE_LINES):
        if len(line) > room and len(sample) >= 3:
            break
        sample.append(line[:_SAMPLE_CHARACTERS])
        room -= len(line)
    return sample


def guess_separator(text: str, skip_rows: int) -> str:
    if stated := re.match(r'"?sep=([^"\'\r\n])', text):  # a line meant for Excel
        return stated[1]
    # Padding would count as separators, and quoted text says nothing of them.
    sample = re.sub(" +", " ", "\n".join(_sample(text, skip_rows)).replace("\0", ""))
    sample = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"(?![^\s,;|])', "text", sample)
    sample = re.sub(r" ?([,;|\t]) ?", r"\1", sample)
    lines = sample.split("\n")
    # A separator is on most lines. A title or a stray comma must not make a candidate.
    common = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in lines) >= len(lines)]
    if "\t" in common:  # nobody types tabs into the cells of most rows
        return "\t"
    if len(common) < 2:
        found = "".join(common)
    else:
        dialect = Detector().detect(sample, delimiters=common)
        found = (dialect.delimiter if dialect else "") or common[0]
    if found == " " and not _evenly_split(lines):  # sentences, not columns
        found = common[0] if len(common) > 1 else ""
    return found or "\t"


def _evenly_split(lines: list[str]) -> bool:
    counts = [line.count(" ") for line in lines[len(lines) // 3 :]]
    return max(map(counts.count, counts)) >= 0.7 * len(counts)


def _quote_mark(text: str, separator: str) -> str:
    """The apostrophe only if most lines have a whole cell between two."""
    edge = re.escape(separator)
    quoted = re.compile(rf"(^|{edge}) *'[^']*'({edge}|$)")
    sample = _sample(text, 0)
    in_apostrophes = sum(bool(quoted.search(line)) and '"' not in line for line in sample)
    return "'" if 2 * in_apostrophes > len(sample) else '"'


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


def split_rows(text: str, separator: str, progress: Progress) -> Iterator[list[str]]:
    """Every row, blank ones too. A quote that is never properly closed is ordinary text."""
    quote = _quote_mark(text, separator)
    position = reported = 0

    def feed() -> Iterator[str]:
        nonlocal position
        for line in lines_of(text, position):
            position += len(line)
            yield line.replace("\t", " ").strip() + "\n" if separator == " " else line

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
