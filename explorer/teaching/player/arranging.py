"""Takes the arrangement of the panels into a step, and sets it up again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QScrollArea, QWidget

from explorer.scene.history import History
from explorer.scene.storage.file import storable
from explorer.teaching.lessons.lesson import Arrangement, Step
from explorer.ui.state.highlights import Highlights
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import Collapsible
from explorer.ui.widgets.lesson_hooks import KeepsState, Walkable
from explorer.ui.window.workspace import Workspace
from explorer.view.controls import control_titles, model_controls, tab_names


class _HeldScroll(QObject):
    """Holds a scroll position while the panel fills, until the user scrolls."""

    def __init__(self, area: QScrollArea, position: Callable[[], int]) -> None:
        super().__init__(area)
        self._bar, self._position = area.verticalScrollBar(), position
        self._held = True
        self._bar.rangeChanged.connect(self._hold)
        self._bar.actionTriggered.connect(self.let_go)
        self._hold()

    def _hold(self) -> None:
        if self._held:
            self._bar.setValue(self._position())

    def let_go(self) -> None:
        if self._held:
            self._held = False
            self.deleteLater()


class Arranger:
    def __init__(self, store: Store, workspace: Workspace) -> None:
        self._store, self._workspace = store, workspace
        self._folds_before: dict[Collapsible, bool] = {}

    @property
    def _areas(self) -> tuple[QScrollArea, QScrollArea]:
        return self._workspace.controls, self._workspace.inspector.page

    def _inside(self, *holders: QWidget) -> list[QWidget]:
        return [each for holder in holders for each in holder.findChildren(QWidget)]

    def _keepers(self, *holders: QWidget) -> list[KeepsState]:
        return [each for each in self._inside(*holders) if isinstance(each, KeepsState)]

    def walkable(self, name: str) -> Walkable | None:
        found = (each for each in self._inside(*self._areas) if isinstance(each, Walkable))
        return next((each for each in found if each.walk_name == name), None)

    def arrangement(self, every_tab: bool = False) -> Arrangement:
        store, workspace, scale = self._store, self._workspace, self._store.theme.scale
        shown = [area for area in self._areas if area.isVisible()]
        keepers = self._keepers(*((workspace,) if every_tab else shown))
        folds = (each for each in self._inside(*shown) if isinstance(each, Collapsible))
        left, right = (round(area.verticalScrollBar().value() / scale) for area in self._areas)
        return Arrangement(
            widths=(workspace.widths[0], workspace.widths[1]),
            scroll=(left, right),
            side=store.view.side,
            label=store.view.label,
            selection=tuple(store.highlights.selection.tolist()),
            neighbour=store.highlights.neighbour,
            folds={fold.title: fold.is_open for fold in folds if fold.isVisible()},
            states={each.state_name: state for each in keepers if (state := each.kept_state())},
        )

    def as_seen(self, step: Step) -> Step:
        """The step with the window's scene, tool, tab and panels."""
        store, workspace = self._store, self._workspace
        everything = set(control_titles())
        controls = {name for name in everything if store.view.shows(name)}
        parts = {
            "controls": {"data", "layers", *model_controls()},
            "tabs": set(tab_names()),
            "table": {"table"},
        }
        for part, names in parts.items():
            # A narrow window crowds out a column that a wider one would show.
            if not (workspace.shows(part) or (workspace.narrow and workspace.wanted[part])):
                controls -= names
        return replace(
            step,
            scene=storable(store.scene),
            controls=None if controls == everything - {"table"} else frozenset(controls),
            tab=workspace.inspector.current if workspace.shows("tabs") else "",
            tool=store.view.tool,
            arrangement=self.arrangement(),
        )

    def set_up(self, arrangement: Arrangement, tab: str, walk: str = "") -> None:
        """After the scene and the mode have been set."""
        store, workspace, scene = self._store, self._workspace, self._store.scene
        store.edit_view(
            side=min(arrangement.side, len(scene.models) - 1),
            label=min(arrangement.label, max(0, len(scene.data.classes) - 1)),
        )
        selection = np.intersect1d(
            np.array(arrangement.selection, np.int64), scene.data.row_numbers
        )
        store.edit_view(selection=tuple(selection.tolist()), neighbour=arrangement.neighbour)
        store.highlight(**vars(Highlights(selection, arrangement.neighbour)))
        workspace.inspector.open_tab(tab)
        workspace.arrange()
        if arrangement.widths is not None:
            workspace.widths = list(arrangement.widths)
        workspace.restore_widths()
        # A walk's fold takes over the canvas, so it is open only where the step means it to be.
        walks = self._folded_walks()
        walked = {walks[walk].title: True} if walk in walks else {}
        self._set_folds({each.title: False for each in walks.values()} | arrangement.folds | walked)
        for keeper in self._keepers(workspace):
            keeper.restore_state(arrangement.states.get(keeper.state_name, {}))
        if walkable := self.walkable(walk):
            walkable.start_walk()
        for held in workspace.findChildren(_HeldScroll):
            held.let_go()
        for area, position in zip(self._areas, arrangement.scroll, strict=True):
            area.verticalScrollBar().setValue(0)
            if position:
                _HeldScroll(area, partial(store.theme.pixels, position))
            elif walk in walks and area.isAncestorOf(walks[walk]):
                _HeldScroll(area, walks[walk].y)

    def _folded_walks(self) -> dict[str, Collapsible]:
        """The folds that hold something to walk through, by the walk's name."""
        folds = (each for each in self._inside(*self._areas) if isinstance(each, Collapsible))
        inside = ((fold, each) for fold in folds for each in self._inside(fold))
        return {each.walk_name: fold for fold, each in inside if isinstance(each, Walkable)}

    def _set_folds(self, wanted: dict[str, bool]) -> None:
        """Those that the step before has opened or closed go back to how they were."""
        for fold, opened in self._folds_before.items():
            fold.set_open(opened)
        folds = (each for each in self._inside(*self._areas) if isinstance(each, Collapsible))
        self._folds_before = {fold: fold.is_open for fold in folds if fold.title in wanted}
        for fold in self._folds_before:
            fold.set_open(wanted[fold.title])

    def enter(self, step: Step, history: History, hidden: frozenset[str]) -> None:
        """Show a step. What it hides is hidden before its scene is there."""
        store, workspace = self._store, self._workspace
        table = step.controls is not None and "table" in step.controls
        workspace.wanted = {"controls": True, "tabs": True, "table": table}
        store.edit_view(tool=step.tool, label=0, side=0, controls=step.controls, hidden=hidden)
        store.swap_history(history)
        self.set_up(step.arrangement, step.tab or "why", step.walk)
