"""The Data menu."""

from typing import TYPE_CHECKING

from explorer.core.settings import Shape
from explorer.panels.data.panel import set_features
from explorer.panels.scores.experiments import add_noise, flip_some
from explorer.tables.generators import SHAPE_TITLES
from explorer.tables.samples import SAMPLES
from explorer.window import commands
from explorer.window.actions import Action, Menu

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow


def _has_points(w: "MainWindow") -> bool:
    return w.store.scene.features.text is None


def _has_more_columns(w: "MainWindow") -> bool:
    return _has_points(w) and len(w.store.scene.data.columns) > 2


def data_menu() -> Menu:
    def sample(name: str) -> Action:
        title, tip = SAMPLES[name].title, SAMPLES[name].description
        return Action(f"sample-{name}", title, lambda w: w.opener.open_sample(name), tip=tip)

    def shape(name: Shape) -> Action:
        return Action(f"generate-{name}", SHAPE_TITLES[name], lambda w: w.opener.generate(name))

    def feature_switch(field: str, title: str) -> Action:
        def chosen(w: "MainWindow") -> bool:
            return bool(getattr(w.store.scene.features, field))

        return Action(
            field.replace("_", "-"),
            title,
            lambda w: set_features(w.store, **{field: not chosen(w)}),
            checked=chosen,
            enabled=_has_more_columns,
        )

    return Menu(
        "&Data",
        (
            Menu("&Samples", tuple(map(sample, SAMPLES))),
            Menu("&Generate", tuple(map(shape, SHAPE_TITLES))),
            Action(
                "read-again",
                "Import options…",
                lambda w: w.opener.read_again(),
                enabled=lambda w: w.opener.can_read_again,
            ),
            None,
            Action(
                "pairs",
                "Best pairs…",
                lambda w: w.workspace.data.pick_pair(),
                enabled=lambda w: _has_points(w) and len(w.store.scene.data.names("number")) > 2,
            ),
            Action(
                "columns",
                "Columns…",
                lambda w: w.workspace.data.pick_columns(),
                enabled=_has_more_columns,
            ),
            feature_switch("use_all", "Use all features"),
            feature_switch("projection", "Principal components"),
            None,
            Action(
                "hold-out",
                "Hold out test points",
                lambda w: commands.toggle_held_out(w.store),
                checked=lambda w: w.store.scene.data.held_out.any(),
            ),
            Action("test-file", "Test on another file…", lambda w: w.opener.choose_test_file()),
            Action(
                "add-noise", "Add noise features", lambda w: add_noise(w.store), enabled=_has_points
            ),
            Action("flip", "Flip some labels", lambda w: flip_some(w.store)),
        ),
    )
