"""A scripted model makes a weak model's mistakes. Each test runs with the encoder's stored vectors, and with none."""

import json
from datetime import date, timedelta
from typing import Literal

import pytest
from langgraph.types import Command

from surecall import Model, create_agent, load_tools, tool
from tests.wire.server import card, serving

pytestmark = pytest.mark.usefixtures("either_scoring")
THREAD = {"configurable": {"thread_id": "t"}}
BOATS = {"Petrel": [{"permit_id": "P-12", "dock": 4}], "Tern": [{"permit_id": "P-31"}, {"permit_id": "P-32"}]}


def fills(**arguments):
    return json.dumps(arguments)


@pytest.fixture
def harbour(monkeypatch):
    runs = []

    @tool(writes=False)
    def find_boat(name: str) -> list:
        """Find a boat: its permit and dock."""
        runs.append(("find_boat", name))
        if name not in BOATS:
            raise LookupError(f"no boat is called {name}")
        return BOATS[name]

    @tool(writes=False)
    def water_depth(dock: int) -> str:
        """Water depth at a dock."""
        runs.append(("water_depth", dock))
        return "7.5 metres"

    @tool(writes=True)
    def cancel_permit(permit_id: str, refund: int = 0) -> str:
        """Cancel a permit."""
        runs.append(("cancel_permit", permit_id, refund))
        return "cancelled"

    @tool(writes=True)
    def book_crane(day: str, size: Literal["small", "heavy"]) -> str:
        """Book a crane."""
        runs.append(("book_crane", day, size))
        return "booked"

    class Harbour:
        def start(self, *replies, **options):
            self.runs, self.left = runs, list(replies)
            server.respond = lambda request: {"text": self.left.pop(0)}
            tools = [find_boat, water_depth, cancel_permit, book_crane]
            self.agent = create_agent(Model("ollama:scripted", guided=True), tools, **{"approve": "never"} | options)
            self.requests = server.requests
            return self

        def say(self, text):
            self.state = self.agent.invoke({"messages": text}, THREAD)
            return self.state["messages"][-1].text

    with serving(monkeypatch) as server:
        made = Harbour()
        yield made.start
        assert not made.left


def test_a_clean_run_takes_two_requests_that_share_their_system_prompt(harbour):
    run = harbour(fills(dock=4), "The water is 7.5 metres deep.")
    assert run.say("What is the water depth at dock 4?") == "The water is 7.5 metres deep."
    first, second = run.requests
    assert first["messages"][0] == second["messages"][0]
    assert "tools" not in first and list(first["format"]["properties"]) == ["dock"]
    assert run.state["report"]["interventions"] == []


def test_an_invented_argument_leads_to_a_lookup_and_then_to_the_call(harbour):
    run = harbour(fills(dock=9), "The water there is 7.5 metres deep.")
    assert "7.5" in run.say("What is the water depth where Petrel is?")
    assert run.runs == [("find_boat", "Petrel"), ("water_depth", 4)]


def test_a_write_gets_its_identifier_from_a_lookup_and_the_model_is_only_asked_for_the_answer(harbour):
    run = harbour("I cancelled it.")
    assert run.say("Cancel the permit of Petrel.") == "I cancelled it."
    assert run.runs == [("find_boat", "Petrel"), ("cancel_permit", "P-12", 0)]
    assert run.state["report"]["requests"] == len(run.requests) == 1


def test_a_read_that_failed_on_a_padded_name_is_made_with_the_name_alone(harbour):
    run = harbour(fills(name="the boat Petrel from Brest"), "Petrel has permit P-12 and is at dock 4.")
    run.say("Can you find the boat Petrel?")
    assert run.runs == [("find_boat", "the boat Petrel from Brest"), ("find_boat", "Petrel")]


def test_a_name_that_the_model_passed_over_is_read_too(harbour):
    run = harbour(json.dumps([{"name": "Tern"}]), "Petrel has P-12 at dock 4, and Tern has P-31 and P-32.")
    run.say("Can you find the boat Petrel, and can you find the boat Tern?")
    assert run.runs == [("find_boat", "Tern"), ("find_boat", "Petrel")]


