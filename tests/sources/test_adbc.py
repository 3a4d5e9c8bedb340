"""Any ADBC driver, with DuckDB's standing in. No test here can load the driver of a cloud warehouse."""

import json
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from harness.binary import Tieout, assert_refused, environment
from harness.keyed_diff import changes, parquet, with_ids
from harness.report import diff

LIBRARY = Path(sys.prefix) / "lib/libduckdb.so"
SHOP = "adbc://duckdb?path=shop.duckdb"


@pytest.fixture(autouse=True)
def shop(tieout: Tieout) -> None:
    with duckdb.connect(tieout.folder / "shop.duckdb") as database:
        database.execute('CREATE TABLE orders(id INT, "v"" x" TEXT PRIMARY KEY)')
        database.execute("INSERT INTO orders VALUES (1, 'b'), (2, 'a')")
        database.execute("CREATE VIEW risky AS SELECT *, error('fetched')::INT AS trap FROM orders")


@pytest.mark.parametrize("url", [SHOP, f"adbc://?driver={LIBRARY}&entrypoint=duckdb_adbc_init&path=shop.duckdb"])
@pytest.mark.parametrize("table", ["orders", "main.orders", "SELECT * FROM orders"])
def test_a_driver_by_name_or_path(tieout: Tieout, url: str, table: str) -> None:
    assert changes(tieout, f"{url}#{table}", parquet(tieout, with_ids(**{'v" x': ["b", "c"]}))) == {2: ['v" x']}


def test_a_driver_by_its_manifest(tieout: Tieout) -> None:
    tieout.write(
        "pond.toml", f'manifest_version = 1\n[Driver]\nentrypoint = "duckdb_adbc_init"\nshared = "{LIBRARY}"\n'
    )
    found = environment(ADBC_DRIVER_PATH=str(tieout.folder))
    assert (
        changes(tieout, "adbc://pond?path=shop.duckdb&access_mode=READ_ONLY#orders", f"{SHOP}#orders", env=found) == {}
    )


def test_duckdb_is_lossless_and_read_only_here_too(tieout: Tieout) -> None:
    query = f"SELECT 1 AS id, '{2**128 - 1}'::UHUGEINT AS v"
    assert changes(tieout, f"adbc://duckdb#{query}", parquet(tieout, with_ids(v=[Decimal(2**128 - 1)]))) == {}
    assert_refused(tieout.run("diff", "adbc://duckdb?path=typo.duckdb#orders", f"{SHOP}#orders"), "does not exist")
    assert not (tieout.folder / "typo.duckdb").exists()


def test_nested_booleans_are_refused_where_duckdb_would_garble_them(tieout: Tieout) -> None:
    query, other = "SELECT 1 AS id, [true, true] AS v", parquet(tieout, with_ids(v=[[True, True]]))
    assert_refused(tieout.run("diff", f"adbc://duckdb#{query}", other), '"v"', "nested booleans", "FILE#TABLE")
    assert changes(tieout, f"adbc://duckdb?arrow_lossless_conversion=false#{query}", other) == {}


@pytest.mark.parametrize(("product", "advice"), [("sqlite", "FILE#TABLE"), ("postgresql", "postgresql://")])
def test_a_driver_that_is_known_to_lose_values(tieout: Tieout, product: str, advice: str) -> None:
    location = f"adbc://{product}?driver={LIBRARY}&entrypoint=duckdb_adbc_init#SELECT 1 AS id"
    (note,) = diff(tieout, location, "adbc://duckdb#SELECT 1 AS id")["notes"]
    assert note["code"] == "lossy_driver"
    assert advice in note["message"]


def test_the_primary_key(tieout: Tieout) -> None:
    outcome = tieout.run("diff", f"{SHOP}#orders", f"{SHOP}#orders", "-k", "auto", "--json", "-")
    assert json.loads(outcome.stdout)["key"] == ['v" x']


def test_an_ignored_column_is_not_fetched(tieout: Tieout) -> None:
    assert_refused(tieout.run("diff", f"{SHOP}#risky", f"{SHOP}#risky"), "fetched")
    assert changes(tieout, f"{SHOP}#risky", f"{SHOP}#orders", "--ignore", "trap") == {}


def test_a_query_runs_once(tieout: Tieout) -> None:
    """A second run would find the pipe empty."""
    query = "SELECT * FROM read_csv('/dev/stdin', columns = {'id': 'INT', 'v': 'TEXT'}, auto_detect = false)"
    assert changes(tieout, f"{SHOP}#{query}", parquet(tieout, with_ids(v=["a"])), input="1,a\n") == {}


@pytest.mark.parametrize(
    ("location", "words"),
    [
        (SHOP, "it has orders, risky"),
        (f"{SHOP}#ordrs", 'did you mean "orders"'),
        (f"{SHOP}&access_mode=READ_WRITE#WITH x AS (SELECT 1) DELETE FROM orders", "only reads"),
        (f"{SHOP}&access_mode=READ_WRITE#SELECT 1; DROP TABLE orders", "several statements"),
        (f"{SHOP}#SELECT if(range = 500000, error('too far'), range) AS id FROM range(1000000)", "too far"),
        ("adbc://#orders", "names no driver"),
        ("adbc://duckdb/shop.duckdb#orders", "?uri="),
        ("adbc://no_such_thing#orders", "dbc install no_such_thing"),
        (f"adbc://?driver={LIBRARY}&entrypoint=wrong#orders", "entrypoint=FUNCTION"),
    ],
)
def test_trouble_is_named(tieout: Tieout, location: str, words: str) -> None:
    before = (tieout.folder / "shop.duckdb").read_bytes()
    assert_refused(tieout.run("diff", location, parquet(tieout, with_ids(v=[1]))), words)
    assert (tieout.folder / "shop.duckdb").read_bytes() == before


@pytest.mark.parametrize(
    "url", ["snowflake://me:hunter2@account/db", "databricks://token:hunter2@host:443/sql", "bigquery:///project"]
)
def test_a_missing_warehouse_driver_says_how_to_get_it(tieout: Tieout, url: str) -> None:
    # With ?driver=, tieout looks for no other driver, so it cannot pick up an installed one.
    location = f"{url}?driver={tieout.folder}/absent.so&AuthClientSecret=hunter2#orders"
    outcome = tieout.run("diff", location, location)
    assert_refused(outcome, f"dbc install {url.partition(':')[0]}")
    assert "hunter2" not in outcome.stderr


@pytest.mark.parametrize(
    "url",
    [
        "adbc://duckdb?uri=nowhere/hunter2",
        "adbc://duckdb?some.token=hunter2",
        "adbc://duckdb?adbc.flight.sql.authorization_header=hunter2",
        "adbc://me:hunter2@duckdb",
    ],
)
def test_secrets_in_options_are_masked(tieout: Tieout, url: str) -> None:
    outcome = tieout.run("diff", f"{url}#orders", f"{SHOP}#orders")
    assert_refused(outcome, "***")
    assert "hunter2" not in outcome.stderr


def test_a_part_of_an_address_that_the_driver_echoes_is_masked(tieout: Tieout) -> None:
    duckdb.connect(tieout.folder / "a;password=hunter2").close()
    outcome = tieout.run("diff", "adbc://duckdb?uri=a;password=hunter2#SELECT error('hunter' || 2)", f"{SHOP}#orders")
    assert_refused(outcome, "Error: ***")
