import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.scene.edits.classes import rename_class
from explorer.scene.opening import sample_scene
from explorer.scene.storage.file import save_scene
from explorer.tables.samples import load_sample


def test_all_four_algorithms_score_as_scikit_learn_does(run):
    found = run(
        "evaluate wine --features all --algorithms knn svm nb dt --normalize zscore --k 7 "
        "--kernel rbf --C 2 --gamma 0.1 --max-depth 3 --min-leaf 2 --folds 4 --seed 9 --json"
    ).json
    inputs, labels = load_wine(return_X_y=True)
    assert (found["rows_used"], len(found["features"]), found["baseline"]) == (178, 13, 71 / 178)
    twins = {
        "knn": KNeighborsClassifier(7),
        "svm": SVC(C=2, gamma=0.1),
        "nb": GaussianNB(),
        "dt": DecisionTreeClassifier(max_depth=3, min_samples_leaf=2, random_state=9),
    }
    assert list(found["results"]) == list(twins)
    for name, estimator in twins.items():
        twin, result = make_pipeline(StandardScaler(), estimator), found["results"][name]
        folds = StratifiedKFold(4, shuffle=True, random_state=9)
        predicted = cross_val_predict(twin, inputs, labels, cv=folds)
        assert result["cv_accuracy"] == np.mean(predicted == labels)
        assert result["confusion"] == confusion_matrix(labels, predicted).tolist()
        assert result["train_accuracy"] == twin.fit(inputs, labels).score(inputs, labels)


def test_character_n_grams_alone_mean_no_words_and_cosine(run):
    line = "evaluate --csv languages --nchars 1 --algorithms knn --k 1 --cm"
    data = load_sample("languages")
    twin = make_pipeline(CountVectorizer(analyzer="char"), KNeighborsClassifier(1, metric="cosine"))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    predicted = cross_val_predict(twin, data.column("text").values, data.labels, cv=folds)
    expected = confusion_matrix(data.labels, predicted).tolist()
    assert run(line, "--json").json["results"]["knn"]["confusion"] == expected
    printed = [text.split() for text in run(line).out.splitlines()]
    assert [data.classes[0].name, *map(str, expected[0])] in printed
    assert ["class", "precision", "recall", "F1", "rows"] in printed


def test_a_sweep_agrees_with_single_runs(run):
    outcome = run("evaluate moons --algorithms knn nb --sweep k --json")
    results = outcome.json["results"]
    points = results["knn"]["sweep"]
    assert [point["value"] for point in points[:50]] == list(range(1, 51))
    for key in ("train_accuracy", "cv_accuracy"):
        assert points[4][key] == results["knn"][key]
    assert "sweep" not in results["nb"]
    assert "--sweep k does not apply to nb" in outcome.err
    (best,) = (line for line in run("evaluate moons --sweep k").out.splitlines() if "best" in line)
    assert int(best.split()[0]) == results["knn"]["best"]


def test_small_classes_give_null_with_a_hint(run):
    outcome = run("evaluate novels --sweep k --json")
    result = outcome.json["results"]["knn"]
    assert result["cv_accuracy"] is result["confusion"] is result["sweep"][0]["cv_accuracy"] is None
    assert outcome.err.count("too few for 5 folds") == 1
    assert "confusion matrix of the training rows" in run("evaluate novels --cm").out
    assert run("evaluate novels --folds loo --json").json["results"]["knn"]["cv_accuracy"] == 2 / 3


def test_notices_go_to_standard_error(run):
    outcome = run("evaluate penguins --json")
    assert outcome.json["rows_used"] == 342
    assert "2 rows left out" in outcome.err
    assert "Some rows tie" in run("evaluate iris --k 1").err


def test_a_share_or_a_second_file_is_the_test_set(run, tmp_path):
    found = run("evaluate iris --test-share 20% --json").json
    assert (found["train_rows"], found["test_rows"]) == (120, 30)
    (tmp_path / "train.csv").write_text("u,v,kind\n0,0.5,a\n1,0.2,a\n9,9.1,b\n8,9.7,b\n")
    (tmp_path / "test.csv").write_text("kind,V,U\nb,9.5,8.5\na,0.1,0.4\na,8.2,8.8\n")
    files = (tmp_path / "train.csv", "--test", tmp_path / "test.csv")
    result = run("evaluate --k 1 --json", *files).json["results"]["knn"]
    assert result["test_accuracy"] == pytest.approx(2 / 3)
    assert result["test_confusion"] == [[1, 1], [0, 1]]
    assert "confusion matrix of the test rows" in run("evaluate --cm", *files).out


def test_wide_letters_and_control_characters_cannot_break_the_tables(run, tmp_path):
    scene = rename_class(rename_class(sample_scene("moons"), 0, "a\nb\x1b"), 1, "猫猫")
    save_scene(tmp_path / "odd.json", scene)
    escaped, wide = run("evaluate --cm", tmp_path / "odd.json").out.splitlines()[-3:-1]
    assert escaped.startswith(r"a\nb\x1b")
    assert len(escaped) == len(wide) + 2
