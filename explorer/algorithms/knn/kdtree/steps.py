"""The kd-tree step by step: its building and its search, each step with a sentence."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints
from explorer.core.classes import COLOURS, ClassStyle
from explorer.core.dataset import UNLABELLED
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.rounding import apart, datum
from explorer.core.targets import Classes
from explorer.core.wording import counted, figure, listed
from explorer.learn.model import Model
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import Fit, fit_problem

from ..learner import KnnModel, model_rows
from ..neighbours import TIE_TOLERANCE
from ..settings import Metric
from .options import KdOptions
from .search import NO_ROW, KdSearch, MoveKind, SearchMove, nearest_of, search
from .tree import NO_NODE, KdTree, build_tree, splitting_columns

StepKind = MoveKind | Literal["split", "leaf", "done"]
_USUAL = KdOptions()


@dataclass(frozen=True)
class KdStep:
    kind: StepKind
    node: int  # NO_NODE for "done"; for "enter" and "prune", the top of the cell in question
    sentence: str


@dataclass(frozen=True, eq=False)
class StepState:
    """How things stand once a step is taken."""

    built: int  # nodes 0 to built - 1 exist
    visited: Bools  # per node: the search has been in its cell
    measured: Bools  # per node: the distance to its row has been computed
    pruned: Bools  # per node: it lies in a cell that was skipped
    pruned_cells: Ints  # the top node of each skipped cell
    best_rows: Ints  # indices into the data set, nearest first
    best_distances: Floats
    radius: float  # the k-th best distance under the metric; inf until k rows are measured
    reach: float  # the ball's radius among the tree's points; it differs only under cosine
    distances_computed: int


def _model_of(fit: Fit) -> Model:
    if fit.model is None:
        raise InputError(fit.hint)
    return fit.model


def tree_fit(fit: Fit) -> Fit:
    """The fit whose rows the tree holds: where no row has a class, all of them as one class."""
    problem = fit.problem
    if len(problem.train) or not len(problem.unlabelled) or not problem.names:
        return fit

    def as_one_class() -> Fit:
        labels = np.where(problem.usable & ~problem.data.held_out, 0, UNLABELLED)
        grey = ClassStyle("no class", COLOURS["grey"], "circle")
        settings = fit.settings.for_target(Classes())
        return fit_problem(replace(problem, labels=labels, classes=(grey,)), settings)

    return fit.memo.get("as one class", as_one_class)


def tree_of(fit: Fit, progress: Progress = unwatched, options: KdOptions = _USUAL) -> KdTree:
    """The tree over the training rows as the model sees them, built once per fit and rule."""

    def build() -> KdTree:
        model, numbers = _model_of(fit), fit.problem.data.row_numbers[model_rows(fit)]
        points = (
            model.points if isinstance(model, KnnModel) else model.space.transform(model.vectors)
        )
        chosen = [int(at) for each in options.kd_splits for at in np.flatnonzero(numbers == each)]
        return build_tree(points, None, progress, options.kd_axis, options.kd_median, chosen)

    return fit.memo.get("kd-tree", build, options.rule)


@dataclass(frozen=True, eq=False)
class StepSequence:
    """A sequence of steps. Sentences and states are worked out when asked for."""

    fit: Fit
    tree: KdTree
    options: KdOptions

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, index: int) -> KdStep: ...

    @abstractmethod
    def state(self, index: int) -> StepState: ...

    def __iter__(self) -> Iterator[KdStep]:
        return (self[index] for index in range(len(self)))

    @cached_property
    def rows(self) -> Ints:
        """Per node, its row as an index into the data set."""
        return model_rows(self.fit)[self.tree.row]

    @property
    def brute_force(self) -> int:
        return len(self.tree)

    def row_name(self, node: int) -> str:
        return f"row {self.fit.problem.data.row_numbers[self.rows[node]]}"

    def point_name(self, node: int) -> str:
        """'(7, 2)' for a row of two or three features, and otherwise 'row 6'."""
        problem = self.fit.problem
        if problem.kind.sparse or len(problem.names) > 3:
            return self.row_name(node)
        return f"({', '.join(map(datum, problem.vectors[self.rows[node]]))})"

    @cached_property
    def chosen(self) -> Bools:
        """Per node, whether the user chose its row to split at."""
        return np.isin(self.fit.problem.data.row_numbers[self.rows], self.options.kd_splits)

    def split_name(self, node: int) -> str:
        """'width = 3.5', in data units unless rows were scaled to unit length."""
        model, axis = _model_of(self.fit), int(self.tree.axis[node])
        name = self.fit.problem.names[axis]
        if model.space.weights[axis] == 0:
            return f"{name} = 0 (its weight is 0)"
        if model.space.radial:
            return f"{name} = {figure(self.tree.split[node])} (at unit length)"
        return f"{name} = {datum(model.vectors[self.tree.row[node], axis])}"


@dataclass(frozen=True, eq=False)
class BuildSteps(StepSequence):
    """Step i builds node i, so the tree grows level by level."""

    def __len__(self) -> int:
        return len(self.tree)

    def __getitem__(self, index: int) -> KdStep:
        node, tree = range(len(self))[index], self.tree
        size, row = int(tree.size[node]), self.row_name(node)
        if size == 1:
            return KdStep("leaf", node, f"Only {row} is in this cell, so it becomes a leaf.")
        where = "Sort all" if node == 0 else "Sort this cell's"
        low = tree.children[node, 0]
        lower = 0 if low == NO_NODE else int(tree.size[low])
        axis = self.fit.problem.names[tree.axis[node]]
        axis += ", which spreads widest" * (self.options.kd_axis == "widest")
        middle = "middle one" if size % 2 else f"{self.options.kd_median} of the middle two"
        which = "This tree uses" if self.chosen[node] else f"The {middle} is"
        sentence = (
            f"{where} {size:,} rows by {axis}. {which} {row}, so split at "
            f"{self.split_name(node)}: {counted(lower, 'row')} on the low side and "
            f"{size - 1 - lower:,} on the high side."
        )
        return KdStep("split", node, sentence)

    def state(self, index: int) -> StepState:
        none, empty = np.zeros(len(self.tree), dtype=bool), np.empty(0, dtype=np.intp)
        built = range(len(self))[index] + 1
        return StepState(built, none, none, none, empty, empty, np.empty(0), math.inf, math.inf, 0)


@dataclass(frozen=True, eq=False)
class SearchSteps(StepSequence):
    """A step per move of the search, and a last one that sums up."""

    probe: Probe
    query: Floats  # the probe among the tree's points, on the axes that the tree splits
    k: int
    search: KdSearch

    def __len__(self) -> int:
        return len(self.search.moves) + 1

    def __getitem__(self, index: int) -> KdStep:
        index = range(len(self))[index]
        if index == len(self.search.moves):
            return KdStep("done", NO_NODE, self._conclusion())
        move = self.search.moves[index]
        if move.kind == "descend":
            return KdStep(move.kind, move.node, self._descent(move))
        if move.kind in ("enter", "prune"):
            return KdStep(move.kind, move.node, self._far_side(move))
        return KdStep(move.kind, move.node, self._measurement(index))

    @cached_property
    def _kinds_and_nodes(self) -> tuple[Array, Ints]:
        moves = self.search.moves
        return np.array([move.kind for move in moves]), np.array([move.node for move in moves])

    def state(self, index: int) -> StepState:
        taken = min(range(len(self))[index] + 1, len(self.search.moves))
        kinds, nodes = (each[:taken] for each in self._kinds_and_nodes)
        count = int(np.isin(kinds, ("keep", "pass")).sum())
        measured_nodes = self.search.measured_nodes[:count]
        visited, measured = np.zeros((2, len(self.tree)), dtype=bool)
        visited[nodes[kinds != "prune"]] = True
        measured[measured_nodes] = True
        best, distances = nearest_of(
            self.rows[measured_nodes], self.search.measured_distances[:count], self.k
        )
        cells, radius = nodes[kinds == "prune"], self.search.moves[taken - 1].radius
        reach = math.sqrt(2 * radius) if _model_of(self.fit).space.cosine else radius
        pruned = self.tree.below(cells)
        return StepState(
            len(self.tree), visited, measured, pruned, cells, best, distances, radius, reach, count
        )

    def _descent(self, move: SearchMove) -> str:
        beyond = self.query[self.tree.axis[move.node]] - self.tree.split[move.node]
        split = f"{self.row_name(move.node).capitalize()} splits at {self.split_name(move.node)}."
        if beyond == 0:
            return f"{split} The probe is on the line, so go down the low side first."
        return f"{split} The probe is on the {'high' if beyond > 0 else 'low'} side: go down there."

    def _measurement(self, index: int) -> str:
        move, earlier = self.search.moves[index], self.search.moves[max(0, index - 1)]
        row = self.row_name(move.node)
        if self.tree.size[move.node] == 1:
            opening = f"{row.capitalize()} is a leaf"
        elif index == 0 or earlier.kind in ("descend", "enter"):
            opening = f"{row.capitalize()} has nothing below it on the probe's side"
        else:
            opening = f"Back up to {row}"
        tied = math.isclose(move.distance, move.radius, rel_tol=TIE_TOLERANCE)
        distance, radius = apart(move.distance, move.distance if tied else move.radius)
        opening += f": it is {distance} away"
        best = "the best so far" if self.k == 1 else f"one of the {self.k:,} best so far"
        if move.kind == "pass":
            if tied:
                return f"{opening}, a tie at the ball's edge, where the earlier row stays."
            return f"{opening}, outside the ball of radius {radius}, so nothing changes."
        if math.isinf(move.radius):
            return f"{opening}. Keep it, since fewer than {self.k:,} rows have been measured."
        if move.dropped == NO_ROW:
            return f"{opening}, {best}. Anything nearer must lie in a ball of radius {radius}."
        problem = self.fit.problem
        replaced = f"in place of row {problem.data.row_numbers[model_rows(self.fit)[move.dropped]]}"
        change = "shrinks to" if move.radius < earlier.radius else "stays at"
        return f"{opening}, {best}, {replaced}. The ball {change} radius {radius}."

    def _far_side(self, move: SearchMove) -> str:
        split = self.split_name(int(self.tree.parent[move.node]))
        distance, radius = apart(move.distance, move.radius)
        cell = f"The cell across {split} is {distance} away"
        if math.isinf(move.radius):
            return f"{cell}. Enter it, since fewer than {self.k:,} rows have been measured."
        ball = f"the ball of radius {radius}"
        if move.kind == "enter":
            return f"{cell}, so {ball} reaches it. It could hold a nearer row: enter it."
        skipped = counted(int(self.tree.size[move.node]), "row")
        return f"{cell}, so {ball} does not reach it. Prune it: this skips {skipped}."

    def _conclusion(self) -> str:
        problem = self.fit.problem
        numbers = listed(problem.data.row_numbers[model_rows(self.fit)[self.search.rows]].tolist())
        found = f"is row {numbers}" if self.k == 1 else f"are rows {numbers}"
        return (
            f"Done: the nearest {found}. The search computed "
            f"{counted(self.search.distances_computed, 'distance')}; brute force computes "
            f"{self.brute_force:,}."
        )


def building_steps(
    fit: Fit, progress: Progress = unwatched, options: KdOptions = _USUAL
) -> BuildSteps:
    return BuildSteps(fit, tree_of(fit, progress, options), options)


def search_steps(
    fit: Fit, probe: Probe, progress: Progress = unwatched, options: KdOptions = _USUAL
) -> SearchSteps:
    """For a model that is not kNN, the search is for the one nearest row in a straight line."""
    model, tree = _model_of(fit), tree_of(fit, portion(progress, 0, 2), options)
    k, metric = _wanted(fit)
    query = model.space.transform(fit.problem.probe_vector(probe))
    found = search(tree, query, k, metric, True, portion(progress, 1, 2))
    return SearchSteps(
        fit, tree, options, probe, splitting_columns(query, tree.axes_used)[0], k, found
    )


def distances_computed(
    fit: Fit, probe: Probe, progress: Progress = unwatched, options: KdOptions = _USUAL
) -> int:
    """The count that `search_steps` ends on, without the steps."""
    query = _model_of(fit).space.transform(fit.problem.probe_vector(probe))
    return search(
        tree_of(fit, options=options), query, *_wanted(fit), progress=progress
    ).distances_computed


def _wanted(fit: Fit) -> tuple[int, Metric]:
    if isinstance(fit.model, KnnModel):
        return fit.model.k, fit.model.settings.distance
    return 1, "euclidean"
