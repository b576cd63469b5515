"""A parameter is declared once. Its control, flag, check, scene entry and sweep follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, Self

from explorer.core.glossary import definition
from explorer.core.row_kinds import ANY_TARGET, Targets
from explorer.core.targets import Target
from explorer.learn.ranges import Choices, LogRange, NumberRange, Values


@dataclass(frozen=True)
class Alias:
    """Another way to give a positive parameter's value, with a control and a flag of its own."""

    name: str
    title: str
    tip: str
    values: LogRange
    to_parameter: Callable[[float], float]
    from_parameter: Callable[[float], float]
    only_with: tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Parameter:
    """One declared parameter. See `parameter` for the entries."""

    name: str
    default: Any
    values: Values
    tip: str
    title: str
    label: str
    simpler: Literal["lower", "higher"] | None
    control: str
    only_with: tuple[str, tuple[str, ...]] | None
    rare: bool
    alias: Alias | None
    in_form: bool
    targets: Targets = ANY_TARGET
    title_for: tuple[type[Target], str] | None = None

    def shown_title(self, target: Target) -> str:
        kind, title = self.title_for or (Target, self.title)
        return title if isinstance(target, kind) else self.title

    def suits(self, target: Target) -> bool:
        """Whether it means anything for that target. If not, it is not shown."""
        return isinstance(target, self.targets)

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def phrase(self) -> str:
        """As a sentence names it: "k", "the metric"."""
        symbol = isinstance(self.values, NumberRange) and self.label == self.name
        return self.name if symbol else f"the {self.label}"


def parameter(
    default: Any,
    values: Values,
    tip: str,
    *,
    title: str = "",
    label: str = "",
    simpler: Literal["lower", "higher"] | None = None,
    control: str = "",
    only_with: tuple[str, tuple[str, ...]] | None = None,
    rare: bool = False,
    alias: Alias | None = None,
    in_form: bool = True,
    targets: Targets = ANY_TARGET,
    title_for: tuple[type[Target], str] | None = None,
) -> Any:
    """Declare a field of a `Learner` as a parameter.

    Args:
        default: Its value unless another is given.
        values: The values that it may take, such as `LogRange(0.001, 1000)`.
        tip: One sentence that teaches what it does, for its tooltip and for --help.
        title: Beside its control; by default the field's name.
        label: Its name on a curve, after --sweep and in sentences; by default the field's name.
        simpler: Which end gives the simpler model. A parameter that has one can be swept.
        control: The name by which a lesson step shows it, if it shares one with other fields.
        only_with: Another field, and the values of that field with which this one has an effect.
        rare: Its control is shown only while it is not at its default.
        alias: Another way to give it, such as σ for gamma.
        in_form: Its control is among the model's. Otherwise a tab or a menu has one.
        targets: The kinds of target for which it has a meaning.
        title_for: A kind of target, and the title that replaces `title` for it.
    """
    declared = Parameter(
        "", default, values, tip, title, label, simpler, control, only_with, rare, alias, in_form
    )
    declared = replace(declared, targets=targets, title_for=title_for)
    return field(default=default, metadata={"parameter": declared})


@dataclass(frozen=True)
class Parameterized:
    """A frozen dataclass whose fields are declared with `parameter`, and so are checked."""

    def __post_init__(self) -> None:
        for each in self.parameters():
            value = each.values.checked(each.name, getattr(self, each.name))
            object.__setattr__(self, each.name, value)

    @classmethod
    @cache
    def parameters(cls) -> tuple[Parameter, ...]:
        declared = sorted((f for f in fields(cls) if f.metadata), key=lambda f: bool(f.kw_only))
        return tuple(_named(f.name, f.metadata["parameter"]) for f in declared)

    def with_values(self, **values: Any) -> Self:
        return replace(self, **values)

    def json_values(self) -> dict[str, Any]:
        """By name. JSON has no infinity, so that is written as "inf"."""
        values = {each.name: getattr(self, each.name) for each in self.parameters()}
        return {
            name: "inf" if isinstance(v, float) and math.isinf(v) else v
            for name, v in values.items()
        }

    def uses(self, parameter: Parameter | Alias) -> bool:
        """Whether the parameter has an effect, given the values of the others."""
        needs = parameter.only_with
        return needs is None or getattr(self, needs[0]) in needs[1]


def _named(name: str, declared: Parameter) -> Parameter:
    words = name.replace("_", " ")
    return replace(
        declared,
        name=name,
        title=declared.title or (words.capitalize() if len(name) > 1 else name),
        label=declared.label or words,
        control=declared.control or name,
    )


def normalization(rare: bool = False) -> Any:
    """The declaration of `normalize`, which every classifier has."""
    titles = {"none": "None", "minmax": "Min-max", "zscore": "Z-score", "length": "Unit length"}
    tip = definition("normalization")
    return parameter("none", Choices(titles), tip, label="normalization", rare=rare)
