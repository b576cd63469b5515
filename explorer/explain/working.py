"""The whole working for the probe, as lines for the terminal and the report."""

from explorer.core.wording import figure
from explorer.explain.explanation import Explanation
from explorer.scene.scene import Scene


def working_lines(why: Explanation, scene: Scene) -> list[str]:
    fit = why.fit
    lines = [f"Probe: {fit.problem.probe_text(why.probe)}"]
    if why.winner is None:
        return [*lines, why.hint, *why.notes]
    scores = ", ".join(
        f"{figure(score)} for {name}"
        for name, score in zip(fit.class_names, why.tally, strict=True)
    )
    lines += [f"Prediction: {fit.class_names[why.winner]}", why.verdict, *why.notes]
    lines.append(f"{why.tally_key.replace('_', ' ').capitalize()}: {scores}")
    return lines + why.text_lines(scene)
