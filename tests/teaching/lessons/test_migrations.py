"""Version 2 named sections and charts by their captions, and scrolled by pixels."""

import pytest

from explorer.teaching.lessons.file import bundled_lesson, load_lesson
from explorer.view.view import View
from tests.teaching.lessons.test_file import MOONS, written


@pytest.fixture
def migrated(tmp_path):
    return lambda step: load_lesson(written(tmp_path / "old.json", step, version=2)).steps[0].view


def test_every_entry_of_version_2_finds_its_place(migrated):
    states = {
        "curve": {"against": "gamma"},
        "geometry": {"turn": -60, "tilt": [1]},
        "folds player": {"place": 3},
        "weights player": {"place": "last"},
        "unknown": {"kind": 1},
    }
    arrangement = {"widths": [244, 660], "scroll": [40, 60], "side": 1, "label": 2}
    arrangement |= {"selection": [3, 4], "neighbour": 3, "states": states}
    arrangement |= {"folds": {"More layers": True, "Gone": True}, "enlarged": "ROC curve"}
    step = {"controls": ["k"], "tab": "scores", "tool": "pan", "hides": ["margin"], "walk": "folds"}
    assert migrated(MOONS | step | {"arrangement": arrangement}) == View(
        controls=frozenset({"k", "sections", "notices"}),
        hidden=frozenset({"margin"}),
        widths=(1, 2),
        tab="scores",
        sections={"more-layers": True},
        scroll={"controls": 2, "scores": 3},
        enlarged="roc-curve",
        tool="pan",
        side=1,
        label=2,
        selection=(3, 4),
        neighbour=3,
        walk="folds",
        places={"folds": 3},
        choices={"curve-against": "gamma", "geometry-turn": -60},
    )


def test_a_step_with_every_control_keeps_the_curve_at_the_top_of_its_scores(migrated):
    assert migrated(MOONS | {"tab": "scores"}).choices == {"scores-first": "curve"}


def test_the_noise_curve_and_the_chart_of_dimensions_are_found_in_the_curse(migrated):
    noise = {"enlarged": "Error curve", "states": {"curve": {"against": "noise features"}}}
    view = migrated(MOONS | {"controls": ["scores"], "tab": "scores", "arrangement": noise})
    assert (view.tab, view.enlarged, view.shows("curse")) == ("curse", "noise-curve", True)
    opened = {"tab": "kd-tree", "arrangement": {"folds": {"In more dimensions": True}}}
    view = migrated(MOONS | opened)
    assert (view.tab, view.choices) == ("curse", {"curse-rows": "random"})
    assert migrated(MOONS | opened | {"walk": "kd-tree"}).tab == "kd-tree"


@pytest.mark.parametrize(
    ("tab", "pixels", "opened", "scroll"),
    [
        ("scores", 428, "Bias and variance", {"bias-variance": -2}),
        ("scores", 542, "Experiments", {"experiments": 1}),
        ("scores", 200, "Experiments", {"scores": 10}),
        ("scores", 630, "More layers", {"confusion": 0}),
        ("", 100, "More layers", {"why": 5}),
    ],
)
def test_a_scroll_position_counts_from_what_it_showed(migrated, tab, pixels, opened, scroll):
    arrangement = {"scroll": [0, pixels], "folds": {opened: True}}
    assert migrated(MOONS | {"tab": tab, "arrangement": arrangement}).scroll == scroll


def test_an_arrangement_replaced_that_of_a_reused_step_whole(migrated):
    reused, original = {"reuse": "07-kd-tree/hard-places"}, bundled_lesson("07-kd-tree").steps[2]
    assert migrated(reused) == original.view
    view = migrated(reused | {"arrangement": {"scroll": [0, 20]}})
    assert view == View(original.view.controls, tab="kd-tree", tool="probe", scroll={"kd-tree": 1})
