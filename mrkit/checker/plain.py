"""Dataclasses that travel as JSON, and are checked against their annotations on arrival."""

import json
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from mrkit.engine.errors import MrkitError

MAX_JSON = 64 << 20  # characters


class Malformed(MrkitError):
    """The text is not what the other side should have sent."""


class Plain:
    """Gives a dataclass `to_json` and `from_json`."""

    def to_json(self) -> str:
        """Return one line of ASCII."""
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Parse text from anyone at all: the result has the declared types throughout."""
        if len(text) > MAX_JSON:
            raise Malformed(f"A {cls.__name__} may have at most {MAX_JSON:,} characters.")
        try:
            built: Self = _build(cls, json.loads(text))
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise Malformed(f"This is not a valid {cls.__name__}: {error!s:.200}") from None
        return built


def _build(kind: Any, value: Any) -> Any:
    if type(value) is kind:
        return value
    origin, options = get_origin(kind), get_args(kind)
    if origin is Literal and value in options:
        return value
    if origin is UnionType:  # always "something | None"
        return None if value is None else _build(options[0], value)
    if origin is list and type(value) is list:
        return [_build(options[0], item) for item in value]
    if origin is dict and type(value) is dict:
        return {name: _build(options[1], item) for name, item in value.items()}
    if is_dataclass(kind) and isinstance(kind, type) and type(value) is dict:
        return kind(**{name: _build(_hints(kind)[name], item) for name, item in value.items()})
    raise TypeError(f"expected {kind}, found {type(value).__name__}")


_hints = cache(get_type_hints)
