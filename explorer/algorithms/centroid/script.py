"""Nearest centroid in a script: scikit-learn's where it must agree with ours."""

from explorer.core.arrays import Matrix
from explorer.core.progress import unwatched
from explorer.learn.evaluation.folds import each_fold
from explorer.learn.gaussians import unvarying
from explorer.learn.model import Model, as_classifier
from explorer.script.classifier import SCRIPTS, ClassifierScript

from .learner import TIE_TOLERANCE, NearestCentroid

_CENTROIDS = f'''
class Centroids(ClassifierMixin, BaseEstimator):
    """Nearest centroid with a rule for ties: of classes equally far away, the first wins."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.centroids_ = np.vstack([np.asarray(X[y == c].mean(axis=0)) for c in self.classes_])
        return self

    def squares(self, X):
        return {{squares}}

    def decision_function(self, X):  # of two classes: -1 at one centroid, and 1 at the other
        first, later = self.squares(X).T
        return (first - later) / (np.sum(np.diff(self.centroids_, axis=0) ** 2) or 1)

    def predict(self, X):
        d = self.squares(X)
        return self.classes_[np.argmax(d <= d.min(axis=1)[:, None] * (1 + {TIE_TOLERANCE}), axis=1)]
'''
_SQUARES = {  # by whether the rows are points
    True: 'cdist(X, self.centroids_, "sqeuclidean")',
    False: "euclidean_distances(X, self.centroids_, squared=True)",
}


class CentroidScript(ClassifierScript):
    def steps(self) -> list[str]:
        source, points = self.source, not self.fit.problem.kind.sparse
        if points and self.threshold is None and self._is_plain():
            return [f"{source.use('sklearn.neighbors.NearestCentroid')}()"]
        source.use("sklearn.base.BaseEstimator")
        source.use("sklearn.base.ClassifierMixin")
        source.use(
            "scipy.spatial.distance.cdist" if points else "sklearn.metrics.euclidean_distances"
        )
        return [f"{source.define(_CENTROIDS.format(squares=_SQUARES[points]))}()"]

    def _is_plain(self) -> bool:
        fit, problem = self.fit, self.fit.problem
        assert fit.classifier is not None
        if not _suits_scikit_learn(fit.classifier, problem.vectors[problem.usable]):
            return False
        return self.result.score is None or all(
            _suits_scikit_learn(fit.settings.fit(fold.rows), fold.test_vectors)
            for fold, _ in each_fold(problem.examples, self.scene.validation, unwatched)
        )


def _suits_scikit_learn(fitted: Model, queries: Matrix) -> bool:
    """It refuses one class, warns of a feature without spread, and leaves ties to rounding."""
    model = as_classifier(fitted)
    constant = unvarying(model.space.transform(model.vectors), model.codes)
    return len(model.classes) > 1 and not len(constant) and not model.classify(queries)[1].any()


SCRIPTS.register(NearestCentroid, CentroidScript)
