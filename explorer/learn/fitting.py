"""From training rows and settings to a model."""

import numpy as np

from explorer.classifiers.bayes.learner import BayesModel
from explorer.classifiers.knn.predictor import KnnModel
from explorer.classifiers.svm.predictor import SvmModel
from explorer.classifiers.tree.learner import TreeModel
from explorer.core.arrays import Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.settings import DecisionTree, Knn, Settings, Svm
from explorer.learn.model import Model
from explorer.learn.space import is_dense


def fit_model(vectors: Matrix, labels: Ints, settings: Settings, seed: int = 0) -> Model:
    """`vectors` are finite dense rows, or a CSR matrix of documents."""
    if not vectors.shape[0]:
        raise InputError("There are no rows to learn from.")
    if not vectors.shape[1]:
        raise InputError("There are no features to learn from.")
    if is_dense(vectors):
        vectors = np.asarray(vectors, dtype=float)
    else:
        vectors = vectors.tocsr().astype(float, copy=False)
    if isinstance(settings, Knn):
        return KnnModel(vectors, labels, settings)
    if isinstance(settings, Svm):
        return SvmModel(vectors, labels, settings, seed)
    if isinstance(settings, DecisionTree):
        return TreeModel(vectors, labels, settings, seed)
    return BayesModel(vectors, labels, settings)
