"""Poolers, lost sessions, time limits, and servers that only speak PostgreSQL's protocol."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator

import pytest

from database_servers import NOBODY, Postgres, Server, free_port, scratch_folder, serving
from harness.binary import BINARY, Tieout, assert_refused, environment
from harness.database_diffs import assert_same, diff, fresh_name, store, wait_until
from harness.live_tables import diff_with_stats, numbers
from relay import Relay

SMALL_PARTS = "split_size=1000"


@pytest.fixture(params=["postgres", "mysql"])
def server(request: pytest.FixtureRequest) -> Server:
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def pool_of_one(postgres: Postgres) -> Iterator[Postgres]:
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "the tests need pgbouncer; install it with your system's package manager"
    with scratch_folder("pgbouncer") as folder:
        pooler = Postgres(folder, free_port(), postgres.client)
        (folder / "users").write_text(f'"{pooler.user}" "{pooler.password}"\n')
        (folder / "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {pooler.port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {folder}/users\n"
            "pool_mode = transaction\ndefault_pool_size = 1\nquery_wait_timeout = 0\n"
        )
        folder.chmod(0o755)
        user = {"user": NOBODY} if os.geteuid() == 0 else {}  # PgBouncer refuses to run as root.
        with serving(pooler, [program, folder / "pool.ini"], "KILL", **user):
            yield pooler


def test_a_pool_of_one_does_not_stall(tieout: Tieout, postgres: Postgres, pool_of_one: Postgres) -> None:
    table = fresh_name()
    postgres.execute(f"CREATE TABLE {table} AS SELECT n FROM {numbers(postgres, 5000)}")
    pair = [f"{pool_of_one.url}#{table}", f"{postgres.url}#{table}"]
    result, stats = diff_with_stats(tieout, *pair, "--threads", "4", tuning=SMALL_PARTS)
    assert result["rows"]["equal"] == 5000
    assert "took no more connections" in stats


def test_a_spare_connection_that_the_server_closed(tieout: Tieout, server: Server) -> None:
    user, table = fresh_name(), store(server, "int", ["7"])
    name = table.split("#")[1]
    if server.scheme == "postgresql":
        server.execute(f"CREATE USER {user} PASSWORD '{server.password}'; GRANT SELECT ON {name} TO {user}")
        idle = f"SELECT pid FROM pg_stat_activity WHERE usename = '{user}' AND state = 'idle' AND query = 'ROLLBACK'"
        end = "SELECT pg_terminate_backend({}, 10000)"
    else:
        server.execute(f"CREATE USER {user} IDENTIFIED BY '{server.password}'; GRANT SELECT ON {name} TO {user}")
        idle = f"SELECT id FROM information_schema.processlist WHERE user = '{user}' AND command = 'Sleep' AND time > 0"
        end = "KILL {}"
    command = [BINARY, "diff", table.replace(f"//{server.user}:", f"//{user}:"), "-", "--threads", "2"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, env=environment()) as process:
        # tieout has opened the table, and waits for the other side.
        wait_until(lambda: server.execute(idle) != "")
        server.execute(end.format(server.execute(idle)))
        wait_until(lambda: server.execute(idle) == "")
        _, errors = process.communicate("id,v\n0,7\n1,\n")
    assert (process.returncode, errors) == (0, "")


def test_a_time_limit_names_its_setting(tieout: Tieout, server: Server) -> None:
    if server.scheme == "postgresql":
        slow, words = (
            f"{server.url}?options=-cstatement_timeout%3D300#SELECT pg_sleep(60)::text",
            "statement_timeout%3D0",
        )
    else:
        rows = f"SELECT /*+ MAX_EXECUTION_TIME(50) */ sleep(60) + n AS n FROM {numbers(server, 10)}"
        slow, words = f"{server.url}#{rows} ORDER BY 1", "raise max_execution_time"
    tieout.write("none.csv", "n\n")
    assert_refused(tieout.run("diff", slow, "none.csv", "--rename", "pg_sleep=n" if "pg_" in slow else "n=n"), words)


def test_a_server_without_binary_copy(tieout: Tieout, postgres: Postgres) -> None:
    table = fresh_name()
    postgres.execute(
        f"CREATE TABLE {table} AS SELECT n, n / 7.0 AS price, nullif(n % 3, 0)::text AS v, ARRAY[n] AS list, "
        f"timestamp '2024-01-01' + n * interval '1 s' AS at FROM {numbers(postgres, 2500)}"
    )

    def spoil_what_others_lack(request: bytes) -> bytes:
        lacking = rb"gin_fuzzy_search_limit|synchronize_seqscans|TO STDOUT|pg_relation_size|txid_current|row_security"
        return re.sub(lacking, lambda found: b"x" * len(found[0]), request)

    with Relay(rewrite=spoil_what_others_lack).to(postgres.port) as port:
        for flags in ([], ["--where", "n > 100"], ["--checksums"]):
            assert_same(tieout, f"{postgres.url_at(port)}#{table}", f"{postgres.url}#{table}", "-k", "n", *flags)


def test_bits_are_numbers_beside_numbers(tieout: Tieout, postgres: Postgres, mysql: Server) -> None:
    bits = store(postgres, "bit(4)", ["B'1010'", "B'0001'", "B'0010'"])
    assert diff(tieout, bits, store(mysql, "bit(4)", ["b'1010'", "1", "10"]), "-k", "id")["rows"]["changed"] == 1
    tieout.write("dump.csv", "id,v\n0,1010\n1,0001\n2,0010\n3,\n")
    assert_same(tieout, bits, "dump.csv", "-k", "id")


def test_the_urls_of_sqlalchemy(tieout: Tieout, server: Server) -> None:
    table = store(server, "text", ["'é'"])
    url, name = table.split("#")
    if server.scheme == "mysql":
        url = url.replace("://", "+pymysql://") + "?charset=utf8mb4"
    else:
        url = url.replace("://", "+psycopg_async://")
    assert server.password not in str(assert_same(tieout, f"{url}#{name}", table))
    assert tieout.run("init", url + f"#{name}", table, "-o", "s.yaml").returncode == 0
    tieout.write(
        "own.yaml",
        f"datasources: [{{name: db, type: {server.scheme}, uri: '{url}'}}]\n"
        f"checks: [{{name: n, type: row_count, datasource: db, dataset: {name}, condition: gt}}]\n",
    )
    assert tieout.run("run", "own.yaml").returncode == 0


def test_mysql_reads_a_table_at_rest_over_several_connections(tieout: Tieout, mysql: Server) -> None:
    table = fresh_name()
    mysql.execute(
        f"CREATE TABLE {table} (id bigint PRIMARY KEY, v int, KEY (v)); "
        f"INSERT INTO {table} SELECT (n - 500) * 9223372036854775 * 2, -n FROM {numbers(mysql, 1000)}"
    )
    pair = [f"{mysql.url}#{table}", f"{mysql.url}#SELECT * FROM {table} ORDER BY id", "--by-position", "--threads", "3"]
    assert "3 connections" not in diff_with_stats(tieout, *pair, tuning=SMALL_PARTS)[1]
    # Rebuilding the table makes the server forget when it was last written to.
    mysql.execute(f"ALTER TABLE {table} FORCE")
    result, stats = diff_with_stats(tieout, *pair, tuning=SMALL_PARTS)
    assert "read over 3 connections" in stats
    assert (result["equal"], result["rows"]["equal"]) == (True, 1000)


def test_the_temporary_copy_is_compressed(tieout: Tieout, postgres: Postgres) -> None:
    query = f"{postgres.url}#SELECT n, repeat('x', 1000) || n AS v FROM {numbers(postgres, 20_000)}"
    result, stats = diff_with_stats(tieout, query, query, "-k", "n", "--memory-limit", "64MB")
    assert result["rows"]["equal"] == 20_000
    assert re.search(r"spilled [1-9](\.\d+)? MB", stats), stats
