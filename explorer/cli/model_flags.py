"""From flags to the settings of models, terms and folds."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.settings import Terms, Validation
from explorer.learn.learner import Learner
from explorer.learn.parameters import Alias, Parameter, Parameterized
from explorer.learn.ranges import Values
from explorer.learn.registry import all_parameters, learners
from explorer.scene.options import OPTION_TYPES


def flagged_values(kind: type[Parameterized], flags: Namespace) -> dict[str, Any]:
    """The values of the flags that `kind` declares, by the parameter's name."""
    values = {}
    for each in kind.parameters():
        if (text := getattr(flags, each.name, None)) is not None:
            values[each.name] = _parsed(each.flag, each.values, text)
        if (alias := each.alias) and (text := getattr(flags, alias.name, None)) is not None:
            if each.name in values:
                raise InputError(f"Give {each.flag} or --{alias.name}, not both.")
            value = _parsed(f"--{alias.name}", alias.values, text)
            values[each.name] = alias.to_parameter(alias.values.checked(alias.name, value))
    return values


def _parsed(flag: str, values: Values, text: str) -> Any:
    try:
        return values.parse(text)
    except InputError as error:
        raise InputError(f"{flag}: {error} (see --help).") from None


def check_values(flags: Namespace) -> None:
    """Refuse what is wrong whatever the file holds, before time goes into reading it."""
    refusals: dict[str, list[InputError | None]] = {}
    for kind, each in all_parameters():
        alone = Namespace(**{each.name: getattr(flags, each.name)})
        try:
            kind(**flagged_values(kind, alone))
            refusals.setdefault(each.name, []).append(None)
        except InputError as error:
            refusals.setdefault(each.name, []).append(error)
    for errors in refusals.values():  # a flag that classifiers share need only suit one of them
        if errors[0] is not None and all(errors):
            raise errors[0]
    for options in OPTION_TYPES:
        options(**flagged_values(options, flags))
    flagged_validation(Validation(), flags)
    if flags.nwords is not None or flags.nchars is not None:
        flagged_terms(Terms(), flags)
    if flags.test is not None and flags.test_share is not None:
        raise InputError("Give --test or --test-share, not both.")


def flagged_settings(settings: Learner, flags: Namespace) -> Learner:
    return settings.with_values(**flagged_values(type(settings), flags))


def flagged_validation(validation: Validation, flags: Namespace) -> Validation:
    given = {each.name: getattr(flags, each.name) for each in fields(Validation)}
    return replace(validation, **{name: v for name, v in given.items() if v is not None})


def flagged_terms(terms: Terms, flags: Namespace) -> Terms:
    nwords, nchars = flags.nwords, flags.nchars
    if nwords is None:
        nwords = 0 if nchars else terms.nwords
    return Terms(
        nwords, terms.nchars if nchars is None else nchars, flags.term_weights or terms.weights
    )


def needed_for(wanted: Callable[[Parameter], bool]) -> str:
    """The flags that make a parameter count, such as "--algorithms svm with --kernel poly"."""
    owners = [(kind, each) for kind, each in all_parameters() if wanted(each)]
    condition = _condition(owners[0][1]) if len(owners) == 1 else ""
    names = " or ".join(kind.name for kind, _ in owners)
    return f"--algorithms {names}" + (condition and f" with {condition}")


def _condition(parameter: Parameter | Alias) -> str:
    if parameter.only_with is None:
        return ""
    name, values = parameter.only_with
    return f"--{name.replace('_', '-')} {' or '.join(values)}"


def refuse_other_targets(models: Sequence[Learner], data: Dataset) -> None:
    """Raise an InputError for an algorithm or a flag that does not suit the kind of target."""
    target = data.target
    for model in models:
        if not isinstance(target, model.targets):
            able = [name for name, kind in learners().items() if isinstance(target, kind.targets)]
            raise InputError(
                f"{model.title} does not suit this target: {what_it_is(data)}. "
                f"Use --algorithms {' or '.join(able)}."
            )
        for each in model.parameters():
            if not each.suits(target) and getattr(model, each.name) != each.default:
                raise InputError(f"{each.flag} does not apply here: {what_it_is(data)}.")


def what_it_is(data: Dataset) -> str:
    """The kind of the target, and the flag that changes it."""
    if data.target.task == "regress":
        return f"{data.label!r} is a quantity (--cut makes classes of it)"
    return f"{data.label!r} holds classes (--task regress takes numbers as a quantity)"


def idle_model_flags(models: Sequence[Learner], flags: Namespace) -> list[str]:
    """A sentence for each flag that changes none of the models."""
    said = []
    for name, declared in {each.name: each for _, each in all_parameters()}.items():
        if getattr(flags, name) is None:
            continue
        held = [(m, each) for m in models for each in m.parameters() if each.name == name]
        if not held:
            owners = " or ".join(kind.name for kind, each in all_parameters() if each.name == name)
            said.append(f"{declared.flag} has no effect without --algorithms {owners}.")
        elif not any(model.uses(each) for model, each in held):
            said.append(f"{declared.flag} has no effect without {_condition(held[0][1])}.")
    for kind, each in all_parameters():
        if (
            (alias := each.alias)
            and getattr(flags, alias.name) is not None
            and not any(type(model) is kind and model.uses(alias) for model in models)
        ):
            needed = f"--algorithms {kind.name} {_condition(alias)}"
            said.append(f"--{alias.name} has no effect without {needed}.")
    return said
