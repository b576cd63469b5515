"""Shapes, markers and images in pixels: what the layers draw with."""
