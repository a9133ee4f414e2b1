import random

import pytest

from surecall.guard.figures import numbers_in
from surecall.guard.language import language_of
from surecall.guard.words import fold, sentences


def test_folding_drops_case_accents_and_typography():
    assert fold("L’ÉTÉ\u202fà Straße, Cœur") == "l'ete a strasse, coeur"


@pytest.mark.parametrize(
    "parts",
    [
        ["It is 3.5 km. ", "Go!"],
        ["Dr. Ada J. Example came, e.g. Monday. ", "M. Exemple aussi."],
        ["Steps:\n", "1. Mix.\n\n", "2. Bake at 180°C. ", "Serve."],
        ["Il a dit « oui. » ", "Vraiment ? ", "Oui."],
        ["It is 17. ", "See example.org."],
        ["晴れです。", "暑い。"],
        [],
    ],
)
def test_sentences(parts):
    assert sentences("".join(parts)) == parts


def test_sentences_join_back_and_stay_put_as_the_text_grows():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices([*'..!?  \n\r»"*1aA。', "Dr", "Yes"], k=30))
        whole = sentences(text)
        assert "".join(whole) == text
        for end in range(len(text)):
            final = sentences(text[:end])[:-1]
            assert whole[: len(final)] == final


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["Quelle heure est-il ?"], "fr"),
        (["Et à Marseille ?"], "fr"),
        (["Who directed Le Phare?"], "en"),
        (["Weather in Orléans"], "en"),
        (["ada@example.org", "Crée un prospect."], "fr"),
        (["la.de@example.org"], "en"),
        (["¿Qué hora es en la ciudad?"], "other"),
        (["Wie ist das Wetter in Berlin?"], "other"),
        (["东京现在几点"], "other"),
        ([], "en"),
    ],
)
def test_language(texts, language):
    assert language_of(*texts) == language


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1 234,5 € or $1,234.50", [1234.5, 1234.5]),
        ("-3°C, then 10-15", [-3, 10, 15]),
        ("quatre-vingt-dix-sept, two hundred and five, deux cents", [97, 205, 200]),
        ("2.5 million or 3k at 440Hz", [2.5e6, 3000, 440]),
        ("2031-03-04 at 21:47", [2031, 3, 4, 21, 47]),
        ("order B-7731 on an A320", []),
    ],
)
def test_numbers_in(text, numbers):
    assert numbers_in(text) == numbers
