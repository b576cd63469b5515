from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn import multi_k
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.predictor import KnnPredictor
from explorer.algorithms.knn.settings import MetricName, Votes
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.progress import Cancelled
from explorer.core.settings import Normalize, Terms, Validation
from explorer.core.targets import Classes
from explorer.learn.evaluation.confusion import confusion_of
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.folds import fewest_training_rows, splits
from explorer.learn.vectors.documents import Vocabulary
from explorer.learn.vectors.encoding import Components, Examples
from explorer.tables.samples import load_sample
from tests.learn.labelled import brute_force_predictions, on_a_grid, scattered, splitter

SCALERS = {"none": None, "minmax": MinMaxScaler, "zscore": StandardScaler, "length": Normalizer}
TWINS = [
    (Knn(4), KNeighborsClassifier(4)),
    (Knn(5, "distance", "manhattan"), KNeighborsClassifier(5, weights="distance", p=1)),
    (Knn(3, metric="cosine"), KNeighborsClassifier(3, metric="cosine")),
    (Svm(C=0.5), SVC(C=0.5, kernel="linear")),
    (Svm(kernel="rbf"), SVC()),
    (NaiveBayes(), GaussianNB()),
    (DecisionTree(3, 2), DecisionTreeClassifier(max_depth=3, min_samples_leaf=2, random_state=7)),
]


@pytest.mark.parametrize("normalize", SCALERS)
@pytest.mark.parametrize(("settings", "estimator"), TWINS)
def test_predictions_are_those_of_a_pipeline_on_the_same_folds(settings, estimator, normalize):
    examples, validation = scattered(), Validation(4, seed=7)
    twin = make_pipeline(SCALERS[normalize] and SCALERS[normalize](), estimator)
    arguments = (twin, examples.inputs, examples.labels)
    expected = cross_val_predict(*arguments, cv=splitter(validation))
    result = cross_validate(examples, replace(settings, normalize=normalize), validation)
    assert result.predictions.tolist() == expected.tolist()
    assert result.score == np.mean(expected == examples.labels)
    assert result.spread == pytest.approx(
        cross_val_score(*arguments, cv=splitter(validation)).std()
    )
    assert not result.ties_met


@pytest.mark.parametrize("folds", [3, "loo"])
@pytest.mark.parametrize("normalize", get_args(Normalize))
@pytest.mark.parametrize("metric", get_args(MetricName))
def test_where_rows_tie_the_reference_is_brute_force(metric, normalize, folds):
    examples, validation = on_a_grid(24), Validation(folds)
    for votes, k in zip(get_args(Votes), (1, 4, "all", 6), strict=True):
        settings = Knn(k, votes, metric, (1, 4), normalize)
        result = cross_validate(examples, settings, validation)
        expected = brute_force_predictions(examples, settings, validation)
        assert result.predictions.tolist() == expected.tolist()
        assert result.ties_met or k != 1


def test_leave_one_out_fits_knn_once_and_in_blocks(monkeypatch):
    fitted, fit = [], KnnPredictor.__init__
    monkeypatch.setattr(KnnPredictor, "__init__", lambda *a: fitted.append(a) or fit(*a))
    monkeypatch.setattr(multi_k, "_NEIGHBOURS_AT_ONCE", 30)
    examples, validation = on_a_grid(), Validation("loo")
    result = cross_validate(examples, Knn(2), validation)
    assert len(fitted) == 1
    expected = brute_force_predictions(examples, Knn(2), validation)
    assert result.predictions.tolist() == expected.tolist()
    right = np.mean(expected == examples.labels)
    assert result.spread == pytest.approx(np.sqrt(right * (1 - right) / len(examples)))


def test_components_are_learnt_in_every_fold():
    examples, validation = replace(scattered(features=6), learn_encoding=Components), Validation()
    twin = make_pipeline(StandardScaler(), PCA(2), KNeighborsClassifier(3))
    expected = cross_val_predict(twin, examples.inputs, examples.labels, cv=splitter(validation))
    assert cross_validate(examples, Knn(3), validation).predictions.tolist() == expected.tolist()


