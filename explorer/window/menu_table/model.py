"""The Model menu."""

from explorer.core.settings import ALGORITHMS, Knn, Svm
from explorer.window import commands
from explorer.window.actions import Action, Menu
from explorer.window.menu_table.conditions import can_sweep, has_tab


def model_menu() -> Menu:
    def algorithm(place: int, name: str) -> Action:
        return Action(
            name,
            ALGORITHMS[name].title,
            lambda w: w.workspace.model.choose_algorithm(name),
            (f"Ctrl+{place + 1}",),
            checked=lambda w: w.store.settings.algorithm == name,
        )

    def nudge(name: str, step: int, key: str) -> Action:
        return Action(
            name.lower(),
            f"{name} k or C",
            lambda w: commands.nudge(w.store, step),
            (key,),
            enabled=lambda w: isinstance(w.store.settings, Knn | Svm),
        )

    return Menu(
        "&Model",
        (
            *(algorithm(place, name) for place, name in enumerate(ALGORITHMS)),
            None,
            nudge("Raise", 1, "]"),
            nudge("Lower", -1, "["),
            Action(
                "best",
                "Take the best value",
                lambda w: commands.press_on_curve(w, "best"),
                enabled=can_sweep,
            ),
            Action(
                "sweep",
                "Play the sweep",
                lambda w: commands.press_on_curve(w, "play"),
                enabled=can_sweep,
            ),
            None,
            Action(
                "compare",
                "Side by side",
                lambda w: commands.compare(w.store),
                ("Ctrl+B",),
                "Splits the canvas, to compare two models on the same points.",
                "compare",
                lambda w: len(w.store.scene.models) == 2,
            ),
            Action(
                "overfit",
                "Show overfitting",
                commands.show_overfitting,
                ("O",),
                "Puts k = 1 beside a larger k: perfect on its own points, and worse on new ones.",
            ),
            None,
            Action(
                "guess",
                "Guess the separator",
                commands.guess,
                enabled=lambda w: w.store.scene.features.plots_columns,
            ),
            Action(
                "learn-weights",
                "Learn feature weights",
                commands.learn_weights,
                enabled=has_tab("weights"),
            ),
            Action(
                "build-tree",
                "Build the kd-tree",
                lambda w: commands.walk_kd_tree(w, "build"),
                enabled=has_tab("kd-tree"),
            ),
            Action(
                "search-tree",
                "Search the kd-tree",
                lambda w: commands.walk_kd_tree(w, "search"),
                enabled=has_tab("kd-tree"),
            ),
        ),
    )
