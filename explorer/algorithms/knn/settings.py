"""The parameters of k-nearest neighbours."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias, get_args

from explorer.core.arrays import Matrix
from explorer.core.checks import require_number
from explorer.core.settings import Normalize
from explorer.core.targets import Classes, Quantity
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import Choices, CountRange, NumberRange, OnOff, PerFeature, even_stops
from explorer.learn.vectors.space import ModelSpace, learn_space

Votes = Literal["uniform", "distance", "distance-squared", "gaussian"]
MetricName = Literal["euclidean", "manhattan", "chebyshev", "cosine", "minkowski"]
# What is measured. A number is Minkowski's p, where that is not one of the named metrics.
Metric: TypeAlias = Literal["euclidean", "manhattan", "chebyshev", "cosine"] | float
_VOTES = {
    "uniform": "One each",
    "distance": "1 / distance",
    "distance-squared": "1 / distance²",
    "gaussian": "Gaussian",
}
DEFAULT_K = 5
METRICS = {name: name.capitalize() for name in get_args(MetricName)}
_NAMED_POWERS: dict[float, Metric] = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}


class PowerRange(NumberRange):
    """Numbers from 1 up. The slider's steps change the shape of a ball about evenly."""

    def stops(self, rows: int) -> Sequence[float]:
        return (*even_stops(1, 2, 0.1), 2.25, 2.5, 3, 3.5, 4, 5, 6, 8, 12, 20, 50)

    def _check_number(self, name: str, value: Any) -> None:
        require_number(name, value, self.low)


@dataclass(frozen=True)
class KnnSettings(Learner):
    """The parameters alone, which the fitted model reads. `Knn` adds the fitting."""

    k: int | Literal["all"] = parameter(
        DEFAULT_K,
        CountRange(1, 31, words={"all": "all"}, last="all"),
        "How many neighbours are used. With a small k, one unusual point can change the answer.",
        simpler="higher",
    )
    votes: Votes = parameter(
        "uniform",
        Choices(_VOTES),
        "How much each neighbour counts.",
        title_for=(Quantity, "Weighting"),
    )
    metric: MetricName = parameter(
        "euclidean", Choices(METRICS), "How the distance between two points is measured."
    )
    feature_weights: Sequence[float] | None = parameter(
        None, PerFeature(), "A feature with a larger weight counts for more in every distance."
    )
    normalize: Normalize = normalization()
    _: KW_ONLY
    p: float = parameter(
        2.0,
        PowerRange(1, 50, words={"inf": math.inf}, last="inf"),
        "The power in Minkowski's distance: 1 is Manhattan, 2 is Euclidean and inf is Chebyshev.",
        control="metric",
        only_with=("metric", ("minkowski",)),
    )
    local: Literal["mean", "linear"] = parameter(
        "mean",
        Choices({"mean": "Their mean", "linear": "A line through them"}),
        "How the neighbours' values are combined: by their mean, or by the line that fits them "
        "best.",
        title="Answer",
        label="local model",
        control="votes",
        targets=(Quantity,),
    )
    condense: bool = parameter(
        False,
        OnOff(),
        "Keeps only Hart's prototypes: points from which 1-NN gets every training point right.",
        control="algorithm",
        rare=True,
        in_form=False,
        targets=(Classes,),
    )

    @property
    def distance(self) -> Metric:
        """The metric, with Minkowski's p put in."""
        if self.metric != "minkowski":
            return self.metric
        return _NAMED_POWERS.get(self.p, float(self.p))

    def space_for(self, vectors: Matrix) -> ModelSpace:
        return learn_space(vectors, self.normalize, self.feature_weights, self.metric == "cosine")
