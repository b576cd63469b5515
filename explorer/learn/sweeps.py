"""The values that a sweep tries, and the scoring of many settings on the same folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.classifiers.knn.multi_k import check_each_k_by_fold, predict_each_k
from explorer.classifiers.knn.predictor import KnnModel
from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.checks import require_whole
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.settings import DecisionTree, Knn, Settings, Validation
from explorer.learn.encoding import Examples
from explorer.learn.evaluation import (
    failed_fold_hint,
    one_fit_serves_all,
    spread_over_folds,
    stopped_early,
)
from explorer.learn.fitting import fit_model
from explorer.learn.folds import each_fold, fewest_training_rows, fold_hint, splits
from explorer.learn.space import is_dense, learn_space

_EVERY_K_UP_TO = 50
_K_GROWTH = 1.2
_MOST_NEIGHBOURS = 2_000_000  # rows times k: beyond this the curve would lag behind an edit
_DEEPEST = 30


def _around_power_of_ten(power: int) -> tuple[float, ...]:
    """1, 3, 10, 30... for three decades each way; the even places are whole powers."""
    steps = [f"{digit}e{power + shift}" for shift in range(-3, 4) for digit in (1, 3)]
    return tuple(map(float, steps[:-1]))


C_VALUES = _around_power_of_ten(0)


@dataclass(frozen=True, eq=False)
class Accuracies:
    """One entry per setting. `train` is the score of a fit to all the rows."""

    train: Floats
    validation: Floats | None = None
    spread: Floats | None = None
    hint: str = ""
    stopped_early: bool = False


def _all_vectors(examples: Examples) -> Matrix:
    return examples.learn_encoding(examples.inputs).transform(examples.inputs)


def k_values(
    examples: Examples, validation: Validation, asked: Sequence[float] | None = None
) -> list[int]:
    """Every k up to 50 and then ever fewer, or those `asked`, as far as the folds have rows."""
    rows = len(examples)
    most = rows if fold_hint(examples, validation) else fewest_training_rows(examples, validation)
    if asked is not None:
        for k in asked:
            require_whole("k", k, 1)
        return sorted({min(int(k), most) for k in asked})
    most = min(most, max(_EVERY_K_UP_TO, _MOST_NEIGHBOURS // rows))
    ks = list(range(1, min(most, _EVERY_K_UP_TO) + 1))
    while ks[-1] < most:
        ks.append(min(most, round(ks[-1] * _K_GROWTH)))
    return ks


def gamma_values(examples: Examples, settings: Settings) -> tuple[float, ...]:
    """Centred near "scale", since a useful gamma depends on the data's units."""
    vectors = _all_vectors(examples)
    points = learn_space(vectors, settings.normalize).transform(vectors)
    if is_dense(points):
        variance = points.var()
    else:
        variance = points.multiply(points).mean() - points.mean() ** 2
    power = -math.log10(points.shape[1] * variance) if variance > 0 else 0
    return _around_power_of_ten(min(round(power), 300))


def depth_values(examples: Examples, settings: DecisionTree, seed: int) -> tuple[int, ...]:
    """From a stump to the depth at which the tree stops growing."""
    from sklearn.tree import DecisionTreeClassifier

    vectors = _all_vectors(examples)
    # Through `fit_model` first, which refuses values that a tree cannot hold.
    space = fit_model(vectors, examples.labels, replace(settings, max_depth=1), seed).space
    tree = DecisionTreeClassifier(
        max_depth=_DEEPEST, min_samples_leaf=settings.min_leaf, random_state=seed
    )
    depth = tree.fit(space.transform(vectors), examples.labels).get_depth()
    return tuple(range(1, max(2, depth) + 1))


def _validated(
    scored: Accuracies, right: Bools, tests: list[Ints], validation: Validation
) -> Accuracies:
    shares = right.astype(float)
    spread = spread_over_folds(shares, tests, validation)
    return replace(scored, validation=shares.mean(axis=1), spread=spread)


def score_each(
    examples: Examples,
    candidates: Sequence[Settings],
    validation: Validation,
    progress: Progress,
    with_training: bool = True,
) -> Accuracies:
    """Each fold is encoded once for all the candidates."""
    gave_up: list[bool] = []

    def right(train: Matrix, taught: Ints, test: Matrix, truth: Ints, progress: Progress) -> Bools:
        answers = np.empty((len(candidates), len(truth)), dtype=bool)
        for index, settings in enumerate(candidates):
            part = portion(progress, index, len(candidates))
            part(0)
            model = fit_model(train, taught, settings, validation.seed)
            answers[index] = model.predict(test, part) == truth
            gave_up.append(stopped_early(model))
        return answers

    labels, train = examples.labels, np.empty(0)
    if with_training:
        vectors = _all_vectors(examples)
        train = right(vectors, labels, vectors, labels, portion(progress, 0, 4)).mean(axis=1)
        progress = _after_first_quarter(progress)
    scored = Accuracies(train, hint=fold_hint(examples, validation), stopped_early=any(gave_up))
    if scored.hint:
        return scored
    answers = np.empty((len(candidates), len(examples)), dtype=bool)
    tests = []
    try:
        for fold, part in each_fold(examples, validation, progress):
            answers[:, fold.test] = right(
                fold.train_vectors, labels[fold.train], fold.test_vectors, labels[fold.test], part
            )
            tests.append(fold.test)
    except InputError as error:
        return replace(scored, hint=failed_fold_hint(error))
    return _validated(replace(scored, stopped_early=any(gave_up)), answers, tests, validation)


def _after_first_quarter(progress: Progress) -> Progress:
    return lambda share: progress(0.25 + 0.75 * share)


def score_each_k(
    examples: Examples, settings: Knn, ks: Sequence[int], validation: Validation, progress: Progress
) -> Accuracies:
    """One neighbour query per fold serves every k; where nothing is learnt, one serves all."""

    def fitted(vectors: Matrix, labels: Ints) -> KnnModel:
        model = fit_model(vectors, labels, replace(settings, k=ks[-1]), validation.seed)
        assert isinstance(model, KnnModel)
        return model

    labels, vectors = examples.labels, _all_vectors(examples)
    whole = fitted(vectors, labels)
    hint = fold_hint(examples, validation)
    tests: list[Ints] = []
    if not hint and one_fit_serves_all(examples, settings, validation):
        folds = np.arange(len(examples))
        if validation.folds != "loo":
            tests = [test for _, test in splits(labels, validation)]
            for index, test in enumerate(tests):
                folds[test] = index
        on_training, right = check_each_k_by_fold(whole, ks, folds, progress)
        return _validated(Accuracies(on_training.mean(axis=1)), right, tests, validation)
    train = (predict_each_k(whole, vectors, ks, portion(progress, 0, 2)).labels == labels).mean(
        axis=1
    )
    scored = Accuracies(train, hint=hint)
    if scored.hint:
        return scored
    progress = portion(progress, 1, 2)
    right = np.empty((len(ks), len(examples)), dtype=bool)
    try:
        for fold, part in each_fold(examples, validation, progress):
            model = fitted(fold.train_vectors, labels[fold.train])
            predictions = predict_each_k(model, fold.test_vectors, ks, part).labels
            right[:, fold.test] = predictions == labels[fold.test]
            tests.append(fold.test)
    except InputError as error:
        return replace(scored, hint=failed_fold_hint(error))
    return _validated(scored, right, tests, validation)
