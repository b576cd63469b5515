"""The plot, its layers and its mouse tools."""
