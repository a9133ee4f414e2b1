"""`surecall chat`."""

import sys
from contextlib import suppress

import typer

from surecall.cli.conversation import Conversation, conversation
from surecall.cli.exits import Exit
from surecall.cli.failures import EXPECTED, tell
from surecall.cli.options import AgentOptions, Thread, with_options

_LEAVE = ("/exit", "/quit")


@with_options
def chat_command(options: AgentOptions, thread: Thread = None) -> None:
    """Hold a conversation."""
    with conversation(options, thread) as talk:
        raise typer.Exit(_at_the_prompt(talk) if talk.screen.interactive else _line_by_line(talk))


def _at_the_prompt(talk: Conversation) -> Exit:
    from surecall.cli.editor import line_editor

    editor = line_editor(remember=True)
    talk.screen.note(f"Thread {talk.thread}. Ctrl-C stops an answer; Ctrl-D or /exit leaves.", dim=True)
    with suppress(EOFError):
        while True:
            with suppress(KeyboardInterrupt):
                message = editor.prompt("> ").strip()
                if message in _LEAVE:
                    break
                try:
                    if message:
                        talk.say(message)
                except EXPECTED as error:
                    tell(error, talk.screen)
    return Exit.OK


def _line_by_line(talk: Conversation) -> Exit:
    """Each line of standard input is a message. Later lines may rely on earlier ones, so a failure ends the chat."""
    for line in sys.stdin.buffer:
        message = line.decode("utf-8-sig").strip()
        if message in _LEAVE:
            break
        if message and (code := talk.say(message)):
            return code
    return Exit.OK
