"""Finds the packages, which pyproject.toml cannot do while `assets/` and `data/` lie outside."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["explorer*"]), "explorer.assets", "explorer.data"])
