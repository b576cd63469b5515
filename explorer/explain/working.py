"""The whole working for the probe, as lines for the terminal and the report."""

from explorer.core.wording import figure
from explorer.explain.explanation import Explanation
from explorer.scene.scene import Scene


def working_lines(why: Explanation, scene: Scene) -> list[str]:
    fit = why.fit
    lines = [f"Probe: {fit.problem.probe_text(why.probe)}"]
    if not why.prediction_text:
        return [*lines, why.hint, *why.notes]
    scores = ", ".join(
        f"{figure(score)} for {name}"
        for name, score in zip(fit.class_names, why.tally, strict=True)
    )
    lines += [f"Prediction: {why.prediction_text}", why.verdict, *why.notes]
    if scores:
        lines.append(f"{why.tally_key.replace('_', ' ').capitalize()}: {scores}")
    return lines + why.text_lines(scene)
