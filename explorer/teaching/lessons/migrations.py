"""Brings the entries of an older lesson file up to the present version.

The tables here record what version 2 wrote. They must not follow later changes to any caption.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from explorer.core.checks import require_whole
from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.scene import Scene
from explorer.scene.storage.data import Json, convert
from explorer.scene.storage.file import choices_from_version_2, encode_choices
from explorer.tables.generators import SHAPE_TITLES
from explorer.tables.samples import SAMPLES
from explorer.view.view import END, View

# The ids of sections by their titles, starting with those of the Scores tab in their order.
_SCORES_SECTIONS = {
    "Bias and variance": "bias-variance",
    "Held-out points and folds": "validation",
    "Experiments": "experiments",
    "Fold by fold": "fold-by-fold",
    "Kept results": "kept-results",
    "ROC and threshold": "roc",
    "Confusion matrix": "confusion",
}
SECTIONS = _SCORES_SECTIONS | {
    "Are terms independent?": "independence",
    "Its other features": "probe-features",
    "Means and spreads": "gaussians",
    "More layers": "more-layers",
    "More than two features": "more-features",
    "Size and noise": "generator",
    "Telling terms": "telling-terms",
    "Term-document table": "term-document",
    "Weightiest terms": "weightiest-terms",
}
# The ids of charts and tables, by their accessible names.
ENLARGED = {
    "Bias and variance chart": "bias-variance-chart",
    "Confusion matrix": "confusion-matrix",
    "Data table": "data-table",
    "Distances computed against dimensions": "dimensions-chart",
    "Error curve": "error-curve",
    "Feature importances": "importances",
    "Geometry": "geometry-diagram",
    "Held-out accuracy per round": "weights-chart",
    "kd-tree diagram": "kd-tree-diagram",
    "Kept results": "results-table",
    "Nearest documents": "nearest-documents",
    "Neighbours": "neighbours",
    "Nodes of the kd-tree": "kd-tree-nodes",
    "Pairs of words": "word-pairs",
    "Pairwise votes": "pairwise-votes",
    "Precision-recall curve": "roc-curve",
    "Priors and likelihoods": "likelihoods",
    "ROC curve": "roc-curve",
    "Rows of the SVM": "svm-rows",
    "Scores of the folds": "fold-scores",
    "Support vectors": "support-documents",
    "Tally": "tally",
    "Telling terms": "class-terms",
    "Term-document table": "term-table",
    "The tree's rules": "tree-rules",
    "Tree diagram": "tree-diagram",
    "Votes of the trees": "tree-votes",
    "Weightiest terms": "term-weights",
}
# The ids of choices, by the name of their panel and their name in it.
_CHOICES = {
    ("bias and variance", "against"): "bias-variance-against",
    ("curve", "against"): "curve-against",
    ("geometry", "tilt"): "geometry-tilt",
    ("geometry", "turn"): "geometry-turn",
    ("kd-tree", "view"): "kd-tree-shows",
    ("roc", "kind"): "roc-kind",
    ("term table", "stage"): "term-stage",
    ("weights", "method"): "weights-method",
    ("word pairs", "shared"): "shared-documents",
}
_VIEW_ENTRIES = {
    "controls": "controls",
    "tab": "tab",
    "tool": "tool",
    "hides": "hidden",
    "walk": "walk",
}
# Version 2's layout, in pixels.
_USUAL_WIDTHS = (244, 330)
_LINE = 20
_FIRST_SECTION, _CLOSED_SECTION = 468, 27  # in the Scores tab: where it began, and the height
_NEAR = 100  # a tab that was scrolled this near to an open section was scrolled to show it


@dataclass
class _Arrangement:
    """How version 2 stored the panels."""

    widths: tuple[int, int] | None = None
    scroll: tuple[int, int] = (0, 0)
    side: int = 0
    label: int = 0
    selection: tuple[int, ...] = ()
    neighbour: int | None = None
    folds: dict[str, bool] = field(default_factory=dict)
    enlarged: str = ""
    states: dict[str, Json] = field(default_factory=dict)


def _steps(entries: Json) -> list[Json]:
    return convert(entries.get("steps"), list[Json], "the steps")


def from_version_1(entries: Json) -> Json:
    """Its texts were plain, so an asterisk or a dollar sign in one is no markup."""
    return entries | {"steps": [step | {"plain": True} for step in _steps(entries)]}


def from_version_2(reused_view: Callable[[object], View], entries: Json) -> Json:
    """`reused_view` gives the view of the bundled step that a `reuse` entry names."""
    steps = []
    for number, step in enumerate(_steps(entries), start=1):
        try:
            steps.append(_with_view(_with_old_features(step), reused_view))
        except InputError as error:
            raise InputError(f"step {number}: {error}") from None
    return entries | {"steps": steps}


def _with_old_features(step: Json) -> Json:
    """The step keeps the rows and columns that it had under version 2's defaults."""
    choices = convert(step.get("scene", {}), Json, "scene")
    if "features" not in choices and (scene := _usual_scene(step)) is not None:
        # "All features" were the numbers alone, and rows with a missing value were left out.
        numbers = [name for name in scene.features.columns if name in scene.data.names("number")]
        features = encode_choices(scene)["features"] | {"columns": numbers, "missing": "drop"}
        choices = choices | {"features": features}
    return step | {"scene": choices_from_version_2(choices)}


