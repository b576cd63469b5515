"""The parameters of k-nearest neighbours."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from explorer.core.arrays import Matrix
from explorer.core.settings import Normalize
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import Choices, CountRange, OnOff, PerFeature
from explorer.learn.vectors.space import ModelSpace, learn_space

Votes = Literal["uniform", "distance", "distance-squared", "gaussian"]
Metric = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
_VOTES = {
    "uniform": "One each",
    "distance": "1 / distance",
    "distance-squared": "1 / distance²",
    "gaussian": "Gaussian",
}
DEFAULT_K = 5
METRICS = {name: name.capitalize() for name in get_args(Metric)}


@dataclass(frozen=True)
class KnnSettings(Learner):
    """The parameters alone, which the fitted model reads. `Knn` adds the fitting."""

    k: int | Literal["all"] = parameter(
        DEFAULT_K,
        CountRange(1, 31, words={"all": "all"}, last="all"),
        "How many neighbours vote. Small k follows every stray point.",
        simpler="higher",
    )
    votes: Votes = parameter("uniform", Choices(_VOTES), "How much each neighbour's vote counts.")
    metric: Metric = parameter(
        "euclidean", Choices(METRICS), "How the distance between two points is measured."
    )
    feature_weights: Sequence[float] | None = parameter(
        None, PerFeature(), "A heavier feature counts for more in every distance."
    )
    normalize: Normalize = normalization()
    _: KW_ONLY
    condense: bool = parameter(
        False,
        OnOff(),
        "Keeps only Hart's prototypes: points from which 1-NN gets every training point right.",
        control="algorithm",
        rare=True,
        in_form=False,
    )

    def space_for(self, vectors: Matrix) -> ModelSpace:
        return learn_space(vectors, self.normalize, self.feature_weights, self.metric == "cosine")
