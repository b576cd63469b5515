import json
from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.cli.explain import explain
from explorer.core.errors import InputError
from explorer.scene.opening import blank_scene, sample_scene
from explorer.scene.scene import Probe
from tests.scene.small_fits import at, documents_scene, points_scene
from tests.ui.panels.scoring import FOLDS, arrays

MODELS = [Knn(1), Svm(), NaiveBayes(), DecisionTree()]


def entries(scene):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(explain(scene, as_json=True), parse_constant=refuse)


def line_scene(*models):
    points = [[np.nan, np.nan], [0, 0], [-1, 0], [4, 0], [5, 0]]
    return replace(points_scene(points, "AAABB", *models), probe=at(3, 0))


def test_the_novels_as_json_and_as_text():
    scene = sample_scene("novels")
    found = entries(scene)
    assert (found["prediction"], found["tie"], found["votes"]) == ("B", False, {"A": 0, "B": 1})
    nearest = {"row": 3, "class": "B", "distance": 0.4907, "weight": 1, "similarity": 0.5093}
    assert found["neighbours"] == [pytest.approx(nearest, abs=5e-5)]
    assert 1 <= found["distances_computed"] <= 3
    assert "similarity = 17 / (1.4142 × 23.601) = 0.50934" in explain(scene, as_json=False)


def test_a_two_class_svm_counts_rows_over_the_file():
    found = entries(line_scene(Svm(C=100)))
    assert (found["prediction"], found["support_vectors"]) == ("B", [2, 4])
    assert (found["decision"], found["margin_width"]) == pytest.approx((0.5, 4))
    assert "margin_width" not in entries(line_scene(Svm(kernel="rbf")))


def test_an_endless_margin_is_null():
    scene = replace(points_scene([[1, 1], [1, 1]], "AB", Svm()), probe=at(0, 0))
    assert entries(scene)["margin_width"] is None


def test_several_classes_list_their_pairwise_votes():
    scene = replace(sample_scene("iris"), models=(Svm(),), probe=Probe())
    found = entries(scene)
    assert "decision" not in found
    assert [pair["winner"] for pair in found["pairs"]].count(found["prediction"]) == 2
    assert "Pairwise wins" in explain(scene, as_json=False)


def test_several_algorithms_each_get_their_answer():
    found = entries(line_scene(*MODELS))
    assert found["neighbours"][0]["row"] == 4
    assert list(found["results"]) == ["knn", "svm", "nb", "dt"]
    for model in MODELS:
        assert found["results"][model.name] == entries(line_scene(model))
    assert explain(line_scene(*MODELS), as_json=False).count("Prediction: B") == 4


@pytest.mark.parametrize("model", MODELS)
def test_documents_with_and_without_known_terms(model):
    scene = documents_scene(["good film", "bad film"], "PN").with_model(0, model)
    known, unknown = (replace(scene, probe=Probe(text=text)) for text in ("good yak", "yak"))
    assert (entries(known)["prediction"], entries(known)["unseen_words"]) == ("P", ["yak"])
    assert "Prediction: P" in explain(known, as_json=False)
    assert entries(unknown)["prediction"] is None
    assert entries(unknown)["hint"] in explain(unknown, as_json=False)


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="--at"):
        explain(sample_scene("iris"), as_json=True)
    with pytest.raises(InputError, match="no rows"):
        explain(replace(blank_scene(), probe=at(0, 0)), as_json=True)


def test_a_row_is_explained_by_the_other_folds_and_does_not_vote_for_itself(run):
    X, y = arrays(sample_scene("moons"))
    folds = list(FOLDS.split(X, y))
    fold = next(index for index, (_, test) in enumerate(folds) if 6 in test)
    train = folds[fold][0]
    nearest = train[np.argsort(np.linalg.norm(X[train] - X[6], axis=1))[:3]] + 1
    answer = run("explain moons --row 7 --k 3 --json").json
    assert [each["row"] for each in answer["neighbours"]] == nearest.tolist()
    assert (answer["row"], answer["fold"]) == (7, fold + 1)
    assert f"is in fold {fold + 1} of 5" in run("explain moons --row 7").out
    assert "no row 0" in run("explain moons --row 0").err


def test_a_note_whose_remedy_has_no_flag_advises_nothing(run):
    notes = run("explain penguins --features all --row 1").err
    assert "filled in" in notes
    assert "Try ." not in notes