def test_vocabulary_and_idf_are_learnt_in_every_fold():
    data, validation = load_sample("reviews"), Validation()
    texts, terms = data.column("text").values, Terms(weights="tfidf")
    examples = Examples(texts, data.labels, ("-", "+"), partial(Vocabulary, terms))
    twin = make_pipeline(TfidfVectorizer(token_pattern=r"\b\w+\b"), SVC(kernel="linear"))
    expected = cross_val_predict(twin, texts, data.labels, cv=splitter(validation))
    result = cross_validate(examples, Svm(normalize="length"), validation)
    assert result.predictions.tolist() == expected.tolist()


def test_a_training_limit_samples_each_fold_in_proportion_and_in_order():
    labels = np.repeat([0, 1], [80, 20])
    whole = list(splits(Examples(labels, labels, ()), Validation()))
    limited = list(splits(Examples(labels, labels, ()), Validation(max_train_size=10)))
    for (train, test), (sample, same_test) in zip(whole, limited, strict=True):
        assert test.tolist() == same_test.tolist()
        assert set(sample) < set(train)
        assert np.all(np.diff(sample) > 0)
        assert np.bincount(labels[sample]).tolist() == [8, 2]


@pytest.mark.parametrize("validation", [Validation(4), Validation(7), Validation("loo", 0, 9)])
def test_the_smallest_training_fold_is_known_without_splitting(validation):
    examples = scattered(53)
    sizes = [len(train) for train, _ in splits(examples, validation)]
    assert fewest_training_rows(examples, validation) == min(sizes)


def test_classes_that_are_all_too_small_for_the_folds_get_a_hint():
    examples = scattered(11)
    result = cross_validate(examples, Knn(1), Validation(5))
    assert result.score is None
    assert result.predictions is None
    assert "largest class has 4 training rows, too few for 5 folds" in result.hint
    assert cross_validate(examples, Knn(1), Validation(4)).score is not None
    assert "two" in cross_validate(examples.take([0]), Knn(), Validation("loo")).hint


def test_a_fold_that_cannot_be_fitted_gets_a_hint():
    texts = np.array(["word", "?", "!"], dtype=object)
    examples = Examples(texts, np.array([0, 1, 1]), ("A", "B"), partial(Vocabulary, Terms()))
    assert "no words" in cross_validate(examples, Knn(1), Validation("loo")).hint


def test_progress_rises_and_can_cancel():
    shares = []
    cross_validate(scattered(), Knn(), Validation(), shares.append)
    assert len(shares) >= 5
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        cross_validate(scattered(), Knn(), Validation("loo"), cancel)


def test_the_report_is_scikit_learns_even_for_a_class_never_predicted():
    random = np.random.default_rng(0)
    labels, predictions = random.integers(0, 4, 50), random.integers(0, 3, 50)
    confusion = confusion_of(labels, predictions, tuple("ABCDE"))
    assert (
        confusion.counts.tolist() == confusion_matrix(labels, predictions, labels=range(5)).tolist()
    )
    expected = precision_recall_fscore_support(
        labels, predictions, labels=range(5), average=None, zero_division=0
    )
    ours = (confusion.precision, confusion.recall, confusion.f1, confusion.support)
    np.testing.assert_allclose(ours, expected)
    assert confusion.accuracy == np.mean(labels == predictions)
    labels = np.array([2, 1, 1, 2, 0])
    assert (Classes().baseline(labels), Classes().constant_score(1, labels)) == (1, 0.4)


def test_iris_at_k_1_follows_exact_arithmetic_on_its_decimals():
    data, validation = load_sample("iris"), Validation()
    points = np.column_stack([data.column(f"sepal {side}").values for side in ("length", "width")])
    tenths = np.rint(points * 10).astype(int)
    squares = ((tenths[:, None] - tenths) ** 2).sum(axis=2)
    expected = np.empty_like(data.labels)
    for train, test in splitter(validation).split(points, data.labels):
        expected[test] = data.labels[train[squares[np.ix_(test, train)].argmin(axis=1)]]
    result = cross_validate(Examples(points, data.labels, ("a", "b", "c")), Knn(1), validation)
    assert result.predictions.tolist() == expected.tolist()
    assert result.ties_met
