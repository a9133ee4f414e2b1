import functools
import sqlite3
import subprocess
import sys
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field

from surecall import tool
from surecall.tooling.declare import collect_tools
from surecall.tooling.docstrings import split_docstring
from surecall.tooling.schemas import schema_from_json


class Speed(Enum):
    FAST = "fast"


class Book(BaseModel):
    title: str


class Branch(BaseModel):
    branches: list[Branch] = []


def weather(city, days=1):
    return f"{city} {days}"


def described(parameters, name="weather"):
    return {"type": "function", "function": {"name": name, "description": "Forecast.", "parameters": parameters}}


WEATHER = described({"type": "object", "properties": {"city": {"type": "string"}}})


def test_a_function_gives_a_compact_schema_and_gets_typed_values(said):
    @tool
    def order(book: Book, speed: Speed, day: "date", price: Decimal, json: Literal[1] | None = None) -> Unknown:  # noqa: F821, UP037
        """Order a book.

        Args:
            day: When it
                must arrive.
        """
        return repr((book, speed, day, price))

    assert order.spec.description == "Order a book."
    assert order.spec.schema["required"] == ["book", "speed", "day", "price"]
    assert order.spec.schema["properties"] == {
        "book": {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]},
        "speed": {"type": "string", "enum": ["fast"]},
        "day": {"type": "string", "format": "date", "description": "When it must arrive."},
        "price": {"type": "number"},
        "json": {"anyOf": [{"const": 1, "type": "integer"}, {"type": "null"}]},
    }
    args = {"book": {"title": "Dune"}, "speed": "fast", "day": "2030-01-02", "price": 19.99}
    assert said(order, args) == order(Book(title="Dune"), Speed.FAST, date(2030, 1, 2), Decimal("19.99"))


def test_only_recursive_references_remain():
    def prune(tree: Branch): ...

    schema = tool(prune).spec.schema
    assert schema["properties"]["tree"]["properties"]["branches"]["items"] == {"$ref": "#/$defs/Branch"}
    assert schema["$defs"] == {"Branch": schema["properties"]["tree"]}


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    city (str): A town:\n        any.\n\n    days: How many.\n\n",
        "Paramètres :\n- city : A town: any.\n- days : How many.\n\n",
        "Parameters\n----------\ncity : str\n    A town:\n    any.\n\ndays : int\n    How many.\n\n",
        ":param str city: A town:\n    any.\n:param days: How many.\n:type days: int\n\n",
    ],
)
def test_docstring_styles(section):
    assert split_docstring(f"Forecast.\n\n{section}Note: never for the sea.") == (
        "Forecast.\n\nNote: never for the sea.",
        {"city": "A town: any.", "days": "How many."},
    )


def test_a_text_in_an_annotation_describes_its_parameter():
    def forecast(city: Annotated[str, "A town."], days: Annotated[int, "How many.", Field(gt=0)] = 1):
        """Forecast."""

    assert tool(forecast).spec.schema["properties"] == {
        "city": {"type": "string", "description": "A town."},
        "days": {"type": "integer", "description": "How many.", "exclusiveMinimum": 0, "default": 1},
    }


def test_wrappers_partials_methods_and_callables(said):
    def fetch(db: sqlite3.Connection, day: date, /, account: str, size: int = Field(3, gt=0), **more):
        return f"{day.year} {account} {size}"

    @functools.wraps(fetch)
    def logged(*args, **kwargs):
        return fetch(*args, **kwargs)

    class Shop:
        stock = 4

        def count(self, extra: int):
            return self.stock + extra

        @tool(writes=True)
        def sell(self, amount: int):
            return self.stock - amount

        async def __call__(self, _id: int):
            return _id

    tools = collect_tools([functools.partial(logged, None, account="ours"), Shop().count, Shop().sell, Shop()])
    assert list(tools["fetch"].spec.schema["properties"]) == ["day", "size"]
    assert said(tools["fetch"], {"day": "2030-01-02", "account": "theirs"}) == "2030 ours 3"
    assert said(tools["count"], {"extra": 1}) == "5"
    assert (said(tools["sell"], {"amount": 1}), tools["sell"].writes) == ("3", True)
    assert said(tools["Shop"], {"_id": 7}) == "7"
    with pytest.raises(ValueError, match="from an instance"):
        collect_tools([Shop.sell])
    with pytest.raises(ValueError, match=r"'fetch'.*sqlite3\.Connection.*partial"):
        tool(fetch)


