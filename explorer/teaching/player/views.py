"""The view with which a step opens, and the clicker's way through its walk."""

from dataclasses import replace

from explorer.teaching.lessons.lesson import Step
from explorer.teaching.player.reading import ShownStep
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, place_in
from explorer.view.view import END, View


def opening_view(shown: ShownStep, widths: tuple[float, float] | None = None) -> View:
    """The step's own view, with what it leaves unsaid filled in. `widths` are the user's."""
    view = shown.step.view
    if view.controls is not None and "table" in view.controls:
        view = replace(view, parts=view.parts | {"table"})
    if view.walk in WALKS and (section := WALKS[view.walk].section):
        opened = view.sections | {section: True}
        view = replace(view, sections=opened, scroll=view.scroll or {section: 0})
    return replace(view, hidden=shown.hidden, widths=view.widths or widths)


def next_stop(store: Store, step: Step, start: float, by: int) -> float | None:
    """Where a press forward (`by` is 1) or back (-1) leads in the step's walk, or None at its end.

    The walk's stops must be known. It does not go back past `start`, where the step began.
    """
    own, here = store.stops[step.view.walk], place_in(store, step.view.walk)
    stops = sorted(min(max(stop, own[0]), own[-1]) for stop in step.stops) or own
    here = own[-1] if here == END else here
    if by > 0:
        return next((stop for stop in stops if stop > here), None)
    return max([start, *(stop for stop in stops if stop < here)]) if here > start else None
