"""The first stage: a data set and a choice of features become vectors and canvas positions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.classes import ClassStyle, in_class_order
from explorer.core.dataset import UNLABELLED, Dataset, strings
from explorer.core.errors import InputError, Notice, Remedy
from explorer.core.memo import Memo
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.rounding import datum
from explorer.core.row_kinds import Documents, Numbers, RowKind
from explorer.core.targets import Classes, Target
from explorer.core.viewport import Plane
from explorer.core.wording import counted, listed, percent
from explorer.learn.evaluation.folds import stratified_sample
from explorer.learn.vectors.best_pair import PairChooser
from explorer.learn.vectors.documents import (
    FoldVocabulary,
    LatentPlane,
    Vocabulary,
    lacks_spaces,
    term_weights,
)
from explorer.learn.vectors.encoding import (
    Components,
    Examples,
    Filled,
    LearnEncoding,
    TrainingRows,
    Unchanged,
)
from explorer.scene.features import (
    COMPONENT_NAMES,
    Features,
    best_pair,
    column_positions,
    input_matrix,
    input_names,
    missing_counts,
    one_hot_groups,
    one_hot_name,
    typical_value,
    usable_rows,
)
from explorer.scene.scene import Probe
from explorer.tables.columns.missing import codes_notices

MOST_SCORED_DOCUMENTS, SCORED_SAMPLE = 20_000, 5_000
_MOST_OFFERED_TERMS = 300
_FILLED_WITH = {True: "median", False: "most frequent category"}  # by "is it a number?"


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
    labels: Ints  # indices into `classes`; UNLABELLED also for rows left out
    usable: Bools
    inputs: Array  # before encoding: numbers, or documents
    vectors: Matrix
    names: tuple[str, ...]  # of the columns of `vectors`
    positions: Floats  # on the canvas; NaN for rows left out
    axis_names: tuple[str, str]
    notices: tuple[Notice, ...] = ()
    learn_encoding: LearnEncoding = Unchanged
    vocabulary: Vocabulary | None = None  # for documents
    # From vectors to canvas positions, where the axes are not simply two named values.
    project: Callable[[Matrix], Floats] | None = None
    directions: Floats | None = None  # (2, features): a step along each axis of a projection

    @cached_property
    def memo(self) -> Memo:
        """For what is worked out from these rows, whatever the model."""
        return Memo()

    @cached_property
    def train(self) -> Ints:
        return np.flatnonzero((self.labels != UNLABELLED) & ~self.data.held_out)

    @cached_property
    def test(self) -> Ints:
        return np.flatnonzero((self.labels != UNLABELLED) & self.data.held_out)

    @cached_property
    def unlabelled(self) -> Ints:
        return np.flatnonzero((self.labels == UNLABELLED) & self.usable)

    @property
    def kind(self) -> RowKind:
        return self.features.kind

    @property
    def target(self) -> Target:
        """The kind of value that `labels` holds."""
        return Classes(self.class_names)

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
        columns = self.data.select(self.features.chosen_from)
        return PairChooser({column.name: column.values for column in columns}, self.labels)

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
        return self.kind.fills_plane and not set(self.names) <= set(self.axis_names)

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
        return f"A projection of {counted(len(self.features.columns), 'column')} onto two axes."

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
        return np.array([values.get(name, 0.0) for name in self.axis_names])

    def probe_at(self, x: float, y: float, pinned: Probe | None = None) -> Probe:
        """The probe at a canvas position, in the slice through the pinned one."""
        if self.directions is not None:
            vector = self.plane(pinned).lift(np.array([[x, y]]))[0]
            return Probe(dict(zip(self.names, vector.tolist(), strict=True)))
        hidden = pinned.values if pinned and self.is_slice else {}
        return Probe(hidden | dict(zip(self.axis_names, (float(x), float(y)), strict=True)))

    def probe_on(self, row: int) -> Probe:
        """The probe with all the values of a row."""
        values = [*self.positions[row].tolist(), *self.vectors[row].tolist()]
        return Probe(dict(zip(self.axis_names + self.names, values, strict=True)))

    def plane(self, pinned: Probe | None) -> Plane:
        """The canvas in feature space, through the pinned probe or else the medians."""
        if self.directions is not None and self.project is not None:
            through = self.probe_vector(pinned or Probe())
            origin = (through - self.project(through) @ self.directions)[0]
            directions = self.directions
        else:
            directions = np.array([[n == axis for n in self.names] for axis in self.axis_names])
            origin = np.zeros(len(self.names))
            if self.is_slice:
                origin = np.where(
                    directions.any(axis=0), 0, self.probe_vector(pinned or Probe())[0]
                )
        across, up = directions.astype(float).tolist()
        return Plane(tuple(origin.tolist()), tuple(across), tuple(up))


@dataclass(frozen=True, eq=False, kw_only=True)
class DocumentProblem(Problem):
    """`inputs` holds the texts, and `vectors` the weights of their terms as a CSR matrix."""

    vocabulary: Vocabulary

    def _inputs_of(self, rows: Ints) -> Array:
        """The indices themselves, since the terms of every row are counted already."""
        return rows

    @property
    def scored_sample(self) -> Ints | None:
        """It is the same for every model and seed."""
        count = len(self.train)
        if self.features.score_all or count <= MOST_SCORED_DOCUMENTS:
            return None
        return stratified_sample(np.arange(count), self.labels[self.train], SCORED_SAMPLE, 0)

    def term_axes(self) -> tuple[str, str]:
        """The two terms that are plotted, or would be without the projection."""
        rows, asked = self.rows_for_axes(), (self.features.x, self.features.y)
        return plotted_terms(self.names, self.vectors[rows], self.labels[rows], asked)

    def features_text(self) -> str:
        return f"{counted(len(self.names), 'term')} from {listed(self.features.inputs)}"

    def projection_text(self) -> str:
        return f"A projection of {counted(len(self.names), 'term')} onto two axes."

    def axis_choices(self, asked: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        commonest = np.argsort(-self.vectors.getnnz(axis=0), kind="stable")[:_MOST_OFFERED_TERMS]
        usual = dict.fromkeys((*asked, *self.term_axes(), *(self.names[at] for at in commonest)))
        present = set(self.names)
        offered = tuple(name for name in usual if name in present)
        return offered, tuple(sorted(offered))

    def axis_values(self, names: Sequence[str]) -> Floats:
        return _term_columns([self.names.index(name) for name in names], self.vectors)

    def probe_vector(self, probe: Probe) -> Matrix:
        return self.vocabulary.transform(strings([probe.text]))

    def probe_on(self, row: int) -> Probe:
        return Probe(text=str(self.inputs[row]))

    def probe_text(self, probe: Probe) -> str:
        return repr(probe.text)

    def probe_notes(self, probe: Probe) -> tuple[str, ...]:
        unseen = self.vocabulary.unseen_words(probe.text)
        return (f"Words never seen in training: {listed(unseen, 8)}.",) if unseen else ()

    def probe_entries(self, probe: Probe) -> dict[str, Any]:
        return {"unseen_words": list(self.vocabulary.unseen_words(probe.text))}

    def why_unclassifiable(self, probe: Probe, vector: Matrix) -> str:
        if not probe.text.strip():
            return "Type a sentence to classify it."
        if not vector.nnz:
            return "None of these terms is in the training documents. Try words that they use."
        return ""


def prepare(data: Dataset, features: Features, progress: Progress = unwatched) -> Problem:
    """Encode the rows and place them on the canvas, as their kind does it.

    Raises:
        InputError: If the features give no vectors.
    """
    encode = next(_ENCODERS[kind] for kind in type(features.kind).__mro__ if kind in _ENCODERS)
    return encode(unprepared(data, features), progress)


def encode_numbers(problem: Problem, progress: Progress) -> Problem:
    """Give an unprepared problem its vectors: categories one-hot, and missing values filled in."""
    data, features = problem.data, problem.features
    inputs = input_matrix(data, features)
    if len(data) and not inputs.shape[1]:
        raise InputError("Choose at least one feature.")
    problem = replace(problem, inputs=inputs, vectors=inputs, names=input_names(data, features))
    if not problem.is_filled:
        return _with_components(problem) if features.projection else problem
    fill = partial(Filled, one_hot_groups(data, features))
    vectors = fill(Unchanged, inputs[problem.train]).transform(inputs)
    problem = replace(problem, inputs=vectors, vectors=vectors)
    problem = _with_components(problem) if features.projection else problem
    return replace(problem, inputs=inputs, learn_encoding=partial(fill, problem.learn_encoding))


def unprepared(data: Dataset, features: Features) -> Problem:
    """The rows and classes without vectors: all that is left where `prepare` refuses."""
    usable = usable_rows(data, features)
    present = np.flatnonzero(np.bincount(data.labels[usable] + 1)[1:])
    index_of = {data.classes[index].name: index for index in present}
    order = [index_of[name] for name in in_class_order(index_of)]
    recode = np.full(len(data.classes) + 1, UNLABELLED)
    recode[order] = np.arange(len(order))
    nowhere = np.full((len(data), 2), np.nan)
    return Problem(
        data=data,
        features=features,
        classes=tuple(data.classes[index] for index in order),
        labels=np.where(usable, recode[data.labels], UNLABELLED),
        usable=usable,
        inputs=np.empty((len(data), 0)),
        vectors=np.empty((len(data), 0)),
        names=(),
        positions=column_positions(data, features) if features.plots_columns else nowhere,
        axis_names=(features.x, features.y) if features.plots_columns else ("", ""),
        notices=codes_notices(data, features.inputs)
        + _about_missing_values(data, features, usable),
    )


def _about_missing_values(data: Dataset, features: Features, usable: Bools) -> tuple[Notice, ...]:
    """One notice that says which rows are filled in and which are left out, if any are."""
    gappy = [column for column in data.select(features.inputs) if column.missing().any()]
    if not gappy:
        return ()
    columns = listed([column.name for column in gappy], 3)
    lost = data.row_numbers[~usable].tolist()
    left_out = f"{counted(len(lost), 'row')} left out"
    which = f"{'row' if len(lost) == 1 else 'rows'} {listed(lost)}"
    if not features.fills:
        remedy: Remedy | None = None if features.kind.own_columns else "fill"
        return (Notice(f"{left_out} for missing values in {columns}: {which}.", remedy),)
    sentences = []
    if filled := np.count_nonzero(missing_counts(data, features)[usable]):
        rules = dict.fromkeys(_FILLED_WITH[column.kind == "number"] for column in gappy)
        sentences.append(
            f"Missing values of {columns} are filled in for {counted(int(filled), 'row')}, "
            f"with the training rows' {' or '.join(rules)}."
        )
    if lost:
        sentences.append(f"{left_out}, because every feature in use is missing: {which}.")
    return (Notice(" ".join(sentences), "drop" if filled else None),)


def _with_components(problem: Problem) -> Problem:
    components = Components(problem.inputs[problem.rows_for_axes()])
    positions = components.transform(problem.inputs)
    positions[~problem.usable] = np.nan
    told = Notice(
        f"A projection: the first two principal components of "
        f"{counted(len(problem.names), 'z-scored feature')} keep "
        f"{percent(min(1.0, components.explained.sum()))} of the variance."
    )
    problem = replace(
        problem, positions=positions, axis_names=COMPONENT_NAMES, notices=(*problem.notices, told)
    )
    if problem.features.use_all:
        directions = components.directions * components.spread
        return replace(problem, project=components.transform, directions=directions)
    return replace(problem, vectors=positions, names=COMPONENT_NAMES, learn_encoding=Components)


def encode_documents(problem: Problem, progress: Progress) -> Problem:
    """Give an unprepared problem its vectors, from a vocabulary of the training documents."""
    features = problem.features
    documents = problem.data.column(features.inputs[0]).values
    rows = problem.rows_for_axes()
    vocabulary = Vocabulary(features.terms, documents[rows], portion(progress, 0, 2))
    counts = vocabulary.counts(documents, portion(progress, 1, 2))
    vectors = term_weights(counts, features.terms, vocabulary.idf)
    common = {each.name: getattr(problem, each.name) for each in fields(problem)}
    common.update(inputs=documents, vectors=vectors, names=vocabulary.names, vocabulary=vocabulary)
    problem = DocumentProblem(**common)
    project: Callable[[Matrix], Floats]
    if features.projection:
        project = LatentPlane(vectors[rows]).project
        axis_names = ("latent component 1", "latent component 2")
    else:
        axis_names = problem.term_axes()
        project = partial(_term_columns, [vocabulary.names.index(name) for name in axis_names])
    positions = project(vectors)
    positions[~problem.usable] = np.nan
    notices = list(problem.notices)
    if not features.terms.nchars and lacks_spaces(documents[rows]):
        whole = "This script puts no spaces between words, so whole phrases count as terms."
        notices.append(Notice(whole, "characters"))
    notices.append(
        Notice(f"{problem.projection_text()} Predictions, neighbours and scores use all the terms.")
    )
    return replace(
        problem,
        positions=positions,
        axis_names=axis_names,
        notices=tuple(notices),
        learn_encoding=partial(FoldVocabulary, features.terms, counts),
        project=project,
    )


def plotted_terms(
    names: Sequence[str], vectors: Matrix, labels: Ints, asked: Sequence[str]
) -> tuple[str, str]:
    """The terms asked for. For one that the vocabulary lacks, a term that marks a large class."""
    axes = list(asked)
    for axis, name in enumerate(asked):
        if name not in names:
            ranked = [names[index] for index in _most_telling(vectors, labels, axis)[:2]]
            axes[axis] = ranked[-1] if ranked[0] == axes[1 - axis] else ranked[0]
    return axes[0], axes[1]


def _most_telling(vectors: Matrix, labels: Ints, place: int) -> Ints:
    """Terms by how well they mark the class at this place by size, and then by how common."""
    classes, sizes = np.unique(labels, return_counts=True)
    inside = labels == classes[np.argsort(-sizes, kind="stable")[place % len(classes)]]
    everywhere = vectors.getnnz(axis=0)
    # The share of a term's documents that are in the class, smoothed so that rare terms lose.
    share = (vectors[inside].getnnz(axis=0) + inside.mean()) / (everywhere + 1)
    return np.lexsort((-everywhere, -share))


def _term_columns(columns: list[int], vectors: Matrix) -> Floats:
    return np.asarray(vectors[:, columns].toarray(), dtype=float)


_ENCODERS: dict[type, Callable[[Problem, Progress], Problem]] = {
    Numbers: encode_numbers,
    Documents: encode_documents,
}
