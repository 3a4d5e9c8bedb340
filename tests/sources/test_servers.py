"""What PostgreSQL and MySQL must do alike."""

import contextlib
import signal
import socket
import subprocess
import threading
from collections.abc import Iterator

import pytest

from database_servers import Server, free_port
from harness.binary import BINARY, PATIENCE_SECONDS, Tieout, assert_refused, environment
from harness.database_diffs import assert_same, diff, fresh_name, store, wait_until

ROWS = "id,name,price\n1,a,1.50\n2,b,2.50\n3,c,\n"


@pytest.fixture(scope="module", params=["postgres", "mysql"])
def server(request: pytest.FixtureRequest) -> Server:
    return request.getfixturevalue(request.param)


@pytest.fixture
def table(server: Server, tieout: Tieout) -> str:
    """Creates a table that holds the same rows as rows.csv."""
    name = fresh_name()
    server.execute(
        f"CREATE TABLE {name} (id int, name varchar(9), price decimal(12,2), PRIMARY KEY (name, id));"
        f"INSERT INTO {name} VALUES (1, 'a', 1.5), (2, 'b', 2.5), (3, 'c', NULL)"
    )
    tieout.write("rows.csv", ROWS)
    return name


def runs_since(server: Server, before: str, table: str) -> list[str]:
    """Returns the logged statements that read the table, leaving out those that were only prepared."""
    return [line for line in server.log()[len(before) :].splitlines() if table in line and " Prepare\t" not in line]


def test_tables_views_and_queries(server: Server, tieout: Tieout, table: str) -> None:
    server.execute(f"CREATE VIEW {table}_view AS SELECT * FROM {table}")
    schema = "public" if server.scheme == "postgresql" else server.database
    queries = [f"SELECT * FROM {table};", f"with t AS (SELECT * FROM {table}) SELECT * FROM t -- all"]
    for what in (table, f"{schema}.{table}", f"{table}_view", *queries):
        assert_same(tieout, f"{server.url}#{what}", "rows.csv", "-k", "id")


def test_an_empty_table(server: Server, tieout: Tieout, table: str) -> None:
    server.execute(f"DELETE FROM {table}")
    assert diff(tieout, f"{server.url}#{table}", "rows.csv")["rows"]["added"] == 3


def test_names_stay_names(server: Server, tieout: Tieout) -> None:
    quote = '"' if server.scheme == "postgresql" else "`"
    name, column = f"{fresh_name()} É.x'; --", 'select `a`, "b"'
    quoted = [quote + each.replace(quote, 2 * quote) + quote for each in (name, column)]
    server.execute(f"CREATE TABLE {quoted[0]} ({quoted[1]} int PRIMARY KEY); INSERT INTO {quoted[0]} VALUES (1)")
    location = f'{server.url}#"{name}"'
    assert assert_same(tieout, location, location, "-k", "auto")["key"] == [column]


def test_the_primary_key_in_its_own_order(server: Server, tieout: Tieout, table: str) -> None:
    assert assert_same(tieout, f"{server.url}#{table}", "rows.csv", "-k", "auto")["key"] == ["name", "id"]


@pytest.mark.parametrize("form", ["{}", "SELECT * FROM {}"])
def test_only_the_needed_columns_are_fetched(server: Server, tieout: Tieout, table: str, form: str) -> None:
    before = server.log()
    assert_same(tieout, f"{server.url}#{form.format(table)}", "rows.csv", "-k", "id", "--columns", "name")
    (read,) = (line for line in runs_since(server, before, table) if "COPY" in line or "Execute" in line)
    assert "name" in read
    assert "price" not in read


def test_rows_of_which_no_column_is_needed(server: Server, tieout: Tieout, table: str) -> None:
    tieout.write("ones.csv", "one\n1\n1\n1\n")
    for what in (table, f"SELECT * FROM {table} ORDER BY id"):
        assert_same(tieout, f"{server.url}#{what}", "ones.csv", "--left-set", "one=1", "--columns", "one")


def test_a_query_runs_once(server: Server, tieout: Tieout, table: str) -> None:
    tieout.write("sums.csv", "n,total\n3,4\n")
    before = server.log()
    assert_same(
        tieout, f"{server.url}#SELECT count(*) AS n, sum(price) AS total FROM {table}", "sums.csv", "-k", "auto"
    )
    assert len(runs_since(server, before, table)) == 1


def test_a_query_keeps_its_order(server: Server, tieout: Tieout, table: str) -> None:
    tieout.write("falling.csv", "id\n3\n2\n1\n")
    query = f"{server.url}#SELECT * FROM {table} ORDER BY id DESC"
    assert_same(tieout, query, "falling.csv", "--by-position", "--columns", "id")


