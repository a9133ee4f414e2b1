"""The command as a real process, on pipes and on a terminal."""

import signal
import subprocess
import sys
import threading
from importlib.metadata import version
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "surecall"]
WAIT = 60
SEND = "Send ada@example.org a note saying hello"
NOTE = ("send_note", {"to": "ada@example.org", "body": "hello"})


def finished(*args):
    return subprocess.run([*COMMAND, *args], capture_output=True, text=True, input="", timeout=WAIT)


@pytest.fixture
def stalled():
    """A reply that is held back until `release` is set."""

    def reply(request):
        reply.asked.set()
        reply.release.wait(WAIT)
        return reply.then

    reply.asked, reply.release, reply.then = threading.Event(), threading.Event(), "Too late."
    yield reply
    reply.release.set()


@pytest.fixture
def terminal(ollama, monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    started = []

    def start(*args):
        started.append(pexpect.spawn(COMMAND[0], [*COMMAND[1:], *args], encoding="utf-8", timeout=WAIT))
        return started[-1]

    yield start
    for child in started:
        child.close(force=True)


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "doctor" in done.stdout and "typer" in imported
    assert not imported & {"langchain_core", "langgraph", "pydantic", "rich", "prompt_toolkit", "httpx"}


def test_version():
    assert finished("--version").stdout == f"surecall {version('surecall')}\n"


@pytest.mark.slow
def test_another_process_approves(ollama):
    ollama.replies = [NOTE, "The note is sent."]
    assert finished(SEND, "-t", "a", "--tools", "shop.py").returncode == 4
    assert finished("threads", "approve", "a", "--tools", "shop.py").stdout == "The note is sent.\n"
    assert Path("sent.txt").read_text() == "ada@example.org hello\n"


@pytest.mark.slow
def test_after_ctrl_c_the_thread_has_the_message_and_goes_on(ollama, stalled):
    ollama.replies = [stalled, "You are Ada."]
    with subprocess.Popen([*COMMAND, "I am Ada.", "-t", "a"], stderr=subprocess.PIPE, text=True) as process:
        assert stalled.asked.wait(WAIT)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=WAIT / 2)
    assert process.returncode == 130 and "Traceback" not in err
    assert finished("Who am I?", "-t", "a").stdout == "You are Ada.\n"
    assert "I am Ada." in ollama.said()


@pytest.mark.slow
def test_a_closed_pipe_is_quiet(ollama):
    ollama.replies = ["Hello."]
    with subprocess.Popen([*COMMAND, "Hi"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(WAIT)) == (b"", 141)


@pytest.mark.slow
def test_chat_outlives_ctrl_c_and_keeps_a_private_history(terminal, ollama, stalled):
    ollama.replies = [stalled, "You are Ada."]
    chat = terminal("chat")
    chat.expect(">")
    chat.send("I am Ada.\r")
    assert stalled.asked.wait(WAIT)
    chat.sendintr()
    chat.expect("(?s)Stopped.*>")
    chat.send("Who am I?\r")
    chat.expect("(?s)You are Ada.*>")
    chat.sendeof()
    chat.read()
    assert chat.wait() == 0
    assert "I am Ada." in ollama.said()
    history = Path("home/history")
    assert "Who am I?" in history.read_text() and history.stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "code", "sent"),
    [
        (["y\r"], 0, "ada@example.org hello\n"),
        (["n\r"], 0, ""),
        (["\x03"], 4, ""),
        (["e\r", '\x15{"to": "bob@example.org", "body": "hi"}\r'], 0, "bob@example.org hi\n"),
    ],
)
def test_only_keys_typed_at_the_prompt_decide(terminal, ollama, stalled, keys, code, sent):
    Path("sent.txt").touch()
    stalled.then, ollama.replies = NOTE, [stalled, "As you wish."]
    ask = terminal(SEND, "--tools", "shop.py")
    assert stalled.asked.wait(WAIT)
    ask.send("y\r")
    stalled.release.set()
    for prompt, typed in zip(["Run it", "Arguments:"], keys, strict=False):
        ask.expect(prompt)
        ask.send(typed)
    ask.read()
    assert (ask.wait(), Path("sent.txt").read_text()) == (code, sent)


@pytest.mark.slow
def test_a_prompt_left_open_cannot_approve_a_later_call(terminal, ollama, surecall):
    ollama.replies = [NOTE, ("send_note", {"to": "bob@example.org", "body": "hello"})]
    ask = terminal(SEND, "-t", "a", "--tools", "shop.py")
    ask.expect("Run it")
    assert surecall("Send bob@example.org a note saying hello", "-t", "a", "--tools", "shop.py").code == 4
    ask.send("y\r")
    ask.expect("this decision was not used")
    assert not Path("sent.txt").exists()
