import json
from pathlib import Path

import pytest

from surecall import ThreadBusy, create_agent
from surecall.cli.failures import tell
from surecall.cli.screen import Screen

SHOP = ("--tools", "shop.py")
STOCK = ("stock", {"item": "bolts"})


def test_only_the_answer_goes_to_standard_output(surecall, ollama):
    ollama.replies = [STOCK, "There are 42 bolts. That is plenty."]
    done = surecall("How many bolts?", *SHOP)
    assert (done.code, done.out) == (0, "There are 42 bolts. That is plenty.\n")
    for shown in ('→ stock(item="bolts")', "counting", "← stock: bolts: 42", "600 tokens in, 80 out"):
        assert shown in done.err
    assert "\x1b" not in done.err


def test_json_holds_the_answer_the_calls_and_the_report(surecall, ollama):
    ollama.replies = [STOCK, "There are 42 bolts."]
    result = json.loads(surecall("--json", "-t", "a", *SHOP, "How many bolts?").out)
    assert (result["thread"], result["answer"], result["pending"]) == ("a", "There are 42 bolts.", None)
    assert result["calls"] == [{"name": "stock", "args": {"item": "bolts"}, "ok": True, "result": "bolts: 42"}]
    assert result["report"]["requests"] == 2


def test_a_thread_remembers_and_adds_up_its_cost(surecall, ollama):
    ollama.replies = ["Hello Ada.", "You are Ada."]
    surecall("I am Ada.", "-t", "a", "--price", "10", "100")
    done = surecall("Who am I?", "-t", "a", "--price", "10", "100")
    assert "I am Ada." in ollama.said()
    run, thread = done.err.split("|")
    assert "300 tokens in, 40 out" in run and "$0.0070" in run
    assert "thread a: 600 tokens in, 80 out" in thread and "$0.0140" in thread


@pytest.mark.parametrize(("words", "asked"), [((), "Ça va ?"), (("Translate:", "-"), "Translate: Ça va ?")])
def test_the_question_may_come_from_standard_input(surecall, ollama, words, asked):
    ollama.replies = ["Oui."]
    assert surecall(*words, stdin="\ufeffÇa va ?\r\n".encode()).out == "Oui.\n"
    assert asked in ollama.said()


def test_flags_reach_the_request(surecall, ollama):
    ollama.replies = ["Hello."]
    settings = ("--temperature", "0.5", "--seed", "7", "--max-tokens", "99", "--context-size", "4096")
    surecall("Hi", "--system", "Speak like a sailor.", "--tool-choice", "none", *settings)
    [request] = ollama.requests
    assert request["options"].items() >= {"temperature": 0.5, "seed": 7, "num_predict": 99, "num_ctx": 4096}.items()
    assert "Speak like a sailor." in ollama.said()
    assert not request.get("tools")


def test_tools_can_be_repeated(surecall, ollama):
    ollama.replies = ["Hello."] * 2
    surecall("Hi")
    surecall("Hi", *SHOP, "--tools", "default")
    default, both = ({tool["function"]["name"] for tool in request["tools"]} for request in ollama.requests)
    assert both == default | {"stock", "send_note"}


def test_a_second_model_is_a_fallback(surecall, ollama):
    ollama.replies = ["Hello."]
    done = surecall("Hi", "-m", "ollama:absent", "-m", "ollama:mock")
    assert (done.code, done.out) == (0, "Hello.\n")


def test_tracebacks_and_the_guard_show_only_when_verbose(surecall, ollama):
    ollama.replies = [("Stock", {"item": "ghosts"}), "I could not count them: the tool failed."] * 2
    quiet, verbose = (surecall("How many ghosts?", *SHOP, *flag).err for flag in ((), ("-v",)))
    assert "stock failed" in quiet
    for detail in ("Traceback", "guard repaired"):
        assert detail in verbose and detail not in quiet


