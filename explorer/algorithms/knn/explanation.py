"""Why kNN gives the probe its prediction: the neighbours, and their vote or their mean."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.progress import Progress
from explorer.core.rounding import Rounder, with_enough_digits
from explorer.core.wording import counted, figure, finite, listed, percent, text_table
from explorer.explain.explanation import EXPLANATIONS, Explanation, class_in_sentence, tie_sentence
from explorer.explain.formulas import equation_working, flat, mean_working
from explorer.explain.terms import shared_terms
from explorer.learn.tallies import tally, top_class
from explorer.learn.vectors.space import lengths, unit_rows
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .formulas import distance_formula, vote_formula
from .kdtree.options import KdOptions
from .kdtree.steps import distances_computed, tree_of
from .learner import Knn, KnnModel, model_rows
from .neighbours import COSINE_ZERO, distances
from .predictor import NeighbourModel
from .regressor import KnnRegressor
from .votes import Vote, vote_weights

FEW_ROWS = 10  # up to so many, a student works out the distance to every row

_MOST_LISTED = 50


@dataclass(frozen=True, eq=False)
class KnnExplanation(Explanation):
    vote: Vote | None = None
    ranking: Vote | None = None  # `vote`; with few rows, followed by the others at weight 0
    line: tuple[Floats, float] | None = None  # a local line's w and b, in data units if it is flat

    tally_key, tally_title, tally_is_shares = "votes", "", False

    def worked_out(self, progress: Progress) -> Self:
        assert isinstance(self.fit.model, KnnModel)
        return replace(self, **_by_neighbours(self, self.fit.model, progress))

    def estimated(self, value: float, progress: Progress) -> Self:
        model = self.fit.model
        assert isinstance(model, KnnRegressor)
        why = replace(self, **_with_vote(self, model, progress))
        assert why.vote is not None
        values, weights = self.fit.problem.labels[why.vote.rows], why.vote.weights
        if model.k == 1:
            number = self.fit.problem.data.row_numbers[why.vote.rows[0]]
            return replace(
                why, verdict=f"{self.predicts}, the value of the nearest neighbour, row {number}."
            )
        uniform = model.settings.votes == "uniform"
        neighbours = f"the {model.k:,} nearest neighbours"
        if model.settings.local == "linear":
            shape = "line" if len(self.fit.problem.names) == 1 else "plane"
            verdict = f"{self.predicts}, on the {shape} that best fits {neighbours}."
            return replace(why, verdict=verdict, **_on_local_line(why, model, why.vote, value))
        return replace(
            why,
            verdict=f"{self.predicts}, the {'' if uniform else 'weighted '}mean of {neighbours}.",
            working=mean_working(values, value, None if uniform else weights),
        )

    @property
    def deciding_rows(self) -> Ints:
        return super().deciding_rows if self.vote is None else self.vote.rows

    def formula(self, place: int) -> tuple[str, ...]:
        """The distance and the vote of the row at `place` in `ranking`."""
        model = self.fit.model
        assert self.vote and self.ranking and isinstance(model, NeighbourModel)
        distance = distance_formula(self.fit, self.vector, self.ranking, place)
        if place < len(self.vote.rows):
            weight, noun = 1.0, "weight"
            if isinstance(model, KnnModel):
                weight, noun = model.class_weights[self.vote.codes[place]], "vote"
            return (*distance, *vote_formula(model.settings.votes, self.vote, place, weight, noun))
        return (*distance, "not used: it is not among the k nearest")

    @classmethod
    def model_entries(cls, fit: Fit) -> dict[str, Any]:
        if not isinstance(fit.model, KnnModel) or fit.model.prototypes is None:
            return {}
        return {"prototypes": fit.problem.data.row_numbers[model_rows(fit)].tolist()}

    def json_entries(self, scene: Scene) -> dict[str, Any]:
        fit, options = self.fit, scene.options[KdOptions]
        root = model_rows(fit)[tree_of(fit, options=options).row[0]]
        line = (
            {} if self.line is None else {"local_w": self.line[0].tolist(), "local_b": self.line[1]}
        )
        return (
            super().json_entries(scene)
            | line
            | {
                "neighbours": _neighbours(self),
                "distances_computed": 0
                if self.hint
                else distances_computed(fit, self.probe, options=options),
                "kd_root": int(fit.problem.data.row_numbers[root]),
            }
        )

    def text_lines(self, scene: Scene) -> list[str]:
        return _vote_lines(self, scene.options[KdOptions])


EXPLANATIONS.register(Knn, KnnExplanation)


def _with_vote(start: Explanation, model: NeighbourModel, progress: Progress) -> dict[str, Any]:
    """The entries that tell who the neighbours are."""
    query = model.space.transform(start.vector)
    vote = ranking = _vote_of(start, model, model.k, progress)
    count = model.points.shape[0]
    if model.k < count <= FEW_ROWS and not start.fit.problem.kind.sparse:
        weights = np.pad(vote.weights, (0, count - model.k))
        ranking = replace(_vote_of(start, model, count, progress), weights=weights, crowded=False)
    notes = start.notes + _vote_notes(start.fit, model, vote, query)
    return {"vote": vote, "ranking": ranking, "notes": notes}


def _vote_of(start: Explanation, model: NeighbourModel, k: int, progress: Progress) -> Vote:
    found = model.neighbours(start.vector, k, progress)
    rows, nearest, codes = found.rows[0], found.distances[0], found.rows[0, :0]
    weights = vote_weights(found.distances, model.settings.votes)[0]
    if isinstance(model, KnnModel):
        codes = model.codes[rows]
        weights = weights * model.class_weights[codes]
    query = model.space.transform(start.vector)
    angles = _angles(model, query, rows, nearest) if model.space.radial else (None, None)
    return Vote(
        model_rows(start.fit)[rows], codes, nearest, weights, bool(found.crowded[0]), *angles
    )


def _on_local_line(
    why: Explanation, model: KnnRegressor, vote: Vote, value: float
) -> dict[str, Any]:
    problem, space = why.fit.problem, model.space
    rows = np.searchsorted(problem.train, vote.rows)
    centres, levels, slopes = model.local_lines(rows[None], vote.weights[None])
    w, b, title = slopes[0], float(levels[0] - slopes[0] @ centres[0]), problem.data.label or ""
    if space.radial:
        working = equation_working(
            title, w, b, flat(space.transform(why.vector)), problem.names, value
        )
        return {"working": ("With the rows at unit length:", *working)}
    w = w * space.stretch
    b -= float(w @ space.offset)
    working = equation_working(title, w, b, flat(why.vector), problem.names, value)
    return {"line": (w, b), "working": working}


def _by_neighbours(start: Explanation, model: KnnModel, progress: Progress) -> dict[str, Any]:
    fit, settings, entries = start.fit, model.settings, _with_vote(start, model, progress)
    vote = entries["vote"]
    tallies = tally(vote.codes[None], vote.weights[None], len(model.classes))
    winners, tied = top_class(tallies)
    winner, votes = int(winners[0]), tallies[0]
    name, uniform = (
        class_in_sentence(fit, winner),
        settings.votes == "uniform" and not model.balanced,
    )
    if tied[0]:
        weight = f"a vote weight of {figure(votes[winner])}"
        score = counted(int(votes[winner]), "vote") if uniform else weight
        verdict = tie_sentence(fit, votes, winner, score)
    elif model.k == 1:
        number = fit.problem.data.row_numbers[vote.rows[0]]
        verdict = f"{name} wins: it is the class of the nearest neighbour, row {number}."
    elif uniform:
        verdict = f"{name} wins with {int(votes[winner]):,} of the {model.k:,} votes."
    else:
        share = votes[winner] / votes.sum()

        def parts(rounded: Rounder) -> tuple[str, list[float]]:
            own, whole = rounded(votes[winner]), rounded(votes.sum())
            return f"{own} of {whole}", [own / whole]

        counts = with_enough_digits(parts, [share], percent)
        verdict = f"{name} wins with {percent(share)} of the weighted vote ({counts})."
    return entries | {"winner": winner, "verdict": verdict, "tied": bool(tied[0]), "tally": votes}


def _angles(
    model: NeighbourModel, query: Matrix, rows: Ints, nearest: Floats
) -> tuple[Floats, Floats]:
    """The cosine similarities, and the Euclidean distances between the unit vectors."""
    if not model.space.cosine:
        nearest = distances(unit_rows(model.points[rows]), unit_rows(query), "cosine")
    similarities, chords = 1 - nearest, np.sqrt(2 * nearest)
    square = np.flatnonzero(np.abs(similarities) < COSINE_ZERO)
    similarities[square] = 0
    if len(square):
        chords[square[lengths(model.points[rows[square]]) * lengths(query) == 0]] = np.nan
    return similarities, chords


def _vote_notes(fit: Fit, model: NeighbourModel, vote: Vote, query: Matrix) -> tuple[str, ...]:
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
            note += " Since 1 / 0 has no value, only the rows at distance 0 count."
        elif votes == "gaussian" and len(touching) == model.k:
            note += " The k-th distance is 0, so all neighbours count the same."
        notes.append(note)
    if vote.crowded:
        notes.append(
            f"More rows tie at distance {figure(vote.distances[-1])} than k = {model.k:,} has "
            "room for. Of equally distant rows, the earlier row counts as nearer."
        )
    alike = np.ptp(vote.weights) == 0 and votes == "uniform" and model.settings.local == "mean"
    if model.k == model.points.shape[0] > 1 and alike:
        notes.append(
            "Every row counts the same, so the answer is the same everywhere. Weight the rows by "
            "distance to let near ones count for more."
        )
    return tuple(notes)


def _rows_are(fit: Fit, rows: Ints) -> str:
    numbers = listed(fit.problem.data.row_numbers[rows].tolist())
    return f"Row {numbers} is" if len(rows) == 1 else f"Rows {numbers} are"


def _neighbours(why: KnnExplanation) -> list[dict[str, Any]]:
    vote, problem, names = why.vote, why.fit.problem, why.fit.class_names
    if vote is None:
        return []
    neighbours = []
    for place, row in enumerate(vote.rows.tolist()):
        entry: dict[str, Any] = {
            "row": int(problem.data.row_numbers[row]),
            problem.target.noun: names[vote.codes[place]] if names else float(problem.labels[row]),
            "distance": finite(vote.distances[place]),
            "weight": finite(vote.weights[place]),
        }
        if vote.similarities is not None:
            entry["similarity"] = float(vote.similarities[place])
        if problem.kind.sparse and place < _MOST_LISTED:
            entry["shared_terms"] = {it.term: it.weight for it in shared_terms(why, row)}
        neighbours.append(entry)
    return neighbours


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(value)
    return figure(value) if isinstance(value, float) else str(value)


def _vote_lines(why: KnnExplanation, options: KdOptions) -> list[str]:
    neighbours = _neighbours(why)
    heads = [key.replace("_", " ") for key in neighbours[0]]
    cells = [[_cell(value) for value in entry.values()] for entry in neighbours[:_MOST_LISTED]]
    lines = ["", *text_table([heads, *cells])]
    if len(neighbours) > _MOST_LISTED:
        lines.append(f"  and {len(neighbours) - _MOST_LISTED:,} more; --json lists them all")
    lines += ["", *(f"  {line}" for line in why.working)] if why.working else []
    lines += ["", f"The nearest neighbour, row {neighbours[0]['row']}:"]
    lines += [f"  {line}" for line in why.formula(0)]
    computed = counted(distances_computed(why.fit, why.probe, options=options), "distance")
    brute_force = f"brute force computes {len(model_rows(why.fit)):,}"
    return [*lines, "", f"The kd-tree search computes {computed}; {brute_force}."]
