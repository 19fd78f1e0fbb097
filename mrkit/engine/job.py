"""A job: what to run, and every setting that decides how its records move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Any, Literal, NamedTuple

from mrkit.engine.errors import BadJob
from mrkit.engine.keyfields import Field, as_fields

MB = 1 << 20
MAX_TASKS = 100_000

Step = Callable[..., Any] | str  # a Python function, or a streaming command


class Separators(NamedTuple):
    """Where lines are cut into key and value, and what joins them again."""

    input: str = "\t"  # cuts the lines of "key-value" input
    map_input: str = "\t"
    map_output: str = "\t"
    map_key_fields: int = 1
    key_field: str = "\t"  # cuts a key into the fields that `Field` counts
    reduce_input: str = "\t"
    reduce_output: str = "\t"
    reduce_key_fields: int = 1
    output: str = "\t"

    @property
    def after_map(self) -> tuple[str, int]:
        return self.map_output, self.map_key_fields

    @property
    def after_reduce(self) -> tuple[str, int]:
        return self.reduce_output, self.reduce_key_fields


class Crash(NamedTuple):
    """Make a task's first `attempts` attempts die just before they would have finished."""

    phase: Literal["map", "reduce"]
    task: int = 0
    attempts: int = 1


class Straggle(NamedTuple):
    """Make a task's first attempt stall, as if its machine were slow."""

    phase: Literal["map", "reduce"]
    task: int = 0
    seconds: float = 3


@dataclass(frozen=True)
class Job:
    """A mapper, and optionally a reducer and a combiner.

    As functions, `mapper(line)` and `reducer(key, values)` yield (key, value) pairs.
    As strings, they are commands that read and write lines, as in Hadoop Streaming.
    """

    mapper: Step
    reducer: Step | None = None
    combiner: Step | None = None
    _: KW_ONLY
    name: str = ""

    # Input. As in Hadoop, `splits` is a wish: the sizes of the files have the last word.
    splits: int = 2
    block_size: int = 8 * MB
    min_split_size: int = 1
    input_format: Literal["text", "key-value", "n-line"] = "text"
    lines_per_split: int = 1  # for "n-line"
    recursive: bool = False

    # The shuffle. A bare number n stands for Field(n), and fields count from 1.
    reducers: int = 1  # 0 makes the job map-only
    separators: Separators = Separators()
    partition_by: Sequence[Field | int] | None = None  # KeyFieldBasedPartitioner
    cuts: Sequence[Any] | None = None  # TotalOrderPartitioner
    sort_by: Sequence[Field | int] = ()  # KeyFieldBasedComparator
    group_fields: int | None = None  # a function reducer gets one call per this many key fields

    # What each task finds in its folder ("path" or "path#name") and in its environment.
    files: Sequence[str | PathLike[str]] = ()
    archives: Sequence[str | PathLike[str]] = ()
    env: Mapping[str, str] = field(default_factory=dict)

    # Output.
    compress: Literal["gz", "bz2", "deflate"] | None = None
    lazy_output: bool = False  # write no part file that would be empty

    # Failures.
    max_attempts: int = 4
    timeout: float = 600  # seconds without reading, writing or reporting; 0 waits for ever
    ignore_exit_code: bool = False
    speculate: bool = False  # race a second attempt against a straggler
    faults: Sequence[Crash | Straggle] = ()
    output_limit: int | None = None  # bytes that one attempt may emit, stderr included
    memory_limit: int | None = None  # bytes that one attempt's processes may hold

    # Choices that Hadoop makes for itself. A correct job gives the same answer under all.
    spill_size: int = 96 * MB  # memory that map output may fill before it goes to disk
    combiner_passes: int = 1
    combine_every: int = 1  # with 2, only every second map task runs the combiner
    value_order: Literal["any", "sorted", "reverse-sorted"] | int = "any"  # int: shuffle's seed

    def __post_init__(self) -> None:
        for role in ("mapper", "reducer", "combiner"):
            step = getattr(self, role)
            usable = callable(step) or (isinstance(step, str) and step.strip())
            if not usable and (step is not None or role == "mapper"):
                raise BadJob(f"The {role} must be a function or a command, not {step!r}.")
        for name in ("partition_by", "sort_by", "files", "archives", "faults"):
            # One item where a list is expected can only mean a list of that item.
            if isinstance(one := getattr(self, name), _SINGLE_ITEMS):
                object.__setattr__(self, name, [one])
        self._check_numbers()
        self._check_choices()

    @property
    def steps(self) -> list[Step]:
        """The mapper, combiner and reducer that will really run."""
        later = [self.combiner, self.reducer] if self.reducers else []
        return [self.mapper, *(step for step in later if step is not None)]

    @property
    def typed(self) -> bool:
        """Whether values stay Python objects. One command among the steps makes them all text."""
        return all(callable(step) for step in self.steps)

    def field_beyond_key(self, specs: Sequence[int | Field]) -> int:
        """Return the furthest of these fields if a command's key ends before it, or else 0."""
        furthest = max((field.first for field in as_fields(specs)), default=0)
        same_cut = self.separators.key_field == self.separators.map_output
        return furthest if same_cut and furthest > self.separators.map_key_fields else 0

    def _check_numbers(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if not isinstance(value, int) or value < least:
                raise BadJob(f"{name} must be a whole number from {least} up, not {value!r}.")
        if max(self.reducers, self.splits) > MAX_TASKS:
            raise BadJob(f"A job may ask for at most {MAX_TASKS:,} splits or reducers.")
        if self.cuts is not None and self.reducers and len(self.cuts) != self.reducers - 1:
            needed, given = self.reducers - 1, len(self.cuts)
            raise BadJob(f"{self.reducers} reducers need {needed} cuts, not {given}.")

    def _check_choices(self) -> None:
        for name, choices in _CHOICES.items():
            value = getattr(self, name)
            if value not in choices and not (name == "value_order" and isinstance(value, int)):
                raise BadJob(f"{name} must be one of {choices}, not {value!r}.")
        for spec in [*(self.partition_by or ()), *self.sort_by]:
            first = spec.first if isinstance(spec, Field) else spec
            if not isinstance(first, int) or first < 1:
                raise BadJob(f"Name a key field by a number from 1 up, or a Field; not {spec!r}.")
        if self.cuts is not None and self.partition_by is not None:
            raise BadJob("A job has one partitioner: give cuts or partition_by, not both.")
        if self.group_fields is not None and not (callable(self.reducer) and self.group_fields > 0):
            raise BadJob("group_fields is a number from 1 up, for a reducer that is a function.")
        if not all(self.separators):
            raise BadJob("A separator cannot be empty, and a key has at least one field.")


_SINGLE_ITEMS = (int, str, PathLike, Field, Crash, Straggle)
_LEAST = {
    "reducers": 0,
    "combiner_passes": 0,
    "combine_every": 1,
    "splits": 1,
    "block_size": 1,
    "lines_per_split": 1,
    "max_attempts": 1,
    "spill_size": 1,
}
_CHOICES = {
    "input_format": ("text", "key-value", "n-line"),
    "compress": (None, "gz", "bz2", "deflate"),
    "value_order": ("any", "sorted", "reverse-sorted"),
}
