"""Reading YAML so that what was typed is what is meant, and so that a mistake has a line number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

MAX_BYTES = 2_000_000
MAX_VALUES = 200_000  # with aliases expanded
MAX_DEPTH = 40

Place = Sequence[str | int]
_HINTS = {
    r"^ *\t": "Indent with spaces, not tabs",
    r"^```": "Remove the ``` lines",
    r"^ *\xa0|^[ -]*\w+:\xa0": "Replace the no-break space on this line or the one before with a plain space",
    r"": "Check the indentation, and put 'single quotes' around text that has any of : ? , [ { \\",
}
_CUT_BY_COMMENT = re.compile(r" +#[\w-]*\d")  # as in `say: Close ticket #12`


class _Literal(yaml.SafeLoader):
    """Only what prints back as it was typed is a number: `no`, `12:30`, `007`, `3.10` and dates stay text."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


for _tag, _pattern in {
    "null": r"null|",
    "bool": r"true|false|True|False|TRUE|FALSE",
    "int": r"0|-?[1-9][0-9]{0,99}",
    "float": r"-?(0|[1-9][0-9]{0,7})\.(0|[0-9]{0,3}[1-9])",
    "merge": r"<<",
}.items():
    _Literal.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^(?:{_pattern})$"), None)


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    root: yaml.Node

    def error(self, place: Place, problem: str) -> ValueError:
        """A mistake at a path of keys and indexes. Steps that are not in the file are skipped."""
        node, line, names = self.root, self.root.start_mark.line, []
        for step in place:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
                names.append(f"item {step + 1}")
            elif isinstance(node, yaml.MappingNode) and (pair := [p for p in node.value if p[0].value == step]):
                key, node = pair[0]
                line = key.start_mark.line
                names.append(str(step))
        where = f" ({', '.join(names)})" if names else ""
        return ValueError(f"{self.path}, line {line + 1}{where}: {problem}")


def read_document(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"{path} is larger than {MAX_BYTES:,} bytes. Split it into a folder of files.")
        loader = _Literal(content)
        root = loader.get_single_node()
        if root is None:
            raise ValueError(f"{path} is empty. It needs `tools` and `tasks`.")
        _check(root)
        return Document(path, loader.construct_document(root), root)
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    except RecursionError:
        raise ValueError(f"{path} is nested more than {MAX_DEPTH} levels deep.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = ", ".join(filter(None, [error.context, error.problem]))
        hint = "" if error.note else _hint(error.problem_mark)
        raise ValueError(f"{path}, line {line}: {problem}{hint}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not UTF-8 text: {str(error).splitlines()[0]}.") from None


def _hint(mark: yaml.Mark | None) -> str:
    """The likely cause of a syntax error."""
    lines = (mark.buffer or "").splitlines()[max(mark.line - 1, 0) : mark.line + 1] if mark else []
    return next((f". {hint}" for pattern, hint in _HINTS.items() if re.search(pattern, "\n".join(lines), re.M)), "")


def _check(root: yaml.Node) -> None:
    """Refuse a repeated key, which YAML would drop silently, and aliases that expand without end."""
    pending, count = [(root, 0)], 0
    while pending:
        node, depth = pending.pop()
        count += 1
        if count > MAX_VALUES or depth > MAX_DEPTH:
            raise _refusal(node, f"more than {MAX_VALUES:,} values or {MAX_DEPTH} levels")
        if isinstance(node, yaml.ScalarNode):
            if not node.style and _CUT_BY_COMMENT.match(node.end_mark.buffer or "", node.end_mark.pointer or 0):
                raise _refusal(node, "# starts a comment here. Put quotes around the text, or a space after the #")
        elif isinstance(node, yaml.SequenceNode):
            pending.extend((child, depth + 1) for child in node.value)
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, child in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise _refusal(key, "a key must be plain text; quote text that starts with {")
                if key.value in seen:
                    raise _refusal(key, f"`{key.value}` is given twice")
                seen.add(key.value)
                pending.append((child, depth + 1))


def _refusal(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark, note="not a syntax error")
