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
        order = np.argsort(d, axis=1)
        ascending = np.take_along_axis(d, order, axis=1)
        # Distances, like shares above, that differ by rounding alone are equal.
        rank = np.cumsum(np.diff(ascending, axis=1, prepend=0) > 1e-12 * ascending, axis=1)
        nearest = np.take_along_axis(order, np.lexsort((order, rank))[:, : self.k], axis=1)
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
    assert isinstance(model, KnnModel)
    settings, documents = model.settings, fit.problem.kind.sparse
    if _needs_brute_force(fit, model, validation, result):
        source.use("sklearn.base.BaseEstimator")
        source.use("sklearn.base.ClassifierMixin")
        distances = _distances(source, settings, documents)
        votes = source.define(_VOTES[settings.votes])
        k = None if settings.k == "all" else int(settings.k)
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
    return f"{source.use('sklearn.neighbors.KNeighborsClassifier')}({', '.join(arguments)})"


def _needs_brute_force(
    fit: Fit, model: KnnModel, validation: Validation, result: CrossValidation
) -> bool:
    problem, settings = fit.problem, model.settings
    documents, weighted = problem.kind.sparse, settings.votes != "uniform"
    if result.score is not None and model.k >= fewest_training_rows(problem.examples, validation):
        return True  # scikit-learn refuses a k above the rows of a fold
    if settings.class_weights == "balanced" or settings.condense:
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
