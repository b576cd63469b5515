"""The distribution behind generated points, and how far a model falls short of it."""
