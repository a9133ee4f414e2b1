import json
import shlex
from pathlib import Path

import pytest

from surecall.cli.editor import line_editor

SHOP = ("--tools", "shop.py")
NOTE = {"to": "ada@example.org", "body": "hello"}


@pytest.fixture
def waiting(surecall, ollama):
    """A run on thread `a` that stopped at an approval, although its input said yes."""
    ollama.replies = [("send_note", NOTE)]
    return surecall("Send ada@example.org a note saying hello", "-t", "a", *SHOP, stdin=b"y\n")


def test_without_a_terminal_a_write_waits(surecall, waiting):
    assert (waiting.code, waiting.out) == (4, "")
    assert not Path("sent.txt").exists()
    for text in (waiting.err, surecall("threads", "pending").out, surecall("threads", "show", "a").out):
        assert '= "ada@example.org"' in text and "source: unknown" not in text
    [pending] = json.loads(surecall("threads", "pending", "--json").out)
    assert (pending["thread"], pending["calls"][0]["args"]) == ("a", NOTE)


def test_the_suggested_command_approves_once(surecall, ollama, waiting):
    ollama.replies = ["The note is sent."]
    [suggested] = (shlex.split(line)[1:] for line in waiting.err.splitlines() if "threads approve" in line)
    done, again = surecall(*suggested), surecall(*suggested)
    assert (done.code, done.out) == (0, "The note is sent.\n")
    assert again.code == 2 and "Nothing waits" in again.err
    assert Path("sent.txt").read_text() == "ada@example.org hello\n"


@pytest.mark.parametrize("policy", ["writes", "never"])
def test_a_rejection_reaches_the_model_and_nothing_runs(surecall, ollama, waiting, policy):
    ollama.replies = ["I did not send it."]
    assert surecall("threads", "reject", "a", *SHOP, "--reason", "Wrong person", "--approve", policy).code == 0
    assert "Wrong person" in ollama.said()
    assert not Path("sent.txt").exists()


@pytest.mark.parametrize(
    ("args", "cause"),
    [(("approve",), "--tools"), (("approve", *SHOP, "--request", "stale"), "stale"), (("decide", *SHOP), "terminal")],
)
def test_a_decision_that_does_not_fit_leaves_the_call_waiting(surecall, waiting, args, cause):
    done = surecall("threads", *args, "a")
    assert done.code == 2 and cause in done.err
    assert "send_note" in surecall("threads", "pending").out
    assert not Path("sent.txt").exists()


def test_a_tools_own_question_waits_and_is_no_approval(surecall, ollama):
    ollama.replies = [("stock", {"item": "paint"})]
    done = surecall("How much paint?", "-t", "a", *SHOP)
    assert done.code == 4 and "Which colour?" in done.err and "threads decide a" in done.err
    assert surecall("threads", "approve", "a", *SHOP).code == 2


def test_the_suggested_command_holds_no_password(surecall, ollama):
    ollama.replies = [("send_note", NOTE)]
    url = ollama.url.replace("//", "//ada:s3cret@")
    done = surecall("Send ada@example.org a note saying hello", *SHOP, "-m", "ollama:mock", "--url", url)
    assert "--url URL" in done.err and "s3cret" not in done.err


def test_threads_are_listed_shown_and_exported(surecall, ollama):
    ollama.replies = ["Bonjour.", ("stock", {"item": "bolts"}), "There are 42."]
    surecall("Salut", "-t", "first", "--db", "mine.db")
    surecall("How many bolts?", "-t", "second", "--db", "mine.db", *SHOP)
    assert surecall("threads", "list").out == ""
    assert surecall("threads", "list", "--db", "mine.db").out.split()[2::3] == ["second", "first"]
    assert surecall("threads", "show", "first", "--db", "mine.db").out == "user:\n  Salut\nassistant:\n  Bonjour.\n"
    exported = json.loads(surecall("threads", "export", "second", "--db", "mine.db").out)
    assert [message["role"] for message in exported["messages"]] == ["user", "assistant", "tool", "assistant"]


def test_deleting_leaves_the_text_in_no_file(surecall, ollama):
    ollama.replies = ["Noted."] * 2
    for thread, message in (("gone", "I hid it in the attic"), ("kept", "I like the cellar")):
        line_editor(remember=True).history.store_string(message)
        surecall(message, "-t", thread)
    assert surecall("threads", "delete", "gone").code == 0
    stored = b"".join(path.read_bytes() for path in Path("home").rglob("*") if path.is_file())
    assert b"attic" not in stored
    assert list(line_editor(remember=True).history.load_history_strings()) == ["I like the cellar"]
    assert "cellar" in surecall("threads", "show", "kept").out


@pytest.mark.parametrize("command", ["show", "export", "delete", "approve"])
def test_an_unknown_thread_is_named(surecall, command):
    done = surecall("threads", command, "absent")
    assert done.code == 2 and "no thread 'absent'" in done.err


def test_a_mistyped_database_is_not_created(surecall):
    assert surecall("threads", "list", "--db", "typo.db").code == 2
    assert not Path("typo.db").exists()
