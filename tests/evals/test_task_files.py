import pytest
from langchain_core.utils.function_calling import convert_to_openai_tool

from surecall.evals import load_tasks
from surecall.evals.tools import as_function


@pytest.mark.parametrize(
    "text", ["no", "on", "12:30", "007", "2027-01-02", "3.10", "1e3", "+33199001234", "1_000", "~"]
)
def test_yaml_traps_stay_as_typed(task_file, text):
    [task] = load_tasks(task_file(f"  - say: {text}\n    writes:\n      cancel_order:\n        order: {text}\n"))
    assert (task.say, task.writes) == ([text], [("cancel_order", {"order": text})])


def test_a_file_saved_on_windows_reads_the_same(task_file):
    path = task_file("  - say: Où ça ?\n    no_calls: yes\n")
    clean = load_tasks(path)
    path.write_text(path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert load_tasks(path) == clean
    assert clean[0].no_calls is True


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ("  - says: Hi", r"line 18 \(tasks, item 1, says\): .*Did you mean `say`"),
        ("  - say: Hi\n  - answer: x", r"line 19 \(tasks, item 2\): `say` is missing"),
        ("  - say: Hi\n    say: Ho", "line 19: `say` is given twice"),
        ("  - say: Close ticket #12", "line 18: # starts a comment"),
        ("\t- say: Hi", "line 18: .*not tabs"),
        ("  - say:\xa0Hi\n    answer: x", "no-break space"),
        ("  - say: Note: this", "line 18: .*quotes"),
        ("  - say:\n      - Note: this", "line 19 .*colon"),
        ("  - say: Hi\n    answer: (", "line 19 .*not a regular expression"),
        ('  - say: Hi\n    answer: "\\b22"', "line 19 .*backspace"),
        ("  - say: Hi\n    tools: find_orders", "line 19 .*Did you mean `find_order`"),
        ("  - say: Hi\n    writes: {cancel_order: {id: 1}}", "`id` is not a parameter of cancel_order"),
        ("  - say: Hi\n    writes: {find_order: {}}", "read-only"),
        ("  - say: Hi\n    run: cancel_order", "no code to run"),
        ("  - say: Hi\n    results: {find_order: {when: {who: x}, returns: 1}}", "`who` is not a parameter"),
        ("  - say: !!python/object/apply:os.getcwd []", "line 18: could not determine a constructor"),
        ("  - say: &a [*a]", "40 levels"),
        ("  - say: " + "[" * 500 + "]" * 500, "40 levels"),
        ("  []", "has no tasks"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named_with_its_place(task_file, tasks, message):
    with pytest.raises(ValueError, match=f"shop.yaml.*{message}"):
        load_tasks(task_file(tasks))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        ("tasks: é".encode("cp1252"), "not UTF-8"),
        (b"tools: a.yaml", "includes itself"),
        (None, "Cannot"),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, content, message):
    if content is not None:
        (tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_tasks(tmp_path / "a.yaml")


def test_results_are_found_however_an_argument_is_spelled(make_task):
    log = []
    find = as_function(make_task("").tools[0], log)
    assert find(customer=" ZOE  exemple") == find(customer="zoé") == {"order": "A-17", "total": 1250.5}
    assert find(customer="Ms Ada Example") == {"error": "Ms Ada Example has no order"}
    with pytest.raises(LookupError, match="customer=Canada"):
        find(customer="Canada")
    assert [call.failed for call in log] == [False, False, True, True]


def test_a_tasks_results_come_before_the_tools(make_task):
    find = as_function(make_task("results: {find_order: {when: {customer: Zoé}, raises: offline}}").tools[0], [])
    with pytest.raises(LookupError, match="offline"):
        find(customer="Zoé")
    assert find(customer="Zoé Exemple")["order"] == "A-17"


def test_a_declared_tool_has_its_schema(make_task):
    schema = convert_to_openai_tool(as_function(make_task("").tools[1], []))["function"]
    assert (schema["name"], schema["description"]) == ("cancel_order", "Cancel an order.")
    assert schema["parameters"]["required"] == ["order"]
    assert schema["parameters"]["properties"]["reason"] == {"type": "string", "description": "Why.", "default": ""}
