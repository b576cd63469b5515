"""With no flag, no row or column is dropped that could take part."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


@pytest.fixture
def table():
    """Half of the rows lack something, and the last lacks everything."""
    random = np.random.default_rng(1)
    later = np.arange(61) % 2
    table = pd.DataFrame(
        {
            "age": random.normal(30 + 3 * later, 4),
            "soil": np.where(random.random(61) < 0.15 + 0.6 * later, "clay", "sand"),
            "height": random.normal(5 + later, 2),
            "class": np.where(later, "oak", "elm"),
        }
    )
    for start, name in enumerate(["age", "soil", "height"]):
        table.loc[start:59:6, name] = None
    table.loc[60, ["age", "soil", "height"]] = None
    return table


def saved(table, path):
    table.to_csv(path, index=False)
    return path


def filling_knn(numbers, categories):
    one_hot = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), numbers), (one_hot, categories)
    )
    return make_pipeline(columns, KNeighborsClassifier())


@pytest.mark.parametrize(
    ("flags", "categories"),
    [("", []), ("--features numeric", []), ("--features all", ["soil"])],
)
def test_gaps_are_filled_in_each_fold(run, table, tmp_path, flags, categories):
    outcome = run(f"evaluate --json {flags}", saved(table, tmp_path / "trees.csv"))
    known = table[:60]
    theirs = filling_knn(["age", "height"], categories)
    right = cross_val_predict(theirs, known, known["class"], cv=FOLDS) == known["class"]
    assert sorted(outcome.json["features"]) == ["age", "height", *categories]
    assert outcome.json["rows_used"] == 60
    assert outcome.json["results"]["knn"]["cv_accuracy"] == right.mean()
    assert "filled in" in outcome.err and "every feature in use is missing: row 61" in outcome.err
    assert "Try ." not in outcome.err and "--missing" not in outcome.err


def test_dropping_is_a_flag_away(run, table, tmp_path):
    outcome = run("evaluate --json --features all --missing drop", saved(table, tmp_path / "t.csv"))
    assert outcome.json["rows_used"] == len(table.dropna()) == 30


def test_predict_answers_for_rows_with_gaps(run, table, tmp_path):
    known, new = table[:40], table[40:].drop(columns="class")
    paths = saved(known, tmp_path / "known.csv"), saved(new, tmp_path / "new.csv")
    paths[1].write_text(paths[1].read_text().replace("\n,,\n", "\n?,?,?\n"))
    predictions = run("predict --json --features all --new", *paths[::-1]).json["predictions"]
    theirs = filling_knn(["age", "height"], ["soil"]).fit(known, known["class"])
    assert predictions == [*theirs.predict(new[:-1]), None]


def test_all_names_the_category_that_has_too_many_values(run, tmp_path):
    rows = np.arange(400)
    table = pd.DataFrame(
        {"a": rows % 7 / 2, "cabin [category]": [f"c{n % 130}" for n in rows], "class": rows % 2}
    )
    outcome = run("evaluate --json --features all", saved(table, tmp_path / "t.csv"))
    assert outcome.json["features"] == ["a"]
    assert "leaves out 'cabin'" in outcome.err


def test_a_column_may_be_named_numeric(run, table, tmp_path):
    path = saved(table.rename(columns={"height": "numeric"}), tmp_path / "t.csv")
    assert run("evaluate --json --features numeric", path).json["features"] == ["numeric"]


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("small", [1, 3])
@pytest.mark.parametrize(
    ("flags", "theirs"),
    [
        ("knn", KNeighborsClassifier()),
        ("svm --kernel rbf", SVC()),
        ("lda", LinearDiscriminantAnalysis()),
    ],
)
def test_a_class_smaller_than_the_folds_is_scored(run, table, tmp_path, flags, theirs, small):
    table = table.dropna().reset_index(drop=True)
    table.loc[10 : 9 + small, "class"] = "ash"
    outcome = run(f"evaluate --algorithms {flags} --json", saved(table, tmp_path / "t.csv"))
    X, y = table[["age", "height"]], table["class"]
    (result,) = outcome.json["results"].values()
    assert result["cv_accuracy"] == np.mean(cross_val_predict(theirs, X, y, cv=FOLDS) == y)
    assert ("'ash' has one training row" in outcome.err) == (small == 1)
