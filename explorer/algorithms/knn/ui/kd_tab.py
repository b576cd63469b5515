"""The kd-tree: its diagram, and its building or search step by step."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from explorer.core.targets import Classes
from explorer.core.wording import counted
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import Fit
from explorer.ui.jobs.task import Task
from explorer.ui.panels.registry import Tab, add_tab
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk
from explorer.ui.widgets.controls import SegmentedButtons, button
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.table_view import ReadOnlyTable
from explorer.ui.widgets.text import paragraph, say
from explorer.view.hiding import PREDICTION

from ..kdtree.options import KdOptions, why_no_partitions
from ..kdtree.steps import SearchSteps, StepSequence, building_steps, search_steps, tree_fit
from ..kdtree.tree import NO_NODE
from .actions import is_knn_on_points
from .curse_tab import CURSE
from .kd_diagram import KdDiagram
from .kd_highlight import KdHighlight
from .kd_rule import KdRuleForm

_VIEWS = (
    ("tree", "Tree", "The finished tree. Point at a node or at the canvas to link the two."),
    ("build", "Build", "How the tree is built, split by split."),
    ("hand", "By hand", "Build it yourself, by clicking each point to split on."),
    ("search", "Search", "How the tree finds the probe's neighbours without measuring every row."),
)
_CHOICE = "kd-tree-shows"
_STEP_MILLISECONDS = 1100
_HOW_TO_READ = "splits its cell: low side to the left, high to the right. Point at one."
_BY_HAND = (
    "Click the point to split on, on the canvas or in the data table. It splits the cell that it "
    "lies in. A cell with one point left is a leaf."
)
_PIN_HINT = "Pin the probe to search for its neighbours: point at the canvas and press Space."


class KdTreePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(
            store, store.fitted, store.hovered, store.changed, store.highlighted, margin=10
        )
        store.choices_changed.connect(self._follow_choice)
        store.replaced.connect(self._start_afresh)
        self.views = SegmentedButtons(_VIEWS)
        self.views.chosen.connect(self.choose_view)
        self.rule = KdRuleForm(store)
        self.nodes = ReadOnlyTable(
            "kd-tree-nodes", "Nodes of the kd-tree", 7, "Level by level, the low side first."
        )
        self.nodes.picked.connect(self._point_at_line)
        self.diagram = KdDiagram()
        self.diagram.pointed.connect(self._point_at)
        self.player = WalkPlayer(store, "kd-tree", "step", _STEP_MILLISECONDS)
        self.player.moved.connect(self._show_step)
        self.sentence, self.counter = paragraph("working"), paragraph("verdict")
        self.key = paragraph(quiet=True)
        tip = "Opens the curse of dimensionality, which shows when the tree no longer saves work."
        self.curse = button("In more dimensions", tip, self._show_curse)
        self.cells = button(
            "Show its cells on the canvas", "Each node cuts its cell in two.", self._show_cells
        )
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.add(
            self.views, self.rule, self.player, self.counter, self.sentence, self.diagram, self.key
        )
        self.add(self.nodes, self.cells, self.curse)
        self.column.addStretch(1)
        self._walk: StepSequence | None = None
        self._pointed = NO_NODE
        self._hint = ""
        self._worker = self.new_worker("Building the kd-tree", grace=0.2, needs_scikit_learn=False)
        self._worker.done.connect(self._take)
        self._worker.refused.connect(self._refuse)
        self._worker.refused.connect(self.refresh_soon)
        self._drop_walk()

    @property
    def view(self) -> str:
        """Which of `_VIEWS` is chosen."""
        return self.store.view.option(_CHOICE, [name for name, _, _ in _VIEWS])

    def choose_view(self, view: str) -> None:
        store, fit = self.store, self.store.shown_fit and tree_fit(self.store.shown_fit)
        if self.rule.by_hand != (view == "hand"):
            store.select(np.empty(0, np.intp))
            store.edit_view(tool="select" if view == "hand" else "point")
        if view == "search" and store.scene.probe is None and fit is not None and fit.model:
            x0, x1, y0, y1 = store.scene.view or (0, 0, 0, 0)
            store.set(
                "Pin the probe", probe=fit.problem.probe_at(0.4 * x0 + 0.6 * x1, (y0 + y1) / 2)
            )
        self._show_cells()
        self.player.go_to(0)
        store.choose(_CHOICE, view)
        self._drop_walk()

    def _follow_choice(self) -> None:
        if self.view != self._drawn_view:
            self._drop_walk()

    def _start_afresh(self) -> None:
        """Only the building and the search can be walked through."""
        if self.store.view.walk == "kd-tree" and self.view not in ("build", "search"):
            self.store.choose(_CHOICE, "search" if self.store.scene.probe else "build")
        self._drop_walk()

    def _drop_walk(self) -> None:
        self._drawn_view = self.view
        self.rule.by_hand = self.diagram.by_hand = self.view == "hand"
        self.views.show_value(self.view)
        self._worker.cancel()
        self._refuse("")
        self.refresh_soon()

    def _show_curse(self) -> None:
        self.store.action_wanted.emit(CURSE)

    def _show_cells(self) -> None:
        self.store.edit("Show kd-tree partitions", lambda scene: scene.with_layer("kd-tree", True))

    def refresh(self) -> None:
        store, fit = self.store, self.store.shown_fit and tree_fit(self.store.shown_fit)
        options = store.scene.options[KdOptions].rule
        self.rule.setVisible(self.view != "search")
        probe = store.probe if self.view == "search" and store.scene.probe else None
        if self._walk is None and store.fitting:  # the tree would be the last scene's
            return
        if fit is None or fit.model is None or (self.view == "search" and probe is None):
            self._worker.cancel()
            self._refuse((fit.hint or _PIN_HINT) if fit else "")
        else:
            self._worker.request((fit, probe, options), partial(_walk, fit, probe, options))
        self._show()

    def _take(self, walk: StepSequence) -> None:
        self._walk, self._hint, self._pointed = walk, "", NO_NODE
        self.player.set_length(len(walk) if self.view in ("build", "search") else 0)
        self._show_step(self.player.index)

    def _refuse(self, reason: str) -> None:
        self._walk, self._hint = None, reason
        self.player.set_length(0)
        self._highlight(walk=None, node=None)

    def _show_step(self, index: int) -> None:
        self._highlight(
            walk=None if self.view == "tree" else self._walk,
            step=index,
            by_hand=self.view == "hand",
        )
        self.refresh_soon()

    def _highlight(self, **entries: Any) -> None:
        others = self.store.highlights.others
        shown = replace(others[KdHighlight], **entries)
        if shown != others[KdHighlight]:
            self.store.highlight(others=others.with_value(shown), stepping=shown.walk is not None)

    def _point_at(self, node: int | None) -> None:
        self._pointed = NO_NODE if node is None else node
        self.refresh_soon()

    def _show(self) -> None:
        store, walk, stepping = self.store, self._walk, self.view in ("build", "search")
        self.diagram.setVisible(walk is not None)
        self.nodes.setVisible(walk is not None and not stepping)
        self.player.setVisible(stepping and walk is not None)
        undrawn = why_no_partitions(store.scene, store.view.side)
        drawable = walk is not None and not undrawn
        self.cells.setVisible(drawable and "kd-tree" not in store.scene.layers)
        # Room for the longest usual sentence, so that the diagram does not jump at each step.
        lines = 4 if walk is not None else 1
        margins = store.theme.pixels(16)
        self.sentence.setMinimumHeight(lines * self.fontMetrics().lineSpacing() + margins)
        searching = isinstance(walk, SearchSteps)
        say(
            self.key,
            "Green: searched. Striped, or faded: skipped. Dashed: this step. Square: best so far."
            if searching
            else "",
            undrawn,
        )
        if walk is None:
            say(self.sentence, self._hint)
            say(self.counter)
            return
        lit = self._pointed if self._pointed != NO_NODE or stepping else self._node_at_pointer(walk)
        node = None if lit == NO_NODE else (walk, lit)
        self._highlight(node=node)
        state = walk.state(self.player.index) if stepping else None
        stepped = NO_NODE
        if stepping:
            step = walk[self.player.index]
            say(self.sentence, step.sentence)
            lit, stepped = step.node if lit == NO_NODE else lit, step.node
        elif self.view == "hand":
            say(self.sentence, _BY_HAND)
        elif lit != NO_NODE:
            say(self.sentence, walk[lit].sentence)
        else:
            size = f"{counted(len(walk.tree), 'row')} in {counted(walk.tree.levels, 'level')}"
            say(self.sentence, f"{size}. Each node is a row, and {_HOW_TO_READ}")
        count = state.distances_computed if state and searching else None
        say(
            self.counter,
            ""
            if count is None
            else f"{counted(count, 'distance')}; brute force: {walk.brute_force:,}",
        )
        self.diagram.show_tree(
            walk, state, lit, stepped, store.scene.options[KdOptions].kd_depth, store.theme
        )

        table = self.diagram.text_table()
        self.nodes.fill(table.headers, table.count, table.line, wide=None)

    def _point_at_line(self, place: int) -> None:
        self._point_at(int(self.diagram.known_nodes()[place]))

    def _node_at_pointer(self, walk: StepSequence) -> int:
        """The deepest node on show whose cell holds the pointer."""
        fit, tree = walk.fit, walk.tree
        probe = self.store.hover
        if (
            probe is None
            or fit.model is None
            or self.view == "hand"
            or "kd-tree" not in self.store.scene.layers
        ):
            return NO_NODE
        point, node = fit.model.space.transform(fit.problem.probe_vector(probe))[0], 0
        while tree.depth[node] + 1 < self.store.scene.options[KdOptions].kd_depth:
            child = tree.children[node, int(point[tree.axis[node]] > tree.split[node])]
            if child == NO_NODE:
                break
            node = int(child)
        return node

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()
        self._refuse("")


def _walk(fit: Fit, probe: Probe | None, options: KdOptions, task: Task) -> StepSequence:
    if probe is None:
        return building_steps(fit, task.progress, options)
    return search_steps(fit, probe, task.progress, options)


add_tab(
    Tab(
        "kd-tree",
        "kd-tree",
        "How neighbours are found quickly.",
        KdTreePanel,
        is_knn_on_points,
        PREDICTION,
        targets=(Classes,),
    )
)


WALKS["kd-tree"] = Walk("The kd-tree's building or search", "kd-tree")
