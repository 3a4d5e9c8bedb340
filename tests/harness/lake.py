"""What the tests of folders, Delta tables and S3 share."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harness.binary import Outcome, Tieout
from harness.modes import every_mode
from harness.report import result_of, types_of


def put(tieout: Tieout, files: dict[str, Any]) -> None:
    """Writes text and bytes as they are, and anything else as a Parquet table."""
    for name, content in files.items():
        path = tieout.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            pq.write_table(pa.table(content), path)


def diff_in_every_mode(tieout: Tieout, *arguments: str, large: bool = False) -> Any:
    modes = every_mode(large=large, has_csv=False, has_parquet=True)
    results = [result_of(mode.run(tieout, ["diff", *arguments, "--json", "-"])) for mode in modes]
    for mode, result in zip(modes, results, strict=True):
        assert result == results[0], mode
    return results[0]


def assert_same(result: Any, rows: int) -> None:
    assert result["equal"], (result["schema"], result["rows"], result["samples"])
    assert result["rows"]["equal"] == rows


def counts(result: Any) -> tuple[int, ...]:
    return tuple(result["rows"][status] for status in ("equal", "changed", "removed", "added"))


def types(result: Any) -> dict[str, str]:
    return types_of(result["left"])


def note(result: Any, code: str) -> str:
    (message,) = (each["message"] for each in result["notes"] if each["code"] == code)
    return message


def diff_while(tieout: Tieout, left: str, right_text: str, meddle: Callable[[], object], **options: Any) -> Outcome:
    """Calls `meddle` once the left side is open. One thread opens the sides in turn, and waits on the right, a pipe."""
    pipe = tieout.folder / "pipe.csv"
    os.mkfifo(pipe)

    def feed() -> None:
        with pipe.open("w") as writer:
            meddle()
            writer.write(right_text)

    with ThreadPoolExecutor(1) as pool:
        fed = pool.submit(feed)
        outcome = tieout.run("diff", left, "pipe.csv", "--threads", "1", **options)
        # This unblocks the writer if the run ended without opening the pipe.
        reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        fed.result()
        os.close(reader)
    return outcome
