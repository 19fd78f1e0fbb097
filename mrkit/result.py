"""What a finished job leaves: its part files, pairs and counters."""

import pickle
import shutil
import tempfile
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mrkit.engine.compression import read_chunks
from mrkit.engine.errors import MrkitError
from mrkit.engine.job import Job
from mrkit.engine.records import cut, decode, encode, line_blocks, lines_of
from mrkit.engine.splits import Split
from mrkit.engine.status import JobStatus

if TYPE_CHECKING:
    import pandas

Pair = tuple[Any, Any]
SHOWN = 10
_lately_opened: "deque[Result]" = deque(maxlen=16)


class Workspace:
    """A temporary folder that lasts as long as some result needs it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="mrkit-result-"))
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class Result:
    """A finished job. Nothing is read from its part files until it is asked for."""

    def __init__(
        self,
        job: Job,
        splits: Sequence[Split],
        status: JobStatus,
        pickles: Path | None = None,
        keep: object = None,
    ) -> None:
        self.job, self.splits, self.status = job, splits, status
        self.earlier: list[Result] = []  # the jobs before it in a chain or a loop
        self.decode: Callable[[Iterable[str]], Iterable[Pair]] | None = None  # mrjob's protocol
        self._pickles = pickles
        self._keep = keep  # what holds its input and output on disk

    @property
    def steps(self) -> "list[Result]":
        return [*self.earlier, self]

    @property
    def output(self) -> Path:
        # In `job.run(...).output`, the result is gone before its path can be used.
        if self not in _lately_opened:
            _lately_opened.append(self)
        return self.status.output

    @property
    def parts(self) -> list[Path]:
        if not self.output.is_dir():
            raise MrkitError(f"The job's output is not at {self.output}.")
        return sorted(self.output.glob("part-*"))

    @property
    def counters(self) -> dict[str, dict[str, int]]:
        return self.status.counters

    def counter(self, name: str, group: str | None = None) -> int:
        """Return a counter's value. One that nothing added to is 0."""
        groups = self.counters.items()
        return sum(names.get(name, 0) for found, names in groups if group in (None, found))

    def lines(self) -> list[str]:
        """Return the lines of the part files, one file after another."""
        return list(self.iter_lines())

    def iter_lines(self) -> Iterator[str]:
        for block in self._blocks():
            yield from decode(block[:-1]).split("\n")

    def pairs(self) -> list[Pair]:
        """Return the (key, value) pairs: objects from a function, and strings from a command."""
        return list(self)

    def __iter__(self) -> Iterator[Pair]:
        if self.decode:
            yield from self.decode(self.iter_lines())
        elif self._pickles and (paths := sorted(self._pickles.glob("part-*"))):
            for path in paths:
                with path.open("rb") as file:
                    while file.peek(1):
                        yield from zip(*pickle.load(file), strict=True)
        else:
            for block in self._blocks():
                for key, value in cut(lines_of(block), *self._key_shape()):
                    yield decode(key), decode(value)

    def to_pandas(self, columns: Sequence[str] | None = None) -> "pandas.DataFrame":
        """Return a table of keys and values. Name more than two columns to spread out tuples."""
        import pandas

        names = list(columns or ["key", "value"])
        rows: list[tuple[Any, ...]] = list(self)
        if len(names) != 2:
            rows = [(*self._fields(key), *self._fields(value)) for key, value in rows]
            if odd := next((row for row in rows if len(row) != len(names)), None):
                raise MrkitError(f"{len(names)} columns were named, but one row is {odd!r}.")
        return pandas.DataFrame(rows, columns=names)

    def trace(self, **options: Any) -> Any:
        """Draw the way that the records took through the job."""
        from mrkit.display.trace import trace

        return trace(self, **options)

    def __repr__(self) -> str:
        total = self.counter(f"{'Reduce' if self.job.reducers else 'Map'} output records")
        first = list(islice(self.iter_lines(), SHOWN)) if self.output.is_dir() else []
        more = [f"... and {total - len(first):,} more"] if total > len(first) else []
        title = f"Result: {total:,} record{'s' * (total != 1)}"
        shown = (encode(line[:200]).decode(errors="backslashreplace") for line in first)
        return "\n".join([title, *shown, *more])

    def _repr_html_(self) -> str:
        from mrkit.display.result import result_html

        return result_html(self)

    def _blocks(self) -> Iterator[bytes]:
        for part in self.parts:
            yield from line_blocks(read_chunks(part))

    def _key_shape(self) -> tuple[str, int]:
        separators = self.job.separators
        by_reducer = self.job.reducers and self.job.reducer
        separator, fields = separators.after_reduce if by_reducer else separators.after_map
        return separators.output, fields if separator == separators.output else 1

    def _fields(self, item: Any) -> Sequence[Any]:
        if isinstance(item, str) and not (self._pickles or self.decode):
            return item.split(self.job.separators.output)
        return () if item is None else item if isinstance(item, tuple) else (item,)
