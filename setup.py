"""Finds the packages, which pyproject.toml cannot do while some lie outside `explorer/`."""

from setuptools import find_packages, setup

OUTSIDE = ["explorer.assets", "explorer.data", "explorer.docs"]

setup(packages=[*find_packages(include=["explorer*"]), *OUTSIDE])
