from surecall import create_agent, tool
from surecall.testing import ScriptedModel, call


@tool(writes=False)
def read_gauge(place: str) -> str:
    """Read the temperature at a place."""
    return "12 °C"


def test_a_reading_is_not_made_up_after_a_refused_call():
    script = [
        call("read_gauge", town="Oslo", floor=2),
        "It is 18.5 °C.",
        call("read_gauge", place="Oslo"),
        "It is 12 °C.",
    ]
    state = create_agent(ScriptedModel(script), [read_gauge]).invoke({"messages": "How warm is Oslo?"})
    assert state["messages"][-1].text == "It is 12 °C."
