"""The tabs beside the canvas. Each is built when it is first opened."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from explorer.core.settings import Knn
from explorer.qt.store import Store
from explorer.qt.text import tooltip
from explorer.scene.axis_units import is_radial

# By the name that lessons use: the title, the tip, and the panel's module and class.
TABS = {
    "why": ("Why?", "Why the probe gets its class.", "panels.model.why.WhyPanel"),
    "scores": (
        "Scores",
        "How well the model does on new points.",
        "panels.scores.panel.ScoresPanel",
    ),
    "kd-tree": (
        "kd-tree",
        "How neighbours are found quickly.",
        "classifiers.knn.ui.kd_tab.KdTreePanel",
    ),
    "weights": (
        "Weights",
        "How much each feature counts.",
        "classifiers.knn.ui.weights_tab.WeightsPanel",
    ),
    "documents": (
        "Documents",
        "Documents as vectors of terms.",
        "panels.documents.panel.DocumentsPanel",
    ),
}


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if content is not None:
        area.setWidget(content)
    return area


class Inspector(QTabWidget):
    test_file_wanted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(documentMode=True, usesScrollButtons=False)
        self._store = store
        self.setAccessibleName("Inspector")
        self.tabBar().setAccessibleName("Inspector tabs")
        self.tabBar().setDrawBase(False)
        self._pages = {name: scrolling() for name in TABS}
        for name, (title, tip, _) in TABS.items():
            self.setTabToolTip(self.addTab(self._pages[name], title), tooltip(tip))
        self._had_documents = False
        self.currentChanged.connect(self._build_current)
        store.changed.connect(self._offer_tabs)
        store.mode_changed.connect(self._offer_tabs)
        self._offer_tabs()

    @property
    def current(self) -> str:
        return list(TABS)[self.currentIndex()]

    def applies(self, name: str) -> bool:
        store = self._store
        documents, knn = store.scene.features.text is not None, isinstance(store.settings, Knn)
        if name in ("kd-tree", "weights"):
            return knn and not documents
        return name != "documents" or documents or is_radial(store.scene, store.mode.side)

    def offers(self, name: str) -> bool:
        return self._store.mode.shows(name) and self.applies(name)

    def panel(self, name: str) -> Any:
        page = self._pages[name]
        if page.widget() is None:
            module, kind = TABS[name][2].rsplit(".", 1)
            panel = getattr(import_module(f"explorer.{module}"), kind)(self._store)
            if name == "scores":
                panel.validation.test_file_wanted.connect(self.test_file_wanted)
            page.setWidget(panel)
        return page.widget()

    def open_tab(self, name: str) -> None:
        if self.offers(name):
            self.setCurrentWidget(self._pages[name])

    def _build_current(self) -> None:
        if self.currentIndex() >= 0:
            self.panel(self.current)

    def _offer_tabs(self) -> None:
        documents, current = self._store.scene.features.text is not None, self.current
        offered = [name for name in TABS if self.offers(name)]
        with QSignalBlocker(self):
            for index, name in enumerate(TABS):
                if self.isTabVisible(index) != (name in offered):
                    self.setTabVisible(index, name in offered)
        if documents != self._had_documents or (offered and current not in offered):
            current = "documents" if documents and "documents" in offered else (*offered, "why")[0]
        self._had_documents = documents
        title = "Documents" if documents else "Terms"
        if self.tabText(len(TABS) - 1) != title:
            self.setTabText(len(TABS) - 1, title)
        self.setCurrentWidget(self._pages[current])
        self._build_current()
