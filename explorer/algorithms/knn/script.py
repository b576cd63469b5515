"""kNN in a script: scikit-learn's where it must agree with ours, else a small brute force."""

from explorer.core.settings import Validation
from explorer.core.wording import exact
from explorer.learn.evaluation.folds import fewest_training_rows
from explorer.learn.scoring import CrossValidation
from explorer.scene.stages.fit import Fit
from explorer.script.classifier import SCRIPTS, ClassifierScript
from explorer.script.source import ScriptSource, number_list

from .learner import Knn, KnnModel
from .multi_k import predict_each_k
from .predictor import NeighbourModel
from .settings import KnnSettings

_VOTES = {
    "uniform": """
def uniform_votes(d):
    return np.ones(d.shape)
""",
    "distance": """
def distance_votes(d):
    at_zero = d == 0  # such rows take the whole vote
    return np.where(at_zero.any(axis=1, keepdims=True), at_zero, 1 / np.where(at_zero, 1, d))
""",
    "distance-squared": """
def squared_distance_votes(d):
    at_zero = d == 0  # such rows take the whole vote
    return np.where(at_zero.any(axis=1, keepdims=True), at_zero, 1 / np.where(at_zero, 1, d) ** 2)
""",
    "gaussian": """
def gaussian_votes(d):
    reach = d.max(axis=1, keepdims=True)  # the k-th distance
    return np.exp(-((d / np.where(reach > 0, reach, 1)) ** 2) / 2)
""",
}
_MOST_PLAIN_POWER = 10
_MINKOWSKI = """
def minkowski(A, B, p={p}):
    d = []
    for a in A{dense}:
        gaps = np.abs(B{dense} - a)
        unit = np.maximum(gaps.max(axis=1), 1e-300)  # so that no power overflows
        d.append(unit * ((gaps / unit[:, None]) ** p).sum(axis=1) ** (1 / p))
    return np.array(d)
"""
_BY_SCIPY = """
def {name}(A, B):
    return cdist(A{dense}, B{dense}, {scipy_name!r})
"""
_COSINE = """
def cosine(A, B):
    d = cdist(normalize(A), normalize(B), "sqeuclidean") / 2  # 1 - cos, exact at small angles
    d[d < 1e-12] = 0
    d[~A.any(axis=1)] = d[:, ~B.any(axis=1)] = 1  # a zero vector is similar to nothing
    return d
"""
_SPARSE_COSINE = """
def cosine(A, B):
    d = 1 - cosine_similarity(A, B)
    return np.where(d < 1e-12, 0, d)
"""
_NEAREST = '''
def nearest_rows(d, k):
    """Of rows whose distances are equal but for rounding, the earlier is the nearer."""
    order = np.argsort(d, axis=1)
    ascending = np.take_along_axis(d, order, axis=1)
    rank = np.cumsum(np.diff(ascending, axis=1, prepend=0) > 1e-12 * ascending, axis=1)
    return np.take_along_axis(order, np.lexsort((order, rank))[:, :k], axis=1)
'''
_STABLE_REGRESSOR = '''
class StableKnnRegressor(RegressorMixin, BaseEstimator):
    """The neighbours' weighted mean, or the weighted least-squares line through them."""

    def __init__(self, k, distances, votes, local="mean"):
        self.k, self.distances, self.votes, self.local = k, distances, votes, local

    def fit(self, X, y):
        self.X_, self.y_ = X, y
        return self

    def predict(self, X):
        return np.concatenate([self.values(X[i : i + 200]) for i in range(0, X.shape[0], 200)])

    def values(self, X):
        d = self.distances(X, self.X_)
        nearest = nearest_rows(d, self.k)
        weights = self.votes(np.take_along_axis(d, nearest, axis=1))
        shares = weights / weights.sum(axis=1, keepdims=True)
        values = (shares * self.y_[nearest]).sum(axis=1)
        for i, rows in enumerate(nearest if self.local == "linear" else []):
            points = {unit}(np.vstack([X[i], self.X_[rows]]))
            steps, roots = points - points[1], np.sqrt(shares[i])
            steps -= shares[i] @ steps[1:]
            rises = (self.y_[rows] - values[i]) * roots
            values[i] += steps[0] @ np.linalg.lstsq(steps[1:] * roots[:, None], rises, 1e-9)[0]
        return values
'''
_STABLE_KNN = '''
class StableKnn(ClassifierMixin, BaseEstimator):
    """kNN with a rule for ties: of rows at an equal distance, the earlier is the nearer."""

    def __init__(self, k, distances, votes, balanced=False):
        self.k, self.distances, self.votes, self.balanced = k, distances, votes, balanced

    def fit(self, X, y):
        self.X_, self.y_, self.classes_ = X, y, np.unique(y)
        return self

    def predict_proba(self, X):
        tally = np.vstack([self.tally(X[i : i + 200]) for i in range(0, X.shape[0], 200)])
        return tally / tally.sum(axis=1, keepdims=True)

    def predict(self, X):
        shares = self.predict_proba(X).T
        return self.classes_[np.argmax(shares >= shares.max(axis=0) * (1 - 1e-12), axis=0)]

    def tally(self, X):
        d = self.distances(X, self.X_)
        nearest = nearest_rows(d, self.k)
        weights = self.votes(np.take_along_axis(d, nearest, axis=1))
        tally = np.array([(weights * (self.y_[nearest] == c)).sum(axis=1) for c in self.classes_])
        if self.balanced:  # each class weighs the same in all
            sizes = np.unique(self.y_, return_counts=True)[1]
            tally = tally * (sizes.sum() / (len(sizes) * sizes))[:, None]
        return tally.T
'''
_CONDENSED = '''
class CondensedKnn(StableKnn):
    """Hart's rule: keep each row that the nearest of those kept so far would get wrong."""

    def fit(self, X, y):
        kept, before = [0], 0
        nearest = StableKnn(1, self.distances, self.votes).fit(X[kept], y[kept])
        while len(kept) > before:
            before = len(kept)
            for row in range(len(y)):
                if row not in kept and nearest.predict(X[[row]])[0] != y[row]:
                    kept = sorted([*kept, row])
                    nearest.fit(X[kept], y[kept])
        self.prototypes_ = kept
        return super().fit(X[kept], y[kept])
'''