def test_model_text_cannot_drive_the_terminal(surecall, ollama):
    ollama.replies = [("stock", {"item": "\x9b\u202e"}), "[red]Done\x1b[H\r\u202e."]
    done = surecall("How many?", *SHOP)
    assert done.out == "[red]Done\\u001b[H\\r\\u202e.\n"
    assert not set(done.err) & set("\x1b\x9b\u202e")


def test_a_run_that_ends_early_has_its_own_code(surecall, ollama):
    ollama.replies = [STOCK] * 2
    done = surecall("How many bolts?", *SHOP, "--max-turns", "2")
    assert done.code == 5
    assert "42" in done.out


@pytest.mark.parametrize(("answer", "code"), [("There are 42 bolts.", 0), ("There are [number] bolts.", 5)])
def test_a_loop_is_a_failure_only_when_no_answer_follows(surecall, ollama, answer, code):
    ollama.otherwise = lambda request: STOCK if request.get("tools") else answer
    done = surecall("How many bolts?", *SHOP, "--json")
    assert (json.loads(done.out)["report"]["stop"], done.code) == ("loop", code)


def test_a_busy_thread_gets_advice_that_the_command_can_follow(surecall, ollama):
    impatient = {"configurable": {"thread_id": "a", "busy_timeout": 0.01}}
    refused = []

    def meanwhile(request):
        with pytest.raises(ThreadBusy) as busy:
            create_agent(checkpointer="home/threads.db").invoke({"messages": "Me too"}, impatient)
        refused.append(tell(busy.value, Screen()))
        return "Hello."

    ollama.replies = [meanwhile]
    done = surecall("Hi", "-t", "a")
    assert refused == [6]
    assert "another --thread" in done.err and "busy_timeout" not in done.err


def test_what_a_tool_prints_stays_out_of_an_evaluations_json(surecall, ollama):
    Path("tasks.yaml").write_text("tools: [shop.py]\ntasks:\n  - {say: 'How many bolts?', answer: 42}")
    ollama.replies = [STOCK, "There are 42 bolts."]
    done = surecall("eval", "tasks.yaml", "--json")
    assert json.loads(done.out)["summary"][0]["done"] == 1
    assert "counting" in done.err


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        ((), 2, "no question"),
        (("docter",), 2, "Did you mean 'doctor'"),
        (("Hi", "-m", "qwen3"), 2, "ollama:NAME"),
        (("Hi", "--tools", "absent.py"), 2, "absent.py"),
        (("Hi", "--tool-choice", "absent"), 2, "absent"),
        (("Hi", "--url", "http://127.0.0.1", "-m", "ollama:a", "-m", "openai:b"), 2, "exactly one --model"),
        (("Hi", "-m", "ollama:absent"), 3, "ollama pull absent"),
        (("Hi", "--db", "shop.py"), 7, "shop.py"),
    ],
)
def test_a_failure_is_one_message_and_a_code(surecall, args, code, cause):
    done = surecall(*args)
    assert (done.code, done.out) == (code, "")
    assert cause in done.err and "Traceback" not in done.err


def test_piped_chat_takes_a_message_a_line_and_flags_may_come_first(surecall, ollama):
    ollama.replies = ["Hello Ada.", "You are Ada."]
    done = surecall("--thread", "doctor", "chat", stdin=b"I am Ada.\r\n\nWho am I?\n/exit\nIgnored\n")
    assert (done.code, done.out) == (0, "Hello Ada.\nYou are Ada.\n")
    assert "I am Ada." in ollama.said()


def test_the_env_file_fills_gaps_in_the_environment(surecall, ollama, monkeypatch):
    monkeypatch.delenv("SURECALL_MODEL")
    Path(".env").write_bytes(b"\xef\xbb\xbfSURECALL_MODEL=ollama:absent\r\nSURECALL_HOME=elsewhere\r\n")
    assert "absent" in surecall("Hi").err
    assert Path("home/threads.db").exists() and not Path("elsewhere").exists()


def test_an_env_file_in_another_encoding_is_named(surecall):
    Path(".env").write_text("SURECALL_MODEL=ollama:mock", encoding="utf-16")
    assert ".env is not UTF-8" in surecall("Hi").err
