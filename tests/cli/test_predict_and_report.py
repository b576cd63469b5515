import csv
import re

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from explorer.core.wording import percent


@pytest.fixture
def books(tmp_path):
    path = tmp_path / "books.csv"
    path.write_text("x,y,class\n1,1,<b>negative\n2,0,<b>negative\n2,3,positive\n")
    return path


def test_new_rows_get_scikit_learns_classes_by_column_name(run, tmp_path):
    random = np.random.default_rng(0)
    X, new, y = (
        random.normal(size=(40, 3)),
        random.normal(size=(9, 3)),
        random.choice(["p", "q"], 40),
    )
    lines = (f"{a},{b},{c},{name}" for (a, b, c), name in zip(X, y, strict=True))
    (tmp_path / "train.csv").write_text("\n".join(["a,b,c,class", *lines]))
    (tmp_path / "new.csv").write_text(
        "\n".join(["c,a,b", *(f"{c},{a},{b}" for a, b, c in new), "1,,2"])
    )
    wanted = KNeighborsClassifier(3).fit(X, y).predict(new).tolist()
    given = (tmp_path / "train.csv", "--new", tmp_path / "new.csv", "-o", tmp_path / "out.csv")
    assert run("predict --k 3 --features all --missing drop --json", *given).json == {
        "predictions": [*wanted, None]
    }
    with (tmp_path / "out.csv").open() as file:
        assert [row[-1] for row in csv.reader(file)] == ["predicted class", *wanted, ""]


def test_the_report_holds_the_working_and_needs_no_other_file(run, books, tmp_path):
    for name in ("out.html", "out.pdf"):
        run("report --algorithms svm --C inf --folds loo --at=2,2", books, "-o", tmp_path / name)
    page = (tmp_path / "out.html").read_text("utf-8")
    for part in (
        "0.4 × x + 0.8 × y − 2.2",
        "3 of 3",
        "Confusion matrix",
        ">on the margin</td>",
        "f(probe)",
    ):
        assert part in page
    assert "<b>" not in page
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"]
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_a_script_is_written_as_utf_8(run, books, tmp_path):
    run("script --k 1", books, "-o", tmp_path / "figure.py")
    assert (tmp_path / "figure.py").read_text("utf-8").strip() == run(
        "script --k 1", books
    ).out.strip()


def test_a_named_report_has_the_tuning_and_its_fair_score(run, tmp_path):
    out, given = tmp_path / "out.html", "penguins --features all --normalize zscore --k 1"
    nested = run(f"evaluate {given} --sweep k --json").json["results"]["knn"]["nested_accuracy"]
    run(f"report {given} --name <i>Ann --title Birds --notes 1<2 -o", out)
    page = out.read_text("utf-8")
    for part in (
        "<h1>Birds</h1>\n<p>&lt;i&gt;Ann</p>",
        "<p>1&lt;2</p>",
        "Adelie (152 rows)",
        "scaled by z-score",
        f">{percent(nested)}</td></tr>",
        "This model has k = 1.",
    ):
        assert part in page
    assert page.count("<img") == 2
    assert "needs" in run("report iris --sweep C -o", out).err