class KnnScript(ClassifierScript):
    def steps(self) -> list[str]:
        source, settings, steps = self.source, self.fit.settings, []
        assert isinstance(settings, Knn)
        if settings.feature_weights is not None:
            transformer = source.use("sklearn.preprocessing.FunctionTransformer")
            weights = number_list(settings.feature_weights)
            steps.append(f"{transformer}(lambda X: X * np.sqrt({weights}))")
        return [*steps, _classifier(source, self.fit, self.scene.validation, self.result)]

    def drawing(self, model: str) -> list[str]:
        kept = f"points[{self.classifier}.prototypes_]"
        condensed = isinstance(self.fit.model, KnnModel) and self.fit.model.prototypes is not None
        return [f"ax.scatter(*{kept}.T, s=140, fc='none', ec='black')"] * condensed


SCRIPTS.register(Knn, KnnScript)


def _classifier(
    source: ScriptSource, fit: Fit, validation: Validation, result: CrossValidation
) -> str:
    model = fit.model
    assert isinstance(model, NeighbourModel)
    settings, documents = model.settings, fit.problem.kind.sparse
    if _needs_brute_force(fit, model, validation, result):
        source.use("sklearn.base.BaseEstimator")
        source.define(_NEAREST)
        distances = _distances(source, settings, documents)
        votes = source.define(_VOTES[settings.votes])
        k = None if settings.k == "all" else int(settings.k)
        if fit.regressor is not None:
            source.use("sklearn.base.RegressorMixin")
            on_circle = settings.metric == "cosine" and settings.local == "linear"
            unit = source.use("sklearn.preprocessing.normalize") if on_circle else "np.array"
            name = source.define(_STABLE_REGRESSOR.format(unit=unit))
            return f"{name}(k={k}, distances={distances}, votes={votes}, local={settings.local!r})"
        source.use("sklearn.base.ClassifierMixin")
        votes += ", balanced=True" * (settings.class_weights == "balanced")
        name = source.define(_STABLE_KNN)
        name = source.define(_CONDENSED) if settings.condense else name
        return f"{name}(k={k}, distances={distances}, votes={votes})"
    arguments = [f"n_neighbors={model.k}"]
    if settings.votes == "distance":
        arguments.append("weights='distance'")
    elif settings.votes != "uniform":
        arguments.append(f"weights={source.define(_VOTES[settings.votes])}")
    if isinstance(settings.distance, float):
        arguments.append(f"metric='minkowski', p={exact(settings.p)}")
    elif settings.distance != "euclidean":
        arguments.append(f"metric={settings.distance!r}")
    elif not documents:
        # Its brute force expands the square, which loses digits far from the origin.
        arguments.append("algorithm='kd_tree'")
    kind = "KNeighborsClassifier" if fit.regressor is None else "KNeighborsRegressor"
    return f"{source.use(f'sklearn.neighbors.{kind}')}({', '.join(arguments)})"


def _needs_brute_force(
    fit: Fit, model: NeighbourModel, validation: Validation, result: CrossValidation
) -> bool:
    problem, settings = fit.problem, model.settings
    documents, weighted = problem.kind.sparse, settings.votes != "uniform"
    if result.score is not None and model.k >= fewest_training_rows(problem.examples, validation):
        return True  # scikit-learn refuses a k above the rows of a fold
    if settings.class_weights == "balanced" or settings.condense or settings.local != "mean":
        return True  # which it does not offer
    if settings.threshold is not None or problem.test_pair is not None:
        return True  # the folds, or the test rows' own pair, were not watched for ties
    if weighted and (documents or settings.metric == "cosine"):
        return True  # there its distance between equal rows is not exactly 0
    if isinstance(settings.distance, float) and (documents or settings.p > _MOST_PLAIN_POWER):
        return True  # it lacks that for sparse rows, and large powers overflow
    if documents and settings.distance == "chebyshev":
        return True  # which it lacks for sparse rows
    if result.ties_met or (weighted and result.votes_tied):
        return True
    own = predict_each_k(model, problem.vectors[problem.usable], [model.k])
    return bool(own.crowded.any() or (weighted and own.tied.any()))


def _distances(source: ScriptSource, settings: KnnSettings, documents: bool) -> str:
    if settings.metric == "cosine" and documents:
        source.use("sklearn.metrics.pairwise.cosine_similarity")
        return source.define(_SPARSE_COSINE)
    dense = ".toarray()" if documents else ""
    if isinstance(settings.distance, float):
        return source.define(_MINKOWSKI.format(p=exact(settings.p), dense=dense))
    source.use("scipy.spatial.distance.cdist")
    if settings.metric == "cosine":
        source.use("sklearn.preprocessing.normalize")
        return source.define(_COSINE)
    scipy_name = "cityblock" if settings.distance == "manhattan" else settings.distance
    return source.define(
        _BY_SCIPY.format(name=settings.distance, dense=dense, scipy_name=scipy_name)
    )
