"""The plain values in a call's arguments, and what sort each is, going by its shape and its schema."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from surecall.calls import Schema, ToolSpec
from surecall.checks.placeholder import gaps_in
from surecall.text.words import words_of

Shape = Literal["choice", "address", "code", "number", "moment", "gap", "name", "text"]

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
URL = re.compile(r"\b(?:[a-zA-Z]{2,8}://|www\.)[^\s<>\"'`)\]]*[\w/=]")
BARE_URL = re.compile(r"(?:[\w-]{1,63}\.){1,8}[a-zA-Z]{2,24}(?::\d+)?(?:[/?#]\S*)?")
_PHONE = re.compile(r"(?=(?:\D*\d){9})\+?\(?\d[\d ().-]{7,22}")
_BANK_ACCOUNT = re.compile(r"[A-Za-z]{2}\d\d(?: ?[A-Z\d]){10,30}")
_CODE = re.compile(r"(?=.*\d\d)[^\W_][\w/.#-]{2,63}")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,6})(?:\.\d+)?")
_MOMENT = re.compile(
    r"(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4})(?:[T ][\d:.]+ ?(?:Z|[AP]M|[-+][\d:]+)?)?"
    r"|\d\d?[:h]\d\d(?::\d\d)? ?(?:[AaPp][Mm])?"
)
_LEGEND_ENTRY = re.compile(r"(?<![\w.-])(\d+)\W{0,3} ([^\W\d][^\d.;]*)")  # "1 for sales, 2 for repairs"
_LONGEST_NAME, _LONGEST_LIST = 5, 2000  # words; characters


class Leaf(NamedTuple):
    """One plain value in a call's arguments."""

    parameter: str
    path: str  # such as `items[0].price`
    key: str  # the nearest name on the path
    value: Any
    schema: Schema
    required: bool


def leaves(spec: ToolSpec, args: Mapping[str, Any]) -> Iterator[Leaf]:
    pending = [_member(name, name, name, value, spec.schema) for name, value in reversed(list(args.items()))]
    while pending:
        leaf = pending.pop()
        if isinstance(leaf.value, dict):
            members = reversed(leaf.value.items())
            pending += [_member(leaf.parameter, f"{leaf.path}.{k}", str(k), v, leaf.schema) for k, v in members]
        elif isinstance(leaf.value, list | tuple) and leaf.value != leaf.schema.get("default"):
            items = {"description": leaf.schema.get("description", "")} | merged(leaf.schema.get("items"))
            numbered = reversed(list(enumerate(leaf.value)))
            pending += [leaf._replace(path=f"{leaf.path}[{at}]", value=v, schema=items) for at, v in numbered]
        else:
            yield leaf


def parameter_of(spec: ToolSpec, name: str) -> Leaf:
    """A parameter, with no value yet."""
    return _member(name, name, name, None, spec.schema)


def merged(schema: Any) -> Schema:
    """A schema with what its alternatives say, as in `Literal[...] | None`."""
    if not isinstance(schema, dict):
        return {}
    options = [option for key in ("anyOf", "oneOf", "allOf") for option in schema.get(key, ())]
    said = [merged(option) for option in options if option != {"type": "null"}]
    return {key: value for option in said for key, value in option.items()} | schema


def is_identifier(leaf: Leaf) -> bool:
    """Whether the schema says that the parameter points at a record."""
    return leaf.schema.get("format") == "uuid" or not {"id", "ids", "uuid"}.isdisjoint(words_of(leaf.key))


def legend_of(leaf: Leaf) -> dict[str, str]:
    """What each of an identifier's numbers stands for, where its description lists several."""
    entries = dict(_LEGEND_ENTRY.findall(str(leaf.schema.get("description", ""))))
    return entries if len(entries) > 1 else {}


def shape_of(leaf: Leaf) -> Shape:
    offered = [leaf.schema[key] for key in ("default", "const") if key in leaf.schema]
    if isinstance(leaf.value, bool) or leaf.value in (None, "", *offered) or "enum" in leaf.schema:
        return "choice"
    if not isinstance(leaf.value, str):
        return "code" if is_identifier(leaf) else "number"
    text = leaf.value.strip()
    if len(text) > _LONGEST_LIST:
        return "text"
    if gaps_in(text) == [text]:
        return "gap"
    if _MOMENT.fullmatch(text):
        return "moment"
    if addresses_in(text):
        return "address"
    if _NUMBER.fullmatch(text) and not is_identifier(leaf):
        return "number"
    if _CODE.fullmatch(text) or is_identifier(leaf):
        return "code"
    is_short = 1 < len(text.split()) <= _LONGEST_NAME and "\n" not in text
    return "name" if is_short and text.istitle() and text[-1].isalnum() else "text"


def addresses_in(text: str) -> list[str]:
    """The addresses of a value that is one, or a list of them such as `Ada <a@b.org>, c@d.org`; none for prose."""
    text = text.strip()
    if len(text) > _LONGEST_LIST:
        return []
    if any(shape.fullmatch(text) for shape in (URL, _PHONE, _BANK_ACCOUNT)) and not _MOMENT.fullmatch(text):
        return [text]
    unnamed = re.sub(r"[^<>,;@]*<([^<>]*)>", r"\1", text) if "<" in text else text
    return EMAIL.findall(text) if not EMAIL.sub("", unnamed).strip(" ,;\n") else []


def _member(parameter: str, path: str, key: str, value: Any, parent: Schema) -> Leaf:
    schema = merged(parent.get("properties", {}).get(key))
    return Leaf(parameter, path, key, value, schema, key in parent.get("required", ()))
