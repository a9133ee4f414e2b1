import json

import pytest
import typer
from langchain_core.messages import AIMessage
from typer.testing import CliRunner

from surecall import ModelError
from surecall.cli.eval import eval_command
from surecall.evals import chart, evaluate, summarize
from surecall.testing import ScriptedModel, call

TOTAL = '  - {say: "What is the total of Zoé\'s order?", answer: 1250.5}\n'
REAL_TOOLS = '''
from pathlib import Path
from surecall import tool

def _touch(name):
    Path(__file__).with_name(name).touch()
    return "ok"

@tool(writes=False)
def check(order: str) -> str:
    """Check an order."""
    return _touch("checked")

@tool(writes=True)
async def cancel(order: str) -> str:
    """Cancel an order."""
    return _touch("cancelled")

@tool()
def archive(order: str) -> str:
    """Archive an order."""
    return _touch("archived")
'''


def test_models_side_by_side(task_file):
    usage = {"input_tokens": 30, "output_tokens": 5, "total_tokens": 35}
    right = ScriptedModel([call("find_order", customer="Zoé"), AIMessage("It is 1250.5.", usage_metadata=usage)])
    wrong = ScriptedModel([call("find_order", customer="Zoé"), "The order is A-17."])
    rows = evaluate({"right": right, "wrong": wrong}, task_file(TOTAL))
    assert [(row["model"], row["fault"]) for row in rows] == [("right", None), ("wrong", "wrong answer")]
    assert rows[1]["transcript"].splitlines()[1] == 'call: find_order(customer="Zoé")'
    best = summarize(rows)[0]
    assert [best[k] for k in ("done", "requests", "input_tokens", "output_tokens", "cost")] == [1, 2, 30, 5, None]


@pytest.mark.slow
def test_the_chart_has_a_bar_for_each_model(task_file):
    models = [ScriptedModel(["Hello."]), ScriptedModel(["Good day."])]
    rows = evaluate(models, task_file("  - {say: Hello, answer: hello}"))
    assert [bar.get_width() for bar in chart(rows).axes[0].patches] == [100, 0]


def test_messages_share_a_thread_and_tasks_do_not(task_file):
    model = ScriptedModel(["Hello.", "Goodbye.", "Hello."])
    rows = evaluate(model, task_file("  - say: [Hello, Goodbye]\n  - say: Hello"))
    assert [row["requests"] for row in rows] == [2, 1]
    assert [sum(m.type == "human" for m in request) for request in model.requests] == [1, 2, 1]


def test_an_invented_argument_is_counted(task_file):
    tools = "tools: {name: track, description: Track it., writes: false, parameters: {parcel_id: }, returns: late}\n"
    path = task_file("tasks: {say: 'Where is parcel PX-4471?'}", tools)
    models = [ScriptedModel([call("track", parcel_id=parcel), "It is late."]) for parcel in ("PX-4471", "ZK-9083")]
    assert [row["invented_arguments"] for row in evaluate(models, path)] == [0, 1]


@pytest.mark.parametrize(
    ("name", "fields", "ran", "fault", "shown"),
    [
        ("check", "", ["checked"], None, "result: ok"),
        ("check", "results: {check: late}", [], None, "result: late"),
        ("cancel", "writes: {cancel: {order: A-17}}", [], None, "result: Done."),
        ("cancel", "writes: {cancel: {order: A-17}}, run: cancel", ["cancelled"], None, "result: ok"),
        ("cancel", "results: {cancel: gone}", [], "wrong write", "result: gone"),
        ("archive", "", [], "wrong write", "note: archive is not declared read-only"),
        ("archive", "run: archive", ["archived"], None, "result: ok"),
    ],
)
def test_only_reads_and_what_a_task_allows_run_for_real(task_file, tmp_path, name, fields, ran, fault, shown):
    (tmp_path / "real.py").write_text(REAL_TOOLS)
    path = task_file(f"tasks: {{say: Please {name} order A-17., {fields}}}", "tools: real.py\n")
    [row] = evaluate(ScriptedModel([call(name, order="A-17"), "There you go."]), path)
    assert [file.name for file in tmp_path.glob("*ed")] == ran
    assert row["fault"] == fault
    assert shown in row["transcript"]


def test_a_model_that_fails_later_costs_only_that_task(task_file):
    path = task_file("  - say: Hello\n" * 3)
    rows = evaluate(ScriptedModel(["Hello.", ModelError("It is down."), "Hello."]), path)
    assert [row["fault"] for row in rows] == [None, "raised", None]


def test_a_model_that_never_answers_is_refused_before_the_others_finish(task_file):
    working = ScriptedModel(["Hello."] * 3)
    with pytest.raises(ModelError, match="down"):
        evaluate([working, ScriptedModel([ModelError("It is down.")])], task_file("  - say: Hello\n" * 3))
    assert len(working.requests) == 1


@pytest.fixture
def command(ollama, task_file):
    app = typer.Typer()
    app.command()(eval_command)
    path = task_file(TOTAL + '  - {say: "\\e[2JWhat is the total of Zoé\'s order?", answer: 99}')
    return lambda *flags: CliRunner().invoke(app, [str(path), "--model", "ollama:mock", *map(str, flags)])


def test_the_command_prints_failures_and_a_table(command):
    printed = command().stdout
    assert "ollama:mock, shop 2: wrong answer" in printed
    assert "1/2 (50%)" in printed
    assert "\x1b" not in printed


@pytest.mark.slow
def test_the_command_gives_json_and_a_chart(command, tmp_path):
    result = json.loads(command("--json", "--chart", tmp_path / "models.png").stdout)
    assert [row["done"] for row in result["rows"]] == [True, False]
    assert result["summary"][0]["input_tokens"] == 400
    assert (tmp_path / "models.png").read_bytes().startswith(b"\x89PNG")


def test_a_chart_that_cannot_be_saved_is_refused_before_any_request(command, ollama, tmp_path):
    assert "no folder" in str(command("--chart", tmp_path / "absent" / "models.png").exception)
    assert ollama.requests == []
