from langchain_core.messages import ToolMessage

from surecall import create_agent
from surecall.testing import ScriptedModel, call
from surecall.toolbox import named
from tools.films import find_film


def test_a_film_and_its_duration_in_hours(serve):
    serve()
    answer = "Inception est de Christopher Nolan et dure 2 h 28."
    convert = call("convert_units", value=148, from_unit="minutes", to_unit="heures")
    model = ScriptedModel([call("find_film", title="Inception"), convert, answer])
    agent = create_agent(model, [*named("default"), find_film])
    messages = agent.invoke({"messages": "Qui a réalisé Inception, et combien dure-t-il en heures ?"})["messages"]
    film, duration = (message.content for message in messages if isinstance(message, ToolMessage))
    assert "Christopher Nolan" in film
    assert (duration, messages[-1].content) == ("2 h 28", answer)
