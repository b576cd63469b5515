"""Prints a lesson as a PDF."""
