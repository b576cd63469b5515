"""All that the search can find: terms, commands, settings and the manual's headings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from explorer.core.glossary import Term, glossary
from explorer.core.matching import Wording, scores
from explorer.learn.parameters import Parameter
from explorer.learn.ranges import Choices
from explorer.learn.registry import all_parameters
from explorer.ui.actions import Action, Menu
from explorer.ui.state.store import Store
from explorer.ui.widgets.keys import key_name
from explorer.ui.window.help.manual import USERS_PAGES, page

SHOW_ME, DO_IT = "Show me", "Do it"
GLOSSARY = "Glossary"
_MOST_RESULTS = 30
_RELATED = 0.85  # a command scores this share of the score of a term that names it


@dataclass(frozen=True)
class Result:
    """One line of the search.

    Attributes:
        place: Where it is found without the search, such as "Data > Samples".
        text: What it is, and what it needs if it cannot be used at present.
        verb: The label of the button that calls `run`, or "" if nothing can be done.
        weight: Its share of its score, so that of equal matches the more useful comes first.
        terms: The ids of the terms by whose names it is found too.
    """

    title: str
    place: str
    text: str
    verb: str
    run: Callable[[], object]
    wording: Wording
    weight: float = 1.0
    terms: tuple[str, ...] = ()


def term_results(show: Callable[[Term], None]) -> Iterator[Result]:
    for name, term in sorted(glossary().items(), key=lambda each: each[1].title.casefold()):
        text = f"{term.text}\n\nRelated words: {', '.join(term.also)}."
        wording = Wording.of(term.title, term.also, term.text)
        yield Result(term.title, GLOSSARY, text, SHOW_ME, partial(show, term), wording, 1, (name,))


def manual_results(show: Callable[[str], None]) -> Iterator[Result]:
    for name in USERS_PAGES:
        headings = page(name).headings
        for each in headings:
            place, wording = (
                f"Manual > {headings[0].title}",
                Wording.of(each.title, (), each.opening),
            )
            yield Result(
                each.title, place, each.opening, "Read it", partial(show, each.link), wording, 0.7
            )


def placed_actions(menu: Menu, above: str = "") -> Iterator[tuple[str, Action]]:
    """Each entry, after the path of its menu."""
    path = above + menu.title.replace("&", "")
    for entry in menu.entries:
        if isinstance(entry, Menu):
            yield from placed_actions(entry, f"{path} > ")
        elif entry is not None:
            yield path, entry


def setting_actions(store: Store) -> Iterator[tuple[str, Action]]:
    """A command for each choice among the models' controls, such as "Normalize: Z-score"."""

    def command(parameter: Parameter, value: str, title: str) -> Action:
        name = parameter.name
        owners = [kind for kind, each in all_parameters() if each.name == name]

        def needs() -> str:
            if type(store.settings) not in owners:
                return f"It needs the model {' or '.join(kind.title for kind in owners)}."
            kind = store.scene.features.kind
            unfit = name == "normalize" and value not in kind.normalizations
            return f"It does not suit {kind.noun}s." if unfit else ""

        return Action(
            f"set-{name}-{value}",
            f"{parameter.title}: {title}",
            lambda: store.tune(f"Change {parameter.phrase}", **{name: value}),
            tip=parameter.tip,
            checked=lambda: getattr(store.settings, name, None) == value,
            enabled=lambda: store.view.shows(parameter.control),
            needs=needs,
            targets=parameter.targets,
        )

    for each in {each.name: each for _, each in all_parameters()}.values():
        if each.in_form and isinstance(each.values, Choices):
            for value, title in each.values.titles.items():
                yield "The model's controls", command(each, value, title)


def command_result(
    store: Store, place: str, action: Action, show: Callable[[Term], None]
) -> Result:
    """A command that does not apply says what it needs, and offers an example in which it does."""
    terms = glossary()
    related = [name for name, term in terms.items() if action.name in term.shows]
    related += [name for name, term in terms.items() if action.name in term.commands]
    title = action.retitled() if action.retitled else action.title.replace("&", "")
    need, verb, run = action.why_absent(store.scene), DO_IT, action.run
    if need and related:
        verb, run = SHOW_ME, partial(show, terms[related[0]])
    elif need:
        verb = ""
    elif not action.enabled():
        need, verb = "It has nothing to work on at present.", ""
    elif action.checked and action.checked():
        need = "It is on at present."
    if action.keys:
        place += f"  ({key_name(action.keys[0])})"
    wording = Wording.of(title, action.also, f"{action.tip} {place}")
    text = "\n\n".join(filter(None, (action.tip, need)))
    weight = 0.97 if verb == DO_IT else 0.8
    return Result(title, place, text, verb, run, wording, weight, tuple(related))


def _has_title(action: Action) -> bool:
    return action.retitled is None or bool(action.retitled())


def all_results(
    store: Store,
    menus: Sequence[Menu],
    show_term: Callable[[Term], None],
    show_page: Callable[[str], None],
) -> list[Result]:
    """As they stand for the store's present scene."""
    commands = [*setting_actions(store), *(each for menu in menus for each in placed_actions(menu))]
    return [
        *term_results(show_term),
        *(command_result(store, *each, show_term) for each in commands if _has_title(each[1])),
        *manual_results(show_page),
    ]


def best_matches(typed: str, results: Sequence[Result]) -> list[Result]:
    """The best first. With nothing typed, the whole glossary."""
    if not typed.strip():
        return [each for each in results if each.place == GLOSSARY]
    own = list(zip(results, scores(typed, [each.wording for each in results]), strict=True))
    of_term = {each.terms[0]: score for each, score in own if each.place == GLOSSARY}

    def rank(result: Result, score: float) -> tuple[float, float]:
        related = (_RELATED * of_term[name] for name in result.terms)
        return result.weight * max([score, *related]), score

    ranked = sorted(((rank(*each), each[0]) for each in own), key=itemgetter(0), reverse=True)
    (best, _), _ = ranked[0]
    found: dict[tuple[str, str], Result] = {}  # a layer may have a twin for regression
    for (score, _), each in ranked[:_MOST_RESULTS]:
        if score > best / 3:
            found.setdefault((each.title, each.place), each)
    return list(found.values())
