"""Marks hand-ins in the window."""