def test_a_write_loses_an_invented_option(harbour):
    run = harbour(fills(permit_id="P-12", refund=50), "I cancelled it.")
    run.say("Cancel permit P-12.")
    assert run.runs == [("cancel_permit", "P-12", 0)]


@pytest.mark.parametrize("copied", ["7.5000125", "{{value}}"])
def test_a_figure_that_is_wanted_in_another_unit_is_converted(monkeypatch, copied):
    @tool(writes=False)
    def water_depth(dock: int) -> dict:
        """Water depth at a dock."""
        return {"depth_metres": 7.5000125, "year": 2019, "sounded": "2019-05-04 at 10:30"}

    with serving(monkeypatch) as server:
        server.play(fills(dock=4), fills(value=copied, from_unit="meter", to_unit="feet"), "It is 24.6 feet.")
        agent = create_agent(Model("ollama:scripted", guided=True), [water_depth, load_tools("units")])
        state = agent.invoke({"messages": "What is the water depth at dock 4, in feet?"})
    assert "7.5000125 meter to foot" in server.requests[1]["messages"][-1]["content"]
    assert [message.name for message in state["messages"] if message.type == "tool"] == ["water_depth", "convert_units"]
    assert state["messages"][-3].tool_calls[0]["args"]["value"] == "7.5000125"


def test_a_reply_that_sends_the_user_to_a_tool_leads_to_a_read(harbour):
    run = harbour("You can use `water_depth` for that.", fills(dock=4), fills(name="Petrel"), "It is 7.5 metres.")
    reply = run.say("Could she ground there at 4?")
    run.left.clear()
    assert "water_depth" not in reply and len(run.requests) > 1


def test_a_lookup_with_several_matches_is_the_users_choice(harbour):
    run = harbour(fills(permit_id="P-32"), "I cancelled it.")
    assert "P-31; P-32" in run.say("Cancel the permit of Tern.")
    assert run.state["report"]["stop"] == "asked" and run.runs == [("find_boat", "Tern")]
    run.say("P-32")
    assert run.runs[1:] == [("cancel_permit", "P-32", 0)]


def test_an_option_that_the_user_did_not_name_is_asked_for_in_french(harbour):
    run = harbour(fills(day="2020-01-01", size="small"))
    assert run.say("Réserve une crane pour demain.").startswith("Il me manque : size (small, heavy).")
    assert run.runs == []


def test_a_relative_day_is_worked_out_by_the_calendar(harbour):
    run = harbour(fills(day="2020-01-01", size="heavy"), "It is booked.")
    run.say("Book a heavy crane for tomorrow.")
    assert run.runs == [("book_crane", str(date.today() + timedelta(1)), "heavy")]


@pytest.mark.parametrize("text", ["Should I cancel permit P-12?", "Don't cancel permit P-12 yet."])
def test_a_question_or_a_refusal_never_runs_a_write_even_if_the_server_ignores_the_schema(harbour, text):
    run = harbour(*[json.dumps([{"name": "cancel_permit", "arguments": {"permit_id": "P-12"}}])] * 9)
    run.say(text)
    run.left.clear()
    assert all(name != "cancel_permit" for name, *_ in run.runs)


def test_a_guided_write_waits_for_approval_and_a_refusal_is_told(harbour):
    run = harbour(fills(permit_id="P-12"), approve="writes")
    assert run.agent.invoke({"messages": "Cancel permit P-12."}, THREAD)["__interrupt__"]
    state = run.agent.invoke(Command(resume={"decisions": [{"type": "reject"}]}), THREAD)
    assert run.runs == [] and state["messages"][-1].text == "This was not done: cancel a permit (P-12)."


@pytest.mark.parametrize("report", ["It is 9 metres deep.", 'water_depth gave {"depth": 7.5}.', ""])
def test_a_faulty_report_gives_way_to_the_results(harbour, report):
    run = harbour(fills(dock=4), report, report)
    assert run.say("What is the water depth at dock 4?") == "For 4: 7.5 metres."


