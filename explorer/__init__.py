"""Boundary Explorer."""
