"""The settings of each classifier, of document vectors, of the folds and of the generators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias, get_args

from explorer.core.checks import require_choice, require_number, require_whole
from explorer.core.errors import InputError
from explorer.core.wording import figure

Votes = Literal["uniform", "distance", "distance-squared", "gaussian"]
Metric = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Normalize = Literal["none", "minmax", "zscore", "length"]
Kernel = Literal["linear", "rbf", "poly"]
TermWeights = Literal["counts", "binary", "tfidf"]
Shape = Literal["blobs", "moons", "circles", "xor", "spirals", "unequal-scales", "stripes"]
MAX_SEED = 2**32 - 1


def _require_positive(name: str, value: float) -> None:
    require_number(name, value)
    if value <= 0:
        raise InputError(f"{name} must be above 0, not {value!r}.")


@dataclass(frozen=True)
class Knn:
    """k-nearest neighbours. `feature_weights` has one weight per feature; None means all 1."""

    algorithm: ClassVar[str] = "knn"
    title: ClassVar[str] = "kNN"

    k: int | Literal["all"] = 5
    votes: Votes = "uniform"
    metric: Metric = "euclidean"
    feature_weights: Sequence[float] | None = None
    normalize: Normalize = "none"

    def __post_init__(self) -> None:
        if self.k != "all":
            require_whole("k", self.k, 1)
        require_choice("votes", self.votes, Votes)
        require_choice("metric", self.metric, Metric)
        require_choice("normalize", self.normalize, Normalize)
        if self.feature_weights is not None:
            for weight in self.feature_weights:
                require_number("A feature weight", weight, 0)
            if not any(self.feature_weights):
                raise InputError("At least one feature weight must be above 0.")
            object.__setattr__(self, "feature_weights", tuple(map(float, self.feature_weights)))

    def summary(self) -> str:
        votes = "" if self.votes == "uniform" else f", {self.votes} votes"
        metric = "" if self.metric == "euclidean" else f", {self.metric}"
        return f"kNN, k = {self.k}{votes}{metric}"


@dataclass(frozen=True)
class Svm:
    """A support vector machine: scikit-learn's SVC."""

    algorithm: ClassVar[str] = "svm"
    title: ClassVar[str] = "SVM"

    C: float = 1.0
    kernel: Kernel = "linear"
    gamma: float | Literal["scale", "auto"] = "scale"
    degree: int = 3
    coef0: float = 0.0
    normalize: Normalize = "none"

    def __post_init__(self) -> None:
        _require_positive("C", self.C)
        require_choice("kernel", self.kernel, Kernel)
        if self.gamma not in ("scale", "auto"):
            _require_positive('gamma, unless it is "scale",', self.gamma)
        require_whole("degree", self.degree, 1, 20)
        require_number("coef0", self.coef0)
        require_choice("normalize", self.normalize, Normalize)

    def summary(self) -> str:
        kernel = {"linear": "linear", "rbf": "RBF", "poly": f"degree {self.degree}"}[self.kernel]
        title = f"SVM, {kernel}, C = {figure(self.C, 3)}"
        if self.kernel == "linear" or isinstance(self.gamma, str):
            return title
        return f"{title}, gamma = {figure(self.gamma, 3)}"


@dataclass(frozen=True)
class DecisionTree:
    algorithm: ClassVar[str] = "dt"
    title: ClassVar[str] = "Tree"

    max_depth: int | None = None
    min_leaf: int = 1
    normalize: Normalize = "none"

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            require_whole("The tree's depth", self.max_depth, 1)
        require_whole("The leaf size", self.min_leaf, 1)
        require_choice("normalize", self.normalize, Normalize)

    def summary(self) -> str:
        return "Decision tree" + (f", depth {self.max_depth}" if self.max_depth else "")


@dataclass(frozen=True)
class NaiveBayes:
    """Gaussian on points, multinomial on documents."""

    algorithm: ClassVar[str] = "nb"
    title: ClassVar[str] = "Bayes"

    normalize: Normalize = "none"

    def __post_init__(self) -> None:
        require_choice("normalize", self.normalize, Normalize)

    def summary(self) -> str:
        return "Naive Bayes"


Settings: TypeAlias = Knn | Svm | DecisionTree | NaiveBayes
ALGORITHMS: dict[str, type[Settings]] = {kind.algorithm: kind for kind in get_args(Settings)}


@dataclass(frozen=True)
class Terms:
    """How documents become vectors: n-grams of length 1 to n, of words, characters or both."""

    nwords: int = 1
    nchars: int = 0
    weights: TermWeights = "counts"

    def __post_init__(self) -> None:
        require_whole("nwords", self.nwords, 0, 10)
        require_whole("nchars", self.nchars, 0, 10)
        if not self.nwords and not self.nchars:
            raise InputError("Documents need word n-grams, character n-grams or both.")
        require_choice("The term weights", self.weights, TermWeights)


@dataclass(frozen=True)
class Validation:
    """Cross-validation. The seed also drives every other random choice in a scene."""

    folds: int | Literal["loo"] = 5
    seed: int = 0
    max_train_size: int | None = None

    def __post_init__(self) -> None:
        if self.folds != "loo":
            require_whole("The number of folds", self.folds, 2)
        require_whole("The seed", self.seed, 0, MAX_SEED)
        if self.max_train_size is not None:
            require_whole("The largest training size", self.max_train_size, 1)


@dataclass(frozen=True)
class Recipe:
    """What a generator is asked for. `noise` is on one scale for all shapes."""

    shape: Shape = "moons"
    size: int = 200
    noise: float = 0.3
    label_noise: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("The shape", self.shape, Shape)
        require_whole("The size", self.size, 2, 1_000_000)
        require_number("The noise", self.noise, 0, 10)
        require_number("The label noise", self.label_noise, 0, 1)
        require_whole("The seed", self.seed, 0, MAX_SEED)
