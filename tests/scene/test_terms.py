from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.margin import weightiest_terms
from explorer.core.errors import InputError
from explorer.core.settings import Terms
from explorer.explain.explanation import explain
from explorer.explain.terms import shared_terms, term_table
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from tests.scene.small_fits import documents_scene, sample_fit

REVIEWS = documents_scene(["good good film", "a good cast", "bad bad film", "a bad plot"], "PPNN")


def test_the_novels_table_is_the_worked_example():
    probe = Probe({"affection": 0, "jealous": 1, "gossip": 1})
    table = term_table(sample_fit("novels"), [0, 1, 2], probe)
    assert table.titles == ("probe", "row 1", "row 2", "row 3")
    assert table.terms == ("affection", "jealous", "gossip")
    assert table.counts[1:].tolist() == [[115, 10, 2], [58, 7, 0], [20, 11, 6]]
    assert table.units[1:].round(4).tolist() == [
        [0.9961, 0.0866, 0.0173],
        [0.9928, 0.1198, 0],
        [0.8474, 0.4661, 0.2542],
    ]
    assert table.similarities[1, 2:].round(4).tolist() == [0.9993, 0.8889]
    assert round(table.units[1].round(3) @ table.units[3].round(3), 3) == 0.888
    assert table.products[1:].sum(axis=1).round(4).tolist() == [0.0735, 0.0847, 0.5093]


def test_the_table_of_documents_matches_the_vote_and_says_what_it_hides():
    features = replace(REVIEWS.features, terms=Terms(weights="tfidf"))
    (fit,) = fit_scene(replace(REVIEWS, features=features))
    probe = Probe(text="good plot, good zebra")
    vote = explain(fit, probe).vote
    table = term_table(fit, vote.rows, probe, most_terms=3)
    assert table.terms[:2] == ("good", "plot")
    assert table.counts[0].tolist() == [2, 1, 0]
    assert table.weights == pytest.approx(table.counts * table.idf)
    assert table.units == pytest.approx(table.weights / table.lengths[:, None])
    assert table.similarities[0, 1:] == pytest.approx(vote.similarities)
    assert "3 more terms" in table.notes[0]


def test_an_empty_table_is_refused():
    with pytest.raises(InputError, match="Select a row"):
        term_table(sample_fit("novels"), [])


def test_shared_terms_add_up_to_the_similarity():
    why = explain(fit_scene(REVIEWS)[0], Probe(text="a good film"))
    assert [shared.term for shared in shared_terms(why, 0)] == ["good", "film"]
    for row, similarity in zip(why.vote.rows, why.vote.similarities, strict=True):
        assert sum(shared.weight for shared in shared_terms(why, row)) == pytest.approx(similarity)


def test_the_weightiest_terms_are_the_svcs_largest_coefficients():
    (fit,) = fit_scene(REVIEWS.with_model(0, Svm()))
    coefficients = SVC(kernel="linear").fit(fit.model.vectors.toarray(), fit.model.codes).coef_[0]
    for sign, terms in zip((-1, 1), weightiest_terms(fit, 2), strict=True):
        pulls = dict(zip(fit.problem.names, sign * coefficients, strict=True))
        weights = [each.weight for each in terms]
        assert weights == pytest.approx([pulls[each.term] for each in terms])
        assert weights == pytest.approx(np.sort(sign * coefficients)[::-1][:2])
    assert weightiest_terms(fit_scene(REVIEWS.with_model(0, Svm(kernel="rbf")))[0]) == ()


def test_each_of_several_classes_gets_its_own_terms():
    scene = documents_scene(["the cat", "der hund", "le chien", "the dog", "der hase"], "EGFEG")
    (fit,) = fit_scene(scene.with_model(0, Svm()))
    assert [terms[0].term for terms in weightiest_terms(fit)] == ["the", "chien", "der"]
