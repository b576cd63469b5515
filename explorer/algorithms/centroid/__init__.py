"""Nearest centroid, which on documents is Rocchio's classifier."""
