"""What separates a text's cells, and what quotes them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from explorer.core.progress import Progress, blocks
from explorer.tables.columns.numerals import is_number
from explorer.tables.options import SEPARATORS

COMMENT_MARKS = ("#", "%", "//", "```")
# Not str.splitlines, which also breaks at characters that occur inside sentences.
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
WIDE_GAP = re.compile(r"\s{2,}|\t")
_SAMPLE_LINES = 80
_SAMPLE_CHARACTERS = 30_000


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text, start))


def numbered_lines(text: str, comment_mark: str) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, stripped, with its number from 1."""
    lines = enumerate(map(str.strip, lines_of(text)), 1)
    return ((number, line) for number, line in lines if line and line[0] != comment_mark)


def reported(lines: Sequence[tuple[int, str]], progress: Progress) -> Iterator[tuple[int, str]]:
    for block in blocks(len(lines), 200, progress):
        yield from lines[block]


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


def without_empty_neighbours(text: str) -> str:
    """Whole lines in a sheet's first column are saved with a semicolon for each empty column."""
    sample = _sample(text, 0)
    if sample and all(line.endswith(";") and ";" not in line.rstrip(";") for line in sample):
        return re.sub(r"(?<!;);++ *+(?![^\r\n])", "", text)
    return text


def guess_separator(text: str, skip_rows: int) -> str:
    if stated := re.match(r'"?sep=([^"\'\r\n\0])"?[,;]*[\r\n]', text):  # a line meant for Excel
        return stated[1]
    # Padding would count as separators, and quoted text says nothing of them.
    sample = re.sub("[ \xa0]+", " ", "\n".join(_sample(text, skip_rows)).replace("\0", ""))
    sample = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])', "text", sample)
    sample = re.sub(r" ?([,;|])[ \t]?| ?(\t) ?", r"\1\2", sample)
    lines = sample.split("\n")
    # A separator is on most lines. A title or a stray comma must not make a candidate.
    common = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in lines) >= len(lines)]
    if "\t" in common:  # nobody types tabs into most rows' cells, but they mix with spaces
        return " " if _mixes_tabs_and_spaces(lines) else "\t"
    if " " in common and not _evenly_split(lines) and not aligned_width_of(text):  # sentences
        common.remove(" ")
    return max(common, key=lambda mark: _merit(lines, mark), default="\t")


def _evenness(counts: list[int]) -> float:
    """The share of the lines that have the most usual number of cells."""
    return max(map(counts.count, counts)) / len(counts)


def _merit(lines: list[str], separator: str) -> float:
    """High where the lines fall into equally many cells, and no other separator is left in them."""
    rows = [line.split(separator) for line in lines]
    counts = [len(row) for row in rows if len(row) > 1]
    cells = [cell for row in rows for cell in row[:50] if cell] or [""]
    heads_the_rest = counts.count(len(rows[0])) == max(map(counts.count, counts))
    evenness = _evenness(counts) * len(counts) / len(rows)
    merit = evenness * sum(map(_wholeness, cells)) / len(cells) * (1.2 if heads_the_rest else 1)
    return 0.8 * merit if separator == " " else merit  # any text falls into clean words


def _wholeness(cell: str) -> float:
    """How much it looks like one cell. Text often has spaces, and seldom a semicolon."""
    if is_number(cell):
        return 1
    words = cell.split()[:20]
    if ";" in cell or "|" in cell or 2 * sum(map(is_number, words)) >= len(words) > 1:
        return 0.1
    return 0.3 if "," in cell else 0.7 if " " in cell else 1


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    rows = [[cell for cell in line.split("\t") if cell] for line in lines]
    if 2 * sum(any(map(_is_several_numbers, row[:50])) for row in rows) > len(rows):
        return True
    by_tabs = max(_evenness(list(map(len, rows))), _evenness([s.count("\t") for s in lines]))
    by_both = _evenness([len(line.split()) for line in lines])
    if by_both < 1 or by_tabs < 1:
        return by_both > max(by_tabs, 0.75)
    # Mixed alike on every line: a measurement and a word share a cell, and the word is no unit.
    pairs = [pair for row in rows for cell in row[:50] if len(pair := cell.split()) == 2]
    parts = {part for pair in pairs if any(map(is_number, pair)) for part in pair}
    numbers = set(filter(is_number, parts))
    return 2 * len(numbers) > len(rows) and 1 < len(parts - numbers) <= len(rows) / 2


def _is_several_numbers(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and all(map(is_number, words)) and not is_number(cell)


def _evenly_split(lines: list[str]) -> bool:
    return _evenness([len(line.split()) for line in lines[len(lines) // 3 :]]) >= 0.7


def aligned_width_of(text: str) -> int | None:
    """The number of columns, if wide gaps part them and some cells have a space inside."""
    lines = [re.sub('"[^"]*"', "text", line).strip() for line in _sample(text, 0)]
    rows = list(map(WIDE_GAP.split, lines))
    if not rows or _evenness([len(s.split()) for s in lines]) > _evenness(list(map(len, rows))):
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


def quotes_row_numbers(text: str) -> bool:
    """As R does, which leaves all other numbers bare."""
    rows = _sample(text, 0)[1:]
    return bool(rows) and all(re.match(r'"\d+"(?=[ \t,;]).*?[ \t,;]-?\d', row) for row in rows)
