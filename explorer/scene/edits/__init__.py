"""Edits: functions from a scene to a new scene."""
