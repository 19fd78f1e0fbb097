"""Hadoop's sort order, as bytes that sort that way by themselves.

Hadoop compares two keys at a time. Making one sort key for each is much quicker in Python.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from mrkit.engine.groups import Group, order_of, pieces_of
from mrkit.engine.job import Job
from mrkit.engine.keyfields import Field, as_fields, bounds, select
from mrkit.engine.records import as_text, encode

_UPSIDE_DOWN = bytes(range(255, -1, -1))
_NUMBER = re.compile(rb"(-?)0*(\d*)(?:(\.)(\d*)(.*)|(.?))", re.DOTALL)


def sort_keys(job: Job, keys: Sequence[bytes]) -> Sequence[bytes]:
    """Return what each key is sorted on.

    >>> sorted(sort_keys(Job("cat"), [b"9", b"10"]))  # bytes, not numbers
    [b'10', b'9']
    """
    if not job.sort_by:
        return keys
    separator = encode(job.separators.key_field)
    columns: list[Iterable[bytes]] = []
    fields = as_fields(job.sort_by)
    for number, field in enumerate(fields, 1):
        pieces = _pieces(keys, field, separator)
        ranks = {one: _rank(one, field, separator, number == len(fields)) for one in set(pieces)}
        columns.append(map(ranks.__getitem__, pieces))
    if callable(job.reducer):
        # Hadoop may interleave keys that tie, but a function is promised one call for each key.
        columns.append(keys)
    return list(map(b"".join, zip(*columns, strict=True)))


def _pieces(keys: Sequence[bytes], field: Field, separator: bytes) -> Sequence[bytes | int | None]:
    """Return each key's piece. Where that is empty, return the number that Hadoop goes by."""
    if field.first_byte == 1:
        return select(keys, field, separator)

    def piece(key: bytes) -> bytes | int | None:
        if (at := bounds(key, field, separator)) is None:
            return None
        # An offset past the field's end makes its length negative.
        return key[at] or (key[at.start] if field.numeric else at.stop - at.start or b"")

    return list(map(piece, keys))


def _rank(piece: bytes | int | None, field: Field, separator: bytes, is_last: bool) -> bytes:
    """No rank is the start of another, so ranks can be strung together or turned upside down."""
    if piece is None:
        rank = b"\0\0"
    elif field.numeric and (not piece or isinstance(piece, int)):
        # Hadoop reads one byte even of an empty field. That makes 0, with the byte to settle ties.
        byte = separator[0] if isinstance(piece, bytes) else piece
        rank = _number_rank(b"0")[:-1] + bytes([byte ^ 0x80])
    elif isinstance(piece, int):
        rank = b"\0" + piece.to_bytes(5, signed=True)
    elif field.numeric:
        rank = _number_rank(piece, is_last)
    else:
        rank = b"\1" + piece.replace(b"\0", b"\0\1") + b"\0\0"
    return rank.translate(_UPSIDE_DOWN) if field.reverse else rank


def _number_rank(piece: bytes, is_last: bool = True) -> bytes:
    """Hadoop's -n reads digits and gives up at anything else. The byte there settles a tie.

    >>> sorted([b"12kg", b"1e3", b"NA", b"2", b"-2", b"0.5", b"+9"], key=_number_rank)
    [b'-2', b'+9', b'NA', b'0.5', b'1e3', b'2', b'12kg']
    """
    minus, whole, point, fraction, rest, after = _NUMBER.match(piece).groups(b"")  # type: ignore[union-attr]
    fraction = fraction + _digits_after(rest, is_last) if rest else fraction.rstrip(b"0")
    if minus and not (whole or fraction or after):
        return _number_rank(b"0")
    tie = (minus or whole or b"0") if point else (after or piece)
    signed_tie = bytes([tie[0] ^ 0x80])
    size = len(whole).to_bytes(4) + whole + fraction + b"\0" + signed_tie
    return b"\1" + size.translate(_UPSIDE_DOWN) if minus else b"\2" + size


def _digits_after(rest: bytes, is_last: bool) -> bytes:
    """After a fraction, Hadoop passes over whatever is equal, and compares the next digits too.

    Other bytes that differ make a tie. A later field must settle that, so we stop at a word.
    """
    if is_last:
        return re.sub(rb"\D", lambda other: b"/%03d" % ord(other[0]), rest)
    start = rest[:1] + re.split(rb"[A-Za-z]", rest[1:], maxsplit=1)[0]
    return re.sub(rb"\D", b"/", start).rstrip(b"/")


def in_value_order(job: Job, blocks: Iterable[list[Group]]) -> Iterator[list[Group]]:
    """Put records that tie into the job's `value_order`. Hadoop promises none of these orders."""
    if job.value_order == "any":
        yield from blocks
        return
    from random import Random

    shuffle = Random(job.value_order).shuffle
    text = (lambda values: as_text(values[0])) if job.typed else (lambda line: line[:-1])
    backwards = job.value_order == "reverse-sorted"
    block: list[Group] = []
    for _, tied in groupby(chain.from_iterable(blocks), order_of):
        records = list(tied)
        if len(records) > 1 or len(records[0][2]) > 1:  # a lone value is in every order
            records = [record for group in records for record in pieces_of(group, 1)]
            if isinstance(job.value_order, int):
                shuffle(records)
            else:
                records.sort(key=lambda record: (record[1], text(record[2])), reverse=backwards)
        block += records
        if len(block) > 10_000:
            yield block
            block = []
    if block:
        yield block
