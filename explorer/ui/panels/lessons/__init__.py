"""The lesson strip and the lesson editor."""
