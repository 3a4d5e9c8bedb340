"""With --memory-limit and --temp-dir, a run that spills gives the same answer and leaves nothing behind."""

import contextlib
import json
import resource
import signal
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, assert_refused, environment

LINES = "".join(f"{i},value {i}\n" for i in range(5000))
DIFF = ("diff", "old.csv", "new.csv", "-k", "id", "--temp-dir", "spill")


@pytest.fixture(autouse=True)
def spill(tieout: Tieout) -> Path:
    tieout.write("old.csv", "id,v\n" + LINES)
    tieout.write("new.csv", "id,v\n" + LINES.replace("value", "other"))
    (tieout.folder / "spill").mkdir()
    return tieout.folder / "spill"


def allow_only_tiny_files() -> None:
    """Stands in for a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def files_open_in(folder: Path, process: subprocess.Popen[bytes]) -> Iterator[int]:
    """Yields the modes of the files that `process` holds open in `folder`, including unnamed ones."""
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if descriptor.readlink().parent == folder.resolve():
                yield stat.S_IMODE(descriptor.stat().st_mode)


@pytest.mark.parametrize("key", ["id", "constant", None], ids=["unique key", "one hot key", "no key"])
def test_a_tight_limit_gives_the_same_answer(tieout: Tieout, spill: Path, key: str | None) -> None:
    rows = 150_000
    for side, name in enumerate(("old.parquet", "new.parquet")):
        ids = np.random.default_rng(side).permutation(rows)
        notes = pa.array([f"{i:0300}" for i in ids.tolist()])
        columns = {"id": ids, "constant": np.ones(rows, int), "note": notes, "odd": ids % 2 * side}
        pq.write_table(pa.table(columns), tieout.folder / name, row_group_size=10_000)
    diff = ["diff", "old.parquet", "new.parquet", "--verify", "--threads", "2", "--json", "-", "--temp-dir", "spill"]
    diff += ["-k", key] if key else []

    limited = tieout.run(*diff, "--memory-limit", "64MB")
    assert limited.returncode == 1, limited.stderr
    assert json.loads(limited.stdout)["rows"]["equal"] == rows // 2
    assert list(spill.iterdir()) == []
    # With no room on disk, only the run without a limit succeeds, which proves that the other one spilled.
    assert tieout.run(*diff, preexec_fn=allow_only_tiny_files).stdout == limited.stdout
    assert_refused(tieout.run(*diff, "--memory-limit", "64MB", preexec_fn=allow_only_tiny_files), "--temp-dir")


@pytest.mark.parametrize("matching", [[], ["--distinct"], ["-k", "flag"]], ids=["rows", "sets", "a repeated key"])
def test_rows_that_differ_only_in_a_passthrough_column_are_sorted_on_disk(tieout: Tieout, matching: list[str]) -> None:
    for side, name in enumerate(("old.csv", "new.csv")):
        # The first rows of the two sides are identical, and "odd" is only on the right.
        rows = np.random.default_rng(side).permutation(30_000 + 5 * side).tolist()
        words = ["same", "SAME", "odd" if side else "Same"]
        lines = (f"{row % 2},{words[row % 3]},{row:040} of side {side * (row > 99)}\n" for row in rows)
        tieout.write(name, "flag,word,text\n" + "".join(lines))
    diff = ["diff", "old.csv", "new.csv", "--passthrough", "text", "--ignore-case", "--json", "-", *matching]

    limited = tieout.run(*diff, "--memory-limit", "16MB")
    assert limited.returncode == 1, limited.stderr
    assert tieout.run(*diff, preexec_fn=allow_only_tiny_files).stdout == limited.stdout
    # The rows fit within the limit, so it is only their sorted copies that need the disk.
    assert_refused(tieout.run(*diff, "--memory-limit", "16MB", preexec_fn=allow_only_tiny_files), "--temp-dir")


def test_nothing_is_left_after_an_error(tieout: Tieout, spill: Path) -> None:
    tieout.write("new.csv", "id,v\n" + LINES + "short\n")
    assert_refused(tieout.run(*DIFF, "--verify", tuning="spill=on"), "new.csv:5002")
    assert list(spill.iterdir()) == []


def test_a_full_disk_is_a_clear_error(tieout: Tieout, spill: Path) -> None:
    assert_refused(tieout.run(*DIFF, tuning="spill=on", preexec_fn=allow_only_tiny_files), "--temp-dir", "spill")
    assert list(spill.iterdir()) == []


def test_a_missing_folder_is_a_clear_error(tieout: Tieout, spill: Path) -> None:
    spill.rmdir()
    assert_refused(tieout.run(*DIFF, tuning="spill=on"), "--temp-dir", "spill")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)], ids=str)
def test_nothing_is_left_after_a_signal(tieout: Tieout, spill: Path, sent: signal.Signals, status: int) -> None:
    # An input that never ends keeps the run from finishing before the signal.
    with subprocess.Popen(
        [BINARY, "diff", "-", "new.csv", "-k", "id", "--temp-dir", "spill"],
        cwd=tieout.folder,
        env=environment(TIEOUT_TUNING="spill=on"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        try:
            process.stdin.write(b"id,v\n")
            for _ in range(2000):
                process.stdin.write(LINES.encode())
                process.stdin.flush()
                if modes := list(files_open_in(spill, process)):
                    break
            assert modes, "nothing spilled"
            assert all(mode & 0o077 == 0 for mode in modes), "others may read a spill file"
            assert list(spill.iterdir()) == []
            process.send_signal(sent)
            assert process.wait(PATIENCE_SECONDS) == status
            assert process.stdout.read() == b""
        finally:
            process.kill()
    assert list(spill.iterdir()) == []
