"""Keep sorted runs on disk, and merge them into the one stream that a reducer reads."""

import pickle
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mrkit.engine.groups import Group, count_records, order_of, pieces_of, values_of
from mrkit.engine.packing import dumps

MERGE_WIDTH = 64  # a merge holds a block from each run, so this is what bounds its memory


class Run(NamedTuple):
    """Where one partition of one spill lies."""

    path: str
    start: int
    end: int
    records: int
    block_size: int  # how many values, or bytes of lines, make a block


def merge(runs: Sequence[Run], spills: Path) -> Iterator[list[Group]]:
    """Yield blocks of groups in order. Too many runs are first merged into fewer, in `spills`."""
    while len(runs) > MERGE_WIDTH:
        with spills.open("ab") as file:
            shares = [runs[at : at + MERGE_WIDTH] for at in range(0, len(runs), MERGE_WIDTH)]
            sizes = [min(run.block_size for run in share) for share in shares]
            runs = [write_run(file, _merge(s), size) for s, size in zip(shares, sizes, strict=True)]
    return _merge(runs)


def _merge(runs: Sequence[Run]) -> Iterator[list[Group]]:
    readers = [read_run(run) for run in runs]
    heads = [(next(reader, []), reader) for reader in readers]
    while heads := [(block, reader) for block, reader in heads if block]:
        # Nothing that is still on disk can come before the block that ends first has ended.
        safe = min(order_of(block[-1]) for block, _ in heads)
        ready: list[Group] = []
        for block, reader in heads:
            count = bisect_right(block, safe, key=order_of)
            ready += block[:count]
            del block[:count]
            if not block:
                block += next(reader, [])
        yield sorted(ready, key=order_of)


def write_run(file: BinaryIO, stretches: Iterable[list[Group]], block_size: int) -> Run:
    start, records = file.tell(), 0
    for groups in stretches:
        for block in _blocks(groups, block_size):
            file.write(dumps(block))
            records += count_records(block)
    return Run(file.name, start, file.tell(), records, block_size)


def read_run(run: Run) -> Iterator[list[Group]]:
    with open(run.path, "rb") as file:
        file.seek(run.start)
        while file.tell() < run.end:
            yield pickle.load(file)


def _blocks(groups: list[Group], size: int) -> Iterator[list[Group]]:
    totals = list(accumulate(map(len, map(values_of, groups)), initial=0))
    start = 0
    while start < len(groups):
        end = bisect_right(totals, totals[start] + size) - 1
        if end > start:
            yield groups[start:end]
        else:  # this group is more than a block by itself
            yield from ([piece] for piece in pieces_of(groups[start], size))
        start = max(end, start + 1)
