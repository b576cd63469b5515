"""The generators' distributions by other means: their definitions written out, and samples."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import multivariate_normal, qmc

from explorer.tables.generators import PLACINGS, draw_points

SHAPES = list(PLACINGS)


@lru_cache(maxsize=2)
def large_sample(recipe, size=300_000):
    """Its share of anything is within 0.0009 of the truth, at one standard deviation."""
    return draw_points(replace(recipe, size=size, seed=987_654))


def noiseless(recipe, power=11):
    """For each class, evenly spread points of its shape, before any stretch."""
    u, v = qmc.Sobol(2, seed=1).random_base2(power).T
    return [PLACINGS[recipe.shape](np.full(len(u), c), u, v) for c in range(recipe.class_count)]


def unstretched(recipe, points):
    return (points - (0, 5000)) / (1, 1000) if recipe.shape == "unequal-scales" else points


def covariance(gaussian):
    cos, sin = np.cos(np.radians(gaussian.tilt)), np.sin(np.radians(gaussian.tilt))
    turn = np.array([[cos, -sin], [sin, cos]])
    return turn @ np.diag([gaussian.along**2, gaussian.across**2]) @ turn.T


def _log_sums(logs):
    top = logs.max(axis=1, keepdims=True)
    logs -= top
    return top[:, 0] + np.log(np.exp(logs.clip(-50, out=logs), out=logs).sum(axis=1))


def log_joint(recipe, points, power=11):
    """(classes, points), before label noise. For a shape, an average of bells along it."""
    if recipe.gaussians:
        return np.array(
            [
                np.log(each.share)
                + multivariate_normal((each.x, each.y), covariance(each)).logpdf(points)
                for each in recipe.gaussians
            ]
        )
    points, variance = unstretched(recipe, points), recipe.noise**2
    logs = [
        _log_sums(points @ (own.T / variance) - (own**2).sum(axis=1) / (2 * variance))
        for own in noiseless(recipe, power)
    ]
    area = 1000 if recipe.shape == "unequal-scales" else 1
    whole = 2 * np.pi * variance * 2**power * recipe.class_count * area
    return np.array(logs) - (points**2).sum(axis=1) / (2 * variance) - np.log(whole)


def distances_to_shapes(recipe, points):
    points = unstretched(recipe, points)
    return np.array([KDTree(own).query(points)[0] for own in noiseless(recipe, 15)])
