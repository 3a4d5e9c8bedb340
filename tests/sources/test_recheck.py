"""`--recheck` reads differing keys again, and reports only those that still differ."""

import json
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pytest

from database_servers import Postgres, Server, neutral_environment, start_postgres
from harness.binary import Tieout, assert_refused
from harness.database_diffs import diff, fresh_name, wait_until
from harness.live_tables import diff_with_stats
from harness.suites import run_suite
from relay import Relay

LAGGING = "(1, 'a'), (2, 'old'), (3, 'wrong'), (5, 'gone'), (6, 'slow')"
CURRENT = "id,v\n1,a\n2,b\n3,c\n4,d\n6,f\n"


@pytest.fixture(params=["postgres", "mysql"])
def server(request: pytest.FixtureRequest) -> Server:
    return request.getfixturevalue(request.param)


@contextmanager
def catching_up(server: Server, *steps: str) -> Iterator[str]:
    """Yields the location of a table that lags behind CURRENT. One step runs before each later look at it."""
    table, pending = fresh_name(), list(steps)
    server.execute(f"CREATE TABLE {table} (id int PRIMARY KEY, v varchar(9)); INSERT INTO {table} VALUES {LAGGING}")

    def step(request: bytes) -> bytes:
        if b" AND 1 = 0" in request and pending:
            server.execute(pending.pop(0).format(table))
        return request

    with Relay(rewrite=step).to(server.port) as port:
        yield f"{server.url_at(port)}{'?ssl-mode=disabled' if server.scheme == 'mysql' else ''}#{table}"


STEPS = (
    "UPDATE {0} SET v = 'b' WHERE id = 2; INSERT INTO {0} VALUES (4, 'd'); DELETE FROM {0} WHERE id = 5",
    "UPDATE {0} SET v = 'f' WHERE id = 6; UPDATE {0} SET v = 'last' WHERE id = 3",
)


@pytest.mark.parametrize("flags", [[], ["--checksums"], ["--by", "v", "--profile"], ["--explain"]])
def test_rows_settle_and_the_others_show_their_last_values(tieout: Tieout, server: Server, flags: list[str]) -> None:
    tieout.write("current.csv", CURRENT)
    with catching_up(server, *STEPS) as replica:
        arguments = ["current.csv", replica, "-k", "id", "--recheck", "10ms,3", "--export", "rows.jsonl", *flags]
        result, stats = diff_with_stats(tieout, *arguments)
    counts = [result["rows"][status] for status in ("equal", "settled", "changed", "added", "removed")]
    assert counts == [4, 3, 1, 0, 0]
    assert [(sample["key"], sample["right"]) for sample in result["samples"]] == [({"id": "3"}, {"v": "last"})]
    assert len((tieout.folder / "rows.jsonl").read_text().splitlines()) == 1
    assert "IN (2, 3, 4, 5, 6)" in stats
    assert "IN (3, 6)" in stats
    if "--explain" in flags:
        assert result["explanation"]["remainder"]["rows"]["changed"] <= 1


def test_one_look_unless_more_are_asked_for(tieout: Tieout, postgres: Postgres) -> None:
    tieout.write("current.csv", CURRENT)
    with catching_up(postgres, *STEPS) as replica:
        outcome = tieout.run("diff", "-", replica, "-k", "id", "--recheck", "10ms", input=CURRENT)
    assert "3 equal 2 changed" in " ".join(outcome.stdout.split())
    assert "2 rows settled" in outcome.stdout


def test_equal_tables_do_not_wait(tieout: Tieout) -> None:
    tieout.write("current.csv", CURRENT)
    assert diff(tieout, "current.csv", "current.csv", "-k", "id", "--recheck", "1d")["rows"]["settled"] == 0


