"""Tools made from Python functions."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter
from types import MethodType, SimpleNamespace
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.fields import FieldInfo

from surecall.calls import Call, ToolSpec
from surecall.signatures import signature_of
from surecall.tooling.definition import Tool
from surecall.tooling.docstrings import split_docstring
from surecall.tooling.injection import Injector, inject, injector_for
from surecall.tooling.schemas import describe_parameters, schema_of_model
from surecall.tooling.scope import Scope

# Before a parameter's name, so that `json`, `_id` or `model_config` can be fields too.
_FIELD = "argument_"


@dataclass(frozen=True)
class FunctionTarget:
    function: Callable[..., Any]
    parameters: dict[str, Parameter]
    injectors: dict[str, Injector]
    arguments: type[BaseModel]
    lacks_self: bool = False  # declared in a class body, and not bound yet

    @property
    def is_async(self) -> bool:
        return inspect.iscoroutinefunction(self.function) or inspect.isasyncgenfunction(self.function)

    def bound_to(self, instance: object) -> FunctionTarget:
        return (
            replace(self, function=MethodType(self.function, instance), lacks_self=False) if self.lacks_self else self
        )

    def problems(self, args: dict[str, Any]) -> list[str]:
        return validation_problems(self.arguments, args)

    def start(self, call: Call, scope: Scope) -> Any:
        typed = self.arguments.model_validate(call["args"], strict=False)
        reserved = self.injectors.keys() | _preset(self.function)
        values = {name: value for name, value in (typed.model_extra or {}).items() if name not in reserved}
        for field in self.arguments.model_fields:
            name = field.removeprefix(_FIELD)
            default = self.parameters[name].default
            if name in call["args"] or default is Parameter.empty or isinstance(default, FieldInfo):
                values[name] = getattr(typed, field)
        required = {name for name, parameter in self.parameters.items() if parameter.default is Parameter.empty}
        values |= inject(self.injectors, required, call, scope)
        positional = [values.pop(p.name, p.default) for p in self.parameters.values() if p.kind is p.POSITIONAL_ONLY]
        return self.function(*positional, **values)


def function_tool(function: Callable[..., Any]) -> Tool:
    target = function_target(function)
    named = innermost(function)
    docstring = (function.__doc__ if "__doc__" in getattr(function, "__dict__", ()) else None) or named.__doc__
    if not inspect.isroutine(named) and not inspect.isclass(named):
        docstring = docstring or type(named).__call__.__doc__
    description, descriptions = split_docstring(docstring)
    try:
        schema = schema_of_model(target.arguments)
    except PydanticUserError as error:
        raise ValueError(f"a model cannot write one of its parameters as JSON ({error.message})") from None
    explained = {info.alias for info in target.arguments.model_fields.values() if info.description}
    describe_parameters(schema, {name: text for name, text in descriptions.items() if name not in explained})
    return Tool(ToolSpec(name_of(function), description, schema), target)


def function_target(function: Callable[..., Any], offered: frozenset[str] | None = None) -> FunctionTarget:
    """With `offered`, a schema written elsewhere has already said which parameters are the model's."""
    signature = list(signature_of(function).parameters.values())
    lacks_self = inspect.isfunction(function) and bool(signature) and signature[0].name == "self"
    kinds = {parameter.kind for parameter in signature}
    if offered is None and kinds == {Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD}:
        raise ValueError("it takes only *args and **kwargs. If a decorator wraps it, add functools.wraps there")
    parameters = {
        p.name: p
        for p in signature[lacks_self:]
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name not in _preset(function)
    }
    injectors: dict[str, Injector] = {}
    fields: dict[str, Any] = {}
    for name, parameter in parameters.items():
        annotation = annotation_of(function, parameter)
        if name not in (offered or ()) and (injector := injector_for(name, annotation)):
            injectors[name] = injector
        elif offered is None or name in offered:
            default = ... if parameter.default is Parameter.empty else parameter.default
            fields[_FIELD + name] = (Annotated[_with_description(annotation), Field(alias=name)], default)
    config = ConfigDict(extra="allow" if Parameter.VAR_KEYWORD in kinds else "ignore")
    try:
        arguments = create_model("Arguments", __config__=config, **fields)
    except PydanticUserError as error:
        cause = error.message.partition(". ")[0]
        raise ValueError(
            f"no model can write a parameter ({cause}). Change its type, or set it with functools.partial"
        ) from None
    return FunctionTarget(function, parameters, injectors, arguments, lacks_self)


def _with_description(annotation: Any) -> Any:
    """LangChain takes the text of `Annotated[str, "A town."]` for a description, and Pydantic passes it over."""
    texts = [note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, str)]
    return Annotated[annotation, Field(description=texts[-1])] if texts else annotation


def validation_problems(model: type[BaseModel], args: dict[str, Any]) -> list[str]:
    """Never strict: arguments are JSON, where an enum, a date or a tuple cannot be given as itself."""
    try:
        model.model_validate(args, strict=False)
    except ValidationError as error:
        return error_lines(error)
    return []


def error_lines(error: ValidationError) -> list[str]:
    return [
        ": ".join(filter(None, [".".join(map(str, item["loc"])), item["msg"].removeprefix("Value error, ")]))
        for item in error.errors()
    ]


def name_of(function: Any) -> str:
    named = function if hasattr(function, "__name__") else innermost(function)
    return str(getattr(named, "__name__", type(named).__name__))


def innermost(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return function


def annotation_of(function: Callable[..., Any], parameter: Parameter) -> Any:
    """Resolved one by one, so that a return type imported under TYPE_CHECKING does no harm."""
    if parameter.annotation is Parameter.empty:
        return bool if isinstance(parameter.default, bool) else Any
    source = inspect.unwrap(innermost(inspect.unwrap(function)))
    names = getattr(source, "__globals__", None) or getattr(sys.modules.get(source.__module__), "__dict__", {})
    enclosed: dict[str, Any] = {}
    if getattr(source, "__closure__", None):
        with suppress(ValueError):  # a cell that is not filled yet
            enclosed = dict(
                zip(source.__code__.co_freevars, (c.cell_contents for c in source.__closure__), strict=True)
            )
    holder = SimpleNamespace(__annotations__={"value": parameter.annotation})
    try:
        return get_type_hints(holder, names, enclosed, include_extras=True)["value"]
    except (NameError, SyntaxError, TypeError, AttributeError) as error:
        if parameter.name == "context":
            return Any
        raise ValueError(
            f"the type of `{parameter.name}` cannot be read ({error}). Define it at module level"
        ) from None


def _preset(function: Any) -> set[str]:
    """Keywords that a partial has fixed. They may be keys or accounts, so they are not the model's."""
    function = inspect.unwrap(function, stop=lambda wrapper: isinstance(wrapper, partial))
    return {*function.keywords, *_preset(function.func)} if isinstance(function, partial) else set()
