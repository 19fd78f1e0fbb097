"""Run mrjob's MRJob classes on the engine, as `-r hadoop` would run them on Hadoop.

Each step becomes one Job. Its methods are called in the engine's workers, so a class needs no
file of its own, and no Python has to be started for each task.
"""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from mrkit.engine.job import Job
from mrkit.mrjob_steps.protocols import Pair, read_lines


def jobs(cls: Any, args: Sequence[str] = ()) -> list[Job]:
    """Return a Job for each step of a class, given the options on its command line."""
    from mrkit.mrjob_steps.plan import plan  # workers load this package too, and never plan

    return plan(cls, _words(args))


def decoder(cls: Any, args: Sequence[str]) -> Callable[[Iterable[str]], Iterator[Pair]]:
    """Return a function that reads the last step's output through the class's output protocol."""
    protocol = cache(lambda: cls(_words(args)).output_protocol())

    def decode(lines: Iterable[str]) -> Iterator[Pair]:
        # Hadoop adds a tab to a line that has none, and the protocol never wrote that.
        written = (line.removesuffix("\t") if line.count("\t") == 1 else line for line in lines)
        return read_lines(protocol().read, written)

    return decode


def _words(args: Sequence[str]) -> list[str]:
    return shlex.split(args) if isinstance(args, str) else [str(word) for word in args]
