"""Walks: series of places that a panel can go through, such as the steps of a search."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.ui.state.store import Store
from explorer.view.view import END


@dataclass(frozen=True)
class Walk:
    """Describes a walk, so that it can be followed without its panel at hand.

    Put it in `WALKS` under a stable id. Most panels then need only a `WalkPlayer` with that id,
    which keeps the place in the view and reports the stops in `Store.stops`.

    Attributes:
        title: What is walked through, as a phrase.
        tab: The tab that shows it.
        section: The collapsing section that shows it, if it is in one.
        ends_on_result: The last stop sums the walk up, so a still picture should show that one.
        place: Gives the present place, for a walk whose place is a setting of the scene.
        go_to: Changes that setting.
        start: The first place, if the setting counts from another number than 1.
    """

    title: str
    tab: str
    section: str = ""
    ends_on_result: bool = True
    place: Callable[[Store], float] | None = None
    go_to: Callable[[Store, float], None] | None = None
    start: int = 1


WALKS: dict[str, Walk] = {}


def place_in(store: Store, name: str) -> float:
    """The present place in that walk. It may lie past the last stop."""
    own = WALKS[name].place
    return own(store) if own else store.view.places.get(name, 1)


def walk_to(store: Store, name: str, place: float) -> None:
    """The last stop is kept as `END`, so that an edit which lengthens the walk stays at its end."""
    if own := WALKS[name].go_to:
        own(store, place)
        return
    at_end = 1 < len(store.stops.get(name, ())) <= place
    store.edit_view(places=store.view.places | {name: END if at_end else max(1, int(place))})
