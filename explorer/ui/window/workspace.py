"""Arranges the controls, the canvas, the tabs and the table, as the view says."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from explorer.ui.canvas.area import CanvasArea
from explorer.ui.canvas.switches import LayerSwitches
from explorer.ui.panels.data.panel import DataPanel
from explorer.ui.panels.data.table import TablePanel
from explorer.ui.panels.model.panel import ModelPanel
from explorer.ui.panels.registry import TABS
from explorer.ui.state.store import Store
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.scrolling import ScrollColumn
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.window.inspector import Inspector
from explorer.view.controls import (
    PARTS,
    control_titles,
    controls_in,
    needs_no_column,
)
from explorer.view.view import View

CONTROLS_WIDTH = 244
TABS_WIDTH = 330
_ROOM_FOR_TWO = 1280
NARROW = 960  # below this width only one column stands beside the canvas
_NARROW_TABS_WIDTH = 290
_TABS_SHARE = 0.22
_BESIDE_SHARE = 0.48  # for a chart that is enlarged beside the canvas
_TYPED_ROWS = 30


def in_pixels(widths: tuple[float, float] | None) -> list[int]:
    """A view's `widths` in pixels, before the theme's scale."""
    left, right = widths or (1, 1)
    return [round(left * CONTROLS_WIDTH), round(right * TABS_WIDTH)]


def as_multiples(left: int, right: int) -> tuple[float, float]:
    """The inverse of `in_pixels`."""
    return round(left / CONTROLS_WIDTH, 3), round(right / TABS_WIDTH, 3)


class Workspace(QSplitter):
    def __init__(self, store: Store) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._store = store
        self._inside = {part: controls_in(part) for part in PARTS}
        # A place elsewhere for the model's controls, when only one or two are offered.
        self.dock: QWidget | None = None
        self._aside: set[str] = set()  # the parts that have made room for a comparison
        self.narrow, self._lone_column = False, "tabs"
        self._drawn_widths = self.widths
        self.data, self.model = DataPanel(store), ModelPanel(store)
        self.layers = LayerSwitches(store)
        column = QWidget()
        self._left = QVBoxLayout(column)
        self._left.setContentsMargins(10, 4, 10, 6)
        for panel in (self.data, self.model, self.layers):
            self._left.addWidget(panel)
        self._left.addStretch()
        self.controls = ScrollColumn(store, "controls")
        self.controls.setWidget(column)

        self.area, self.table = CanvasArea(store), TablePanel(store)
        self._middle = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._middle.addWidget(self.area)
        self._middle.addWidget(self.table)
        self._middle.setSizes([700, 300])

        self._above_tabs = stack()
        self._above_tabs.setContentsMargins(10, 4, 10, 4)
        self.inspector = Inspector(store)
        self._right = stack(self._above_tabs, self.inspector, spacing=0)
        for index, part in enumerate((self.controls, self._middle, self._right)):
            self.addWidget(part)
            self.setStretchFactor(index, int(part is self._middle))
        self._arranged: object = None
        self.splitterMoved.connect(self._keep_widths)
        for signal in (
            store.changed,
            store.mode_changed,
            store.layout_changed,
            store.theme_changed,
        ):
            signal.connect(self.arrange)
        self.arrange()

    @property
    def widths(self) -> list[int]:
        """Of the controls and the tabs, in pixels before the theme's scale."""
        return in_pixels(self._store.view.widths)

    @property
    def _beside(self) -> bool:
        return self._store.view.beside and bool(self._store.view.enlarged)

    def room_to_enlarge(self) -> QRect:
        """In its parent's coordinates: all of it, or the place of the tabs."""
        if not (self._beside and self.shows("tabs")):
            return self.geometry()
        corner = self._right.pos() + QPoint(0, self.inspector.y()) + self.pos()
        return QRect(corner, self.geometry().bottomRight())

    def toggle(self, part: str) -> None:
        """A small table opens ready for typing."""
        self.want(part, not self.shows(part))
        if part == "table" and self.shows(part) and len(self._store.scene.data) < _TYPED_ROWS:
            self.table.start_typing()

    def want(self, part: str, shown: bool) -> None:
        """Open or close a part. One that is opened offers all its controls."""
        view = self._store.view.offering(self._inside[part] if shown else set())
        self._open(part, shown, view)

    def _open(self, part: str, shown: bool, view: View) -> None:
        self._lone_column = part if shown and part != "table" else self._lone_column
        self._aside.discard(part)
        parts = view.parts | {part} if shown else view.parts - {part}
        self._store.edit_view(controls=view.controls, parts=parts)
        self.arrange()

    def shows(self, part: str) -> bool:
        view = self._store.view
        offered = {
            "controls": any(map(view.shows, self._inside["controls"])),
            "tabs": any(map(self.inspector.offers, TABS)),
            "table": view.shows("table"),
        }
        open_parts = {each for each in view.parts - self._aside if offered[each]}
        both = {"controls", "tabs"} <= open_parts
        crowded_out = self.narrow and both and part not in ("table", self._lone_column)
        return part in open_parts and not crowded_out

    def seen_view(self) -> View:
        """The store's view, offering only the controls of the parts that are open."""
        view, everything = self._store.view, set(control_titles())
        controls = set(filter(view.shows, everything))
        for part in PARTS:
            # A narrow window crowds out a column that a wider one would show.
            if not (self.shows(part) or (self.narrow and part in view.parts)):
                controls -= self._inside[part]
        # Named, so that they stay when the other sections are no longer offered.
        in_sight = {
            each.name: each.is_open
            for each in self.inspector.page.findChildren(CollapsibleSection)
            if (each.is_open and not each.visibleRegion().isEmpty()) or each.name in view.scroll
        }
        return replace(
            view,
            sections=in_sight | view.sections,
            controls=None if controls == everything - {"table"} else frozenset(controls),
            tab=view.tab if self.shows("tabs") else "",
            widths=as_multiples(*self.widths),
        )

    def open_tab(self, name: str) -> Any:
        """Show a tab, even one that the view did not offer, and return its panel."""
        self._open("tabs", True, self._store.view.offering({name}))
        self.inspector.open_tab(name)
        return self.inspector.panel(name)

    def show_comparison(self) -> None:
        """On a small screen the controls and the tabs step aside, until the comparison ends."""
        spare = self.width() / self._store.theme.scale - _ROOM_FOR_TWO
        needs = {"controls": sum(self.widths), "tabs": self.widths[1]}
        self._aside = {part for part, width in needs.items() if width > spare}
        self.arrange()
        self.inspector.open_tab("scores")

    def arrange(self) -> None:
        store, view = self._store, self._store.view
        if len(store.scene.models) != 2:
            self._aside.clear()
        controls, tabs, table = map(self.shows, PARTS)
        state = (controls, tabs, table, view.controls, store.theme.scale, self.narrow, self._beside)
        if state == self._arranged:
            if self.widths != self._drawn_widths:
                self.restore_widths()
            return
        self._arranged = state
        # A few model controls share the column of the tabs, which leaves the canvas more room.
        shared = controls and tabs and not (view.shows("data") or view.shows("layers"))
        shared |= self.narrow and tabs and "controls" in view.parts
        docked = controls and not tabs and needs_no_column(view.controls)
        above = (self.dock if docked and self.dock else self._above_tabs).layout()
        if (shared or docked) and above is not None:
            above.addWidget(self.model)
        elif self._left.indexOf(self.model) < 0:
            self._left.insertWidget(1, self.model)
        self._above_tabs.setVisible(shared)
        if self.dock is not None:
            self.dock.setVisible(docked)
        self.data.setVisible(view.shows("data"))
        self.layers.setVisible(view.shows("layers"))
        self.controls.setVisible(controls and not (shared or docked))
        self._right.setVisible(tabs)
        self.table.setVisible(table)
        self.controls.setMinimumWidth(store.theme.pixels(CONTROLS_WIDTH))
        # An enlarged chart is magnified from its usual width, so that its type grows too.
        self.inspector.setMaximumWidth(store.theme.pixels(TABS_WIDTH) if self._beside else 100_000)
        self._right.setMinimumWidth(store.theme.pixels(_NARROW_TABS_WIDTH))
        self.restore_widths()

    def restore_widths(self) -> None:
        self._drawn_widths = self.widths
        widths = (CONTROLS_WIDTH, _NARROW_TABS_WIDTH) if self.narrow else self.widths
        left, right = map(self._store.theme.pixels, widths)
        if widths[1] == TABS_WIDTH:  # until the user chooses, a large screen gives the tabs more
            right = max(right, round(_TABS_SHARE * self.width()))
        if self._beside:
            right = max(right, round(_BESIDE_SHARE * self.width()))
        left, right = left * (not self.controls.isHidden()), right * (not self._right.isHidden())
        self.setSizes([left, max(1, self.width() - left - right), right])

    def minimumSizeHint(self) -> QSize:
        """That of one column and the canvas, to which it turns as the window narrows."""
        return QSize(
            self._store.theme.pixels(2 * _NARROW_TABS_WIDTH), super().minimumSizeHint().height()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.narrow != (narrow := self.width() < NARROW):
            self.narrow = narrow
            self.arrange()
        elif (self.widths[1] == TABS_WIDTH and not narrow) or self._beside:
            self.restore_widths()

    def _keep_widths(self) -> None:
        if self.narrow:
            return
        sizes = zip(self.sizes()[::2], self.widths, strict=True)
        self._drawn_widths = [round(size / self._store.theme.scale) or old for size, old in sizes]
        self._store.edit_view(widths=as_multiples(*self._drawn_widths))
