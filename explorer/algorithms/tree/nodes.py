"""The nodes of a decision tree: which of them fit in a diagram, and what each one says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.core.rounding import Rounded, Rounder, with_enough_digits
from explorer.core.wording import counted, listed
from explorer.explain.formulas import MOST_TERMS, joined_terms
from explorer.scene.stages.fit import Fit
from explorer.tables.text_table import TextTable

from .learner import FittedTree, TreeModel


@dataclass(frozen=True)
class PlacedNode:
    node: int
    level: int  # below the top of the diagram
    across: float  # from 0 to 1
    folded: bool  # it stands for the nodes beneath it too


def placed_nodes(model: FittedTree, top: int, most_ends: int, most_levels: int) -> list[PlacedNode]:
    """Lay out the subtree under `top`, with at most `most_ends` leaves and folded nodes.

    The nodes with most rows are unfolded first. Ends are evenly spaced, and parents centred.
    """
    sizes, levels = model.estimator.tree_.n_node_samples, {top: 0}
    ends, opened = {top}, []
    while len(ends) < most_ends:
        closed = [end for end in ends if model.children(end) and levels[end] + 1 < most_levels]
        if not closed:
            break
        opened.append(node := min(closed, key=lambda end: (-sizes[end], end)))
        ends = ends - {node} | set(model.children(node))
        levels |= dict.fromkeys(model.children(node), levels[node] + 1)
    across = {end: (place + 0.5) / len(ends) for place, end in enumerate(sorted(ends))}
    for node in reversed(opened):
        across[node] = sum(across[child] for child in model.children(node)) / 2
    return [
        PlacedNode(node, levels[node], across[node], node in ends and bool(model.children(node)))
        for node in sorted(levels)
    ]


def telling_part(name: str, names: Sequence[str]) -> str:
    """`name` less the words that all `names` start or end with: 'bill_length_mm' to 'length'."""
    words = [re.split(r"(?<=[ _.])", each) for each in (name, *names)]
    for end in (0, -1) if len(set(names)) > 1 else ():
        while all(len(each) > 1 and each[end] == words[0][end] for each in words):
            for each in words:
                del each[end]
    return "".join(words[0]).rstrip(" _.")


def node_lines(fit: Fit, node: int) -> list[str]:
    """How points reach a node, what it holds, how mixed that is and what it does."""
    model, names = fit.model, fit.class_names
    assert isinstance(model, FittedTree)
    way, tree = _box_in_words(fit, model, node), model.estimator.tree_
    if isinstance(model, TreeModel):
        counts = model.class_counts(node)
        held = listed([f"{counts[code]:,} of {names[code]}" for code in np.flatnonzero(counts)])
        impurity = _gini_line(fit, model, node)
    else:
        held = f"their mean is {model.answer(node, names)}"
        impurity = f"MSE around that mean = {Rounded(_variance(fit, model, node))}"
    if model.children(node):
        deed = f"It asks: is {' ≤ '.join(model.question(node, fit.problem.names))}?"
    else:
        deed = f"This leaf predicts {model.answer(node, names)}."
    rows = counted(int(tree.n_node_samples[node]), "row")
    return [f"Where {way}:" if way else "The root:", f"{rows}: {held}", impurity, deed]


def _variance(fit: Fit, model: FittedTree, node: int) -> float:
    """scikit-learn's own figure loses its digits on values far from 0."""
    return float(fit.problem.labels[fit.problem.train[model.rows_at(node)]].var())


def _box_in_words(fit: Fit, model: FittedTree, node: int) -> str:
    """'0.5 < x ≤ 2 and y ≤ 1'. A later answer about a feature narrows an earlier one."""
    limits: dict[str, list[str]] = {}
    for above, below in pairwise(model.path_to(node)):
        name, limit = model.question(above, fit.problem.names, 4)
        limits.setdefault(name, ["", ""])[below == model.children(above)[0]] = limit.replace(
            "-", "−"
        )
    ranges = [
        f"{low} < " * bool(low) + f"{name} ≤ {high}" if high else f"{name} > {low}"
        for name, (low, high) in limits.items()
    ]
    return listed(ranges, MOST_TERMS)


def _gini_line(fit: Fit, model: TreeModel, node: int) -> str:
    tree, counts = model.estimator.tree_, model.class_counts(node)
    shares, present = tree.value[node, 0], np.flatnonzero(counts)
    gini = float(1 - shares @ shares) if len(present) > 1 else 0.0
    if fit.settings.class_weights == "none" and len(present) <= MOST_TERMS:
        terms = " − ".join(f"({count} / {counts.sum()})²" for count in counts[present])
        return f"Gini = 1 − {terms} = {Rounded(gini)}"

    def work(rounded: Rounder) -> tuple[str, list[float]]:
        shown, others = (
            list(map(rounded, shares[present[:MOST_TERMS]])),
            shares[present[MOST_TERMS:]],
        )
        rest = rounded(others @ others)
        terms = joined_terms([f"{share}²" for share in shown], len(others), rest, " − ")
        weighed = ", by weight" * (fit.settings.class_weights != "none")
        return f"Gini{weighed} = 1 − {terms} = {Rounded(gini)}", [
            1 - sum(s * s for s in shown) - rest
        ]

    return with_enough_digits(work, [gini])


def node_table(fit: Fit) -> TextTable:
    """A line for every node, numbered from 1."""
    model = fit.model
    assert isinstance(model, FittedTree)

    def line(node: int) -> list[str]:
        below = [str(child + 1) for child in model.children(node)]
        asked = [" ≤ ".join(model.question(node, fit.problem.names)), *below] if below else [""] * 3
        predicted = "" if below else model.answer(node, fit.class_names)
        sizes = model.estimator.tree_.n_node_samples[[node]]
        sizes = model.class_counts(node) if isinstance(model, TreeModel) else sizes
        return [str(node + 1), *asked, predicted, *map(str, sizes)]

    headers = [
        "node",
        "question",
        "yes",
        "no",
        "predicts",
        *([f"rows of {n}" for n in fit.class_names] or ["rows"]),
    ]
    return TextTable(headers, model.estimator.tree_.node_count, line)
