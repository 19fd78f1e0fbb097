"""Compare a job's output lines with the expected rows, by the exercise's own rule."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from mrkit.checker.exercise import AnyOrder, Exercise

GIVE_UP_AFTER = 300  # lines that fit no row; the search for each of them is slow


@dataclass(frozen=True)
class Comparison:
    """Which output lines stand for which expected rows."""

    expected: list[str]  # each row, as one way of writing it
    actual: list[str]
    row_of: dict[int, int]  # by line
    disorder: list[tuple[int, int]]  # lines that follow each other, and should not

    @property
    def missing(self) -> list[str]:
        found = set(self.row_of.values())
        return [text for row, text in enumerate(self.expected) if row not in found]

    @property
    def extra(self) -> list[str]:
        return [text for line, text in enumerate(self.actual) if line not in self.row_of]

    @property
    def same_rows(self) -> bool:
        return len(self.row_of) == len(self.expected) == len(self.actual)

    @property
    def same(self) -> bool:
        return self.same_rows and not self.disorder


class Rows:
    """What `expect` returned, indexed so that many outputs can be held against it."""

    def __init__(self, expected: Any) -> None:
        self.rows = list(expected.items() if isinstance(expected, Mapping) else expected)
        self.spelt = list(map(spell, self.rows))
        self.by_text: dict[str, list[int]] = {}
        for row, text in enumerate(self.spelt):
            self.by_text.setdefault(text, []).append(row)


def compare(exercise: Exercise, expected: Rows, parts: list[list[str]]) -> Comparison:
    """Match the lines of the part files with the expected rows."""
    lines = [line for part in parts for line in part]
    row_of = _pair_up(expected, lines, exercise.tolerance)
    whole = len(row_of) == len(expected.rows) == len(lines)
    disorder = list(_disorder(exercise, expected, parts, row_of)) if whole else []
    return Comparison(expected.spelt, lines, row_of, disorder)


def spell(field: Any) -> str:
    r"""Write an expected row or field in the usual way.

    >>> spell((("a", 1), {"y", "x"}, AnyOrder([2, 1], ",")))
    'a\t1\t["x", "y"]\t2,1'
    """
    if type(field) in (str, int):  # nearly every field is, and the tests below are slow
        return str(field)
    if isinstance(field, tuple):
        return "\t".join(map(spell, field))
    if isinstance(field, AnyOrder) and field.separator:
        return field.separator.join(map(spell, field.items))
    if isinstance(field, list | Mapping | set | frozenset | AnyOrder):
        return json.dumps(field, default=_items, ensure_ascii=False)
    return "" if field is None else str(field)


def first_field(line: str) -> str:
    return line.partition("\t")[0]


def number(text: str) -> float | None:
    """Read a number, which may not have spaces round it."""
    try:
        return float(text) if text == text.strip() else None
    except ValueError:
        return None


def close(expected: float, actual: float, tolerance: float) -> bool:
    both_nan = math.isnan(expected) and math.isnan(actual)
    return both_nan or math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)


def _pair_up(expected: Rows, lines: Sequence[str], tolerance: float) -> dict[int, int]:
    """Give as many lines as possible a row of their own."""
    rows, spelt = expected.rows, expected.spelt
    row_of: dict[int, int] = {}
    seen: dict[str, int] = {}
    for line, text in enumerate(lines):
        earlier = seen[text] = seen.get(text, -1) + 1
        if earlier < len(alike := expected.by_text.get(text, ())):
            row_of[line] = alike[earlier]
    if len(row_of) == len(lines):
        return row_of

    # What is left may be spelt another way. Sorting both sides keeps near numbers together.
    by_lead = defaultdict(list)
    for row in sorted(set(range(len(rows))) - set(row_of.values()), key=lambda at: (spelt[at], at)):
        by_lead[_lead(rows[row])].append(row)
    misfits = 0
    for line in sorted(set(range(len(lines))) - set(row_of), key=lambda at: (lines[at], at)):
        fields = lines[line].split("\t")
        leads = dict.fromkeys([fields[0], _lead(_parsed(fields[0])), None])
        candidates = ((lead, row) for lead in leads for row in by_lead.get(lead, ()))
        found = next((c for c in candidates if _row_fits(rows[c[1]], fields, tolerance)), None)
        if found:
            by_lead[found[0]].remove(found[1])
            row_of[line] = found[1]
        elif (misfits := misfits + 1) > GIVE_UP_AFTER:
            break
    return row_of


def _lead(field: Any) -> str | None:
    """Return the text that a row must begin with, if there is only one way to spell it."""
    while isinstance(field, tuple | list) and field:
        field = field[0]
    return str(field) if type(field) in (str, int) and "\t" not in str(field) else None


def _row_fits(row: Any, fields: list[str], tolerance: float) -> bool:
    # Hadoop ends a line that has no value with a tab, so an empty last field may come or go.
    wanted = row if isinstance(row, tuple) else (row,)
    ends = _ends_of_all(wanted, [*fields, ""], 0, tolerance)
    return any(fields[end:] in ([], [""]) for end in ends)


def _ends_of_all(items: Sequence[Any], fields: list[str], at: int, tolerance: float) -> set[int]:
    ends = {at}
    for item in items:
        ends = {end for start in ends for end in _ends(item, fields, start, tolerance)}
    return ends


def _ends(wanted: Any, fields: list[str], at: int, tolerance: float) -> Iterator[int]:
    """Yield each place where an expected field can end, if it starts at `fields[at]`."""
    if at >= len(fields):
        return
    if isinstance(wanted, AnyOrder) and wanted.separator:
        items = wanted.items
        if items and all(isinstance(item, str) for item in items):
            items = spell(wanted).split(wanted.separator)  # an item may hold the separator
        pieces = fields[at].split(wanted.separator) if fields[at] or items else []
        if _all_pair_up(items, pieces, tolerance):
            yield at + 1
    elif isinstance(wanted, tuple | list | Mapping | set | frozenset | AnyOrder):
        if _json_fits(wanted, _parsed(fields[at]), tolerance):
            yield at + 1
        if isinstance(wanted, tuple | list):
            yield from _ends_of_all(wanted, fields, at, tolerance)
        elif not isinstance(wanted, Mapping):
            items = _items(wanted)
            for width in {1, *(spell(item).count("\t") + 1 for item in items[:1])}:
                end = at + width * len(items)
                pieces = ["\t".join(fields[i : i + width]) for i in range(at, end, width)]
                if _all_pair_up([(item,) for item in items], pieces, tolerance):
                    yield end
    else:
        end = at + spell(wanted).count("\t") + 1
        if _text_fits(wanted, "\t".join(fields[at:end]), tolerance):
            yield end


def _all_pair_up(items: Sequence[Any], texts: list[str], tolerance: float) -> bool:
    return len(items) == len(texts) == len(_pair_up(Rows(items), texts, tolerance))


def _text_fits(wanted: Any, text: str, tolerance: float) -> bool:
    if isinstance(wanted, float):
        found = number(text)
        return found is not None and close(wanted, found, tolerance)
    return text == spell(wanted) or (isinstance(wanted, bool) and text == json.dumps(wanted))


def _json_fits(wanted: Any, value: Any, tolerance: float) -> bool:
    if isinstance(wanted, Mapping):
        if not isinstance(value, dict) or set(value) != set(map(spell, wanted)):
            return False
        return all(_json_fits(item, value[spell(key)], tolerance) for key, item in wanted.items())
    if not isinstance(wanted, tuple | list | set | frozenset | AnyOrder):
        return not isinstance(value, list | dict) and _text_fits(wanted, spell(value), tolerance)
    if not isinstance(value, list):
        return False
    if isinstance(wanted, tuple | list):
        pairs = zip(wanted, value, strict=False)
        return len(wanted) == len(value) and all(_json_fits(*pair, tolerance) for pair in pairs)
    texts = [spell(item) for item in value]
    return _all_pair_up([(item,) for item in _items(wanted)], texts, tolerance)


def _parsed(text: str) -> Any:
    """Return the JSON list or object in a field, or None."""
    if not text.startswith(("[", "{")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _items(unordered: Any) -> list[Any]:
    return list(unordered.items) if isinstance(unordered, AnyOrder) else sorted(unordered, key=repr)


def _disorder(
    exercise: Exercise, expected: Rows, parts: list[list[str]], row_of: dict[int, int]
) -> Iterator[tuple[int, int]]:
    if exercise.order == "any":
        return
    rows, spelt = expected.rows, expected.spelt
    rank = [exercise.order_by(row) if exercise.order_by else at for at, row in enumerate(rows)]
    part_of = [at for at, part in enumerate(parts) for _ in part]

    def stretch(line: int) -> tuple[int, str]:
        """Neighbouring lines that agree in this must be in order."""
        group = first_field(spelt[row_of[line]]) if exercise.order == "groups" else ""
        return (0 if exercise.order == "total" else part_of[line]), group

    last_line_of: dict[str, int] = {}
    for (_, group), members in groupby(range(len(part_of)), stretch):
        lines = list(members)
        if exercise.order == "groups" and group in last_line_of:
            yield last_line_of[group], lines[0]
        last_line_of[group] = lines[-1]
        yield from ((a, b) for a, b in pairwise(lines) if rank[row_of[b]] < rank[row_of[a]])
