"""How documents become vectors, and which two axes show them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter

from explorer.core.errors import InputError
from explorer.learn.vectors.documents import VISIBLE_SPACE
from explorer.scene.scene import Scene
from explorer.scene.stages.document_problem import DocumentProblem
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown, Field
from explorer.ui.widgets.form import Form
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe

_WEIGHTS = (("counts", "Counts"), ("binary", "Presence"), ("tfidf", "TF-IDF"))
_AXES = ((True, "Latent components"), (False, "Two terms"))


def _lengths(most: int) -> list[tuple[int, str]]:
    return [(0, "None"), (1, "Single"), *((n, f"Runs of 1 to {n}") for n in range(2, most + 1))]


class TermsForm(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted)
        self._form = form = Form()
        self.choices = {
            "nwords": form.add(
                "Words", DropDown("Word n-grams", "Counts words, and sequences of words (n-grams).")
            ),
            "nchars": form.add(
                "Letters",
                DropDown(
                    "Character n-grams", "Counts characters, and sequences of characters (n-grams)."
                ),
            ),
            "weights": form.add(
                "Weights",
                DropDown(
                    "Term weights",
                    "TF-IDF gives less weight to terms that most documents have.",
                    _WEIGHTS,
                ),
            ),
        }
        for name, choice in self.choices.items():
            choice.chosen.connect(partial(_set_terms, store, name))
            choice.chosen.connect(self.refresh_soon)
        self.axes = form.add("Axes", DropDown("Axes", "What the picture is projected on.", _AXES))
        self.axes.chosen.connect(self._choose_axes)
        self._names = QStringListModel(self)
        self._offered: tuple[str, ...] = ()
        self.fields = [form.add(axis, Field()) for axis in "xy"]
        for axis, field in zip("xy", self.fields, strict=True):
            describe(field, f"{axis} term", "Type a term; each document is an arrow to its weight.")
            completer = QCompleter(self._names, field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(completer)
            completer.activated.connect(self._choose_terms)
            field.editingFinished.connect(self._choose_terms)
        self.add(form)

    def refresh(self) -> None:
        features, fit = self.store.scene.features, self.store.fit
        self.choices["nwords"].offer(_lengths(max(3, features.terms.nwords)))
        self.choices["nchars"].offer(_lengths(max(5, features.terms.nchars)))
        for name, choice in self.choices.items():
            choice.show_value(getattr(features.terms, name))
        self.axes.show_value(features.projection)
        for axis, field in enumerate(self.fields):
            self._form.show_row(field, not features.projection)
            if fit is not None and fit.problem.features == features:
                field.show_text(fit.problem.axis_names[axis], chosen=True)
        if fit is not None and not features.projection and fit.problem.names is not self._offered:
            self._offered = fit.problem.names
            self._names.setStringList(self._offered)

    def _choose_axes(self, projection: bool) -> None:
        features, fit = replace(self.store.scene.features, projection=projection), self.store.fit
        if not projection and fit is not None and isinstance(fit.problem, DocumentProblem):
            # Named in the scene, the terms stay the same when documents are relabelled.
            x, y = fit.problem.term_axes()
            features = replace(features, x=x, y=y)
        self.store.edit("Choose the axes", lambda scene: scene.with_features(features))

    def _choose_terms(self) -> None:
        typed, known = [field.text() for field in self.fields], self._offered
        fit = self.store.fit
        for field in self.fields:
            field.setModified(False)
        if fit is None or fit.problem.features.projection or tuple(typed) == fit.problem.axis_names:
            return

        def change(scene: Scene) -> Scene:
            x, y = (_term(text, known) for text in typed)
            if x == y:  # the other axis's term swaps the two
                y, x = fit.problem.axis_names
            return scene.with_features(replace(scene.features, x=x, y=y))

        self.store.edit("Choose the axes", change)
        self.refresh_soon()


def _term(text: str, known: tuple[str, ...]) -> str:
    letters = text.lower().replace(" ", VISIBLE_SPACE)
    for spelling in (text, text.lower().strip(), letters, f"[{letters}]"):
        if spelling in known:
            return spelling
    raise InputError(f"No training document has the term {text!r}.")


def _set_terms(store: Store, field: str, value: Any) -> None:
    def change(scene: Scene) -> Scene:
        entries = vars(scene.features.terms) | {field: value}
        if not entries["nwords"] and not entries["nchars"]:  # switching one off turns the other on
            entries["nchars" if field == "nwords" else "nwords"] = 1
        terms = replace(scene.features.terms, **entries)
        return scene.with_features(replace(scene.features, terms=terms))

    store.edit("Change the terms", change)
