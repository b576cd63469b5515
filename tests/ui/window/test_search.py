import re
from importlib.resources import files

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from explorer.core.glossary import glossary
from explorer.scene.stages.fit import fit_scene
from explorer.ui.widgets.ids import widgets_with_id
from explorer.ui.window.help.examples import example_of
from explorer.ui.window.help.manual import PAGES, Manual, page
from explorer.ui.window.help.results import all_results, best_matches, setting_actions
from tests.driving import wait_until

FIRST_FOUND = {
    "hinge": "Hinge loss",
    "slack variables": "Slack",
    "LOOCV": "Leave-one-out cross-validation",
    "standardize": "Z-score",
    "Standardisation": "Z-score",
    "regularised": "Regularization",
    "elbow": "Error curve",
    "nearest neighbors": "k-nearest neighbours",
    "crossvalidation": "Cross-validation",
    "k-d tree": "kd-tree",
    "tfidf": "TF-IDF",
    "Rocchio": "Nearest centroid",
    "R^2": "R²",
    "γ": "RBF kernel",
    "minkowsky": "Minkowski distance",
    "how do I plot the confusion matrix?": "Confusion matrix",
    "what is the curse of dimensionality": "Curse of dimensionality",
    "MNIST": "Images as vectors",
    "load csv": "Open…",
    "F1 score": "Precision and recall",
    "delete a point": "Erase points",
    "dark": "Dark",
    "specificity": "Sensitivity and specificity",
    "L3 norm": "Minkowski distance",
    "l1.5 distance": "Minkowski distance",
    "L1 norm": "Manhattan distance",
    "L∞": "Chebyshev distance",
    "7-NN": "kNN",
    "15NN": "kNN",
    "1-NN": "Voronoi diagram",
}


def search(app, typed):
    app.press("Ctrl+F", app.canvas)
    dialog = wait_until(QApplication.activeModalWidget)
    QTest.keyClicks(dialog.box, typed)
    return dialog


def take(app, typed, title=None):
    dialog = search(app, typed)
    for _ in range([each.title for each in dialog.found].index(title) if title else 0):
        app.press("Down", dialog.box)
    app.press("Return", dialog.box)
    app.window.activateWindow()
    wait_until(app.window.isActiveWindow)


def test_textbook_words_find_terms_commands_lessons_and_the_manual(app):
    results = all_results(app.store, app.window.menus.table, print, print)
    assert {typed: best_matches(typed, results)[0].title for typed in FIRST_FOUND} == FIRST_FOUND

    def found(typed, place):
        return next(each for each in best_matches(typed, results) if each.place.startswith(place))

    assert found("LOOCV", "Model >").verb == "Do it"
    assert found("SVM", "Lessons >").title == "8. Which line is best?"
    assert found("keeping work", "Manual >").title == "Keeping work"
    slack, again = found("slack", "View >"), found("import options", "Data")
    assert slack.verb == "Show me" and slack.text.endswith("It needs the model SVM.")
    assert not again.verb and "a table that you have opened" in again.text
    assert all("neighbour" not in each.title for each in best_matches("k-means", results))
    assert found("use all predictors", "Data").title == "Use all features"
    lines = [(each.title, each.place) for each in best_matches("support vectors", results)]
    assert lines.count(("Support vectors", "View > Layers")) == 1
    assert len(best_matches(" ", results)) == len(glossary())
    assert not any(best_matches(typed, results) for typed in ("lasso", "<(*", "z" * 100_000))


def test_show_me_keeps_the_users_work_and_can_be_undone(app):
    take(app, "standardise", "Normalize: Z-score")
    assert app.store.settings.normalize == "zscore"
    app.click((0.3, 1.6))
    scene, view, examples = app.scene, app.store.view, app.window.examples
    assert app.store.history.unsaved

    take(app, "slack")
    assert app.store.settings.name == "svm" and examples.isVisible()
    assert examples.text.text() == glossary()["slack"].text
    take(app, "voronoi", "Voronoi diagram")
    app.menu("layer-mistakes")
    app.press("Ctrl+Z", app.canvas)
    assert examples.isVisible() and "mistakes" not in app.scene.layers
    app.press("Ctrl+Z", app.canvas)
    assert (app.scene, app.store.view, examples.isVisible()) == (scene, view, False)
    assert app.store.history.unsaved and app.store.history.undo_label


