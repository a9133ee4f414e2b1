from dataclasses import dataclass
from datetime import date

import pytest
from pydantic import BaseModel, Field

from surecall.testing import call
from tests.agent.shop import THREAD, answer, say


class Line(BaseModel):
    item: str
    count: int = Field(ge=0)


class Delivery(BaseModel):
    day: date
    lines: list[Line]


@dataclass
class Count:
    count: int


@pytest.mark.parametrize(
    ("form", "reply", "value"),
    [
        (Line, 'Here:\n```json\n{"item": "lamp", "count": "12"}\n```', Line(item="lamp", count=12)),
        (
            Delivery,
            '<think>{a}</think>{"day": "2031-05-02", "lines": [{"item": "lamp", "count": 12}]}',
            Delivery(day=date(2031, 5, 2), lines=[Line(item="lamp", count=12)]),
        ),
        (Count, '{"count": 12}', Count(12)),
        (list[int], '{"value": [12]}', [12]),
        ({"type": "object", "properties": {"count": {"type": "integer"}}}, '{"count": 12}', {"count": 12}),
    ],
)
def test_the_typed_answer_follows_the_tools_and_survives_a_restart(shop, tmp_path, form, reply, value):
    options = {"response_format": form, "checkpointer": tmp_path / "db"}
    state = shop.agent(call("get_stock", item="lamp"), "There are 12.", reply, **options).invoke(say("Lamps?"), THREAD)
    assert (state["structured_response"], answer(state)) == (value, "There are 12.")
    assert shop.model.offered[-1] == []
    assert shop.agent(**options).get_state(THREAD).values["structured_response"] == value


def test_invalid_json_is_asked_for_again_with_the_reason(shop):
    agent = shop.agent("None.", '{"item": "lamp", "count": -1}', '{"item": "lamp", "count": 0}', response_format=Line)
    assert agent.invoke(say("Lamps?"))["structured_response"].count == 0
    assert "was not valid" in shop.model.requests[-1][-1].text


def test_when_no_json_fits_there_is_none(shop):
    state = shop.agent(*["No idea."] * 5, response_format=Line).invoke(say("Lamps?"))
    assert (state["structured_response"], state["report"]["stop"]) == (None, "gave_up")


def test_the_last_turns_value_is_not_shown_for_the_next(shop):
    agent = shop.agent("Two.", '{"count": 2}', call("order_item", item="lamp"), response_format=Count)
    assert agent.invoke(say("One and one?"), THREAD)["structured_response"] == Count(2)
    assert agent.invoke(say("Order a lamp."), THREAD)["structured_response"] is None


def test_a_question_for_the_user_is_still_reported_as_one(shop):
    state = shop.agent("Which item?", '{"count": 0}', response_format=Count).invoke(say("Count them."))
    assert state["report"]["stop"] == "asked"


def test_with_one_request_the_json_is_the_answer(shop):
    state = shop.agent('{"count": 2}', response_format=Count, max_turns=1).invoke(say("One and one?"))
    assert (state["structured_response"], answer(state)) == (Count(2), '{"count": 2}')
