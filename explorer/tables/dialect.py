"""What separates a text's cells, and what quotes them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from clevercsv import Detector

from explorer.tables.numerals import is_number
from explorer.tables.options import SEPARATORS

COMMENT_MARKS = ("#", "%", "//", "```")
# Not str.splitlines, which also breaks at characters that occur inside sentences.
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
WIDE_GAP = re.compile(r"\s{2,}|\t")
_SAMPLE_LINES = 80
_SAMPLE_CHARACTERS = 30_000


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
    if stated := re.match(r'"?sep=([^"\'\r\n])"?[,;]*[\r\n]', text):  # a line meant for Excel
        return stated[1]
    # Padding would count as separators, and quoted text says nothing of them.
    sample = re.sub("[ \xa0]+", " ", "\n".join(_sample(text, skip_rows)).replace("\0", ""))
    sample = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"(?![^\s,;|])', "text", sample)
    sample = re.sub(r" ?([,;|])[ \t]?| ?(\t) ?", r"\1\2", sample)
    lines = sample.split("\n")
    # A separator is on most lines. A title or a stray comma must not make a candidate.
    common = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in lines) >= len(lines)]
    if "\t" in common:  # nobody types tabs into most rows' cells, but they mix with spaces
        mixed = 2 * sum(any(map(_is_several_numbers, line.split("\t"))) for line in lines)
        return " " if mixed > len(lines) else "\t"
    if len(common) < 2:
        found = "".join(common)
    else:
        dialect = Detector().detect(sample, delimiters=common)
        found = (dialect.delimiter if dialect else "") or common[0]
    if found == " " and not _evenly_split(lines) and not aligned_width_of(text):  # sentences
        found = common[0] if len(common) > 1 else ""
    return found or "\t"


def _is_several_numbers(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and all(map(is_number, words)) and not is_number(cell)


def _evenly_split(lines: list[str]) -> bool:
    counts = [line.count(" ") for line in lines[len(lines) // 3 :]]
    return max(map(counts.count, counts)) >= 0.7 * len(counts)


def aligned_width_of(text: str) -> int | None:
    """The number of columns, if wide gaps part them and some cells have a space inside."""
    rows = [WIDE_GAP.split(line.strip()) for line in _sample(text, 0) if '"' not in line]
    if not rows:
        return None
    width, votes = Counter(map(len, rows)).most_common(1)[0]
    spaced = [cell for row in rows if len(row) == width for cell in row if " " in cell]
    if width < 2 or votes < 0.7 * len(rows) or any(is_number(cell.split()[0]) for cell in spaced):
        return None
    return width if spaced else None


def guess_quote_mark(text: str, separator: str) -> str:
    """The apostrophe only if most lines have a whole cell between two."""
    edge = re.escape(separator)
    quoted = re.compile(rf"(^|{edge}) *'[^']*'({edge}|$)")
    sample = _sample(text, 0)
    in_apostrophes = sum(bool(quoted.search(line)) and '"' not in line for line in sample)
    return "'" if 2 * in_apostrophes > len(sample) else '"'
