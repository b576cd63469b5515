"""A classifier with its settings, before it is fitted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Self

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.settings import NORMALIZATION_NAMES, ClassWeights, Normalize, Validation
from explorer.core.wording import exact
from explorer.learn.accuracies import Accuracies, CrossValidation
from explorer.learn.model import Model
from explorer.learn.parameters import Parameter, Parameterized, parameter
from explorer.learn.ranges import Choices, LinearRange, NumberRange, PerFeature, WholeRange
from explorer.learn.vectors.encoding import Examples, TrainingRows


@dataclass(frozen=True)
class Learner(Parameterized, ABC):
    """Subclass it as a frozen dataclass, declare its parameters, and write `fit`.

    Everything else has a default that works, and can be overridden to be quicker or to say more.
    """

    name: ClassVar[str]  # in scenes and for --algorithms; by default that of its folder
    title: ClassVar[str]
    tip: ClassVar[str]  # one sentence that says how it decides
    order: ClassVar[int] = 100  # in lists; the first is the default classifier
    has_button: ClassVar[bool] = False  # the others share the "More" list
    imports: ClassVar[tuple[str, ...]] = ()  # slow ones, loaded on a worker before the first fit
    default_layers: ClassVar[tuple[str, ...]] = ()  # those of its own that start switched on
    tabs: ClassVar[tuple[str, ...]] = ()  # the names of its own tabs, for lessons
    measures_distances: ClassVar[bool] = False  # so a feature of large range swamps the others
    compares_rows: ClassVar[bool] = False  # so scoring takes time by the square of the rows
    heeds_class_sizes: ClassVar[bool] = True  # so a rare class can be neglected
    can_tie: ClassVar[bool] = False  # over whole areas of the plane, which can then be hatched

    _: KW_ONLY
    class_weights: ClassWeights = parameter(
        "none",
        Choices({"none": "Rows alike", "balanced": "Classes alike"}),
        "Balanced: each class weighs the same in all, so a row of a rare class counts for more.",
        title="Weigh",
        control="algorithm",
        rare=True,
    )
    threshold: float | None = parameter(
        None,
        LinearRange(0, 1, 0.01, words={"none": None}),
        "Of two classes, the later is predicted where its score is at least this.",
        control="algorithm",
        rare=True,
        in_form=False,
    )

    @property
    @abstractmethod
    def normalize(self) -> Normalize:
        """Declare it last, as `normalize: Normalize = normalization()`."""

    @abstractmethod
    def fit(self, rows: TrainingRows) -> Model:
        """The fitted model. Raises an InputError if these rows cannot be fitted."""

    def summary(self) -> str:
        """The title of a picture: the classifier and its main settings."""
        swept = [
            f"{p.label} = {p.values.text(getattr(self, p.name))}" for p in self.sweeps().values()
        ]
        return ", ".join([self.title, *swept])

    def full_title(self) -> str:
        """The summary, with the settings that every classifier has."""
        weighed = "balanced" if self.class_weights == "balanced" else ""
        moved = "" if self.threshold is None else f"threshold {exact(self.threshold)}"
        return ", ".join(
            filter(None, [self.summary(), NORMALIZATION_NAMES[self.normalize], weighed, moved])
        )

    def to_score(self, examples: Examples) -> Examples:
        """Only a model that compares rows is scored on a sample of them."""
        return examples if self.compares_rows else replace(examples, scored=None)

    def weights_of(self, labels: Ints) -> Floats:
        """What a row of each distinct label weighs: n / (classes × its class's n) if balanced."""
        sizes = np.unique(labels, return_counts=True)[1]
        balanced = self.class_weights == "balanced"
        return np.asarray(len(labels) / (len(sizes) * sizes) if balanced else np.ones(len(sizes)))

    def for_documents(self) -> Self:
        """These default settings, changed to suit documents."""
        return self.with_values(normalize="length")

    def for_comparison(self) -> Self:
        """These default settings, as the second half of "Side by side" starts with them."""
        return self

    @property
    def radial(self) -> bool:
        """Whether it goes by a row's direction alone."""
        return self.normalize == "length"

    def why_no_model_view(self) -> str:
        """A reason of its own that "As the model sees it" cannot be drawn, or ""."""
        return ""

    def ties_are_likely(self, class_count: int) -> bool:
        return False

    def feature_lists(self) -> dict[str, tuple[float, ...]]:
        """The parameters that have a value for each feature and are set, by name."""
        listed = (p.name for p in self.parameters() if isinstance(p.values, PerFeature))
        return {name: getattr(self, name) for name in listed if getattr(self, name) is not None}

    def without_feature_lists(self) -> Self:
        return self.with_values(**dict.fromkeys(self.feature_lists()))

    def for_other_data(self, rows: int) -> Self:
        """These settings for another table, of so many rows.

        A value that was chosen for the old table alone goes back to its default. Override this for
        a setting that is in the data's units, or that could leave the new table with no boundary.
        """
        return self.without_feature_lists().with_values(threshold=None)

    def sweeps(self) -> dict[str, Parameter]:
        """The parameters that a curve can vary, by label, the usual choice first."""
        return {p.label: p for p in self.parameters() if p.simpler and self.uses(p)}

    def at(self, label: str, value: float) -> Self:
        """The settings at one point of a sweep."""
        swept = self.swept(label)
        whole = isinstance(swept.values, WholeRange)
        return self.with_values(**{swept.name: round(value) if whole else float(value)})

    def swept(self, label: str) -> Parameter:
        if label not in self.sweeps():
            raise InputError(f"{self.summary()} has no {label} to sweep.")
        return self.sweeps()[label]

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        """The ascending values that a sweep tries unless it is given others."""
        values = self.swept(label).values
        assert isinstance(values, NumberRange)
        return values.sweep_values()

    def sweep_grid(self) -> tuple[str, str] | None:
        """The labels of two parameters that are worth tuning together."""
        return None

    def predict_each(
        self,
        label: str,
        values: Sequence[float],
        rows: TrainingRows,
        queries: Matrix,
        progress: Progress,
    ) -> Ints:
        """The predicted labels at each ascending value of a sweep, (values, queries)."""
        parts = (portion(progress, index, len(values)) for index in range(len(values)))
        return np.array(
            [
                self.at(label, value).fit(rows).predict(queries, part)
                for value, part in zip(values, parts, strict=True)
            ]
        )

    def quick_sweep(
        self,
        label: str,
        values: Sequence[float],
        examples: Examples,
        validation: Validation,
        progress: Progress,
    ) -> Accuracies | None:
        """The scores that refitting at each value would give, by a quicker way; or None."""
        return None

    def quick_validation(
        self, examples: Examples, validation: Validation, progress: Progress
    ) -> CrossValidation | None:
        """The result that refitting for each fold would give, by a quicker way; or None."""
        return None
