"""Controls, dialogs and base classes that the canvas and the panels share."""
