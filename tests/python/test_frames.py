"""What the libraries would lose on the way to Arrow must never make two tables equal."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tieout


def objects(*values: object) -> pd.DataFrame:
    return pd.DataFrame({"id": range(len(values)), "v": pd.Series(values, dtype=object)})


def codes(result: tieout.Result) -> list[str]:
    return [note.code for note in result.notes]


@pytest.mark.parametrize(
    "values",
    [
        [date(2024, 1, 1), datetime(2024, 1, 2, 12)],
        [datetime(2024, 1, 1), pd.Timestamp("2024-01-01 00:00:00.000000001")],
        [datetime(2024, 1, 1), datetime(2024, 1, 1, tzinfo=UTC)],
        [timedelta(1), pd.Timedelta(1)],
        [time(12, tzinfo=timezone(timedelta(hours=2)))],
        [{"a": 1, "b": 2}, {"a": 1}],
        [[date(2024, 1, 1)], [datetime(2024, 1, 2, 12)]],
        [1.5, True],
        [0.5, 2**53 + 1],
        ["secret", b"secret"],
        [1, "secret"],
        [2**70],
    ],
    ids=str,
)
def test_objects_that_would_be_cut_are_refused_unless_left_out(values: list) -> None:
    with pytest.raises(tieout.Error, match=r'column "v": no one type of Arrow holds.*with ignore$') as caught:
        tieout.diff(objects(*values), objects(*values), key="id")
    assert "secret" not in str(caught.value)
    assert tieout.diff(objects(*values), objects(*values), ignore="v").equal
    assert tieout.diff(objects(*values), objects(*values), columns="id").equal


@pytest.mark.parametrize(
    ("value", "other"),
    [
        (date(2024, 1, 1), date(2024, 1, 2)),
        (datetime(2024, 1, 1, tzinfo=UTC), datetime(2024, 1, 1, 0, 0, 0, 1, tzinfo=UTC)),
        (Decimal("1.5"), Decimal("1.51")),
        (2**53, 2**53 + 1),
        ([1, None], [1, 2]),
        (np.array([1.5, np.nan]), np.array([1.5, 2.0])),
        ({"a": [time(1)], "b": None}, {"a": [time(2)], "b": None}),
    ],
    ids=str,
)
def test_objects_of_one_type_are_compared(value: object, other: object) -> None:
    rows = tieout.diff(objects(value, value, None), objects(value, other, np.nan), key="id").rows
    assert (rows.equal, rows.changed) == (2, 1)


@pytest.mark.parametrize(
    ("index", "other"),
    [
        (["a", "b"], ["a", "c"]),
        (pd.date_range("2024-01-01", periods=2), pd.date_range("2024-01-02", periods=2)),
        (pd.MultiIndex.from_tuples([(1, 1), (1, 2)]), pd.MultiIndex.from_tuples([(1, 1), (1, 3)])),
        (pd.RangeIndex(2, name="id"), pd.RangeIndex(1, 3, name="id")),
    ],
)
def test_an_index_that_is_more_than_row_numbers_counts(index: object, other: object) -> None:
    left, same, right = (pd.DataFrame({"v": [1, 2]}, index=labels) for labels in (index, index, other))
    assert tieout.diff(left, same).equal
    assert not tieout.diff(left, right).equal


def test_an_index_may_share_its_name_only_with_its_copy() -> None:
    frame = pd.DataFrame({"id": [5, 3]})
    assert tieout.diff(frame.set_index("id", drop=False), frame).equal
    with pytest.raises(tieout.Error, match='an index "id" and another column'):
        tieout.diff(frame.rename_axis("id"), frame)


def test_labels_that_are_no_strings_get_plain_names() -> None:
    sums = pd.DataFrame({"k": ["a"], "v": [1]}).groupby("k").agg({"v": ["sum"]}).reset_index()
    assert tieout.diff(sums, pa.table({"k": ["a"], "v_sum": [1]}), key="k").equal
    assert tieout.diff(pd.DataFrame([[1, 2]]), pa.table({"0": [1], "1": [2]}), key="0").equal


def as_given(frame: pd.DataFrame, form: str, path: Path) -> object:
    if form == "frame":
        return frame
    frame.to_feather(path) if form == "feather" else frame.to_parquet(path)
    return path


@pytest.mark.parametrize("form", ["frame", "parquet", "feather"])
@pytest.mark.parametrize(
    ("values", "other", "message"),
    [
        (
            pd.period_range("2024Q1", periods=2, freq="Q-DEC"),
            pd.period_range("2024Q1", periods=2, freq="Q-MAR"),
            'freq "Q-DEC", but pandas.period with freq "Q-MAR"',
        ),
        (pd.interval_range(0, 2, closed="left"), pd.interval_range(0, 2), 'closed "left", but .* closed "right"'),
    ],
)
def test_like_storage_of_unlike_meaning_is_refused(
    values: object, other: object, message: str, form: str, tmp_path: Path
) -> None:
    left = as_given(pd.DataFrame({"v": values}), form, tmp_path / "left")
    assert tieout.diff(left, pd.DataFrame({"v": values})).equal
    with pytest.raises(tieout.Error, match=message):
        tieout.diff(left, as_given(pd.DataFrame({"v": other}), form, tmp_path / "right"))


def test_tensors_of_other_shapes_are_refused_and_their_storage_is_noted() -> None:
    numbers = np.arange(6)
    wide, tall = (
        pa.table({"v": pa.FixedShapeTensorArray.from_numpy_ndarray(numbers.reshape(1, *shape))})
        for shape in ((2, 3), (3, 2))
    )
    with pytest.raises(tieout.Error, match=r"shape \[2,3\].*shape \[3,2\]"):
        tieout.diff(wide, tall)
    assert "compared_as_stored" in codes(tieout.diff(wide, pa.table({"v": [numbers]})))


@pytest.mark.parametrize("form", ["parquet", "feather"])
def test_an_index_that_a_file_keeps_out_of_its_columns_is_noted(form: str, tmp_path: Path) -> None:
    frame = pd.DataFrame({"v": [1, 2]})
    plain = as_given(frame, form, tmp_path / "plain")
    assert "index_not_stored" not in codes(tieout.diff(plain, plain))
    assert "index_not_stored" in codes(tieout.diff(as_given(frame.rename_axis("id"), form, tmp_path / "named"), plain))


@pytest.mark.parametrize(
    ("value", "other"),
    [
        ("TIMETZ '12:00:00+01'", "TIMETZ '12:00:00+02'"),
        ("[TIMETZ '12:00:00+01']", "[TIMETZ '12:00:00+02']"),
        (f"{2**128 - 1}::UHUGEINT", "-1::HUGEINT"),
        (f"{2**127 - 1}::HUGEINT", f"{2**127 - 2}::HUGEINT"),
        ("'101'::BIT", "'\\x05\\xFD'::BLOB"),
        (f"'{10**50}'::BIGNUM", f"'{10**50 + 1}'::BIGNUM"),
        ("to_microseconds(1)", f"to_microseconds({2**61 + 1})"),
        ("'infinity'::TIMESTAMP", "'-infinity'::TIMESTAMP"),
    ],
)
def test_a_relation_comes_whole(value: str, other: str) -> None:
    left, same, right = (duckdb.sql(f'SELECT 1 AS id, {cell} AS "a ""v"') for cell in (value, value, other))
    assert tieout.diff(left, same, key="id").equal
    assert tieout.diff(left, right, key="id").columns['a "v'].changed == 1


def test_nested_booleans_are_refused_where_duckdb_would_garble_them() -> None:
    database, flags = duckdb.connect(), pa.table({"v": [[True, True]]})
    assert tieout.diff(database.sql("SELECT [true, true] AS v"), flags).equal
    database.execute("SET arrow_lossless_conversion = true")
    with pytest.raises(tieout.Error, match="arrow_lossless_conversion = false"):
        tieout.diff(database.sql("SELECT [true, true] AS v"), flags)


@pytest.mark.parametrize("column", [pl.Series([object()], dtype=pl.Object), pl.Series([1], dtype=pl.Int128)])
def test_what_only_polars_has_is_refused_by_name(column: pl.Series) -> None:
    with pytest.raises(tieout.Error, match='the left table: column "v"'):
        tieout.diff(pl.DataFrame({"v": column}), pl.DataFrame({"v": [1]}))


def test_a_used_reader_does_not_pass_silently_for_an_empty_table() -> None:
    table = pa.table({"id": [1]})
    reader = table.to_reader()
    assert tieout.diff(reader, table).equal
    with pytest.warns(RuntimeWarning, match="gave no rows") as caught:
        tieout.diff(reader, table.slice(1))
    assert caught[0].filename == __file__


def test_options_take_the_libraries_own_values() -> None:
    left = pd.DataFrame({"id": [1], "at": [pd.Timestamp("2024-01-01 01:00")]})
    right = pd.DataFrame({"id": [1], "at": [pd.Timestamp("2024-01-01 00:00:00.000000500", tz="UTC")]})
    options = {"key": "id", "left_timezone": ZoneInfo("Europe/Paris"), "verify": np.True_, "ignore": []}
    assert tieout.diff(left, right, tolerance=pd.Timedelta(500), **options).equal
    assert not tieout.diff(left, right, tolerance=pd.Timedelta(499), **options).equal


def test_differences_keep_a_key_of_two_widths_a_number() -> None:
    left = pa.table({"id": pa.array([1, 2], pa.int16())})
    for kind, common in [(pa.int32(), pa.int32()), (pa.uint64(), pa.decimal128(20, 0))]:
        rows = pa.table(tieout.diff(left, pa.table({"id": pa.array([2, 70_000], kind)}), key="id").differences)
        assert (rows["id"].type, sorted(rows["id"].to_pylist())) == (common, [1, 70_000])


def test_differences_have_the_types_that_a_database_declares(postgres) -> None:
    postgres.execute(
        "CREATE TABLE kept_types (id int, price numeric(9, 2), free numeric, odd numeric(9, 2), day date);"
        "INSERT INTO kept_types VALUES (1, 1.5, 0.125, 'NaN', '2024-02-29'), (2, NULL, 7, 1, NULL)"
    )
    table = f"{postgres.url}#kept_types"
    rows = pa.table(tieout.diff(table, table, key="id", right_where="false").differences).sort_by("id")
    names = ["price_left", "free_left", "odd_left", "day_left"]
    assert rows.select(names).schema.types == [pa.decimal128(9, 2), pa.decimal128(38, 3), pa.string(), pa.date32()]
    assert [rows[name][0].as_py() for name in names] == [Decimal("1.5"), Decimal("0.125"), "NaN", date(2024, 2, 29)]


def test_pandas_and_polars_get_the_inferred_types_of_a_text_file(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text(f"id;price;code\n{2**53 + 1};1.250,50;007\n2;3,125;008\n")
    new = pl.DataFrame({"id": [2, 3], "price": [Decimal(3), None], "code": ["008", None]})
    result = tieout.diff(tmp_path / "a.csv", new, key="id", type={"code": str})
    expected = [(2, Decimal("3.125"), "008"), (3, None, None), (2**53 + 1, Decimal("1250.5"), "007")]
    assert result.to_polars().sort("id").select("id", "price_left", "code_left").rows() == expected
    assert sorted(result.to_pandas()["id"]) == [2, 3, 2**53 + 1]
    assert "1.250,50" in pa.table(result.differences)["price_left"].to_pylist()


def test_a_type_may_be_one_of_python() -> None:
    left, right = pa.table({"v": ["1.0"]}), pa.table({"v": ["1"]})
    assert (tieout.diff(left, right).equal, tieout.diff(left, right, type={"v": int}).equal) == (False, True)
    with pytest.raises(tieout.OptionError, match="complex"):
        tieout.diff(left, right, type={"v": complex})