@pytest.mark.parametrize(
    "flags",
    [
        ["-k", "v", "--ignore-case=v"],
        ["-k", "id", "--right-set", "id=id + 1"],
        ["-k", "id,v"],
        ["-k", "id", "--where", "id > 1"],
    ],
)
def test_tables_at_rest_give_the_plain_result(tieout: Tieout, postgres: Postgres, flags: list[str]) -> None:
    table = fresh_name()
    postgres.execute(
        f"CREATE TABLE {table} (id int, v text); INSERT INTO {table} VALUES {LAGGING}, (1, 'A'), (7, ''), (NULL, 'B')"
    )
    tieout.write("current.csv", CURRENT + "8,\n")
    arguments = ["current.csv", f"{postgres.url}#{table}", *flags]
    assert diff(tieout, *arguments, "--recheck", "1ms,2") == diff(tieout, *arguments)


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["1s"], "give --key"), (["soon", "-k", "id"], "--recheck"), (["1s,0", "-k", "id"], "as in 5s,3")],
)
def test_bad_options(tieout: Tieout, flags: list[str], words: str) -> None:
    assert_refused(tieout.run("diff", "a.csv", "b.csv", "--recheck", *flags), words)


def test_a_suite_passes_over_a_table_without_a_key(tieout: Tieout, postgres: Postgres) -> None:
    tieout.write("current.csv", CURRENT)
    with catching_up(postgres, *STEPS) as replica:
        url, table = replica.split("#")
        tieout.write(
            "s.yaml",
            f"datasources: [{{name: here, type: files, path: .}}, {{name: db, type: postgresql, uri: '{url}'}}]\n"
            "defaults: {type: data_diff, datasource: here, dataset: current, recheck: '10ms,2'}\n"
            f"checks: [{{name: keyed, compare_datasource: db, compare_dataset: {table}, key: id}},\n"
            "         {name: keyless, compare_datasource: here, compare_dataset: current}]\n",
        )
        results = run_suite(tieout)
    assert (results["keyed"]["diff"]["rows"]["settled"], results["keyless"]["status"]) == (3, "pass")


@contextmanager
def steady_writes(server: Postgres, statement: Callable[[int], str]) -> Iterator[None]:
    done = threading.Event()
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": neutral_environment()}
    with subprocess.Popen(server.client_command(), **options) as client:

        def write() -> None:
            for number in range(1, 10**6):
                print(f"{statement(number)}; SELECT 1;", file=client.stdin, flush=True)
                client.stdout.readline()
                if done.wait(0.002):
                    return

        writer = threading.Thread(target=write)
        writer.start()
        try:
            yield
        finally:
            done.set()
            writer.join()


def test_a_logical_replica_under_steady_writes(tieout: Tieout, postgres: Postgres) -> None:
    table = fresh_name()
    columns = f"CREATE TABLE {table} (id int PRIMARY KEY, v int)"
    # The replica is fed through a link with a delay, so that it always lags.
    with (
        start_postgres("wal_level=logical", "max_wal_senders=4", "log_statement=none") as primary,
        Relay(round_trip=0.2).to(primary.port) as port,
    ):
        primary.execute(f"{columns}; CREATE PUBLICATION {table} FOR TABLE {table}")
        postgres.execute(
            f"{columns}; CREATE SUBSCRIPTION {table} CONNECTION '{primary.url_at(port)}' PUBLICATION {table} "
            "WITH (copy_data = false)"
        )
        try:
            primary.execute(f"INSERT INTO {table} SELECT n, 0 FROM generate_series(-1, 40000) n")
            wait_until(lambda: postgres.execute(f"SELECT count(*) FROM {table}") == "40002")
            postgres.execute(f"UPDATE {table} SET v = 666 WHERE id = -1")

            def statement(n: int) -> str:
                return (
                    f"UPDATE {table} SET v = {n} WHERE id = {2 * n}; DELETE FROM {table} WHERE id = {2 * n + 1};"
                    f"INSERT INTO {table} VALUES ({-1 - n}, 0)"
                )

            with steady_writes(primary, statement):
                for flags in ([], ["--checksums"]):
                    pair = [f"{server.url}#{table}" for server in (primary, postgres)]
                    outcome = tieout.run("diff", *pair, "-k", "id", "--recheck", "300ms,5", *flags, "--json", "-")
                    result = json.loads(outcome.stdout)
                    assert [(sample["key"], sample["right"]) for sample in result["samples"]] == [
                        ({"id": "-1"}, {"v": "666"})
                    ]
                    assert result["rows"]["settled"] > 0
        finally:
            postgres.execute(
                f"ALTER SUBSCRIPTION {table} DISABLE; ALTER SUBSCRIPTION {table} SET (slot_name = NONE);"
                f"DROP SUBSCRIPTION {table}"
            )
