"""A guided model's value is kept when the request names it in other words, and only then."""

import json
from typing import Annotated, Literal

import pytest

from surecall import Model, create_agent, tool
from tests.wire.server import serving

pytestmark = pytest.mark.usefixtures("by_meaning")
THREAD = {"configurable": {"thread_id": "t"}}


@tool(writes=False)
def ferry_fare(island: str, vehicle: Literal["none", "bicycle", "truck"] = "none") -> str:
    """The price of a ferry crossing to an island."""
    return "fine"


@tool(writes=False)
def oven_temperature(oven: str, unit: Literal["celsius", "fahrenheit"] = "celsius") -> str:
    """The temperature of an oven."""
    return "fine"


@tool(writes=True)
def ship_parcel(country: Annotated[str, "An ISO code, such as FR."]) -> str:
    """Ship the parcel to a country."""
    return "fine"


@tool(writes=False)
def share_price(symbol: str) -> str:
    """The price of a company's share."""
    return "fine"


@tool(writes=False)
def count_seedlings(plant: str, bed_id: Annotated[int, "1 is the north orchard, 2 is the north terrace."] = 0) -> str:
    """Count the seedlings of a plant."""
    return "fine"


@tool(writes=True)
def close_ticket(ticket_id: str) -> str:
    """Close a ticket."""
    return "fine"


@tool(writes=False)
def tide_level(port: str = "") -> str:
    """The level of the tide."""
    return "fine"


@tool(writes=True)
def create_poster(band: str) -> str:
    """Create a poster for a band."""
    return "fine"


@pytest.fixture
def calls(monkeypatch):
    def run(tools, text, **filled):
        with serving(monkeypatch) as server:
            server.respond = lambda request: {"text": json.dumps(filled) if request.get("format") else "It is fine."}
            agent = create_agent(Model("ollama:scripted", guided=True), tools, approve="never")
            messages = agent.invoke({"messages": text})["messages"]
        return [call["args"] for message in messages for call in getattr(message, "tool_calls", ())]

    return run


@pytest.mark.parametrize(
    ("text", "guess", "kept"),
    [
        ("What does the ferry to Skarvoy cost for a lorry?", "truck", {"vehicle": "truck"}),
        ("What does the ferry to Skarvoy cost for a lorry?", "bicycle", {}),
        ("What does the ferry to Skarvoy cost for my aunt?", "truck", {}),
        ("带自行车坐渡轮去Skarvoy岛的票价是多少？", "bicycle", {"vehicle": "bicycle"}),
    ],
)
def test_an_optional_choice_is_kept_if_the_request_hints_at_it(calls, text, guess, kept):
    assert calls([ferry_fare], text, island="Skarvoy", vehicle=guess) == [{"island": "Skarvoy", **kept}]


@pytest.mark.parametrize(
    "text", ["What is the temperature of oven Bruno?", "Quelle est la température du four Bruno ?"]
)
def test_the_subject_of_a_choice_names_none_of_its_options(calls, text):
    assert calls([oven_temperature], text, oven="Bruno", unit="fahrenheit") == [{"oven": "Bruno"}]


@pytest.mark.parametrize(
    ("text", "code", "runs"),
    [
        ("Ship the parcel to Japan.", "JP", True),
        ("Ship the parcel to Germany.", "DE", True),
        ("Ship the parcel to Germany.", "GE", False),
        ("Ship the parcel.", "FR", False),
    ],
)
def test_a_standard_code_counts_for_what_it_stands_for(calls, text, code, runs):
    assert calls([ship_parcel], text, country=code) == [{"country": code}] * runs


@pytest.mark.parametrize(("symbol", "runs"), [("MSFT", True), ("AAPL", False)])
def test_a_read_takes_a_code_with_the_initial_of_a_name(calls, symbol, runs):
    made = calls([share_price], "What is the share price of Microsoft?", symbol=symbol)
    assert made == [{"symbol": symbol}] * runs


@pytest.mark.parametrize(("place", "kept"), [("on the terrace", {"bed_id": 2}), ("in the north", {})])
def test_a_legend_gives_an_identifier_with_no_lookup(calls, place, kept):
    made = calls([count_seedlings, share_price], f"How many basil seedlings are {place}?", plant="basil", bed_id=2)
    assert made == [{"plant": "basil", **kept}]


@pytest.mark.parametrize(
    ("text", "whole"),
    [("Close ticket TK-467.", "TK-467"), ("close ticket tk_467", "tk_467"), ("Close ticket 467 on TV-467.", "467")],
)
def test_the_number_of_a_code_stands_for_the_code(calls, text, whole):
    assert calls([close_ticket], text, ticket_id="467") == [{"ticket_id": whole}]


@pytest.mark.parametrize(
    ("text", "written", "kept"),
    [
        ("What is the tide level in Cork?", "Cork, Ireland, Munster, GMT", {"port": "Cork"}),
        ("What is the tide level in Ayr?", "Ayr", {"port": "Ayr"}),
        ("Quel est le niveau de la marée à Londres ?", "London", {"port": "London"}),
        ("What is the tide level, Marie?", "Paris", {}),
    ],
)
def test_a_read_keeps_the_place_that_the_user_named(calls, text, written, kept):
    assert calls([tide_level], text, port=written) == [kept]


@pytest.mark.parametrize(
    ("text", "runs"),
    [("Create a poster for Gull.", True), ("Crée un poster pour Gull.", True), ("Create a poem for Gull.", False)],
)
def test_a_request_to_compose_is_an_order_if_it_names_a_write(calls, text, runs):
    assert calls([create_poster], text, band="Gull") == [{"band": "Gull"}] * runs


def test_a_follow_up_that_names_only_a_new_state_goes_to_approval(monkeypatch):
    @tool(writes=False)
    def find_parcel(customer: str) -> dict:
        """Find a customer's parcel."""
        return {"parcel_id": "P-88"}

    @tool(writes=True)
    def update_parcel_status(parcel_id: str, status: Literal["sent", "stolen"]) -> str:
        """Change the status of a parcel."""
        return "fine"

    with serving(monkeypatch) as server:
        server.play('{"customer": "Acme"}', "It is P-88.")
        agent = create_agent(Model("ollama:scripted", guided=True), [find_parcel, update_parcel_status])
        agent.invoke({"messages": "Which parcel does Acme have?"}, THREAD)
        state = agent.invoke({"messages": "Mark it as stolen"}, THREAD)
    assert state["__interrupt__"]
    assert state["messages"][-1].tool_calls[0]["args"] == {"parcel_id": "P-88", "status": "stolen"}


@pytest.mark.parametrize(("band", "kept"), [("gull", "Gull Choir"), ("Gull Choir", "Gull Choir")])
def test_a_name_is_not_taken_from_an_address(calls, band, kept):
    assert calls([create_poster], "Create a poster for Gull Choir (gull@example.org).", band=band) == [{"band": kept}]


@pytest.mark.parametrize(("more", "kept"), [("", {}), (" that is not insured", {"insured": False})])
def test_a_switch_is_not_named_by_the_tools_own_words(calls, more, kept):
    @tool(writes=False)
    def find_plumber(town: str, insured: Annotated[bool, "Whether the plumber has cover."] = True) -> str:
        """Find a plumber."""
        return "fine"

    made = calls([find_plumber], f"Can you find a plumber in Cork{more}?", town="Cork", insured=False)
    assert made == [{"town": "Cork", **kept}]
