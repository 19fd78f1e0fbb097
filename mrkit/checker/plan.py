"""What an answer is put through: inputs, and the choices that Hadoop is free to make."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from mrkit.checker.bench import Run, blaming
from mrkit.checker.exercise import Awkward, Data, Exercise
from mrkit.checker.trial import Trial

MOST_REDUCERS = 12


class Case(NamedTuple):
    label: str  # what a right answer is said to have come through
    data: Data
    setting: Trial
    awkward: Awkward | None = None


class Inputs:
    """An exercise's inputs for one seed. Each depends on its name, and not on those before it."""

    def __init__(self, exercise: Exercise, seed: int) -> None:
        self._exercise, self._seed = exercise, seed

    def ordinary(self, name: object = "") -> Data:
        return self._generate(name, self._exercise.sizes[0])

    def large(self, name: object = "") -> Data:
        return self._generate(f"large {name}", self._exercise.sizes[1])

    def awkward(self, awkward: Awkward) -> Data:
        if not callable(awkward.data):
            return deepcopy(awkward.data)
        rng = _random(self._exercise, f"{self._seed} {awkward.label}!")
        with blaming(self._exercise):
            return awkward.data(self.ordinary(awkward.label), rng)

    def _generate(self, name: object, size: int) -> Data:
        # A copy, as an exercise's own functions may change what they are given.
        return deepcopy(_generated(self._exercise, f"{self._seed} {name}", size))


@lru_cache(maxsize=1000)  # a whole class is marked on the same inputs
def _generated(exercise: Exercise, name: str, size: int) -> Data:
    with blaming(exercise):
        return exercise.generate(_random(exercise, name), size)


def _random(exercise: Exercise, name: str) -> Random:
    return Random(f"{exercise.name} {name}")


def gentlest(exercise: Exercise) -> Trial:
    """Return the setting that is nearest to a shell pipe, for this exercise."""
    return Trial(
        reducers=None if exercise.reducers == "own" else 1,
        last_reducers_own=exercise.reducers == "own-last",
    )


def cases(exercise: Exercise, inputs: Inputs, example: Run) -> Iterator[Case]:
    """Yield the cases that follow the worked example: single changes first, then several."""

    def setting(reducers: int = 1, **changes: Any) -> Trial:
        gentle = gentlest(exercise)
        return replace(gentle, reducers=gentle.reducers and reducers, **changes)

    def ordinary(label: str, **changes: Any) -> Case:
        return Case(label, inputs.ordinary(f"{label} {changes}"), setting(**changes))

    yield Case("an ordinary input", inputs.ordinary(), setting())
    yield ordinary("several splits", splits=3)
    if exercise.reducers != "own":
        yield ordinary("several reducers", reducers=3)
        keys = example.outcome.counter("Reduce input groups")
        idle = setting(reducers=max(2, min(keys + 1, MOST_REDUCERS)))
        yield Case("reducers with nothing to do", exercise.example, idle)
    yield ordinary("values in other orders", value_order="reverse-sorted")
    yield ordinary("values in other orders", value_order="shuffled")
    once = int(example.has_combiner)
    if once:
        label = "a combiner that runs never, once or twice"
        yield ordinary(label, combiner_passes=1)
        yield ordinary(label, combiner_passes=2)
        yield ordinary(label, combiner_passes=1, splits=3)
        yield ordinary(label, combiner_passes=1, splits=2, combine_every=2)
    if exercise.retries:
        yield ordinary("tasks that die and run again", retries=True, splits=2)

    # A fault that needs several changes is traced to them afterwards, by undoing each in turn.
    mild = setting(combiner_passes=once, value_order="shuffled")
    harsh = setting(2, splits=2, combiner_passes=once, value_order="reverse-sorted")
    troubles = [(awkward, inputs.awkward(awkward)) for awkward in exercise.awkward]
    for awkward, data in troubles:
        yield Case(awkward.label, data, mild, awkward)
    yield Case("a large input", inputs.large(), setting(value_order="any"))
    together = "all of these at once"
    if exercise.free_text and not exercise.valid and isinstance(exercise.example, list):
        # Texts can be joined, which saves starting a pair of scripts for each.
        medley = [line for _, data in troubles for line in data]
        yield Case(together, inputs.ordinary(together) + medley * (not exercise.header), harsh)
    else:
        yield from (Case(together, data, harsh, awkward) for awkward, data in troubles)
    everything = setting(2, splits=4, combiner_passes=2 * once, value_order="shuffled")
    yield Case(together, inputs.ordinary("everything"), everything)


def cost_cases(exercise: Exercise, inputs: Inputs) -> Iterator[Case]:
    """Yield the runs on which cost is counted. The best of them counts."""
    gentle = gentlest(exercise)
    setting = replace(gentle, splits=4, reducers=gentle.reducers and 4, combiner_passes=1)
    for attempt in range(3):
        yield Case("the limits on cost", inputs.large(attempt), replace(setting, value_order="any"))