def test_problems_come_from_the_functions_validators():
    def even(number):
        if number % 2:
            raise ValueError("must be even")
        return number

    @tool
    def pair(socks: Annotated[int, AfterValidator(even)]): ...

    assert (pair.problems({"socks": 3}), pair.problems({"socks": 4})) == (["socks: must be even"], [])


@pytest.mark.parametrize(
    ("settings", "policy", "asked"),
    [
        ({}, "writes", False),
        ({"writes": True}, "writes", True),
        ({"writes": True}, "never", False),
        ({"writes": False}, "always", True),
        ({"writes": True, "approve": False}, "always", False),
        ({"writes": True, "approve": "writes"}, "never", True),
        ({"approve": lambda args, context: args["days"] > context}, "never", True),
        ({"approve": lambda args, context: args["days"] < context}, "always", False),
        ({"approve": lambda args, context: args["missing"]}, "never", True),
    ],
)
def test_approval(settings, policy, asked):
    assert tool(weather, **settings).needs_approval(policy, {"days": 9}, 5) is asked


def test_declaring_again_keeps_the_rest_and_the_original():
    first = tool(weather, writes=True, timeout=None)
    second = tool(first, approve=False)
    assert (second.writes, second.timeout, second.approve, first.approve) == (True, None, False, None)


@pytest.mark.parametrize("settings", [{"writes": "no"}, {"approve": "ask"}, {"approve": lambda a: 1}, {"timeout": 0}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        tool(weather, **settings)


@pytest.mark.parametrize(
    "tools",
    [
        ([WEATHER], {"weather": weather}),
        [WEATHER, {"weather": lambda city: f"{city} 1"}],
        [[weather], [WEATHER["function"]]],
        [WEATHER, tool(weather), WEATHER],
        [described(WEATHER["function"]["parameters"], " weather "), weather],
        [described({"city": {"type": "str", "required": True}}), weather],
        [described('{"properties": {"city": "String"}, "required": "city"}'), weather],
        [{"name": "weather", "input_schema": {"type": "dict", "properties": {"city": {"type": str}}}}, weather],
    ],
)
def test_openai_dicts_in_every_form(tools, said):
    [(name, made)] = collect_tools(tools).items()
    assert name == "weather"
    assert made.spec.schema == {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    assert said(made, {"city": "Lyon"}) == "Lyon 1"


def test_stray_spaces_and_accents_are_mended():
    schema = described({"properties": {"city": {"enum": ["Lyon ", ", "]}}}, "météo.ville")
    made = collect_tools([schema, {"météo.ville": weather}])["meteo_ville"]
    assert made.spec.schema["properties"]["city"]["enum"] == ["Lyon", ", "]


@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        ([WEATHER], "'weather' has a schema but no function"),
        ([{"type": "function"}], "has no name"),
        ([weather, {"weather": lambda: 1}], "Two tools are named 'weather'"),
        ([lambda: 1], "lambda has no name"),
        ([{"x" * 65: weather}], "1 to 64"),
        (["tools.py"], "load_tools"),
        ([42], "without calling it"),
        ([Book], "class Book"),
        ([described({"properties": {"city": {"type": "strng"}}}), weather], "'strng'"),
        ([described({"properties": {"city": {"enum": "Lyon"}}}), weather], "properties.city.enum"),
        ([described({"properties": {"city": {"pattern": "("}}}), weather], "properties.city.pattern"),
        ([described({"properties": {"city": {"$ref": "city.json"}}}), weather], "inside the schema"),
        ([described({"properties": {"city": {"$ref": "#/$defs/City"}}}), weather], "does not define"),
        ([described({"properties": ["city"]}), weather], "properties"),
        ([described({"type": "string"}), weather], '"object"'),
        ([described({"properties": {"town": {}}}), weather], "`town`"),
        ([described({"properties": {"days": {}}}), weather], "needs `city`"),
    ],
)
def test_a_bad_tool_is_explained(tools, cause):
    with pytest.raises(ValueError) as caught:
        collect_tools(tools)
    assert cause in str(caught.value)


def test_a_schema_that_explodes_when_inlined_is_refused():
    levels = {f"L{n}": {"anyOf": [{"$ref": f"#/$defs/L{n + 1}"}] * 2} for n in range(40)} | {"L40": {}}
    with pytest.raises(ValueError, match="more than 20,000 parts"):
        schema_from_json({"properties": {"a": {"$ref": "#/$defs/L0"}}, "$defs": levels})


def test_declaring_a_function_imports_nothing_heavy():
    script = "import sys, surecall\n@surecall.tool\ndef f(a: int): ...\nprint(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"jsonschema", "langchain_core", "langgraph"} & set(modules)
