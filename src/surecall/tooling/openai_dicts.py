"""Tools made from an OpenAI tool dict and the function that it describes."""

from collections.abc import Callable, Mapping
from typing import Any

from surecall.calls import Schema, ToolSpec
from surecall.tooling.definition import Tool
from surecall.tooling.functions import function_target, function_tool
from surecall.tooling.schemas import map_children, schema_from_json

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")


def unwrapped(definition: Mapping[str, Any]) -> Mapping[str, Any]:
    """The part that has the name, with or without the `function` wrapper."""
    inner = definition.get("function")
    merged = {**definition, **inner} if isinstance(inner, Mapping) else definition
    if not isinstance(merged.get("name"), str):
        raise ValueError(
            f"A tool dict with the keys {list(definition)} has no name. "
            'Write {"type": "function", "function": {"name": ..., "description": ..., "parameters": {...}}}.'
        )
    return {**merged, "name": merged["name"].strip()}


def dict_tool(definition: Mapping[str, Any], function: Callable[..., Any]) -> Tool:
    written = next((definition[key] for key in _SCHEMA_KEYS if key in definition), None)
    if written is None:
        derived = function_tool(function).spec
        schema, description = derived.schema, definition.get("description") or derived.description
    else:
        schema, description = _strip_choices(schema_from_json(written)), definition.get("description") or ""
    if isinstance(definition.get("required"), list):  # one level too high
        schema = schema_from_json(schema | {"required": [*schema.get("required", []), *definition["required"]]})
    offered = frozenset(schema["properties"])
    target = function_target(function, offered)
    if target.arguments.model_config["extra"] != "allow" and (unknown := sorted(offered - target.parameters.keys())):
        raise ValueError(f"its schema has `{unknown[0]}`, but its function takes ({', '.join(target.parameters)})")
    needed = [name for name, p in target.parameters.items() if p.default is p.empty and name not in target.injectors]
    if missing := [name for name in needed if name not in offered]:
        raise ValueError(f"its function needs `{missing[0]}`, which is not among its schema's properties")
    if needed:
        schema["required"] = list(dict.fromkeys([*schema.get("required", []), *needed]))
    return Tool(ToolSpec(definition["name"], str(description).strip(), schema), target)


def _strip_choices(node: Schema) -> Schema:
    """A space around a word in an enum is a slip. Around a separator, such as ", ", it is meant."""
    if "enum" in node:
        words = [value for value in node["enum"] if isinstance(value, str) and any(map(str.isalnum, value))]
        node = node | {"enum": [value.strip() if value in words else value for value in node["enum"]]}
    return map_children(node, _strip_choices)
