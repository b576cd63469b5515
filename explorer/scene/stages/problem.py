"""The rows of a scene as vectors, as places on the canvas and as probes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.classes import ClassStyle
from explorer.core.dataset import Dataset
from explorer.core.errors import InputError, Notice
from explorer.core.memo import Memo
from explorer.core.rounding import datum
from explorer.core.row_kinds import RowKind
from explorer.core.targets import Target, target_of
from explorer.core.viewport import Plane, nearest_category
from explorer.core.wording import counted, listed, percent
from explorer.learn.vectors.best_pair import PairChooser
from explorer.learn.vectors.encoding import (
    Examples,
    LearnEncoding,
    TrainingRows,
    Unchanged,
)
from explorer.scene.features import (
    COMPONENT_NAMES,
    Features,
    axis_categories,
    best_pair,
    one_hot_name,
    plots_target,
    typical_value,
)
from explorer.scene.scene import Probe


@dataclass(frozen=True, eq=False)
class Problem:
    """What the models learn from: rows as vectors, as places on the canvas and as probes.

    This class serves `Numbers`. Another kind of row overrides what differs in a subclass, and
    `prepare` finds it by the kind. Every array has an entry for each row of `data`, and a model is
    fitted on `vectors[train]`.
    """

    data: Dataset
    features: Features
    classes: tuple[ClassStyle, ...]  # those that have usable rows, in class order
    labels: Array  # indices into `classes`, or a quantity's values; unknown for rows left out
    usable: Bools
    inputs: Array  # before encoding: numbers, or documents
    vectors: Matrix
    names: tuple[str, ...]  # of the columns of `vectors`
    positions: Floats  # on the canvas; NaN for rows left out
    axis_names: tuple[str, str]
    notices: tuple[Notice, ...] = ()
    learn_encoding: LearnEncoding = Unchanged
    # From vectors to canvas positions, where the axes are not simply two named values.
    project: Callable[[Matrix], Floats] | None = None
    directions: Floats | None = None  # (2, features): a step along each axis of a projection
    kept_variance: float = 1.0  # the share of it that a projection shows

    @cached_property
    def memo(self) -> Memo:
        """For what is worked out from these rows, whatever the model."""
        return Memo()

    @cached_property
    def train(self) -> Ints:
        return np.flatnonzero(self.target.known(self.labels) & ~self.data.held_out)

    @cached_property
    def test(self) -> Ints:
        return np.flatnonzero(self.target.known(self.labels) & self.data.held_out)

    @cached_property
    def unlabelled(self) -> Ints:
        return np.flatnonzero(~self.target.known(self.labels) & self.usable)

    @property
    def kind(self) -> RowKind:
        return self.features.kind

    @property
    def target(self) -> Target:
        """The kind of value that `labels` holds."""
        return target_of(self.labels, self.class_names)

    @property
    def plots_target(self) -> bool:
        """Whether the vertical axis is the quantity to predict, so that a model is a curve."""
        return plots_target(self.data, self.features)

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(style.name for style in self.classes)

    @cached_property
    def examples(self) -> Examples:
        """The training rows, ready for cross-validation, which repeats all that was learnt."""
        if not self.features.chooses_pair:
            return self.examples_as_plotted
        return self._choosing_pair(self.train, (self.features.x, self.features.y))

    @cached_property
    def examples_as_plotted(self) -> Examples:
        """As `examples`, but a pair that the program chose is kept in every fold."""
        own_names = self.kind.own_columns or self.names is COMPONENT_NAMES
        rows, shared = self.train, () if own_names else self.names
        return Examples(
            self._inputs_of(rows),
            self.labels[rows],
            self.class_names,
            self.learn_encoding,
            shared,
            self.scored_sample,
        )

    def _choosing_pair(self, rows: Ints, pair: tuple[str, str]) -> Examples:
        """Examples of which all the training rows take `pair`, and any fewer choose their own."""
        learn = partial(self.pair_chooser.encoding, len(self.train), pair)
        return Examples(rows, self.labels[rows], self.class_names, learn)

    @cached_property
    def pair_chooser(self) -> PairChooser:
        return PairChooser(self.data.select(self.features.chosen_from), self.labels)

    @cached_property
    def test_pair(self) -> tuple[str, str] | None:
        """The pair for the test score, where the training rows alone choose another one.

        That happens when rows are held out after they have helped to choose the plotted pair.
        """
        if not (self.features.chooses_pair and len(self.test) and len(self.train)):
            return None
        plotted = set(self.features.inputs)
        # The plotted pair may have been chosen with rows that are now left out for their gaps.
        if set(best_pair(self.data, self.features.chosen_from) or plotted) == plotted:
            return None
        own = self.pair_chooser.best(self.train)
        return None if set(own) == plotted else own

    def _inputs_of(self, rows: Ints) -> Array:
        """What `learn_encoding` takes for those rows."""
        return self.inputs[rows]

    @property
    def scored_sample(self) -> Ints | None:
        """The places in `train` that a slow model is scored on; None means all of them."""
        return None

    def rows_for_axes(self) -> Ints:
        """The rows that a projection is learnt from; with few labels, the unlabelled ones too."""
        rows = self.train if len(self.train) > 2 else np.union1d(self.train, self.unlabelled)
        if not len(rows):
            raise InputError("There are no rows to learn from.")
        return rows

    def training_rows(self, rows: Ints, seed: int) -> TrainingRows:
        return TrainingRows(
            self.vectors[rows],
            self.labels[rows],
            seed,
            self.class_names,
            self.names,
            memo=self.memo,
        )

    def take(self, rows: Ints) -> "Problem":
        """Those rows alone, with the same classes and the same encoding."""
        arrays = ("labels", "usable", "inputs", "vectors", "positions")
        return replace(
            self, data=self.data.take(rows), **{name: getattr(self, name)[rows] for name in arrays}
        )

    @property
    def is_filled(self) -> bool:
        """Whether `inputs` has missing values that the encoding fills in."""
        return self.features.fills and bool(np.isnan(self.inputs).any())

    @cached_property
    def test_examples(self) -> Examples:
        if self.features.chooses_pair:
            pair = self.test_pair or (self.features.x, self.features.y)
            return self._choosing_pair(self.test, pair)
        return replace(
            self.examples,
            inputs=self._inputs_of(self.test),
            labels=self.labels[self.test],
            scored=None,
        )

    @property
    def is_slice(self) -> bool:
        """Whether the model has features that the canvas does not show."""
        shown = {*self.axis_names, *(name for names in self._one_hot_names for name in names)}
        return self.kind.fills_plane and not set(self.names) <= shown

    @cached_property
    def _one_hot_names(self) -> list[list[str]]:
        """For each axis, the name of the one-hot feature of each category along it."""
        axes = zip(self.axis_names, axis_categories(self.data, self.features), strict=True)
        return [[one_hot_name(self.data.column(name), each) for each in own] for name, own in axes]

    def _values_at(self, position: Sequence[float]) -> dict[str, float]:
        """The probe's entries for the two axes."""
        values: dict[str, float] = {}
        for axis, names, place in zip(self.axis_names, self._one_hot_names, position, strict=True):
            if names:
                chosen = names[nearest_category(np.array(place), len(names))]
                values |= {name: float(name == chosen) for name in names}
            else:
                values[axis] = float(place)
        return values

    @cached_property
    def typical(self) -> Floats:
        """The vector of medians, with each category column at its most common value."""
        if self.features.projection and not self.features.use_all:
            return np.zeros(len(self.names))
        values: dict[str, float] = {}
        training = self.data.take(self.train) if len(self.train) else self.data
        for column in training.select(self.features.inputs):
            value = typical_value(column)
            if isinstance(value, str):
                values[one_hot_name(column, value)] = 1.0
            else:
                values[column.name] = value
        return np.array([values.get(name, 0.0) for name in self.names])

    def features_text(self) -> str:
        """What the model learns from, as the end of a sentence."""
        names = listed(self.features.inputs, 8)
        components = self.features.projection and not self.features.use_all
        return f"two principal components of {names}" if components else names

    def projection_text(self) -> str:
        """A sentence for a picture whose axes are not columns of the table."""
        columns, kept = counted(len(self.features.columns), "column"), percent(self.kept_variance)
        return f"A projection of {columns}, which keeps {kept} of their variance."

    def axis_choices(self, asked: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """What can be an axis: the best first, starting with those `asked`; and in list order."""
        features, known = self.features, self.data.names("number")
        usual = dict.fromkeys((*asked, features.x, features.y, *features.columns, *known))
        present = set(known)
        return tuple(name for name in usual if name in present), known

    def axis_values(self, names: Sequence[str]) -> Floats:
        """Each row's value on those `axis_choices`, (rows, names); NaN where it is missing."""
        return np.column_stack([column.values for column in self.data.select(names)])

    def probe_text(self, probe: Probe) -> str:
        """The probe as the working names it."""
        values = zip(self.names, self.probe_vector(probe)[0], strict=True)
        return listed([f"{name} = {datum(value)}" for name, value in values], 12)

    def probe_notes(self, probe: Probe) -> tuple[str, ...]:
        """Sentences on what the encoding lost of the probe."""
        return ()

    def probe_entries(self, probe: Probe) -> dict[str, Any]:
        """The same as `probe_notes`, for `explain --json`."""
        return {}

    def why_unclassifiable(self, probe: Probe, vector: Matrix) -> str:
        """A sentence that says why the probe with this vector gets no prediction, or ""."""
        return ""

    def probe_vector(self, probe: Probe) -> Matrix:
        """The probe as a one-row matrix in data units."""
        values = [
            probe.values[name] if name in probe.values else self.typical[index]
            for index, name in enumerate(self.names)
        ]
        return np.array([values], dtype=float)

    def probe_position(self, probe: Probe) -> Floats:
        """Where the probe lies on the canvas: (2,)."""
        vector = self.probe_vector(probe)
        if self.project is not None:
            return np.asarray(self.project(vector)[0])
        values = probe.values | dict(zip(self.names, vector[0], strict=True))
        place = [
            np.argmax([values.get(name, 0.0) for name in names]) if names else values.get(axis, 0.0)
            for axis, names in zip(self.axis_names, self._one_hot_names, strict=True)
        ]
        return np.array(place, dtype=float)

    def probe_at(self, x: float, y: float, pinned: Probe | None = None) -> Probe:
        """The probe at a canvas position, in the slice through the pinned one."""
        if self.directions is not None:
            vector = self.plane(pinned).lift(np.array([[x, y]]))[0]
            return Probe(dict(zip(self.names, vector.tolist(), strict=True)))
        hidden = pinned.values if pinned and self.is_slice else {}
        return Probe(hidden | self._values_at((x, y)))

    def probe_on(self, row: int) -> Probe:
        """The probe with all the values of a row."""
        own = dict(zip(self.names, self.vectors[row].tolist(), strict=True))
        return Probe(self._values_at(self.positions[row].tolist()) | own)

    def plane(self, pinned: Probe | None) -> Plane:
        """The canvas in feature space, through the pinned probe or else the medians."""
        if self.directions is not None and self.project is not None:
            through = self.probe_vector(pinned or Probe())
            origin = (through - self.project(through) @ self.directions)[0]
            across, up = self.directions.tolist()
            return Plane(tuple(origin.tolist()), tuple(across), tuple(up))
        directions = np.array([[n == axis for n in self.names] for axis in self.axis_names])
        one_hot = tuple(
            tuple(self.names.index(name) for name in names if name in self.names)
            for names in self._one_hot_names
        )
        origin = np.zeros(len(self.names))
        if self.is_slice:
            origin = np.where(directions.any(axis=0), 0, self.probe_vector(pinned or Probe())[0])
            origin[[*one_hot[0], *one_hot[1]]] = 0
        across, up = directions.astype(float).tolist()
        return Plane(tuple(origin.tolist()), tuple(across), tuple(up), one_hot)
