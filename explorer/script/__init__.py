"""Writes a scene as a scikit-learn script."""
