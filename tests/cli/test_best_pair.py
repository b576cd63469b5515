"""`--features best`, and the scores of the program's other choices."""

import numpy as np
import pytest


def write(path, table, labels):
    header = ",".join([*(f"f{index}" for index in range(table.shape[1])), "class"])
    lines = (",".join([*map(str, row), "AB"[y]]) for row, y in zip(table, labels, strict=True))
    path.write_text("\n".join([header, *lines]))
    return path


@pytest.fixture
def coins(tmp_path):
    table = np.random.default_rng(0).normal(size=(60, 40)).round(3)
    return write(tmp_path / "coins.csv", table, np.arange(60) % 2)


@pytest.fixture
def telling(tmp_path):
    labels = np.arange(80) % 2
    table = np.random.default_rng(0).normal(size=(80, 5)) + labels[:, None] * [0, 0, 2, 0, 2]
    return write(tmp_path / "telling.csv", table.round(3), labels)


def test_the_best_pair_is_found_and_named(run, telling):
    outcome = run("evaluate --json --features best", telling)
    assert outcome.json["features"] == ["f2", "f4"] and "chose f2 and f4" in outcome.err
    assert outcome.json["results"]["knn"]["cv_accuracy"] > 0.85


def test_the_default_stays_and_mentions_the_flags_where_they_matter(run, telling):
    outcome = run("evaluate --json", telling)
    assert outcome.json["features"] == ["f0", "f1"]
    assert "--features best, which takes f2 and f4, or --features all" in outcome.err
    assert "--features" not in run("evaluate --features f0,f1", telling).err
    assert "--features" not in run("evaluate iris").err


def test_choosing_gains_nothing_on_coin_flips(run, coins):
    outcome = run("evaluate --json --features best --sweep k --values 1,5,9", coins)
    best = outcome.json
    named = run("evaluate --json --features", ",".join(best["features"]), coins).json
    result = best["results"]["knn"]
    assert max(result["cv_accuracy"], result["nested_accuracy"]) <= 0.63
    kept = named["results"]["knn"]["cv_accuracy"]
    assert kept > result["cv_accuracy"] and f"every fold gives {100 * kept:.3g}%" in outcome.err


def test_test_rows_have_no_say(run, coins):
    outcome = run("evaluate --json --features best --test-share 0.4", coins)
    flags = "evaluate --json --test-share 0.4 --features"
    named = run(flags, ",".join(outcome.json["features"]), coins).json["results"]["knn"]
    assert outcome.json["results"]["knn"]["test_confusion"] == named["test_confusion"]
    assert (
        outcome.json["features"] != run("evaluate --json --features best", coins).json["features"]
    )


def test_the_report_has_the_scores_of_evaluate(run, coins, tmp_path, qapp):
    result = run("evaluate --json --features best", coins).json["results"]["knn"]
    assert run("report --features best -o", tmp_path / "report.html", coins).status == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{round(60 * result['cv_accuracy'])} of 60" in page and "its own pair" in page


def test_where_there_is_no_choice_it_says_so(run, telling):
    assert "nothing to choose" in run("evaluate moons --features best").err
    assert "nothing to choose" in run("evaluate reviews --features best").err
    refused = run("evaluate --features best --feature-weights 1,2", telling)
    assert refused.status == 2 and "named columns" in refused.err
