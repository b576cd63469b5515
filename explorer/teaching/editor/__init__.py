"""Writes lessons in the window, and looks for faults in them."""
