import json
from typing import Any, NoReturn, Unpack

from tieout import _keywords, _native
from tieout._options import FilePath, RunOptions
from tieout._waiting import interruptibly


class SuiteResult:
    """Holds what a suite's checks found. It prints as the text report."""

    def __init__(self, found: _native.SuiteRun) -> None:
        self._found = found
        #: This is True exactly when the command line would exit 0.
        self.passed = found.passed
        #: Each error says why a check could not be run, or why the results could not be stored, written or sent.
        self.errors = found.errors
        self.warnings = found.warnings
        #: These are the results of the JSON report. Each has a name, a status, an actual_value and a message.
        self.results: list[dict[str, Any]] = self.to_dict()["results"]

    def to_json(self) -> str:
        return self._found.json

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def __repr__(self) -> str:
        return self._found.text.rstrip("\n")

    def __bool__(self) -> NoReturn:
        raise TypeError("a result is neither true nor false; ask for result.passed")


def run(
    suite: FilePath,
    **options: Unpack[RunOptions],
) -> SuiteResult:
    """Runs a suite of checks as `tieout run` does. The options are that command's flags, with underscores.

    Raises `SuiteError` if the suite cannot be loaded. An error in one check is that check's result.
    """
    settings = _keywords.settings(_keywords.given(options, RunOptions.__annotations__, "run"))
    job = _native.Job(settings)
    return SuiteResult(interruptibly(job, lambda: _native.run_suite(_keywords.path("suite", suite), settings, job)))
