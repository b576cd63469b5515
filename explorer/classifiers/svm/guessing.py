"""Edits that hide the SVM while a student guesses its separator, and reveal it."""

from dataclasses import replace

from explorer.scene.scene import Scene

_SVM_ANSWER = frozenset({"regions", "margin", "support-vectors", "mistakes"})


def start_guess(scene: Scene) -> Scene:
    """Hide the SVM's answer, and lay a line across the view to be dragged."""
    x0, x1, y0, y1 = scene.view or (0.0, 1.0, 0.0, 1.0)
    across, y = (x1 - x0) / 4, (y0 + y1) / 2
    return replace(scene, guess=(x0 + across, y, x1 - across, y), layers=scene.layers - _SVM_ANSWER)


def reveal_answer(scene: Scene) -> Scene:
    return replace(scene, layers=scene.layers | _SVM_ANSWER)
