"""Solvers that reach a model's optimum whatever the units of the features, and check it.

A generated script may hold these modules' source as one file. So their top-level names must all
differ, and from the rest of the program they import only what `script/solvers.py` stands in for.
"""
