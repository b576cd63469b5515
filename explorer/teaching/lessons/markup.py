"""A step's Markdown as HTML that names no file or address.

HTML and links in the source stay as typed, and a picture is one of the step's own. Figures are
filled in after the parsing, so that a class named `*x*` or `<b>` stays text.
"""

import html
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Protocol
from urllib.parse import unquote

from explorer.measures.figures import with_values
from explorer.teaching.lessons.lesson import MOST_CHARACTERS, Step

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DISPLAYED = ("math_block", "math_inline_double")
_FORMULAS = ("math_inline", *_DISPLAYED)


class Illustrator(Protocol):
    """Gives the HTML for what is drawn rather than written."""

    def formula(self, latex: str, display: bool, heading: bool) -> str: ...

    def picture(self, name: str, description: str) -> str: ...


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable("table").disable(["link", "autolink", "reference"])
    # As in Pandoc, "$5 or $6" is no formula.
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )


def _tokens(text: str) -> Iterator["Token"]:
    for token in _parser().parse(text[:MOST_CHARACTERS]):
        yield from (token.children or ()) if token.type == "inline" else (token,)


def _picture_name(token: "Token") -> str:
    return unquote(str(token.attrs["src"]))


def formulas_in(text: str) -> list[tuple[str, bool]]:
    """Each formula's LaTeX, and whether it is displayed rather than set in the line."""
    found = (token for token in _tokens(text) if token.type in _FORMULAS)
    return [(token.content.strip(), token.type in _DISPLAYED) for token in found]


def pictures_in(text: str) -> list[str]:
    return [_picture_name(token) for token in _tokens(text) if token.type == "image"]


def used_pictures(step: Step) -> dict[str, bytes]:
    """Those of the step's pictures that its texts show."""
    if step.plain or not step.pictures:
        return {}
    named = {name for text in step.texts for name in pictures_in(text)}
    return {name: content for name, content in step.pictures.items() if name in named}


def plain_html(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:MOST_CHARACTERS])}</p>"


def _has_its_own_line(tokens: list["Token"], place: int) -> bool:
    """Whether this is a displayed formula which Markdown, lacking a blank line, leaves inline."""
    before, token, after = tokens[place - 1 : place + 2]
    alone = before.type == "softbreak" and after.type in ("softbreak", "paragraph_close")
    return alone and token.type == "math_inline_double" and token.level == 0


def marked_up_html(text: str, values: Mapping[str, str], illustrator: Illustrator) -> str:
    parts, heading = [], False
    tokens = list(_tokens(text))
    apart = {place for place in range(1, len(tokens) - 1) if _has_its_own_line(tokens, place)}
    for place, token in enumerate(tokens):
        if token.type == "softbreak" and apart & {place - 1, place + 1}:
            parts.append("</p><p align='center'>" if place + 1 in apart else "</p><p>")
        elif token.type in _FORMULAS:
            drawn = illustrator.formula(token.content.strip(), token.type in _DISPLAYED, heading)
            parts.append(f"<p align='center'>{drawn}</p>" if token.block else drawn)
        elif token.type == "image":
            parts.append(illustrator.picture(_picture_name(token), token.content))
        elif token.type == "text":
            parts.append(html.escape(with_values(token.content, values)))
        elif token.type in ("code_inline", "code_block", "fence"):
            tag = "pre" if token.block else "code"
            parts.append(f"<{tag}>{html.escape(token.content.rstrip())}</{tag}>")
        elif not token.hidden:
            heading = token.type == "heading_open" or (heading and token.type != "heading_close")
            parts.append(_tag(token))
    return "".join(parts)


def _tag(token: "Token") -> str:
    if token.nesting < 0:
        return f"</{token.tag}>"
    if token.tag in ("td", "th"):
        return f"<{token.tag} align='{str(token.attrs.get('style', 'left')).rpartition(':')[2]}'>"
    if token.tag == "ol":
        return f"<ol start='{int(token.attrs.get('start', 1))}'>"
    return f"<{token.tag}>"
