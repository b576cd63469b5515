"""Which of a model's lines the tabs are about, where it has one for each class or pair."""

from explorer.core.errors import InputError
from explorer.explain.losses import Separation, separations
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown

_CHOICE = "line"


def _offered(store: Store) -> dict[str, Separation]:
    """By ids such as "2-1" or "3-rest", which count the classes from 1."""
    try:
        found = separations(store.fit, store.scene.chosen_classes) if store.fit else []
    except InputError:
        return {}
    return {f"{s.later + 1}-{'rest' if s.earlier is None else s.earlier + 1}": s for s in found}


def chosen_separation(store: Store) -> Separation | None:
    """None while there is no model of two classes or more."""
    offered = _offered(store)
    return offered[store.view.option(_CHOICE, list(offered))] if offered else None


class LineChoice(DropDown):
    def __init__(self, store: Store) -> None:
        super().__init__("Line", "With more than two classes the model has several lines.")
        self._store = store
        self.chosen.connect(self._choose)

    def refresh(self) -> None:
        offered = _offered(self._store)
        self.setVisible(len(offered) > 1)
        if len(offered) > 1:
            self.offer((name, each.title) for name, each in offered.items())
            self.show_value(self._store.view.option(_CHOICE, list(offered)))

    def _choose(self, name: str) -> None:
        self._store.choose(_CHOICE, name)
