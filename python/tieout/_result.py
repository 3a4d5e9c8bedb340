import html
import json
from dataclasses import dataclass, fields
from importlib import import_module
from typing import Any, NoReturn, TypeVar

from tieout import _native


@dataclass(frozen=True)
class RowCounts:
    equal: int
    changed: int
    #: These rows are only in the left table.
    removed: int
    #: These rows are only in the right table.
    added: int
    ignored: int
    #: These rows have a status that counts as a failure.
    flagged: int
    #: These rows would be flagged, had they not been accepted.
    accepted: int = 0
    #: These rows are among the equal ones, but differed until they were read again.
    settled: int = 0


@dataclass(frozen=True)
class ColumnCounts:
    """Counts one compared column's cells over the paired rows. `equal` includes `tolerated` and `respelled`."""

    equal: int
    changed: int
    tolerated: int
    respelled: int


@dataclass(frozen=True)
class Note:
    """Reports something that was guessed, skipped or suggested. Programs may rely on the code."""

    code: str
    message: str


@dataclass(frozen=True)
class Rule:
    """Describes one cause of differences, whose flags were proven on all rows to absorb `cells` cells."""

    cause: str
    column: str
    cells: int
    message: str
    loses_information: bool
    flags: list[str]


@dataclass(frozen=True)
class Slice:
    """Describes a filter that holds `rows` of a status's remaining rows, and `rows_in_slice` of all rows."""

    status: str
    where: str
    rows: int
    rows_in_slice: int
    message: str


@dataclass(frozen=True)
class Explanation:
    """Holds what `explain=True` found. `Findings.to_dict` has the rest, such as the remaining rows."""

    rules: list[Rule]
    #: The same diff with these keyword arguments added gives the counts in `remaining`.
    keywords: dict[str, Any]
    remaining: RowCounts
    slices: list[Slice]


Record = TypeVar("Record", RowCounts, ColumnCounts, Note, Rule, Slice)


def record(kind: type[Record], members: dict[str, Any]) -> Record:
    return kind(*(members[field.name] for field in fields(kind)))


def explanation_of(members: dict[str, Any]) -> Explanation:
    return Explanation(
        rules=[record(Rule, rule) for rule in members["rules"]],
        keywords=members["keywords"],
        remaining=record(RowCounts, members["remainder"]["rows"]),
        slices=[record(Slice, part) for part in members["slices"]],
    )


class Rows:
    """Offers rows as an Arrow stream that `pyarrow.table`, `polars.DataFrame` or DuckDB can read again and again."""

    def __init__(self, frame: _native.Frame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.export()

    def to_pandas(self) -> Any:
        """Returns a pandas frame whose columns are backed by Arrow, so that integers beside NULLs stay exact."""
        pandas = import_module("pandas")
        return import_module("pyarrow").table(self).to_pandas(types_mapper=pandas.ArrowDtype)

    def to_polars(self) -> Any:
        return import_module("polars").DataFrame(self)

    def __len__(self) -> int:
        return self._frame.row_count()

    def __repr__(self) -> str:
        return f"<tieout.Rows: {len(self):,}>"


class Findings:
    """Holds what a diff found, here or on Spark. It prints as the text report, and a notebook shows the viewer."""

    def __init__(self, found: _native.Result) -> None:
        self._found = found
        members = self.to_dict()
        #: The verdict is True exactly when the command line would exit 0.
        self.equal: bool = members["equal"]
        self.rows = record(RowCounts, members["rows"])
        self.columns = {str(name): record(ColumnCounts, counts) for name, counts in members["columns"].items()}
        self.notes = [record(Note, note) for note in members["notes"]]
        #: This is None unless the diff was run with `explain=True`.
        self.explanation = explanation_of(members["explanation"]) if "explanation" in members else None

    def to_text(self, width: int = 120, color: bool = False) -> str:
        return self._found.text(max(width, 40), color)

    def to_json(self) -> str:
        """Returns the whole result, including samples and causes, as `--json` writes it."""
        return self._found.json()

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def to_html(self) -> str:
        return self._found.html()

    def to_markdown(self) -> str:
        return self._found.markdown()

    def to_junit(self) -> str:
        return self._found.junit()

    def __repr__(self) -> str:
        return self.to_text().rstrip("\n")

    def __bool__(self) -> NoReturn:
        # If a result counted as true, `assert tieout.diff(a, b)` could never fail.
        raise TypeError("a result is neither true nor false; ask for result.equal")

    def _repr_html_(self) -> str:
        # An iframe keeps the notebook's styles out, and keeps the viewer away from the notebook's session.
        return (
            '<iframe title="tieout" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 640px; border: 0" srcdoc="{html.escape(self.to_html())}"></iframe>'
        )


class Result(Findings):
    """Holds what `tieout.diff` found. It prints as the text report, and a notebook shows the viewer."""

    def __init__(self, found: _native.Result, stats: str) -> None:
        super().__init__(found)
        #: This is the text that `--stats` prints.
        self.stats = stats

    @property
    def differences(self) -> Rows:
        """Returns every flagged row, in no set order.

        A row has its status, its key, the names of the changed columns, and each column's left and right value.
        """
        return Rows(self._found.differences())

    def to_pandas(self) -> Any:
        """Returns `differences` as a pandas frame, in which the columns of text files have their inferred types."""
        return Rows(self._found.typed_differences()).to_pandas()

    def to_polars(self) -> Any:
        """Returns `differences` as a Polars frame, in which the columns of text files have their inferred types."""
        return Rows(self._found.typed_differences()).to_polars()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.differences.__arrow_c_stream__(requested_schema)
