"""ARFF, libsvm, Orange and JSON files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from explorer.core.errors import InputError
from explorer.tables.formats.signatures import is_own_file
from explorer.tables.reading import read_pasted, read_table
from tests.tables.plants import (
    HEIGHTS,
    KINDS,
    MASSES,
    NAMES,
    ROWS,
    assert_is_plants,
    changed,
    said,
    text_of,
)

FIXTURES = Path(__file__).parent.parent / "fixtures" / "tables"


def test_arff():
    data = read_table(FIXTURES / "weather.arff").data
    np.testing.assert_array_equal(data.column("wind speed").values, [3.5, np.nan, 12, 1.5, 7])
    assert data.column("guests").values.tolist() == [4, 2.5, 0, 0, 1]
    assert data.column("sky").values.tolist() == ["clear", "très couvert", "", "clear", "clear"]
    assert data.column("note").values[0] == "warm, dry and calm"
    assert [c.kind for c in data.columns] == ["number", "number", "category", "identifier", "text"]
    assert (data.label, data.class_names().tolist()) == ("went", ["yes", "no", "None", "no", ""])


HEAD = "@relation plants\n@attribute height real\n@attribute mass integer\n"
HEAD += "@attribute kind {fern,café,moss}\n@data\n"
BODY = text_of(ROWS)
VALID_ARFF = {
    "tabs": HEAD.replace(" ", "\t") + text_of(ROWS, "\t"),
    "spaces": HEAD.replace(",", " ") + text_of(ROWS, " "),
    "padding and crlf": HEAD.replace(",", " , ") + text_of(ROWS, " , ", " \r\n"),
    "comments": HEAD.replace("\n", " % it's {odd}\n") + text_of(ROWS, end=" % Jo's, twice\n%\n"),
    "a comment without a space": HEAD + text_of(ROWS, end="%x\n"),
    "a comment without its mark": "% About\n$ the plants' sizes\n" + HEAD + BODY,
    "weights of 1": HEAD + text_of(ROWS, end=",{1}\n"),
    "values on the next line": HEAD.replace(" {", "\n  {") + BODY,
    "a value on each line": HEAD.replace(",", ", % one\n").replace("}", "\n}") + BODY,
    "no space before the values": HEAD.replace(" {", "{") + BODY,
    "quotes": HEAD.replace("fern", "'fern'") + text_of([[f'"{c}"' for c in row] for row in ROWS]),
    "a comma at the end": HEAD + text_of(ROWS, end=",\n"),
    "sparse": HEAD
    + "".join(f"{{1 {m}, 0 {h},2 {k}}}\n".replace(",2 fern", "") for h, m, k in ROWS),
    "keel": HEAD.replace("real", "real[-9, 9]").replace(
        "@data", "@inputs height, mass\n@outputs kind\n@data"
    )
    + BODY,
}


@pytest.mark.parametrize("name", VALID_ARFF)
def test_ways_to_write_arff(name):
    data = read_pasted(VALID_ARFF[name]).data
    assert_is_plants(data)
    assert not data.notices


@pytest.mark.parametrize("rows", [text_of(ROWS, end=", {0.5}\n"), "{0 1, 2 moss}, {3}\n" * 24])
def test_arff_weights_are_mentioned(rows):
    assert "weights of 24 rows are ignored" in said(read_pasted(HEAD + rows).data)


@pytest.mark.parametrize("name", [r"'Jo\'s 5% {a}'", '"Jo\'s 5% {a}"', "'Jo's 5% {a}'"])
def test_an_apostrophe_in_arff(name):
    head = HEAD.replace("height", name).replace("moss", name)
    data = read_pasted(head + text_of(changed(2, lambda cell: cell.replace("moss", name)))).data
    assert data.columns[0].name == data.class_names()[2] == "Jo's 5% {a}"


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("integer", "relational", "line 3 .* 'mass' is relational"),
        ("integer", "whole", "line 3 .* unknown type 'whole'"),
        ("}", "", "line 4 .* no closing brace"),
        ("@data", "", "no @data"),
    ],
)
def test_a_damaged_arff_header(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_pasted(HEAD.replace(old, new) + BODY)


@pytest.mark.parametrize(
    "rows, cause",
    [
        ("1,a\n2,c", "line 6 .* 'c' declares no value 'c'"),
        ("1,a\n2", "line 6"),
        ("1,a\n2,5%,3", "line 6"),
        ("x,a", "line 5 .* 'x' is numeric, but has 'x'"),
        ("1,'a", "line 5 .* never closed"),
        ("{0 1, 2 a}", "no attribute has the index '2'"),
        ("{0 1, 1}", "pairs of an index and a value"),
        ("", "no rows"),
    ],
)
def test_damaged_arff(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_pasted(f"@relation r\n@attribute x real\n@attribute c {{a,b}}\n@data\n{rows}")


def test_libsvm():
    data = read_table(FIXTURES / "sparse.libsvm").data
    assert {column.name: column.values.tolist() for column in data.columns} == {
        "feature 1": [0.5, 0, 0, 0.01],
        "feature 2": [0, 4, 0, 1],
        "feature 3": [-2, 0, 0, 7],
    }
    assert data.class_names().tolist() == ["1", "-1", "1", "-1"]


def test_libsvm_counted_from_zero_and_wider_further_down():
    data = read_pasted("1 0:2\n" * 6000 + "2 2:5\n").data
    assert data.names("number") == ("feature 0", "feature 1", "feature 2")
    assert [column.values.sum() for column in data.columns] == [12000, 0, 5]


@pytest.mark.parametrize(
    "line, cause", [("1:oops", "oops"), ("2:1 2:3", "feature 2 twice"), ("1:2 -3:1", "-3")]
)
def test_damaged_libsvm(line, cause):
    with pytest.raises(InputError, match=f"line 4 is not valid libsvm.*{cause}"):
        read_pasted(f"1 1:2 2:3\n\n1 2:1\n-1 {line}\n")


def test_libsvm_entries_in_any_order():
    data = read_pasted("1 qid:4 2:3 1:2 # first\n-1 3:5 1:4\n").data
    assert [column.values.tolist() for column in data.columns] == [[2, 4], [3, 0], [0, 5]]


def test_what_scikit_learn_writes_as_libsvm(tmp_path):
    random = np.random.default_rng(0)
    points = random.normal(size=(40, 7)).round(6) * (random.random((40, 7)) < 0.4)
    labels = random.integers(0, 3, 40)
    dump_svmlight_file(points, labels, str(tmp_path / "a"), comment="made up")
    data = read_table(tmp_path / "a").data
    np.testing.assert_allclose(np.transpose([column.values for column in data.columns]), points)
    assert data.class_names().tolist() == labels.astype(str).tolist()


def test_orange():
    data = read_table(FIXTURES / "fruit.tab").data
    assert (data.label, data.class_names().tolist()) == ("fruit", ["apple", "lime", "apple"])
    assert [c.kind for c in data.columns] == ["category", "number", "number", "category", "text"]
    np.testing.assert_array_equal(data.column("weight").values, [150, np.nan, 170])


def test_oranges_prefixes():
    reading = read_pasted("C#size,cD#fruit,D#box\n7.5,apple,1\n4,lime,2\n")
    assert reading.column_names == ("size", "fruit", "box")
    assert (reading.data.label, reading.data.names("category")) == ("fruit", ("box",))


def test_single_letters_are_data_not_oranges_types():
    assert len(read_pasted("cap,stem,class\nc,s,e\nw,m,e\nc,s,p\nw,c,p\n").data) == 4
    assert len(read_pasted("cap,stem,class\nc,s,d\nw,m,c\nc,s,d\nw,c,c\n").data) == 4


FRAME = pd.DataFrame(dict(zip(NAMES, [HEIGHTS, MASSES, KINDS], strict=True)))
RECORDS = FRAME.to_dict("records")
JSON = {
    **{o: FRAME.to_json(orient=o) for o in ("records", "columns", "index", "split")},
    "table": FRAME.to_json(orient="table", index=False),
    "lines": FRAME.to_json(orient="records", lines=True),
    "indented": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "wrapped": json.dumps({"format": "v2", "version": 1, "data": RECORDS}),
    "fenced": f"```json\n// plants\n{json.dumps(RECORDS)}\n```\n",
    "lists": json.dumps(FRAME.to_dict("list")),
    "rows": json.dumps([NAMES, *FRAME.to_numpy().tolist()]),
    "keys in any order": json.dumps(
        [RECORDS[0], *(dict(reversed(r.items())) for r in RECORDS[1:])]
    ),
}


@pytest.mark.parametrize("name", JSON)
def test_ways_to_write_json(tmp_path, name):
    path = tmp_path / "plants.json"
    path.write_text(JSON[name], "utf-8-sig")
    assert not is_own_file(path)
    assert_is_plants(read_table(path).data)


def test_json_with_gaps_and_nesting():
    data = read_pasted(
        '[{"at": [1.234, 2], "size": {"g": NaN}, "class": true},'
        ' {"at": [3, null], "new": "\\ud800", "class": false}]'
    ).data
    assert {column.name: column.texts() for column in data.columns} == {
        "at 1": ["1.234", "3"],
        "at 2": ["2", ""],
        "size.g": ["", ""],
        "new": ["", "\ufffd"],
    }
    assert data.class_names().tolist() == ["true", "false"]


@pytest.mark.parametrize("name", ["scene-v1.json", "lesson-v1.json"])
def test_scenes_and_lessons_are_told_from_tables(tmp_path, name):
    text = (FIXTURES.parent / name).read_text("utf-8")
    padded = json.loads(text) | {"a": "x" * 100_000}
    for content in (text, text[:200], json.dumps(padded, sort_keys=True)):
        (tmp_path / "work").write_text(content, "utf-8-sig")
        assert is_own_file(tmp_path / "work")
    with pytest.raises(InputError, match="it is a scene or a lesson"):
        read_pasted(text)
