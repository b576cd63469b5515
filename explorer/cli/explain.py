"""`explain`: why the probe gets its class, for people or as JSON."""

import json
from collections.abc import Sequence
from typing import Any

from explorer.core.errors import InputError
from explorer.explain import explanation as explaining
from explorer.explain.explanation import Explanation
from explorer.explain.working import working_lines
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene

Json = dict[str, Any]


def explain(scene: Scene, as_json: bool, fits: Sequence[Fit] = ()) -> str:
    """`fits` are any that are at hand for the scene already."""
    if scene.probe is None:
        raise InputError('Say what to classify, with --at=1,2 or for documents --text "...".')
    explanations = []
    for fit in fit_scene(scene, tuple(fits)):
        if fit.model is None:
            raise InputError(fit.hint)
        explanations.append(explaining.explain(fit, scene.probe))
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
    merged: Json = {}
    for entries in results.values():
        merged |= {key: value for key, value in entries.items() if key not in merged}
    return json.dumps(merged | ({"results": results} if len(results) > 1 else {}), indent=2)


def _tally(why: Explanation) -> dict[str, float]:
    return dict(zip(why.fit.class_names, why.tally.tolist(), strict=True))


def _entries(why: Explanation, scene: Scene) -> Json:
    fit = why.fit
    entries: Json = {
        "algorithm": fit.settings.name,
        "prediction": None if why.winner is None else fit.class_names[why.winner],
        "tie": why.tied,
        "verdict": why.verdict or why.hint,
        "notes": list(why.notes),
        why.tally_key: _tally(why),
    }
    if why.hint:
        entries["hint"] = why.hint
    return entries | fit.problem.probe_entries(why.probe) | why.json_entries(scene)
