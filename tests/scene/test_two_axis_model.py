from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.core.progress import unwatched
from explorer.core.settings import Validation
from explorer.core.wording import percent
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.two_axis_model import plotted_model, plotted_sentence
from tests.scene.small_fits import documents_scene


def test_the_two_axis_model_is_scikit_learns_on_the_counts_of_two_terms():
    scene = replace(sample_scene("reviews"), models=(Svm(),))
    scene = scene.with_features(replace(scene.features, projection=False, x="the", y="and"))
    (fit,) = fit_scene(scene)
    texts, labels = scene.data.column("text").values, fit.problem.labels
    counts = CountVectorizer(vocabulary=["the", "and"]).transform(texts).toarray().astype(float)
    theirs, folds = SVC(kernel="linear"), StratifiedKFold(5, shuffle=True, random_state=0)
    accuracy = (cross_val_predict(theirs, counts, labels, cv=folds) == labels).mean()
    assert (plotted_model(fit).predict(counts) == theirs.fit(counts, labels).predict(counts)).all()
    assert f"it scores {percent(accuracy)};" in plotted_sentence(fit, scene.validation, unwatched)


def test_terms_that_the_program_chose_are_chosen_again_in_each_fold():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.choice(60, 12, replace=False)) for _ in range(50)]
    labels = np.array(["A", "B"] * 25)

    def on_two_terms(rows):
        scene = documents_scene([texts[row] for row in rows], labels[rows])
        scene = scene.with_features(replace(scene.features, projection=False))
        return fit_scene(replace(scene, models=(Svm(),)))[0]

    right = 0
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(texts, labels):
        terms = on_two_terms(train).problem.axis_names
        counts = CountVectorizer(vocabulary=terms).transform(texts).toarray()
        model = SVC(kernel="linear").fit(counts[train], labels[train])
        right += np.sum(model.predict(counts[test]) == labels[test])
    sentence = plotted_sentence(on_two_terms(range(50)), Validation(), unwatched)
    assert f"its own two terms, it scores {percent(right / 50)};" in sentence
