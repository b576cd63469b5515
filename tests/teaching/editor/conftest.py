from tests.ui.window.conftest import message, replies  # noqa: F401
