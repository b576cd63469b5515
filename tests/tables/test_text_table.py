import csv
import io

import pytest

from explorer.core.errors import InputError
from explorer.tables.text_table import TextTable

AWKWARD = TextTable.of(["name", "α"], [["a|b_c", "-1.5"], ["=1+1", "2"], ["[x] <b>50%\tz", ""]])


def test_cells_read_back_and_hold_no_formula():
    rows = list(csv.reader(io.StringIO(AWKWARD.delimited()), delimiter="\t"))
    assert rows == [["name", "α"], ["a|b_c", "-1.5"], ["'=1+1", "2"], ["[x] <b>50%\tz", ""]]


def test_markdown_keeps_text_as_text():
    assert AWKWARD.markdown().splitlines() == [
        "| name | α |",
        "| --- | ---: |",
        r"| a\|b\_c | -1.5 |",
        "| =1+1 | 2 |",
        r"| \[x\] \<b\>50% z |  |",
    ]


def test_latex_keeps_text_as_text():
    lines = AWKWARD.latex().splitlines()
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[2] == r"name & $\alpha$ \\"
    assert lines[4] == r"a$|$b\_c & -1.5 \\"
    assert lines[6] == r"{[}x] $<$b$>$50\% z &  \\"


def test_a_dollar_sign_before_a_symbol_survives_in_latex():
    assert r"\$$<$5" in TextTable.of(["price"], [["$<5"]]).latex()


def test_html_keeps_text_as_text():
    assert "&lt;b&gt;50%" in AWKWARD.html()


def test_a_huge_table_is_refused_before_any_line_is_worked_out():
    with pytest.raises(InputError, match="2,000,000 cells"):
        TextTable(["a", "b"], 1_000_000, None).delimited()
