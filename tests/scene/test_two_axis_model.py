from dataclasses import replace

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.core.progress import unwatched
from explorer.core.wording import percent
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.two_axis_model import plotted_model, plotted_sentence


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
