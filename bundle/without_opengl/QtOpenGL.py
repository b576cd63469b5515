"""Takes the place of PySide6's module in the app. pyqtgraph imports it, and uses nothing in it."""
