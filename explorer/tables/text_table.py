"""A table of texts, written as cells for a spreadsheet, CSV, Markdown, LaTeX or HTML."""

import csv
import html
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.wording import figure
from explorer.tables.guard import guarded

MOST_CELLS = 250_000
_NUMERIC = re.compile(r"([-+]?[\d.,]+(e[-+]?\d+)?%?|–|∞)?")
_MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|~&$]")
_LATEX_MATH = {
    "α": r"\alpha", "γ": r"\gamma", "σ": r"\sigma", "μ": r"\mu", "Σ": r"\Sigma", "−": "-",
    "×": r"\times", "·": r"\cdot", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "→": r"\to",
    "∞": r"\infty", "√": r"\surd", "²": "^2", "‖": r"\|", "<": "<", ">": ">", "|": "|",
}  # fmt: skip
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"[": "{[}", "*": "{*}"}  # after a line's end, each would be taken for its argument
    | {sign: f"${name}$" for sign, name in _LATEX_MATH.items()}
)


def _plain_sign(cell: str) -> str:
    """A spreadsheet reads no number that has a typographic minus."""
    plain = cell.replace("−", "-")
    return plain if plain != cell and _NUMERIC.fullmatch(plain) else cell


@dataclass(frozen=True)
class TextTable:
    """Lines are worked out only when it is written, so that a huge one is refused at once."""

    headers: Sequence[str]
    count: int
    line: Callable[[int], Sequence[str]]

    @classmethod
    def of(cls, headers: Sequence[str], lines: Sequence[Sequence[str]]) -> "TextTable":
        return cls(headers, len(lines), lines.__getitem__)

    @classmethod
    def of_numbers(cls, columns: Mapping[str, Sequence[float] | Floats]) -> "TextTable":
        values = list(columns.values())
        return cls(
            list(columns), len(values[0]), lambda at: [figure(each[at], 6) for each in values]
        )

    @cached_property
    def rows(self) -> list[Sequence[str]]:
        """With the headers first."""
        if (cells := self.count * len(self.headers)) > MOST_CELLS:
            raise InputError(f"The table has {cells:,} cells; {MOST_CELLS:,} can be taken at once.")
        lines = map(self.line, range(self.count))
        return [self.headers, *([_plain_sign(cell) for cell in line] for line in lines)]

    @property
    def _numeric(self) -> list[bool]:
        columns = zip(*self.rows, strict=True)
        return [all(map(_NUMERIC.fullmatch, column[1:])) for column in columns]

    def _escaped(self, escape: Callable[[str], str]) -> list[list[str]]:
        return [[escape(" ".join(cell.split())) for cell in row] for row in self.rows]

    def delimited(self, separator: str = "\t") -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows(map(guarded, row) for row in self.rows)
        return text.getvalue()

    def markdown(self) -> str:
        head, *body = self._escaped(lambda cell: _MARKDOWN_SPECIALS.sub(r"\\\g<0>", cell))
        rule = ["---:" if numeric else "---" for numeric in self._numeric]
        return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))

    def latex(self) -> str:
        """It needs no package."""
        rows = self._escaped(lambda cell: cell.translate(_LATEX))
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        columns = "".join("r" if numeric else "l" for numeric in self._numeric)
        lines = (rf"\begin{{tabular}}{{{columns}}}", r"\hline", head, r"\hline", *body, r"\hline")
        return "\n".join((*lines, r"\end{tabular}", ""))

    def html(self) -> str:
        sides = ["right" if numeric else "left" for numeric in self._numeric]

        def line(row: Sequence[str], tag: str) -> str:
            cells = zip(row, sides, strict=True)
            return "".join(f'<{tag} align="{side}">{cell}</{tag}>' for cell, side in cells)

        head, *body = self._escaped(html.escape)
        lines = "".join(f"<tr>{line(row, 'td')}</tr>\n" for row in body)
        return f"<table><thead><tr>{line(head, 'th')}</tr></thead>\n{lines}</table>"
