"""Splitting a docstring into a tool's description and those of its parameters."""

import inspect
import re
from textwrap import dedent

_TITLE = r"(?:(?:keyword |other )?(?:args|arguments|params|parameters)|param[eè]tres)"
_SECTIONS = re.compile(
    rf"""^{_TITLE}[ ]?:[ ]*\n+(?P<google>(?:[ ]+.*\n+)+|(?:(?!returns?\b|raises\b)[-*\w][^:\n]*:.+\n(?:[ ]+.*\n)*)+)
       | ^{_TITLE}[ ]*\n-{{3,}}[ ]*\n(?P<numpy>(?:(?!.+\n-{{3,}}).+\n|\n(?=[ ]|[\w, *]+[ ]:|.+\n[ ]))*)
       | ^:(?:param|parameter|arg|keyword)[ ](?:[^:\n]*[ ])?(?P<name>\w+):(?P<text>.*\n(?:[ ]+.*\n)*)
       | ^:r?type\b.*\n""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_GOOGLE_ENTRY = re.compile(r"^(?:[-*] )?[*`]*(\w+)[*`]* *(?:\(.*?\))? *:(.*\n(?: .*\n|\n)*)", re.MULTILINE)
_NUMPY_ENTRY = re.compile(r"^\**(\w+(?:, *\w+)*).*\n((?: .*\n|\n)*)", re.MULTILINE)


def split_docstring(docstring: str | None) -> tuple[str, dict[str, str]]:
    """The text without its Google, NumPy or Sphinx list of parameters, and that list by name."""
    parameters: dict[str, str] = {}

    def take(section: re.Match[str]) -> str:
        entries = _GOOGLE_ENTRY.findall(dedent(section["google"] or "")) + _NUMPY_ENTRY.findall(section["numpy"] or "")
        if section["name"]:
            entries.append((section["name"], section["text"]))
        for names, text in entries:
            parameters.update({name.strip(): " ".join(text.split()) for name in names.split(",") if text.strip()})
        return section[0] if section["google"] and not entries else ""

    description = _SECTIONS.sub(take, inspect.cleandoc(docstring or "") + "\n")
    return re.sub(r"\n{3,}", "\n\n", description).strip(), parameters
