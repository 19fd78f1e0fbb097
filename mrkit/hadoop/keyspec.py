"""The -k options of KeyFieldBasedPartitioner and KeyFieldBasedComparator."""

import re

from mrkit.engine.job import Job
from mrkit.engine.keyfields import Field, as_fields
from mrkit.hadoop.options import UsageError
from mrkit.hadoop.properties import KEY_FIELD_SEPARATOR

POSITION = r"([0-9]{1,9})(?:\.([0-9]{1,9}))?([nr]*)"
GLOBAL_FLAGS = ("-n", "-r", "-nr")  # but not -rn


def parse_keys(options: str) -> tuple[list[Field], list[str]]:
    """Return the fields that the options select, and the words that Hadoop passes over.

    >>> fields, ignored = parse_keys("-r -k2,2n -k 1.3 -t,")
    >>> fields == [Field(2, 2, numeric=True), Field(1, 0, first_byte=3, reverse=True)], ignored
    (True, ['-t,'])
    """
    specs, ignored, global_flags = [], [], ""
    words = iter(options.split())
    for word in words:
        if word in GLOBAL_FLAGS:
            global_flags += word
        elif word.startswith("-k") and (spec := word[2:] or next(words, "")):
            specs.append(spec)
        else:
            ignored.append(word)
    if options and not specs:
        specs = ["1"]  # the whole key
    return [_field(spec, global_flags) for spec in specs], ignored


def doubts_about_keys(job: Job) -> list[str]:
    """Point out -k options that cannot see the fields they were meant for."""
    cut, within = job.separators.map_output, job.separators.key_field
    count = job.separators.map_key_fields
    fields = as_fields([*(job.partition_by or ()), *job.sort_by])
    if furthest := job.field_beyond_key(fields):
        return [
            f"-k{furthest} lies beyond the key, which ends with field {count}. "
            "See stream.num.map.output.key.fields."
        ]
    if count > 1 and within == "\t" != cut and any(field.last for field in fields):
        return [f"-k looks for tabs in the key, not for {cut!r}. See {KEY_FIELD_SEPARATOR}."]
    return []


def _field(spec: str, global_flags: str) -> Field:
    match = re.fullmatch(f"{POSITION}(?:,{POSITION})?", spec)
    if not match or int(match[2] or 1) == 0:
        raise UsageError(
            f"Invalid -k argument: -k{spec}",
            "The form is -kF[.C][,F[.C]], counting from 1. The only flags are n and r.",
        )
    first, first_byte, first_flags, last, last_byte, last_flags = match.groups("")
    flags = first_flags + last_flags or global_flags
    return Field(
        max(1, int(first)),
        int(last or 0),
        first_byte=int(first_byte or 1),
        last_byte=int(last_byte or 0),
        numeric="n" in flags,
        reverse="r" in flags,
    )
