"""What a weak model's arguments become once they are traced. Options are matched by spelling, with no encoder."""

from datetime import date
from typing import Literal

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from surecall import tool
from surecall.guard.evidence import Evidence
from surecall.guide.grounding import ground
from surecall.guide.orders import writes_asked_for
from surecall.guide.situation import Situation
from surecall.models.relevance import closeness

TODAY = date(2030, 1, 2)  # a Wednesday
Dock = Literal["north", "south", "dry"]


@tool(writes=True)
def book_crane(day: str, time: str, tide: Literal["any", "low", "high"] = "any", escort: bool = False):
    """Book a crane."""


@tool(writes=True)
def tow(from_dock: Dock, to_dock: Dock):
    """Tow a boat between docks."""


@tool(writes=True)
def add_sailor(name: str, skills: list[str], permit_id: str = ""):
    """Add a sailor."""


@tool(writes=True)
def send_notice(body: str):
    """Send a notice to the crews."""


@tool(writes=True)
def set_lamps(quay: str, lamps: int, state: Literal["on", "off"] = "on"):
    """Set the lamps of a quay.

    Args:
        lamps: The number of lamps to light.
    """


@tool(writes=False)
def quay_status(quay: str):
    """Get the lamps of a quay."""


SPECS = [made.spec for made in (book_crane, tow, add_sailor, send_notice, set_lamps, quay_status)]


def situation(*messages):
    history = [HumanMessage(message) if isinstance(message, str) else message for message in messages]
    return Situation(Evidence(history, {spec.name: spec for spec in SPECS}), SPECS, closeness, TODAY)


def traced(made, request, **proposed):
    return ground(made.spec, proposed, situation(request)).args


@pytest.mark.parametrize(
    ("words", "proposed", "day"),
    [
        ("on 12 March", "2023-03-12", "2030-03-12"),
        ("on March 12th, 2031", "2030-12-03", "2031-03-12"),
        ("le 8 avril 2030", "2030-04-18", "2030-04-08"),
        ("le 28 décembre", "2030-12-28", "2029-12-28"),
        ("on 25/03/2030", "2030-03-26", "2030-03-25"),
        ("on 03/04/2030", "2030-04-03", "2030-04-03"),
        ("on 03/04/2030", "2030-05-05", None),
        ("après-demain", "2030-01-03", "2030-01-04"),
        ("on Friday", "2020-01-01", "2030-01-04"),
        ("vendredi dernier", "2020-01-01", "2029-12-28"),
        ("on 30 February 2030", "2030-02-28", None),
        ("for 12 tonnes", "2030-03-12", None),
    ],
)
def test_a_day_is_the_one_that_the_user_gave(words, proposed, day):
    assert traced(book_crane, f"Book a crane {words}.", day=proposed).get("day") == day


@pytest.mark.parametrize(
    ("words", "proposed", "time"),
    [
        ("à 14h30", "14:30", "14:30"),
        ("à 9 h", "9:00", "09:00"),
        ("at 3 pm", "03:00", "15:00"),
        ("at noon", "13:00", "12:00"),
        ("at 3", "15:00", "15:00"),
        ("cet après-midi", "12:00", None),
    ],
)
def test_a_time_is_the_one_that_the_user_gave(words, proposed, time):
    assert traced(book_crane, f"Book a crane {words}.", time=proposed).get("time") == time


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("at low tide, with an escort", {"tide": "low", "escort": True}),
        ("but not at low tide, and without an escort", {"tide": "any", "escort": False}),
        ("soon", {"tide": "any", "escort": False}),
    ],
)
def test_an_option_that_the_model_left_at_its_default_is_not_lost(words, options):
    assert traced(book_crane, f"Book a crane {words}.", tide="any", escort=False) == options


@pytest.mark.parametrize(
    ("request_", "docks"),
    [
        ("Tow it into south, out of north.", {"from_dock": "north", "to_dock": "south"}),
        ("Tow it from south to north.", {"from_dock": "south", "to_dock": "north"}),
        ("Tow it to south.", {"to_dock": "south"}),
    ],
)
def test_a_source_and_a_target_follow_the_prepositions(request_, docks):
    assert traced(tow, request_, from_dock="south", to_dock="north") == docks


def test_a_name_and_a_code_stay_whole_and_a_list_loses_only_what_was_made_up():
    request = "Add Ada Example, permit p-12, who can row."
    args = traced(add_sailor, request, name="Ada", skills=["row", "dive"], permit_id="12")
    assert args == {"name": "Ada Example", "skills": ["row"], "permit_id": "p-12"}


@pytest.mark.parametrize(
    ("proposed", "sent"),
    [("The quay is closed.", "The quay closes on Friday"), ("Hello, the quay closes on Friday.",) * 2],
)
def test_dictated_words_are_kept(proposed, sent):
    assert traced(send_notice, "Send a notice saying that the quay closes on Friday.", body=proposed) == {"body": sent}


def test_a_french_verb_switches_off():
    assert traced(set_lamps, "Éteins 3 lampes.", lamps=3, state="on")["state"] == "off"


def test_a_write_never_sets_the_value_that_a_lookup_found():
    looked = AIMessage("", tool_calls=[{"name": "quay_status", "args": {"quay": "Alder"}, "id": "1"}])
    known = situation("Set more lamps on Alder.", looked, ToolMessage('{"lamps": 4}', tool_call_id="1"))
    assert ground(set_lamps.spec, {"quay": "Alder", "lamps": 4}, known).missing == ["lamps"]


@pytest.mark.parametrize(
    ("order", "writes"),
    [
        ("Light 3 on Alder.", ["set_lamps"]),
        ("Could you have the boat towed to south?", ["tow"]),
        ("Book a crane, would you?", ["book_crane"]),
        ("Sell the lamps of quay Alder.", []),
        ("Has the crane been booked?", []),
    ],
)
def test_the_writes_that_an_order_asks_for(order, writes):
    assert [spec.name for spec in writes_asked_for(situation(order))] == writes
