"""Pieces of HTML in which users' text stays text."""

import html
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from explorer.core.wording import AlignedCells
from explorer.tables.text_table import TextTable
from explorer.ui.widgets.text import left_to_right


def tag(name: str, *lines: str) -> str:
    """An element with a line for each text that is not empty; "" if all are."""
    escaped = (html.escape(left_to_right(line)) for line in lines if line)
    return f"<{name}>{'<br>'.join(escaped)}</{name}>" if any(lines) else ""


def bullets(sentences: Iterable[str]) -> str:
    return f"<ul>{''.join(tag('li', each) for each in sentences)}</ul>"


def table(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """Without the columns that have nothing in them."""
    used = [at for at in range(len(headers)) if any(line[at] for line in lines)]
    head, *body = ([row[at] for at in used] for row in (headers, *lines))
    return TextTable.of(head, body).html()


def blocks(lines: Iterable[str]) -> Iterator[str]:
    """Paragraphs, parted by empty lines and by tables."""
    for plain, group in groupby(lines, lambda line: line and not isinstance(line, AlignedCells)):
        if plain:
            yield tag("p", *"\n".join(group).splitlines())
        else:
            tables = (each.rows for each in group if isinstance(each, AlignedCells))
            yield from (TextTable.of(rows[0], rows[1:]).html() for rows in tables)
