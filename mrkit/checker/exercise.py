"""The one definition of an exercise, which notebook, command line and grader all read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any, Literal, NamedTuple

from mrkit.checker.trial import Kind, Outcome
from mrkit.engine.errors import MrkitError

# A job's input: a list of lines, or {file name: lines}. A function's: a tuple of arguments.
Data = Any


class BadExercise(MrkitError):
    """The exercise is unknown, or its definition is at fault. The answer is not to blame."""


class Awkward(NamedTuple):
    """An input that careless answers get wrong."""

    label: str  # completes "an input with ..."
    data: Data | Callable[[Data, Random], Data]  # the input, or how to spoil an ordinary one
    mistake: str = ""  # named if this input fails while ordinary ones pass
    hint: str = ""


class Wrong(NamedTuple):
    """A known wrong output. An answer that gives exactly this has made this mistake."""

    mistake: str
    output: Callable[..., Any]  # called as `expect` is
    hint: str = ""


class Rule(NamedTuple):
    """A demand beyond the right output."""

    complaint: Callable[[Data, Outcome], str | None]  # None if the demand is met
    hint: str = ""
    mistake: str = ""
    cost: bool = False  # test it on one large, realistic run, and not on every run


class Code(str):
    """An argument given as Python source, such as `Code("lambda n: n + 1")`."""

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True)
class AnyOrder:
    """An expected list whose order is free: JSON, or text with `separator` between items."""

    items: Sequence[Any]
    separator: str | None = None


@dataclass(frozen=True, eq=False)  # so that it can be a cache's key
class Exercise:
    """See docs/exercises.md, which explains each field with examples."""

    name: str
    task: str  # one or two sentences
    _: KW_ONLY
    example: Data
    generate: Callable[[Random, int], Data]
    expect: Callable[..., Any]
    hints: Sequence[str]
    points: int = 1
    kind: Kind = "job"
    assignment: str = ""  # filled in from the name of the catalog's file

    # More inputs, and what they must look like.
    awkward: Sequence[Awkward] = ()
    sizes: tuple[int, int] = (30, 2000)  # of an ordinary and of a large input
    header: bool | Sequence[str] = False
    side: Sequence[str] = ()
    free_text: bool = False
    valid: Callable[..., bool] | None = None

    # How outputs compare.
    order: Literal["any", "groups", "parts", "total"] = "any"
    order_by: Callable[[Any], Any] | None = None
    tolerance: float = 1e-6
    accept: Callable[[Data, Any], bool] | None = None
    rules: Sequence[Rule] = ()
    wrong: Sequence[Wrong] = ()

    # How the answer is run.
    reducers: Literal["any", "own", "own-last"] = "any"
    retries: bool = False
    call: str = "{answer}({arguments})"
    arguments: Callable[[Data], Sequence[str]] | None = None
    script_settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.hints, str) or not self.hints:
            raise BadExercise(f"{self.name}: hints must be a list of at least one hint.")
        if self.kind == "function" and not isinstance(self.example, tuple):
            raise BadExercise(f"{self.name}: a function's example is a tuple of its arguments.")
        if self.kind != "function" and not isinstance(self.example, list | dict):
            raise BadExercise(f"{self.name}: the example is a list of lines, or a dict of them.")