def test_a_faulty_report_gets_a_second_try_with_the_results_in_plain_words(harbour):
    run = harbour(fills(name="Petrel"), "Petrel is at dock 9.", "Petrel is at dock 4.")
    assert run.say("Find the boat Petrel.") == "Petrel is at dock 4."
    assert "permit id P-12, dock 4" in run.requests[-1]["messages"][-1]["content"]


def test_a_result_that_the_report_leaves_out_is_added(harbour):
    run = harbour(fills(dock=4), "It is quite deep.")
    assert run.say("What is the water depth at dock 4?") == "It is quite deep.\nFor 4: 7.5 metres."


def test_a_failure_is_told_with_no_further_request(harbour):
    run = harbour(fills(name="Auk"))
    assert run.say("Find the boat Auk.") == "Sorry, this did not work: find a boat (Auk): no boat is called Auk."


def test_a_follow_up_goes_to_the_tool_of_the_request_before(harbour):
    run = harbour(*[reply for dock in (4, 6) for reply in (fills(dock=dock), "It is 7.5 metres.")])
    run.say("What is the water depth at dock 4?")
    run.say("And at 6?")
    assert run.runs == [("water_depth", 4), ("water_depth", 6)]


@pytest.mark.parametrize(
    ("question", "name", "tried"),
    [("Which town do I live in?", "Oslo", []), ("who wrote hamlet?", "hamlet", [("find_boat", "hamlet")])],
    ids=["a value from elsewhere", "words left over"],
)
def test_a_short_question_on_another_subject_is_answered_in_words(harbour, question, name, tried):
    run = harbour("Hello.", fills(name="Petrel"), "It is at dock 4.", fills(name=name), "That is easy.")
    run.say("Hello, I live in Oslo.")
    run.say("Find the boat Petrel.")
    assert run.say(question) == "That is easy."
    assert run.runs == [("find_boat", "Petrel"), *tried]
    assert "I live in Oslo" in json.dumps(run.requests[-1])


def test_a_follow_up_that_fails_is_told_as_a_failure(harbour):
    run = harbour(fills(name="Petrel"), "It is at dock 4.", fills(name="auk"))
    run.say("Find the boat Petrel.")
    assert "no boat is called auk" in run.say("what about auk?")


def test_a_second_try_at_a_follow_up_does_not_see_the_question_before(harbour):
    run = harbour(fills(dock=4), "It is 7.5 metres.", fills(dock=6), "It is 93 metres at 4.", "It is 7.5 metres.")
    run.say("What is the water depth at dock 4?")
    assert run.say("And at 6?") == "It is 7.5 metres."
    assert ["depth at dock 4?" in json.dumps(request) for request in run.requests[-2:]] == [True, False]


def test_a_formula_that_follows_another_is_shown_its_result(harbour):
    replies = [fills(expression="234 * 17"), "It is 3978.", fills(expression="3978 / 2"), "It is 1989."]
    run = harbour(*replies)
    run.agent = create_agent(Model("ollama:scripted", guided=True), load_tools("default"))
    run.say("Calculate 234 × 17.")
    assert run.say("And ÷ 2?") == "It is 1989."
    assert "3978" in run.requests[2]["messages"][-1]["content"]


def test_small_talk_takes_one_request_with_no_tool_in_it(harbour):
    run = harbour("Good to know.")
    assert run.say("I love the sea.") == "Good to know."
    assert "permit" not in json.dumps(run.requests)


def test_an_older_turn_that_bears_on_the_question_is_recalled(harbour):
    run = harbour(*["I see."] * 5)
    for text in ["Our shed is green.", "We like rain.", "We sing.", "We dance.", "Why is the shed like that?"]:
        run.say(text)
    prompt = run.requests[-1]["messages"][-1]["content"]
    assert "shed is green" in prompt


def test_the_budget_holds(harbour):
    run = harbour(fills(dock=4), "It is 7.5 metres.", max_turns=2)
    run.say("What is the water depth at dock 4, and where is the boat Petrel or the boat Tern?")
    assert run.state["report"]["requests"] == 2


