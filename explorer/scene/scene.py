"""The scene: everything the user chose, as one frozen value."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from explorer.core.by_type import ByType
from explorer.core.dataset import Dataset
from explorer.core.memo import Memo
from explorer.core.row_kinds import Offer, serves
from explorer.core.settings import Recipe, Validation
from explorer.core.targets import Quantity
from explorer.core.viewport import Bounds
from explorer.learn.learner import Learner
from explorer.learn.registry import default_learner, learners
from explorer.scene.features import Features, feature_names
from explorer.scene.options import OPTION_TYPES, Line, SceneOptions


def default_layers() -> frozenset[str]:
    own = (name for kind in learners().values() for name in kind.default_layers)
    return frozenset({"regions", "ties", "mistakes", "disagreement", "predicted-actual", *own})


GeometryKind: TypeAlias = Literal["angles", "arrows", "points", "lift"]


@dataclass(frozen=True)
class Probe:
    """The point being classified: values by feature name, or a document.

    A feature that it does not name takes its median.
    """

    values: dict[str, float] = field(default_factory=dict)
    text: str = ""


@dataclass(frozen=True, eq=False)
class KeptResult:
    """The scores of one model, kept to compare with others and to go back to.

    Attributes:
        number: Its name in the table of results, from 1.
        scene: The scene as it was, without results or a report of its own.
        side: Which of that scene's models was scored.
        scores: The target's score on the "training", "cross-validated" and "test" rows, if any.
    """

    number: int
    scene: "Scene"
    side: int
    training_rows: int
    scores: dict[str, float]
    auc: float | None

    @property
    def settings(self) -> Learner:
        return self.scene.models[self.side]


@dataclass(frozen=True)
class ReportOptions:
    """What the user wrote and chose for the report."""

    name: str = ""
    title: str = ""
    notes: str = ""
    tuning: bool | None = None  # whether it has tuning curves; None goes by the size of the table


@dataclass(frozen=True)
class Scene:
    data: Dataset
    features: Features
    models: tuple[Learner, ...] = field(default_factory=lambda: (default_learner(),))  # or two
    validation: Validation = field(default_factory=Validation)
    probe: Probe | None = None  # the pinned one
    layers: frozenset[str] = field(default_factory=default_layers)
    model_view: bool = False  # "as the model sees it" in place of data units
    geometry: GeometryKind | None = None  # what the Geometry tab shows; None leaves the tab out
    geometry_axes: tuple[str, ...] = ()  # three columns or terms, for a diagram in 3-D
    view: Bounds | None = None  # None fits the points
    recipe: Recipe | None = None  # how the data was generated, if it was
    test_share: float = 0.0  # the share that was last asked to be held out
    sweep_values: dict[str, tuple[int | float, ...]] = field(default_factory=dict)  # by label
    options: ByType = field(default_factory=ByType)  # of the OPTION_TYPES
    data_edits: tuple[str, ...] = ()  # the names of the edits that have changed the table
    results: tuple[KeptResult, ...] = ()
    report: ReportOptions = field(default_factory=ReportOptions)

    @cached_property
    def memo(self) -> Memo:
        """For small answers about this scene that are asked for many times in each frame."""
        return Memo()

    @cached_property
    def _each_options(self) -> list[SceneOptions]:
        return [self.options[kind] for kind in OPTION_TYPES]

    @property
    def chosen_classes(self) -> tuple[str, str] | None:
        """The two classes for a picture that can show only two. None stands for the first two."""
        return next(filter(None, (each.chosen_classes for each in self._each_options)), None)

    @property
    def drawn_line(self) -> Line | None:
        """A straight boundary that the user has drawn, if there is one."""
        return next(filter(None, (each.drawn_line for each in self._each_options)), None)

    def hides_answer(self, tool: str = "") -> bool:
        """Whether the user is guessing the boundary, or is about to with that mouse tool."""
        guessing = any(each.hides_answer(self.layers, tool) for each in self._each_options)
        return guessing and not isinstance(self.data.target, Quantity)

    @property
    def has_written_work(self) -> bool:
        """Whether it has kept results or words for the report, which no table can give back."""
        return bool(self.results or self.report.notes)

    def offers(self, offer: Offer) -> bool:
        """Whether an algorithm, layer, tool, tab or menu entry serves the rows and the target."""
        return serves(offer, self.features.kind, self.data.target)

    def with_model(self, side: int, settings: Learner) -> "Scene":
        models = (*self.models[:side], settings, *self.models[side + 1 :])
        return replace(self, models=models).with_weighted_pair_kept()

    def with_weighted_pair_kept(self) -> "Scene":
        """Feature weights belong to the plotted columns, so no fold may then choose others."""
        if self.features.chooses_pair and any(model.feature_lists() for model in self.models):
            return replace(self, features=replace(self.features, chosen_from=()))
        return self

    def with_options(self, options: SceneOptions) -> "Scene":
        return replace(self, options=self.options.with_value(options))

    def with_each_options(self, change: Callable[[SceneOptions], SceneOptions]) -> "Scene":
        """With the options of every algorithm passed through `change`."""
        scene = self
        for each in self._each_options:
            scene = scene.with_options(change(each))
        return scene

    def with_layer(self, name: str, shown: bool) -> "Scene":
        return replace(self, layers=self.layers | {name} if shown else self.layers - {name})

    def with_data(self, data: Dataset) -> "Scene":
        return self.with_features(self.features, data)

    def with_features(self, features: Features, data: Dataset | None = None) -> "Scene":
        """Weights follow their features by name. New axes start with a fitted view."""
        scene = replace(self, features=features, data=self.data if data is None else data)
        scene = replace(scene, models=tuple(self._carried(model, scene) for model in self.models))
        scene = scene.with_weighted_pair_kept()
        if features.axes == self.features.axes:
            return scene
        keeps_probe = features.use_all or not features.kind.fills_plane
        probe = self.probe if keeps_probe else None
        scene = scene.with_each_options(lambda options: options.for_new_axes())
        return replace(scene, view=None, probe=probe)

    def _carried(self, settings: Learner, scene: "Scene") -> Learner:
        for entry, values in settings.feature_lists().items():
            known = dict(zip(feature_names(self.data, self.features), values, strict=False))
            weights = [known.get(name, 1.0) for name in feature_names(scene.data, scene.features)]
            plain = not any(weights) or set(weights) == {1.0}
            settings = settings.with_values(**{entry: None if plain else weights})
        return settings
