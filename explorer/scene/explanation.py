"""Why the probe gets its class, read from the same model that draws the regions."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from explorer.classifiers.bayes.learner import BayesModel
from explorer.classifiers.knn.neighbours import COSINE_ZERO, distances
from explorer.classifiers.knn.predictor import KnnModel
from explorer.classifiers.knn.votes import vote_weights
from explorer.classifiers.svm.predictor import SvmModel
from explorer.classifiers.tree.learner import TreeModel, single_precision
from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.core.wording import counted, figure, listed, percent
from explorer.learn.space import lengths, unit_rows
from explorer.learn.tallies import VOTE_TOLERANCE, tally, top_class
from explorer.scene.fit import Fit
from explorer.scene.scene import Probe

FEW_ROWS = 10  # up to so many, a student works out the distance to every row


@dataclass(frozen=True, eq=False)
class Vote:
    """The k neighbours, nearest first."""

    rows: Ints  # indices into the data set
    codes: Ints  # indices into `fit.classes`
    distances: Floats
    weights: Floats
    crowded: bool  # a row as near as the k-th was left out
    # Under cosine or length normalization; otherwise None.
    similarities: Floats | None
    unit_distances: Floats | None  # Euclidean, between unit vectors; NaN for a zero vector


@dataclass(frozen=True)
class Contest:
    """One of an SVM's pairwise votes. The classes are indices into `fit.classes`."""

    first: int
    second: int
    decision: float  # positive, or exactly 0, means `second`

    @property
    def winner(self) -> int:
        return self.first if self.decision < 0 else self.second


@dataclass(frozen=True, eq=False)
class Explanation:
    fit: Fit
    probe: Probe
    vector: Matrix  # (1, features) in data units
    position: Floats  # (2,) on the canvas; NaN where the data has no vectors
    winner: int | None = None  # an index into `fit.classes`; None where there is a hint
    hint: str = ""
    verdict: str = ""
    tied: bool = False
    notes: tuple[str, ...] = ()
    # Per class of `fit.classes`: votes, pairwise wins, probabilities or a leaf's shares.
    tally: Floats = field(default_factory=lambda: np.empty(0))
    vote: Vote | None = None  # kNN
    ranking: Vote | None = None  # `vote`; with few rows, followed by the others at weight 0
    contests: tuple[Contest, ...] = ()  # SVM, in the order of `model.pairs`
    path: tuple[str, ...] = ()  # a tree's tests from the root down, as they came out


def explain(fit: Fit, probe: Probe, progress: Progress = unwatched) -> Explanation:
    problem, model = fit.problem, fit.model
    if not problem.names:
        return Explanation(fit, probe, np.empty((1, 0)), np.full(2, np.nan), hint=fit.hint)
    vector = problem.probe_vector(probe)
    position = problem.project(vector)[0] if problem.project else problem.probe_position(probe)
    start = Explanation(fit, probe, vector, position, tally=np.zeros(len(fit.classes)))
    if model is None:
        return replace(start, hint=fit.hint)
    if problem.vocabulary is not None:
        if unseen := problem.vocabulary.unseen_words(probe.text):
            start = replace(start, notes=(f"Words never seen in training: {listed(unseen, 8)}.",))
        if not probe.text.strip():
            return replace(start, hint="Type a sentence to classify it.")
        if not vector.nnz:
            hint = "None of these terms is in the training documents. Try words that they use."
            return replace(start, hint=hint)
    if isinstance(model, KnnModel):
        return _by_neighbours(start, model, progress)
    if isinstance(model, SvmModel):
        return _by_contests(start, model)
    if isinstance(model, TreeModel):
        return _by_tests(start, model)
    assert isinstance(model, BayesModel)
    return _by_probabilities(start, model)


def _called(fit: Fit, code: int) -> str:
    """A class as a sentence names it; a bare number would read as a count."""
    name = fit.classes[code].name
    return name if name[0].isalpha() else f"Class {name}"


def _tie(fit: Fit, scores: Floats, winner: int, score: str) -> str:
    leaders = np.flatnonzero(scores >= scores[winner] * (1 - VOTE_TOLERANCE))
    names = listed([fit.classes[leader].name for leader in leaders])
    return (
        f"A tie between {names}, with {score} each. A tie goes to the class that comes first "
        f"in order: {fit.classes[winner].name}."
    )


