"""Edits to what is plotted and to the models."""

from collections.abc import Callable
from dataclasses import replace

from explorer.core.settings import Recipe
from explorer.core.targets import Quantity
from explorer.learn.learner import Learner
from explorer.learn.registry import default_learner, learners
from explorer.scene.edits.holdout import hold_out
from explorer.scene.opening import default_settings
from explorer.scene.scene import Scene
from explorer.scene.stages.truth import true_classes
from explorer.tables.generators import generate


def choose_axis(scene: Scene, axis: int, name: str) -> Scene:
    """Choosing the other axis's column swaps the two. Any other choice is the user's own pair.

    Choosing a quantity that is the target leaves one feature, and makes the model a curve.
    """
    names = [scene.features.x, scene.features.y]
    if isinstance(scene.data.target, Quantity):
        if name == scene.data.label:  # the target is plotted upward, against x alone
            name, axis = "", 1
        elif axis and name == names[0] and not names[1]:
            return scene
    if swaps := name == names[1 - axis]:
        names[1 - axis] = names[axis]
    names[axis] = name
    rivals = scene.features.chosen_from if swaps else ()
    return scene.with_features(replace(scene.features, x=names[0], y=names[1], chosen_from=rivals))


def choose_algorithm(scene: Scene, side: int, algorithm: str, earlier: Learner | None) -> Scene:
    """`earlier` is how that algorithm was last set. The shared settings carry over."""
    present = scene.models[side]
    if present.name == algorithm:
        return scene
    settings = earlier or default_settings(algorithm, scene.features)
    if scene.features.kind.usual_normalization is None:
        settings = settings.with_values(normalize=present.normalize)
    settings = settings.with_values(class_weights=present.class_weights)
    return scene.with_model(side, settings.for_target(scene.data.target))


def side_by_side(scene: Scene, last_settings: Callable[[str], Learner | None]) -> Scene:
    """Add the first other classifier, with its `last_settings` if it has any."""
    first = scene.models[0]
    offered = (name for name, learner in learners().items() if scene.offers(learner))
    other = next((name for name in offered if name != first.name), first.name)
    earlier = last_settings(other)
    scene = choose_algorithm(replace(scene, models=(first, first)), 1, other, earlier)
    if earlier is not None or not scene.features.kind.fills_plane:
        return scene
    return scene.with_model(1, scene.models[1].for_comparison())


def with_suitable_models(scene: Scene) -> Scene:
    """After a change of target: the default algorithm replaces one that cannot predict it."""
    usual = default_settings(default_learner().name, scene.features)
    models = (model if scene.offers(model) else usual for model in scene.models)
    return replace(scene, models=tuple(model.for_target(scene.data.target) for model in models))


def regenerate(scene: Scene, recipe: Recipe) -> Scene:
    """The classes keep the names and colours that they were given."""
    data = generate(recipe)
    if scene.recipe is not None and scene.recipe.shape == recipe.shape:
        styles = true_classes(recipe, scene.data)
        if len({style.name for style in styles}) == len(styles):
            data = replace(data, classes=styles)
    columns = tuple(column.name for column in data.columns)
    x, y = [*columns, ""][:2]
    features = replace(scene.features, x=x, y=y, columns=columns, use_all=False, chosen_from=())
    scene = replace(
        with_suitable_models(scene.with_features(features, data)), recipe=recipe, view=None
    )
    return hold_out(scene, scene.test_share) if scene.test_share else scene
