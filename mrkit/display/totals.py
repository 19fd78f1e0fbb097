"""A run's true totals, from its counters: records and bytes by stage, and the reducers' loads."""

from collections import Counter
from typing import NamedTuple

from mrkit.display.pages import plural, size
from mrkit.engine.status import FRAMEWORK, Attempt, JobStatus, Phase
from mrkit.engine.tasks import framing

MAX_BARS = 12


class Totals(NamedTuple):
    stages: dict[str, list[str]]  # a few words each for "input", "map", "combine" and so on
    loads: list[tuple[int, int]]  # the busiest reducers, and the records that each was sent
    reducers: int
    shuffled: int

    @property
    def skew(self) -> float:
        """The busiest reducer's load, as a multiple of an even share."""
        heaviest = max((load for _, load in self.loads), default=0)
        return heaviest * self.reducers / self.shuffled if self.shuffled else 1.0


def finished(status: JobStatus, phase: Phase) -> list[Attempt]:
    """Return the attempt that counted at each of a phase's tasks, in order."""
    attempts = (a for a in status.attempts if a.phase == phase and a.state == "SUCCEEDED")
    return sorted(attempts, key=lambda attempt: attempt.task)


def load_of(attempt: Attempt) -> int:
    return attempt.counters[FRAMEWORK, "Reduce input records"]


def totals_of(status: JobStatus) -> Totals:
    groups = status.counters
    count = Counter(groups.get(FRAMEWORK, {}))

    def amount(name: str, noun: str, bytes_: int | None = None) -> list[str]:
        return [plural(count[name], noun), *([size(bytes_)] if bytes_ else [])]

    read = groups.get("File Input Format Counters", {}).get("Bytes Read")
    written = groups.get("File Output Format Counters", {}).get("Bytes Written")
    mapped, shuffled = count["Map output records"], count["Reduce input records"]
    stages = {
        "input": amount("Map input records", "line", read),
        "map": amount("Map output records", "record", count["Map output bytes"]),
    }
    if status.reduces:
        if count["Combine input records"]:
            stages["combine"] = [plural(shuffled, "record"), _saving(mapped, shuffled)]
        # Less the framing of Hadoop's files, so that it can be compared with the map's output.
        sent = count["Reduce shuffle bytes"] - framing(shuffled, status.maps * status.reduces)
        stages["sort"] = amount("Reduce input records", "record", max(0, sent))
        stages["group"] = amount("Reduce input groups", "key")
    last = "Reduce" if status.reduces else "Map"
    stages["output"] = amount(f"{last} output records", "line", written)
    loads = Counter({attempt.task: load_of(attempt) for attempt in finished(status, "reduce")})
    known = sorted(loads.most_common(MAX_BARS)) if loads.total() == shuffled else []
    return Totals(stages, known, status.reduces, shuffled)


def _saving(before: int, after: int) -> str:
    """Say what a combiner saved, without ever rounding up to everything.

    >>> _saving(1000, 1), _saving(9, 6), _saving(2, 3)
    ('saved 99%', 'saved 33%', 'added 1')
    """
    if after > before:
        return f"added {after - before:,}"
    return f"saved {100 * (before - after) // before}%"
