"""The Model menu."""

from functools import partial

from explorer.core.glossary import definition
from explorer.core.row_kinds import Numbers
from explorer.core.targets import Classes
from explorer.learn.learner import Learner
from explorer.learn.ranges import NumberRange
from explorer.learn.registry import learners
from explorer.measures.searches import can_change
from explorer.scene.edits.choices import side_by_side
from explorer.scene.edits.remedies import REMEDIES
from explorer.scene.scene import Scene
from explorer.ui.actions import Action, Goal, Menu, needing, with_control
from explorer.ui.panels.registry import MODEL_ACTIONS
from explorer.ui.panels.scores.bias_variance import show_boundaries
from explorer.ui.state.store import Store
from explorer.ui.window.menu_table.scores import score_actions
from explorer.ui.window.workspace import Workspace
from explorer.view.view import View


def model_menu(store: Store, workspace: Workspace) -> Menu:
    def algorithm(place: int, kind: type[Learner]) -> Action:
        return Action(
            kind.name,
            kind.title,
            lambda: store.choose_algorithm(kind.name),
            (f"Ctrl+{place}",) if place < 10 else (),
            kind.tip,
            checked=lambda: store.settings.name == kind.name,
            quantity_tip=kind.quantity_tip,
            row_kinds=kind.row_kinds,
            targets=kind.targets,
        )

    def balanced() -> bool:
        return store.settings.class_weights == "balanced"

    sweepable = needing("a model with a setting to tune", lambda: store.settings.sweeps())

    def offers_setting(view: View) -> bool:
        swept = next(iter(store.settings.sweeps().values()), None)
        return swept is not None and can_change(view, swept)

    def step(verb: str, steps: int, *keys: str) -> Action:
        return Action(
            verb.lower(),
            f"{verb} the main setting",
            lambda: step_setting(store, steps),
            keys,
            needs=sweepable,
            retitled=lambda: f"{verb} {next(iter(store.settings.sweeps()), 'the main setting')}",
            typed_keys_work=offers_setting,
        )

    def on_curve(name: str, title: str, button: str) -> Action:
        return Action(
            name,
            title,
            lambda: workspace.open_tab("scores").press_on_curve(button),
            needs=sweepable,
        )

    def error_curve() -> None:
        workspace.open_tab("scores").open_curve("")

    def bias_and_variance() -> None:
        show_boundaries(store, True)
        workspace.open_tab("scores").open_section("bias-variance")

    def losses() -> None:
        if not workspace.inspector.applies("losses"):
            kinds = (kind() for kind in learners().values() if store.scene.offers(kind))
            for linear in [each for each in kinds if each.is_linear][:1]:
                linear = linear.with_values(normalize=store.settings.normalize)
                store.edit(
                    "Show the losses",
                    partial(Scene.with_model, side=store.view.side, settings=linear),
                )
        workspace.open_tab("losses")

    brought = [action for actions in MODEL_ACTIONS for action in actions(store, workspace)]

    def group(goal: Goal, title: str, *own: Action) -> Menu:
        return Menu(title, (*own, *(each for each in brought if each.goal == goal)))

    return Menu(
        "&Model",
        (
            Menu(
                "&Algorithm", tuple(algorithm(*each) for each in enumerate(learners().values(), 1))
            ),
            Action(
                "compare",
                "Side by side",
                lambda: compare(store),
                ("Ctrl+B",),
                "Splits the canvas, to compare two models on the same points.",
                "compare",
                lambda: len(store.scene.models) == 2,
                on_toolbar=True,
                also=("compare two models", "compare two classifiers"),
            ),
            None,
            group("test", "&Judge it", *score_actions(store, workspace)),
            group(
                "tune",
                "&Tune it",
                Action(
                    "curve",
                    "Error curve",
                    error_curve,
                    tip=definition("error-curve"),
                    needs=sweepable,
                ),
                on_curve("best", "Take the best value", "best"),
                on_curve("sweep", "Play the sweep", "play"),
                step("Raise", 1, "]", "."),
                step("Lower", -1, "[", ","),
                Action(
                    "balanced",
                    REMEDIES["balanced"].title,
                    lambda: store.tune(
                        "Weigh the classes", class_weights="none" if balanced() else "balanced"
                    ),
                    tip=REMEDIES["balanced"].tip,
                    checked=balanced,
                    targets=(Classes,),
                ),
            ),
            group(
                "fail",
                "See it &fail",
                Action(
                    "bias-variance",
                    "Show bias and variance",
                    bias_and_variance,
                    ("V",),
                    "Draws the models from fresh samples, and splits the error into its causes.",
                    row_kinds=(Numbers,),
                    typed_keys_work=with_control("scores"),
                ),
            ),
            group("steps", "Watch it &work"),
            group(
                "lines",
                "Try straight &lines",
                Action(
                    "losses",
                    "Show the hinge and log losses",
                    losses,
                    tip="Shows the loss of each point. If the model has no straight boundary, it "
                    "is replaced by one that has.",
                    targets=(Classes,),
                ),
            ),
        ),
    )


def step_setting(store: Store, steps: int) -> None:
    """Raise or lower the parameter that the curve usually varies."""
    swept, fit = next(iter(store.settings.sweeps().values())), store.fit
    values, value = swept.values, getattr(store.settings, swept.name)
    assert isinstance(values, NumberRange)
    rows = len(fit.problem.train) if fit else len(store.scene.data)
    if values.word_for(value):
        if steps > 0 and values.word_for(value) == values.last:
            return
        value = values.stops(rows)[-1]
    store.tune(f"Change {swept.phrase}", **{swept.name: values.stepped(value, steps, rows)})


def compare(store: Store) -> None:
    """Split the canvas in two, or go back to the half that is being set up."""
    if len(store.scene.models) == 1:
        store.edit("Side by side", partial(side_by_side, last_settings=store.last_settings))
    else:
        store.set("Side by side", models=(store.settings,))
