"""Gradient descent on the hinge loss or the log loss."""
