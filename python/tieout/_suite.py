import json
from datetime import timedelta
from typing import Any, NoReturn, Unpack

from tieout import _keywords, _native
from tieout._options import FilePath, Names, RunOptions
from tieout._waiting import interruptibly


class SuiteResult:
    """What a suite's checks found. Printed, it is the text report."""

    def __init__(self, found: _native.SuiteRun) -> None:
        self._found = found
        #: True exactly when the command line would exit 0.
        self.passed = found.passed
        #: Why a check could not be run, or the results not be stored, written or sent.
        self.errors = found.errors
        self.warnings = found.warnings
        #: As in the JSON: each has a name, a status, an actual_value and a message.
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
    *,
    select: Names | None = None,
    timeout: str | timedelta | None = None,
    jobs: int | None = None,
    store: FilePath | None = None,
    no_store: bool = False,
    no_webhook: bool = False,
    **options: Unpack[RunOptions],
) -> SuiteResult:
    """Runs a suite of checks, as `tieout run` does, whose flags are the options.

    Raises `SuiteError` if the suite cannot be loaded. An error in one check is that check's result.
    """
    keywords = _keywords.given(options, RunOptions.__annotations__, "run")
    native_options = _native.SuiteOptions()
    native_options.select = [] if select is None else _keywords.names("select", select)
    native_options.timeout = "" if timeout is None else _keywords.amount("timeout", timeout)
    native_options.jobs = 0 if jobs is None else _keywords.count("jobs", jobs, 1, 256)
    native_options.store = "" if store is None else _keywords.path("store", store)
    native_options.no_store = _keywords.switch("no_store", no_store)
    native_options.no_webhook = _keywords.switch("no_webhook", no_webhook)
    _keywords.set_reports(native_options.reports, keywords)
    with _keywords.flags_as_keywords():
        job = _keywords.job(keywords)
        return SuiteResult(interruptibly(job, lambda: _native.run_suite(_keywords.path("suite", suite), native_options, job)))