@pytest.mark.parametrize(("order", "written"), [("Cancel its permit.", True), ("Cancel Auk's permit.", False)])
def test_a_write_takes_an_earlier_result_only_when_nothing_new_is_named(harbour, order, written):
    run = harbour(fills(name="Petrel"), "Permit P-12, dock 4.", *["Cancelled."] * written)
    run.say("Find the boat Petrel.")
    run.say(order)
    assert (("cancel_permit", "P-12", 0) in run.runs) == written


def test_an_order_with_a_condition_is_put_to_the_user(harbour):
    run = harbour(fills(permit_id="P-12"), fills(permit_id="P-12"), "I cancelled it.")
    assert run.say("Cancel permit P-12 if it has run out.").endswith("Shall I go ahead?") and not run.runs
    run.say("Yes.")
    assert run.runs == [("cancel_permit", "P-12", 0)]


def test_a_further_write_needs_a_value_of_its_own(harbour):
    arguments = [{"permit_id": "P-12", "refund": 20}, {"permit_id": "P-12"}, {"permit_id": "P-31"}]
    run = harbour(json.dumps(arguments), "I cancelled both.")
    run.say("Cancel permit P-12 with a refund of 20, and P-31.")
    assert run.runs == [("cancel_permit", "P-12", 20), ("cancel_permit", "P-31", 0)]


@pytest.mark.parametrize(
    ("order", "cancelled"), [("cancel the fishing permit", ["P-2"]), ("cancel the diving permit", [])]
)
def test_an_identifier_comes_from_the_record_of_a_list_that_the_user_described(monkeypatch, order, cancelled):
    runs = []

    @tool(writes=False)
    def list_permits() -> list:
        """List the permits."""
        return [{"id": "P-1", "kind": "night mooring"}, {"id": "P-2", "kind": "fishing"}]

    @tool(writes=True)
    def cancel_permit(permit_id: str) -> None:
        """Cancel a permit."""
        runs.append(permit_id)

    with serving(monkeypatch) as server:
        server.respond = lambda request: {"text": fills(permit_id="P-9")}
        agent = create_agent(Model("ollama:scripted", guided=True), [list_permits, cancel_permit], approve="never")
        reply = agent.invoke({"messages": order})["messages"][-1].text
    assert runs == cancelled and (bool(cancelled) or "P-1" in reply)


@pytest.mark.parametrize(("order", "action"), [("stop the bilge pump", "Stop"), ("start the lower deck pump", "Start")])
def test_a_listed_thing_is_picked_out_by_one_value_and_the_opposite_action_is_not_offered(monkeypatch, order, action):
    runs = []

    @tool(writes=True)
    def start_pump(name: str = "", deck: str = "", note: str = "") -> None:
        """Start a pump."""
        runs.append(("Start", name, deck, note))

    @tool(writes=True)
    def stop_pump(name: str = "", deck: str = "", note: str = "") -> None:
        """Stop a pump."""
        runs.append(("Stop", name, deck, note))

    prompt = "- name: Bilge Pump\n  deck: Lower deck\n- name: Fuel Pump\n  deck: Engine room"
    with serving(monkeypatch) as server:
        server.play("Done.")
        model = Model("ollama:scripted", guided=True)
        create_agent(model, [start_pump, stop_pump], system_prompt=prompt, approve="never").invoke({"messages": order})
    assert runs == [(action, "Bilge Pump", "", "")]
    assert len(server.requests) == 1  # the call left nothing to choose


@pytest.mark.parametrize("provider", ["ollama", "openai"])
@pytest.mark.parametrize("thinking", [None, True])
def test_a_guided_model_thinks_only_when_told_to_and_then_has_room_for_it(monkeypatch, provider, thinking):
    with serving(monkeypatch) as server:
        server.cards["scripted"] = card(["completion", "tools", "thinking"])
        server.play("Good to know.")
        model = Model(f"{provider}:scripted", guided=True, thinking=thinking)
        create_agent(model, load_tools("default")).invoke({"messages": "I love the sea."})
    [sent] = server.requests
    thinks = sent["think"] if provider == "ollama" else sent["chat_template_kwargs"]["enable_thinking"]
    cap = sent["options"]["num_predict"] if provider == "ollama" else sent.get("max_tokens")
    assert thinks is bool(thinking) and (cap in (None, 4096)) is bool(thinking)


