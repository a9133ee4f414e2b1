"""Loading tasks from YAML files."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from surecall.evals.document import Document, Place, read_document
from surecall.evals.format import DeclaredTool, Parameter, Result, TaskEntry, TaskFile
from surecall.evals.loaded import LoadedTool, load_real_tools

BUILTIN = Path(__file__).with_name("builtin")
_SUFFIXES = (".yaml", ".yml")
_KEYS = {key for entry in (TaskFile, TaskEntry, DeclaredTool, Parameter, Result) for key in entry.model_fields}
_PROBLEMS = {"missing": "`{key}` is missing", "model_type": "expected `key: value` lines"}

TaskTool = DeclaredTool | LoadedTool


@dataclass(frozen=True)
class Task:
    name: str
    kind: str
    tools: list[TaskTool]
    say: list[str]  # the user's messages, in order, on one thread
    answer: list[str]  # each pattern is in the last reply
    never: list[str]  # no pattern is in the last reply
    writes: list[tuple[str, dict[str, Any]]]  # all the side effects, once each
    no_calls: bool
    system_prompt: str | None
    max_answer_chars: int


def load_tasks(source: str | PathLike[str] | None = None) -> list[Task]:
    """The tasks of a YAML file, or of a folder of them. By default, the built-in ones."""
    path = BUILTIN if source is None else Path(source).expanduser()
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES) if path.is_dir() else [path]
    tasks = []
    for file in files:
        document, content = _read(file)
        tools = _tools(document, content, ())
        tasks += [_task(document, content, tools, at) for at in range(len(content.tasks))]
    if not tasks:
        raise ValueError(f"{path} has no tasks. List them under `tasks`, each with a `say`.")
    return tasks


def select(tasks: list[Task], kind: str | None = None, every: int = 1) -> list[Task]:
    """Every Nth task of one kind."""
    if every < 1:
        raise ValueError(f"every must be 1 or more, not {every}.")
    if chosen := [task for task in tasks if kind in (None, task.kind)][::every]:
        return chosen
    raise ValueError(f"No task is of kind {kind!r}. The kinds are: {', '.join(sorted({t.kind for t in tasks}))}.")


def _read(path: Path) -> tuple[Document, TaskFile]:
    document = read_document(path)
    try:
        return document, TaskFile.model_validate(document.data)
    except ValidationError as invalid:
        # A misspelt key is also reported as a missing one; the misspelling is the cause.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        key = str(error["loc"][-1]) if error["loc"] else ""
        if error["type"] == "extra_forbidden":
            problem = f"`{key}` does not belong here.{_suggestion(key, _KEYS - {key})}"
        elif error["type"] in _PROBLEMS:
            problem = _PROBLEMS[error["type"]].format(key=key)
        elif error["type"] == "string_type" and isinstance(error["input"], dict):
            problem = "expected text. Put quotes around text that has a colon"
        else:
            problem = error["msg"].removeprefix("Value error, ")
        raise document.error(error["loc"], problem) from None


def _tools(document: Document, content: TaskFile, parents: tuple[Path, ...]) -> dict[str, TaskTool]:
    tools: dict[str, TaskTool] = {}
    parents = (*parents, document.path.resolve())
    for at, entry in enumerate(content.tools):
        found: Iterable[TaskTool]
        if isinstance(entry, DeclaredTool):
            _check_results(document, ("tools", at, "results"), entry, entry.results)
            found = [entry]
        elif (beside := document.path.parent / Path(entry).expanduser()).suffix.lower() in _SUFFIXES:
            if beside.resolve() in parents:
                raise document.error(("tools", at), f"{entry} includes itself")
            found = _tools(*_read(beside), parents).values()
        else:
            try:
                found = load_real_tools(entry, document.path.parent)
            except ValueError as error:
                raise document.error(("tools", at), str(error)) from error
        for tool in found:
            if tool.name in tools:
                raise document.error(("tools", at), f"two tools are named `{tool.name}`")
            tools[tool.name] = tool
    return tools


def _task(document: Document, content: TaskFile, known: Mapping[str, TaskTool], at: int) -> Task:
    entry, place = content.tasks[at], ("tasks", at)
    _check_names(document, (*place, "tools"), entry.tools or (), known, "a tool of this file")
    tools = dict(known) if entry.tools is None else {name: known[name] for name in entry.tools}
    writes = [write for group in entry.writes for write in group.items()]
    for key, names in (("results", entry.results), ("run", entry.run), ("writes", dict(writes))):
        _check_names(document, (*place, key), names, tools, "a tool of this task")
    for name, args in writes:
        _check_names(document, (*place, "writes"), args, tools[name].parameters, f"a parameter of {name}")
        if not tools[name].writes:
            raise document.error((*place, "writes"), f"`{name}` is read-only")
    for name, results in entry.results.items():
        _check_results(document, (*place, "results", name), tools[name], results)
        if name in entry.run:
            raise document.error((*place, "run"), f"`{name}` cannot both run and have `results`")
        tools[name] = tools[name].answering(results)
    for name in entry.run:
        if isinstance(tool := tools[name], DeclaredTool):
            raise document.error((*place, "run"), f"`{name}` is declared in YAML, so it has no code to run")
        tools[name] = tool.for_real()
    for name in {*entry.results, *entry.run} - dict(writes).keys():
        if isinstance(tool := tools[name], LoadedTool):
            tools[name] = tool.as_read()
    return Task(
        name=entry.name or f"{document.path.stem} {at + 1}",
        kind=entry.kind,
        tools=list(tools.values()),
        say=entry.say,
        answer=entry.answer,
        never=entry.never,
        writes=writes,
        no_calls=entry.no_calls,
        system_prompt=content.system_prompt,
        max_answer_chars=content.max_answer_chars,
    )


def _check_results(document: Document, place: Place, tool: TaskTool, results: Iterable[Result]) -> None:
    for at, result in enumerate(results):
        _check_names(document, (*place, at, "when"), result.when, tool.parameters, f"a parameter of {tool.name}")


def _check_names(document: Document, place: Place, names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise document.error(place, f"`{name}` is not {what}.{_suggestion(name, known)}")


def _suggestion(name: str, known: Collection[str]) -> str:
    return "".join(f" Did you mean `{close}`?" for close in get_close_matches(name.lower(), known, n=1))
