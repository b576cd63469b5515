"""Why an SVM gives the probe its class: the decision value of each pair of classes."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explorer.core.progress import Progress
from explorer.core.rounding import Rounded, apart
from explorer.core.wording import counted, figure, finite, listed, text_table
from explorer.explain.explanation import EXPLANATIONS, Explanation, class_in_sentence, tie_sentence
from explorer.learn.tallies import top_class
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .learner import Svm, SvmModel
from .margin import margin_of, weightiest_terms
from .regressor import SvmRegressor
from .tube_working import support_numbers, tube_lines, tube_working
from .working import ROW_HEADERS, objective, probe_sum, row_line

_MOST_LISTED = 50


@dataclass(frozen=True)
class PairVote:
    """One of an SVM's pairwise votes. The classes are indices into `fit.classes`."""

    first: int
    second: int
    decision: float  # positive, or exactly 0, means `second`

    @property
    def winner(self) -> int:
        return self.first if self.decision < 0 else self.second


@dataclass(frozen=True, eq=False)
class SvmExplanation(Explanation):
    contests: tuple[PairVote, ...] = ()  # in the order of `model.pairs`

    tally_key, tally_title, tally_is_shares = "pairwise_wins", "Pairwise votes won", False

    @property
    def shows_tally(self) -> bool:
        """With two classes there is a single contest, which the verdict has told."""
        return self.winner is not None and len(self.contests) != 1

    def worked_out(self, progress: Progress) -> Self:
        fit, model = self.fit, self.fit.model
        assert isinstance(model, SvmModel)
        values = model.pair_values(self.vector)[0].tolist()
        contests = tuple(
            PairVote(*pair, value) for pair, value in zip(model.pairs, values, strict=True)
        )
        victors = np.array([contest.winner for contest in contests], dtype=np.intp)
        wins = np.bincount(victors, minlength=len(model.classes)).astype(float)
        winners, tied = top_class(wins[None])
        winner = int(winners[0])
        name = class_in_sentence(fit, winner)
        if not contests:
            verdict = f"{name} is the only class, so there is nothing to separate it from."
        elif len(contests) == 1:
            verdict = _side_of_the_boundary(name, values[0], model.precision)
        elif tied[0]:
            verdict = tie_sentence(fit, wins, winner, counted(int(wins[winner]), "pairwise win"))
        else:
            rivals = len(model.classes) - 1
            verdict = (
                f"{name} wins {int(wins[winner])} of its {rivals} pairwise votes, more than any "
                "other class."
            )
        return replace(
            self, winner=winner, verdict=verdict, tied=bool(tied[0]), tally=wins, contests=contests
        )

    def estimated(self, value: float, progress: Progress) -> Self:
        model = self.fit.model
        assert isinstance(model, SvmRegressor)
        support = counted(len(model.support), "support vector")
        verdict = f"{self.predicts}, in the middle of a tube that depends on {support}."
        return replace(
            self, verdict=verdict, working=tube_working(self.fit, model, self.vector, value)
        )

    def json_entries(self, scene: Scene) -> dict[str, Any]:
        if isinstance(own := self.fit.model, SvmRegressor):
            tube = {
                "support_vectors": support_numbers(self.fit, own),
                "alphas": own.weights.tolist(),
            }
            return tube | super().json_entries(scene)
        names, model, problem = self.fit.class_names, self.fit.model, self.fit.problem
        assert isinstance(model, SvmModel)
        support = problem.data.row_numbers[problem.train[np.sort(model.support)]]
        entries: dict[str, Any] = {"support_vectors": support.tolist()}
        entries["pairs"] = [
            {
                "classes": [names[contest.first], names[contest.second]],
                "decision": finite(contest.decision),
                "winner": names[contest.winner],
            }
            for contest in self.contests
        ]
        if len(model.pairs) == 1:
            entries["decision"] = finite(self.contests[0].decision) if self.contests else None
            margin = margin_of(self.fit)
            entries["alphas"] = np.abs(margin.coefficients).tolist()
            if model.settings.kernel == "linear":
                entries["margin_width"] = finite(margin.width)
        return entries | super().json_entries(scene)

    def text_lines(self, scene: Scene) -> list[str]:
        if self.value is not None:
            return [*super().text_lines(scene), "", *self.model_lines(self.fit, scene)]
        if not self.contests:
            return []
        fit, names, lines = self.fit, self.fit.class_names, [""]
        if len(self.contests) > 1:
            cells = [
                [names[it.first], names[it.second], figure(it.decision), names[it.winner]]
                for it in self.contests
            ]
            lines += [*text_table([["below 0", "above 0", "decision", "winner"], *cells]), ""]
        margin = margin_of(fit, scene.chosen_classes)
        return [*lines, *probe_sum(margin, self.vector), "", *self.model_lines(fit, scene)]

    @classmethod
    def model_lines(cls, fit: Fit, scene: Scene) -> list[str]:
        if isinstance(fit.model, SvmRegressor):
            return tube_lines(fit, fit.model)
        if len(fit.classes) < 2:
            return []
        margin = margin_of(fit, scene.chosen_classes)
        names, lines = fit.class_names, list(margin.sentences)
        if margin.equation and not fit.problem.kind.sparse:
            lines += [margin.equation, margin.boundary]
        lines += objective(margin)
        if len(margin.rows) <= _MOST_LISTED:
            table = [row_line(margin, place) for place in range(len(margin.rows))]
            lines += ["", *text_table([ROW_HEADERS, *table]), ""]
        support = fit.problem.data.row_numbers[margin.support].tolist()
        lines.append(f"Support vectors: rows {listed(support, 20)}")
        if fit.problem.kind.sparse:
            for name, terms in zip(names, weightiest_terms(fit), strict=False):
                lines.append(
                    f"Most important terms for {name}: {', '.join(it.term for it in terms)}"
                )
        return lines


EXPLANATIONS.register(Svm, SvmExplanation)


def _side_of_the_boundary(name: str, decision: float, precision: float) -> str:
    if decision == 0:
        return (
            f"{name} wins: the decision value is 0, and a point on the boundary gets the second "
            "class."
        )
    beyond, shown = abs(decision) - 1, apart(decision, math.copysign(1, decision))[0]
    place = "inside" if beyond < 0 else "outside"
    if abs(beyond) <= precision:
        place, shown = "on the edge of", Rounded(decision)
    elif abs(decision) <= min(precision, 1e-6):
        return f"{name} only just wins: the probe is on the boundary, where the decision is 0."
    return (
        f"{name} wins: the decision value is {shown}, which is "
        f"{'below' if decision < 0 else 'above'} 0. The probe is {place} the margin, which runs "
        "from −1 to 1."
    )
