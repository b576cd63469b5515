"""Test rows and new rows, read against a first table."""

import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.scene.edits.second_table import with_test_table
from explorer.scene.opening import table_scene
from explorer.tables.options import GUESS, ReadOptions
from explorer.tables.reading import read_pasted, read_second_table
from tests.tables.plants import CLEAN, HEIGHTS, KINDS, MASSES, NAMES, ROWS, said, text_of

FEW = ROWS[:5]


@pytest.fixture
def second(tmp_path):
    def second(first, text, encoding="utf-8", options=GUESS):
        (tmp_path / "more").write_bytes(text.encode(encoding))
        return read_second_table(tmp_path / "more", read_pasted(first).data, options)

    return second


def ordered(order, rows):
    return [[row["hmk".index(letter)] for letter in order] for row in rows]


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("order", ["hmk", "khm", "hkm"])
@pytest.mark.parametrize("heads", ["both", "first", "second", "neither"])
def test_with_or_without_a_header_and_a_class(second, heads, order, labelled, count):
    first = text_of(ordered(order, [NAMES] * (heads in ("both", "first")) + ROWS))
    own = order if labelled else order.replace("k", "")
    data = second(
        first, text_of(ordered(own, [NAMES] * (heads in ("both", "second")) + ROWS[:count]))
    )
    model = read_pasted(first).data
    assert [column.values.tolist() for column in data.select(model.names("number"))] == [
        HEIGHTS[:count],
        MASSES[:count],
    ]
    assert data.label == (model.label if labelled else None)
    assert data.class_names().tolist() == (KINDS[:count] if labelled else [""] * count)
    assert "another order" not in said(data)


def test_names_match_in_any_order_and_case(second):
    data = second(CLEAN, "sort,MASS,note,Height\nmoss,7,a,1.5\nfern,8,b,2.5\n")
    assert [column.name for column in data.columns] == ["mass", "note", "height"]
    assert (data.label, data.class_names().tolist()) == ("kind", ["moss", "fern"])


def test_no_column_of_new_rows_is_guessed_to_be_the_class(second):
    first = text_of([["site", *NAMES], *([("n", "s")[i % 2], *r] for i, r in enumerate(ROWS))])
    data = second(first, "site,height,mass,predicted class\nn,1.5,1,moss\ns,2.5,0,fern\n")
    assert (data.label, data.notices, data.column("site").kind) == (None, (), "category")


def test_identifiers_may_be_left_out(second):
    first = text_of([["id", *NAMES], *([str(i), *row] for i, row in enumerate(ROWS))])
    data = second(first, text_of(FEW))
    assert (data.names("number"), data.label) == (("height", "mass"), "kind")


def test_classes_that_end_in_a_full_stop(second):
    data = second(
        CLEAN, "|1x3 Cross validator\n" + text_of([*FEW, ["1", "900", "oak"]], ", ", ".\n")
    )
    assert data.class_names().tolist() == [*KINDS[:5], "oak"]
    assert second(text_of(ROWS, end=".\n"), text_of(FEW)).class_names()[0] == "fern."


def test_numbered_classes_match_by_value(second):
    first = "x,class\n.5,+1\n1.5,-1\n"
    assert second(first, "x,class\n.5,1.0\n.7,-1\n").class_names().tolist() == ["+1", "-1"]


def test_classes_that_the_first_table_tells_apart_stay_apart(second):
    text = "x,class\n.5,a\n1.5,a.\n2.5,A\n"
    assert second(text, text).class_names().tolist() == ["a", "a.", "A"]


def test_the_first_row_of_words_is_no_header(second):
    first = "cap,stem,class\n" + "flat,thin,good\nbell,wide,bad\n" * 4
    assert second(first, "flat,thin,good\nbell,wide,bad\n").class_names().tolist() == [
        "good",
        "bad",
    ]
    reviews = "text,label\n" + "".join(f"film {n} was a joy,{'ab'[n % 2]}\n" for n in range(9))
    for head in ("", "text\n"):
        data = second(reviews, head + "fine film\ndull\n")
        assert data.column("text").values.tolist() == ["fine film", "dull"]
        assert data.text_column == "text"


def test_a_header_of_numbers_is_known_by_the_first_table(second):
    data = second(text_of([["0", "1", "class"], *ROWS]), "0,1\n2.5,900\n")
    assert [column.values.tolist() for column in data.columns] == [[2.5], [900]]


def test_kinds_follow_the_first_table(second):
    first = "rooms,no,class\n" + "".join(
        f"{('1', '2', '3+')[n % 3]},{n % 4},{'ab'[n % 2]}\n" for n in range(30)
    )
    data = second(first, "no,rooms\n1,1\n2,2\n")
    assert [(column.name, column.kind) for column in data.columns] == [
        ("no", "number"),
        ("rooms", "category"),
    ]


@pytest.mark.parametrize("labels, names", [(("1 ", "-1 "), ["1", "-1"]), (("", ""), ["", ""])])
def test_libsvm_that_never_uses_the_first_or_last_feature(second, labels, names):
    data = second("1 0:1 3:2\n-1 1:3\n", "{}1:5\n{}2:0.5 1:6\n".format(*labels))
    values = [data.column(f"feature {index}").values.tolist() for index in range(4)]
    assert values == [[0, 0], [5, 6], [0, 0.5], [0, 0]]
    assert (data.label, data.class_names().tolist()) == ("class" if names[0] else None, names)


def test_libsvm_with_a_feature_that_training_never_used(second):
    assert "never uses 'feature 3'" in said(second("1 1:1\n-1 2:3\n", "1 3:5\n"))


def test_one_hot_classes(second):
    text = "x,p,q\n" + "".join(f"{n}.5,{n % 2},{1 - n % 2}\n" for n in range(12))
    assert second(text, "x,p,q\n1.5,1,0\n2.5,0,1\n").class_names().tolist() == ["p", "q"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-16"])
def test_the_first_tables_code_page_serves_unless_the_file_is_unicode(second, encoding):
    text = "x,class\n.5,треска\n1.5,скат\n"
    data = second(text, text, encoding, ReadOptions(encoding="cp1251"))
    assert (data.class_names().tolist(), data.notices) == (["треска", "скат"], ())


def test_the_first_tables_decimal_mark_settles_a_doubt(second):
    text = "height\tmass\n1,234\t5\n"
    assert "'1,234' is read as 1234" in said(second(CLEAN, text))
    assert second(CLEAN, text, options=ReadOptions(decimal=",")).column("height").values == [1.234]


def test_an_order_that_nothing_settles_is_mentioned(second):
    rows = np.random.default_rng(0).integers(0, 2, (40, 4)).astype(str).tolist()
    assert "another order" in said(second(text_of([["class", *"abc"], *rows]), text_of(rows)))


def test_what_cannot_be_matched_is_refused(second):
    with pytest.raises(InputError, match="its 5 columns must be matched by position"):
        second(CLEAN, "1,2,3,4,fern\n")
    words = second(CLEAN, "height,mass,kind\n1.5,heavy,fern\n2.5,light,moss\n")
    with pytest.raises(InputError, match="'mass' holds numbers"):
        with_test_table(table_scene(read_pasted(CLEAN).data), words)


@pytest.mark.parametrize("text", ['height,mass,kind\n1,2,"a\n{}"\n', "height,{},kind\n1,2,moss\n"])
def test_a_refusal_stays_one_short_line(second, text):
    with pytest.raises(InputError, match=r"\A.{,200}\Z"):
        with_test_table(table_scene(read_pasted(CLEAN).data), second(CLEAN, text.format("z" * 999)))
