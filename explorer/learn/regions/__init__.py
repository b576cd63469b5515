"""Exact decision regions, faster than predicting every pixel."""
