"""However the rows are laid out, the same table comes back."""

import csv
import io
import random
import unicodedata

import pytest

from explorer.core.errors import InputError
from explorer.tables.options import NO_LABEL, ReadOptions
from explorer.tables.reading import read_pasted, read_table
from tests.tables.plants import (
    CLEAN,
    HEIGHTS,
    KINDS,
    NAMES,
    ROWS,
    assert_is_plants,
    changed,
    said,
    text_of,
)

TABLE = [NAMES, *ROWS]
COMMAS = changed(0, lambda cell: cell.replace(".", ","))


def wrapped(text):
    """Each line as one cell, as a spreadsheet saves a CSV that it did not split."""
    return "".join('"' + line.replace('"', '""') + '"\n' for line in text.splitlines())


QUIET = {
    "clean": CLEAN,
    "tabs": text_of(TABLE, "\t"),
    "semicolons": text_of(TABLE, ";"),
    "bars": text_of(TABLE, "|"),
    "spaces": text_of(TABLE, " "),
    "aligned": text_of([[cell.rjust(9) for cell in row] for row in TABLE], ""),
    "padded commas": text_of(TABLE, " , "),
    "tabs after commas": text_of(TABLE, ",\t"),
    "spaces and a tab": "".join(f"{a}   {b}\t{c}\n" for a, b, c in TABLE),
    "no-break spaces": text_of(TABLE, "\xa0\xa0"),
    "crlf": text_of(TABLE, end="\r\n"),
    "cr": text_of(TABLE, end="\r"),
    "double spaced": text_of(TABLE, end="\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "blank rows above": "\n\n,,\n" + CLEAN,
    "blank rows below": CLEAN + ",,\n  \n\n",
    "trailing separators": text_of(TABLE, end=",\n"),
    "trailing separators in the data only": text_of([NAMES]) + text_of(ROWS, end=",\n"),
    "empty margin": text_of([["", "", *row] for row in TABLE]),
    "quoted": text_of([[f'"{cell}"' for cell in row] for row in TABLE], ", "),
    "space after quotes": text_of([[f'"{cell}"' for cell in row] for row in TABLE], " ,"),
    "apostrophes": text_of([NAMES, *changed(2, lambda cell: f"'{cell}'")]),
    "comments": "# Plants, 2024\n% by Ada, Bo, Cy\n" + CLEAN.replace("\n-1.75", "\n# wet\n-1.75"),
    "a row commented out": CLEAN + "#1,2,fern\n",
    "long preamble": "# a line of the licence\n" * 500 + CLEAN,
    "numpy header": "# " + CLEAN,
    "numpy header with spaces": "# " + text_of(TABLE, " "),
    "excel's sep line": "sep=;\n" + text_of(TABLE, ";"),
    "decimal commas": text_of([NAMES, *COMMAS], ";"),
    "decimal commas and tabs": text_of([NAMES, *COMMAS], "\t"),
    "decimal commas and spaces": text_of([NAMES, *COMMAS], " "),
    "doubled tabs": text_of(TABLE[:5], "\t")
    + text_of(TABLE[5:8], "\t\t")
    + text_of(TABLE[8:], "\t"),
    "mostly doubled tabs": text_of(TABLE[:5], "\t") + text_of(TABLE[5:], "\t\t"),
    "markdown": "```\n"
    + text_of([["", *r, ""] for r in [NAMES, ["---"] * 3, *ROWS]], " | ")
    + "```",
    "decomposed accents": CLEAN.replace("café", unicodedata.normalize("NFD", "café"), 3),
    "invisible characters": CLEAN.replace("fern", "\u00a0fern\u200b\0", 2),
    "r row names": text_of([NAMES, *([f'"p{i}"', *row] for i, row in enumerate(ROWS))], " "),
    "pandas index": text_of([["", *NAMES], *([str(i), *row] for i, row in enumerate(ROWS))]),
    "a space before the class": "".join(f"{a}\t{b} {c}\n" for a, b, c in TABLE),
    "one row with spaces among tabs": text_of(TABLE[:9], "\t")
    + text_of(TABLE[9:10], " ")
    + text_of(TABLE[10:], "\t"),
    "a header with spaces over tabs": text_of([NAMES], " ") + text_of(ROWS, "\t"),
    "lines in quotes": wrapped(CLEAN),
    "lines in quotes, with semicolons": wrapped(text_of([NAMES, *COMMAS], ";")),
    "lines in quotes, with tabs": wrapped(text_of(TABLE, "\t")),
    "lines in quotes, with spaces": wrapped(text_of(TABLE, " ")),
    "lines in quotes, with quotes": wrapped(CLEAN.replace("fern", '"fern"')),
    "rows in quotes under a plain header": text_of([NAMES]) + wrapped(text_of(ROWS)),
    "a few rows in quotes": text_of(TABLE[:1]) + wrapped(text_of(ROWS[:3])) + text_of(ROWS[3:]),
    "lines in the first column of a sheet": CLEAN.replace("\n", ";;;\n"),
    "class first": text_of([[row[2], *row[:2]] for row in TABLE]),
}
ANNOUNCED = {
    "title": ("Plants of the valley\n\n" + CLEAN, "'Plants of the valley'"),
    "padded title": ("Plants,,\n,,\n" + CLEAN, "'Plants'"),
    "title over spaces": ("Plants of the upper valley\n" + text_of(TABLE, " "), "Plants of"),
    "export details": ("Exported,2024-05-01\nRows,24\n\n" + CLEAN, "2 rows above"),
    "group names": ("size,size,\n" + CLEAN, "'size size'"),
    "units": (text_of([NAMES, ["cm", "g", ""], *ROWS]), "'cm g'"),
    "dashes for units": (text_of([NAMES, ["-", "-", ""], *ROWS]), "'- -'"),
    "total": (CLEAN + "Total,61000,\n", "'Total'"),
    "footnote": (CLEAN + "\nSource: our own survey\n", "'Source: our own survey'"),
    "names again": (text_of([*TABLE[:9], NAMES, *TABLE[9:]]), "'height mass kind'"),
}


@pytest.mark.parametrize("name", QUIET)
def test_reads_without_a_word(name):
    reading = read_pasted(QUIET[name])
    assert_is_plants(reading.data)
    assert (reading.data.notices, reading.doubts) == ((), ())


@pytest.mark.parametrize("name", ANNOUNCED)
def test_says_what_it_skipped(name):
    text, words = ANNOUNCED[name]
    reading = read_pasted(text)
    assert_is_plants(reading.data)
    assert words in said(reading.data)
    assert not reading.doubts


@pytest.mark.parametrize(
    "text", [*QUIET.values(), *(text for text, _ in ANNOUNCED.values())], ids=[*QUIET, *ANNOUNCED]
)
def test_the_resolved_options_give_the_same_table(text):
    assert_is_plants(read_pasted(text, read_pasted(text).options).data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_under_any_extension(tmp_path, encoding):
    path = tmp_path / "plants.xlsx"
    path.write_bytes(CLEAN.encode(encoding))
    assert_is_plants(read_table(path).data)


@pytest.mark.parametrize(
    "text",
    [text_of(ROWS), text_of(COMMAS, ";"), "Plants\n" + text_of(ROWS), "# x\n" + text_of(ROWS, " ")],
    ids=["plain", "decimal commas", "title", "comment"],
)
def test_no_header(text):
    reading = read_pasted(text)
    assert_is_plants(reading.data, ["column 1", "column 2", "column 3"])
    assert reading.options.header is False


def test_aligned_columns_may_have_spaces_inside():
    rows = [
        ["stem height", "dry mass", "kind"],
        *changed(2, lambda c: c.replace("fern", "tree fern")),
    ]
    data = read_pasted(text_of([[cell.ljust(14) for cell in row] for row in rows], "")).data
    assert (data.names("number"), len(data)) == (("stem height", "dry mass"), 24)
    assert data.class_names()[:2].tolist() == ["tree fern", "café"]


def test_names_that_are_numbers():
    assert_is_plants(read_pasted(text_of([["0", "1", "class"], *ROWS])).data, ["0", "1", "class"])
    years = read_pasted(text_of([["2010", "2020", "kind"], *ROWS]))
    assert_is_plants(years.data, ["2010", "2020", "kind"])
    assert "may be data" in years.doubts[0]


def test_repeated_and_missing_names():
    reading = read_pasted("a,a,,a 2,class\n1.5,2,3,4,x\n2.5,3,4,5,y\n")
    assert reading.column_names == ("a", "a 3", "column 3", "a 2", "class")


def test_quoted_cells_keep_separators_quotes_and_line_ends():
    text = 'text,label\n"one, two; three",a\n"say ""hi"" to me",b\n"first line\r\nsecond line",a\n'
    documents = read_pasted(text).data.column("text").values.tolist()
    assert documents == ["one, two; three", 'say "hi" to me', "first line\r\nsecond line"]


def test_a_quote_that_never_closes_swallows_no_rows():
    documents = [
        '" Odd start to a line',
        "plain\x85 words in here",
        '"Good" is the word',
        "#1 in my book",
    ]
    data = read_pasted(text_of([[text, str(i % 2)] for i, text in enumerate(documents)], "\t")).data
    assert data.text_column == "column 1"
    assert data.column("column 1").values.tolist() == documents


def test_commas_typed_into_a_sentence_stay_in_it():
    lines = [
        "label,text",
        "good,what a fine film",
        "bad,slow, long and dull",
        "good,a joy to watch",
    ]
    data = read_pasted("\n".join([*lines, "bad,not one good scene"])).data
    assert data.column("text").values[1] == "slow, long and dull"
    assert "outside quotes" in said(data)


def test_commas_in_most_sentences_stay_in_them_under_telling_names():
    texts = ["slow, long and dull", "warm, wise, and funny", "fine, I suppose", "a joy"]
    data = read_pasted(text_of([["review", "label"], *zip(texts, "0101", strict=True)])).data
    assert data.column("review").values.tolist() == texts
    assert data.class_names().tolist() == list("0101")


def test_one_column_of_sentences_is_not_split():
    lines = [
        "The first one is short",
        "And this one, you see, is longer",
        "Here is a third for luck",
    ]
    data = read_pasted("\n".join(lines)).data
    assert data.column(data.text_column).values.tolist() == lines


def test_a_short_row_is_kept_and_named():
    data = read_pasted(CLEAN + "1.5,1000\n").data
    assert (len(data), data.class_names()[-1]) == (25, "")
    assert "too few cells" in said(data)
    assert "25" in said(data)


def test_a_long_row_is_refused_by_number():
    with pytest.raises(InputError, match=r"row 25 .* has 4 cells where the others have 3"):
        read_pasted(CLEAN + "1,5,1000,fern\n")


def test_each_guess_can_be_overruled():
    options = ReadOptions(":", ",", 2, False, NO_LABEL, {"column 2": "category"})
    reading = read_pasted("9:9\n8:8\n1,5:7\n2,5:7\n", options)
    assert reading.data.column("column 1").values.tolist() == [1.5, 2.5]
    assert reading.data.column("column 2").values.tolist() == ["7", "7"]
    assert (reading.data.label, reading.options.skip_rows) == (None, 2)
    assert len(read_pasted(CLEAN, ReadOptions(header=False)).data) == 25
    assert len(read_pasted(text_of(ROWS), ReadOptions(header=True)).data) == 23


def test_a_preview_guesses_from_more_rows_than_it_shows():
    text = text_of([[str(row // 50), f"{row}.5", f"{row % 7}.25"] for row in range(100)])
    reading = read_pasted(text, ReadOptions(preview_rows=5))
    assert (len(reading.data), reading.data.label) == (5, "column 1")


@pytest.mark.parametrize("headed", [True, False])
@pytest.mark.parametrize("tabs", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_any_mix_of_tabs_and_spaces(tabs, headed):
    for seed in range(20):
        draw = random.Random(seed)
        gaps = iter(draw.choices(["\t", " ", "  "], [2 * tabs, 1 - tabs, 1 - tabs], k=50))
        lines = [f"{a}{next(gaps)}{b}{next(gaps)}{c}\n" for a, b, c in (TABLE if headed else ROWS)]
        names = NAMES if headed else ["column 1", "column 2", "column 3"]
        assert_is_plants(read_pasted("".join(lines)).data, names)


def test_spaces_in_the_cells_of_a_tab_separated_table_stay():
    rows = [["stem height", "dry mass", "plant kind"], *changed(2, lambda cell: f"{cell} 1")]
    data = read_pasted(text_of(rows, "\t")).data
    assert (data.names("number"), data.class_names()[0]) == (("stem height", "dry mass"), "fern 1")


@pytest.mark.parametrize("separator", ",;|\t")
@pytest.mark.parametrize("other", [", ", ",", "; ", "|", " "])
def test_what_the_csv_module_writes_comes_back(separator, other):
    rows = [["place", *NAMES], *([f"Leeds{other}UK", *row] for row in ROWS)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    data = read_pasted(file.getvalue()).data
    assert_is_plants(data)
    assert set(data.column("place").values) == {f"Leeds{other}UK"}


def test_a_stray_quote_spoils_no_other_cell():
    text = 'a,b,class\n"one, two","5" nails,p\n"say \\"hi\\", then go","x" ,q\n"plain",y,p\n'
    data = read_pasted(text).data
    assert data.column("a").values.tolist() == ["one, two", 'say "hi", then go', "plain"]
    assert data.column("b").values.tolist() == ['"5" nails', "x", "y"]


@pytest.mark.parametrize("separator", ",\t ")
@pytest.mark.parametrize(
    "names, rows, read",
    [
        (NAMES[:2], ROWS, ["height", "mass", "column 3"]),
        (NAMES[:2], [[c, a, b] for a, b, c in ROWS], ["column 1", "height", "mass"]),
        (["mass", "height"], [[b, a, c] for a, b, c in ROWS], ["mass", "height", "column 3"]),
        (
            ["id", *NAMES[:2]],
            [[str(i), *r] for i, r in enumerate(ROWS)],
            ["id", *NAMES[:2], "column 4"],
        ),
        (NAMES, [[str(i * 7 % 24 + 1), *r] for i, r in enumerate(ROWS)], ["column 1", *NAMES]),
        (NAMES, [[str(3 * i + 5), *r] for i, r in enumerate(ROWS)], ["column 1", *NAMES]),
    ],
)
def test_a_header_one_cell_short(names, rows, read, separator):
    reading = read_pasted(text_of([names, *rows], separator))
    assert list(reading.column_names) == read
    assert reading.data.column("height").values.tolist() == HEIGHTS
    assert reading.data.class_names().tolist() == KINDS


def test_a_short_header_that_fits_both_ways_is_a_doubt():
    text = text_of(
        [["a", "b", "c"], *([("north", "south")[i % 2], *r] for i, r in enumerate(ROWS))]
    )
    assert "one name short" in read_pasted(text).doubts[0]
    for end, names in [
        ("first", ("column 1", "a", "b", "c")),
        ("last", ("a", "b", "c", "column 4")),
    ]:
        reading = read_pasted(text, ReadOptions(unnamed=end, label=names[-1]))
        assert (reading.column_names, reading.doubts) == (names, ())


def test_a_header_without_the_class_is_mentioned():
    assert "header is one name short" in said(read_pasted(text_of([NAMES[:2], *ROWS])).data)


@pytest.mark.parametrize("start, step", [(1, 1), (18, 3)])
def test_numbers_that_count_up_may_be_row_names_or_the_first_feature(start, step):
    def reading(cell):
        rows = [[cell.format(start + step * i), h, kind] for i, (h, _, kind) in enumerate(ROWS)]
        return read_pasted(text_of([["age", "rain"], *rows]))

    bare, as_r_writes = reading("{}"), reading('"{}"')
    assert "header is one name short" in said(bare.data) + "".join(bare.doubts)
    assert as_r_writes.column_names == ("column 1", "age", "rain")
    assert (as_r_writes.doubts, as_r_writes.data.notices) == ((), ())


@pytest.mark.parametrize("head", ["", "text\n"])
def test_quoted_sentences_with_equally_many_commas_are_not_split(head):
    lines = [f"Film {n} was, I think, fine" for n in range(12)]
    data = read_pasted(head + wrapped("\n".join(lines))).data
    assert data.column(data.text_column).values.tolist() == lines
