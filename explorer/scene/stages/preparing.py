"""The first stage: a data set and a choice of features become a `Problem`."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.classes import ClassStyle, in_class_order
from explorer.core.dataset import UNLABELLED, Dataset
from explorer.core.errors import InputError, Notice, Remedy
from explorer.core.progress import Progress, unwatched
from explorer.core.row_kinds import Documents, Images, Numbers
from explorer.core.wording import counted, listed, percent
from explorer.learn.vectors.encoding import (
    Components,
    Filled,
    Unchanged,
)
from explorer.scene.features import (
    COMPONENT_NAMES,
    Features,
    column_axes,
    column_positions,
    input_matrix,
    input_names,
    missing_counts,
    one_hot_groups,
    usable_rows,
)
from explorer.scene.stages.document_problem import encode_documents
from explorer.scene.stages.image_problem import ImageProblem
from explorer.scene.stages.problem import Problem
from explorer.tables.columns.missing import codes_notices
from explorer.tables.columns.pixels import is_pixel_name

_FILLED_WITH = {True: "median", False: "most frequent category"}  # by "is it a number?"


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


def encode_images(problem: Problem, progress: Progress) -> Problem:
    """Pixels are encoded as numbers are. Unless the table says that they are pixels, we say so."""
    shape = problem.features.image_shape
    assert shape is not None
    data, pixels = problem.data, set(problem.features.columns)
    others = [name for name in data.names("number", "category") if name not in pixels]
    if others or not (data.image_shape == shape or is_pixel_name(problem.features.columns[0])):
        text = f"Each row is read as an image of {shape[0]} × {shape[1]} pixels."
        text += f" The model does not use {listed(others, 3)}." if others else ""
        problem = replace(problem, notices=(Notice(text, "not-images"), *problem.notices))
    problem = encode_numbers(problem, progress)
    common = {each.name: getattr(problem, each.name) for each in fields(problem)}
    return ImageProblem(**common, shape=shape)


def unprepared(data: Dataset, features: Features) -> Problem:
    """The rows and classes without vectors: all that is left where `prepare` refuses."""
    usable = usable_rows(data, features)
    classes, labels = _in_class_order(data, usable) if data.classes else ((), data.labels)
    nowhere = np.full((len(data), 2), np.nan)
    return Problem(
        data=data,
        features=features,
        classes=classes,
        labels=np.where(usable, labels, data.target.unknown),
        usable=usable,
        inputs=np.empty((len(data), 0)),
        vectors=np.empty((len(data), 0)),
        names=(),
        positions=column_positions(data, features) if features.plots_columns else nowhere,
        axis_names=column_axes(data, features) if features.plots_columns else ("", ""),
        notices=codes_notices(data, () if features.kind.one_scale else features.inputs)
        + _about_missing_values(data, features, usable),
    )


def _in_class_order(data: Dataset, usable: Bools) -> tuple[tuple[ClassStyle, ...], Ints]:
    """The classes that have usable rows, and each row's index into them."""
    present = np.flatnonzero(np.bincount(data.labels[usable] + 1)[1:])
    index_of = {data.classes[index].name: index for index in present}
    order = [index_of[name] for name in in_class_order(index_of)]
    recode = np.full(len(data.classes) + 1, UNLABELLED)
    recode[order] = np.arange(len(order))
    return tuple(data.classes[index] for index in order), recode[data.labels]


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
        remedy: Remedy | None = None if features.kind.sparse else "fill"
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
    scaled, noun = not problem.kind.one_scale, problem.kind.feature_noun
    components = Components(problem.inputs[problem.rows_for_axes()], scaled)
    positions = components.transform(problem.inputs)
    positions[~problem.usable] = np.nan
    kept = min(1.0, float(components.explained.sum()))
    told = Notice(
        f"A projection: the first two principal components of "
        f"{counted(len(problem.names), f'z-scored {noun}' if scaled else noun)} keep "
        f"{percent(kept)} of the variance."
    )
    problem = replace(problem, positions=positions, axis_names=COMPONENT_NAMES, kept_variance=kept)
    if not (problem.features.use_all and problem.kind.fills_plane):  # a slice has its own caption
        problem = replace(problem, notices=(*problem.notices, told))
    if problem.features.use_all:
        directions = components.directions * components.spread
        return replace(problem, project=components.transform, directions=directions)
    return replace(problem, vectors=positions, names=COMPONENT_NAMES, learn_encoding=Components)


# A kind that is not listed is encoded as its base class is.
_ENCODERS: dict[type, Callable[[Problem, Progress], Problem]] = {
    Numbers: encode_numbers,
    Documents: encode_documents,
    Images: encode_images,
}
