"""`surecall "question"`."""

import sys
from typing import Annotated

import typer

from surecall.cli.conversation import conversation
from surecall.cli.options import AgentOptions, Thread, with_options

Question = Annotated[
    list[str] | None, typer.Argument(metavar="QUESTION", help="With none, or in place of -, standard input is read.")
]


@with_options
def ask_command(options: AgentOptions, words: Question = None, thread: Thread = None) -> None:
    """Answer one question. The word `ask` may be left out."""
    if not words:
        words = [] if sys.stdin.isatty() else ["-"]
    question = " ".join(_standard_input() if word == "-" else word for word in words).strip()
    if not question:
        raise ValueError('There is no question. Write surecall "your question", or surecall chat.')
    with conversation(options, thread) as talk:
        raise typer.Exit(talk.say(question))


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("Standard input is not UTF-8 text.") from None