def _by_neighbours(start: Explanation, model: KnnModel, progress: Progress) -> Explanation:
    fit, settings = start.fit, model.settings
    found = model.neighbours(start.vector, progress=progress)
    rows, nearest = found.rows[0], found.distances[0]
    weights = vote_weights(found.distances, settings.votes)
    tallies = tally(model.codes[found.rows], weights, len(model.classes))
    winners, tied = top_class(tallies)
    winner, votes = int(winners[0]), tallies[0]
    query = model.space.transform(start.vector)
    angles = _angles(model, query, rows, nearest) if model.space.radial else (None, None)
    vote = Vote(
        fit.problem.train[rows],
        model.codes[rows],
        nearest,
        weights[0],
        bool(found.crowded[0]),
        *angles,
    )

    ranking = vote
    if model.k < len(model.codes) <= FEW_ROWS and fit.problem.vocabulary is None:
        ranking = _all_rows(start, model, vote, query)

    name, uniform = _called(fit, winner), settings.votes == "uniform"
    if tied[0]:
        weight = f"a vote weight of {figure(votes[winner])}"
        score = counted(int(votes[winner]), "vote") if uniform else weight
        verdict = _tie(fit, votes, winner, score)
    elif model.k == 1:
        number = fit.problem.data.row_numbers[vote.rows[0]]
        verdict = f"{name} wins: it is the class of the nearest neighbour, row {number}."
    elif uniform:
        verdict = f"{name} wins with {int(votes[winner]):,} of the {model.k:,} votes."
    else:
        verdict = (
            f"{name} wins with {percent(votes[winner] / votes.sum())} of the weighted vote "
            f"({figure(votes[winner])} of {figure(votes.sum())})."
        )
    notes = start.notes + _vote_notes(fit, model, vote, query)
    return replace(
        start,
        winner=winner,
        verdict=verdict,
        tied=bool(tied[0]),
        notes=notes,
        tally=votes,
        vote=vote,
        ranking=ranking,
    )


def _all_rows(start: Explanation, model: KnnModel, vote: Vote, query: Matrix) -> Vote:
    found = model.neighbours(start.vector, len(model.codes))
    rows, gaps = found.rows[0], found.distances[0]
    angles = _angles(model, query, rows, gaps) if model.space.radial else (None, None)
    weights = np.pad(vote.weights, (0, len(rows) - model.k))
    return Vote(start.fit.problem.train[rows], model.codes[rows], gaps, weights, False, *angles)


def _angles(model: KnnModel, query: Matrix, rows: Ints, nearest: Floats) -> tuple[Floats, Floats]:
    """The cosine similarities, and the Euclidean distances between the unit vectors."""
    if not model.space.cosine:
        nearest = distances(unit_rows(model.points[rows]), unit_rows(query), "cosine")
    similarities, chords = 1 - nearest, np.sqrt(2 * nearest)
    square = np.flatnonzero(np.abs(similarities) < COSINE_ZERO)
    similarities[square] = 0
    if len(square):
        chords[square[lengths(model.points[rows[square]]) * lengths(query) == 0]] = np.nan
    return similarities, chords


def _vote_notes(fit: Fit, model: KnnModel, vote: Vote, query: Matrix) -> tuple[str, ...]:
    notes, votes = [], model.settings.votes
    if model.space.cosine and not lengths(query)[0]:
        notes.append(
            "The probe is a zero vector, which has no direction: its similarity to every row is 0."
        )
    elif model.space.cosine and vote.unit_distances is not None:
        zeros = vote.rows[np.isnan(vote.unit_distances)]
        if len(zeros):
            notes.append(f"{_rows_are(fit, zeros)} all zeros, so the similarity there is 0.")
    if len(touching := vote.rows[vote.distances == 0]):
        note = f"{_rows_are(fit, touching)} at distance 0."
        if votes in ("distance", "distance-squared"):
            note += " Since 1 / 0 has no value, rows at distance 0 take the whole vote."
        elif votes == "gaussian" and len(touching) == model.k:
            note += " With no distance to scale by, all neighbours count alike."
        notes.append(note)
    if vote.crowded:
        notes.append(
            f"More rows tie at distance {figure(vote.distances[-1])} than k = {model.k:,} has "
            "room for. Of equally distant rows, the earlier row counts as nearer."
        )
    if model.k == len(model.codes) > 1 and votes == "uniform":
        notes.append(
            "Every row has an equal vote, so the answer is the same everywhere. Weight the votes "
            "by distance to let near rows count for more."
        )
    return tuple(notes)


