import pytest

from surecall.guard.evidence import Step
from surecall.guide.mentions import mentions_in
from surecall.guide.mood import mood_of
from surecall.guide.results import came_to_nothing, fields_of


@pytest.mark.parametrize(
    ("message", "mood"),
    [
        ("Which dock is the Petrel at?", "question"),
        ("Tell me the depth at dock 4.", "question"),
        ("Donne-moi la profondeur du quai 4.", "question"),
        ("I need the depth at dock 4.", "question"),
        ("Permit P-12 might be revoked. Who holds it?", "question"),
        ("Before I revoke anything, how old is P-12?", "question"),
        ("Revoke permit P-12.", "order"),
        ("Could you revoke P-12?", "order"),
        ("Peux-tu prolonger le permis P-12 ?", "order"),
        ("Ada Example est partie, retire son permis.", "order"),
        ("I need a permit revoked.", "order"),
        ("Je voudrais une grue pour demain.", "order"),
        ("on paie combien au quai 4", "question"),
        ("I moor at dock 4.", "statement"),
        ("Ada Example wants a permit.", "statement"),
    ],
)
def test_the_mood_of_a_message(message, mood):
    assert mood_of(message) == mood


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("Where is the Grey Petrel moored?", ["Grey Petrel"]),
        ("Ada Example wants permit P-12 for 3 weeks.", ["Ada Example", "P-12", "3"]),
        ("Invite Ada Example (ada@example.org).", ["Ada Example", "ada@example.org"]),
        ("Où est le bateau d'Éloi ?", ["Éloi"]),
        ("Cherche « la mouette » pour 7,5 euros.", ["la mouette", "7,5"]),
        ("Thanks. I think that is all.", []),
    ],
)
def test_what_a_message_names(message, named):
    assert [mention.text for mention in mentions_in(message)] == named


@pytest.mark.parametrize(
    ("result", "fields"),
    [
        ('{"boat": "Petrel", "berth": {"dock": 4}, "note": null}', [("dock", 4)]),
        ("dock: 4, owner: Ada", [("dock", "4"), ("owner", "Ada")]),
        ("It holds permit P-12 now", [("permit", "P-12")]),
        ("Ada", [("", "Ada")]),
    ],
)
def test_the_fields_of_a_result_leave_out_its_arguments(result, fields):
    step = Step("find_boat", {"name": "Petrel"}, result, False, False)
    assert [(field.key, field.value) for field in fields_of(step)] == fields


@pytest.mark.parametrize(
    ("result", "nothing"),
    [("unknown boat: X", True), ("Bateau introuvable", True), ("[]", True), ("No.", False), ("Nora", False)],
)
def test_a_read_may_say_in_words_that_it_found_nothing(result, nothing):
    assert came_to_nothing(Step("find_boat", {}, result, False, False)) == nothing
