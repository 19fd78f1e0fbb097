"""Write part files, and commit them so that only a finished attempt's output is ever seen."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from mrkit.engine.compression import compressor
from mrkit.engine.context import Context
from mrkit.engine.errors import OutputExists
from mrkit.engine.groups import keys_and_lines
from mrkit.engine.inputs import uri
from mrkit.engine.job import Job
from mrkit.engine.packing import dumps
from mrkit.engine.records import Batch, Emitted, encode

TEMPORARY = "_temporary"


def part_name(job: Job, number: int) -> str:
    return f"part-{number:05}" + (f".{job.compress}" if job.compress else "")


def write_part(
    job: Job, outputs: Iterable[Emitted], path: Path, pairs: Path | None, context: Context
) -> int:
    """Write a part file, and return how many records it has.

    Text forgets types, so a function's pairs are also pickled to `pairs`, if that is given.
    """
    records = 0
    squeezer = compressor(job.compress) if job.compress else None
    with ExitStack() as files:
        part = files.enter_context(path.open("wb"))
        pickles = files.enter_context(pairs.open("wb")) if pairs else None
        for output in outputs:
            text = as_output(job, output)
            context.tap.emitted("output", output, *_last_cut(job))
            part.write(squeezer.compress(text) if squeezer else text)
            records += len(output.keys) if isinstance(output, Batch) else text.count(b"\n")
            if pickles and isinstance(output, Batch):
                pickles.write(dumps((output.keys, output.values)))
        part.write(squeezer.flush() if squeezer else b"")
        context.reporter.tally("Bytes Written", part.tell(), "File Output Format Counters")
    if job.lazy_output and not records:
        path.unlink()
    return records


def as_output(job: Job, output: Emitted) -> bytes:
    r"""Join each key to its value. This is how a command's line without a tab gains one.

    >>> as_output(Job("cat", "wc -l"), b"32\n")
    b'32\t\n'
    """
    if isinstance(output, Batch):
        return encode("\n".join(_function_lines(output, job.separators.output)) + "\n")
    lines = output.splitlines(keepends=True)
    return b"".join(keys_and_lines(lines, *_last_cut(job), job.separators.output)[1])


def _last_cut(job: Job) -> tuple[str, int]:
    return job.separators.after_reduce if job.reducers else job.separators.after_map


def _function_lines(batch: Batch, separator: str) -> Iterator[str]:
    if "" not in batch.key_texts and "" not in batch.value_texts:
        return map(separator.join, zip(batch.key_texts, batch.value_texts, strict=True))
    # None is Hadoop's NullWritable: nothing is written for it, not even the separator.
    return (
        key_text + value_text if key is None or value is None else key_text + separator + value_text
        for key, value, key_text, value_text in zip(*batch[:4], strict=True)
    )


def claim(output: Path) -> None:
    """Make the output folder. Of two jobs that want the same one, only one can succeed."""
    output.parent.mkdir(parents=True, exist_ok=True)
    try:
        output.mkdir()
    except FileExistsError:
        refuse_existing(output)
        raise


def refuse_existing(output: Path) -> None:
    if os.path.lexists(output):
        raise OutputExists(
            f"Output directory {uri(output)} already exists\n"
            "Results are never overwritten. Remove it, or name another."
        ) from None


def commit_task(staged: Path, output: Path) -> None:
    if not staged.exists():  # as on Hadoop, a task that writes no output has no such folder
        return
    for name in os.listdir(staged):
        os.replace(staged / name, output / name)
    staged.rmdir()


def finish(output: Path) -> None:
    shutil.rmtree(output / TEMPORARY, ignore_errors=True)
    (output / "_SUCCESS").write_bytes(b"")  # in a sandbox, touch() has to ask the warden


def abandon(output: Path, error: BaseException) -> None:
    """A failed job leaves its folder, as on Hadoop. After Ctrl-C, the command can run again."""
    shutil.rmtree(
        output / TEMPORARY if isinstance(error, Exception) else output, ignore_errors=True
    )