def _rows_are(fit: Fit, rows: Ints) -> str:
    numbers = listed(fit.problem.data.row_numbers[rows].tolist())
    return f"Row {numbers} is" if len(rows) == 1 else f"Rows {numbers} are"


def _by_contests(start: Explanation, model: SvmModel) -> Explanation:
    fit = start.fit
    values = model.pair_values(start.vector)[0].tolist()
    contests = tuple(Contest(*pair, value) for pair, value in zip(model.pairs, values, strict=True))
    victors = np.array([contest.winner for contest in contests], dtype=np.intp)
    wins = np.bincount(victors, minlength=len(model.classes)).astype(float)
    winners, tied = top_class(wins[None])
    winner = int(winners[0])
    name = _called(fit, winner)
    if not contests:
        verdict = f"{name} is the only class, so there is nothing to separate it from."
    elif len(contests) == 1:
        verdict = _side_of_the_boundary(name, values[0])
    elif tied[0]:
        verdict = _tie(fit, wins, winner, counted(int(wins[winner]), "pairwise win"))
    else:
        rivals = len(model.classes) - 1
        verdict = f"{name} wins {int(wins[winner])} of its {rivals} contests, more than any other."
    return replace(
        start, winner=winner, verdict=verdict, tied=bool(tied[0]), tally=wins, contests=contests
    )


def _side_of_the_boundary(name: str, decision: float) -> str:
    if decision == 0:
        return f"{name} wins: the decision value is 0, and the boundary goes to the later class."
    place = "inside" if abs(decision) < 1 else "on the edge of" if abs(decision) == 1 else "outside"
    return (
        f"{name} wins: the decision value is {figure(decision)}, which is "
        f"{'below' if decision < 0 else 'above'} 0. The probe is {place} the margin, which runs "
        "from -1 to 1."
    )


def _by_probabilities(start: Explanation, model: BayesModel) -> Explanation:
    winners, tied = model.classify(start.vector)
    winner, shares = int(winners[0]), model.posteriors(start.vector)[0]
    chance = f"a probability of {percent(shares[winner])}"
    verdict = f"{_called(start.fit, winner)} is the most likely class, with {chance}."
    if tied[0]:
        verdict = _tie(start.fit, shares, winner, chance)
    return replace(start, winner=winner, verdict=verdict, tied=bool(tied[0]), tally=shares)


def _by_tests(start: Explanation, model: TreeModel) -> Explanation:
    fit, tree, space = start.fit, model.estimator.tree_, model.space
    nodes = tree.decision_path(single_precision(space.transform(start.vector))).indices.tolist()
    shown = space.normalized(start.vector) if space.radial else start.vector
    path = []
    for node, child in pairwise(nodes):
        feature = tree.feature[node]
        threshold = tree.threshold[node] * space.spread[feature] + space.offset[feature]
        name = fit.problem.names[feature] + (" / length" if space.radial else "")
        sign = "≤" if child == tree.children_left[node] else ">"
        path.append(f"{name} = {figure(shown[0, feature], 6)} {sign} {figure(threshold, 6)}")
    leaf = nodes[-1]
    winner, tied = int(model.node_winners[leaf]), bool(model.node_tied[leaf])
    shares, size = np.array(tree.value[leaf, 0]), int(tree.n_node_samples[leaf])
    held = round(shares[winner] * size)
    verdict = (
        f"{_called(fit, winner)} wins: after {counted(len(path), 'test')} the probe reaches a "
        f"leaf where that class has {held:,} of {counted(size, 'training row')}."
    )
    if tied:
        verdict = _tie(fit, shares, winner, f"{held:,} of the leaf's {size:,} rows")
    return replace(start, winner=winner, verdict=verdict, tied=tied, tally=shares, path=tuple(path))
