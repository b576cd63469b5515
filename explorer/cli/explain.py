"""`explain`: why the probe gets its class, for people or as JSON."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.classifiers.bayes.learner import BayesModel
from explorer.classifiers.knn.formulas import distance_formula, flat, vote_formula
from explorer.classifiers.knn.kdtree.steps import distances_computed
from explorer.classifiers.knn.predictor import KnnModel
from explorer.classifiers.svm.margin import margin_of
from explorer.classifiers.svm.predictor import SvmModel
from explorer.classifiers.tree.learner import TreeModel
from explorer.core.errors import InputError
from explorer.core.wording import counted, figure, listed
from explorer.scene import explanation as explaining
from explorer.scene.explanation import Explanation
from explorer.scene.fit import Fit, fit_scene
from explorer.scene.scene import Scene
from explorer.scene.terms import shared_terms, weightiest_terms

Json = dict[str, Any]
_MOST_LISTED = 50
_TALLIES = {
    KnnModel: "votes",
    SvmModel: "pairwise_wins",
    BayesModel: "probabilities",
    TreeModel: "leaf_shares",
}


def explain(scene: Scene, as_json: bool, fits: Sequence[Fit] = ()) -> str:
    """`fits` are any that are at hand for the scene already."""
    if scene.probe is None:
        raise InputError('Say what to classify, with --at=1,2 or for documents --text "...".')
    explanations = []
    for fit in fit_scene(scene, tuple(fits)):
        if fit.model is None:
            raise InputError(fit.hint)
        explanations.append(explaining.explain(fit, scene.probe))
    if not as_json:
        return "\n\n".join("\n".join(_lines(each, scene)) for each in explanations)
    results: dict[str, Json] = {}
    for each in explanations:
        name = each.fit.settings.algorithm
        results[f"{name} 2" if name in results else name] = _entries(each)
    # The top level has every model's keys; of those that they share, the first model's.
    merged: Json = {}
    for entries in results.values():
        merged |= {key: value for key, value in entries.items() if key not in merged}
    return json.dumps(merged | ({"results": results} if len(results) > 1 else {}), indent=2)


def _finite(value: float) -> float | None:
    """JSON has no infinity."""
    return float(value) if math.isfinite(value) else None


def _names(fit: Fit) -> list[str]:
    return [style.name for style in fit.classes]


def _tally(why: Explanation) -> tuple[str, dict[str, float]]:
    title = next(title for kind, title in _TALLIES.items() if isinstance(why.fit.model, kind))
    return title, dict(zip(_names(why.fit), why.tally.tolist(), strict=True))


def _support_rows(fit: Fit, model: SvmModel) -> list[int]:
    rows = fit.problem.train[np.sort(model.support)]
    return list(fit.problem.data.row_numbers[rows].tolist())


def _entries(why: Explanation) -> Json:
    fit, (title, tally) = why.fit, _tally(why)
    entries: Json = {
        "algorithm": fit.settings.algorithm,
        "prediction": None if why.winner is None else _names(fit)[why.winner],
        "tie": why.tied,
        "verdict": why.verdict or why.hint,
        "notes": list(why.notes),
        title: tally,
    }
    if why.hint:
        entries["hint"] = why.hint
    if fit.problem.vocabulary is not None:
        entries["unseen_words"] = list(fit.problem.vocabulary.unseen_words(why.probe.text))
    if isinstance(fit.model, KnnModel):
        entries["neighbours"] = _neighbours(why)
        entries["distances_computed"] = 0 if why.hint else distances_computed(fit, why.probe)
    elif isinstance(fit.model, SvmModel):
        entries |= _svm_entries(why, fit.model)
    elif isinstance(fit.model, TreeModel):
        entries["path"] = list(why.path)
    return entries


def _neighbours(why: Explanation) -> list[Json]:
    vote, problem, names = why.vote, why.fit.problem, _names(why.fit)
    if vote is None:
        return []
    neighbours = []
    for place, row in enumerate(vote.rows.tolist()):
        entry: Json = {
            "row": int(problem.data.row_numbers[row]),
            "class": names[vote.codes[place]],
            "distance": _finite(vote.distances[place]),
            "weight": _finite(vote.weights[place]),
        }
        if vote.similarities is not None:
            entry["similarity"] = float(vote.similarities[place])
        if problem.vocabulary is not None and place < _MOST_LISTED:
            entry["shared_terms"] = {it.term: it.weight for it in shared_terms(why, row)}
        neighbours.append(entry)
    return neighbours


def _svm_entries(why: Explanation, model: SvmModel) -> Json:
    names = _names(why.fit)
    entries: Json = {"support_vectors": _support_rows(why.fit, model)}
    entries["pairs"] = [
        {
            "classes": [names[contest.first], names[contest.second]],
            "decision": _finite(contest.decision),
            "winner": names[contest.winner],
        }
        for contest in why.contests
    ]
    if len(model.pairs) == 1:
        entries["decision"] = _finite(why.contests[0].decision) if why.contests else None
        if model.settings.kernel == "linear":
            margin = margin_of(why.fit)
            entries["margin_width"] = _finite(margin.width)
            if margin.w is not None and why.fit.problem.vocabulary is None:
                entries |= {"w": margin.w.tolist(), "b": margin.b}
    return entries


def _lines(why: Explanation, scene: Scene) -> list[str]:
    fit, problem = why.fit, why.fit.problem
    if problem.vocabulary is None:
        values = zip(problem.names, flat(why.vector), strict=True)
        probe = listed([f"{name} = {figure(value, 6)}" for name, value in values], 12)
    else:
        probe = repr(why.probe.text)
    lines = [fit.settings.summary(), f"Probe: {probe}"]
    if why.winner is None:
        return [*lines, why.hint, *why.notes]
    title, tally = _tally(why)
    scores = ", ".join(f"{figure(score)} for {name}" for name, score in tally.items())
    lines += [f"Prediction: {_names(fit)[why.winner]}", why.verdict, *why.notes]
    lines.append(f"{title.replace('_', ' ').capitalize()}: {scores}")
    if isinstance(fit.model, KnnModel):
        lines += _vote_lines(why, fit.model)
    elif isinstance(fit.model, SvmModel) and fit.model.pairs:
        lines += _svm_lines(why, scene.margin_pair)
    return lines + [f"  {test}" for test in why.path]


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(value)
    return figure(value) if isinstance(value, float) else str(value)


def _vote_lines(why: Explanation, model: KnnModel) -> list[str]:
    neighbours = _neighbours(why)
    heads = [key.replace("_", " ") for key in neighbours[0]]
    cells = [[_cell(value) for value in entry.values()] for entry in neighbours[:_MOST_LISTED]]
    lines = ["", *_table([heads, *cells])]
    if len(neighbours) > _MOST_LISTED:
        lines.append(f"  and {len(neighbours) - _MOST_LISTED:,} more; --json lists them all")
    lines += ["", f"The nearest neighbour, row {neighbours[0]['row']}:"]
    lines += [f"  {line}" for line in distance_formula(why, 0) + vote_formula(why, 0)]
    computed = counted(distances_computed(why.fit, why.probe), "distance")
    brute_force = f"brute force computes {len(model.codes):,}"
    return [*lines, "", f"The kd-tree search computes {computed}; {brute_force}."]


def _svm_lines(why: Explanation, pair: tuple[str, str] | None) -> list[str]:
    fit, names, lines = why.fit, _names(why.fit), [""]
    if len(why.contests) > 1:
        cells = [
            [names[it.first], names[it.second], figure(it.decision), names[it.winner]]
            for it in why.contests
        ]
        lines += [*_table([["below 0", "above 0", "decision", "winner"], *cells]), ""]
    margin = margin_of(fit, pair)
    lines += margin.sentences
    if margin.equation and fit.problem.vocabulary is None:
        lines.append(margin.equation)
    support = fit.problem.data.row_numbers[margin.support].tolist()
    lines.append(f"Support vectors: rows {listed(support, 20)}")
    if fit.problem.vocabulary is not None:
        for name, terms in zip(names, weightiest_terms(fit), strict=False):
            lines.append(f"Weightiest terms for {name}: {', '.join(it.term for it in terms)}")
    return lines
