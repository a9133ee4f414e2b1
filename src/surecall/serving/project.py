"""Reading `langgraph.json`. Aegra passes over a file it cannot read, and ignores its `env`."""

import json
import os
from pathlib import Path
from typing import Any

from surecall.settings import load_env_file


def load_project(config: Path) -> dict[str, Any]:
    """The checked file, with its `env` added to the environment as `langgraph dev` does."""
    try:
        project = json.loads(config.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ValueError(f"Cannot read {config}: {error.strerror}. Run this in the project's folder.") from None
    except ValueError as error:
        raise ValueError(f"{config} is not JSON in UTF-8: {error}.") from None
    graphs = project.get("graphs") if isinstance(project, dict) else None
    if not isinstance(graphs, dict) or not graphs:
        raise ValueError(f'{config} names no graph. Add "graphs": {{"agent": "./agent.py:agent"}}.')
    for name, entry in graphs.items():
        file, _, variable = str(entry.get("path") if isinstance(entry, dict) else entry).partition(":")
        if not variable or not (config.parent / file).is_file():
            raise ValueError(f"Graph {name!r} in {config} must be ./FILE.py:VARIABLE, in a file that exists.")
    env = project.pop("env", None)
    if isinstance(env, str):
        load_env_file(config.parent / env)
    elif isinstance(env, dict):
        for name, value in env.items():
            os.environ.setdefault(name, str(value))
    return dict(project)


def anchored(project: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The project with absolute paths, so that a clean copy of it can be kept elsewhere."""

    def anchor(value: Any, key: str = "path") -> Any:
        if isinstance(value, dict):
            return value | {key: anchor(value[key])} if key in value else value
        return str(folder / value) if value.partition(":")[0].endswith(".py") else value

    return project | {
        "graphs": {name: anchor(entry) for name, entry in project["graphs"].items()},
        "dependencies": [str(folder / path) for path in [".", *project.get("dependencies", [])]],
        "auth": anchor(project.get("auth") or {}),
        "http": anchor(project.get("http") or {}, "app"),
    }
