"""A result that the user kept, to compare with others and to go back to."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.errors import InputError
from explorer.core.progress import Progress, at_start, portion
from explorer.core.row_kinds import Documents
from explorer.core.wording import figure, listed, percent
from explorer.scene.history import Document
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.stages.scores import ScoredRows, Scores, cross_validated, training_scores
from explorer.tables.text_table import TextTable

SCORED_ROWS: tuple[ScoredRows, ...] = ("training", "cross-validated", "test")


@dataclass(frozen=True, eq=False)
class Run:
    """The scores of one model of a scene. It holds no fit, which can be large."""

    scene: Scene
    side: int
    source: Document  # the work that the scene was a step of
    unsaved: bool
    training_rows: int
    by_rows: dict[ScoredRows, float]
    auc: float | None
    number: int = 0  # in the table, from 1

    @property
    def title(self) -> str:
        return self.scene.models[self.side].full_title()

    @property
    def other_settings(self) -> str:
        """Those that are not at their defaults, of which the title names only the main ones."""
        settings = self.scene.models[self.side]
        values = settings.json_values()
        changed = (
            p
            for p in settings.parameters()
            if settings.uses(p) and getattr(settings, p.name) != p.default
        )
        return ", ".join(f"{each.name} = {values[each.name]}" for each in changed)

    @property
    def features(self) -> str:
        features = self.scene.features
        names, terms = listed(features.inputs, 8), features.terms
        if isinstance(features.kind, Documents):
            return f"{names}: {terms.weights}, nwords {terms.nwords}, nchars {terms.nchars}"
        return (
            f"two components of {names}" if features.projection and not features.use_all else names
        )

    @property
    def folds(self) -> str:
        validation = self.scene.validation
        folds = "leave-one-out" if validation.folds == "loo" else f"{validation.folds} folds"
        return folds + (
            f" of {validation.max_train_size:,} rows at most" if validation.max_train_size else ""
        )

    def is_of(self, scene: Scene, side: int) -> bool:
        """Whether that model of the scene has these scores."""
        own = self.scene
        same = own.data is scene.data and (own.features, own.validation) == (
            scene.features,
            scene.validation,
        )
        return same and own.models[self.side] == scene.models[side]

    def description(self) -> str:
        return (
            f"{self.title}. On {self.scene.data.name}, {self.training_rows:,} training rows; "
            f"{self.features}; {self.folds}, seed {self.scene.validation.seed}."
        )


def scored_runs(
    scene: Scene,
    source: Document,
    unsaved: bool,
    fits: tuple[Fit, ...],
    known: Sequence[Scores],
    progress: Progress,
) -> list[Run]:
    """One for each model that can be fitted, reusing the `fits` and scores that still hold."""
    fits, runs = fit_scene(scene, fits, at_start(progress)), []
    for side, fit in enumerate(fits):
        if fit.model is None:
            continue
        part = portion(progress, side, len(fits))
        ready = (each for each in known if each.fit is fit and each.validation == scene.validation)
        scores = next(ready, None) or cross_validated(
            training_scores(fit, at_start(part)), scene.validation, part
        )
        runs.append(
            Run(scene, side, source, unsaved, len(fit.problem.train), scores.by_rows, scores.auc)
        )
    if not runs:
        raise InputError(f"There is no result to keep. {fits[0].hint}")
    return runs


def runs_table(runs: Sequence[Run]) -> TextTable:
    """All that is needed to tell the runs apart."""
    headers = ["run", "model", "settings", "data", "features", "training rows", "folds", "seed"]
    lines = [
        [
            str(run.number),
            run.title,
            run.other_settings,
            run.scene.data.name,
            run.features,
            str(run.training_rows),
            run.folds,
            str(run.scene.validation.seed),
            *(percent(run.by_rows[rows]) if rows in run.by_rows else "" for rows in SCORED_ROWS),
            "" if run.auc is None else figure(run.auc),
        ]
        for run in runs
    ]
    return TextTable.of([*headers, *(f"{rows} accuracy" for rows in SCORED_ROWS), "AUC"], lines)
