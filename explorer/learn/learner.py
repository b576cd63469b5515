"""An algorithm with its settings, before it is fitted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Self

import numpy as np

from explorer.core.arrays import Array, Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.row_kinds import ANY_ROWS, RowKind, RowKinds, Targets
from explorer.core.settings import NORMALIZATION_NAMES, ClassWeights, Normalize, Validation
from explorer.core.targets import Classes, Target
from explorer.core.wording import exact
from explorer.learn.losses import Objective
from explorer.learn.model import Classifier, Model
from explorer.learn.parameters import Parameter, Parameterized, parameter
from explorer.learn.ranges import Choices, LinearRange, NumberRange, PerFeature, WholeRange
from explorer.learn.scoring import CrossValidation, SettingScores
from explorer.learn.vectors.encoding import Examples, TrainingRows


@dataclass(frozen=True)
class Learner(Parameterized, ABC):
    """An algorithm with its settings: a frozen value, from which `fit` makes a `Model`.

    Subclass it as a frozen dataclass, declare each setting with `parameter`, write `fit`, and
    decorate the class with `register`. Every other method has a default that works, and can be
    overridden to be quicker or to say more.

    Attributes:
        name: Its id in scenes and for --algorithms; by default the name of its folder.
        title: Its name in lists and in the titles of pictures.
        tip: One sentence that says how it decides.
        quantity_tip: The same for a quantity, if it predicts classes too.
        row_kinds: The kinds of row that it can learn from. It is offered only for those.
        targets: The kinds of target that it can predict. It is offered only for those.
        order: Its place in lists. The first algorithm is the default one.
        has_button: Whether it has a button of its own. The others share the "More" list.
        imports: Slow modules, which are loaded on a worker before the first fit.
        default_layers: The names of its own layers that start switched on.
        tabs: The names of its own tabs.
        measures_distances: Whether a feature of large range swamps the others.
        compares_rows: Whether scoring takes time in proportion to the square of the rows.
        heeds_class_sizes: Whether it may neglect a rare class.
        can_tie: Whether whole areas of the plane can be tied, which are then hatched.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    tip: ClassVar[str]
    quantity_tip: ClassVar[str] = ""
    row_kinds: ClassVar[RowKinds] = ANY_ROWS
    targets: ClassVar[Targets] = (Classes,)
    order: ClassVar[int] = 100
    has_button: ClassVar[bool] = False
    imports: ClassVar[tuple[str, ...]] = ()
    default_layers: ClassVar[tuple[str, ...]] = ()
    tabs: ClassVar[tuple[str, ...]] = ()
    measures_distances: ClassVar[bool] = False
    compares_rows: ClassVar[bool] = False
    heeds_class_sizes: ClassVar[bool] = True
    can_tie: ClassVar[bool] = False

    _: KW_ONLY
    class_weights: ClassWeights = parameter(
        "none",
        Choices({"none": "Rows equally", "balanced": "Classes equally"}),
        "When classes are weighed equally (balanced), a row of a rare class counts for more.",
        title="Weigh",
        control="algorithm",
        rare=True,
        targets=(Classes,),
    )
    threshold: float | None = parameter(
        None,
        LinearRange(0, 1, 0.01, words={"none": None}),
        "With two classes, the second is predicted where its score is at least this.",
        control="algorithm",
        rare=True,
        in_form=False,
        targets=(Classes,),
    )

    @property
    @abstractmethod
    def normalize(self) -> Normalize:
        """Declare it last, as `normalize: Normalize = normalization()`."""

    @abstractmethod
    def fit(self, rows: TrainingRows) -> Model:
        """Learn a model. This runs on a worker thread, and must not change `rows`.

        Args:
            rows: The training rows: `vectors` of shape (rows, features) in data units, not yet
                normalized, and `labels` of shape (rows,). A long fit calls `rows.progress`, which
                is where it can be cancelled. Every random choice uses `rows.seed`.

        Returns:
            The fitted model, which applies `normalize` itself: a `Classifier`, or a `Regressor`
            if `rows.target` is a quantity.

        Raises:
            InputError: If these rows cannot be fitted. The user reads its message.
        """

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
        """The examples to score on: their sample if it `compares_rows`, and otherwise all."""
        return examples if self.compares_rows else replace(examples, scored=None)

    def weights_of(self, labels: Ints) -> Floats:
        """What a row of each distinct label weighs: n / (classes × its class's n) if balanced."""
        sizes = np.unique(labels, return_counts=True)[1]
        balanced = self.class_weights == "balanced"
        return np.asarray(len(labels) / (len(sizes) * sizes) if balanced else np.ones(len(sizes)))

    def for_rows(self, kind: RowKind) -> Self:
        """These default settings, changed to suit that kind of row."""
        return self.with_values(normalize=kind.usual_normalization or self.normalize)

    def for_target(self, target: Target) -> Self:
        """These settings, with those that mean nothing for that target at their defaults."""
        idle = {each.name: each.default for each in self.parameters() if not each.suits(target)}
        return self.with_values(**idle)

    @classmethod
    def tip_for(cls, target: Target) -> str:
        """Its `tip`, in words that suit the target."""
        return cls.tip if isinstance(target, Classes) else cls.quantity_tip or cls.tip

    def for_comparison(self) -> Self:
        """These default settings, as the second half of "Side by side" starts with them."""
        return self

    @property
    def radial(self) -> bool:
        """Whether it goes by a row's direction alone."""
        return self.normalize == "length"

    @property
    def is_linear(self) -> bool:
        """Whether its models of two classes have `linear_scores`, which the Loss tab shows."""
        return False

    @property
    def objective(self) -> Objective | None:
        """What the training of its line makes small, if it is linear and has such a measure."""
        return None

    def without_refit(self, earlier: "Learner", model: Model, progress: Progress) -> Model | None:
        """Its model, if that follows from one that `earlier` fitted to the same rows and seed.

        By default that is so for a new threshold, which applies after the fit.
        """
        if isinstance(model, Classifier) and earlier.with_values(threshold=self.threshold) == self:
            return model.with_threshold(self.threshold)
        return None

    def why_no_model_view(self) -> str:
        """A reason of its own that "As the model sees it" cannot be drawn, or ""."""
        return ""

    def ties_are_likely(self, class_count: int) -> bool:
        """Whether these settings often give a tied vote among so many classes."""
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
    ) -> Array:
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
    ) -> SettingScores | None:
        """The scores that refitting at each value would give, by a quicker way; or None."""
        return None

    def quick_validation(
        self, examples: Examples, validation: Validation, progress: Progress
    ) -> CrossValidation | None:
        """The result that refitting for each fold would give, by a quicker way; or None."""
        return None