def _usual_scene(step: Json) -> Scene | None:
    """A scene with the columns of the step's sample or shape, if it names one."""
    if step.get("sample") in list(SAMPLES):
        return sample_scene(step["sample"])
    shape = (
        step["generate"].get("shape", Recipe.shape)
        if isinstance(step.get("generate"), dict)
        else None
    )
    return generated_scene(Recipe(shape)) if shape in list(SHAPE_TITLES) else None


def _with_view(step: Json, reused_view: Callable[[object], View]) -> Json:
    """What the window shows goes into one entry, with ids in place of captions and pixels."""
    view = {new: step.pop(old) for old, new in _VIEW_ENTRIES.items() if old in step}
    if "arrangement" in step:
        base = reused_view(step["reuse"]) if "reuse" in step else View()
        old = convert(step.pop("arrangement"), _Arrangement, "arrangement")
        tab = convert(view.get("tab", base.tab), str, "tab") or "why"
        view |= _arranged(old, tab)
        view |= _with_curse(old, tab, {"controls": base.controls, "walk": base.walk} | view)
    if view.get("controls") is not None:  # version 2 always showed these
        view["controls"] = [
            *convert(view["controls"], list[str], "controls"),
            "sections",
            "notices",
        ]
    elif view.get("tab") == "scores" and "reuse" not in step:  # as version 2 laid the tab out
        view["choices"] = view.get("choices", {}) | {"scores-first": "curve"}
    return {"view": view} | step


def _with_curse(old: _Arrangement, tab: str, view: Json) -> Json:
    """The noise curve and the kd-tree's chart of dimensions are now in the curse's own tab."""
    if tab == "scores" and view["choices"].get("curve-against") == "noise features":
        rows, was, chart = "own", "error-curve", "noise-curve"
    elif tab == "kd-tree" and old.folds.get("In more dimensions"):
        rows, was, chart = "random", "dimensions-chart", "dimensions-chart"
    else:
        return {}
    changes: Json = {"choices": view["choices"] | {"curse-rows": rows}}
    if view["controls"] is not None:
        changes["controls"] = [*convert(view["controls"], list[str], "controls"), "curse"]
    if view["enlarged"] == was:
        return changes | {"tab": "curse", "enlarged": chart}
    # A step that walks through its tab, or enlarges something else in it, stays on that tab.
    return changes if view["walk"] or view["enlarged"] else changes | {"tab": "curse"}


def _arranged(old: _Arrangement, tab: str) -> Json:
    """Every entry is given, since an arrangement replaced that of a reused step whole."""
    for length in (*(old.widths or ()), *old.scroll):
        require_whole("A width or a scroll position", length, 0, 100_000)
    sections = {SECTIONS[title]: on for title, on in old.folds.items() if title in SECTIONS}
    states = {(p, name): v for p, state in old.states.items() for name, v in state.items()}
    widths = zip(old.widths or (), _USUAL_WIDTHS, strict=False)
    return {
        "widths": [round(width / usual, 3) for width, usual in widths] or None,
        "scroll": _scroll(*old.scroll, tab, sections),
        "side": old.side,
        "label": old.label,
        "selection": old.selection,
        "neighbour": old.neighbour,
        "sections": sections,
        "enlarged": ENLARGED.get(old.enlarged, ""),
        "choices": {
            _CHOICES[key]: value
            for key, value in states.items()
            if key in _CHOICES and type(value) in (str, int, float)
        },
        "places": {
            panel.removesuffix(" player"): min(value, END)
            for (panel, name), value in states.items()
            if name == "place" and type(value) is int and value > 0
        },
    }


def _scroll(left: int, right: int, tab: str, sections: dict[str, bool]) -> Json:
    """A position counts from the section that it showed, or else from the top of its column."""
    anchor, top = tab, 0
    for place, name in enumerate(_SCORES_SECTIONS.values() if tab == "scores" else ()):
        if sections.get(name, name == "confusion"):  # the first that is open
            start = _FIRST_SECTION + place * _CLOSED_SECTION
            anchor, top = (name, start) if right > start - _NEAR else (tab, 0)
            break
    scroll = {"controls": left / _LINE} if left else {}
    return scroll | ({anchor: (right - top) / _LINE} if right else {})
