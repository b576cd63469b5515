"""Shares the tabs' slow curves among the tests, many of which ask for the same ones.

A result is found by the values of all its arguments, so a window that asks for the wrong thing
still gets the wrong answer.
"""

import hashlib
import inspect
import io
from dataclasses import fields, is_dataclass

import cloudpickle

from explorer.algorithms.knn.ui import curse_tab
from explorer.ui.panels.scores import bias_variance, curve_jobs

SLOW = {
    curve_jobs: "sweep grid_scores learning_curve nested_sweep nested_grid with_true_errors",
    bias_variance: "bias_and_variance over_values over_sizes",
    curse_tab: "noise_curve",
}


class _Values(cloudpickle.Pickler):
    def reducer_override(self, value):
        if is_dataclass(type(value)):  # without what its properties have cached so far
            return type(value), tuple(getattr(value, each.name) for each in fields(value))
        return super().reducer_override(value)


def fingerprint(value):
    pickler = _Values(stream := io.BytesIO())
    pickler.fast = True  # so that it does not matter which equal parts are one object
    pickler.dump(value)
    return hashlib.sha256(stream.getvalue()).digest()


def remembering(function):
    """For a pure function that takes a `progress`."""
    results, signature = {}, inspect.signature(function)

    def remembered(*given):
        arguments = signature.bind(*given).arguments
        progress = arguments.pop("progress")
        if (key := fingerprint(arguments)) in results:
            progress(0.0)  # where a job shows its draft, or is cancelled
        else:
            results[key] = function(*given)
        return results[key]

    return remembered


def remember_curves():
    for module, names in SLOW.items():
        for name in names.split():
            setattr(module, name, remembering(getattr(module, name)))