def test_an_example_ends_a_lesson_only_if_the_user_agrees(app, replies):
    own, examples, player = app.scene, app.window.examples, app.teaching.player
    examples.show_term(glossary()["margin"])
    app.menu("lesson-1")
    assert not examples.isVisible()
    app.menu("skip-step")
    replies("Stay", "Leave the lesson")
    examples.show_term(glossary()["margin"])
    assert player.playing and not examples.isVisible()
    examples.show_term(glossary()["margin"])
    assert not player.playing and examples.isVisible()
    app.push("Back to my work")
    assert app.scene == own


def test_every_term_has_two_sentences_and_an_example_that_can_be_fitted():
    for name, term in glossary().items():
        assert len(re.findall(r"\.(?: |$)", term.text)) == 2, name
        scene, _ = example_of(term)
        assert all(fit.model is not None for fit in fit_scene(scene)), name


def longest_menu(window):
    def length(menu):
        return sum(each.isVisible() and not each.isSeparator() for each in menu.actions())

    return max((length(menu), menu.title()) for menu in window.menuBar().findChildren(QMenu))


def test_every_example_shows_its_term_and_no_menu_grows_long(app):
    window, store = app.window, app.store
    commands = {each.name: each for menu in window.menus.table for each in menu.actions()}
    commands |= {each.name: each for _, each in setting_actions(store)}
    drawn = set()
    for name, term in glossary().items():
        window.examples.show_term(term)
        assert term.shows and set(term.commands) <= set(commands), name
        assert longest_menu(window)[0] <= 12, (name, longest_menu(window))
        for shown in term.shows:
            if command := commands.get(shown):
                assert not command.why_absent(store.scene), (name, shown)
                in_force = (
                    command.checked() if command.checked else shown == f"tab-{store.view.tab}"
                )
                assert in_force, (name, shown)
            elif shown not in drawn:  # waiting for each chart once keeps the test short
                drawn.add(shown)
                wait_until(lambda shown=shown: height_in_sight(window, shown) > 60)


def height_in_sight(window, name):
    widgets = widgets_with_id(window, name)
    return max((each.visibleRegion().boundingRect().height() for each in widgets), default=0)


@pytest.mark.parametrize("sample", ["moons", "penguins"])
def test_the_confusion_matrix_is_seen_without_scrolling(launch, sample):
    app = launch(sample)
    grid = app.tab("scores").grid
    assert height_in_sight(app.window, "confusion-matrix") == grid.height() > 100
    app.store.choose("scores-first", "curve")
    app.settle()
    assert height_in_sight(app.window, "error-curve") == app.tab("scores").curve.chart.height()


def test_every_link_and_picture_of_the_manual_leads_somewhere():
    docs = files("explorer.docs")
    assert set(PAGES) == {each.name for each in docs.iterdir() if each.name.endswith(".md")}
    places = {*PAGES, *(heading.link for name in PAGES for heading in page(name).headings)}
    for name in PAGES:
        for link in re.findall(r'<a href="(?!https:)([^"]*)"', page(name).html):
            assert (name + link if link.startswith("#") else link) in places, (name, link)
        for picture in re.findall(r'<img src="([^"]*)"', page(name).html):
            assert docs.joinpath(picture).is_file()


def test_the_manual_follows_links_and_opens_at_a_heading_that_was_found(app):
    app.menu("manual")
    (manual,) = app.window.findChildren(Manual)
    browser = manual.browser
    assert browser.toPlainText().startswith("Using Boundary Explorer")
    picture = QTextDocument.ResourceType.ImageResource, QUrl("pictures/window.png")
    assert browser.document().resource(*picture).width() == 640
    browser.anchorClicked.emit(QUrl("files.md#images"))
    assert browser.toPlainText().startswith("Files") and browser.verticalScrollBar().value() > 0
    manual.back.click()
    assert browser.toPlainText().startswith("Using Boundary Explorer")
    app.window.activateWindow()
    wait_until(app.window.isActiveWindow)
    take(app, "keeping work")
    assert app.window.findChildren(Manual) == [manual]
    assert browser.source().fragment() == "keeping-work" and browser.verticalScrollBar().value() > 0
