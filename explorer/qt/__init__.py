"""What the canvas and the panels share: store, workers, theme and widgets."""
