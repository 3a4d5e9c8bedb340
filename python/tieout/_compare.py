from typing import Literal, Unpack

from tieout import _keywords, _native
from tieout._options import DiffOptions, ReadOptions
from tieout._result import Result
from tieout._tables import Table, open_both
from tieout._waiting import interruptibly


def diff(left: Table, right: Table, **options: Unpack[DiffOptions]) -> Result:
    """Compares the old table (left) with the new (right).

    Each is a path, a URL, or anything that offers an Arrow stream. The options are the flags of `tieout diff`, with
    underscores; `tieout.DiffOptions` lists them.

        result = tieout.diff("orders.csv", frame, key="id", tolerance={"price": 0.01})
    """
    keywords = {"keep_rows": True} | _keywords.given(options, DiffOptions.__annotations__, "diff")
    settings = _keywords.settings(keywords)
    job = _native.Job(settings)
    open_both(left, right, keywords, settings, job)
    return Result(interruptibly(job, lambda: _native.diff(settings, job)), job.statistics())


def table_diff(
    t1: Table,
    t2: Table,
    max_diffs: int = 1,
    floating_comparison: Literal["exact", "absolute", "relative"] = "exact",
    ignore_column_order: bool = False,
    *,
    keep_going: bool = False,
    **options: Unpack[ReadOptions],
) -> str:
    """Compares an actual table (t1) with an expected one (t2), for a unit test.

    Rows pair by position, and types must be the same.

    Returns "" if they are the same, else a line for each of the first `max_diffs` differences.
    `tieout.ReadOptions` lists the further options.
    """
    keywords = _keywords.given(options, ReadOptions.__annotations__, "table_diff")
    keywords |= {
        "max_diffs": max_diffs,
        "floating_comparison": floating_comparison,
        "ignore_column_order": ignore_column_order,
        "keep_going": keep_going,
    }
    settings = _keywords.settings(keywords)
    job = _native.Job(settings)
    open_both(t1, t2, keywords, settings, job)
    return interruptibly(job, lambda: _native.table_diff(settings, job))
