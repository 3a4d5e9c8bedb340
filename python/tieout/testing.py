"""Offers an assertion on tables for pytest and unittest."""

from typing import Unpack

from tieout._compare import diff
from tieout._options import DiffOptions
from tieout._tables import Table


def assert_equal(actual: Table, expected: Table, **options: Unpack[DiffOptions]) -> None:
    """Raises `AssertionError` with the text report unless the tables agree. The options are those of `tieout.diff`.

    Rows may come in any order. Give `key` to be told which cells changed, or `by_position=True` to make order count.
    """
    __tracebackhide__ = True
    defaults: DiffOptions = {"left_name": "actual", "right_name": "expected", "keep_rows": False}
    result = diff(actual, expected, **(defaults | options))
    if not result.equal:
        raise AssertionError(result.to_text())
