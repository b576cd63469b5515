"""The flags and notes that concern how a file is read."""

from tests.tables.plants import CLEAN, NAMES, ROWS, text_of
from tests.tables.workbooks import cells_of, write_workbook


def test_the_encoding_serves_the_test_file_too(run, tmp_path):
    (tmp_path / "train").write_bytes(CLEAN.replace("café", "мох").encode("cp1251"))
    (tmp_path / "test").write_bytes(
        text_of(ROWS, end=".\n").replace("café", "мох").encode("cp1251")
    )
    files = (tmp_path / "train", "--test", tmp_path / "test")
    found = run("evaluate --k 1 --json --encoding cp1251", *files).json
    assert found["classes"] == ["fern", "moss", "мох"]
    assert found["results"]["knn"]["test_accuracy"] == 1


def test_a_sheet_is_named(run, tmp_path):
    sheets = {"Old": cells_of([NAMES, *ROWS]), "New": cells_of([NAMES, *ROWS[:9]])}
    path = write_workbook(tmp_path / "a.xlsx", sheets)
    assert run("describe --json --sheet New", path).json["rows"] == 9


def test_json_records_are_a_table(run, tmp_path):
    (tmp_path / "a.json").write_text('[{"x": 1.5, "class": "a"}, {"x": 2, "class": "b"}]')
    outcome = run("describe --json --sheet New", tmp_path / "a.json")
    assert outcome.json["classes"] == {"a": 1, "b": 1}
    assert "--sheet has no effect" in outcome.err


def test_all_features_leaves_no_number_or_category_out(run):
    outcome = run("evaluate penguins --features all --json")
    assert {"island", "sex", "year"} < set(outcome.json["features"])
    assert "leaves out" not in outcome.err
    assert "leaves out" not in run("evaluate iris --features all").err