def test_an_index_does_not_change_the_order(server: Server, tieout: Tieout) -> None:
    table = fresh_name()
    rows = ", ".join(f"({n}, {-n}, repeat('x', 900))" for n in range(500))
    analyze = "VACUUM ANALYZE" if server.scheme == "postgresql" else "ANALYZE TABLE"
    server.execute(
        f"CREATE TABLE {table} (id int PRIMARY KEY, v int, filler varchar(900)); CREATE INDEX {table}_v ON {table} (v);"
        f"INSERT INTO {table} VALUES {rows}; {analyze} {table}"
    )
    tieout.write("v.csv", "v\n" + "".join(f"{-n}\n" for n in range(500)))
    assert_same(tieout, f"{server.url}#{table}", "v.csv", "--by-position", "--columns", "v")


def test_long_cells(server: Server, tieout: Tieout) -> None:
    sizes = [1, 255, 256, 257, 320, 3_000_000, 5, 3_000_001]
    location = store(
        server, "text" if server.scheme == "postgresql" else "longtext", [f"repeat('x', {n})" for n in sizes]
    )
    tieout.write("long.csv", "id,v\n" + "".join(f"{place},{'x' * n}\n" for place, n in enumerate([*sizes, 0])))
    assert_same(tieout, location, "long.csv", "-k", "id")


def test_nothing_can_be_written(server: Server, tieout: Tieout, table: str) -> None:
    function = f"CREATE FUNCTION {table}_wipe() RETURNS int"
    if server.scheme == "postgresql":
        server.execute(f"{function} AS 'DELETE FROM {table}; SELECT 1' LANGUAGE sql")
    else:
        server.execute(f"DELIMITER //\n{function} BEGIN DELETE FROM {table}; RETURN 1; END//")
    assert_refused(tieout.run("diff", f"{server.url}#SELECT {table}_wipe() AS id", "rows.csv"), "read", "only")
    for query in (
        f"SELECT 1 AS id) AS a; COMMIT; DELETE FROM {table}; --",
        f"WITH t AS (SELECT 1) DELETE FROM {table}",
    ):
        assert_refused(tieout.run("diff", f"{server.url}#{query}", "rows.csv"))
    assert server.execute(f"SELECT count(*) FROM {table}") == "3"


def test_a_missing_table(server: Server, tieout: Tieout, table: str) -> None:
    schema = "public" if server.scheme == "postgresql" else server.database
    for name in (table, f"{schema}.{table}"):
        outcome = tieout.run("diff", f"{server.url}#{name}s", "rows.csv")
        assert_refused(outcome, "no table or view", f'did you mean "{name}"')
    assert_refused(tieout.run("diff", f"{server.url}#{schema}s.{table}", "rows.csv"), f'did you mean "{schema}')
    assert_refused(tieout.run("diff", f"{server.url}#SELECT * FROM {table}s", "rows.csv"), f"{table}s", "exist")
    assert_refused(tieout.run("diff", server.url, "rows.csv"), "name a table after #")
    assert_refused(tieout.run("diff", f"{server.url}_gone#{table}", "rows.csv"), "cannot connect", "tieout_gone")


def test_repeated_names_in_a_query(server: Server, tieout: Tieout, table: str) -> None:
    assert_refused(tieout.run("diff", f"{server.url}#SELECT id, id FROM {table}", "rows.csv"), 'both named "id"')


@pytest.mark.parametrize("password", ["hunter2", "hunter2@hunter2", "hunter2%zz", "hunter2%40"])
def test_a_wrong_password_is_named_but_not_shown(server: Server, tieout: Tieout, table: str, password: str) -> None:
    outcome = tieout.run("diff", f"{server.url.replace(server.password, password)}#{table}", "rows.csv")
    assert_refused(outcome, "wrong user or password")
    assert "hunter2" not in outcome.stderr


def test_the_right_password_is_not_shown(server: Server, tieout: Tieout, table: str) -> None:
    outcome = tieout.run("diff", f"{server.url}#{table}", "rows.csv", "--json", "-", "--stats")
    assert outcome.returncode == 0
    assert server.password not in outcome.stdout + outcome.stderr


def test_the_password_from_the_environment(server: Server, tieout: Tieout, table: str) -> None:
    location = f"{server.url.replace(':' + server.password, '')}#{table}"
    variable = "PGPASSWORD" if server.scheme == "postgresql" else "MYSQL_PWD"
    assert_same(tieout, location, "rows.csv", env=environment(**{variable: server.password}))
    assert_refused(tieout.run("diff", location, "rows.csv", env=environment(**{variable: ""})), "password", variable)


