"""Lessons: their files, live figures and checked questions."""
