"""The commands on columns of unlike scales, and where a model has no optimum."""

from pathlib import Path

import numpy as np
import pytest
from scipy.special import logit

LARGE_VALUES = Path(__file__).with_name("large-values.csv")
TWO_CLASSES = "breast-cancer --json --at=14,20 --algorithms"


@pytest.mark.parametrize(("name", "right", "b"), [("logistic", 52, -1.8831), ("svm", 53, -1.4689)])
def test_a_column_of_large_values(run, name, right, b):
    result = run("evaluate", LARGE_VALUES, "--json", "--algorithms", name).json["results"][name]
    assert (result["train_accuracy"], result["trained_rows"]) == (right / 60, 60)
    why = run("explain", LARGE_VALUES, "--json", "--at=5e8,0", "--algorithms", name).json
    assert why["b"] == pytest.approx(b, abs=1e-3)


@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore"])
@pytest.mark.parametrize("name", ["svm", "logistic", "lda"])
def test_w_and_b_give_the_probes_score_in_data_units(run, name, normalize):
    why = run(f"explain {TWO_CLASSES} {name} --normalize {normalize}").json
    score = why["decision"] if name == "svm" else logit([*why["probabilities"].values()][1])
    assert np.dot(why["w"], (14, 20)) + why["b"] == pytest.approx(score)


@pytest.mark.parametrize("normalize", ["none", "zscore"])
def test_the_plane_of_nearest_centroid_is_at_minus_one_and_one_on_the_means(run, normalize):
    flags = ("--json", "--at=0,0", "--algorithms", "centroid", "--normalize", normalize)
    why, table = (
        run("explain", LARGE_VALUES, *flags).json,
        np.loadtxt(LARGE_VALUES, str, delimiter=","),
    )
    means = [table[table[:, 2] == name, :2].astype(float).mean(axis=0) for name in ("no", "yes")]
    assert np.dot(means, why["w"]) + why["b"] == pytest.approx([-1, 1])


@pytest.mark.parametrize(
    "flags", ["logistic --normalize length", "svm --kernel rbf", "qda"], ids=str
)
def test_a_curved_boundary_has_no_w(run, flags):
    assert "w" not in run(f"explain {TWO_CLASSES} {flags}").json


def test_a_refusal_names_the_flag_that_mends_it(run):
    flags = ("--algorithms", "svm", "--kernel", "poly", "--gamma", "1")
    refused = run("evaluate", LARGE_VALUES, *flags)
    assert refused.status == 2 and refused.err.strip().endswith("Try --normalize zscore.")
    assert run("evaluate", LARGE_VALUES, *flags, "--normalize", "zscore").status == 0


def test_a_sweep_goes_on_past_a_refused_value(run):
    flags = "--json --algorithms svm --kernel poly --sweep gamma --values 1e-18,1"
    done = run(f"evaluate {flags}", LARGE_VALUES)
    assert [point["value"] for point in done.json["results"]["svm"]["sweep"]] == [1e-18]
    assert "no score at gamma = 1. The polynomial kernel overflows" in done.err
