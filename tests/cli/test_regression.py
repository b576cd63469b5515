"""A numeric target on the command line, against scikit-learn and by hand."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

X, Y = load_diabetes(scaled=False, return_X_y=True)
FOLDS = KFold(5, shuffle=True, random_state=0)
SIX_ROWS = "hours,mark\n1,2\n2,3\n4,7\n5,6\n7,9\n10,15\n"


@pytest.fixture
def table(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_the_scores_and_the_equation(run):
    scored = run("evaluate diabetes --features all --algorithms linear --json").json
    twin, result = LinearRegression().fit(X, Y), scored["results"]["linear"]
    predicted = cross_val_predict(twin, X, Y, cv=FOLDS)
    assert (scored["task"], scored["classes"]) == ("regress", [])
    assert scored["baseline_mse"] == pytest.approx(Y.var())
    assert result["cv_mse"] == pytest.approx(mean_squared_error(Y, predicted))
    assert result["cv_r2"] == pytest.approx(r2_score(Y, predicted))
    assert result["train_r2"] == pytest.approx(twin.score(X, Y))
    assert [*result["w"], result["b"]] == pytest.approx([*twin.coef_, twin.intercept_])
    assert not {"threshold", "class_weights"} & set(result["settings"])
    printed = run("evaluate diabetes --features all --algorithms linear --test-share 0.3").out
    assert all(
        word in printed for word in ("(MSE)", "Root of the MSE", "R²", "Baseline: always 15")
    )


def test_a_sweep_and_its_nested_score(run):
    ks = [40, 9, 1]
    result = run(
        "evaluate diabetes --features bmi,s5,s1,s2,bp --sweep k --values 1,9,40 --json"
    ).json
    result, points = result["results"]["knn"], X[:, [2, 8, 4, 5, 3]]
    errors = [
        mean_squared_error(Y, cross_val_predict(KNeighborsRegressor(k), points, Y, cv=FOLDS))
        for k in ks
    ]
    assert [each["cv_mse"] for each in result["sweep"]] == pytest.approx(errors[::-1])
    assert (result["best"], result["sweep"][0]["train_mse"]) == (ks[np.argmin(errors)], 0)
    search = GridSearchCV(
        KNeighborsRegressor(), {"n_neighbors": ks}, cv=FOLDS, scoring="neg_mean_squared_error"
    )
    nested = mean_squared_error(Y, cross_val_predict(search, points, Y, cv=FOLDS))
    assert result["nested_mse"] == pytest.approx(nested)


def test_of_curves_through_every_point_the_simplest_is_best(run, table):
    squares = table("x,y\n" + "".join(f"{x / 3},{x * x / 9}\n" for x in range(30)))
    result = run(f"evaluate {squares} --algorithms linear --sweep degree --json").json["results"]
    assert (result["linear"]["best"], result["linear"]["sweep"][1]["cv_mse"]) == (2, 0)


def test_by_hand(run, table):
    words = f"explain {table(SIX_ROWS)} --task regress --k 3 --at=4.4"
    why = run(f"{words} --json").json
    assert why["prediction"] == pytest.approx(16 / 3)
    assert [(each["row"], each["value"]) for each in why["neighbours"]] == [(3, 7), (4, 6), (2, 3)]
    assert "mean = (7 + 6 + 3) / 3 = 5.333" in run(words).out
    line = run(f"{words} --local linear --json").json
    assert (line["prediction"], line["local_b"]) == pytest.approx((6.171428571, 8 / 7))
    assert "of value 7, is in fold" in run(f"explain {table(SIX_ROWS)} --task regress --row 3").out


def test_bias_and_variance_add_up_to_the_error_on_new_points(run):
    words = "evaluate --generate sine --rows 50 --noise 0.3 --resamples 100 --json"
    for k, bias, variance in ((1, 0, 0.094), (25, 0.083, 0.018)):
        scored = run(f"{words} --k {k}").json
        result = scored["results"]["knn"]
        assert (result["bias"], result["variance"]) == pytest.approx((bias, variance), abs=0.01)
        total = scored["noise_variance"] + result["bias"] + result["variance"]
        assert (scored["noise_variance"], total) == pytest.approx((0.09, result["mean_true_mse"]))
    line = run("evaluate --generate sine --rows 20000 --algorithms linear --json").json
    assert line["results"]["linear"]["true_mse"] == pytest.approx(
        0.09 + 0.5 - 3 / np.pi**2, abs=1e-3
    )


def test_test_rows_and_new_rows(run, table):
    first, other = table(SIX_ROWS), table("hours,mark\n3.9,-1\n9,12\n", "other.csv")
    result = run(f"evaluate {first} --task regress --k 1 --test {other} --json").json
    assert result["results"]["knn"]["test_mse"] == (8**2 + 3**2) / 2
    new = table("hours\n3.9\n9\n", "new.csv")
    assert run(f"predict {first} --task regress --k 1 --new {new} --json").json["predictions"] == [
        7,
        15,
    ]
    assert run(f"predict {first} --task regress --k 2 --new {new}").out.splitlines() == [
        'hours,"predicted value"',
        "3.9,6.5",
        "9,12",
    ]


def test_a_cut_makes_classes_also_of_the_test_rows(run, table):
    first, other = table(SIX_ROWS), table("hours,mark\n1,6\n9,6.5\n", "other.csv")
    assert run(f"describe {first} --cut median --json").json["classes"] == {
        "at most 6.5": 3,
        "over 6.5": 3,
    }
    assert list(run(f"describe {first} --cut 9,3 --json").json["classes"].items()) == [
        ("1: at most 3", 2),
        ("2: 3 to 9", 3),
        ("3: over 9", 1),
    ]
    scored = run(f"evaluate {first} --cut 6 --k 1 --test {other} --json").json
    assert (scored["task"], scored["results"]["knn"]["test_accuracy"]) == ("classify", 1)
    assert run("describe diabetes --cut 100 --json").json["classes"]["over 100"] == (Y > 100).sum()


def test_the_best_pair_is_chosen_by_how_much_it_explains(run):
    assert run("evaluate diabetes --features best --json").json["features"] == ["bmi", "s5"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("evaluate diabetes --cm", "--cm does not apply"),
        ("evaluate diabetes --threshold 0.5", "--threshold does not apply"),
        ("evaluate diabetes --class-weights balanced", "is a quantity"),
        ("evaluate diabetes --condense", "--condense does not apply"),
        ("evaluate diabetes --algorithms logistic", "Use --algorithms knn or svm"),
        ("evaluate diabetes --algorithms svm --C inf", "no hard margin"),
        ("evaluate diabetes --task classify", "the limit is 100 classes"),
        ("evaluate diabetes --cut 1000", "every row in one class"),
        ("evaluate diabetes --cut many", "not a number"),
        ("evaluate diabetes --cut 9 --task regress", "cannot go with"),
        ("evaluate iris --task regress", "'setosa' in row 1"),
        ("evaluate iris --algorithms linear", "holds classes"),
        ("evaluate iris --local linear", "--local does not apply"),
        ("evaluate --generate sine --label-noise 0.1", "no classes"),
        ("evaluate x,y|1,2|2,2|3,2 --task regress", "nothing to learn"),
        ("evaluate x,y|1,2|2,n.d|3,5|4,1 --task regress", "'n.d' in row 2"),
        ("evaluate x,y|1,2|2,|3, --task regress", "at least two"),
    ],
)
def test_what_does_not_apply_is_refused_in_one_line(run, table, words, said):
    command, source, *flags = words.split()
    outcome = run(command, table(source.replace("|", "\n")) if "|" in source else source, *flags)
    assert outcome.status == 2 and said in outcome.err and outcome.err.count("\n") == 1