def guided(monkeypatch, tools, text, *replies):
    with serving(monkeypatch) as server:
        server.play(*replies)
        agent = create_agent(Model("ollama:scripted", guided=True), tools, approve="never")
        return agent.invoke({"messages": text}), server.requests


def test_a_text_that_was_copied_in_part_is_offered_whole(monkeypatch):
    @tool(writes=True)
    def order_supplies(item: str) -> None:
        """Order supplies."""

    replies = fills(item="rope"), fills(item="tarred rope"), "Ordered."
    state, requests = guided(monkeypatch, [order_supplies], "Order tarred rope", *replies)
    assert requests[1]["format"]["properties"]["item"]["enum"] == ["tarred rope", "rope"]
    assert [write["args"] for write in state["report"]["writes"]] == [{"item": "tarred rope"}]


def test_a_write_with_the_same_option_on_both_sides_does_not_run(monkeypatch):
    @tool(writes=True)
    def move_cargo(source: Literal["hold", "quay"], goal: Literal["hold", "quay"]) -> None:
        """Move the cargo."""

    state, _ = guided(monkeypatch, [move_cargo], "Move the cargo to the quay", fills(source="quay", goal="quay"))
    assert state["report"]["stop"] == "asked" and not state["report"]["writes"]


@pytest.mark.parametrize(("guess", "runs"), [("food", True), ("transport", False)])
def test_a_guessed_option_counts_if_it_is_also_the_closest_in_meaning(monkeypatch, by_meaning, guess, runs):
    @tool(writes=True)
    def file_expense(amount: int, kind: Literal["food", "transport", "tools"]) -> None:
        """File an expense."""

    replies = [fills(amount=64, kind=guess), *["Filed."] * runs]
    state, _ = guided(monkeypatch, [file_expense], "File an expense of 64 for the lunch", *replies)
    assert [write["args"] for write in state["report"]["writes"]] == [{"amount": 64, "kind": "food"}] * runs


def test_an_id_is_linked_when_its_value_says_what_it_is(monkeypatch):
    @tool(writes=False)
    def list_equipment() -> list:
        """List the equipment."""
        return [{"id": "winch-4", "place": "stern"}, {"id": "winch-9", "place": "bow"}]

    @tool(writes=True)
    def stop_winch(winch_id: str) -> None:
        """Stop a winch."""

    state, _ = guided(monkeypatch, [list_equipment, stop_winch], "Stop the bow winch", "Stopped.")
    assert [write["args"] for write in state["report"]["writes"]] == [{"winch_id": "winch-9"}]


@pytest.mark.parametrize("is_found", [True, False])
def test_a_question_goes_to_the_search_when_the_read_that_was_picked_over_it_fails(monkeypatch, is_found):
    @tool(writes=False)
    def search_logbooks(query: str) -> list:
        """Search the logbooks."""
        return [{"text": "Petrel left at dawn."}] if is_found else []

    @tool(writes=False)
    def read_logbook(title: str) -> str:
        """Read the logbooks."""
        raise LookupError(f"no logbook is called {title}")

    with serving(monkeypatch) as server:
        picked = json.dumps({"name": "read_logbook", "arguments": {"title": "Petrel"}})
        server.play(picked, fills(query="Petrel"), *["Petrel left at dawn."] * is_found)
        agent = create_agent(Model("ollama:scripted", guided=True), [search_logbooks, read_logbook])
        state = agent.invoke({"messages": "According to the logbooks, when did Petrel leave?"})
    assert [one.name for one in state["messages"] if one.type == "tool"] == ["read_logbook", "search_logbooks"]
    answer = state["messages"][-1].text
    assert answer == "Petrel left at dawn." if is_found else "no logbook is called Petrel" in answer
