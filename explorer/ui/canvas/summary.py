"""What the canvas shows, in words, for a screen reader."""

from explorer.core.wording import counted, listed
from explorer.ui.canvas.picture import Picture, score_line
from explorer.ui.widgets.text import shortened

_MOST_CLASSES = 10


def summary_of(picture: Picture) -> str:
    """It says only what is drawn, so it gives away nothing that a lesson's step hides."""
    state = picture.state
    data, (across, up) = state.scene.data, picture.axis_names
    if not len(data):
        return "A plot with no points yet."
    sizes = zip(data.classes, data.class_sizes().tolist(), strict=True) if data.classes else ()
    counts = [f"{size:,} in class {shortened(style.name, 40)}" for style, size in sizes]
    layers = [layer.title for layer in picture.drawn_layers() if layer.name in state.scene.layers]
    sentences = [
        f"A plot of {counted(len(data), 'point')}, with {across} across and {up} up"
        + (f": {listed(counts, _MOST_CLASSES)}." if counts else "."),
        f"The model is {state.scene.models[state.side].full_title()}.",
        f"Its {score_line(picture.scores)}." if picture.scores and not state.fold else "",
        f"Layers: {listed(layers)}." if layers else "",
        f"At the probe: {why.verdict}" if (why := state.explanation) and why.verdict else "",
        *picture.captions(),
    ]
    return " ".join(filter(None, sentences))
