"""The Data menu."""

from functools import partial

from explorer.core.glossary import definition
from explorer.core.row_kinds import Numbers
from explorer.core.settings import Shape
from explorer.core.targets import Classes, Quantity
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.remedies import REMEDIES
from explorer.tables.generators import SHAPE_TITLES
from explorer.tables.samples import SAMPLES
from explorer.ui.actions import Action, Menu, needing, with_control
from explorer.ui.panels.data.panel import DataPanel, set_features
from explorer.ui.panels.data.samples import ANOTHER_TIP, PLAY_TIP
from explorer.ui.panels.data.task import ask_for_cuts, choose_task, has_numeric_target
from explorer.ui.panels.images.shape_dialog import ImageShapeDialog, image_shapes
from explorer.ui.panels.scores.experiments import add_noise, flip_some
from explorer.ui.state.store import Store
from explorer.ui.window.files.opening import Opener

_USUAL_TEST_SHARE = 0.3


def data_menu(store: Store, opener: Opener, panel: DataPanel) -> Menu:
    more_columns = needing("more than two columns", lambda: len(store.scene.data.columns) > 2)
    generated = needing("generated points, from Data > Generate", lambda: store.scene.recipe)
    numeric_target = needing("a target of numbers", lambda: has_numeric_target(store.scene.data))

    def is_quantity() -> bool:
        return isinstance(store.scene.data.target, Quantity)

    def sample(name: str) -> Action:
        title, tip = SAMPLES[name].title, SAMPLES[name].description
        return Action(f"sample-{name}", title, lambda: opener.open_sample(name), tip=tip)

    def shape(name: Shape) -> Action:
        return Action(f"generate-{name}", SHAPE_TITLES[name], lambda: opener.generate(name))

    def feature_switch(field: str, title: str, *also: str) -> Action:
        def chosen() -> bool:
            return bool(getattr(store.scene.features, field))

        return Action(
            field.replace("_", "-"),
            title,
            lambda: set_features(store, **{field: not chosen()}),
            also=also,
            checked=chosen,
            needs=more_columns,
            row_kinds=(Numbers,),
        )

    features = (
        Action(
            "pairs",
            "Best pairs…",
            lambda: panel.pick_pair(),
            needs=needing(
                "more than two columns of numbers or categories",
                lambda: len(store.scene.data.names("number", "category")) > 2,
            ),
            row_kinds=(Numbers,),
        ),
        Action(
            "columns",
            "Columns…",
            lambda: panel.pick_columns(),
            needs=more_columns,
            row_kinds=(Numbers,),
        ),
        feature_switch("use_all", "Use all features", "all predictors", "all variables"),
        feature_switch("projection", "Principal components"),
        Action(
            "fill",
            "Fill in missing values",
            lambda: set_features(store, missing="drop" if store.scene.features.fills else "fill"),
            tip=REMEDIES["fill"].tip,
            checked=lambda: store.scene.features.fills,
            row_kinds=(Numbers,),
        ),
        Action(
            "image-shape",
            "Read rows as images…",
            lambda: ImageShapeDialog(store, panel).open(),
            tip="Says whether the numeric columns are pixels, and of which height and width.",
            needs=needing("a column for each pixel", lambda: image_shapes(store.scene)),
        ),
    )
    target = (
        Action(
            "regress",
            "Predict the target as a number",
            lambda: choose_task(store, "classify" if is_quantity() else "regress"),
            tip="When this is off, each value of the target is a class.",
            checked=is_quantity,
            needs=numeric_target,
        ),
        Action(
            "cut",
            "Cut the target into classes…",
            lambda: ask_for_cuts(store, panel),
            tip="Turns the numbers into ranges, such as low and high.",
            also=("discretize", "binning"),
            needs=numeric_target,
        ),
    )
    return Menu(
        "&Data",
        (
            Menu("&Samples", tuple(map(sample, SAMPLES))),
            Menu("&Generate", tuple(map(shape, SHAPE_TITLES))),
            Action(
                "another-sample",
                "Another sample",
                lambda: panel.samples.draw(),
                ("D",),
                ANOTHER_TIP,
                needs=generated,
                typed_keys_work=with_control("data"),
            ),
            Action(
                "play-samples",
                "Play samples",
                lambda: panel.samples.toggle(),
                ("Shift+D",),
                PLAY_TIP,
                checked=lambda: panel.samples.playing,
                needs=generated,
                typed_keys_work=with_control("data"),
            ),
            Action(
                "read-again",
                "Import options…",
                lambda: opener.read_again(),
                needs=needing("a table that you have opened", lambda: opener.can_read_again),
            ),
            None,
            Menu("&Features", features),
            Menu("&Target", target),
            None,
            Action(
                "hold-out",
                "Hold out test points",
                lambda: toggle_held_out(store),
                tip=definition("test-set"),
                checked=lambda: store.scene.data.held_out.any(),
            ),
            Action("test-file", "Test on another file…", lambda: opener.choose_test_file()),
            Action(
                "predict",
                "Predict new rows…",
                lambda: opener.choose_new_rows(),
                tip="Predicts for a file that lacks the target's column.",
            ),
            None,
            Action(
                "add-noise", "Add noise features", lambda: add_noise(store), row_kinds=(Numbers,)
            ),
            Action("flip", "Flip some labels", lambda: flip_some(store), targets=(Classes,)),
        ),
    )


def toggle_held_out(store: Store) -> None:
    share = 0.0 if store.scene.data.held_out.any() else _USUAL_TEST_SHARE
    store.edit("Hold out points", partial(hold_out, share=share), handmade=False)
