"""The switch for the errors in large type, which the picture paints with its title."""

from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET
from explorer.ui.canvas.error_board import LARGE_ERRORS
from explorer.ui.canvas.layer import Layer, add_layers


class LargeErrors(Layer):
    name = LARGE_ERRORS
    title = "Errors in large type"
    tip = "Writes the training, cross-validated and true errors above the plot, for a lecture."
    order = 90
    rare = True
    row_kinds, targets, any_axes = ANY_ROWS, ANY_TARGET, True
    needs_model = False


add_layers(LargeErrors())
