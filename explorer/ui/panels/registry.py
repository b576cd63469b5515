"""The tabs, the sections of tabs and the menu entries that classifiers' folders bring."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET, RowKinds, Targets
from explorer.ui.actions import Action
from explorer.ui.state.store import Store
from explorer.ui.widgets.form import order_tabs, stack
from explorer.view.hiding import EVERYTHING

PanelType: TypeAlias = Callable[[Store], QWidget]


@dataclass(frozen=True)
class Tab:
    """A tab beside the canvas. Pass it to `add_tab`, and name it in its learner's `tabs`.

    Attributes:
        name: Its stable id, by which a view opens and offers it.
        title: Its caption.
        tip: One sentence that says what it shows.
        panel: Makes its widget from the store, when the tab is first opened.
        applies: Whether the tab is there for the present scene.
        gives_away: It is covered while the view hides any of these.
    """

    name: str
    title: str
    tip: str
    panel: PanelType
    applies: Callable[[Store], bool] = lambda store: True
    gives_away: frozenset[str] = EVERYTHING
    row_kinds: RowKinds = ANY_ROWS
    targets: Targets = ANY_TARGET


@dataclass(frozen=True)
class Section:
    """A part of a tab, shown while it applies."""

    panel: PanelType
    applies: Callable[[Store], bool]
    stretch: bool = False  # it takes the tab's spare height
    row_kinds: RowKinds = ANY_ROWS
    targets: Targets = ANY_TARGET


class TabHost(Protocol):
    """What a menu entry may ask of the window's layout."""

    def open_tab(self, name: str) -> Any:
        """Show the tab, and return its panel."""

    def show_comparison(self) -> None:
        """Make room for two canvases, beside their scores if those fit."""


TABS: dict[str, Tab] = {}
WHY_SECTIONS: list[Section] = []
TRAINING_SECTIONS: list[Section] = []
DOCUMENT_SECTIONS: list[Section] = []
MODEL_ACTIONS: list[Callable[[Store, TabHost], Iterable[Action]]] = []


def add_tab(tab: Tab) -> None:
    TABS[tab.name] = tab


class Sections(QWidget):
    """The panels of some sections, one above the other. Each is built when it first applies."""

    def __init__(self, store: Store, sections: Sequence[Section]) -> None:
        super().__init__()
        self._store = store
        self.places = {section: stack() for section in sections}
        self._panels: dict[Section, QWidget] = {}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        for section, place in self.places.items():
            layout.addWidget(place, 1000 * section.stretch)
        layout.addStretch(1)

    def panel(self, section: Section) -> QWidget:
        if section not in self._panels:
            panel = self._panels[section] = section.panel(self._store)
            layout = self.places[section].layout()
            assert layout is not None
            layout.addWidget(panel)
            order_tabs(self.parentWidget() or self)
        return self._panels[section]

    def refresh(self) -> None:
        for section, place in self.places.items():
            applies = self._store.scene.offers(section) and section.applies(self._store)
            if applies:
                self.panel(section).show()
            place.setVisible(applies)
