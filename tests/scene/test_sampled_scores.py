from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.core.settings import Validation
from explorer.learn.evaluation.curves import sweep
from explorer.learn.evaluation.folds import splits
from explorer.learn.vectors.encoding import Examples
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores


def scores_of(scene):
    return cross_validated(training_scores(fit_scene(scene)[0]), scene.validation)


def test_the_folds_are_scikit_learns():
    random = np.random.default_rng(0)
    for seed in range(40):
        folds = int(random.integers(2, 7))
        labels = random.permutation(np.repeat([4, 0, 9], random.integers(folds, 30, size=3)))
        theirs = StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
        for ours, wanted in zip(
            splits(Examples(labels, labels, ()), Validation(folds, seed)), theirs, strict=True
        ):
            assert [part.tolist() for part in ours] == [part.tolist() for part in wanted]


def test_very_many_documents_are_scored_on_a_stated_sample(monkeypatch):
    monkeypatch.setattr("explorer.scene.stages.document_problem.MOST_SCORED_DOCUMENTS", 50)
    monkeypatch.setattr("explorer.scene.stages.document_problem.SCORED_SAMPLE", 40)
    scene = sample_scene("reviews")
    some, every = (
        scores_of(scene),
        scores_of(scene.with_features(replace(scene.features, score_all=True))),
    )
    rows, problem = some.fit.scored, some.fit.problem
    assert (len(rows), len(every.fit.scored)) == (40, len(problem.train))
    assert any("sample of 40" in notice.text for notice in some.fit.notices())
    assert some.cv_score == np.mean(every.cv_predictions[rows] == problem.labels[rows])
    assert some.train_score == np.mean(every.predictions[rows] == problem.labels[rows])
    curve = sweep(problem.examples, scene.models[0], "k", scene.validation, values=[5])
    assert (curve.train[0], curve.validation[0]) == pytest.approx((some.train_score, some.cv_score))
    assert len(scores_of(scene.with_model(0, NaiveBayes())).fit.scored) == len(problem.train)
