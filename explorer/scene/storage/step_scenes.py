"""The scene of a step in a file: where it starts from, and what it changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.scene.data_change import same_data
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.scene import Scene
from explorer.scene.storage.changes import changed_data, encode_change
from explorer.scene.storage.data import Json, convert, encode_data
from explorer.scene.storage.file import decode_scene, encode_choices, with_choices


@dataclass
class StoredScene:
    sample: str | None = None
    generate: dict[str, Any] | None = None
    data: dict[str, Any] | None = None
    from_step: int | None = None
    data_change: dict[str, Any] | None = None
    scene: dict[str, Any] = field(default_factory=dict)

    @property
    def sources(self) -> int:
        """How many starting points it names."""
        return sum(s is not None for s in (self.sample, self.generate, self.data, self.from_step))


def _starting_scene(stored: StoredScene, earlier: Sequence[Scene]) -> Scene:
    if stored.sources > 1:
        raise InputError("only one of sample, generate, data and from_step can be given.")
    if stored.sample is not None:
        return sample_scene(stored.sample)
    if stored.generate is not None:
        return generated_scene(convert(stored.generate, Recipe, "generate"))
    if stored.data is not None:
        return decode_scene(stored.scene | {"data": stored.data})
    if not earlier:
        raise InputError("the first step needs one of sample, generate, data and reuse.")
    if stored.from_step is None:
        return earlier[-1]
    if not 1 <= stored.from_step <= len(earlier):
        raise InputError(f"from_step must name an earlier step, not {stored.from_step}.")
    return earlier[stored.from_step - 1]


def decode_step_scene(stored: StoredScene, earlier: Sequence[Scene]) -> Scene:
    scene = _starting_scene(stored, earlier)
    if stored.data_change is not None:
        scene = replace(scene, data=changed_data(scene.data, stored.data_change))
    return with_choices(scene, stored.scene)


def encode_step_scene(scene: Scene, earlier: Sequence[Scene]) -> Json:
    """The scene as changes to an earlier one, or else whole, so no later default can alter it."""
    choices = encode_choices(scene)

    def changes_to(base: Scene) -> Json:
        before = encode_choices(base)
        changes = {name: value for name, value in choices.items() if value != before[name]}
        return {"scene": changes} if changes else {}

    for number in range(len(earlier), 0, -1):
        base = earlier[number - 1]
        if same_data(base.data, scene.data):
            return ({} if number == len(earlier) else {"from_step": number}) | changes_to(base)
    for number in range(len(earlier), 0, -1):
        base = earlier[number - 1]
        if change := encode_change(base.data, scene.data):
            origin = {} if number == len(earlier) else {"from_step": number}
            return origin | changes_to(base) | {"data_change": change}
    return {"scene": choices, "data": encode_data(scene.data)}
