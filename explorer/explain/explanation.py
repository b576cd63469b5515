"""Why the probe gets its prediction, read from the same model that draws the regions."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.core.rounding import apart
from explorer.core.wording import listed, percent
from explorer.learn.model import Classifier
from explorer.learn.registry import PerLearner
from explorer.learn.tallies import VOTE_TOLERANCE
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.fit import Fit


@dataclass(frozen=True, eq=False)
class Explanation:
    """The prediction for one probe, and why it gets it.

    The Why? tab, the report and `explain` all show this value. To say more than the probabilities,
    subclass it as a frozen dataclass whose new fields have defaults, override `worked_out` for
    classes or `estimated` for a quantity, and call
    `EXPLANATIONS.register(TheLearner, TheSubclass)`.

    Attributes:
        fit: The fit that is explained.
        probe: What is classified.
        vector: The probe in data units, of shape (1, features).
        position: The probe on the canvas, of shape (2,); NaN if the data has no vectors.
        winner: A predicted class, as an index into `fit.classes`; otherwise None.
        value: The predicted value of a quantity; otherwise None. Where the target is plotted, it
            is also the height of `position`.
        hint: A sentence that says why there is no prediction, or "".
        verdict: One sentence that gives the prediction and its reason.
        tied: Whether another class did just as well.
        notes: Further sentences, shown under the tally.
        tally: The votes or the probability of each of `fit.classes`.
        working: Lines of arithmetic, each of which follows from those before it.
        tally_key: The tally's key in JSON.
        tally_title: The heading over the tally.
        tally_is_shares: Whether the tally is printed as percentages.
    """

    fit: Fit
    probe: Probe
    vector: Matrix
    position: Floats
    winner: int | None = None
    value: float | None = None
    hint: str = ""
    verdict: str = ""
    tied: bool = False
    notes: tuple[str, ...] = ()
    tally: Floats = field(default_factory=lambda: np.empty(0))
    working: tuple[str, ...] = ()

    tally_key: ClassVar[str] = "probabilities"
    tally_title: ClassVar[str] = "Probability of each class"
    tally_is_shares: ClassVar[bool] = True

    def worked_out(self, progress: Progress) -> Self:
        """Work out the prediction and its reasons. This default reads the probabilities.

        It is called only if `fit.model` exists, and perhaps at each move of the pointer.

        Returns:
            A copy with at least `winner` and `verdict` filled in. The winner must be that of
            `Model.classify`; a threshold is applied afterwards.
        """
        model = self.fit.classifier
        assert model is not None
        winners, tied = model.classify(self.vector)
        winner, shares = int(winners[0]), model.probabilities(self.vector)
        name = class_in_sentence(self.fit, winner)
        if shares is None:
            return replace(self, winner=winner, verdict=f"{name} is the model's prediction.")
        chance = f"a probability of {percent(shares[0, winner])}"
        verdict = f"{name} is the most likely class, with {chance}."
        if tied[0]:
            verdict = tie_sentence(self.fit, shares[0], winner, chance)
        elif shares[0, winner] < shares.max() * (1 - 1e-9):
            verdict = f"{name} is the model's prediction, though it has only {chance}."
        return replace(self, winner=winner, verdict=verdict, tied=bool(tied[0]), tally=shares[0])

    def estimated(self, value: float, progress: Progress) -> Self:
        """Work out the reasons for a quantity's predicted `value`, which is filled in already.

        Returns:
            A copy with a `verdict`, which may start with `predicts`.
        """
        return replace(self, verdict=f"{self.predicts}.")

    @property
    def prediction_text(self) -> str:
        """The class or the value as it is printed, or "" if there is a `hint`."""
        if self.value is not None:
            return self.fit.problem.target.value_text(self.value)
        return "" if self.winner is None else self.fit.class_names[self.winner]

    @property
    def predicts(self) -> str:
        """The opening of a verdict on a quantity."""
        return f"The model predicts {self.fit.problem.data.label} = {self.prediction_text}"

    @property
    def shows_tally(self) -> bool:
        return bool(self.tally.any())

    @property
    def deciding_rows(self) -> Ints:
        """The indices of the few rows that decided it, if any did; the most important first."""
        return np.empty(0, np.intp)

    def json_entries(self, scene: Scene) -> dict[str, Any]:
        """What `explain --json` adds to the prediction and the tally."""
        entries: dict[str, Any] = {"working": list(self.working)} if self.working else {}
        model, has_columns = self.fit.model, not self.fit.problem.kind.sparse
        if model is not None and has_columns and (plane := model.plane()):
            entries |= {"w": plane[0].tolist(), "b": plane[1]}
        return entries

    @classmethod
    def model_entries(cls, fit: Fit) -> dict[str, Any]:
        """What `evaluate --json` adds about the fitted model."""
        return {}

    @classmethod
    def model_lines(cls, fit: Fit, scene: Scene) -> list[str]:
        """What a report without a probe says of the fitted model."""
        return []

    def text_lines(self, scene: Scene) -> list[str]:
        """What `explain` prints under the prediction and the tally."""
        return [f"  {line}" for line in self.working]


EXPLANATIONS = PerLearner[type[Explanation]](Explanation)


def explain(fit: Fit, probe: Probe, progress: Progress = unwatched) -> Explanation:
    problem, model = fit.problem, fit.model
    if not problem.names:
        return Explanation(fit, probe, np.empty((1, 0)), np.full(2, np.nan), hint=fit.hint)
    vector = problem.probe_vector(probe)
    position = problem.project(vector)[0] if problem.project else problem.probe_position(probe)
    start = EXPLANATIONS[fit.settings](
        fit, probe, vector, position, tally=np.zeros(len(fit.classes))
    )
    if model is None:
        return replace(start, hint=fit.hint)
    start = replace(start, notes=problem.probe_notes(probe))
    if hint := problem.why_unclassifiable(probe, vector):
        return replace(start, hint=hint)
    if not isinstance(model, Classifier):
        value = float(model.predict(vector, progress)[0])
        position = np.array([position[0], value]) if problem.plots_target else position
        return replace(start, value=value, position=position).estimated(value, progress)
    why = start.worked_out(progress)
    return why if model.threshold is None else _against_threshold(why, model, model.threshold)


def _against_threshold(why: Explanation, model: Classifier, threshold: float) -> Explanation:
    """The classifier's own reasons stand, and the threshold has the last word."""
    scores = model.class_scores(why.vector)
    assert scores is not None
    winner = int(scores[0] >= threshold)
    score, limit = apart(scores[0], threshold)
    verdict = (
        f"{class_in_sentence(why.fit, winner)} is predicted: the {model.score_name} for "
        f"{why.fit.class_names[1]} is {score}, which {'reaches' if winner else 'is below'} the "
        f"threshold of {limit}."
    )
    notes = (f"Without the threshold: {why.verdict}", *why.notes)
    return replace(why, winner=winner, tied=False, verdict=verdict, notes=notes)


def class_in_sentence(fit: Fit, code: int) -> str:
    """A class as a sentence names it; a bare number would read as a count."""
    name = fit.classes[code].name
    return name if name[0].isalpha() else f"Class {name}"


def tie_sentence(fit: Fit, scores: Floats, winner: int, score: str) -> str:
    leaders = np.flatnonzero(scores >= scores[winner] * (1 - VOTE_TOLERANCE))
    names = listed([fit.classes[leader].name for leader in leaders])
    return (
        f"A tie between {names}, with {score} each. A tie goes to the class that comes first "
        f"in order: {fit.classes[winner].name}."
    )


def importance_entries(fit: Fit) -> dict[str, Any]:
    """For JSON. Of sparse vectors, only the features that count at all."""
    shares = None if fit.model is None else fit.model.importances()
    if shares is None:
        return {}
    named = zip(fit.problem.names, shares.tolist(), strict=True)
    sparse = fit.problem.kind.sparse
    return {"importances": {name: share for name, share in named if share or not sparse}}
