"""The ids of the controls and tabs that a view can offer."""

from collections import Counter
from dataclasses import replace

from explorer.core.checks import require_number, require_whole
from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.learn.ranges import PerFeature
from explorer.learn.registry import all_parameters, learners
from explorer.scene.scene import Scene
from explorer.view.hiding import HIDEABLE
from explorer.view.tools import TOOL_MODULES
from explorer.view.view import END, View

PARTS = ("controls", "tabs", "table")
# What is seldom the subject of a lesson's step, with titles.
EXTRAS = {"sections": "The tabs' other sections", "notices": "Notices over the canvas"}
_FEW_CONTROLS = 2


def tab_names() -> tuple[str, ...]:
    """In the order in which the tabs stand."""
    own = (tab for kind in learners().values() for tab in kind.tabs)
    return ("why", "scores", *own, "documents", "images", "geometry", "losses", "training")


def model_controls() -> dict[str, str]:
    """The ids of the model's controls, with their titles."""
    titles: dict[str, dict[str, None]] = {"algorithm": {"Choice of algorithm": None}}
    for _, each in all_parameters():
        if each.in_form and not isinstance(each.values, PerFeature):
            titles.setdefault(each.control, {})[each.title] = None
    return {name: listed(list(group)) for name, group in titles.items()}


def control_titles() -> dict[str, str]:
    """Every id that `View.controls` can hold, with its title."""
    return {
        "tools": "Mouse tools",
        "classes": "Classes",
        "data": "Data: source, axes and generator",
        **model_controls(),
        "layers": "Layer switches",
        **{name: f"The {name} tab" for name in tab_names()},
        "table": "Data table",
        **EXTRAS,
    }


def controls_in(part: str) -> set[str]:
    """The controls that one of the window's `PARTS` holds."""
    if part == "controls":
        return {"data", "layers", *model_controls()}
    return {*tab_names(), "sections"} if part == "tabs" else {part}


def require_valid(view: View) -> None:
    """Raise an InputError for a view from a file that the window could not show."""
    named = {
        "control": (view.controls or (), tuple(control_titles())),
        "tab": ({view.tab} - {""}, tab_names()),
        "tool": ({view.tool}, tuple(TOOL_MODULES)),
        "part": (view.parts, PARTS),
    }
    for kind, (names, known) in named.items():
        for name in sorted(set(names) - set(known)):
            raise InputError(f"There is no {kind} {name!r}; the {kind}s are {', '.join(known)}.")
    for name in sorted(view.hidden - HIDEABLE.keys()):
        raise InputError(f"A view can hide {listed(list(HIDEABLE))}, but not {name!r}.")
    for width in view.widths or ():
        require_number("A width", width, 0, 1000)
    for lines in view.scroll.values():
        require_number("A scroll position", lines, -10_000, 10_000)
    for number in (view.side, view.label, view.neighbour or 0, *view.selection):
        require_whole("A side, a class or a row", number, 0, 2**62)
    for place in view.places.values():
        require_whole("A place in a walk", place, 1, END)


def few_controls(scene: Scene, view: View) -> View:
    """The view with only the model's main setting, and the tab and the table if they are in use."""
    settings = scene.models[view.side]
    kept = {each.control for each in settings.sweeps().values()} & set(model_controls())
    kept |= {view.tab} - {"" if scene.probe else "why"}
    kept |= {"table"} & (view.controls or set())  # it is listed only while it is open
    controls = frozenset(filter(view.shows, kept - {""}))
    if view.tab == "scores":  # it keeps the order that it has among all the controls
        view = replace(view, choices={"scores-first": "matrix", **view.choices})
    return replace(view, controls=controls, tab=view.tab if view.tab in controls else "")


def needs_no_column(controls: frozenset[str] | None) -> bool:
    """Whether so few controls are offered that a column of them would be nearly blank."""
    if controls is None or controls & {"data", "layers", "algorithm"}:
        return False
    always = ((kind, each) for kind, each in all_parameters() if each.only_with is None)
    rows = Counter(kind for kind, each in always if each.control in controls)
    return max(rows.values(), default=0) <= _FEW_CONTROLS
