import pytest

from surecall.models.relevance import closeness


@pytest.mark.real_model
def test_meaning_crosses_languages_and_packing_changes_nothing():
    tools = ["Get the depth of the water", "Send an invoice"]
    [alone] = closeness(["Envoie la facture"], tools)
    packed = closeness(["Quelle est la profondeur de l'eau ?", "Envoie la facture "], tools)
    assert packed[0][0] > 0.6 > 0.3 > packed[0][1] and alone[1] > alone[0] + 0.3
    assert packed[1] == pytest.approx(alone, abs=0.03)


def test_with_no_encoder_shared_words_decide():
    [[same, other]] = closeness(["the invoices"], ["send invoice", "water depth"])
    assert same > other == 0
