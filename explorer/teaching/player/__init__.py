"""Plays a lesson in the window, and keeps a student's answers."""
