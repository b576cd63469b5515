"""The scene, its edits and history, and what is derived from it."""
