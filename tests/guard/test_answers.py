import json
import random
from pathlib import Path

import pytest
import yaml
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from surecall import create_agent, tool
from surecall.calls import ToolSpec
from surecall.guard.answers import check_answer, check_sentence, hides_failure
from surecall.guard.evidence import Evidence
from surecall.guard.words import sentences
from surecall.testing import ScriptedModel

DATA = yaml.safe_load(Path(__file__).with_name("answer_cases.yaml").read_text(encoding="utf-8"))
WRITES = {name: kind == "writes" for kind, names in DATA["tools"].items() for name in names}
CHECKS = ("placeholder", "figure", "claim", "failure", "degenerate")
RIGHT = [pytest.param(case, text, id=text[:50]) for case in DATA["cases"] for text in case["right"]]
WRONG = [
    pytest.param(case, text, check, id=text[:50])
    for case in DATA["cases"]
    for check in CHECKS
    for text in case.get(check, ())
]


def as_text(result):
    return result if isinstance(result, str) else json.dumps(result)


def turn(case):
    messages = [*(turn(case["earlier"]) if "earlier" in case else ()), HumanMessage(case["question"])]
    for name, args, result in case.get("steps", ()):
        call_id, text = str(len(messages)), as_text(result)
        messages.append(AIMessage("", tool_calls=[{"name": name, "args": args, "id": call_id}]))
        messages.append(ToolMessage(text, tool_call_id=call_id, status="error" if text[:5] == "Error" else "success"))
    return messages


def as_tool(name):
    def run():
        """Never called: its results are in the history."""

    run.__name__ = name
    return run


def evidence_of(case, writes=WRITES):
    return Evidence(turn(case), {name: ToolSpec(name, "", {"properties": {}}, w) for name, w in writes.items()})


@pytest.mark.parametrize(("case", "text"), RIGHT)
def test_a_right_answer_passes(case, text):
    assert check_answer(text, evidence_of(case)) is None
    assert not hides_failure(text, evidence_of(case))


@pytest.mark.parametrize("case", DATA["cases"], ids=lambda case: case["question"][:50])
def test_right_answers_cost_the_agent_no_extra_request(case):
    """The calls are already in the history, so the only request is for the answer."""
    agent_tools = [tool(as_tool(name), writes=writes) for name, writes in WRITES.items()]
    model = ScriptedModel(case["right"])
    agent = create_agent(model, agent_tools, approve="never")
    for asked, text in enumerate(case["right"], 1):
        state = agent.invoke({"messages": turn(case)})
        assert (state["messages"][-1].text, len(model.requests)) == (text, asked)


@pytest.mark.parametrize(("case", "text", "check"), WRONG)
def test_a_wrong_answer_is_caught_whole_and_streamed(case, text, check):
    evidence, parts = evidence_of(case), sentences(text)
    fault = check_answer(text, evidence)
    streamed = (check_sentence(part, evidence, "".join(parts[:at])) for at, part in enumerate(parts))
    assert fault and fault.check == check
    assert next(filter(None, streamed)) == fault


@pytest.mark.parametrize("case", [case for case in DATA["cases"] if "steps" in case])
def test_repeating_the_results_passes(case):
    assert check_answer(" ".join(as_text(step[2]) for step in case["steps"]), evidence_of(case)) is None


@pytest.mark.parametrize(("tool", "backs"), [("dispatch", True), ("send_email", True), ("find_contact", False)])
def test_an_undeclared_tool_backs_a_claim_unless_named_as_a_read(tool, backs):
    evidence = evidence_of({"question": "Email Ada.", "steps": [[tool, {}, "ok"]]}, {tool: None})
    assert (check_answer("I have sent the email.", evidence) is None) == backs


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Have a nice day!", True),
        ("No problem, your invoice is settled.", True),
        ("Bonne journée !", True),
        ("That did not work.", False),
        ("Le paiement a échoué.", False),
        ("The daily ceiling was reached.", False),
        ("Die Zahlung ist fehlgeschlagen.", False),
    ],
)
def test_a_failed_write_must_be_admitted(text, hidden):
    case = {"question": "Pay it.", "steps": [["pay_invoice", {}, "Error: daily ceiling reached"]]}
    assert hides_failure(text, evidence_of(case)) == hidden


def test_a_failed_read_need_not_be_admitted():
    assert not hides_failure("Hello!", evidence_of({"question": "Hi", "steps": [["get_time", {}, "Error: down"]]}))


def test_a_long_result_is_searched_to_its_end():
    rows = [{"row": f"r{at}", "price": 1000 + 7 * at} for at in range(3000)]
    evidence = evidence_of({"question": "Last price?", "steps": [["list_orders", {}, rows]]})
    assert check_answer("It is $21,993.", evidence) is None
    assert check_answer("It is $21,994.", evidence).check == "figure"


def generated_answers(count, seed=0):
    """Evidence with one to three rows of readings, a right answer, and the same with its figure off by 10 to 60%."""
    readings = [
        ("temp_c", 5, 40, "It is {}°C."),
        ("humidity", 20, 60, "L'humidité est de {} %."),
        ("distance_km", 20, 2000, "It is {} km away."),
        ("price", 10, 5000, "The total is ${}."),
        ("duration_min", 20, 300, "Cela dure {} minutes."),
        ("stock", 20, 900, "There are {} in stock."),
    ]
    rng = random.Random(seed)
    for _ in range(count):
        fields = rng.sample(readings, rng.randint(1, 4))
        rows = [{name: rng.randint(low, high) for name, low, high, _ in fields} for _ in range(rng.randint(1, 3))]
        name, _, _, sentence = fields[0]
        right = rows[0][name]
        wrong = right + rng.choice((1, -1)) * max(2, round(right * rng.uniform(0.1, 0.6)))
        evidence = evidence_of({"question": "Tell me.", "steps": [["get_city", {}, rows]]})
        yield evidence, sentence.format(right), sentence.format(wrong)


def test_the_allowance_for_arithmetic_lets_few_wrong_figures_through():
    answers = list(generated_answers(1000))
    caught = sum(check_answer(wrong, evidence) is not None for evidence, _, wrong in answers)
    print(f"{caught} of {len(answers)} wrong figures caught")
    assert not any(check_answer(right, evidence) for evidence, right, _ in answers)
    assert caught >= 850


def test_no_text_makes_the_check_raise():
    pieces = (
        "1 0 12 2031 000 1.2.3 ,5 . , : h - / % € $ °C k e9 pm mars may and cent vingt I sent [ ] ` ٣ ² total about"
    )
    pieces = [*pieces.split(), " ", " ", " ", "\n", "9" * 400, " hours ", " minutes ", " km ", " million "]
    rng = random.Random(1)
    for _ in range(1500):
        question, result, text = ("".join(rng.choices(pieces, k=10)) for _ in range(3))
        fault = check_answer(text, evidence_of({"question": question, "steps": [["get_city", {}, result]]}))
        assert fault is None or fault.check in CHECKS
