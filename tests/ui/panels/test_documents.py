import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from explorer.algorithms.knn.ui.nearest_documents import NearestDocuments
from explorer.algorithms.svm.ui.weightiest_terms import WeightiestPanel
from explorer.core.dataset import Column, new_dataset, strings
from explorer.scene.edits.rows import relabel
from explorer.scene.opening import blank_documents_scene, table_scene
from tests.ui.panels.scoring import click_on

WORDS = r"(?u)\b\w+\b"
TEXTS = [
    "a good good film",
    "a good cast and a good plot",
    "great fun",
    "good fun with a great cast",
    "a bad film",
    "bad bad plot and dull cast",
    "dull and bad",
    "<b>dull</b> & slow",
]
LABELS = ["a&b"] * 4 + ["<=50K"] * 4


@pytest.fixture
def app(launch):
    column = Column("text", "text", strings(TEXTS))
    return launch(table_scene(new_dataset("Reviews", [column], "class", LABELS)))


@pytest.fixture
def panel(app):
    return app.tab("documents")


@pytest.mark.parametrize(
    ("choices", "vectorizer"),
    [
        ({}, CountVectorizer(token_pattern=WORDS)),
        ({"Term weights": "tfidf"}, TfidfVectorizer(token_pattern=WORDS)),
        ({"Word n-grams": 2}, CountVectorizer(token_pattern=WORDS, ngram_range=(1, 2))),
        ({"Word n-grams": 0}, CountVectorizer(analyzer="char")),
    ],
)
def test_a_typed_sentence_lists_its_nearest_documents(app, panel, choices, vectorizer):
    for name, value in choices.items():
        app.choose(name, value)
    QTest.keyClicks(panel.sentence, "a good film")
    app.settle()
    vectors = vectorizer.fit_transform(TEXTS)
    cosines = cosine_similarity(vectorizer.transform(["a good film"]), vectors)[0]
    nearest = np.argsort(-cosines.round(12), kind="stable")[:5]
    listed = [
        (text, cosine)
        for text, _, cosine in panel.findChild(NearestDocuments).nearest.text_table().rows[1:]
    ]
    assert listed == [(TEXTS[row], f"{cosines[row]:.4f}") for row in nearest]


def test_shared_and_unseen_words_are_named(app, panel):
    app.type_into("Sentence", "good film zebra")
    assert panel.findChild(NearestDocuments).nearest.text_table().rows[1:][0][1] == "good, film"
    assert (
        "“good” 0.58 and “film” 0.29" in panel.findChild(NearestDocuments).shared.text()
    )  # 2 and 1, over root 12
    assert "zebra" in panel.notes.text()
    second = panel.findChild(NearestDocuments).nearest.visualRect(
        panel.findChild(NearestDocuments).nearest.model().index(1, 0)
    )
    click_on(app, panel.findChild(NearestDocuments).nearest.viewport(), second.center())
    assert panel.findChild(NearestDocuments).shared.text().startswith(f"Row 2: {TEXTS[1]}")
    app.type_into("Sentence", "zebra")
    assert "None of these terms" in panel.notes.text()
    assert not panel.findChild(NearestDocuments).nearest.isVisible()


def test_two_typed_terms_become_the_axes(app, qtbot):
    app.choose("Axes", False)
    app.type_into("x term", "Good")
    app.type_into("y term", "bad")
    counts = [[text.split().count(term) for term in ("good", "bad")] for text in TEXTS]
    assert app.store.positions.tolist() == counts
    app.type_into("x term", "bad")
    assert app.control("y term").text() == "good"
    with qtbot.waitSignal(app.store.told):
        app.type_into("x term", "zebra")
    assert app.control("x term").text() == "bad"


def test_the_terms_first_offered_stay_when_documents_are_relabelled(app):
    app.choose("Axes", False)
    terms = app.store.fit.problem.axis_names
    app.store.edit("Relabel", lambda scene: relabel(scene, np.arange(4, 7), 0))
    app.store.edit("Relabel", lambda scene: relabel(scene, np.arange(2), 1))
    app.settle()
    assert app.store.fit.problem.axis_names == terms


def test_a_linear_svm_shows_its_weightiest_terms_and_support_vectors(app, panel):
    app.menu("svm")
    vectorizer = CountVectorizer(token_pattern=WORDS)
    svm = SVC(kernel="linear").fit(normalize(vectorizer.fit_transform(TEXTS)).toarray(), LABELS)
    weights, terms = svm.coef_[0], vectorizer.get_feature_names_out()
    lines = panel.findChild(WeightiestPanel).table.text_table().rows[1:]
    for line, name, pull in ((lines[0], "<=50K", -weights), (lines[5], "a&b", weights)):
        assert line[0] == f"{name}: {terms[pull.argmax()]}"
        assert float(line[1]) == pytest.approx(pull.max(), abs=0.003)
    support = sorted(svm.support_)
    assert [
        text for text, _ in panel.findChild(WeightiestPanel).documents.text_table().rows[1:]
    ] == [TEXTS[i] for i in support]
    app.push("Select them all")
    assert app.store.selected_rows().tolist() == support


def test_pairs_of_words_show_their_pointwise_mutual_information(app, panel):
    app.push("Are terms independent?")
    assert "No two words share 5 documents" in panel.pairs.sentence.text()
    app.type_into("Fewest shared documents value", "2")
    # Both words are in the same 2 of the 8 documents: log2(2 * 8 / (2 * 2)).
    assert panel.pairs.table.text_table().rows[1:][0][:3] == ["fun, great", "2", "2.00"]
    assert "shuffled" in panel.pairs.sentence.text()


def test_many_selected_documents_leave_room_for_the_terms(app, panel):
    app.push("Term-document table")
    for count in (2, 5, 8):
        app.store.select(np.arange(count))
        app.settle()
        assert panel.table.table.columnWidth(0) >= 60
        lines = {term: counts for term, *counts in panel.table.table.text_table().rows[1:]}
        assert lines["good"] == [str(text.split().count("good")) for text in TEXTS[:count]]


def test_documents_can_be_typed_in(launch):
    app = launch(blank_documents_scene())
    panel = app.tab("documents")
    for title in ("Term-document table", "Are terms independent?"):
        app.push(title)
    assert "no documents yet" in panel.notes.text()
    for label, text in ((1, "the cat sat"), (2, "le chat dort")):
        app.menu(f"class-{label}")
        app.type_into("Sentence", text)
        app.push("Add")
        assert panel.sentence.text() == ""
    app.type_into("k value", "1")
    app.type_into("Sentence", "le chien")
    assert panel.verdict.text().startswith("B wins")


def test_the_three_novels_read_as_in_the_textbook(launch):
    app = launch("novels")
    table = app.tab("documents").table.table
    assert table.text_table().rows[1:][1] == ["affection", "0", "115", "58", "20"]
    app.choose("Stage", "units")
    assert [line[4] for line in table.text_table().rows[1:][1:]] == ["0.8474", "0.4661", "0.2542"]
    app.choose("Stage", "products")
    assert table.text_table().rows[1:][0][2:] == ["0.0735", "0.0847", "0.5093"]
    app.choose("Stage", "similarities")
    assert table.text_table().rows[1:][1][2:] == ["1.0000", "0.9993", "0.8889"]
