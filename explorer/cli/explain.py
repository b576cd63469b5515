"""`explain`: why the probe gets its prediction, for people or as JSON."""

import json
from collections.abc import Sequence
from typing import Any

from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.explain import explanation as explaining
from explorer.explain.explanation import Explanation
from explorer.explain.rows import explain_row
from explorer.explain.working import working_lines
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene

Json = dict[str, Any]


def explain(
    scene: Scene,
    as_json: bool,
    fits: Sequence[Fit] = (),
    row: int | None = None,
    progress: Progress = unwatched,
) -> str:
    """Explains the row with that number as cross-validation saw it, or else the scene's probe.

    `fits` are any that are at hand for the scene already.
    """
    fits = fit_scene(scene, tuple(fits))
    of_row: Json = {}
    if row is not None:
        explained = explain_row(fits, scene.validation, row, progress)
        explanations, fold = explained.explanations, explained.fold
        of_row = {"row": row, "fold": None if fold is None else fold.index + 1}
    elif scene.probe is not None:
        explanations = tuple(explaining.explain(fit, scene.probe, progress) for fit in fits)
    else:
        raise InputError('Say what to classify, with --at=1,2 or for documents --text "...".')
    for each in explanations:
        if each.fit.model is None:
            raise InputError(each.fit.hint)
    if not as_json:
        return "\n\n".join(
            "\n".join([each.fit.settings.summary(), *working_lines(each, scene)])
            for each in explanations
        )
    results: dict[str, Json] = {}
    for each in explanations:
        name = each.fit.settings.name
        results[f"{name} 2" if name in results else name] = _entries(each, scene)
    # The top level has every model's keys; of those that they share, the first model's.
    merged = of_row
    for entries in results.values():
        merged |= {key: value for key, value in entries.items() if key not in merged}
    return json.dumps(merged | ({"results": results} if len(results) > 1 else {}), indent=2)


def _tally(why: Explanation) -> dict[str, float]:
    return dict(zip(why.fit.class_names, why.tally.tolist(), strict=True))


def _entries(why: Explanation, scene: Scene) -> Json:
    fit = why.fit
    entries: Json = {
        "algorithm": fit.settings.name,
        "prediction": why.value if why.winner is None else fit.class_names[why.winner],
        "verdict": why.verdict or why.hint,
        "notes": list(why.notes),
    }
    if fit.classifier is not None:
        entries |= {"tie": why.tied, why.tally_key: _tally(why)}
    if why.hint:
        entries["hint"] = why.hint
    return entries | fit.problem.probe_entries(why.probe) | why.json_entries(scene)
