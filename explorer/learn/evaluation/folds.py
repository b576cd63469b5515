"""Which rows train and which test in each fold, and their vectors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Array, Ints, Matrix
from explorer.core.progress import Progress, at_start, portion
from explorer.core.settings import Validation
from explorer.core.targets import Classes, target_of
from explorer.learn.libraries import load_scikit_learn
from explorer.learn.vectors.encoding import Examples, TrainingRows


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows of the examples, in their order, under an encoding learnt from `train` alone."""

    train: Ints
    test: Ints
    rows: TrainingRows
    test_vectors: Matrix


def fold_hint(examples: Examples, validation: Validation) -> str:
    """Why these rows cannot be split so, or "" if they can."""
    if len(examples) < 2:
        return "Cross-validation needs at least two labelled training rows."
    if validation.folds == "loo":
        return ""
    return examples.target.why_no_folds(examples.labels, validation.folds)


def fold_count(examples: Examples, validation: Validation) -> int:
    return len(examples) if validation.folds == "loo" else validation.folds


def fewest_training_rows(examples: Examples, validation: Validation) -> int:
    """The size of the smallest training fold; test folds differ by one row at most."""
    largest_test = -(-len(examples) // fold_count(examples, validation))
    return min(len(examples) - largest_test, validation.max_train_size or len(examples))


def stratified_sample(rows: Ints, labels: Array, size: int | None, seed: int) -> Ints:
    """At most `size` of `rows` with any classes in proportion, in their order."""
    if size is None or size >= len(rows):
        return rows
    load_scikit_learn()
    from sklearn.utils import resample

    # Unlike train_test_split, this accepts classes of one row and sizes below the class count.
    strata = labels[rows] if isinstance(target_of(labels), Classes) else None
    sample: Ints = resample(rows, replace=False, n_samples=size, stratify=strata, random_state=seed)
    return np.sort(sample)


def splits(examples: Examples, validation: Validation) -> Iterator[tuple[Ints, Ints]]:
    """The training rows and the test rows of each fold. Ask `fold_hint` first."""
    labels = examples.labels
    numbers = examples.target.fold_numbers(labels, validation)
    for fold in range(numbers.max() + 1):
        train, test = np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold)
        yield stratified_sample(train, labels, validation.max_train_size, validation.seed), test


def fold_of_each_row(examples: Examples, validation: Validation) -> Ints:
    """Per row, the fold that tests it. Ask `fold_hint` first."""
    return examples.target.fold_numbers(examples.labels, validation)


def encoded(examples: Examples, train: Ints, test: Ints, seed: int) -> Fold:
    inputs = examples.inputs[train]
    encoding = examples.learn_encoding(inputs)
    rows = examples.training_rows(encoding.transform(inputs), examples.labels[train], seed)
    return Fold(train, test, rows, encoding.transform(examples.inputs[test]))


def each_fold(
    examples: Examples, validation: Validation, progress: Progress
) -> Iterator[tuple[Fold, Progress]]:
    """Every fold, with the Progress of its share of the work."""
    count = fold_count(examples, validation)
    for index, (train, test) in enumerate(splits(examples, validation)):
        progress(index / count)
        if examples.scored is not None:
            test = np.intersect1d(test, examples.scored)
        if len(test):
            fold = encoded(examples, train, test, validation.seed)
            part = portion(progress, index, count)
            yield replace(fold, rows=replace(fold.rows, progress=at_start(part))), part
