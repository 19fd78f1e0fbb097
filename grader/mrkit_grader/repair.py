"""Put the instructor's cells back into a student's notebook, and keep all of the student's code."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from mrkit_grader.cells import Cell

NOT_FOUND = "# This answer's cell was not found. The answer may be in another cell."


@dataclass
class Repaired:
    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    recognised: int = 0  # how many of the starter's answers and tests were there


def repair(starter: list[Cell], submitted: list[Cell]) -> Repaired:
    """Return the notebook to mark. Its tests and locked cells are the starter's."""
    places = _locate(starter, submitted)
    result = Repaired(
        recognised=sum(
            bool(places[n]) for n, cell in enumerate(starter) if cell.role != "given" and cell.role
        )
    )
    taken = {place for found in places for place in found}
    # What stands at each place. Those before the first cell are at -1.
    slots = defaultdict(list, {n: [Cell(c.kind, c.source)] for n, c in enumerate(submitted)})

    def own_cells_after(place: int) -> range:
        end = min((later for later in taken if later > place), default=len(submitted))
        return range(place + 1, end)

    here = answered = -1
    restored = []
    for wanted, found in zip(starter, places, strict=True):
        if wanted.role in ("answer", "manual"):
            # With its metadata lost, an answer is known by where it stands.
            nearby = [n for n in own_cells_after(here) if submitted[n].kind == wanted.kind]
            if not (found := found or nearby[:1]):
                slots[here].append(replace(wanted, source=NOT_FOUND))
                result.notes.append(f"The cell {wanted.grade_id} was not found.")
                continue
            here = answered = found[-1]
            taken.add(here)
            sources = [submitted[here].source]
            if wanted.role == "manual":  # people often write below the cell, and not in it
                sources = []
                for n in sorted({*found, *own_cells_after(here)}):
                    if n in found or submitted[n].kind == wanted.kind == "markdown":
                        sources += [] if _same(submitted[n], wanted) else [submitted[n].source]
                        slots[n] = []
            slots[here] = [replace(wanted, source="\n\n".join(sources) or wanted.source)]
            if submitted[here].kind != wanted.kind:
                result.notes.append(
                    f"The cell {wanted.grade_id} was made a {wanted.kind} cell again."
                )
        elif wanted.role:
            for place in sorted({*found[:1], *found[-1:]}):
                if _same(submitted[place], wanted):
                    slots[place] = []
                else:  # other editors ignore locks, so it may hold the student's work
                    result.notes.append(f"The locked cell {wanted.grade_id} had been changed.")
                slots[place].append(replace(wanted, shown=submitted[place].shown))
            if not found or (wanted.role == "test" and found[-1] < answered):
                if wanted.role == "test":
                    here = max(own_cells_after(here), default=here)
                slots[here].append(wanted)
                restored.append(wanted.grade_id)
            else:
                here = found[-1]
        elif found:
            here = found[-1]
    if restored:
        result.notes.append(f"Locked cells were put back: {', '.join(restored)}.")
    result.cells = [cell for place in sorted(slots) for cell in slots[place]]
    return result


def _locate(starter: list[Cell], submitted: list[Cell]) -> list[list[int]]:
    """Return, for each of the starter's cells, the places of the student's copies of it."""
    places: list[list[int]] = [[] for _ in starter]
    free = dict(enumerate(submitted))
    for matches in (_same_grade_id, _calls_check, _same_id, _same):
        for wanted, found in zip(starter, places, strict=True):
            if found and matches is not _calls_check:
                continue
            if matches is _same and wanted.role in ("answer", "manual"):
                continue  # untouched ones all read alike, so where they stand is a better guide
            alike = [place for place, cell in free.items() if matches(cell, wanted)]
            for place in alike if matches in (_same_grade_id, _calls_check) else alike[:1]:
                found.append(place)
                del free[place]
            found.sort()
    return places


def _same_grade_id(cell: Cell, wanted: Cell) -> bool:
    return bool(wanted.grade_id) and cell.grade_id == wanted.grade_id


def _calls_check(cell: Cell, wanted: Cell) -> bool:
    call = rf"""(?m)^check\(\s*["']{re.escape(wanted.grade_id)}["']"""
    return wanted.role == "test" and cell.kind == "code" and bool(re.search(call, cell.source))


def _same_id(cell: Cell, wanted: Cell) -> bool:
    return bool(wanted.id) and cell.id == wanted.id


def _same(cell: Cell, wanted: Cell) -> bool:
    return cell.kind == wanted.kind and cell.source.split() == wanted.source.split()
