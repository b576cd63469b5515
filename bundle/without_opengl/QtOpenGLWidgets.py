"""Takes the place of PySide6's module in the app, which never draws with OpenGL."""


class QOpenGLWidget:
    """pyqtgraph derives classes from this, and asks whether a widget is one."""
