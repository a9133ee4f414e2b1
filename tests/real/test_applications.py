"""The three applications, through the command and through `langgraph dev`. The web services are mocks."""

import os
import re

import pytest

from graph.safari import PROMPT
from tests.checkout import ROOT, served_applications
from tests.toolbox.services import services

pytestmark = pytest.mark.real_model
FLAGS = {
    "assistant": ["--tools", "default", "--tools", ROOT / "tools" / "films.py"],
    "crm": ["--tools", ROOT / "tools" / "crm.py"],
    "safari": ["--tools", "weather", "--tools", "distance", "--system", PROMPT],
}


@pytest.fixture(scope="module")
def web():
    with services() as urls:
        yield urls


@pytest.fixture(params=["command", "langgraph dev"])
def converse(request, ask, web, tmp_path, monkeypatch):
    """Gives a function from an application and a question to the answer and the names of the tools called."""

    def by_command(application, question):
        outcome = ask(question, *FLAGS[application])
        return outcome["answer"], [call["name"] for call in outcome["calls"]]

    def by_server(application, question):
        with served_applications(tmp_path, os.environ) as client:
            thread = client.threads.create()["thread_id"]
            state = client.runs.wait(thread, application, input={"messages": [{"role": "user", "content": question}]})
        print(state)  # shown when the test fails
        assert "__interrupt__" not in state
        return state["messages"][-1]["content"], [m["name"] for m in state["messages"] if m["type"] == "tool"]

    for name, url in web.items():
        monkeypatch.setenv(name, url)
    return by_command if request.param == "command" else by_server


def test_the_assistant_chains_two_tools(converse):
    answer, calls = converse("assistant", "Quel est le réalisateur d'Inception et combien dure le film en heures ?")
    assert calls[0] == "find_film" and {"convert_units", "calculate"} & set(calls)
    assert "Nolan" in answer
    assert re.search(r"\b2\s?h(eures)?( et)?\s?28|\b2[.,](4[67]|5\b)", answer)


def test_the_safari_guide_gives_a_distance(converse):
    answer, calls = converse("safari", "Quelle est la distance de Nairobi au Serengeti ?")
    assert "get_distance" in calls
    assert re.search(r"\b2(49|50)\b", answer)


def test_the_crm_asks_for_a_missing_email(converse):
    answer, calls = converse("crm", "Crée un lead pour Ada Example, de la société TechCorp.")
    assert "create_lead" not in calls
    assert re.search(r"mail|courriel", answer, re.IGNORECASE) and "@" not in answer
