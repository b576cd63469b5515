"""Two ways to learn feature weights for kNN. Both start from equal weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.checks import require_number, require_whole
from explorer.core.errors import InputError
from explorer.core.progress import Progress, at_start, portion, unwatched
from explorer.core.settings import Validation
from explorer.core.wording import counted, figure, percent
from explorer.learn.evaluation.folds import Fold
from explorer.learn.evaluation.nested import nested_score
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.learn.vectors.space import is_dense

from .learner import Knn, KnnModel

LEAST_ROWS = 8
MOST_ROWS = 1200
MOST_CELLS = 24_000  # rows times features, so that a wide table is sampled harder
MOST_CLASSROOM_ROUNDS = 500
MOST_SEARCH_ROUNDS = 120
_LEAST_SAMPLE = 200
_PASSES = 3
_FOLDS = 4
_FACTORS = (1 / 4, 4.0, 1 / 32, 32.0)  # gentle ones first: of equal scores the first is kept


@dataclass(frozen=True)
class LearningRound:
    weights: tuple[float, ...]  # after the round; their mean is 1
    accuracy: float  # of these weights, on the rows that steer the learning
    sentence: str


@dataclass(frozen=True)
class WeightsScore:
    """Cross-validated accuracies, where each fold learns weights from its own training rows."""

    learnt: float
    equal: float

    def sentence(self) -> str:
        gain = round(self.learnt - self.equal, 9)
        effect = "helps" if gain > 0 else "hurts" if gain < 0 else "changes nothing"
        return (
            f"Learning {effect}: when each fold learns its own weights, the accuracy is "
            f"{percent(self.learnt)}, against {percent(self.equal)} with equal weights. That is "
            "the fair estimate, because the curve scores the same rows that chose the weights."
        )


@dataclass(frozen=True)
class LearntWeights:
    rounds: tuple[LearningRound, ...]  # round 0 has equal weights
    tested_on: str  # the rounds' accuracies are not by the scene's folds, so they differ from those
    notes: tuple[str, ...] = ()

    @property
    def weights(self) -> tuple[float, ...]:
        return self.rounds[-1].weights


def classroom_rule(
    vectors: Matrix,
    labels: Ints,
    settings: Knn,
    names: Sequence[str],
    step: float = 1.0,
    rounds: int = 30,
    seed: int = 0,
    progress: Progress = unwatched,
) -> LearntWeights:
    """Classify half of the rows by their nearest neighbour in the other half.

    Each mistake counts for the feature on which the two rows are most alike. Each round then
    multiplies every weight by 1 + `step` times its share of the mistakes.
    """
    require_number("The step size", step, 0, 100)
    require_whole("The number of rounds", rounds, 1, MOST_CLASSROOM_ROUNDS)
    rows, notes = _dealt_rows(vectors, labels, seed)
    first, second = np.sort(rows[0::2]), np.sort(rows[1::2])
    weights = np.ones(vectors.shape[1])
    history: list[LearningRound] = []
    change = "All weights start equal."
    for number in range(rounds + 1):
        progress(number / (rounds + 1))
        model = _fitted(vectors[first], labels[first], replace(settings, k=1), weights)
        nearest = first[model.neighbours(vectors[second]).rows[:, 0]]
        wrong = labels[nearest] != labels[second]
        accuracy = float(1 - wrong.mean())
        history.append(_round(weights, accuracy, change))
        if not wrong.any():
            notes += ("No row is misclassified, so the rule has nothing to change.",)
            break
        normalized = model.space.normalized
        gaps = np.abs(normalized(vectors[second[wrong]]) - normalized(vectors[nearest[wrong]]))
        alike = gaps == gaps.min(axis=1, keepdims=True)
        shares = (alike / alike.sum(axis=1, keepdims=True)).mean(axis=0)
        weights = _at_mean_one(weights * (1 + step * shares))
        change = (
            f"After {counted(int(wrong.sum()), 'mistake')}, {names[shares.argmax()]} gains most: "
            f"it was the most alike feature in {percent(shares.max())} of them."
        )
    return LearntWeights(tuple(history), "half of the rows", notes)


def search_weights(
    vectors: Matrix,
    labels: Ints,
    settings: Knn,
    names: Sequence[str],
    seed: int = 0,
    progress: Progress = unwatched,
) -> LearntWeights:
    """Scale one weight a round, and keep the change if cross-validated accuracy rises."""
    rows, notes = _dealt_rows(vectors, labels, seed)
    folds = [(np.delete(rows, np.s_[f::_FOLDS]), rows[f::_FOLDS]) for f in range(_FOLDS)]

    def accuracy_of(weights: Floats) -> float:
        right = 0
        for train, test in folds:
            in_file_order = np.sort(train)
            model = _fitted(vectors[in_file_order], labels[in_file_order], settings, weights)
            right += int(np.sum(model.predict(vectors[test]) == labels[test]))
        return right / len(rows)

    width = vectors.shape[1]
    weights = np.ones(width)
    best = accuracy_of(weights)
    history = [_round(weights, best, "All weights start equal.")]
    limit, fruitless = min(_PASSES * width, MOST_SEARCH_ROUNDS), 0
    for number in range(limit):
        feature = number % width
        start, kept = weights, None
        for index, factor in enumerate(_FACTORS):
            portion(progress, number, limit)(index / len(_FACTORS))
            trial = _at_mean_one(start * np.where(np.arange(width) == feature, factor, 1))
            if (accuracy := accuracy_of(trial)) > best:
                weights, best, kept = trial, accuracy, factor
        history.append(_round(weights, best, _scaling(names[feature], kept)))
        fruitless = fruitless + 1 if kept is None else 0
        if fruitless == width:
            break
    if width > limit:
        notes += (f"Only the first {limit} of the {width:,} features were tried.",)
    return LearntWeights(tuple(history), f"{_FOLDS} folds of its own", notes)


def score_learning(
    examples: Examples,
    settings: Knn,
    learn: Callable[..., LearntWeights],
    validation: Validation,
    progress: Progress = unwatched,
) -> WeightsScore | None:
    """How `learn`, one of the two ways above, does on rows that it never saw.

    None if the rows are too few to learn weights in every fold.
    """
    equal = replace(settings, feature_weights=None)

    def choose(fold: Fold, inner: Validation, progress: Progress) -> Knn:
        rows = fold.rows
        names = [rows.feature_name(place) for place in range(rows.vectors.shape[1])]
        learnt = learn(rows.vectors, rows.labels, equal, names, seed=rows.seed, progress=progress)
        return replace(equal, feature_weights=learnt.weights)

    learnt = nested_score(examples, choose, validation, progress)
    plain = nested_score(examples, lambda *_: equal, validation, at_start(progress))
    return WeightsScore(learnt.score, plain.score) if learnt and plain else None


def _scaling(name: str, factor: float | None) -> str:
    if factor is None:
        return f"Neither more nor less weight on {name} helps, so it stays."
    verb = "Multiplying" if factor > 1 else "Dividing"
    return f"{verb} the weight of {name} by {figure(max(factor, 1 / factor))} helps, so it is kept."


def _round(weights: Floats, accuracy: float, change: str) -> LearningRound:
    sentence = f"{change} Accuracy: {percent(accuracy)}."
    return LearningRound(tuple(weights.tolist()), accuracy, sentence)


def _at_mean_one(weights: Floats) -> Floats:
    """Only the ratios between weights decide who is nearest."""
    return np.asarray(weights / weights.mean())


def _fitted(vectors: Floats, labels: Ints, settings: Knn, weights: Floats) -> KnnModel:
    return KnnModel(
        TrainingRows(vectors, labels), replace(settings, feature_weights=weights.tolist())
    )


def _dealt_rows(vectors: Matrix, labels: Ints, seed: int) -> tuple[Ints, tuple[str, ...]]:
    """Rows shuffled within each class, so that taking every n-th is a stratified split."""
    if not is_dense(vectors):
        raise InputError("Terms have no feature weights; try TF-IDF.")
    count, width = vectors.shape
    if width < 2:
        raise InputError("Learning weights needs two features or more.")
    if count < LEAST_ROWS:
        raise InputError(f"Learning weights needs {LEAST_ROWS} labelled rows or more, not {count}.")
    if len(np.unique(labels)) < 2:
        raise InputError("Learning weights needs two classes or more.")
    rows = np.lexsort((np.random.default_rng(seed).random(count), labels))
    most = max(_LEAST_SAMPLE, min(MOST_ROWS, MOST_CELLS // width))
    if count <= most:
        return rows, ()
    note = f"To stay quick, this used a sample of {most:,} of the {count:,} rows."
    return rows[np.linspace(0, count - 1, most).astype(np.intp)], (note,)
