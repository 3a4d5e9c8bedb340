"""Tells whether two tables agree, and if not, where and why."""

from tieout import _native, testing
from tieout._compare import diff, table_diff
from tieout._errors import Error, InternalError, OptionError, SuiteError
from tieout._options import DiffOptions, ReadOptions
from tieout._result import ColumnCounts, Explanation, Note, Result, RowCounts, Rows, Rule, Slice
from tieout._suite import SuiteResult, run
from tieout._tables import ArrowStream, Table

__version__ = _native.version
__all__ = [
    "ArrowStream",
    "ColumnCounts",
    "DiffOptions",
    "Error",
    "Explanation",
    "InternalError",
    "Note",
    "OptionError",
    "ReadOptions",
    "Result",
    "RowCounts",
    "Rows",
    "Rule",
    "Slice",
    "SuiteError",
    "SuiteResult",
    "Table",
    "diff",
    "run",
    "table_diff",
    "testing",
]
