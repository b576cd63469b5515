"""From flags to the settings of models, terms and folds."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from explorer.core.errors import InputError
from explorer.core.settings import ALGORITHMS, Settings, Svm, Terms, Validation

_KERNELS_THAT_USE = {"gamma": ("rbf", "poly"), "degree": ("poly",), "coef0": ("poly",)}


def _given(flags: Namespace, kind: type[Any]) -> dict[str, Any]:
    """The flags named after fields of `kind`."""
    values = {field.name: getattr(flags, field.name, None) for field in fields(kind)}
    given = {name: value for name, value in values.items() if value is not None}
    if given.get("max_depth") == "none":
        given["max_depth"] = None
    return given


def check_values(flags: Namespace) -> None:
    """Refuse what is wrong whatever the file holds, before time goes into reading it."""
    for kind in (*ALGORITHMS.values(), Validation):
        kind(**_given(flags, kind))
    if flags.nwords is not None or flags.nchars is not None:
        flagged_terms(Terms(), flags)
    if flags.test is not None and flags.test_share is not None:
        raise InputError("Give --test or --test-share, not both.")


def flagged_settings(settings: Settings, flags: Namespace) -> Settings:
    return replace(settings, **_given(flags, type(settings)))


def flagged_validation(validation: Validation, flags: Namespace) -> Validation:
    return replace(validation, **_given(flags, Validation))


def flagged_terms(terms: Terms, flags: Namespace) -> Terms:
    nwords, nchars = flags.nwords, flags.nchars
    if nwords is None:
        nwords = 0 if nchars else terms.nwords
    return Terms(
        nwords, terms.nchars if nchars is None else nchars, flags.term_weights or terms.weights
    )


def idle_model_flags(models: Sequence[Settings], flags: Namespace) -> list[str]:
    """A sentence for each flag that changes none of the models."""
    said = []
    kernels = {model.kernel for model in models if isinstance(model, Svm)}
    for algorithm, kind in ALGORITHMS.items():
        for name in _given(flags, kind):
            flag = "--" + name.replace("_", "-")
            if not any(hasattr(model, name) for model in models):
                said.append(f"{flag} has no effect without --algorithms {algorithm}.")
            elif name in _KERNELS_THAT_USE and kernels.isdisjoint(_KERNELS_THAT_USE[name]):
                needed = " or ".join(_KERNELS_THAT_USE[name])
                said.append(f"{flag} has no effect without --kernel {needed}.")
    return said
