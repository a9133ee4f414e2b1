"""Copies of the checkout, for tests that use it as a newcomer does."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from langgraph_sdk import get_sync_client

from benchmarks.servers import langgraph_dev

ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]


def copy_of(folder, *names):
    folder.mkdir()
    for name in names:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


@contextmanager
def served_applications(folder, environment):
    """A client of `langgraph dev` on the project's own langgraph.json, with no .env."""
    project = copy_of(folder / "project", "langgraph.json", "graph", "tools")
    environment = os.environ | {"SURECALL_HOME": str(folder / "home")} | environment
    with langgraph_dev(project, environment) as url, get_sync_client(url=url, api_key=None) as client:
        yield client


def installed_command(folder, source):
    """The command of a new environment that has only the base package, from a "wheel" or a "git" URL."""
    package = copy_of(folder / "package", "pyproject.toml", "README.md", "LICENSE", ".gitignore", "src")
    if source == "wheel":
        subprocess.run([*UV, "build", "--out-dir", folder / "dist", package], check=True)  # by way of the sdist
        [requirement] = (folder / "dist").glob("*.whl")
        shutil.rmtree(package)
    else:
        author = ["-c", "user.name=Ada Example", "-c", "user.email=ada@example.org", "-c", "commit.gpgsign=false"]
        for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Package"]):
            subprocess.run(["git", *step], cwd=package, check=True)
        requirement = f"git+{package.as_uri()}"
    venv = folder / "venv"
    subprocess.run([*UV, "venv", "-p", sys.executable, venv], check=True)
    subprocess.run([*UV, "pip", "install", "-p", venv, "-c", ROOT / "constraints.txt", requirement], check=True)
    return [venv / "bin" / "surecall"]
