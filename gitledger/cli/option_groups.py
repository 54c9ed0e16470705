"""Sharing options between commands, which typer has no means for."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import attrs


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """Let a parameter whose type is an attrs class stand for that class's fields, as options."""
    parameters = inspect.signature(function).parameters.values()
    groups = {each.name: inspect.signature(each.annotation) for each in parameters if attrs.has(each.annotation)}

    @wraps(function)
    def command(**options: Any) -> None:
        for name, group in groups.items():
            fields = {field: options.pop(field) for field in group.parameters}
            options[name] = function.__annotations__[name](**fields)
        function(**options)

    own = [each for each in parameters if each.name not in groups]
    shared = [each for group in reversed(groups.values()) for each in group.parameters.values()]
    flat = [each.replace(kind=each.KEYWORD_ONLY) for each in own + shared]
    command.__dict__["__signature__"] = inspect.Signature(flat)
    command.__annotations__ = {each.name: each.annotation for each in flat}
    return command
