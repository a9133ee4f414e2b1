"""Small exchanges with a misbehaving model or server, over real HTTP. script.py describes a case."""

import re
from pathlib import Path

import pytest
import yaml

from surecall import ModelError, create_agent
from tests.wire import desk
from tests.wire.script import Script
from tests.wire.server import MODEL, serving

CASES = [
    case
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for case in yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
]
MARKUP = re.compile(
    r"""</?(tool_call|tool_code|function|parameter|arg_key|arg_value|think|\w+_function_call)\b|<[|｜]|[|｜]>"""
    r"""|\[/?TOOL_CALLS\]|functools\[|to=functions\.|assistantfinal|Action Input:|```tool_code|\bcall:\w+[{(]"""
    r"""|["'](arguments|parameters)["']\s*:"""
)


def invoked(agent, request):
    return agent.invoke(request)["messages"][-1].text


def streamed(agent, request):
    events = list(agent.stream(request, stream_mode=["messages", "values"]))
    shown = "".join(item[0].text for mode, item in events if mode == "messages" and item[0].type != "tool")
    assert shown == "".join(message.text for message in events[-1][1]["messages"] if message.type == "ai")
    return shown


@pytest.mark.parametrize("ask", [pytest.param(invoked, marks=pytest.mark.slow), streamed])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_agent_holds(case, ask, monkeypatch):
    runs = []
    tools = [desk.recorded(name, runs) for name in case["tools"]]
    agent, request = create_agent(f"{case['server']}:{MODEL}", tools, approve="never"), {"messages": case["say"]}
    with serving(monkeypatch) as server:
        server.respond = script = Script(case, runs)
        if "error" in case:
            with pytest.raises(ModelError, match=f"(?si){case['error']}"):
                ask(agent, request)
        else:
            check_reply(case, ask(agent, request))
    assert not script.complaints
    assert len(server.requests) <= case.get("max_requests", 10)
    if "most_runs" in case:
        assert len(set(runs)) == len(runs) <= case["most_runs"]
    else:
        assert sorted(runs) == sorted(desk.in_full(**call) for call in right_calls(case))


def right_calls(case):
    return [call for step in case.get("steps", ()) for call in step]


def check_reply(case, reply):
    assert reply.strip()
    assert case.get("quotes") or not MARKUP.search(reply)
    for pattern in case.get("answer") or [desk.marker(**call) for call in right_calls(case)]:
        assert re.search(pattern, reply, re.IGNORECASE), pattern
    for pattern in case.get("never", ()):
        assert not re.search(pattern, reply, re.IGNORECASE), pattern
