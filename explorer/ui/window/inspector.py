"""The tabs beside the canvas. Each is built when it is first opened."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QTabWidget

from explorer.core.row_kinds import Images
from explorer.core.targets import Classes
from explorer.ui.canvas.geometry.panel import GeometryPanel
from explorer.ui.jobs.staleness import Veil
from explorer.ui.panels.documents.panel import DocumentsPanel, has_terms
from explorer.ui.panels.images.panel import ImagesPanel
from explorer.ui.panels.linear.losses import LOSS_TAB
from explorer.ui.panels.linear.training import TRAINING_TAB
from explorer.ui.panels.model.why import WhyPanel
from explorer.ui.panels.registry import TABS, Tab, add_tab
from explorer.ui.panels.scores.panel import ScoresPanel
from explorer.ui.state.store import Store
from explorer.ui.widgets.scrolling import ScrollColumn
from explorer.ui.widgets.text import plain_label, tooltip
from explorer.view.controls import tab_names
from explorer.view.hiding import BOUNDARY, MARGIN, NOT_YET, NOTHING, SCORES

add_tab(Tab("why", "Why?", "Why the probe gets its prediction.", WhyPanel, gives_away=BOUNDARY))
add_tab(
    Tab(
        "scores", "Scores", "How well the model does on new points.", ScoresPanel, gives_away=SCORES
    )
)
add_tab(
    Tab(
        "documents",
        "Documents",
        "Documents as vectors of terms.",
        DocumentsPanel,
        has_terms,
        MARGIN,
    )
)
add_tab(
    Tab(
        "images",
        "Images",
        "Draw an image, and see the pictures that decide its class.",
        ImagesPanel,
        gives_away=BOUNDARY,
        row_kinds=(Images,),
        targets=(Classes,),
    )
)
add_tab(
    Tab(
        "geometry",
        "Geometry",
        "Angles, and three dimensions.",
        GeometryPanel,
        lambda store: store.scene.geometry is not None,
        NOTHING,  # it leaves out what is hidden by itself
        targets=(Classes,),
    )
)
add_tab(LOSS_TAB)
add_tab(TRAINING_TAB)


class Inspector(QTabWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(documentMode=True, usesScrollButtons=False)
        self._store = store
        self.setAccessibleName("Inspector")
        self.tabBar().setAccessibleName("Inspector tabs")
        self.tabBar().setDrawBase(False)
        self._pages: dict[str, ScrollColumn] = {}
        self._stacks = {name: QStackedWidget() for name in tab_names()}
        for name, stack in self._stacks.items():
            self.setTabToolTip(self.addTab(stack, TABS[name].title), tooltip(TABS[name].tip))
        self._first_tab = ""
        self.currentChanged.connect(self._send_tab)
        for signal in (store.changed, store.mode_changed, store.layout_changed):
            signal.connect(self._draw)
        self._draw()

    @property
    def current(self) -> str:
        return list(self._stacks)[self.currentIndex()]

    @property
    def page(self) -> QScrollArea:
        """That of the current tab."""
        return self._page(self.current)

    def _page(self, name: str) -> ScrollColumn:
        if name not in self._pages:
            page = self._pages[name] = ScrollColumn(self._store, name)
            cover = plain_label(NOT_YET, wrap=True, quiet=True)
            cover.setAlignment(Qt.AlignmentFlag.AlignCenter)
            for each in (page, cover):
                self._stacks[name].addWidget(each)
            Veil(page, self._store.fit_worker)
            self._cover(name)
        return self._pages[name]

    def _cover(self, name: str) -> None:
        self._stacks[name].setCurrentIndex(bool(TABS[name].gives_away & self._store.hidden))

    @property
    def shows_panel(self) -> bool:
        """False while the tab is covered, since it would give away what the view hides."""
        return self.page.isVisible()

    def applies(self, name: str) -> bool:
        return self._store.scene.offers(TABS[name]) and TABS[name].applies(self._store)

    def offers(self, name: str) -> bool:
        return self._store.view.shows(name) and self.applies(name)

    def panel(self, name: str) -> Any:
        page = self._page(name)
        if page.widget() is None:
            page.setWidget(TABS[name].panel(self._store))
        return page.widget()

    def open_tab(self, name: str) -> None:
        if self.offers(name):
            self._store.edit_view(tab=name)

    def _send_tab(self) -> None:
        self._store.edit_view(tab=self.current)

    def _draw(self) -> None:
        """The view gets another tab if its own is not offered, or the kind of row changes."""
        kind, current = self._store.scene.features.kind, self._store.view.tab or "why"
        for name in self._pages:
            self._cover(name)
        offered = [name for name in self._stacks if self.offers(name)]
        with QSignalBlocker(self):
            for index, name in enumerate(self._stacks):
                if self.isTabVisible(index) != (name in offered):
                    self.setTabVisible(index, name in offered)
        if kind.first_tab != self._first_tab or (offered and current not in offered):
            current = kind.first_tab if kind.first_tab in offered else (*offered, "why")[0]
        self._first_tab = kind.first_tab
        title = kind.terms_title
        if self.tabText(place := self.indexOf(self._stacks["documents"])) != title:
            self.setTabText(place, title)
        with QSignalBlocker(self):
            self.setCurrentWidget(self._stacks.get(current, self._stacks["why"]))
        self.panel(self.current)
        self._send_tab()