def test_no_permission(server: Server, tieout: Tieout, table: str) -> None:
    user = fresh_name()
    login = "PASSWORD" if server.scheme == "postgresql" else "IDENTIFIED BY"
    server.execute(f"CREATE USER {user} {login} '{server.password}'; GRANT INSERT ON {table} TO {user}")
    location = f"{server.url.replace(f'//{server.user}:', f'//{user}:')}#{table}"
    assert_refused(tieout.run("diff", location, "rows.csv"), "no permission", table)


def test_no_server(server: Server, tieout: Tieout, table: str) -> None:
    location = f"{server.url.replace(f':{server.port}/', f':{free_port()}/')}#{table}"
    assert_refused(tieout.run("diff", location, "rows.csv"), "cannot connect")


def test_a_server_that_never_answers(server: Server, tieout: Tieout, table: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = server.url.replace(f":{server.port}/", f":{mute.getsockname()[1]}/")
        assert_refused(tieout.run("diff", f"{url}?connect_timeout=1#{table}", "rows.csv"), "cannot connect")


@contextlib.contextmanager
def line_that_breaks(server: Server, after_bytes: int) -> Iterator[str]:
    """Yields a URL that relays one connection to the server, and breaks it once the server has sent `after_bytes`."""

    def pass_on(source: socket.socket, target: socket.socket, budget: int) -> None:
        with contextlib.suppress(OSError):
            while budget > 0 and (data := source.recv(min(budget, 65536))):
                target.sendall(data)
                budget -= len(data)
            target.shutdown(socket.SHUT_RDWR)

    def serve(listener: socket.socket) -> None:
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", server.port)) as upstream:
            threading.Thread(target=pass_on, args=(client, upstream, 1 << 30), daemon=True).start()
            pass_on(upstream, client, after_bytes)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        yield server.url.replace(f":{server.port}/", f":{listener.getsockname()[1]}/")


def test_a_connection_lost_in_mid_stream(server: Server, tieout: Tieout, table: str) -> None:
    copies = ", ".join(f"{table} t{n}" for n in range(8))
    with line_that_breaks(server, after_bytes=1_000_000) as url:
        outcome = tieout.run(
            "diff", f"{url}#SELECT repeat('x', 500) AS name FROM {copies}", "rows.csv", "--columns", "name"
        )
    assert_refused(outcome, "connection was lost")


def test_an_error_in_mid_stream(server: Server, tieout: Tieout, table: str) -> None:
    query = f"SELECT (SELECT b.id FROM {table} b WHERE b.id < a.id) AS id FROM {table} a"
    assert_refused(tieout.run("diff", f"{server.url}#{query}", "rows.csv"), "the server says", "more than")


class Sleeper:
    """A query that would run for an hour."""

    def __init__(self, server: Server) -> None:
        self.server, self.mark = server, fresh_name()
        sleep = "pg_sleep" if server.scheme == "postgresql" else "sleep"
        self.location = f"{server.url}#SELECT 1 AS id, {sleep}(3600) AS name, 1 AS price /* {self.mark} */"

    def sessions(self) -> list[str]:
        if self.server.scheme == "postgresql":
            sleeping = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query"
        else:
            sleeping = "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND info"
        return self.server.execute(f"{sleeping} LIKE '%{self.mark}%'").split()

    @contextlib.contextmanager
    def running(self, tieout: Tieout) -> Iterator[subprocess.Popen[str]]:
        command = [BINARY, "diff", self.location, "rows.csv"]
        with subprocess.Popen(
            command, cwd=tieout.folder, env=environment(), stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                wait_until(lambda: bool(self.sessions()) or process.poll() is not None)
                yield process
            finally:
                process.kill()


@pytest.mark.usefixtures("table")
def test_an_interrupt_ends_the_query_on_the_server(server: Server, tieout: Tieout) -> None:
    sleeper = Sleeper(server)
    with sleeper.running(tieout) as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 130
    wait_until(lambda: not sleeper.sessions())


@pytest.mark.usefixtures("table")
def test_a_session_that_the_server_ends(server: Server, tieout: Tieout) -> None:
    sleeper = Sleeper(server)
    with sleeper.running(tieout) as process:
        (session,) = sleeper.sessions()
        server.execute(
            f"SELECT pg_terminate_backend({session})" if server.scheme == "postgresql" else f"KILL {session}"
        )
        _, message = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 2
    assert "connection was lost" in message


def test_one_sides_failure_stops_the_other(server: Server, tieout: Tieout, table: str) -> None:
    failing = f"{server.url}#SELECT (SELECT b.id FROM {table} b WHERE b.id < a.id) AS id, name, price FROM {table} a"
    sleeper = Sleeper(server)
    assert_refused(tieout.run("diff", sleeper.location, failing, "--threads", "2"), "more than")
    wait_until(lambda: not sleeper.sessions())
